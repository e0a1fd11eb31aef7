/* What all parts of the worker share. */
#ifndef CUKIT_WORKER_WORKER_H
#define CUKIT_WORKER_WORKER_H

#include "wire/memory.h"
#include "wire/messages.h"
#include "worker/backend.h"

typedef struct worker_state {
    wire_memory *memory;
    uint64_t memory_address; /* as the device sees it */
    const backend *device;   /* NULL until one is open */
} worker_state;

extern worker_state worker;

/* The device's address of a place in the shared memory. */
uint64_t worker_address_of(const volatile void *shared);

/* Turns the payload's `wire_pointers` into the device's addresses. */
void worker_resolve_pointers(wire_command *command, uint32_t wire_pointers);

/* Sends one message to the client. Thread-safe. */
void worker_send(wire_header header, const text *body);

/* The client orders much of what our threads do, by waiting for one before it gives work to another.
 * ThreadSanitizer cannot see that from this process unless it is told, whenever the client is heard from. */
#ifdef __SANITIZE_THREAD__
void worker_hear_client(void);
#else
static inline void worker_hear_client(void) {}
#endif

/* As backend_host.fail. */
void worker_fail(cukit_status status, int queue, const char *cause) __attribute__((noreturn));

/* Starts a thread that lives as long as the process, or fails the worker. */
void worker_start_thread(void *(*run)(void *), void *argument);

#endif
