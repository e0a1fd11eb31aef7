#include "labview/call.h"

#include "client/numbers.h"
#include "client/types.h"

cukit_status elements_describe(call *self, cukit_handle handle, cukit_type type,
                               cukit_matrix_info *out_info) {
    self->subject = handle;
    cukit_status status = cukit_matrix_get_info(handle, out_info);
    if (status != CUKIT_OK)
        return status;
    if (out_info->type != type && !(out_info->type == CUKIT_BYTES && type == CUKIT_U8))
        return call_refuse(self, CUKIT_ERROR_TYPE,
                           "the buffer holds %s (type %" PRId32
                           "), and the array's type was given as %" PRId32
                           ". Convert the array, or use a buffer of its type.",
                           type_name(out_info->type), out_info->type, type);
    if (out_info->order != CUKIT_ROW_MAJOR && out_info->rows > 1 && out_info->columns > 1)
        return call_refuse(self, CUKIT_ERROR_SHAPE, "the matrix is column-major. Use a row-major one.");
    return self->refused;
}

cukit_status elements_view(cukit_buffer buffer, uint64_t first, uint64_t count, int64_t increment,
                           cukit_vector *out_vector) {
    return increment == 1 ? cukit_buffer_view(buffer, first, count, out_vector)
                          : cukit_vector_view(buffer, first, count, increment, out_vector);
}

cukit_status elements_fill(call *self, cukit_buffer buffer, double real, double imaginary) {
    self->subject = self->target = buffer;
    cukit_matrix_info info;
    /* A fill fails likewise, and spoils what a failed view is of. */
    if (cukit_matrix_get_info(buffer, &info) != CUKIT_OK)
        return cukit_matrix_fill(buffer, NULL);
    const cukit_type part = type_of_parts(info.type) ? type_of_parts(info.type) : CUKIT_U8;
    const cukit_parameter number = {PARAMETER_NUMBER, 0, (unsigned)part, type_bytes(part)};
    const cukit_arg parts[] = {cukit_arg_float(real), cukit_arg_float(imaginary)};
    uint8_t element[2 * sizeof(double)];
    if (!number_convert(&parts[0], &number, element) ||
        !(type_is_complex(info.type) ? number_convert(&parts[1], &number, element + number.size_bytes)
                                     : imaginary == 0))
        return call_refuse(self, CUKIT_ERROR_VALUE, "%g%+gi does not fit in %s. Change the value.", real,
                           imaginary, type_name(info.type));
    return cukit_matrix_fill(buffer, element);
}
