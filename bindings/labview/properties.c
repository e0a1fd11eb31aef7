/* The numbers in the C API's structs, by the names of their fields. */
#include "labview/call.h"

#include "client/kernel.h"
#include "client/pipeline/pipeline.h"

#include <stdio.h>
#include <string.h>

typedef struct search {
    const char *name;
    double *out_value;
    bool is_found;
    char known[1024];
} search;

static void offer(search *self, const char *name, double value) {
    size_t size = strlen(self->known);
    snprintf(self->known + size, sizeof self->known - size, "%s%s", size ? ", " : "", name);
    if (strcmp(name, self->name) == 0) {
        *self->out_value = value;
        self->is_found = true;
    }
}

#define OFFER(from, field) offer(self, #field, (double)(from).field)

static cukit_status offer_device(search *self, cukit_device device) {
    cukit_device_info info = {0};
    cukit_device_usage usage = {0};
    cukit_status status = cukit_device_get_info(device, &info);
    status = status ? status : cukit_device_get_usage(device, &usage);
    OFFER(info, memory_bytes), OFFER(info, l2_cache_bytes), OFFER(info, is_gpu);
    OFFER(info, peak_bytes_per_s), OFFER(info, peak_f32_flop_per_s);
    OFFER(info, capability_major), OFFER(info, capability_minor);
    OFFER(info, multiprocessors), OFFER(info, cores_per_multiprocessor);
    OFFER(info, clock_khz), OFFER(info, memory_clock_khz), OFFER(info, warp_size);
    OFFER(info, max_threads_per_block), OFFER(info, max_threads_per_multiprocessor);
    OFFER(info, max_block[0]), OFFER(info, max_block[1]), OFFER(info, max_block[2]);
    OFFER(info, max_grid[0]), OFFER(info, max_grid[1]), OFFER(info, max_grid[2]);
    OFFER(info, max_shared_bytes), OFFER(info, has_watchdog), OFFER(info, slice_ms);
    OFFER(info, max_blocks_per_multiprocessor), OFFER(info, registers_per_multiprocessor);
    OFFER(info, shared_bytes_per_multiprocessor);
    OFFER(usage, buffers), OFFER(usage, kernels), OFFER(usage, timers);
    OFFER(usage, buffer_bytes), OFFER(usage, pooled_bytes), OFFER(usage, staging_bytes);
    OFFER(usage, worker_process_id), OFFER(usage, unfinished_launches);
    return status;
}

/* Progress is fetched only if it is wanted, since that fails after a fault. */
static cukit_status offer_progress(search *self, cukit_handle handle,
                                   cukit_status (*get)(cukit_handle, double *)) {
    offer(self, "progress", 0);
    return strcmp(self->name, "progress") == 0 ? get(handle, self->out_value) : CUKIT_OK;
}

static cukit_status offer_kernel(search *self, cukit_kernel kernel) {
    cukit_kernel_info info = {0};
    cukit_status status = cukit_kernel_get_info(kernel, &info);
    OFFER(info, argument_count), OFFER(info, max_threads_per_block), OFFER(info, static_shared_bytes);
    OFFER(info, registers), OFFER(info, local_bytes), OFFER(info, is_sliced), OFFER(info, may_print);
    OFFER(info, device);
    return status ? status : offer_progress(self, kernel, cukit_kernel_get_progress);
}

static cukit_status offer_pipeline(search *self, cukit_pipeline pipeline) {
    cukit_pipeline_info info = {0};
    cukit_status status = cukit_pipeline_get_info(pipeline, &info);
    OFFER(info, input_columns), OFFER(info, output_columns), OFFER(info, channels);
    OFFER(info, input_type), OFFER(info, output_type), OFFER(info, input_count);
    OFFER(info, is_interleaved), OFFER(info, has_state), OFFER(info, device);
    return status ? status : offer_progress(self, pipeline, cukit_pipeline_get_progress);
}

static cukit_status offer_matrix(search *self, cukit_matrix matrix) {
    cukit_matrix_info info = {0};
    cukit_status status = cukit_matrix_get_info(matrix, &info);
    offer(self, "count", (double)info.rows * (double)info.columns);
    OFFER(info, rows), OFFER(info, columns), OFFER(info, stride), OFFER(info, type), OFFER(info, device);
    return status;
}

cukit_status property_get(call *self, cukit_handle handle, const char *name, double *out_value) {
    if (!name || !out_value)
        return call_refuse(self, CUKIT_ERROR_NULL_POINTER, "a pointer is null. Check the node's parameters.");
    library_lock();
    const object *subject = handle_peek(handle, NULL);
    const object_class *kind = subject ? subject->kind : NULL;
    self->subject = subject && subject->owner ? subject->owner->base.handle : handle;
    library_unlock();
    search found = {name, out_value};
    cukit_status status = (kind == &device_class     ? offer_device
                           : kind == &kernel_class   ? offer_kernel
                           : kind == &pipeline_class ? offer_pipeline
                                                     : offer_matrix)(&found, handle);
    if (status != CUKIT_OK || found.is_found)
        return status;
    return call_refuse(self, CUKIT_ERROR_NAME, "there is no property `%.100s`. This handle has: %s.", name,
                       found.known);
}
