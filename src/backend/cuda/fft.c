/* ROUTINE_FFT, through cuFFT. Plans own no work area, so any queue can use one with its own. */
#include "backend/cuda/parts.h"
#include "wire/memory.h"
#include "worker/plans.h"

#include <cufft.h>
#include <stdlib.h>

/* A queue keeps a work area of up to this share of the device's memory. */
enum { KEPT_AREA_SHARE = 64 };

#define CUFFT_FUNCTIONS(X)                                                                                   \
    X(cufftCreate)                                                                                           \
    X(cufftDestroy)                                                                                          \
    X(cufftExecC2C)                                                                                          \
    X(cufftExecC2R)                                                                                          \
    X(cufftExecD2Z)                                                                                          \
    X(cufftExecR2C)                                                                                          \
    X(cufftExecZ2D)                                                                                          \
    X(cufftExecZ2Z)                                                                                          \
    X(cufftMakePlanMany64)                                                                                   \
    X(cufftSetAutoAllocation)                                                                                \
    X(cufftSetStream)                                                                                        \
    X(cufftSetWorkArea)

#define AS_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define AS_STRING(name) #name,
static struct { CUFFT_FUNCTIONS(AS_MEMBER) } cufft;
static const char *const names[] = {CUFFT_FUNCTIONS(AS_STRING)};

typedef struct plan {
    cufftHandle handle;
    size_t area_bytes;
} plan;

typedef struct work_area {
    uint64_t address, size_bytes;
} work_area;

static work_area areas[WIRE_LANES];

typedef struct fft_call {
    unsigned queue;
    const uint64_t *addresses;
    const wire_fft *asked;
    problem *trouble;
} fft_call;

static bool check(unsigned queue, cufftResult result, problem *out_problem) {
    if (result == CUFFT_SUCCESS)
        return true;
    /* The cause may be another kernel's fault, which ends the worker. */
    cuda_check(queue);
    if (result == CUFFT_ALLOC_FAILED)
        return problem_set(out_problem, CUKIT_ERROR_DEVICE_MEMORY,
                           "found no memory for cuFFT to work in. Release buffers, call cukit_device_trim, "
                           "or close other programs that use the GPU.");
    if (result == CUFFT_INVALID_SIZE || result == CUFFT_NOT_SUPPORTED)
        return problem_set(
            out_problem, CUKIT_ERROR_VALUE,
            "has a size that cuFFT does not support. Use fewer rows, or a length with small factors.");
    return problem_set(out_problem, CUKIT_ERROR_FAULT,
                       "failed in cuFFT with error %d. Check the GPU and its free memory with nvidia-smi.",
                       result);
}

static cufftType type_of(const wire_fft *asked) {
    if (asked->kind == WIRE_FFT_FROM_REAL)
        return asked->is_double ? CUFFT_D2Z : CUFFT_R2C;
    if (asked->kind == WIRE_FFT_TO_REAL)
        return asked->is_double ? CUFFT_Z2D : CUFFT_C2R;
    return asked->is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

static void destroy_plan(plan *self) {
    if (self)
        cufft.cufftDestroy(self->handle);
    free(self);
}

static plan *make_plan(unsigned queue, const wire_fft *asked, problem *out_problem) {
    cufftHandle handle = 0;
    if (!cuda_load_library(TOOLKIT_CUFFT, names, COUNT_OF(names), &cufft, out_problem) ||
        !check(queue, cufft.cufftCreate(&handle), out_problem))
        return NULL;
    plan *self = memory_new(1, sizeof *self);
    self->handle = handle;
    long long sizes[] = {(long long)asked->rows, (long long)asked->columns};
    int rank = asked->rows > 1 ? 2 : 1;
    if (check(queue, cufft.cufftSetAutoAllocation(handle, false), out_problem) &&
        check(queue,
              cufft.cufftMakePlanMany64(handle, rank, sizes + 2 - rank, NULL, 1, 0, NULL, 1, 0,
                                        type_of(asked), (long long)asked->batch, &self->area_bytes),
              out_problem))
        return self;
    destroy_plan(self);
    return NULL;
}

static void free_area(unsigned queue) {
    if (!areas[queue].size_bytes)
        return;
    driver_require(driver.cuStreamSynchronize(cuda_stream(queue)), "run the work");
    /* Not cuda_free: its lull would wait for the routine that is calling this. */
    driver_require(driver.cuMemFree(areas[queue].address), "free memory");
    areas[queue] = (work_area){0};
}

static bool reserve_area(unsigned queue, uint64_t size_bytes, problem *out_problem) {
    if (size_bytes <= areas[queue].size_bytes)
        return true;
    free_area(queue);
    problem shortage = {0};
    bool is_reserved = cuda_allocate(size_bytes, &areas[queue].address, &shortage);
    problem_free(&shortage);
    areas[queue].size_bytes = is_reserved ? size_bytes : 0;
    return is_reserved || check(queue, CUFFT_ALLOC_FAILED, out_problem);
}

static cufftResult execute(const plan *self, const fft_call *call) {
    cufftHandle handle = self->handle;
    cufftResult result = cufft.cufftSetStream(handle, cuda_stream(call->queue));
    if (result == CUFFT_SUCCESS && self->area_bytes)
        result = cufft.cufftSetWorkArea(handle, (void *)areas[call->queue].address);
    if (result != CUFFT_SUCCESS)
        return result;
    void *in = (void *)call->addresses[0], *out = (void *)call->addresses[1];
    const wire_fft *asked = call->asked;
    int sign = asked->kind == WIRE_FFT_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE;
    if (asked->kind == WIRE_FFT_FROM_REAL)
        return asked->is_double ? cufft.cufftExecD2Z(handle, in, out) : cufft.cufftExecR2C(handle, in, out);
    if (asked->kind == WIRE_FFT_TO_REAL)
        return asked->is_double ? cufft.cufftExecZ2D(handle, in, out) : cufft.cufftExecC2R(handle, in, out);
    return asked->is_double ? cufft.cufftExecZ2Z(handle, in, out, sign)
                            : cufft.cufftExecC2C(handle, in, out, sign);
}

static bool execute_if_ready(void *kept, void *context) {
    const plan *self = kept;
    const fft_call *call = context;
    return self->area_bytes <= areas[call->queue].size_bytes &&
           check(call->queue, execute(self, call), call->trouble);
}

bool cuda_try_fft(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    fft_call call = {queue, addresses, arguments, out_problem};
    return plans_use(&(plan_key){*call.asked}, execute_if_ready, &call);
}

bool cuda_fft(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    const fft_call call = {queue, addresses, arguments};
    const plan_key key = {*call.asked};
    driver_enter();
    plan *self = plans_take(&key);
    self = self ? self : make_plan(queue, call.asked, out_problem);
    if (!self)
        return false;
    bool done =
        reserve_area(queue, self->area_bytes, out_problem) && check(queue, execute(self, &call), out_problem);
    if (areas[queue].size_bytes > gpu.info.memory_bytes / KEPT_AREA_SHARE)
        free_area(queue);
    destroy_plan(done ? plans_put(&key, self) : self);
    return done;
}
