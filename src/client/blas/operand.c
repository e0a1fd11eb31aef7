#include "client/blas/operand.h"

#include "client/built_in.h"
#include "client/contents.h"
#include "client/transfer.h"
#include "client/types.h"

/* Watching more arrive would slow it down. */
enum { MOST_WATCHED_BYTES = 4096 };

operand operand_part(const operand *self, uint64_t first_row, uint64_t first_column, uint64_t rows,
                     uint64_t columns) {
    const matrix_shape *whole = &self->shape;
    if (whole->is_reversed)
        first_row = whole->rows - first_row - rows;
    uint64_t first = whole->is_column_major ? first_column * whole->stride + first_row
                                            : first_row * whole->stride + first_column;
    operand part = *self;
    part.shape = shape_make(rows, columns, whole->stride, whole->is_column_major);
    part.shape.is_reversed = whole->is_reversed;
    part.offset_bytes += shape_is_empty(&part.shape) ? 0 : first * type_bytes(self->type);
    return part;
}

memory_access operand_access(const operand *self, access_mode mode) {
    const uint64_t element_bytes = type_bytes(self->type);
    const byte_range range = {self->offset_bytes,
                              self->offset_bytes + shape_span(&self->shape) * element_bytes};
    return access_to_lines(self->memory, range, shape_stripes(&self->shape, element_bytes), mode);
}

static uint64_t packed_bytes(const operand *self) {
    return self->shape.rows * self->shape.columns * type_bytes(self->type);
}

failure *operand_create(device_object *owner, cukit_type type, matrix_shape shape, operand *out_operand) {
    *out_operand =
        (operand){.type = type, .shape = shape_make(shape.rows, shape.columns, 0, shape.is_column_major)};
    out_operand->shape.is_reversed = shape.is_reversed;
    return allocation_create(owner, packed_bytes(out_operand), &out_operand->memory);
}

static failure *run(const char *name, const wire_blas *call, const operand *operands, uint32_t count,
                    access_mode last_mode, carried_data carried) {
    memory_access accesses[WIRE_BLAS_OPERANDS];
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = operand_access(&operands[i], i + 1 < count ? ACCESS_READ : last_mode);
    return built_in_routine(operand_owner(operands), ROUTINE_BLAS, name,
                            &(built_in_call){accesses, count, call, sizeof *call, .carried = carried});
}

failure *operands_run(const char *name, const wire_blas *call, const operand *operands, uint32_t count,
                      access_mode mode) {
    return run(name, call, operands, count, mode, (carried_data){0});
}

failure *operands_reduce(const char *name, const wire_blas *call, const operand *operands, uint32_t count,
                         void *out_result, size_t result_bytes) {
    return run(name, call, operands, count, ACCESS_READ,
               (carried_data){&(host_lines){out_result}, result_bytes, true});
}

/* Copies as many lines as `like` has, of its length. The strides are in elements. */
static wire_blas lines_call(const operand *like, uint64_t from_stride, uint64_t to_stride) {
    const int64_t element_bytes = type_bytes(like->type);
    wire_blas call = {.operation = WIRE_COPY_LINES,
                      .m = (int64_t)shape_line_length(&like->shape) * element_bytes,
                      .n = (int64_t)shape_lines(&like->shape),
                      .steps = {(int64_t)from_stride * element_bytes, (int64_t)to_stride * element_bytes}};
    if (call.steps[0] == call.m && call.steps[1] == call.m) {
        call.m = call.steps[0] = call.steps[1] = call.m * call.n;
        call.n = 1;
    }
    return call;
}

failure *operand_copy_lines(const operand *to, const operand *from) {
    if (shape_is_empty(&to->shape))
        return NULL;
    const wire_blas call = lines_call(to, from->shape.stride, to->shape.stride);
    return operands_run("copy", &call, (operand[]){*from, *to}, 2, ACCESS_OVERWRITE);
}

failure *operand_copy_vector(const operand *to, const operand *from) {
    wire_blas call = {WIRE_COPY_VECTOR, to->type, .n = (int64_t)to->shape.rows,
                      .steps = {shape_increment(&from->shape), shape_increment(&to->shape)}};
    return operands_run("copy", &call, (operand[]){*from, *to}, 2, ACCESS_OVERWRITE);
}

failure *operand_duplicate(const operand *self, operand *out_copy) {
    failure *failed = operand_create(operand_owner(self), self->type, self->shape, out_copy);
    return failed ? failed : operand_copy_lines(out_copy, self);
}

failure *operand_keep_apart(operand *input, const operand *output, operand *out_duplicate) {
    if (input->memory != output->memory ||
        !ranges_overlap(operand_access(input, ACCESS_READ).range, operand_access(output, ACCESS_READ).range))
        return NULL;
    failure *failed = operand_duplicate(input, out_duplicate);
    if (!failed)
        *input = *out_duplicate;
    return failed;
}

