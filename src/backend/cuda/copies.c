/* Copies and fills: by the driver, or by a built-in kernel where that is faster. */
#include "backend/cuda/parts.h"
#include "kernels/embedded.h"
#include "os/os.h"
#include "wire/blas.h"
#include "worker/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    KERNEL_COPY_BYTES = 64 << 10, /* up to which a kernel beats the copy engine */
    COPY_BYTES_PER_THREAD = 16,
    MAX_THREADS = 1024,
    FILL_THREADS = 256,
    FILL_BLOCKS_PER_MULTIPROCESSOR = 16,
    LINES_THREADS = 256,
    LINES_BATCH = 8,
    MOST_ENGINE_LINES = 1 << 17, /* which take the copy engine 0.1 ms */
    LINES_UNITS = 5              /* of 1, 2, 4, 8 and 16 bytes */
};

/* NULL until they have been loaded, and for good if there is no compiler. */
static _Atomic(CUfunction) copy_kernel, fill_kernel, lines_kernels[LINES_UNITS];

static void *load_built_ins(void *unused) {
    (void)unused;
    static backend_module module;
    compile_job job = {.source = embedded_copies_cu, .name = "copies.cu", .standard = "c++17"};
    strings_add(&job.kernels, "copy_and_signal");
    strings_add(&job.kernels, "fill_wide");
    for (unsigned i = 0; i < LINES_UNITS; i++) {
        char name[32];
        snprintf(name, sizeof name, "copy_lines<%u, %d>", 1u << i, LINES_BATCH);
        strings_add(&job.kernels, name);
    }
    text image = {0};
    problem ignored = {0};
    if (compile_cached(&cuda_backend, &job, &image, &ignored) &&
        cuda_load(image.data, image.size, &module, &ignored)) {
        copy_kernel = (CUfunction)module.kernels[0].function;
        fill_kernel = (CUfunction)module.kernels[1].function;
        for (unsigned i = 0; i < LINES_UNITS; i++)
            lines_kernels[i] = (CUfunction)module.kernels[2 + i].function;
    }
    problem_free(&ignored);
    text_free(&image);
    compile_job_free(&job);
    return NULL;
}

void cuda_start_loading_built_ins(void) { os_thread_start(load_built_ins, NULL, NULL); }

/* From capability 9.0, the kernel is set up while its predecessor still runs. */
static CUresult launch_early(CUstream stream, CUfunction kernel, unsigned blocks, unsigned threads,
                             void **arguments) {
    CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                               .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig config = {.gridDimX = blocks,
                                   .gridDimY = 1,
                                   .gridDimZ = 1,
                                   .blockDimX = threads,
                                   .blockDimY = 1,
                                   .blockDimZ = 1,
                                   .hStream = stream,
                                   .attrs = &early,
                                   .numAttrs = gpu.info.capability_major >= 9};
    return driver.cuLaunchKernelEx(&config, kernel, arguments, NULL);
}

/* The kernel stays on the engine that runs the kernels around it, and signals by itself. */
static void copy_by_kernel(CUstream stream, CUfunction kernel, const backend_copy *copy) {
    unsigned size_bytes = (unsigned)copy->size_bytes, warp = gpu.info.warp_size;
    unsigned threads = (size_bytes / COPY_BYTES_PER_THREAD + warp) / warp * warp;
    void *arguments[] = {(void *)&copy->to, (void *)&copy->from, &size_bytes, (void *)&copy->then.address,
                         (void *)&copy->then.value};
    driver_require(launch_early(stream, kernel, 1, threads < MAX_THREADS ? threads : MAX_THREADS, arguments),
                   "copy");
}

static CUresult copy_by_engine(CUstream stream, const backend_copy *copy) {
    if (copy->direction == BACKEND_UPLOAD)
        return driver.cuMemcpyHtoDAsync(copy->to, cuda_host_pointer(copy->from), copy->size_bytes, stream);
    if (copy->direction == BACKEND_DOWNLOAD)
        return driver.cuMemcpyDtoHAsync(cuda_host_pointer(copy->to), copy->from, copy->size_bytes, stream);
    return driver.cuMemcpyDtoDAsync(copy->to, copy->from, copy->size_bytes, stream);
}

/* The copy engine is quicker, but slow to take over from a kernel. Small uploads need neither: the driver
 * puts them in the queue itself. */
void cuda_copy(unsigned queue, const backend_copy *copy) {
    CUfunction kernel = copy_kernel;
    if (kernel && copy->is_among_kernels && copy->direction != BACKEND_UPLOAD &&
        copy->size_bytes <= KERNEL_COPY_BYTES) {
        copy_by_kernel(cuda_stream(queue), kernel, copy);
        return;
    }
    driver_require(copy_by_engine(cuda_stream(queue), copy), "copy");
    if (copy->then.address)
        cuda_signal(queue, copy->then);
}

