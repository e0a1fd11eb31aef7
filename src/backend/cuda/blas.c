/* ROUTINE_BLAS, by cuBLAS. */
#include "wire/blas.h"

#include "backend/cuda/parts.h"
#include "wire/memory.h"

#include <cublas_v2.h>
#include <string.h>

enum { REMEMBERED_CALLS = 16, WIDEST_ALIGNMENT = 256 };

/* The four types' functions differ only in what their pointers point to, so the header's f32 signature serves
 * for each. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names */
#define TYPED_FUNCTIONS(X)                                                                                   \
    X(copy, Scopy, Dcopy, Ccopy, Zcopy)                                                                      \
    X(scal, Sscal, Dscal, Cscal, Zscal)                                                                      \
    X(axpy, Saxpy, Daxpy, Caxpy, Zaxpy)                                                                      \
    X(dotu, Sdot, Ddot, Cdotu, Zdotu)                                                                        \
    X(dotc, Sdot, Ddot, Cdotc, Zdotc)                                                                        \
    X(nrm2, Snrm2, Dnrm2, Scnrm2, Dznrm2)                                                                    \
    X(asum, Sasum, Dasum, Scasum, Dzasum)                                                                    \
    X(iamax, Isamax, Idamax, Icamax, Izamax)                                                                 \
    X(gemm, Sgemm, Dgemm, Cgemm, Zgemm)
#define OTHER_FUNCTIONS(X)                                                                                   \
    X(cublasCreate_v2) X(cublasGetStatusString) X(cublasSetPointerMode_v2) X(cublasSetStream_v2)

#define TYPED_MEMBER(name, s, d, c, z) __typeof__(cublas##s##_v2_64) *name[4];
#define OTHER_MEMBER(name) __typeof__(name) *name;
static struct {
    TYPED_FUNCTIONS(TYPED_MEMBER)
    OTHER_FUNCTIONS(OTHER_MEMBER)
} cublas;

#define WIDE_NAME(name) "cublas" #name "_v2_64",
#define TYPED_NAMES(name, s, d, c, z) WIDE_NAME(s) WIDE_NAME(d) WIDE_NAME(c) WIDE_NAME(z)
#define OTHER_NAME(name) #name,
static const char *const names[] = {TYPED_FUNCTIONS(TYPED_NAMES) OTHER_FUNCTIONS(OTHER_NAME)};
/* NOLINTEND(bugprone-macro-parentheses) */

/* A handle for each queue has a workspace for each, which is what makes cuBLAS's results repeatable. Its
 * default mode uses neither atomics nor TF32.
 *
 * cuBLAS loads each kernel at its first use, which may block. So a call is issued at once only if the queue
 * has lately made one that would choose the same kernels. */
typedef struct call_form {
    wire_blas call;
    uint64_t alignments[WIRE_BLAS_OPERANDS];
} call_form;

typedef struct queue_state {
    cublasHandle_t handle;
    call_form recent[REMEMBERED_CALLS];
    unsigned turn;
} queue_state;

static queue_state queues[WIRE_LANES];

static bool check(unsigned queue, cublasStatus_t status, problem *out_problem) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return true;
    /* The cause may be another kernel's fault, which ends the worker. */
    cuda_check(queue);
    if (status == CUBLAS_STATUS_ALLOC_FAILED)
        return problem_set(out_problem, CUKIT_ERROR_DEVICE_MEMORY,
                           "found no memory for cuBLAS to work in. Release buffers, call cukit_device_trim, "
                           "or close other programs that use the GPU.");
    return problem_set(out_problem, CUKIT_ERROR_FAULT, "failed in cuBLAS: %s. Check the GPU with nvidia-smi.",
                       cublas.cublasGetStatusString(status));
}

static bool make_handle(unsigned queue, problem *out_problem) {
    cublasHandle_t made = NULL;
    if (cuda_load_library(TOOLKIT_CUBLAS, names, COUNT_OF(names), &cublas, out_problem) &&
        check(queue, cublas.cublasCreate_v2(&made), out_problem) &&
        check(queue, cublas.cublasSetStream_v2(made, cuda_stream(queue)), out_problem))
        queues[queue].handle = made;
    return queues[queue].handle;
}

