/* Each queue is a stream. */
#include "backend/cuda/parts.h"
#include "backend/cuda/ptx_slices.h"

#include <math.h>

static CUstream *streams;
static CUstream service_stream;

static bool create_stream(CUstream *out_stream, problem *out_problem) {
    return driver_check(driver.cuStreamCreate(out_stream, CU_STREAM_NON_BLOCKING), "create a stream",
                        out_problem);
}

bool cuda_create_queues(problem *out_problem) {
    streams = memory_new(gpu.host->queue_count, sizeof *streams);
    for (unsigned i = 0; i < gpu.host->queue_count; i++)
        if (!create_stream(&streams[i], out_problem))
            return false;
    return create_stream(&service_stream, out_problem);
}

CUstream cuda_stream(unsigned queue) {
    driver_enter();
    return streams[queue];
}

/* The driver takes a pointer to each argument, and lays them out by the kernel's own rules. */
static void **point_to_arguments(const backend_launch *launch, ptx_slice *slice) {
    static void *pointers[CUKIT_MAX_ARGUMENT_BYTES + 1];
    size_t count = 0;
    unsigned long long end = 0;
    for (const cukit_parameter *each = launch->kernel->parameters; each->kind != PARAMETER_END; each++)
        pointers[count++] = (char *)launch->arguments + cukit_parameter_place(each, &end);
    pointers[count] = slice;
    return pointers;
}

bool cuda_launch(unsigned queue, const backend_launch *launch, problem *out_problem) {
    const uint32_t *grid = launch->grid, *block = launch->block;
    uint64_t plane = (uint64_t)grid[0] * grid[1];
    ptx_slice slice = {{(uint32_t)(launch->first_block % grid[0]),
                        (uint32_t)(launch->first_block % plane / grid[0]),
                        (uint32_t)(launch->first_block / plane)},
                       {grid[0], grid[1], grid[2]}};
    const uint32_t line[3] = {(uint32_t)launch->block_count, 1, 1};
    const uint32_t *shape = launch->block_count == plane * grid[2] ? grid : line;
    CUlaunchAttribute attribute = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                   .value.programmaticStreamSerializationAllowed = 1};
    bool is_cooperative = launch->kernel->may_sync_grid && launch->block_count <= cuda_wave_blocks(launch);
    if (is_cooperative)
        attribute = (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    CUlaunchConfig config = {.gridDimX = shape[0],
                             .gridDimY = shape[1],
                             .gridDimZ = shape[2],
                             .blockDimX = block[0],
                             .blockDimY = block[1],
                             .blockDimZ = block[2],
                             .sharedMemBytes = launch->shared_bytes,
                             .hStream = cuda_stream(queue),
                             .attrs = &attribute,
                             .numAttrs = is_cooperative ||
                                         (launch->may_begin_early && gpu.info.capability_major >= 9)};
    CUresult result =
        driver.cuLaunchKernelEx(&config, launch->kernel->function, point_to_arguments(launch, &slice), NULL);
    if (result == CUDA_SUCCESS)
        return true;
    problem refusal = {0};
    driver_check(result, "launch it", &refusal);
    problem_set(out_problem, refusal.status, "was refused by the driver: %s", text_string(&refusal.message));
    problem_free(&refusal);
    return false;
}

uint64_t cuda_wave_blocks(const backend_launch *launch) {
    int resident = 0;
    driver_enter();
    driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(
        &resident, launch->kernel->function, (int)(launch->block[0] * launch->block[1] * launch->block[2]),
        launch->shared_bytes);
    return (uint64_t)(resident > 0 ? resident : 1) * gpu.info.multiprocessors;
}

void cuda_signal(unsigned queue, backend_signal signal) {
    driver_require(driver.cuStreamWriteValue32(cuda_stream(queue), signal.address, signal.value, 0),
                   "signal the host");
}

void cuda_check(unsigned queue) {
    cuda_notice_printing();
    CUresult result = driver.cuStreamQuery(cuda_stream(queue));
    if (result != CUDA_ERROR_NOT_READY)
        driver_require(result, "run the work");
}

bool cuda_upload_now(uint64_t address, const void *bytes, size_t size, problem *out_problem) {
    return driver_check(driver.cuMemcpyHtoDAsync(address, bytes, size, service_stream), "copy",
                        out_problem) &&
           driver_check(driver.cuStreamSynchronize(service_stream), "copy", out_problem);
}

bool cuda_create_stamp(void **out_stamp, problem *out_problem) {
    driver_enter();
    return driver_check(driver.cuEventCreate((CUevent *)out_stamp, CU_EVENT_DEFAULT), "create a timer",
                        out_problem);
}

void cuda_destroy_stamp(void *stamp) {
    driver_enter();
    driver_require(driver.cuEventDestroy(stamp), "release a timer");
}

void cuda_stamp(unsigned queue, void *stamp) {
    driver_require(driver.cuEventRecord(stamp, cuda_stream(queue)), "start or stop a timer");
}

double cuda_elapsed_ms(void *start, void *stop) {
    driver_enter();
    float ms = 0;
    CUresult result = driver.cuEventElapsedTime(&ms, start, stop);
    if (result == CUDA_ERROR_NOT_READY)
        return NAN;
    driver_require(result, "read the timer");
    return ms;
}
