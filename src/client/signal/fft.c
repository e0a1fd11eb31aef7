#include "client/signal/fft.h"

#include "client/built_in.h"
#include "client/formula/formula.h"
#include "client/types.h"
#include "wire/fft.h"

/* The libraries scale nothing. They also assume that the first and the middle column of a real signal's
 * spectrum are Hermitian, where NumPy ignores the part that is not. */
#define INVERSE_NAMES "x, scale, length, height, width"
#define IS_OWN_MIRROR "column == 0 || 2 * column == i64(length)"
static const formula_text scaled = {"x * scale", INVERSE_NAMES};
static const formula_text scaled_half = {"complex(real(x), " IS_OWN_MIRROR " ? 0 : imag(x)) * scale",
                                         INVERSE_NAMES};
/* Only those columns load a second element. */
#define MIRROR "index + (row % i64(height) ? i64(height) - 2 * (row % i64(height)) : 0) * i64(width)"
static const formula_text scaled_half_image = {"(" IS_OWN_MIRROR " ? (x + conj(x[" IS_OWN_MIRROR " ? " MIRROR
                                               " : -1])) / 2 : x) * scale",
                                               INVERSE_NAMES};

static wire_fft_kind kind_of(const fft_call *call) {
    if (call->direction == CUKIT_FORWARD)
        return type_is_complex(call->input.type) ? WIRE_FFT_FORWARD : WIRE_FFT_FROM_REAL;
    return type_is_complex(call->result.type) ? WIRE_FFT_INVERSE : WIRE_FFT_TO_REAL;
}

static bool is_aligned(const array *self) {
    return !self->count ||
           (self->memory->address + self->offset_bytes) % type_bytes(type_complex_for(self->type)) == 0;
}

static bool can_use_input(const fft_call *call, cukit_type wanted) {
    bool is_in_place =
        kind_of(call) == WIRE_FFT_FORWARD && call->input.offset_bytes == call->result.offset_bytes;
    return call->direction == CUKIT_FORWARD && call->input.type == wanted && is_aligned(&call->input) &&
           (is_in_place || !arrays_overlap(&call->input, &call->result));
}

static failure *prepare_input(device_object *owner, const fft_call *call, cukit_type type,
                              array *out_prepared) {
    bool is_half = kind_of(call) == WIRE_FFT_TO_REAL;
    uint64_t width = is_half ? fft_half(call->columns) : call->columns;
    array operands[] = {call->input, array_number(1 / ((double)call->rows * (double)call->columns)),
                        array_number((double)call->columns), array_number((double)call->rows),
                        array_number((double)width)};
    operands[0].kind = ARRAY_BUFFER;
    const formula_text *text = call->direction == CUKIT_FORWARD ? &formula_identity
                               : !is_half                       ? &scaled
                               : call->rows == 1                ? &scaled_half
                                                                : &scaled_half_image;
    failure *failed = array_reserve(out_prepared, owner, type, call->input.count);
    return failed ? failed
                  : formula_run_built_in(owner, text,
                                         &(formula_call){operands, *out_prepared, call->batch * call->rows,
                                                         width, .bound_for = call->result.memory});
}

/* A formula works in the precision of its input, so that is widened before it is scaled. */
static failure *prepare_widened_input(device_object *owner, fft_call call, array *out_prepared) {
    array wide = {0};
    failure *failed = array_reserve(&wide, owner, CUKIT_COMPLEX_F64, call.input.count);
    if (!failed)
        failed =
            formula_run_built_in(owner, &formula_identity, &(formula_call){&call.input, wide, 1, wide.count});
    call.input = wide;
    if (!failed)
        failed = prepare_input(owner, &call, CUKIT_COMPLEX_F64, out_prepared);
    array_release(&wide);
    return failed;
}

static failure *transform(device_object *owner, const fft_call *call, const array *input,
                          const array *output) {
    wire_fft asked = {call->batch, call->rows, call->columns, kind_of(call),
                      type_real_for(output->type) == CUKIT_F64};
    const memory_access accesses[] = {
        array_access(input, asked.kind == WIRE_FFT_TO_REAL ? ACCESS_UPDATE : ACCESS_READ),
        array_access(output, ACCESS_OVERWRITE)};
    return call->batch ? built_in_routine(owner, ROUTINE_FFT, "fft",
                                          &(built_in_call){accesses, 2, &asked, sizeof asked})
                       : device_check(owner);
}

