/* Operations on vectors. */
#include "client/blas/arguments.h"
#include "client/types.h"

#include <math.h>

typedef union reduced {
    blas_factor number;
    int64_t position;
} reduced;

static wire_blas call_on(wire_blas_operation kind, const operand *x, const operand *y, factor alpha) {
    return (wire_blas){kind, x->type, .n = (int64_t)x->shape.rows,
                       .steps = {shape_increment(&x->shape), y ? shape_increment(&y->shape) : 0},
                       .alpha = {alpha.real, alpha.imaginary}};
}

/* y is opened first, so that whatever else is wrong can spoil it. */
static failure *open_pair(cukit_vector x, cukit_vector y, operand_role y_role, operand out_pair[2]) {
    failure *failed = open_vector(y, "y", y_role, &out_pair[1]);
    if (!failed)
        failed = open_vector(x, "x", ROLE_INPUT, &out_pair[0]);
    if (!failed)
        failed = check_alike(&out_pair[0], "x", &out_pair[1], "y");
    return failed ? failed : check_same_shape(&out_pair[0], &out_pair[1]);
}

static failure *open_one(cukit_vector handle, operand_role role, operand *out_x) {
    failure *failed = open_vector(handle, "x", role, out_x);
    return failed ? failed : check_blas_type(out_x->type, "x");
}

static failure *update(factor alpha, operand x, const operand *y) {
    operand duplicate = {0};
    failure *failed = operand_keep_apart(&x, y, &duplicate);
    wire_blas call = call_on(WIRE_AXPY, &x, y, alpha);
    if (!failed)
        failed = operands_run("axpy", &call, (operand[]){x, *y}, 2, ACCESS_UPDATE);
    operand_release(&duplicate);
    return failed;
}

static failure *add(factor alpha, cukit_vector x, cukit_vector y) {
    operand pair[2] = {0};
    failure *failed = open_pair(x, y, ROLE_OUTPUT, pair);
    if (!failed)
        failed = check_factor(alpha, "alpha", pair[0].type);
    if (!failed && pair[0].shape.rows && !factor_is_zero(alpha))
        failed = update(alpha, pair[0], &pair[1]);
    operand_release(&pair[0]);
    return close_output(&pair[1], ROLE_OUTPUT, failed);
}

static failure *scale(factor alpha, cukit_vector handle) {
    operand x = {0};
    failure *failed = open_one(handle, ROLE_OUTPUT, &x);
    if (!failed)
        failed = check_factor(alpha, "alpha", x.type);
    x.shape.is_reversed = false;
    if (!failed && x.shape.rows) {
        /* The libraries' scal differs on whether 0 clears a NaN. */
        wire_blas call = call_on(WIRE_SCAL, &x, NULL, alpha);
        failed = factor_is_zero(alpha) ? product_scale(&x, alpha)
                                       : operands_run("scal", &call, &x, 1, ACCESS_UPDATE);
    }
    return close_output(&x, ROLE_OUTPUT, failed);
}

/* `y` may be NULL. The result of no elements is all zeros. */
static failure *reduce(wire_blas_operation kind, const char *name, const operand *x, const operand *y,
                       reduced *out_result) {
    *out_result = (reduced){.number.f64 = {0, 0}};
    if (x->shape.rows == 0)
        return NULL;
    const wire_blas call = call_on(kind, x, y, (factor){0});
    const bool is_real = kind == WIRE_NRM2 || kind == WIRE_ASUM;
    const cukit_type type = kind == WIRE_IAMAX ? CUKIT_I64 : is_real ? type_real_for(x->type) : x->type;
    return operands_reduce(name, &call, (operand[]){*x, y ? *y : *x}, y ? 2 : 1, out_result,
                           type_bytes(type));
}

static double part_of(const reduced *result, cukit_type type, int part) {
    return type_is_single(type) ? result->number.f32[part] : result->number.f64[part];
}

