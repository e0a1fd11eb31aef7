/* A matrix or vector in an allocation, as BLAS's functions within the library take it. Whoever has one keeps
 * its allocation alive. */
#ifndef CUKIT_CLIENT_BLAS_OPERAND_H
#define CUKIT_CLIENT_BLAS_OPERAND_H

#include "client/buffer.h"
#include "client/host_lines.h"
#include "wire/blas.h"

/* A vector is one row-major column, whose stride is its increment. */
typedef struct operand {
    allocation *memory;
    uint64_t offset_bytes;
    cukit_type type;
    matrix_shape shape;
} operand;

static inline device_object *operand_owner(const operand *self) { return self->memory->base.owner; }

static inline void operand_release(const operand *self) {
    if (self->memory)
        object_release(allocation_keeper(self->memory));
}

/* A rectangle that lies within it, with no new reference. */
operand operand_part(const operand *self, uint64_t first_row, uint64_t first_column, uint64_t rows,
                     uint64_t columns);

/* An access to its elements, and not to the gaps between them. */
memory_access operand_access(const operand *self, access_mode mode);

/* Makes one of this shape but with no gaps, in new memory, which the caller releases. It may wait. */
failure *operand_create(device_object *owner, cukit_type type, matrix_shape shape, operand *out_operand);

/* Runs ROUTINE_BLAS. The last operand is the output, and is accessed in `mode`. */
failure *operands_run(const char *name, const wire_blas *call, const operand *operands, uint32_t count,
                      access_mode mode);

/* The same for an operation that only reads its operands, and gives a result to the host. It waits. */
failure *operands_reduce(const char *name, const wire_blas *call, const operand *operands, uint32_t count,
                         void *out_result, size_t result_bytes);

/* Copies between two that have as many lines of the same length, and do not overlap. */
failure *operand_copy_lines(const operand *to, const operand *from);

/* The same for two vectors of a type that BLAS has, which may run either way. */
failure *operand_copy_vector(const operand *to, const operand *from);

/* Makes a copy with no gaps, which the caller releases. */
failure *operand_duplicate(const operand *self, operand *out_copy);

/* If `input` may overlap `output`, points it to a duplicate. The caller releases `out_duplicate`, which
 * starts as {0}. */
failure *operand_keep_apart(operand *input, const operand *output, operand *out_duplicate);

/* Move all its elements from and to the host, line by line, from the lowest address up. They may wait. */
failure *operand_write(const operand *self, const host_lines *source);
failure *operand_read(const operand *self, const host_lines *destination);

/* Sets each of its elements. */
failure *operand_fill(const operand *self, const void *value);

/* Gives one that has only a type and a shape new memory, as operand_create does, and writes it. */
failure *operand_upload(device_object *owner, const host_lines *source, operand *self);

/* Host memory of this shape, whose lowest element is at `lowest`. */
host_lines host_lines_of(const void *lowest, cukit_type type, const matrix_shape *shape);

#endif
