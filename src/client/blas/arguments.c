#include "client/blas/arguments.h"

#include "client/types.h"

#include <float.h>
#include <math.h>

failure *open_operand(cukit_handle handle, const char *name, operand_role role, operand *out_operand) {
    buffer_object *self = buffer_peek(handle);
    if (!self)
        return handle_open(handle, &buffer_class, &self);
    handle_note_device(handle);
    *out_operand = (operand){self->memory, self->offset_bytes, self->type, buffer_shape(self)};
    object_share(allocation_keeper(self->memory));
    if (role == ROLE_HOST_TARGET && !self->host_may_write)
        return buffer_refuse_fixed();
    if (role == ROLE_OUTPUT && !self->kernels_may_write)
        return refuse(CUKIT_ERROR_TYPE, "%s is a constant variable of a kernel. Use a buffer.", name);
    return device_check(operand_owner(out_operand));
}

failure *open_matrix(cukit_matrix handle, const char *name, operand_role role, operand *out_operand) {
    failure *failed = open_operand(handle, name, role, out_operand);
    if (!failed && out_operand->shape.is_reversed)
        failed = refuse(CUKIT_ERROR_SHAPE,
                        "%s is a vector with a negative increment, where a matrix is needed. Check the "
                        "arguments' order.",
                        name);
    return failed;
}

failure *open_vector(cukit_vector handle, const char *name, operand_role role, operand *out_operand) {
    failure *failed = open_operand(handle, name, role, out_operand);
    const matrix_shape was = out_operand->shape;
    if (failed || (was.columns == 1 && !was.is_column_major))
        return failed;
    if (was.rows != 1 && was.columns != 1)
        return refuse(CUKIT_ERROR_SHAPE,
                      "%s is a %" PRIu64 " by %" PRIu64
                      " matrix, where a vector is needed. Pass one of its rows or columns, or a "
                      "cukit_buffer_view of it.",
                      name, was.rows, was.columns);
    out_operand->shape =
        shape_make(was.rows * was.columns, 1, shape_lines(&was) == 1 ? 1 : was.stride, false);
    return NULL;
}

failure *close_output(const operand *self, operand_role role, failure *failed) {
    if (self->memory)
        spoil_end_write(operand_access(self, ACCESS_OVERWRITE),
                        role == ROLE_HOST_TARGET ? BY_HOST : BY_DEVICE, failed);
    operand_release(self);
    return failed;
}

bool type_suits_blas(cukit_type type) {
    return type == CUKIT_F32 || type == CUKIT_F64 || type_is_complex(type);
}

failure *check_blas_type(cukit_type type, const char *name) {
    if (type_suits_blas(type))
        return NULL;
    return refuse(CUKIT_ERROR_TYPE, "%s holds %s. BLAS works on f32, f64 and their complex types.", name,
                  type_name(type));
}

failure *check_same_kind(const operand *first, const char *first_name, const operand *second,
                         const char *second_name) {
    if (operand_owner(first) != operand_owner(second))
        return refuse(CUKIT_ERROR_WRONG_DEVICE,
                      "%s and %s belong to different open devices (%s and %s). Read the one, and write it to "
                      "the other's device.",
                      first_name, second_name, operand_owner(first)->info.id, operand_owner(second)->info.id);
    if (first->type != second->type)
        return refuse(CUKIT_ERROR_TYPE, "%s holds %s, and %s holds %s. Give all operands one type.",
                      first_name, type_name(first->type), second_name, type_name(second->type));
    return NULL;
}

failure *check_alike(const operand *first, const char *first_name, const operand *second,
                     const char *second_name) {
    failure *failed = check_same_kind(first, first_name, second, second_name);
    return failed ? failed : check_blas_type(first->type, first_name);
}

failure *check_same_shape(const operand *x, const operand *y) {
    const matrix_shape *a = &x->shape, *b = &y->shape;
    if (a->rows == b->rows && a->columns == b->columns)
        return NULL;
    if (a->columns == 1)
        return refuse(CUKIT_ERROR_SHAPE,
                      "x has %" PRIu64 " elements, and y has %" PRIu64 ". Use a view of the longer one.",
                      a->rows, b->rows);
    return refuse(CUKIT_ERROR_SHAPE,
                  "x is %" PRIu64 " by %" PRIu64 ", and y is %" PRIu64 " by %" PRIu64
                  ". Use a view of the larger one.",
                  a->rows, a->columns, b->rows, b->columns);
}

static bool overflows_f32(double part) { return isfinite(part) && (part > FLT_MAX || part < -FLT_MAX); }

failure *check_factor(factor value, const char *name, cukit_type type) {
    if (value.imaginary != 0 && !type_is_complex(type))
        return refuse(CUKIT_ERROR_TYPE,
                      "%s has the imaginary part %g, and the operands hold %s. Use complex operands.", name,
                      value.imaginary, type_name(type));
    if (type_is_single(type) && (overflows_f32(value.real) || overflows_f32(value.imaginary)))
        return refuse(CUKIT_ERROR_VALUE, "%s is too large for %s. Use double precision.", name,
                      type_name(type));
    return NULL;
}

failure *check_order(cukit_order order) {
    if (order == CUKIT_ROW_MAJOR || order == CUKIT_COLUMN_MAJOR)
        return NULL;
    return refuse(CUKIT_ERROR_VALUE,
                  "%" PRId32 " is not an order. Use CUKIT_ROW_MAJOR or CUKIT_COLUMN_MAJOR.", order);
}

failure *check_transpose(cukit_transpose op) {
    if (op == CUKIT_AS_IS || op == CUKIT_TRANSPOSED || op == CUKIT_CONJUGATE_TRANSPOSED)
        return NULL;
    return refuse(CUKIT_ERROR_VALUE,
                  "%" PRId32 " is not a way to take a matrix. Use CUKIT_AS_IS, CUKIT_TRANSPOSED or "
                  "CUKIT_CONJUGATE_TRANSPOSED.",
                  op);
}

failure *shape_from_stride(uint64_t rows, uint64_t columns, uint64_t stride, bool is_column_major,
                           matrix_shape *out_shape) {
    *out_shape = shape_make(rows, columns, stride, is_column_major);
    if (stride == 0 || stride >= shape_line_length(out_shape))
        return NULL;
    return refuse(CUKIT_ERROR_SHAPE,
                  "a stride of %" PRIu64 " is shorter than a %s of a %" PRIu64 " by %" PRIu64
                  " %s-major matrix. Strides are in elements, and 0 leaves no gaps.",
                  stride, is_column_major ? "column" : "row", rows, columns,
                  is_column_major ? "column" : "row");
}

failure *shape_from_increment(uint64_t count, int64_t increment, matrix_shape *out_shape) {
    *out_shape = shape_make(count, 1, increment < 0 ? -(uint64_t)increment : (uint64_t)increment, false);
    out_shape->is_reversed = increment < 0 && count > 1;
    return increment
               ? NULL
               : refuse(CUKIT_ERROR_VALUE, "an increment is 0. Use 1 for elements that lie side by side.");
}

failure *check_host_memory(const void *lowest, const char *name, cukit_type type, const matrix_shape *shape) {
    if (shape_span(shape) > PTRDIFF_MAX / type_bytes(type))
        return refuse(CUKIT_ERROR_RANGE,
                      "%s would be %" PRIu64 " by %" PRIu64 " with a stride of %" PRIu64
                      ", which is more than any memory holds. Check for a negative size.",
                      name, shape->rows, shape->columns, shape->stride);
    return lowest || shape_is_empty(shape) ? NULL : refuse_null(name);
}
