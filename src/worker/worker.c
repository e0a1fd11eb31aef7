#include "worker/worker.h"

#include "os/worker.h"

worker_state worker;

uint64_t worker_address_of(const volatile void *shared) {
    return worker.memory_address + (uint64_t)((const volatile char *)shared - (const char *)worker.memory);
}

static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;

#ifdef __SANITIZE_THREAD__
void worker_hear_client(void) {
    pthread_mutex_lock(&sending);
    pthread_mutex_unlock(&sending);
    for (unsigned i = 0; i < WIRE_LANES; i++)
        (void)atomic_load(&worker.memory->lanes[i].completed);
}
#endif

void worker_resolve_pointers(wire_command *command, uint32_t wire_pointers) {
    for (uint64_t *word = (uint64_t *)wire_payload(command); wire_pointers; wire_pointers >>= 1, word++)
        if (wire_pointers & 1)
            *word += worker.memory_address;
}

void worker_send(wire_header header, const text *body) {
    header.body_bytes = (uint32_t)body->size;
    pthread_mutex_lock(&sending);
    if (!os_host_write(&header, sizeof header) || !os_host_write(body->data, body->size))
        os_host_leave();
    pthread_mutex_unlock(&sending);
}

void worker_fail(cukit_status status, int queue, const char *cause) {
    static _Atomic uint32_t failing;
    if (atomic_exchange(&failing, 1))
        for (;;)
            os_word_wait(&failing, 1, OS_FOREVER);

    wire_fault *fault = &worker.memory->fault;
    size_t size = 0;
    for (; cause[size] && size + 1 < sizeof fault->cause; size++)
        fault->cause[size] = cause[size];
    fault->cause[size] = '\0';
    fault->lane = queue;
    fault->status = status;
    os_host_leave();
}

void worker_start_thread(void *(*run)(void *), void *argument) {
    if (os_thread_start(run, argument, NULL) != 0)
        worker_fail(CUKIT_ERROR_SYSTEM, BACKEND_NO_QUEUE, "could not be given a thread. " OS_LIMITS_ADVICE);
}