static cublasOperation_t operation_of(uint32_t op) {
    return op & WIRE_CONJUGATE ? CUBLAS_OP_C : op ? CUBLAS_OP_T : CUBLAS_OP_N;
}

static cublasStatus_t run(cublasHandle_t handle, const wire_blas *call, void *const *at) {
    const int type = call->type - CUKIT_F32;
    const int64_t n = call->n, *steps = call->steps;
    const blas_factor alpha = blas_factor_of(call->type, call->alpha),
                      beta = blas_factor_of(call->type, call->beta);
    bool has_result = call->operation >= WIRE_DOTU && call->operation <= WIRE_IAMAX;
    cublas.cublasSetPointerMode_v2(handle,
                                   has_result ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    switch (call->operation) {
    case WIRE_COPY_VECTOR:
        return cublas.copy[type](handle, n, at[0], steps[0], at[1], steps[1]);
    case WIRE_SCAL:
        return cublas.scal[type](handle, n, alpha.f32, at[0], steps[0]);
    case WIRE_AXPY:
        return cublas.axpy[type](handle, n, alpha.f32, at[0], steps[0], at[1], steps[1]);
    case WIRE_DOTU:
        return cublas.dotu[type](handle, n, at[0], steps[0], at[1], steps[1], at[2]);
    case WIRE_DOTC:
        return cublas.dotc[type](handle, n, at[0], steps[0], at[1], steps[1], at[2]);
    case WIRE_NRM2:
        return cublas.nrm2[type](handle, n, at[0], steps[0], at[1]);
    case WIRE_ASUM:
        return cublas.asum[type](handle, n, at[0], steps[0], at[1]);
    case WIRE_IAMAX:
        return cublas.iamax[type](handle, n, at[0], steps[0], at[1]);
    case WIRE_GEMM:
        return cublas.gemm[type](handle, operation_of(call->ops[0]), operation_of(call->ops[1]), call->m, n,
                                 call->k, alpha.f32, at[0], steps[0], at[1], steps[1], beta.f32, at[2],
                                 steps[2]);
    default:
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
}

/* Of a factor, only 0 and 1 are special. */
static void blur_factor(double parts[2]) {
    parts[0] = parts[1] == 0 && (parts[0] == 0 || parts[0] == 1) ? parts[0] : 2;
    parts[1] = 0;
}

static call_form form_of(const wire_blas *call, const uint64_t *addresses) {
    static const unsigned operand_counts[WIRE_BLAS_OPERATIONS] = {
        [WIRE_COPY_VECTOR] = 2, [WIRE_SCAL] = 1, [WIRE_AXPY] = 2,  [WIRE_DOTU] = 2, [WIRE_DOTC] = 2,
        [WIRE_NRM2] = 1,        [WIRE_ASUM] = 1, [WIRE_IAMAX] = 1, [WIRE_GEMM] = 3};
    call_form form = {*call};
    blur_factor(form.call.alpha);
    blur_factor(form.call.beta);
    for (unsigned i = 0; i < operand_counts[call->operation]; i++)
        form.alignments[i] = addresses[i] % WIDEST_ALIGNMENT;
    return form;
}

bool cuda_try_blas(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    const wire_blas *call = arguments;
    if (call->operation == WIRE_COPY_LINES)
        return cuda_try_copy_lines(queue, addresses, arguments, out_problem);
    const queue_state *self = &queues[queue];
    const call_form form = form_of(call, addresses);
    driver_enter();
    for (unsigned i = 0; i < REMEMBERED_CALLS; i++)
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): it has no padding, and no NaN */
        if (memcmp(&form, &self->recent[i], sizeof form) == 0)
            return check(queue, run(self->handle, call, (void *const *)addresses), out_problem);
    return false;
}

bool cuda_blas(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    const wire_blas *call = arguments;
    if (call->operation == WIRE_COPY_LINES)
        return cuda_copy_lines(queue, addresses, arguments, out_problem);
    queue_state *self = &queues[queue];
    driver_enter();
    if ((!self->handle && !make_handle(queue, out_problem)) ||
        !check(queue, run(self->handle, call, (void *const *)addresses), out_problem))
        return false;
    self->recent[self->turn++ % REMEMBERED_CALLS] = form_of(call, addresses);
    return true;
}
