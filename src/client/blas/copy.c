/* Copies between vectors or matrices of any type, however their elements lie. */
#include "client/blas/arguments.h"
#include "client/built_in.h"
#include "client/counts.h"
#include "client/formula/formula.h"
#include "kernels/embedded.h"
#include "kernels/include/cukit/transpose_call.h"

#include <stdio.h>

static bool is_matrix(cukit_handle handle) {
    const buffer_object *self = buffer_peek(handle);
    return self && self->shape.stride && self->shape.rows != 1 && self->shape.columns != 1;
}

/* y is opened first, so that whatever else is wrong can spoil it. */
static failure *open_pair(cukit_handle x, cukit_handle y, operand *out_x, operand *out_y) {
    const bool are_matrices = is_matrix(x) && is_matrix(y);
    failure *failed = (are_matrices ? open_matrix : open_vector)(y, "y", ROLE_OUTPUT, out_y);
    if (!failed)
        failed = (are_matrices ? open_matrix : open_vector)(x, "x", ROLE_INPUT, out_x);
    if (!failed)
        failed = check_same_kind(out_x, "x", out_y, "y");
    return failed ? failed : check_same_shape(out_x, out_y);
}

/* One that has no gaps, in a type that a formula passes on bit for bit. */
static array array_of(const operand *self, array_kind kind) {
    cukit_type type = self->type == CUKIT_F16 ? CUKIT_U16 : self->type == CUKIT_BYTES ? CUKIT_U8 : self->type;
    return (array){kind, type, self->memory, self->offset_bytes, shape_span(&self->shape)};
}

/* Neither has gaps. */
static failure *reverse_or_transpose(const operand *to, const operand *from) {
    static const formula_text reversed = {"x[i64(last) - index]", "x, last"};
    const uint64_t count = shape_span(&to->shape), lines = shape_lines(&to->shape);
    const array result = array_of(to, ARRAY_DENSE);
    if (to->shape.is_reversed != from->shape.is_reversed) {
        const array operands[] = {array_of(from, ARRAY_TABLE), array_number((double)(count - 1))};
        return formula_run_built_in(operand_owner(to), &reversed,
                                    &(formula_call){operands, result, 1, count});
    }
    const array across = array_of(from, ARRAY_INTERLEAVED);
    return formula_run_built_in(operand_owner(to), &formula_identity,
                                &(formula_call){&across, result, lines, count / lines, .channels = lines});
}

static failure *rearrange(const operand *to, const operand *from) {
    operand packed_to = {0}, packed_from = {0};
    failure *failed = shape_has_gaps(&from->shape) ? operand_duplicate(from, &packed_from) : NULL;
    if (!failed && shape_has_gaps(&to->shape))
        failed = operand_create(operand_owner(to), to->type, to->shape, &packed_to);
    if (!failed)
        failed = reverse_or_transpose(packed_to.memory ? &packed_to : to,
                                      packed_from.memory ? &packed_from : from);
    if (!failed && packed_to.memory)
        failed = operand_copy_lines(to, &packed_to);
    operand_release(&packed_from);
    operand_release(&packed_to);
    return failed;
}

/* A thinner matrix would leave most of each tile empty. */
static bool suits_tiles(const operand *self) {
    return operand_owner(self)->info.is_gpu &&
           lesser(self->shape.rows, self->shape.columns) >= TRANSPOSE_TILE / 2;
}

static failure *transpose_in_tiles(const operand *to, const operand *from) {
    char name[32];
    snprintf(name, sizeof name, "transpose<%u>", (unsigned)type_bytes(to->type));
    kernel_object *kernel = NULL;
    failure *failed = built_in_kernel(operand_owner(to), embedded_transpose_cu, name, &kernel);
    if (failed)
        return failed;
    const transpose_call call = {(long long)shape_lines(&from->shape),
                                 (long long)shape_line_length(&from->shape), (long long)from->shape.stride,
                                 (long long)to->shape.stride};
    const memory_access accesses[] = {operand_access(from, ACCESS_READ),
                                      operand_access(to, ACCESS_OVERWRITE)};
    const uint64_t tiles =
        parts_in(to->shape.rows, TRANSPOSE_TILE) * parts_in(to->shape.columns, TRANSPOSE_TILE);
    return built_in_launch(kernel, &(cukit_launch){.grid = {tiles}, .block = {TRANSPOSE_THREADS}},
                           &(built_in_call){accesses, 2, &call, sizeof call});
}

static failure *copy_apart(const operand *to, const operand *from) {
    const matrix_shape *a = &to->shape, *b = &from->shape;
    const bool lie_alike = a->is_reversed == b->is_reversed && a->is_column_major == b->is_column_major;
    if (lie_alike)
        return operand_copy_lines(to, from);
    if (a->columns == 1 && type_suits_blas(to->type))
        return operand_copy_vector(to, from);
    return suits_tiles(to) ? transpose_in_tiles(to, from) : rearrange(to, from);
}

static failure *copy(cukit_handle x, cukit_handle y) {
    operand from = {0}, to = {0}, duplicate = {0};
    failure *failed = open_pair(x, y, &from, &to);
    if (!failed && !shape_is_empty(&to.shape)) {
        operand apart = from;
        failed = operand_keep_apart(&apart, &to, &duplicate);
        failed = failed ? failed : copy_apart(&to, &apart);
    }
    operand_release(&duplicate);
    operand_release(&from);
    return close_output(&to, ROLE_OUTPUT, failed);
}

cukit_status cukit_blas_copy(cukit_handle x, cukit_handle y) { return LIBRARY_CALL(x, copy(x, y)); }
