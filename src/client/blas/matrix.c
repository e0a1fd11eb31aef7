/* Making, describing, writing, filling and reading matrices and vectors. */
#include "client/blas/arguments.h"
#include "client/counts.h"
#include "client/types.h"

typedef struct rectangle {
    uint64_t first_row, first_column, rows, columns;
} rectangle;

static failure *create(cukit_device device, cukit_type type, uint64_t rows, uint64_t columns,
                       cukit_order order, uint32_t flags, cukit_matrix *out_matrix) {
    buffer_object *self = NULL;
    matrix_shape shape = shape_make(rows, columns, 0, order == CUKIT_COLUMN_MAJOR);
    failure *failed = out_matrix ? check_order(order) : refuse_null("out_matrix");
    if (!failed && shape_span(&shape) == UINT64_MAX)
        failed = refuse(CUKIT_ERROR_DEVICE_MEMORY,
                        "%" PRIu64 " by %" PRIu64
                        " elements are more than any device holds. Check for a negative size.",
                        rows, columns);
    if (!failed)
        failed = buffer_create(device, type, rows * columns, flags, &self);
    if (!failed)
        self->shape = shape;
    return handle_create(self, failed, out_matrix);
}

static failure *new_view(const buffer_object *whole, uint64_t offset_bytes, matrix_shape shape,
                         buffer_object **out_view) {
    buffer_object like = *whole;
    like.offset_bytes = offset_bytes;
    like.count = shape_span(&shape);
    like.shape = shape;
    failure *failed = buffer_new(whole->base.owner, &like, out_view);
    if (!failed && (shape_has_gaps(&shape) || shape.is_reversed))
        (*out_view)->base.kind = &strided_class;
    return failed;
}

/* Ends a call whose shape has been made, or has `failed`. */
static failure *view_buffer(cukit_buffer handle, uint64_t first, const matrix_shape *shape, failure *failed,
                            cukit_handle *out_view) {
    buffer_object *whole = NULL, *self = NULL;
    byte_range range = {0};
    if (!failed)
        failed = handle_open(handle, &buffer_class, &whole);
    if (!failed)
        failed = buffer_range(whole, first, shape_span(shape), &range);
    if (!failed)
        failed = new_view(whole, range.begin, *shape, &self);
    object_release(whole);
    failed = handle_create(self, failed, out_view);
    handle_set_whole(out_view, handle, ALL_BYTES);
    return failed;
}

static failure *view_as_matrix(cukit_buffer buffer, uint64_t first, uint64_t rows, uint64_t columns,
                               uint64_t stride, cukit_order order, cukit_matrix *out_matrix) {
    matrix_shape shape = {0};
    failure *failed = out_matrix ? check_order(order) : refuse_null("out_matrix");
    if (!failed)
        failed = shape_from_stride(rows, columns, stride, order == CUKIT_COLUMN_MAJOR, &shape);
    return view_buffer(buffer, first, &shape, failed, out_matrix);
}

static failure *view_as_vector(cukit_buffer buffer, uint64_t first, uint64_t count, int64_t increment,
                               cukit_vector *out_vector) {
    matrix_shape shape = {0};
    failure *failed = out_vector ? shape_from_increment(count, increment, &shape) : refuse_null("out_vector");
    return view_buffer(buffer, first, &shape, failed, out_vector);
}

/* Narrows the operand to as much of the rectangle as lies within it, and returns whether that is all. */
static bool narrow(operand *self, rectangle to) {
    const matrix_shape whole = self->shape;
    uint64_t row = lesser(to.first_row, whole.rows), column = lesser(to.first_column, whole.columns);
    *self = operand_part(self, row, column, lesser(to.rows, whole.rows - row),
                         lesser(to.columns, whole.columns - column));
    return row == to.first_row && column == to.first_column && self->shape.rows == to.rows &&
           self->shape.columns == to.columns;
}

static failure *open_rectangle(cukit_matrix handle, rectangle part, operand_role role, operand *out_part) {
    failure *failed = open_matrix(handle, "the matrix", role, out_part);
    const matrix_shape whole = out_part->shape;
    if (!out_part->memory || narrow(out_part, part) || failed)
        return failed;
    return refuse(CUKIT_ERROR_RANGE,
                  "%" PRIu64 " by %" PRIu64 " elements from row %" PRIu64 " and column %" PRIu64
                  " do not fit in a %" PRIu64 " by %" PRIu64 " matrix. Rows come first, and count from 0.",
                  part.rows, part.columns, part.first_row, part.first_column, whole.rows, whole.columns);
}

static failure *open_elements(cukit_vector handle, uint64_t first, uint64_t count, operand_role role,
                              operand *out_part) {
    failure *failed = open_vector(handle, "the vector", role, out_part);
    const uint64_t whole = out_part->shape.rows;
    if (failed || narrow(out_part, (rectangle){first, 0, count, 1}))
        return failed;
    return refuse(CUKIT_ERROR_RANGE,
                  "%" PRIu64 " elements from element %" PRIu64 " do not fit in a vector of %" PRIu64
                  ". Positions and counts are in the vector's own elements.",
                  count, first, whole);
}

static failure *view_part(cukit_matrix handle, rectangle asked, cukit_matrix *out_part) {
    operand part = {0};
    buffer_object *self = NULL;
    failure *failed = out_part ? open_rectangle(handle, asked, ROLE_INPUT, &part) : refuse_null("out_part");
    if (!failed)
        failed = new_view(buffer_peek(handle), part.offset_bytes, part.shape, &self);
    operand_release(&part);
    failed = handle_create(self, failed, out_part);
    handle_set_whole(out_part, handle, ALL_BYTES);
    return failed;
}