/* Only a complex product has somewhere to put an imaginary part. */
static failure *dot(cukit_vector x, cukit_vector y, wire_blas_operation kind, bool is_complex,
                    double *out_real, double *out_imaginary) {
    operand pair[2] = {0};
    reduced result = {0};
    failure *failed = out_real && (out_imaginary || !is_complex) ? open_pair(x, y, ROLE_INPUT, pair)
                                                                 : refuse_null(!is_complex ? "out_dot"
                                                                               : out_real  ? "out_imaginary"
                                                                                           : "out_real");
    if (!failed && !is_complex && type_is_complex(pair[0].type))
        failed = refuse(CUKIT_ERROR_TYPE, "x and y are complex. Use cukit_blas_dot_complex.");
    if (!failed)
        failed = reduce(kind, "dot", &pair[0], &pair[1], &result);
    if (out_real)
        *out_real = failed ? NAN : part_of(&result, pair[0].type, 0);
    if (out_imaginary)
        *out_imaginary = failed ? NAN : part_of(&result, pair[0].type, 1);
    operand_release(&pair[0]);
    operand_release(&pair[1]);
    return failed;
}

static failure *norm(wire_blas_operation kind, const char *name, cukit_vector handle, double *out_norm) {
    if (!out_norm)
        return refuse_null(kind == WIRE_NRM2 ? "out_length" : "out_sum");
    operand x = {0};
    reduced result = {0};
    failure *failed = open_one(handle, ROLE_INPUT, &x);
    x.shape.is_reversed = false;
    if (!failed)
        failed = reduce(kind, name, &x, NULL, &result);
    *out_norm = failed ? NAN : part_of(&result, x.type, 0);
    operand_release(&x);
    return failed;
}

/* The libraries search only upwards, and of equal elements the first must win. */
static failure *turn_around(const operand *x, operand *out_turned) {
    failure *failed =
        operand_create(operand_owner(x), x->type, shape_make(x->shape.rows, 1, 0, false), out_turned);
    return failed ? failed : operand_copy_vector(out_turned, x);
}

static failure *find_largest(cukit_vector handle, int64_t *out_index) {
    if (!out_index)
        return refuse_null("out_index");
    operand x = {0}, turned = {0};
    reduced result = {0};
    failure *failed = open_one(handle, ROLE_INPUT, &x);
    if (!failed && x.shape.is_reversed)
        failed = turn_around(&x, &turned);
    if (!failed)
        failed = reduce(WIRE_IAMAX, "iamax", x.shape.is_reversed ? &turned : &x, NULL, &result);
    *out_index = failed ? -1 : result.position - 1;
    operand_release(&turned);
    operand_release(&x);
    return failed;
}

cukit_status cukit_blas_scal(double alpha, cukit_vector x) {
    return LIBRARY_CALL(x, scale((factor){alpha}, x));
}

cukit_status cukit_blas_scal_complex(double alpha_real, double alpha_imaginary, cukit_vector x) {
    return LIBRARY_CALL(x, scale((factor){alpha_real, alpha_imaginary}, x));
}

cukit_status cukit_blas_axpy(double alpha, cukit_vector x, cukit_vector y) {
    return LIBRARY_CALL(x, add((factor){alpha}, x, y));
}

cukit_status cukit_blas_axpy_complex(double alpha_real, double alpha_imaginary, cukit_vector x,
                                     cukit_vector y) {
    return LIBRARY_CALL(x, add((factor){alpha_real, alpha_imaginary}, x, y));
}

cukit_status cukit_blas_dot(cukit_vector x, cukit_vector y, double *out_dot) {
    return LIBRARY_CALL(x, dot(x, y, WIRE_DOTU, false, out_dot, NULL));
}

cukit_status cukit_blas_dot_complex(cukit_vector x, cukit_vector y, int32_t conjugates_x, double *out_real,
                                    double *out_imaginary) {
    return LIBRARY_CALL(x, dot(x, y, conjugates_x ? WIRE_DOTC : WIRE_DOTU, true, out_real, out_imaginary));
}

cukit_status cukit_blas_nrm2(cukit_vector x, double *out_length) {
    return LIBRARY_CALL(x, norm(WIRE_NRM2, "nrm2", x, out_length));
}

cukit_status cukit_blas_asum(cukit_vector x, double *out_sum) {
    return LIBRARY_CALL(x, norm(WIRE_ASUM, "asum", x, out_sum));
}

cukit_status cukit_blas_iamax(cukit_vector x, int64_t *out_index) {
    return LIBRARY_CALL(x, find_largest(x, out_index));
}
