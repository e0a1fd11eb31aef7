#include "client/signal/window.h"

#include "client/formula/formula.h"
#include "client/types.h"

#include <cukit/fft.h>

enum { MAX_BETA = 700 /* beyond which i0 overflows */ };

#define NAMES "period, beta"
#define COSINE(turns) "cos(2 * " #turns " * pi * index / period)"

static const struct {
    const char *name;
    formula_text formula;
    bool takes_beta;
} shapes[] = {
    {"rectangular", {"1", NAMES}},
    {"hann", {"0.5 - 0.5 * " COSINE(1), NAMES}},
    {"hamming", {"0.54 - 0.46 * " COSINE(1), NAMES}},
    {"blackman", {"0.42 - 0.5 * " COSINE(1) " + 0.08 * " COSINE(2), NAMES}},
    {"blackmanharris",
     {"0.35875 - 0.48829 * " COSINE(1) " + 0.14128 * " COSINE(2) " - 0.01168 * " COSINE(3), NAMES}},
    {"flattop",
     {"0.21557895 - 0.41663158 * " COSINE(1) " + 0.277263158 * " COSINE(2) " - 0.083578947 * " COSINE(
          3) " + 0.006947368 * " COSINE(4),
      NAMES}},
    {"bartlett", {"1 - abs(2 * index / period - 1)", NAMES}},
    {"kaiser", {"i0(beta * sqrt(max(1 - (2 * index / period - 1)^2, 0))) / i0(beta)", NAMES}, true}};

window window_read(scanner *from) {
    window self = {0};
    while (self.shape < sizeof shapes / sizeof *shapes && !scan_word(from, shapes[self.shape].name))
        self.shape++;
    if (self.shape == sizeof shapes / sizeof *shapes) {
        scan_unexpected(from,
                        "rectangular, hann, hamming, blackman, blackmanharris, flattop, bartlett or kaiser");
        return (window){0};
    }
    self.is_symmetric = scan_word(from, "symmetric");
    if (shapes[self.shape].takes_beta) {
        if (!scan_option(from, "beta"))
            scan_unexpected(from, "`beta=`");
        self.beta = scan_real(from);
        if (self.beta < 0 || self.beta > MAX_BETA)
            scan_fail(from, CUKIT_ERROR_VALUE, "beta must be from 0 to %d.", MAX_BETA);
    }
    self.is_symmetric |= scan_word(from, "symmetric");
    return self;
}

failure *window_fill(device_object *owner, const window *self, const array *result) {
    /* A window of one point is 1. */
    unsigned shape = result->count > 1 ? self->shape : 0;
    const array operands[] = {
        array_number(result->count > 1 ? (double)(result->count - self->is_symmetric) : 1),
        array_number(self->beta)};
    return formula_run_built_in(owner, &shapes[shape].formula,
                                &(formula_call){operands, *result, 1, result->count});
}

failure *spectrum_scale_fill(device_object *owner, const spectrum_scale *self, const array *result) {
    static const formula_text weight = {"rate ? w^2 : w", "w, rate"};
    static const formula_text factor = {"(bins == length || index == 0 || 2 * index == length ? 1 : 2) / "
                                        "(rate ? rate * total[0] : total[0]^2)",
                                        "total, rate, bins, length"};
    array points = {0}, total = {0}, rate = array_number(self->rate);
    failure *failed = array_reserve(&points, owner, CUKIT_F64, self->length);
    if (!failed)
        failed = array_reserve(&total, owner, CUKIT_F64, 1);
    if (!failed)
        failed = window_fill(owner, &self->applied, &points);
    if (!failed)
        failed = formula_run_built_in(
            owner, &weight,
            &(formula_call){(array[]){points, rate}, total, 1, self->length, .reduction = CUKIT_SUM});
    total.kind = ARRAY_TABLE;
    const array operands[] = {total, rate, array_number((double)result->count),
                              array_number((double)self->length)};
    if (!failed)
        failed = formula_run_built_in(owner, &factor, &(formula_call){operands, *result, 1, result->count});
    array_release(&points);
    array_release(&total);
    return failed;
}

static failure *fill(const char *description, cukit_buffer handle) {
    array result = {0};
    failure *failed = array_open_result(handle, NULL, &result);
    if (!failed && !description)
        failed = refuse_null("description");
    if (!failed && result.type != CUKIT_F32 && result.type != CUKIT_F64)
        failed = refuse(CUKIT_ERROR_TYPE, "a window is f32 or f64, and `result` holds %s.",
                        type_name(result.type));
    if (failed)
        return array_close_result(&result, failed);
    scanner from = scan_start("window", description);
    window asked = window_read(&from);
    failed = scan_finish(&from, "`symmetric` or the end");
    return array_close_result(&result,
                              failed ? failed : window_fill(result.memory->base.owner, &asked, &result));
}

cukit_status cukit_window(const char *description, cukit_buffer result) {
    return LIBRARY_CALL(result, fill(description, result));
}