static failure *get_info(cukit_matrix handle, cukit_matrix_info *out_info) {
    if (!out_info)
        return refuse_null("out_info");
    buffer_object *self = buffer_peek(handle);
    if (!self)
        return handle_open(handle, &buffer_class, &self);
    matrix_shape shape = buffer_shape(self);
    *out_info =
        (cukit_matrix_info){shape.rows,   shape.columns,
                            shape.stride, shape.is_column_major ? CUKIT_COLUMN_MAJOR : CUKIT_ROW_MAJOR,
                            self->type,   self->base.owner->base.handle};
    return NULL;
}

/* Ends a call that has opened `part` and made the host's shape, or has `failed`. */
static failure *move(const operand *part, operand_role role, const void *host, matrix_shape host_shape,
                     failure *failed) {
    bool is_write = role == ROLE_HOST_TARGET;
    if (!failed)
        failed = check_host_memory(host, is_write ? "source" : "out_destination", part->type, &host_shape);
    if (!failed) {
        host_shape.is_reversed = host_shape.is_reversed != part->shape.is_reversed;
        host_lines lines = host_lines_of(host, part->type, &host_shape);
        failed = is_write ? operand_write(part, &lines) : operand_read(part, &lines);
    }
    if (is_write)
        return close_output(part, role, failed);
    operand_release(part);
    return failed;
}

static failure *move_rectangle(cukit_matrix handle, rectangle asked, operand_role role, const void *host,
                               uint64_t stride) {
    operand part = {0};
    matrix_shape host_shape = {0};
    failure *failed = open_rectangle(handle, asked, role, &part);
    if (!failed)
        failed =
            shape_from_stride(asked.rows, asked.columns, stride, part.shape.is_column_major, &host_shape);
    return move(&part, role, host, host_shape, failed);
}

static failure *move_elements(cukit_vector handle, uint64_t first, uint64_t count, operand_role role,
                              const void *host, int64_t increment) {
    operand part = {0};
    matrix_shape host_shape = {0};
    failure *failed = open_elements(handle, first, count, role, &part);
    if (!failed)
        failed = shape_from_increment(count, increment, &host_shape);
    return move(&part, role, host, host_shape, failed);
}

static failure *fill(cukit_matrix handle, const void *value) {
    operand all = {0};
    failure *failed = open_operand(handle, "the matrix", ROLE_HOST_TARGET, &all);
    if (!failed)
        failed = value ? operand_fill(&all, value) : refuse_null("value");
    return close_output(&all, ROLE_HOST_TARGET, failed);
}

cukit_status cukit_matrix_create(cukit_device device, cukit_type type, uint64_t rows, uint64_t columns,
                                 cukit_matrix *out_matrix) {
    return LIBRARY_CALL(device, create(device, type, rows, columns, CUKIT_ROW_MAJOR, 0, out_matrix));
}

cukit_status cukit_matrix_create_with(cukit_device device, cukit_type type, uint64_t rows, uint64_t columns,
                                      cukit_order order, uint32_t flags, cukit_matrix *out_matrix) {
    return LIBRARY_CALL(device, create(device, type, rows, columns, order, flags, out_matrix));
}

cukit_status cukit_matrix_view(cukit_buffer buffer, uint64_t first, uint64_t rows, uint64_t columns,
                               uint64_t stride, cukit_order order, cukit_matrix *out_matrix) {
    return LIBRARY_CALL(buffer, view_as_matrix(buffer, first, rows, columns, stride, order, out_matrix));
}

cukit_status cukit_matrix_view_part(cukit_matrix matrix, uint64_t first_row, uint64_t first_column,
                                    uint64_t rows, uint64_t columns, cukit_matrix *out_part) {
    return LIBRARY_CALL(matrix,
                        view_part(matrix, (rectangle){first_row, first_column, rows, columns}, out_part));
}

cukit_status cukit_matrix_get_info(cukit_matrix matrix, cukit_matrix_info *out_info) {
    return LIBRARY_CALL(matrix, get_info(matrix, out_info));
}

cukit_status cukit_matrix_write(cukit_matrix matrix, uint64_t first_row, uint64_t first_column,
                                const void *source, uint64_t rows, uint64_t columns, uint64_t source_stride) {
    rectangle part = {first_row, first_column, rows, columns};
    return LIBRARY_CALL(matrix, move_rectangle(matrix, part, ROLE_HOST_TARGET, source, source_stride));
}

cukit_status cukit_matrix_read(cukit_matrix matrix, uint64_t first_row, uint64_t first_column,
                               void *out_destination, uint64_t rows, uint64_t columns,
                               uint64_t destination_stride) {
    rectangle part = {first_row, first_column, rows, columns};
    return LIBRARY_CALL(matrix,
                        move_rectangle(matrix, part, ROLE_INPUT, out_destination, destination_stride));
}

cukit_status cukit_matrix_fill(cukit_matrix matrix, const void *value) {
    return LIBRARY_CALL(matrix, fill(matrix, value));
}

cukit_status cukit_vector_view(cukit_buffer buffer, uint64_t first, uint64_t count, int64_t increment,
                               cukit_vector *out_vector) {
    return LIBRARY_CALL(buffer, view_as_vector(buffer, first, count, increment, out_vector));
}

cukit_status cukit_vector_write(cukit_vector vector, uint64_t first, const void *source, uint64_t count,
                                int64_t source_increment) {
    return LIBRARY_CALL(vector,
                        move_elements(vector, first, count, ROLE_HOST_TARGET, source, source_increment));
}

cukit_status cukit_vector_read(cukit_vector vector, uint64_t first, void *out_destination, uint64_t count,
                               int64_t destination_increment) {
    return LIBRARY_CALL(
        vector, move_elements(vector, first, count, ROLE_INPUT, out_destination, destination_increment));
}
