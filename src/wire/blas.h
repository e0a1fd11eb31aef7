/* The arguments of ROUTINE_BLAS. Its addresses are the operands, with the output last. Matrices are
 * column-major, no size but `k` is 0, and no input overlaps the output. */
#ifndef CUKIT_WIRE_BLAS_H
#define CUKIT_WIRE_BLAS_H

#include <cukit/types.h>

typedef enum wire_blas_operation {
    /* From, to: `n` lines of `m` bytes of any type, with steps in bytes. The source's step may be 0. */
    WIRE_COPY_LINES,
    WIRE_COPY_VECTOR,
    WIRE_SCAL,
    WIRE_AXPY,
    /* These end with the address of their result. */
    WIRE_DOTU,
    WIRE_DOTC,
    WIRE_NRM2,
    WIRE_ASUM,
    WIRE_IAMAX, /* an int64, counted from 1 */
    WIRE_GEMV,  /* for a device that shares the host; a GPU has kernels/gemv.cu */
    WIRE_GEMM,
    WIRE_BLAS_OPERATIONS
} wire_blas_operation;

/* Bits. Only gemv takes WIRE_CONJUGATE alone. */
enum { WIRE_TRANSPOSE = 1, WIRE_CONJUGATE = 2 };

enum { WIRE_BLAS_OPERANDS = 3 };

typedef struct wire_blas {
    uint32_t operation;
    cukit_type type;
    uint32_t ops[2];                   /* of A and B */
    int64_t m, n, k;                   /* as in BLAS: a vector has `n` elements */
    int64_t steps[WIRE_BLAS_OPERANDS]; /* each operand's increment or leading dimension */
    double alpha[2], beta[2];
} wire_blas;

/* A factor in the precision of the operands, aligned as cuBLAS's cuDoubleComplex is. */
typedef union blas_factor {
    float f32[2];
    _Alignas(16) double f64[2];
} blas_factor;

static inline blas_factor blas_factor_of(cukit_type type, const double parts[2]) {
    if (type == CUKIT_F32 || type == CUKIT_COMPLEX_F32)
        return (blas_factor){.f32 = {(float)parts[0], (float)parts[1]}};
    return (blas_factor){.f64 = {parts[0], parts[1]}};
}

#endif
