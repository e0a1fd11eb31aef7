/* Calls a lane's routines on a thread of its own, because a library may take seconds to load or to plan. */
#ifndef CUKIT_WORKER_RUNNER_H
#define CUKIT_WORKER_RUNNER_H

#include "worker/worker.h"

typedef struct runner {
    unsigned queue;
    bool has_thread;
    wire_bell bell;
    wire_command *_Atomic command; /* NULL once its routine has returned */
    problem trouble;               /* its status says how that went */
} runner;

/* Until `command` is NULL again, the queue belongs to the runner. */
void runner_start(runner *self, wire_command *command);

/* Returns whether the device could issue the routine from this thread, without blocking. If not,
 * it has either failed or done nothing. */
bool runner_call_at_once(const runner *self, wire_command *command, problem *out_problem);

#endif
