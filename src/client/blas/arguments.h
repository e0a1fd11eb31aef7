/* Turns the arguments of BLAS's public functions into operands. `name` is the parameter's, for messages. */
#ifndef CUKIT_CLIENT_BLAS_ARGUMENTS_H
#define CUKIT_CLIENT_BLAS_ARGUMENTS_H

#include "client/blas/products.h"
#include "client/types.h"

#include <cukit/blas.h>

typedef enum operand_role { ROLE_INPUT, ROLE_OUTPUT, ROLE_HOST_TARGET } operand_role;

/* `out_operand` starts as {0}, and the caller releases it even on failure. */
failure *open_operand(cukit_handle handle, const char *name, operand_role role, operand *out_operand);
failure *open_matrix(cukit_matrix handle, const char *name, operand_role role, operand *out_operand);
failure *open_vector(cukit_vector handle, const char *name, operand_role role, operand *out_operand);

/* Ends a call that was to write `self`: spoils it if the call failed, and releases it. Returns `failed`. */
failure *close_output(const operand *self, operand_role role, failure *failed);

bool type_suits_blas(cukit_type type);

/* Refuses a type that BLAS lacks. */
failure *check_blas_type(cukit_type type, const char *name);

/* Refuses two operands that differ in type or device. */
failure *check_same_kind(const operand *first, const char *first_name, const operand *second,
                         const char *second_name);

/* Makes both of those checks. */
failure *check_alike(const operand *first, const char *first_name, const operand *second,
                     const char *second_name);

failure *check_same_shape(const operand *x, const operand *y);

/* Refuses a factor that `type` cannot hold. */
failure *check_factor(factor value, const char *name, cukit_type type);

failure *check_order(cukit_order order);
failure *check_transpose(cukit_transpose op);

/* Makes the shape of a matrix in the caller's memory or in a buffer, and refuses a stride that is too short.
 */
failure *shape_from_stride(uint64_t rows, uint64_t columns, uint64_t stride, bool is_column_major,
                           matrix_shape *out_shape);
failure *shape_from_increment(uint64_t count, int64_t increment, matrix_shape *out_shape);

/* Refuses a null pointer, unless the shape is empty, and a shape that no host memory could have. */
failure *check_host_memory(const void *lowest, const char *name, cukit_type type, const matrix_shape *shape);

#endif
