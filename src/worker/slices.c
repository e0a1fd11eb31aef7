#include "worker/slices.h"

#include <string.h>

/* A short slice is timed badly, and later blocks may be slower, so a slice is at most this many times its
 * predecessor. */
enum { MAX_GROWTH = 8 };

static wire_lane *shared_lane(const slicer *self) { return &worker.memory->lanes[self->queue]; }

static void publish_progress(const slicer *self, uint32_t parts) {
    shared_lane(self)->progress = (uint64_t)self->count << 32 | parts;
}

static slice_outcome run_slice(slicer *self, const wire_launch *launch, problem *out_problem) {
    const backend *device = worker.device;
    uint64_t remaining = self->total_blocks - self->slice.first_block;
    if (self->slice.block_count > remaining)
        self->slice.block_count = remaining;
    if (launch->resume_address)
        device->fill(self->queue, launch->resume_address, sizeof(cukit_resume_header), &(uint32_t){0}, 4);
    self->started_ns = os_now_ns();
    if (!device->launch(self->queue, &self->slice, out_problem))
        return SLICES_FAILED;
    if (!launch->resume_address && self->slice.block_count == remaining)
        return SLICES_ISSUED;

    backend_signal finished = {worker_address_of(&shared_lane(self)->slices), ++self->slices};
    if (launch->resume_address)
        device->copy(self->queue, &(backend_copy){.to = worker_address_of(&shared_lane(self)->resume),
                                                  .from = launch->resume_address,
                                                  .size_bytes = sizeof(cukit_resume_header),
                                                  .direction = BACKEND_DOWNLOAD,
                                                  .then = finished});
    else
        device->signal(self->queue, finished);
    return SLICES_RUNNING;
}

/* Nothing is known of a launch's speed before it runs, so each pass over the grid starts with one wave. */
static slice_outcome start_pass(slicer *self, const wire_launch *launch, problem *out_problem) {
    self->slice.first_block = 0;
    self->slice.block_count = self->wave_blocks;
    self->has_yielded = false;
    self->most_remaining = 0;
    return run_slice(self, launch, out_problem);
}

slice_outcome slicer_start(slicer *self, wire_command *command, uint32_t count, problem *out_problem) {
    const wire_launch *launch = &command->launch;
    self->count = count;
    self->slice = (backend_launch){.kernel = (const backend_kernel *)(uintptr_t)launch->kernel,
                                   .shared_bytes = launch->shared_bytes,
                                   .arguments = wire_payload(command),
                                   .may_begin_early = launch->may_begin_early};
    worker_resolve_pointers(command, launch->wire_pointers);
    memcpy(self->slice.grid, launch->grid, sizeof launch->grid);
    memcpy(self->slice.block, launch->block, sizeof launch->block);
    self->total_blocks = (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
    self->wave_blocks = launch->slice_ms ? worker.device->wave_blocks(&self->slice) : self->total_blocks;
    return start_pass(self, launch, out_problem);
}

bool slicer_is_due(const slicer *self) { return shared_lane(self)->slices == self->slices; }

/* Whole waves, because a part of one takes as long and leaves the device idle. */
static uint64_t next_block_count(const slicer *self, uint32_t slice_ms) {
    double growth = (double)slice_ms * NS_PER_MS / (double)(os_now_ns() - self->started_ns + 1);
    double waves = (double)self->slice.block_count / (double)self->wave_blocks;
    waves *= growth < MAX_GROWTH ? growth : MAX_GROWTH;
    double most_waves = (double)INT32_MAX / (double)self->wave_blocks;
    return self->wave_blocks * (uint64_t)(waves < 1 ? 1 : waves < most_waves ? waves : most_waves);
}

slice_outcome slicer_continue(slicer *self, wire_command *command, problem *out_problem) {
    const wire_launch *launch = &command->launch;
    const cukit_resume_header *resume = &shared_lane(self)->resume;
    if (launch->resume_address && resume->yielded) {
        self->has_yielded = true;
        if (resume->most_remaining > self->most_remaining)
            self->most_remaining = resume->most_remaining;
    }
    self->slice.first_block += self->slice.block_count;
    bool ends_pass = self->slice.first_block == self->total_blocks;
    if (ends_pass && !self->has_yielded)
        return SLICES_ISSUED;

    if (ends_pass)
        publish_progress(self, CUKIT_PROGRESS_WHOLE - self->most_remaining);
    else if (!launch->resume_address)
        publish_progress(self, (uint32_t)((double)self->slice.first_block / (double)self->total_blocks *
                                          CUKIT_PROGRESS_WHOLE));
    if (command->flags & WIRE_STOP) {
        problem_set(out_problem, CUKIT_ERROR_CANCELLED, "was stopped at the end of a slice.");
        return SLICES_FAILED;
    }
    if (ends_pass)
        return start_pass(self, launch, out_problem);
    self->slice.block_count = next_block_count(self, launch->slice_ms);
    return run_slice(self, launch, out_problem);
}
