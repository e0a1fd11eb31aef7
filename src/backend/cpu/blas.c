#include "backend/cpu/blas.h"

#include "cudart/blas/blas.h"
#include "simt/simt.h"
#include "support/text.h"
#include "wire/blas.h"
#include "wire/lines.h"

#include <limits.h>

enum {
    /* Lines are shared among threads in pieces of about this size. Each costs at least a line of the cache.
     */
    PIECE_BYTES = 256 << 10,
    CACHE_LINE_BYTES = 64,
    /* OpenBLAS gives no other thread fewer terms than this, and takes microseconds over them. */
    BRIEF_TERMS = 4096,
    /* Up to here its threads gain nothing, and on a busy machine it waits milliseconds for them. */
    UNSHARED_TERMS = 512 << 10,
    /* A control loop's product, for which two more threads would have to wake. */
    BRIEF_GEMV_BYTES = 512 << 10,
    /* OpenBLAS's gemv takes this many lines at a time. Very many lines need the long sums of blas/repairs.c.
     */
    GEMV_LINES = 4,
    MOST_UNSHARED_LINES = 16 << 10
};

static _Atomic bool has_loaded;

/* A call as CBLAS takes it. */
typedef struct cblas_call {
    wire_blas_operation operation;
    int order, op_a, op_b;
    int m, n, k, steps[3];
    blas_factor alpha, beta;
    void *const *at;
} cblas_call;

/* Defines run_s and so on. `factor` turns a blas_factor into an argument, and `dot` stores a product. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names and types */
#define DEFINE_RUN(p, norm_p, Real, factor, dot)                                                             \
    static void run_##p(const blas_library *blas, const cblas_call *call) {                                  \
        void *const *at = call->at;                                                                          \
        const int n = call->n, *steps = call->steps;                                                         \
        switch (call->operation) {                                                                           \
        case WIRE_COPY_VECTOR:                                                                               \
            blas->p##copy(n, at[0], steps[0], at[1], steps[1]);                                              \
            break;                                                                                           \
        case WIRE_SCAL:                                                                                      \
            blas->p##scal(n, call->alpha.factor, at[0], steps[0]);                                           \
            break;                                                                                           \
        case WIRE_AXPY:                                                                                      \
            blas->p##axpy(n, call->alpha.factor, at[0], steps[0], at[1], steps[1]);                          \
            break;                                                                                           \
        case WIRE_DOTU:                                                                                      \
        case WIRE_DOTC:                                                                                      \
            dot(p, Real);                                                                                    \
            break;                                                                                           \
        case WIRE_NRM2:                                                                                      \
            *(Real *)at[1] = blas->norm_p##nrm2(n, at[0], steps[0]);                                         \
            break;                                                                                           \
        case WIRE_ASUM:                                                                                      \
            *(Real *)at[1] = blas->norm_p##asum(n, at[0], steps[0]);                                         \
            break;                                                                                           \
        case WIRE_IAMAX:                                                                                     \
            *(size_t *)at[1] = blas->i##p##amax(n, at[0], steps[0]) + 1;                                     \
            break;                                                                                           \
        case WIRE_GEMV:                                                                                      \
            blas->p##gemv(call->order, call->op_a, call->m, n, call->alpha.factor, at[0], steps[0], at[1],   \
                          steps[1], call->beta.factor, at[2], steps[2]);                                     \
            break;                                                                                           \
        default:                                                                                             \
            blas->p##gemm(call->order, call->op_a, call->op_b, call->m, n, call->k, call->alpha.factor,      \
                          at[0], steps[0], at[1], steps[1], call->beta.factor, at[2], steps[2]);             \
        }                                                                                                    \
    }
#define REAL_DOT(p, Real) *(Real *)at[2] = blas->p##dot(n, at[0], steps[0], at[1], steps[1])
#define COMPLEX_DOT(p, Real)                                                                                 \
    (call->operation == WIRE_DOTC ? blas->p##dotc_sub : blas->p##dotu_sub)(n, at[0], steps[0], at[1],        \
                                                                           steps[1], at[2])
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_RUN(s, s, float, f32[0], REAL_DOT)
DEFINE_RUN(d, d, double, f64[0], REAL_DOT)
DEFINE_RUN(c, sc, float, f32, COMPLEX_DOT)
DEFINE_RUN(z, dz, double, f64, COMPLEX_DOT)

static int op_of(uint32_t op) {
    return op & WIRE_CONJUGATE ? BLAS_CONJUGATE_TRANSPOSED : op ? BLAS_TRANSPOSED : BLAS_AS_IS;
}

static cblas_call translate(const wire_blas *asked, const uint64_t *addresses) {
    /* The conjugate alone is the conjugate transpose of the same memory in the other order. */
    bool is_turned = asked->ops[0] == WIRE_CONJUGATE;
    return (cblas_call){.operation = asked->operation,
                        .order = is_turned ? BLAS_ROW_MAJOR : BLAS_COLUMN_MAJOR,
                        .op_a = op_of(asked->ops[0]),
                        .op_b = op_of(asked->ops[1]),
                        .m = (int)(is_turned ? asked->n : asked->m),
                        .n = (int)(is_turned ? asked->m : asked->n),
                        .k = (int)asked->k,
                        .steps = {(int)asked->steps[0], (int)asked->steps[1], (int)asked->steps[2]},
                        .alpha = blas_factor_of(asked->type, asked->alpha),
                        .beta = blas_factor_of(asked->type, asked->beta),
                        .at = (void *const *)addresses};
}

static int64_t element_bytes(const wire_blas *call) {
    return call->type == CUKIT_F32 ? 4 : call->type == CUKIT_COMPLEX_F64 ? 16 : 8;
}

