#include "client/timer.h"

#include "client/order.h"
#include "client/requests.h"
#include "client/result.h"

#include <cukit/timer.h>

#include <math.h>
#include <stdlib.h>

typedef struct timer_object {
    object base;
    wire_timer stamps;
    uint64_t generation; /* of the connection that has the stamps; they are made at the first start on each */
    bool is_started;
    unsigned stop_lane;
    ticket stop; /* 0 unless it has been stopped since it was started */
} timer_object;

static void destroy(object *base) {
    timer_object *self = (timer_object *)base;
    connection *on = device_connection_of(base->owner, self->generation);
    if (on)
        request_post(on, WIRE_DESTROY_TIMER, &self->stamps, sizeof self->stamps);
    free(self);
}

const object_class timer_class = {"timer", destroy};

static failure *create(cukit_device handle, cukit_timer *out_timer) {
    device_object *owner = NULL;
    timer_object *self = NULL;
    failure *failed = out_timer ? handle_open(handle, &device_class, &owner) : refuse_null("out_timer");
    if (!failed) {
        self = calloc(1, sizeof *self);
        failed = self ? NULL : failure_no_memory();
    }
    if (!failed)
        object_init(&self->base, &timer_class, owner);
    object_release(owner);
    return handle_create(self, failed, out_timer);
}

static failure *make_stamps(timer_object *self, connection *on) {
    wire_timer stamps;
    failure *failed = request_call(on, WIRE_CREATE_TIMER, NULL, 0, &stamps, sizeof stamps);
    if (failed)
        return failed;
    /* Another thread may have made them during the wait. */
    if (self->generation == on->generation)
        request_post(on, WIRE_DESTROY_TIMER, &stamps, sizeof stamps);
    else
        self->stamps = stamps;
    self->generation = on->generation;
    return NULL;
}

static failure *put_stamp(timer_object *self, bool is_stop) {
    work stamping = {
        .owner = self->base.owner, .kind = WIRE_STAMP, .subject = &self->base, .is_barrier = true};
    failure *failed = work_begin(&stamping);
    if (!failed) {
        stamping.reserved->command->stamp = is_stop ? self->stamps.stop : self->stamps.start;
        self->stop_lane = stamping.in->index;
        failed = work_submit(&stamping, is_stop ? &self->stop : NULL);
    }
    return work_end(&stamping, failed);
}

static failure *start(timer_object *self, connection *on, void *unused) {
    (void)unused;
    self->is_started = false;
    failure *failed = self->generation == on->generation ? NULL : make_stamps(self, on);
    if (!failed)
        failed = put_stamp(self, false);
    self->is_started = !failed;
    self->stop = 0;
    return failed;
}

static failure *check_started(const timer_object *self, const connection *on) {
    if (self->is_started && self->generation == on->generation)
        return NULL;
    return refuse(CUKIT_ERROR_VALUE, "the timer has not been started%s. Call cukit_timer_start first.",
                  self->is_started ? " since the device was recovered" : "");
}

static failure *stop(timer_object *self, connection *on, void *unused) {
    (void)unused;
    self->stop = 0;
    failure *failed = check_started(self, on);
    return failed ? failed : put_stamp(self, true);
}

/* The lanes of large transfers never wait for a kernel. */
static failure *ask_elapsed(timer_object *self, connection *on, double *out_elapsed_ms) {
    const wire_timer stamps = self->stamps;
    lane *in = &on->lanes[WIRE_FIRST_DOWNLOAD_LANE];
    failure *failed = lane_await_room(on, in, sizeof(double));
    if (failed)
        return failed;
    operation *next = lane_reserve(on, in, WIRE_ELAPSED, sizeof(double));
    next->command->elapsed = stamps;
    double *answer = (double *)wire_payload(next->command);
    result_expect(answer, sizeof *answer);
    failed = result_collect(on, in, lane_submit(on, in), answer, sizeof *answer);
    if (!failed)
        *out_elapsed_ms = *answer;
    return failed;
}

/* There is no answer if another thread has used the timer meanwhile. */
static failure *read_elapsed(timer_object *self, connection *on, void *out_elapsed_ms) {
    failure *failed = out_elapsed_ms ? NULL : refuse_null("out_elapsed_ms");
    double ms = NAN;
    while (!failed && isnan(ms)) {
        failed = check_started(self, on);
        if (!failed && !self->stop)
            failed =
                refuse(CUKIT_ERROR_VALUE, "the timer has not been stopped. Call cukit_timer_stop first.");
        if (!failed)
            failed = lane_wait(on, &on->lanes[self->stop_lane], self->stop);
        if (!failed)
            failed = ask_elapsed(self, on, &ms);
    }
    if (!failed)
        *(double *)out_elapsed_ms = ms;
    return failed;
}

static failure *timer_call(cukit_timer handle, failure *(*act)(timer_object *, connection *, void *),
                           void *argument) {
    timer_object *self = NULL;
    connection *on = NULL;
    failure *failed = handle_open(handle, &timer_class, &self);
    if (!failed)
        failed = device_connect(self->base.owner, &on);
    if (!failed)
        failed = act(self, on, argument);
    object_release(on);
    object_release(self);
    return failed;
}

cukit_status cukit_timer_create(cukit_device device, cukit_timer *out_timer) {
    return LIBRARY_CALL(device, create(device, out_timer));
}

cukit_status cukit_timer_start(cukit_timer timer) {
    return LIBRARY_CALL(timer, timer_call(timer, start, NULL));
}

cukit_status cukit_timer_stop(cukit_timer timer) {
    return LIBRARY_CALL(timer, timer_call(timer, stop, NULL));
}

cukit_status cukit_timer_read(cukit_timer timer, double *out_elapsed_ms) {
    return LIBRARY_CALL(timer, timer_call(timer, read_elapsed, out_elapsed_ms));
}
