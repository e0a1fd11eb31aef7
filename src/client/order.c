#include "client/order.h"

#include "client/shared.h"
#include "client/spoil.h"
#include "client/waiting.h"

#include <stdlib.h>
#include <string.h>

static bool writes(const memory_access *access) { return access->mode & ACCESS_OVERWRITE; }

bool hazards_are_over(const hazards *self, const connection *on) {
    for (unsigned i = 0; i < WIRE_LANES; i++)
        if (self->writers[i] > on->lanes[i].completed || self->readers[i] > on->lanes[i].completed)
            return false;
    return true;
}

static void depend_on(work *self, const ticket users[WIRE_LANES]) {
    for (unsigned i = 0; i < WIRE_LANES; i++)
        if (users[i] > self->after[i] && users[i] > self->on->lanes[i].completed)
            self->after[i] = users[i];
}

static void depend_on_users(work *self, const hazards *users, bool is_write) {
    depend_on(self, users->writers);
    if (is_write)
        depend_on(self, users->readers);
}

static bool conflicts(const operation *earlier, const memory_access *access) {
    for (const memory_access *its = earlier->accesses; its < earlier->accesses + earlier->access_count; its++)
        if (its->memory == access->memory && (writes(its) || writes(access)) &&
            ranges_overlap(its->range, access->range))
            return true;
    return false;
}

/* The parts of a shared buffer are used apart, so its work is ordered range by range, from the lanes' own
 * records. */
static void depend_on_range(work *self, const memory_access *access) {
    for (const lane *in = self->on->lanes; in < self->on->lanes + WIRE_LANES; in++) {
        ticket *after = &self->after[in->index];
        for (ticket number = in->submitted; number > in->completed && number > *after; number--)
            if (conflicts(lane_operation(in, number), access))
                *after = number;
    }
}

/* All work reads the device's `everything`, and a barrier writes it. */
static void find_dependencies(work *self) {
    lanes_poll(self->on);
    memset(self->after, 0, sizeof self->after);
    depend_on_users(self, &self->owner->everything, self->is_barrier);
    if (self->bound_for)
        depend_on_users(self, &self->bound_for->users, true);
    for (uint32_t i = 0; i < self->access_count; i++) {
        depend_on_users(self, &self->accesses[i].memory->users, writes(&self->accesses[i]));
        if (self->accesses[i].memory->shared)
            depend_on_range(self, &self->accesses[i]);
    }
}

/* The successor is watched first, since it may be replacing itself. */
static void replace_user(lane *in, ticket *user, ticket successor) {
    lane_watch(in, successor);
    lane_unwatch(in, *user);
    *user = successor;
}

/* A writer has waited for all earlier users, so whoever waits for it need not know of them. */
static void record_user(connection *on, hazards *users, bool is_write, const ticket last[WIRE_LANES]) {
    for (unsigned i = 0; i < WIRE_LANES; i++) {
        if (is_write && (users->writers[i] || last[i]))
            replace_user(&on->lanes[i], &users->writers[i], last[i]);
        if (is_write ? users->readers[i] : last[i])
            replace_user(&on->lanes[i], &users->readers[i], is_write ? 0 : last[i]);
    }
}

void work_record(const work *self, const ticket last[WIRE_LANES]) {
    record_user(self->on, &self->owner->everything, self->is_barrier, last);
    for (const memory_access *access = self->accesses; access < self->accesses + self->access_count;
         access++) {
        if (access->memory->shared)
            self->reserved->watchers++; /* whoever maps its range may wait for it alone */
        else
            record_user(self->on, &access->memory->users, writes(access), last);
    }
}

static uint64_t last_serial_of(const lane *candidate) {
    return lane_operation(candidate, candidate->submitted)->serial;
}

static lane *later_used(lane *best, lane *candidate) {
    return !best || last_serial_of(candidate) > last_serial_of(best) ? candidate : best;
}

