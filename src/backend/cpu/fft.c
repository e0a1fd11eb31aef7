#include "backend/cpu/fft.h"

#include "os/os.h"
#include "simt/simt.h"
#include "worker/plans.h"

#include <fftw3.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A plan suits only memory with the same place within this. So one suits every fourth row, or more. */
    VECTOR_BYTES = 16,
    MAX_PERIOD = 4,
    SHARED_BYTES = 64 << 10, /* the least work that is worth another thread */
    BRIEF_BYTES = 16 << 10
};

/* The two precisions differ only in what their pointers point to. */
typedef struct fftw_library {
    void *(*plan_dft)(int rank, const int *sizes, void *in, void *out, int sign, unsigned flags);
    void *(*plan_dft_r2c)(int rank, const int *sizes, void *in, void *out, unsigned flags);
    void *(*plan_dft_c2r)(int rank, const int *sizes, void *in, void *out, unsigned flags);
    void (*execute_dft)(void *plan, void *in, void *out);
    void (*execute_dft_r2c)(void *plan, void *in, void *out);
    void (*execute_dft_c2r)(void *plan, void *in, void *out);
    void (*destroy_plan)(void *plan);
} fftw_library;

static const char *const names[] = {"plan_dft",        "plan_dft_r2c",    "plan_dft_c2r", "execute_dft",
                                    "execute_dft_r2c", "execute_dft_c2r", "destroy_plan"};

typedef struct plan {
    const fftw_library *library;
    void *made;
} plan;

/* Only executing is thread-safe in FFTW. */
static pthread_mutex_t planning = PTHREAD_MUTEX_INITIALIZER;

static const fftw_library *load(bool is_double, problem *out_problem) {
    static fftw_library libraries[2];
    fftw_library *self = &libraries[is_double];
    if (self->destroy_plan)
        return self;
    void *handle = os_library_open(is_double ? OS_FFTW_F64 : OS_FFTW_F32);
    for (size_t i = 0; handle && i < COUNT_OF(names); i++) {
        char *name = string_format("fftw%s_%s", is_double ? "" : "f", names[i]);
        void *function = os_library_symbol(handle, name);
        memcpy((void **)self + i, &function, sizeof function);
        handle = function ? handle : NULL;
        free(name);
    }
    if (handle)
        return self;
    problem_set(out_problem, CUKIT_ERROR_NO_LIBRARY, "needs FFTW on the CPU device (%s). " OS_FFTW_ADVICE,
                os_library_error());
    return NULL;
}

