#include "worker/dispatch.h"

#include "worker/lanes.h"
#include "worker/lull.h"

enum { BUSY_ROUNDS_PER_CHECK = 1024 };

/* A GPU wakes nobody, so it is looked at this often: at first, and once nothing has happened for a while. */
#define WATCH_NS (100 * NS_PER_US)
#define SLOW_WATCH_NS NS_PER_MS
#define SLOW_WATCH_AFTER_NS (200 * NS_PER_MS)

#define LONGEST_REST_NS (100 * NS_PER_MS)

static bool occupies_device(const lane *self) {
    return self->state == LANE_SLICING ? !slicer_is_due(&self->slices) : lane_is_busy(self);
}

/* While a lull is wanted, a lane issues one command at a time, and then rests for as long as that took. Short
 * work is hardly delayed, and lanes that always have more soon rest at once. */
static bool advance_gently(lane *self) {
    if (self->state == LANE_CALLING)
        return lane_advance(self);
    uint64_t now = os_now_ns();
    if (occupies_device(self)) {
        self->paced_ns = self->paced_ns ? self->paced_ns : now;
        return false;
    }
    if (self->paced_ns)
        self->rests_until_ns =
            now + (now - self->paced_ns < LONGEST_REST_NS ? now - self->paced_ns : LONGEST_REST_NS);
    self->paced_ns = 0;
    return now >= self->rests_until_ns && lane_advance(self);
}

static bool grant_lull(void) {
    for (const lane *self = lanes; self < lanes + WIRE_LANES; self++)
        if (occupies_device(self))
            return false;
    lull_grant();
    for (lane *self = lanes; self < lanes + WIRE_LANES; self++)
        self->paced_ns = self->rests_until_ns = 0;
    return true;
}

static bool visit_lanes(void) {
    bool happened = false, wants_lull = lull_is_wanted();
    for (lane *self = lanes; self < lanes + WIRE_LANES; self++) {
        happened |= lane_notice_completions(self);
        if (wants_lull ? advance_gently(self) : lane_advance(self))
            happened = true;
        else if (self->state != LANE_CALLING && (wants_lull || !lane_is_full(self)))
            lane_signal_issued(self);
    }
    return (wants_lull && grant_lull()) || happened;
}

static bool any_busy(void) {
    for (const lane *self = lanes; self < lanes + WIRE_LANES; self++)
        if (lane_is_busy(self))
            return true;
    return false;
}

static void check_device(void) {
    for (const lane *self = lanes; self < lanes + WIRE_LANES && worker.device->check; self++)
        if (lane_is_busy(self))
            worker.device->check(self->index);
}

/* Beside a poller, the system may leave two copying threads to share one of two processors. */
static uint64_t poll_limit_ns(bool is_busy) {
    if (worker.memory->crowding_jobs)
        return 0;
    return !is_busy ? WIRE_POLL_NS : worker.device->shares_host ? WIRE_BRIEF_POLL_NS : WIRE_BUSY_POLL_NS;
}

static void *dispatch(void *unused) {
    (void)unused;
    const bool shares_host = worker.device->shares_host;
    wire_poll idle = {0};
    uint64_t checked_ns = 0;
    for (unsigned rounds = 1;; rounds++) {
        if (visit_lanes()) {
            if (rounds % BUSY_ROUNDS_PER_CHECK == 0)
                check_device();
            idle = (wire_poll){0};
            checked_ns = 0;
            continue;
        }
        bool busy = any_busy();
        /* The drivers of Windows may hold work back until they are asked about it. */
        if (idle.elapsed_ns - checked_ns >= WATCH_NS || (OS_IS_WINDOWS && !idle.started_ns)) {
            checked_ns = idle.elapsed_ns;
            check_device();
        }
        if (wire_poll_step(&idle, poll_limit_ns(busy)))
            continue;

        uint64_t watch_ns = idle.elapsed_ns < SLOW_WATCH_AFTER_NS ? WATCH_NS : SLOW_WATCH_NS;
        uint32_t listened = wire_bell_listen(&worker.memory->worker_bell);
        if (visit_lanes())
            idle = (wire_poll){0};
        else
            wire_bell_sleep(&worker.memory->worker_bell, listened,
                            (busy && !shares_host) || lull_is_wanted() ? watch_ns : OS_FOREVER);
    }
    return NULL;
}

void dispatch_start(void) {
    lanes_init();
    worker_start_thread(dispatch, NULL);
}

void dispatch_signalled(unsigned queue) {
    /* A read-modify-write keeps the backend's store ahead of the look at the bells. */
    atomic_fetch_or(&worker.memory->lanes[queue].bell, 0);
    wire_bell_ring(&worker.memory->lanes[queue].bell);
    wire_bell_ring(&worker.memory->worker_bell);
}
