#include "client/result.h"

/* Stands in each word that has yet to arrive. A result that happens to hold it only waits for the signal. */
#define NOT_ARRIVED UINT32_C(0x7FA5C3D1)

static bool watch_arrive(const _Atomic uint32_t *words, size_t count, const wire_lane *in, ticket number) {
    size_t arrived = 0;
    wire_poll poll = {0};
    library_unlock();
    do {
        while (arrived < count && words[arrived] != NOT_ARRIVED)
            arrived++;
    } while (arrived < count && !wire_count_reached(in->completed, (uint32_t)number) &&
             wire_poll_step(&poll, WIRE_POLL_NS));
    library_lock();
    return arrived == count;
}

void result_expect(void *words, size_t size_bytes) {
    for (size_t i = 0; words && i < size_bytes / sizeof(uint32_t); i++)
        ((uint32_t *)words)[i] = NOT_ARRIVED;
}

failure *result_collect(connection *on, lane *in, ticket number, void *words, size_t size_bytes) {
    operation *running = lane_operation(in, number);
    failure *failed = NULL;
    running->is_held = true;
    if (!words || !watch_arrive(words, size_bytes / sizeof(uint32_t), in->shared, number))
        failed = lane_wait(on, in, number);
    running->is_held = false;
    return failed ? failed : failure_share(running->failed);
}

failure *result_await(work *self, void *words, size_t size_bytes) {
    result_expect(words, size_bytes);
    ticket number = 0;
    failure *failed = work_submit(self, &number);
    return failed ? failed : result_collect(self->on, self->in, number, words, size_bytes);
}