host_lines host_lines_of(const void *lowest, cukit_type type, const matrix_shape *shape) {
    host_lines lines = {(uint8_t *)lowest};
    if (shape_is_empty(shape) || (!shape_has_gaps(shape) && !shape->is_reversed))
        return lines;
    lines.line_bytes = shape_line_length(shape) * type_bytes(type);
    lines.pitch_bytes = shape_increment(shape) * type_bytes(type);
    if (shape->is_reversed)
        lines.first -= (int64_t)(shape_lines(shape) - 1) * lines.pitch_bytes;
    return lines;
}

static void back_up(const memory_access *to, const host_lines *source) {
    uint64_t offset = 0;
    for (uint64_t at = to->range.begin; at < to->range.end; at += to->lines.pitch_bytes) {
        host_lines_gather(source, offset, to->memory->backup + at, (size_t)to->lines.line_bytes, NULL);
        offset += to->lines.line_bytes;
    }
}

/* Only the elements cross the bus, and the device spreads them out. */
static failure *write_with_gaps(const operand *self, const host_lines *source) {
    if (packed_bytes(self) <= WIRE_INLINE_BYTES) {
        const wire_blas call = lines_call(self, shape_line_length(&self->shape), self->shape.stride);
        return run("copy", &call, self, 1, ACCESS_OVERWRITE,
                   (carried_data){source, (size_t)packed_bytes(self)});
    }
    operand packed = {0};
    failure *failed = operand_create(operand_owner(self), self->type, self->shape, &packed);
    if (!failed)
        failed = transfer_write_lines(packed.memory, (byte_range){0, packed.memory->size_bytes}, source);
    if (!failed)
        failed = operand_copy_lines(self, &packed);
    operand_release(&packed);
    return failed;
}

static failure *read_with_gaps(const operand *self, const host_lines *destination) {
    if (packed_bytes(self) <= WIRE_INLINE_BYTES) {
        const wire_blas call = lines_call(self, self->shape.stride, shape_line_length(&self->shape));
        const bool is_watched = operand_owner(self)->info.is_gpu &&
                                packed_bytes(self) <= MOST_WATCHED_BYTES &&
                                type_bytes(self->type) >= sizeof(uint32_t);
        return run("copy", &call, self, 1, ACCESS_READ,
                   (carried_data){destination, (size_t)packed_bytes(self), true, is_watched});
    }
    operand packed = {0};
    failure *failed = operand_duplicate(self, &packed);
    if (!failed)
        failed = transfer_read_lines(packed.memory, (byte_range){0, packed.memory->size_bytes}, destination);
    operand_release(&packed);
    return failed;
}

failure *operand_write(const operand *self, const host_lines *source) {
    memory_access to = operand_access(self, ACCESS_OVERWRITE);
    if (shape_is_empty(&self->shape))
        return NULL;
    if (!shape_has_gaps(&self->shape))
        return transfer_write_lines(self->memory, to.range, source);
    failure *failed = write_with_gaps(self, source);
    if (!failed && self->memory->backup)
        back_up(&to, source);
    return failed;
}

failure *operand_read(const operand *self, const host_lines *destination) {
    if (shape_is_empty(&self->shape))
        return NULL;
    if (!shape_has_gaps(&self->shape))
        return transfer_read_lines(self->memory, operand_access(self, ACCESS_READ).range, destination);
    return read_with_gaps(self, destination);
}

/* One line is filled, and then repeated. */
failure *operand_fill(const operand *self, const void *value) {
    const memory_access to = operand_access(self, ACCESS_OVERWRITE);
    const unsigned element_bytes = type_bytes(self->type);
    if (shape_is_empty(&self->shape))
        return NULL;
    if (!shape_has_gaps(&self->shape))
        return contents_fill(self->memory, to.range, value, element_bytes, NULL);
    const wire_blas call = lines_call(self, 0, self->shape.stride);
    operand line = {0};
    failure *failed = operand_create(operand_owner(self), self->type,
                                     shape_make(1, shape_line_length(&self->shape), 0, false), &line);
    if (!failed)
        failed = contents_fill(line.memory, (byte_range){0, to.lines.line_bytes}, value, element_bytes,
                               self->memory);
    if (!failed)
        failed = operands_run("fill", &call, (operand[]){line, *self}, 2, ACCESS_OVERWRITE);
    if (!failed && self->memory->backup)
        back_up(&to, &(host_lines){(uint8_t *)value, element_bytes, 0});
    operand_release(&line);
    return failed;
}

failure *operand_upload(device_object *owner, const host_lines *source, operand *self) {
    failure *failed = operand_create(owner, self->type, self->shape, self);
    return failed ? failed : operand_write(self, source);
}