/* An estimated plan leaves the memory alone, and is the same in every run. */
static void *plan_with(const fftw_library *library, const wire_fft *asked, void *in, void *out) {
    const int both[] = {(int)asked->rows, (int)asked->columns}, rank = asked->rows > 1 ? 2 : 1;
    const int *sizes = both + 2 - rank;
    if (asked->kind == WIRE_FFT_FROM_REAL)
        return library->plan_dft_r2c(rank, sizes, in, out, FFTW_ESTIMATE);
    if (asked->kind == WIRE_FFT_TO_REAL)
        return library->plan_dft_c2r(rank, sizes, in, out, FFTW_ESTIMATE);
    return library->plan_dft(rank, sizes, in, out,
                             asked->kind == WIRE_FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
}

static plan *make_plan(const wire_fft *asked, void *in, void *out, problem *out_problem) {
    pthread_mutex_lock(&planning);
    const fftw_library *library = load(asked->is_double, out_problem);
    void *made = library ? plan_with(library, asked, in, out) : NULL;
    pthread_mutex_unlock(&planning);
    if (!made) {
        problem_set(out_problem, CUKIT_ERROR_VALUE, "has a size that FFTW cannot plan for.");
        return NULL;
    }
    plan *self = memory_new(1, sizeof *self);
    *self = (plan){library, made};
    return self;
}

static void destroy_plan(plan *self) {
    if (!self)
        return;
    pthread_mutex_lock(&planning);
    self->library->destroy_plan(self->made);
    pthread_mutex_unlock(&planning);
    free(self);
}

typedef struct batch {
    const wire_fft *asked;
    char *in, *out;
    size_t in_bytes, out_bytes; /* of one transform */
    uint64_t period, per_share;
    plan *plans[MAX_PERIOD];
} batch;

static void transform_shares(void *context, uint64_t first, uint64_t end) {
    const batch *self = context;
    const fftw_library *library = self->plans[0]->library;
    void (*execute)(void *, void *, void *) =
        self->asked->kind == WIRE_FFT_FROM_REAL ? library->execute_dft_r2c
        : self->asked->kind == WIRE_FFT_TO_REAL ? library->execute_dft_c2r
                                                : library->execute_dft;
    for (uint64_t i = first * self->per_share; i < end * self->per_share && i < self->asked->batch; i++)
        execute(self->plans[i % self->period]->made, self->in + i * self->in_bytes,
                self->out + i * self->out_bytes);
}

static batch batch_of(const wire_fft *asked, const uint64_t *addresses) {
    size_t column_bytes = asked->rows * (asked->is_double ? sizeof(double) : sizeof(float));
    size_t real_bytes = asked->columns * column_bytes,
           half_bytes = (asked->columns / 2 + 1) * 2 * column_bytes;
    batch self = {asked, (char *)addresses[0], (char *)addresses[1], 2 * real_bytes, 2 * real_bytes, 1};
    if (asked->kind == WIRE_FFT_FROM_REAL || asked->kind == WIRE_FFT_TO_REAL) {
        self.in_bytes = asked->kind == WIRE_FFT_FROM_REAL ? real_bytes : half_bytes;
        self.out_bytes = asked->kind == WIRE_FFT_FROM_REAL ? half_bytes : real_bytes;
    }
    while (self.period < asked->batch && (self.period * (self.in_bytes | self.out_bytes)) % VECTOR_BYTES)
        self.period *= 2;
    self.period = self.period < asked->batch ? self.period : asked->batch;
    self.per_share = SHARED_BYTES / self.in_bytes + 1;
    return self;
}

/* The plan for the transform at `index`. */
static plan_key key_for(const batch *self, uint64_t index) {
    const char *in = self->in + index * self->in_bytes, *out = self->out + index * self->out_bytes;
    plan_key key = {*self->asked,
                    (uintptr_t)in % VECTOR_BYTES << 16 | (uintptr_t)out % VECTOR_BYTES << 8 | (in == out)};
    key.transform.batch = 1;
    return key;
}

static bool transform_all(void *kept, void *context) {
    batch *self = context;
    self->plans[0] = kept;
    transform_shares(self, 0, 1);
    return true;
}

bool cpu_try_fft(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    (void)queue, (void)out_problem;
    batch self = batch_of(arguments, addresses);
    const plan_key key = key_for(&self, 0);
    return self.period == 1 && self.asked->batch * self.in_bytes <= BRIEF_BYTES &&
           plans_use(&key, transform_all, &self);
}

bool cpu_fft(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem) {
    (void)queue;
    batch self = batch_of(arguments, addresses);
    plan_key keys[MAX_PERIOD];
    uint64_t planned = 0;
    for (; planned < self.period; planned++) {
        char *in = self.in + planned * self.in_bytes, *out = self.out + planned * self.out_bytes;
        keys[planned] = key_for(&self, planned);
        plan *kept = plans_take(&keys[planned]);
        self.plans[planned] = kept ? kept : make_plan(self.asked, in, out, out_problem);
        if (!self.plans[planned])
            break;
    }
    if (planned == self.period)
        simt_share((self.asked->batch + self.per_share - 1) / self.per_share, transform_shares, &self);
    for (uint64_t i = 0; i < planned; i++)
        destroy_plan(plans_put(&keys[i], self.plans[i]));
    return planned == self.period;
}