static bool waits_for_nothing(const work *self) {
    for (unsigned i = 0; i < WIRE_LANES; i++)
        if (self->after[i])
            return false;
    return true;
}

static lane *choose_lane(const work *self) {
    lane *lanes = self->on->lanes;
    lane *follows = NULL, *vacant = NULL, *own = NULL, *any = NULL;
    unsigned vacancies = 0, own_count = 0;
    for (lane *candidate = lanes; candidate < lanes + WIRE_WORK_LANES; candidate++) {
        bool is_idle = candidate->completed == candidate->submitted;
        bool is_own = !is_idle && pthread_equal(candidate->last_caller, pthread_self());
        if (self->after[candidate->index] == candidate->submitted)
            follows = later_used(follows, candidate);
        /* Joining one's own small uploads puts them in one lane with the launch that they are all for. */
        if (is_idle || (is_own && candidate->last_slow <= candidate->completed)) {
            vacant = vacant ? vacant : candidate;
            vacancies++;
        } else {
            own = is_own ? later_used(own, candidate) : own;
            own_count += is_own;
            any = later_used(any, candidate);
        }
    }
    if (follows)
        return follows;
    /* A thread takes no more lanes than it leaves for others. */
    if (vacancies > own_count)
        return vacant;
    /* The lanes of large transfers never wait for a kernel, so a transfer that is ready always has a way
     * through. */
    if ((self->kind == WIRE_UPLOAD || self->kind == WIRE_DOWNLOAD) && waits_for_nothing(self))
        return &lanes[self->kind == WIRE_UPLOAD ? WIRE_FIRST_UPLOAD_LANE : WIRE_FIRST_DOWNLOAD_LANE];
    return own ? own : any;
}

static bool is_held_against(const work *self) {
    for (uint32_t i = 0; i < self->access_count; i++) {
        const allocation *memory = self->accesses[i].memory;
        if (memory->host_writers || (memory->host_readers && writes(&self->accesses[i])))
            return true;
    }
    return false;
}

static bool overwrites_all(const memory_access *access) {
    return access->mode == ACCESS_OVERWRITE && access->range.begin == 0 &&
           access->range.end == access->memory->size_bytes;
}

/* New memory is zeroed when it is first used, unless that use overwrites it all. */
static allocation *find_unzeroed(const work *self) {
    for (uint32_t i = 0; i < self->access_count; i++)
        if (self->accesses[i].memory->needs_zeroing && !overwrites_all(&self->accesses[i]))
            return self->accesses[i].memory;
    return NULL;
}

failure *work_zero(allocation *memory) {
    memory_access all = {memory, {0, memory->size_bytes}, ACCESS_OVERWRITE};
    work fill = {.owner = memory->base.owner, .kind = WIRE_FILL, .accesses = &all, .access_count = 1};
    failure *failed = work_begin(&fill);
    /* Another thread may have been first, while this one waited for room. */
    if (!failed && memory->needs_zeroing) {
        fill.reserved->command->fill = (wire_fill){memory->address, memory->size_bytes, {0}, 1};
        failed = work_submit(&fill, NULL);
    }
    object_release(fill.on);
    return failed;
}

static failure *check_memory(const work *self) {
    failure *failed = NULL;
    for (uint32_t i = 0; i < self->access_count && !failed && !self->is_mapping; i++)
        if (self->accesses[i].memory->shared)
            failed = shared_check_unmapped(&self->accesses[i]);
    return failed ? failed : spoil_check_inputs(self->accesses, self->access_count);
}

/* Waits until nothing but the device's own work stands in the way, finds that, and checks the memory. */
static failure *clear_the_way(work *self) {
    if (!self->on) {
        failure *failed = device_connect(self->owner, &self->on);
        if (failed)
            return failed;
    }
    while (!self->on->failed) {
        allocation *unzeroed = find_unzeroed(self);
        if (is_held_against(self)) {
            waiting_step(self->on, OS_FOREVER);
        } else if (unzeroed) {
            failure *failed = work_zero(unzeroed);
            if (failed)
                return failed;
        } else {
            find_dependencies(self);
            return self->on->failed ? connection_check(self->on) : check_memory(self);
        }
    }
    return connection_check(self->on);
}

