/* The CPU device. Its memory is the worker's own, so a device address is a pointer. */
#include "backend/cpu/blas.h"
#include "backend/cpu/fft.h"
#include "backend/cpu/modules.h"
#include "backend/cpu/queues.h"
#include "os/os.h"
#include "simt/heap.h"
#include "simt/simt.h"
#include "translate/translate.h"

#include <inttypes.h>
#include <stdlib.h>

static unsigned thread_count;

static bool list(cukit_device_info *out_infos, unsigned capacity, unsigned *out_count, problem *out_problem) {
    (void)out_problem;
    if (capacity > 0)
        simt_describe(out_infos);
    *out_count = 1;
    return true;
}

static bool open_device(unsigned index, const backend_host *host, problem *out_problem) {
    if (index != 0)
        return problem_set(out_problem, CUKIT_ERROR_NO_DEVICE, "there is one CPU device: open \"cpu\"");
    thread_count = os_processor_count();
    queues_open(host);
    return true;
}

static bool map_host(void *memory, uint64_t size_bytes, uint64_t *out_address, problem *out_problem) {
    (void)size_bytes, (void)out_problem;
    *out_address = (uintptr_t)memory;
    return true;
}

static bool allocate(uint64_t size_bytes, uint64_t *out_address, problem *out_problem) {
    *out_address = (uintptr_t)heap_allocate(size_bytes, 0);
    return *out_address || problem_set(out_problem, CUKIT_ERROR_DEVICE_MEMORY,
                                       "the CPU device cannot allocate %" PRIu64
                                       " bytes: the machine has %zu to spare. Release "
                                       "buffers, or work in smaller pieces",
                                       size_bytes, heap_available_bytes());
}

static void free_memory(uint64_t address, uint64_t size_bytes) {
    (void)size_bytes;
    heap_free((void *)address);
}

/* Each printf is written out as it happens. */
static void flush_output(void) {}

static bool create_stamp(void **out_stamp, problem *out_problem) {
    (void)out_problem;
    *out_stamp = memory_new(1, sizeof(_Atomic uint64_t));
    return true;
}

static double elapsed_ms(void *start, void *stop) {
    return (double)(int64_t)(*(_Atomic uint64_t *)stop - *(_Atomic uint64_t *)start) / NS_PER_MS;
}

static uint64_t wave_blocks(const backend_launch *launch) {
    (void)launch;
    return thread_count;
}

static void check_loan(unsigned queue, const void *arguments, size_t size_bytes, bool has_succeeded) {
    (void)has_succeeded;
    queues_check_margins(queue, arguments, size_bytes);
}

const backend cpu_backend = {
    .shares_host = true,
    .list = list,
    .open = open_device,
    .map_host = map_host,
    .allocate = allocate,
    .free = free_memory,
    .identify_compiler = translate_identify,
    .compile = modules_compile,
    .load = modules_load,
    .unload = modules_unload,
    .flush_output = flush_output,
    .create_stamp = create_stamp,
    .destroy_stamp = free,
    .elapsed_ms = elapsed_ms,
    .copy = queues_copy,
    .fill = queues_fill,
    .launch = queues_launch,
    .wave_blocks = wave_blocks,
    .stamp = queues_stamp,
    .signal = queues_signal,
    .check_loan = check_loan,
    .routines[ROUTINE_BLAS] = cpu_blas,
    .routines[ROUTINE_FFT] = cpu_fft,
    .try_routines[ROUTINE_BLAS] = cpu_try_blas,
    .try_routines[ROUTINE_FFT] = cpu_try_fft,
};
