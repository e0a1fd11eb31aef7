#include "worker/lanes.h"

#include <string.h>

enum {
    /* A command is a few of the backend's items at most. */
    MAX_IN_FLIGHT = BACKEND_QUEUE_DEPTH / 4,
    /* A signal costs about half as much as a launch, so runs of quiet commands share one. */
    MAX_UNSIGNALLED = 32
};

lane lanes[WIRE_LANES];

void lanes_init(void) {
    for (unsigned index = 0; index < WIRE_LANES; index++) {
        lanes[index] = (lane){.index = index,
                              .shared = &worker.memory->lanes[index],
                              .slices = {.queue = index},
                              .routines = {.queue = index}};
        lanes[index].issued = lanes[index].signalled = lanes[index].completed = WIRE_FIRST_COUNT;
    }
}

static bool is_under_way(const lane *self) {
    return self->state == LANE_SLICING || self->state == LANE_CALLING;
}

bool lane_is_busy(const lane *self) { return self->completed != self->issued || is_under_way(self); }

backend_load lanes_load_beside(unsigned index) {
    backend_load load = BACKEND_NO_KERNEL;
    for (const lane *other = lanes; other < lanes + WIRE_WORK_LANES; other++)
        if (other->index != index && other->load > load &&
            !wire_count_reached(other->shared->completed, other->last_launch))
            load = other->load;
    return load;
}

/* Whether the device is busy with kernels, of which none could keep one in this lane waiting for long. */
static bool is_among_kernels(const lane *self) {
    for (const lane *other = lanes; other < lanes + WIRE_WORK_LANES; other++)
        if (other->load != BACKEND_NO_KERNEL)
            return lanes_load_beside(self->index) <= BACKEND_BRIEF_KERNEL;
    return false;
}

static backend_signal signal_for(lane *self, uint32_t count) {
    self->signalled = count;
    return (backend_signal){worker_address_of(&self->shared->completed), count};
}

void lane_signal_issued(lane *self) {
    if (self->signalled != self->issued)
        worker.device->signal(self->index, signal_for(self, self->issued));
}

static wire_command *next_command(lane *self) {
    uint8_t *ring = worker.memory->rings[self->index];
    if (self->position == WIRE_RING_BYTES || ((wire_command *)(ring + self->position))->kind == WIRE_WRAP)
        self->position = 0;
    return (wire_command *)(ring + self->position);
}

static void halt(lane *self, problem *trouble) {
    text body = {0};
    text_add_bytes(&body, &(wire_halt){self->index, self->issued + 1}, sizeof(wire_halt));
    text_add(&body, text_string(&trouble->message));
    worker_send((wire_header){.kind = WIRE_HALTED, .status = trouble->status}, &body);
    text_free(&body);
    problem_free(trouble);
    self->state = LANE_HALTED;
}

static void start_copy(lane *self, const wire_command *command, bool wants_signal) {
    backend_copy copy = {command->copy.to, command->copy.from, command->copy.size_bytes, BACKEND_ON_DEVICE,
                         is_among_kernels(self)};
    if (command->kind == WIRE_UPLOAD) {
        copy.direction = BACKEND_UPLOAD;
        copy.from += worker.memory_address;
    } else if (command->kind == WIRE_DOWNLOAD) {
        copy.direction = BACKEND_DOWNLOAD;
        copy.to += worker.memory_address;
    }
    if (wants_signal)
        copy.then = signal_for(self, self->issued + 1);
    worker.device->copy(self->index, &copy);
}

static void follow_slices(lane *self, slice_outcome outcome, problem *trouble) {
    self->state = outcome == SLICES_ISSUED ? LANE_OPEN : LANE_SLICING;
    if (outcome == SLICES_FAILED)
        halt(self, trouble);
}

static void note_launch(lane *self, const wire_command *command) {
    const uint32_t flags = command->flags;
    const backend_load load = flags & WIRE_USERS   ? BACKEND_USERS_KERNEL
                              : flags & WIRE_BRIEF ? BACKEND_BRIEF_KERNEL
                                                   : BACKEND_LARGE_KERNEL;
    self->load = load > self->load ? load : self->load;
    self->last_launch = self->issued + 1;
}

static void start_routine(lane *self, wire_command *command) {
    problem trouble = {0};
    worker_resolve_pointers(command, command->routine.wire_pointers);
    if (runner_call_at_once(&self->routines, command, &trouble))
        return;
    if (trouble.status != CUKIT_OK) {
        halt(self, &trouble);
        return;
    }
    self->state = LANE_CALLING;
    /* So that a crash of the user's code is not blamed on the work before it. */
    if (command->routine.kind == ROUTINE_EXTENSION)
        lane_signal_issued(self);
    runner_start(&self->routines, command);
}

