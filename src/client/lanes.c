#include "client/lanes.h"

#include "client/postmortem.h"
#include "client/waiting.h"

#include <stdlib.h>

/* A wild kernel may have overwritten the bell, so no sleep is trusted for longer. */
#define LONGEST_SLEEP_NS (200 * NS_PER_MS)

void lanes_init(connection *on) {
    for (unsigned i = 0; i < WIRE_LANES; i++) {
        lane *self = &on->lanes[i];
        *self = (lane){.index = i, .shared = &on->memory->lanes[i]};
        self->submitted = self->completed = self->retired = WIRE_FIRST_COUNT;
        self->shared->submitted = self->shared->completed = WIRE_FIRST_COUNT;
    }
}

static void retire_next(connection *on, lane *self) {
    operation *done = lane_operation(self, ++self->retired);
    self->ring_tail = done->ring_end;
    on->timed_operations -= done->timeout_ms != 0;
    for (uint32_t i = 0; i < done->access_count; i++)
        object_release(done->accesses[i].kept);
    if (done->accesses != done->inline_accesses)
        free(done->accesses);
    failure_release(done->failed);
    failure_release(done->stop_reason);
    object_release(done->subject);
}

void lanes_free(connection *on) {
    for (lane *self = on->lanes; self < on->lanes + WIRE_LANES; self++) {
        while (self->retired < self->submitted)
            retire_next(on, self);
        free(self->operations);
    }
}

static void lane_poll(connection *on, lane *self) {
    if (self->retired == self->submitted)
        return;
    uint32_t newly = self->shared->completed - (uint32_t)self->completed;
    if (newly <= self->submitted - self->completed)
        self->completed += newly;
    else if (!on->failed)
        connection_fail(on, failure_new(CUKIT_ERROR_BAD_ADDRESS,
                                        "a kernel overwrote cukit's own memory. Check the "
                                        "kernels' indices. " RECOVERY_ADVICE));
    while (self->retired < self->completed && !lane_operation(self, self->retired + 1)->is_held)
        retire_next(on, self);
}

void lanes_poll(connection *on) {
    for (lane *self = on->lanes; self < on->lanes + WIRE_LANES; self++)
        lane_poll(on, self);
}

static uint32_t command_bytes(size_t payload_bytes) {
    size_t lines = (payload_bytes + WIRE_LINE_BYTES - 1) / WIRE_LINE_BYTES;
    return (uint32_t)(sizeof(wire_command) + lines * WIRE_LINE_BYTES);
}

/* A command never straddles the end of the ring. */
static uint64_t start_of_next(const lane *self, uint32_t size_bytes) {
    uint64_t to_end = WIRE_RING_BYTES - self->ring_head % WIRE_RING_BYTES;
    return self->ring_head + (size_bytes > to_end ? to_end : 0);
}

bool lane_make_room(connection *on, lane *self, size_t payload_bytes) {
    if (!self->operations)
        self->operations = calloc(LANE_DEPTH, sizeof *self->operations);
    if (!self->operations) {
        connection_fail(on, failure_no_memory());
        return false;
    }
    uint32_t size_bytes = command_bytes(payload_bytes);
    if (self->submitted - self->retired < LANE_DEPTH &&
        start_of_next(self, size_bytes) + size_bytes - self->ring_tail <= WIRE_RING_BYTES)
        return true;
    if (self->retired < self->completed) {
        library_unlock();
        os_yield();
        library_lock();
        lane_poll(on, self);
    } else {
        failure_release(lane_wait(on, self, self->retired + 1));
    }
    return false;
}

failure *lane_await_room(connection *on, lane *self, size_t payload_bytes) {
    while (!on->failed && !lane_make_room(on, self, payload_bytes))
        continue;
    return connection_check(on);
}

static wire_command *command_at(const connection *on, const lane *self, uint64_t position) {
    return (wire_command *)&on->memory->rings[self->index][position % WIRE_RING_BYTES];
}

operation *lane_reserve(connection *on, lane *self, wire_command_kind kind, size_t payload_bytes) {
    uint32_t size_bytes = command_bytes(payload_bytes);
    uint64_t start = start_of_next(self, size_bytes);
    if (start != self->ring_head)
        command_at(on, self, self->ring_head)->kind = WIRE_WRAP;
    wire_command *command = command_at(on, self, start);
    *command = (wire_command){.size_bytes = size_bytes, .kind = kind};
    operation *next = lane_operation(self, self->submitted + 1);
    *next = (operation){.command = command, .ring_end = start + size_bytes};
    return next;
}

ticket lane_submit(connection *on, lane *self) {
    operation *next = lane_operation(self, ++self->submitted);
    next->serial = ++on->last_serial;
    self->ring_head = next->ring_end;
    self->shared->submitted = (uint32_t)self->submitted;
    wire_bell_ring(&on->memory->worker_bell);
    if (next->timeout_ms) {
        on->timed_operations++;
        if (!on->watches_deadlines)
            os_worker_interrupt(on->worker);
        on->watches_deadlines = true;
    }
    return self->submitted;
}

void lane_watch(lane *self, ticket number) {
    if (number > self->completed)
        lane_operation(self, number)->watchers++;
}

void lane_unwatch(lane *self, ticket number) {
    if (number > self->completed && --lane_operation(self, number)->watchers == 0)
        atomic_fetch_or(&lane_operation(self, number)->command->flags, WIRE_QUIET);
}

failure *lane_wait(connection *on, lane *self, ticket number) {
    const uint64_t poll_ns = on->shares_host ? WIRE_BRIEF_POLL_NS : WIRE_BUSY_POLL_NS;
    wire_lane *shared = self->shared;
    wire_poll poll = {0};
    bool is_polling = true;
    lane_watch(self, number);
    for (lane_poll(on, self); self->completed < number; lane_poll(on, self)) {
        if (on->failed)
            return connection_check(on);
        if (!waiting_goes_on(on))
            continue;
        /* Listening under the lock means that a failure of the connection cannot slip by unheard. */
        bool sleeps = !is_polling;
        uint32_t listened = sleeps ? wire_bell_listen(&shared->bell) : 0;
        library_unlock();
        while (is_polling && !wire_count_reached(shared->completed, (uint32_t)number))
            is_polling = wire_poll_step(&poll, poll_ns);
        if (sleeps && !wire_count_reached(shared->completed, (uint32_t)number))
            wire_bell_sleep(&shared->bell, listened, waiting_sleep_ns(LONGEST_SLEEP_NS));
        library_lock();
    }
    return NULL;
}

failure *lanes_wait(connection *on, const ticket numbers[WIRE_LANES]) {
    for (unsigned i = 0; i < WIRE_LANES; i++)
        lane_watch(&on->lanes[i], numbers[i]);
    failure *failed = NULL;
    for (unsigned i = 0; i < WIRE_LANES && !failed; i++)
        failed = lane_wait(on, &on->lanes[i], numbers[i]);
    return failed ? failed : connection_check(on);
}

failure *lanes_wait_all(connection *on) {
    ticket last[WIRE_LANES];
    for (unsigned i = 0; i < WIRE_LANES; i++)
        last[i] = on->lanes[i].submitted;
    return lanes_wait(on, last);
}