failure *fft_run(device_object *owner, const fft_call *call) {
    const array *result = &call->result;
    cukit_type wanted = (type_is_complex(call->input.type) ? type_complex_for : type_real_for)(result->type);
    array prepared = {0}, aligned = {0};
    failure *failed = NULL;
    if (call->direction == CUKIT_INVERSE && call->input.type == CUKIT_COMPLEX_F32 &&
        wanted == CUKIT_COMPLEX_F64)
        failed = prepare_widened_input(owner, *call, &prepared);
    else if (!can_use_input(call, wanted))
        failed = prepare_input(owner, call, wanted, &prepared);
    if (!failed && !is_aligned(result))
        failed = array_reserve(&aligned, owner, result->type, result->count);
    if (!failed)
        failed = transform(owner, call, prepared.kind ? &prepared : &call->input,
                           aligned.kind ? &aligned : result);
    if (!failed && aligned.kind)
        failed = formula_run_built_in(owner, &formula_identity,
                                      &(formula_call){&aligned, *result, 1, result->count});
    array_release(&prepared);
    array_release(&aligned);
    return failed;
}

static failure *check_types(const fft_call *call) {
    cukit_type input = call->input.type, result = call->result.type;
    if (call->direction != CUKIT_FORWARD && call->direction != CUKIT_INVERSE)
        return refuse(CUKIT_ERROR_VALUE,
                      "%" PRId32 " is not a direction. Use CUKIT_FORWARD or CUKIT_INVERSE.", call->direction);
    if (call->direction == CUKIT_FORWARD && !type_is_complex(result))
        return refuse(CUKIT_ERROR_TYPE, "a spectrum is complex, and `result` holds %s. Use a complex buffer.",
                      type_name(result));
    if (call->direction == CUKIT_INVERSE && (!type_is_complex(input) || result < CUKIT_F32))
        return refuse(
            CUKIT_ERROR_TYPE,
            "an inverse transform goes from complex to complex, f32 or f64, and was asked to go from %s "
            "to %s.",
            type_name(input), type_name(result));
    return NULL;
}

static failure *count_batch(fft_call *call) {
    if (!call->rows || !call->columns || call->rows > FFT_MAX_LENGTH || call->columns > FFT_MAX_LENGTH)
        return refuse(CUKIT_ERROR_VALUE,
                      "a transform of %" PRIu64 " x %" PRIu64
                      " was asked for. Each size must be from 1 to %" PRIu64 ".",
                      call->rows, call->columns, FFT_MAX_LENGTH);
    uint64_t whole = call->rows * call->columns, half = call->rows * fft_half(call->columns);
    uint64_t input_each = kind_of(call) == WIRE_FFT_TO_REAL ? half : whole;
    uint64_t result_each = kind_of(call) == WIRE_FFT_FROM_REAL ? half : whole;
    call->batch = call->input.count / input_each;
    if (call->input.count % input_each == 0 && call->result.count == call->batch * result_each)
        return NULL;
    return refuse(CUKIT_ERROR_SHAPE,
                  "each transform takes %" PRIu64 " elements and gives %" PRIu64 ", but `input` has %" PRIu64
                  " and `result` has %" PRIu64 ". A real signal of length n has a spectrum of n / 2 + 1.",
                  input_each, result_each, call->input.count, call->result.count);
}

static failure *run(cukit_buffer input, fft_call call, cukit_buffer result) {
    failure *failed = array_open_result(result, NULL, &call.result);
    if (!failed)
        failed = array_open(input, call.result.memory->base.owner, "input", &call.input);
    if (!failed)
        failed = check_types(&call);
    if (!failed)
        failed = count_batch(&call);
    if (!failed)
        failed = fft_run(call.result.memory->base.owner, &call);
    array_release(&call.input);
    return array_close_result(&call.result, failed);
}

cukit_status cukit_fft(cukit_buffer input, uint64_t length, cukit_direction direction, cukit_buffer result) {
    fft_call call = {.rows = 1, .columns = length, .direction = direction};
    return LIBRARY_CALL(input, run(input, call, result));
}

cukit_status cukit_fft_2d(cukit_buffer input, uint64_t rows, uint64_t columns, cukit_direction direction,
                          cukit_buffer result) {
    fft_call call = {.rows = rows, .columns = columns, .direction = direction};
    return LIBRARY_CALL(input, run(input, call, result));
}