static void report_elapsed(wire_command *command) {
    const double ms = worker.device->elapsed_ms((void *)(uintptr_t)command->elapsed.start,
                                                (void *)(uintptr_t)command->elapsed.stop);
    memcpy(wire_payload(command), &ms, sizeof ms);
}

static void start(lane *self, wire_command *command, bool wants_signal) {
    problem trouble = {0};
    switch (command->kind) {
    case WIRE_UPLOAD:
    case WIRE_DOWNLOAD:
    case WIRE_COPY:
        start_copy(self, command, wants_signal);
        break;
    case WIRE_FILL:
        worker.device->fill(self->index, command->fill.address, command->fill.size_bytes,
                            command->fill.pattern, (unsigned)command->fill.pattern_bytes);
        break;
    case WIRE_LAUNCH:
        note_launch(self, command);
        follow_slices(self, slicer_start(&self->slices, command, self->issued + 1, &trouble), &trouble);
        break;
    case WIRE_ROUTINE:
        note_launch(self, command);
        start_routine(self, command);
        break;
    case WIRE_STAMP:
        worker.device->stamp(self->index, (void *)(uintptr_t)command->stamp);
        break;
    case WIRE_ELAPSED:
        report_elapsed(command);
        break;
    default:
        worker_fail(CUKIT_ERROR_BAD_ADDRESS, BACKEND_NO_QUEUE,
                    "overwrote cukit's own memory. Check the kernel's indices.");
    }
}

/* A small read or a stamp ends microseconds after it starts, so its signal may stand for the launch before
 * it. That also keeps the signal out of what a timer measures. */
static bool is_followed_by_brief_command(lane *self) {
    if (self->issued == self->shared->submitted)
        return false;
    const wire_command *next = next_command(self);
    bool is_small_read = next->kind == WIRE_DOWNLOAD && next->copy.size_bytes <= WIRE_INLINE_BYTES;
    return (is_small_read || next->kind == WIRE_STAMP) && !next->wait_lanes;
}

bool lane_is_full(const lane *self) {
    return self->state == LANE_OPEN && self->issued - self->completed >= MAX_IN_FLIGHT;
}

static bool can_start(const lane *self, const wire_command *command) {
    uint32_t most_in_flight = command->kind == WIRE_ROUTINE && worker.device->shares_host ? 1 : MAX_IN_FLIGHT;
    return self->issued - self->completed < most_in_flight && wire_command_is_ready(command, worker.memory);
}

bool lane_advance(lane *self) {
    if (self->issued == self->shared->submitted)
        return false;
    worker_hear_client();
    wire_command *command = next_command(self);
    /* Read now: once the command has completed, its bytes may be reused at any moment. */
    uint32_t size_bytes = command->size_bytes;
    wire_command_kind kind = command->kind;
    bool wants_signal = true;
    problem trouble = {0};
    switch (self->state) {
    case LANE_HALTED:
        if (!(command->flags & WIRE_SKIP))
            return false;
        self->state = LANE_OPEN;
        break;
    case LANE_SLICING:
        if (!slicer_is_due(&self->slices))
            return false;
        follow_slices(self, slicer_continue(&self->slices, command, &trouble), &trouble);
        break;
    case LANE_CALLING:
        if (self->routines.command)
            return false;
        self->state = LANE_OPEN;
        if (self->routines.trouble.status != CUKIT_OK)
            halt(self, &self->routines.trouble);
        break;
    case LANE_OPEN:
        if (!can_start(self, command))
            return false;
        uint32_t flags = atomic_fetch_or(&command->flags, WIRE_STARTED);
        wants_signal =
            self->owes_signal || !(flags & WIRE_QUIET) || self->issued - self->signalled >= MAX_UNSIGNALLED;
        if (!(flags & (WIRE_STOP | WIRE_SKIP)))
            start(self, command, wants_signal);
        break;
    }
    if (self->state == LANE_OPEN) {
        self->position += size_bytes;
        self->issued++;
        self->owes_signal = wants_signal && kind == WIRE_LAUNCH && is_followed_by_brief_command(self);
        if (wants_signal && !self->owes_signal)
            lane_signal_issued(self);
    }
    return true;
}

bool lane_notice_completions(lane *self) {
    if (self->completed == self->issued)
        return false;
    uint32_t completed = self->shared->completed;
    if (completed == self->completed)
        return false;
    self->completed = completed;
    if (wire_count_reached(completed, self->last_launch))
        self->load = BACKEND_NO_KERNEL;
    wire_bell_ring(&self->shared->bell);
    return true;
}
