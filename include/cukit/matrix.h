/* Matrices and vectors: buffers with a shape. Positions, counts and strides are in elements, which may be of
 * any type. All calls are thread-safe. A call that makes a handle follows the rules of cukit_buffer_create.
 *
 * Any buffer is a vector. A matrix or vector whose elements lie side by side, in order, is also a buffer, and
 * can be filled, copied or given to a kernel. */
#ifndef CUKIT_MATRIX_H
#define CUKIT_MATRIX_H

#include <cukit/buffer.h>

CUKIT_BEGIN_DECLARATIONS

typedef cukit_handle cukit_matrix;
typedef cukit_handle cukit_vector;

typedef int32_t cukit_order;
enum {
    CUKIT_ROW_MAJOR = 0,   /* as in C, LabVIEW and NumPy */
    CUKIT_COLUMN_MAJOR = 1 /* as in Fortran and MATLAB */
};

typedef struct cukit_matrix_info {
    uint64_t rows, columns;
    uint64_t stride; /* from one row to the next or, in column-major order, from one column to the next */
    cukit_order order;
    cukit_type type;
    cukit_device device;
    uint32_t reserved[7];
} cukit_matrix_info;

/* Makes a row-major matrix of zeros. */
CUKIT_API cukit_status cukit_matrix_create(cukit_device device, cukit_type type, uint64_t rows,
                                           uint64_t columns, cukit_matrix *out_matrix);

/* The same, in either order, with the flags of cukit_buffer_create_with. */
CUKIT_API cukit_status cukit_matrix_create_with(cukit_device device, cukit_type type, uint64_t rows,
                                                uint64_t columns, cukit_order order, uint32_t flags,
                                                cukit_matrix *out_matrix);

/* Sees a buffer, from element `first` on, as a matrix. A stride of 0 leaves no gaps. */
CUKIT_API cukit_status cukit_matrix_view(cukit_buffer buffer, uint64_t first, uint64_t rows, uint64_t columns,
                                         uint64_t stride, cukit_order order, cukit_matrix *out_matrix);

/* Sees a rectangle of a matrix as a matrix. One with a single row or column is also a vector. */
CUKIT_API cukit_status cukit_matrix_view_part(cukit_matrix matrix, uint64_t first_row, uint64_t first_column,
                                              uint64_t rows, uint64_t columns, cukit_matrix *out_part);

/* Also describes a buffer or a vector, as one column. */
CUKIT_API cukit_status cukit_matrix_get_info(cukit_matrix matrix, cukit_matrix_info *out_info);

/* Copy a rectangle from and to any host memory, which is in the matrix's order. A stride of 0 leaves no gaps.
 * They wait as cukit_buffer_write and cukit_buffer_read do. */
CUKIT_API cukit_status cukit_matrix_write(cukit_matrix matrix, uint64_t first_row, uint64_t first_column,
                                          const void *source, uint64_t rows, uint64_t columns,
                                          uint64_t source_stride);
CUKIT_API cukit_status cukit_matrix_read(cukit_matrix matrix, uint64_t first_row, uint64_t first_column,
                                         void *out_destination, uint64_t rows, uint64_t columns,
                                         uint64_t destination_stride);

/* Sets every element of a matrix, vector or buffer to the one at `value`, and leaves its gaps alone. It does
 * not wait. */
CUKIT_API cukit_status cukit_matrix_fill(cukit_matrix matrix, const void *value);

/* Sees `count` elements of a buffer, `increment` apart, as a vector. As in BLAS, `first` is the lowest of
 * them, and a negative increment takes the same elements from the highest down. */
CUKIT_API cukit_status cukit_vector_view(cukit_buffer buffer, uint64_t first, uint64_t count,
                                         int64_t increment, cukit_vector *out_vector);

/* Copy part of a vector from and to host elements that are an increment apart. The pointer is to the lowest
 * of them. They wait as cukit_buffer_write and cukit_buffer_read do. */
CUKIT_API cukit_status cukit_vector_write(cukit_vector vector, uint64_t first, const void *source,
                                          uint64_t count, int64_t source_increment);
CUKIT_API cukit_status cukit_vector_read(cukit_vector vector, uint64_t first, void *out_destination,
                                         uint64_t count, int64_t destination_increment);

CUKIT_END_DECLARATIONS

#endif
