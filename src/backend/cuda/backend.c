#include "backend/cuda/parts.h"

static void *lend_queue(unsigned queue) { return cuda_stream(queue); }

/* The cause of a failure may be a kernel's fault. */
static void check_loan(unsigned queue, const void *arguments, size_t size_bytes, bool has_succeeded) {
    (void)arguments, (void)size_bytes;
    if (!has_succeeded)
        cuda_check(queue);
}

const backend cuda_backend = {
    .list = cuda_list,
    .open = cuda_open,
    .map_host = cuda_map_host,
    .unmap_host = cuda_unmap_host,
    .allocate = cuda_allocate,
    .free = cuda_free,
    .identify_compiler = cuda_identify_compiler,
    .compile = cuda_compile,
    .load = cuda_load,
    .unload = cuda_unload,
    .flush_output = cuda_flush_output,
    .create_stamp = cuda_create_stamp,
    .destroy_stamp = cuda_destroy_stamp,
    .elapsed_ms = cuda_elapsed_ms,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .launch = cuda_launch,
    .wave_blocks = cuda_wave_blocks,
    .stamp = cuda_stamp,
    .signal = cuda_signal,
    .check = cuda_check,
    .lend_queue = lend_queue,
    .check_loan = check_loan,
    .routines[ROUTINE_BLAS] = cuda_blas,
    .routines[ROUTINE_FFT] = cuda_fft,
    .try_routines[ROUTINE_BLAS] = cuda_try_blas,
    .try_routines[ROUTINE_FFT] = cuda_try_fft,
};