/* Of all operands, only one of gemv's vectors does not go by `n`. */
static bool has_length_m(const wire_blas *call, int operand) {
    return call->operation == WIRE_GEMV && operand == (call->ops[0] & WIRE_TRANSPOSE ? 1 : 2);
}

static void run(const blas_library *blas, const wire_blas *asked, const uint64_t *addresses) {
    static void (*const runs[])(const blas_library *, const cblas_call *) = {run_s, run_d, run_c, run_z};
    const cblas_call call = translate(asked, addresses);
    runs[asked->type - CUKIT_F32](blas, &call);
}

/* How many of a call's `n` elements or lines OpenBLAS is given at a time. */
static int64_t piece_for(const wire_blas *asked) {
    if (asked->operation == WIRE_AXPY && asked->n <= UNSHARED_TERMS)
        return BRIEF_TERMS;
    if (asked->operation == WIRE_GEMV && asked->m > 0 && asked->m * asked->n <= UNSHARED_TERMS &&
        asked->m * GEMV_LINES < BRIEF_TERMS && asked->n <= MOST_UNSHARED_LINES)
        return (BRIEF_TERMS - 1) / asked->m / GEMV_LINES * GEMV_LINES;
    return asked->n;
}

static void run_in_pieces(const blas_library *blas, const wire_blas *whole, const uint64_t *addresses) {
    const int64_t piece = piece_for(whole);
    if (piece >= whole->n) {
        run(blas, whole, addresses);
        return;
    }
    wire_blas part = *whole;
    for (int64_t first = 0; first < whole->n; first += piece) {
        uint64_t at[WIRE_BLAS_OPERANDS] = {0};
        part.n = whole->n - first < piece ? whole->n - first : piece;
        for (int i = 0; i < (whole->operation == WIRE_GEMV ? 3 : 2); i++) {
            const int64_t step = whole->steps[i], lowest = step > 0 ? first : first + part.n - whole->n;
            at[i] =
                addresses[i] + (uint64_t)(has_length_m(whole, i) ? 0 : lowest * step * element_bytes(whole));
        }
        run(blas, &part, at);
        if (has_length_m(whole, 2))
            part.beta[0] = 1, part.beta[1] = 0;
    }
}

static bool fits_in_int(const wire_blas *call) {
    const int64_t sizes[] = {call->m, call->n, call->k, call->steps[0], call->steps[1], call->steps[2]};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] > INT_MAX || sizes[i] < -INT_MAX)
            return false;
    return true;
}

/* A step is negative only in a vector. */
static bool reaches_vectors(const wire_blas *call) {
    for (int i = 0; i < WIRE_BLAS_OPERANDS; i++)
        if (!blas_can_reach(has_length_m(call, i) ? call->m : call->n, call->steps[i]))
            return false;
    return true;
}

typedef struct shared_lines {
    lines_copy copy;
    int64_t count, in_piece;
} shared_lines;

static int64_t lines_in_piece(const wire_blas *call) { return PIECE_BYTES / (call->m + CACHE_LINE_BYTES); }

static void copy_pieces(void *context, uint64_t first, uint64_t end) {
    const shared_lines *self = context;
    const int64_t end_line = (int64_t)end * self->in_piece;
    lines_copy_range(self->copy, (int64_t)first * self->in_piece,
                     end_line < self->count ? end_line : self->count);
}

static void copy_lines(const wire_blas *call, const uint64_t *addresses) {
    shared_lines all = {{(uint8_t *)addresses[1], (const uint8_t *)addresses[0], call->steps[1],
                         call->steps[0], (size_t)call->m},
                        call->n,
                        lines_in_piece(call) + 1};
    simt_share((uint64_t)((all.count - 1) / all.in_piece + 1), copy_pieces, &all);
}

bool cpu_blas(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    (void)queue;
    const wire_blas *asked = arguments;
    if (asked->operation == WIRE_COPY_LINES) {
        copy_lines(asked, addresses);
        return true;
    }
    const char *reason = NULL;
    const blas_library *blas = blas_load(&reason);
    if (!blas)
        return problem_set(out_problem, CUKIT_ERROR_NO_LIBRARY, "cannot run: %s.", reason);
    has_loaded = true;
    if (!fits_in_int(asked))
        return problem_set(out_problem, CUKIT_ERROR_VALUE,
                           "has a size or stride over %d, which is OpenBLAS's limit. Work on views.",
                           INT_MAX);
    if (!reaches_vectors(asked))
        return problem_set(out_problem, CUKIT_ERROR_VALUE,
                           "has a backwards vector that spans over %d elements, which is OpenBLAS's limit. "
                           "Work on views.",
                           BLAS_MOST_REVERSED_SPAN);
    run_in_pieces(blas, asked, addresses);
    return true;
}

/* Whether it takes some microseconds at most, and waits for no other thread. */
static bool is_brief(const wire_blas *asked) {
    if (asked->operation == WIRE_COPY_LINES)
        return asked->n <= lines_in_piece(asked);
    const double terms =
        (double)(asked->m > 1 ? asked->m : 1) * (double)asked->n * (double)(asked->k > 1 ? asked->k : 1);
    if (!has_loaded || terms < BRIEF_TERMS)
        return has_loaded;
    return asked->operation == WIRE_GEMV && terms * (double)element_bytes(asked) <= BRIEF_GEMV_BYTES &&
           piece_for(asked) < asked->n;
}

bool cpu_try_blas(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    return is_brief(arguments) && cpu_blas(queue, addresses, arguments, out_problem);
}