/* The copy engine takes a hundred times as long over short lines, but needs no room among running kernels. */
bool cuda_try_copy_lines(unsigned queue, const uint64_t *addresses, const void *arguments,
                         problem *out_problem) {
    const wire_blas *call = arguments;
    const int unit =
        __builtin_ctzll(addresses[0] | addresses[1] | (uint64_t)(call->m | call->steps[0] | call->steps[1]) |
                        1u << (LINES_UNITS - 1));
    CUfunction kernel = lines_kernels[unit];
    const backend_load tolerated = call->n > MOST_ENGINE_LINES ? BACKEND_LARGE_KERNEL : BACKEND_BRIEF_KERNEL;
    if (!kernel || gpu.host->load_beside(queue) > tolerated)
        return false;
    int64_t length = call->m >> unit, count = length * call->n;
    int64_t from_pitch = call->steps[0] >> unit, to_pitch = call->steps[1] >> unit;
    void *values[] = {(void *)&addresses[1], (void *)&addresses[0], &count, &length, &to_pitch, &from_pitch};
    const unsigned blocks = (unsigned)((count - 1) / ((int64_t)LINES_THREADS * LINES_BATCH) + 1);
    return driver_check(launch_early(cuda_stream(queue), kernel, blocks, LINES_THREADS, values), "copy",
                        out_problem);
}

/* Lines that are too far apart for one call are few. The driver may also refuse any pitch that it did not
 * choose itself. */
static CUresult copy_lines_by_engine(CUstream stream, const CUDA_MEMCPY2D *copy) {
    CUresult result = copy->srcPitch < INT32_MAX && copy->dstPitch < INT32_MAX
                          ? driver.cuMemcpy2DAsync(copy, stream)
                          : CUDA_ERROR_INVALID_VALUE;
    if (result != CUDA_ERROR_INVALID_VALUE)
        return result;
    result = CUDA_SUCCESS;
    for (uint64_t line = 0; line < copy->Height && result == CUDA_SUCCESS; line++)
        result =
            driver.cuMemcpyDtoDAsync(copy->dstDevice + line * copy->dstPitch,
                                     copy->srcDevice + line * copy->srcPitch, copy->WidthInBytes, stream);
    return result;
}

/* The engine cannot repeat one line, so those that it has made are doubled until there are enough. */
bool cuda_copy_lines(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    const wire_blas *call = arguments;
    const size_t lines = (size_t)call->n;
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = addresses[0],
                          .srcPitch = (size_t)(call->steps[0] ? call->steps[0] : call->m),
                          .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                          .dstDevice = addresses[1],
                          .dstPitch = (size_t)call->steps[1],
                          .WidthInBytes = (size_t)call->m,
                          .Height = call->steps[0] ? lines : 1};
    CUresult result = copy_lines_by_engine(cuda_stream(queue), &copy);
    copy.srcDevice = addresses[1];
    copy.srcPitch = copy.dstPitch;
    for (size_t done = copy.Height; done < lines && result == CUDA_SUCCESS; done *= 2) {
        copy.dstDevice = addresses[1] + done * copy.dstPitch;
        copy.Height = done < lines - done ? done : lines - done;
        result = copy_lines_by_engine(cuda_stream(queue), &copy);
    }
    return driver_check(result, "copy", out_problem);
}

static CUresult fill_wide(CUstream stream, uint64_t address, uint64_t size_bytes, const uint32_t *words,
                          unsigned pattern_bytes) {
    CUfunction kernel = fill_kernel;
    CUresult result = CUDA_SUCCESS;
    for (unsigned i = 0; !kernel && i < pattern_bytes / sizeof *words && result == CUDA_SUCCESS; i++)
        result = driver.cuMemsetD2D32Async(address + i * sizeof *words, pattern_bytes, words[i], 1,
                                           size_bytes / pattern_bytes, stream);
    if (!kernel)
        return result;
    uint64_t count = size_bytes / sizeof(uint64_t), blocks = (count + FILL_THREADS - 1) / FILL_THREADS;
    uint64_t most_blocks = (uint64_t)gpu.info.multiprocessors * FILL_BLOCKS_PER_MULTIPROCESSOR;
    void *arguments[] = {&address, &count, (void *)words, (char *)words + pattern_bytes - sizeof(uint64_t)};
    return driver.cuLaunchKernel(kernel, (unsigned)(blocks < most_blocks ? blocks : most_blocks), 1, 1,
                                 FILL_THREADS, 1, 1, 0, stream, arguments, NULL);
}

void cuda_fill(unsigned queue, uint64_t address, uint64_t size_bytes, const void *pattern,
               unsigned pattern_bytes) {
    uint32_t words[4] = {0};
    memcpy(words, pattern, pattern_bytes);
    while (pattern_bytes > sizeof *words &&
           memcmp(words, (char *)words + pattern_bytes / 2, pattern_bytes / 2) == 0)
        pattern_bytes /= 2;
    CUstream stream = cuda_stream(queue);
    driver_require(pattern_bytes == 1
                       ? driver.cuMemsetD8Async(address, (unsigned char)words[0], size_bytes, stream)
                   : pattern_bytes == 2
                       ? driver.cuMemsetD16Async(address, (unsigned short)words[0], size_bytes / 2, stream)
                   : pattern_bytes == 4 ? driver.cuMemsetD32Async(address, words[0], size_bytes / 4, stream)
                                        : fill_wide(stream, address, size_bytes, words, pattern_bytes),
                   "fill memory");
}
