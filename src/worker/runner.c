#include "worker/runner.h"

#include "worker/extensions.h"

static void call(runner *self, wire_command *command) {
    const wire_routine *asked = &command->routine;
    const uint64_t *addresses = (const uint64_t *)wire_payload(command);
    backend_routine *routine =
        asked->kind == ROUTINE_EXTENSION ? extension_run : worker.device->routines[asked->kind];
    if (!routine(self->queue, addresses, addresses + asked->address_count, &self->trouble))
        problem_set(&self->trouble, CUKIT_ERROR_FAULT, "failed.");
}

static void *run(void *argument) {
    runner *self = argument;
    for (;;) {
        wire_poll poll = {0};
        while (!self->command &&
               wire_poll_step(&poll, worker.device->shares_host ? WIRE_BRIEF_POLL_NS : WIRE_POLL_NS))
            continue;
        while (!self->command) {
            uint32_t listened = wire_bell_listen(&self->bell);
            if (!self->command)
                wire_bell_sleep(&self->bell, listened, OS_FOREVER);
        }
        call(self, self->command);
        self->command = NULL;
        wire_bell_ring(&worker.memory->worker_bell);
    }
    return NULL;
}

bool runner_call_at_once(const runner *self, wire_command *command, problem *out_problem) {
    const wire_routine *asked = &command->routine;
    const uint64_t *addresses = (const uint64_t *)wire_payload(command);
    backend_routine *routine = worker.device->try_routines[asked->kind];
    return routine && routine(self->queue, addresses, addresses + asked->address_count, out_problem);
}

void runner_start(runner *self, wire_command *command) {
    self->command = command;
    wire_bell_ring(&self->bell);
    if (!self->has_thread)
        worker_start_thread(run, self);
    self->has_thread = true;
}