failure *work_begin(work *self) {
    do {
        failure *failed = clear_the_way(self);
        if (failed)
            return failed;
        self->in = choose_lane(self);
    } while (!lane_make_room(self->on, self->in, self->payload_bytes));
    self->reserved = lane_reserve(self->on, self->in, self->kind, self->payload_bytes);
    return NULL;
}

static void note_use(const memory_access *access) {
    access->memory->needs_zeroing = false;
    access->memory->was_written |= writes(access);
    if (access->memory->shared && writes(access))
        shared_note_write(access);
}

failure *work_submit(work *self, ticket *out_ticket) {
    operation *next = self->reserved;
    next->access_count = self->access_count;
    next->accesses = self->access_count <= INLINE_ACCESSES
                         ? next->inline_accesses
                         : malloc(self->access_count * sizeof(memory_access));
    if (!next->accesses)
        return failure_no_memory();
    next->subject = object_share(self->subject);

    for (unsigned i = 0; i < WIRE_LANES; i++) {
        if (self->after[i] && i != self->in->index) {
            next->command->wait_lanes |= 1u << i;
            next->command->wait_for[i] = (uint32_t)self->after[i];
            lane_watch(&self->on->lanes[i], self->after[i]);
        }
    }
    /* Its time runs from its predecessor's completion to its own, so both must be seen. */
    if (next->timeout_ms) {
        lane_watch(self->in, self->in->submitted);
        next->watchers++;
    }
    bool is_brief = self->kind == WIRE_UPLOAD && !next->command->wait_lanes;
    ticket number = lane_submit(self->on, self->in);
    self->in->last_caller = pthread_self();
    self->in->last_slow = is_brief ? self->in->last_slow : number;

    ticket last[WIRE_LANES] = {0};
    last[self->in->index] = number;
    work_record(self, last);
    for (uint32_t i = 0; i < self->access_count; i++) {
        next->accesses[i] = self->accesses[i];
        next->accesses[i].kept = object_share(self->accesses[i].memory->keeper);
        note_use(&self->accesses[i]);
    }
    if (out_ticket)
        *out_ticket = number;
    return NULL;
}

static unsigned *holders_of(const memory_access *access) {
    return writes(access) ? &access->memory->host_writers : &access->memory->host_readers;
}

/* What is waited for may fail. */
static failure *await_dependencies(work *self) {
    failure *failed = lanes_wait(self->on, self->after);
    return failed ? failed : spoil_check_inputs(self->accesses, self->access_count);
}

failure *work_await(work *self) {
    failure *failed = clear_the_way(self);
    return failed ? failed : await_dependencies(self);
}

/* The first wait may be long, so it holds nobody up. The second is for whatever got in meanwhile. */
failure *work_hold(work *self) {
    failure *failed = work_await(self);
    if (!failed)
        failed = clear_the_way(self);
    if (failed)
        return failed;
    for (uint32_t i = 0; i < self->access_count; i++)
        ++*holders_of(&self->accesses[i]);
    failed = await_dependencies(self);
    for (uint32_t i = 0; i < self->access_count && !failed; i++)
        note_use(&self->accesses[i]);
    if (failed)
        work_let_go(self);
    return failed;
}

void work_let_go(work *self) {
    for (uint32_t i = 0; i < self->access_count; i++)
        --*holders_of(&self->accesses[i]);
    library_notify();
}

failure *work_end(work *self, failure *failed) {
    spoil_settle(self->accesses, self->access_count, failed);
    object_release(self->on);
    self->on = NULL;
    return failed;
}
