/* A buffer is a typed range of an allocation. */
#ifndef CUKIT_CLIENT_BUFFER_H
#define CUKIT_CLIENT_BUFFER_H

#include "client/device.h"
#include "client/shape.h"
#include "client/spoil.h"

typedef struct buffer_object {
    object base;
    allocation *memory;
    uint64_t offset_bytes, count;
    cukit_type type;
    bool host_may_write, kernels_may_write; /* false for const and __constant__ variables */
    matrix_shape shape;                     /* its stride is 0 unless it was made as a matrix or vector */
} buffer_object;

extern const object_class buffer_class;

/* A buffer_object for a matrix or vector that has gaps or runs backwards, and so is no buffer. */
extern const object_class strided_class;

/* Makes a buffer of zeros that has no handle. It may wait. */
failure *buffer_create(cukit_device device, cukit_type type, uint64_t count, uint32_t flags,
                       buffer_object **out_buffer);

/* Makes a buffer with the fields of `like` that follow `base`, and a reference to its memory. */
failure *buffer_new(device_object *owner, const buffer_object *like, buffer_object **out_buffer);

/* The matrix, vector or buffer that a good handle names, with no new reference; else NULL. */
buffer_object *buffer_peek(cukit_handle handle);

/* A plain buffer is one column. */
matrix_shape buffer_shape(const buffer_object *self);

/* All of its bytes, within its allocation. */
byte_range buffer_bytes(const buffer_object *self);

/* An access to its elements, and not to the gaps between them. */
memory_access buffer_access(const buffer_object *self, access_mode mode);

/* Spoils all of the buffer, matrix or vector that a refused call should have written, unless it is constant
 * to that writer. Other handles are ignored, but for a view that failed, which spoils its whole. */
void buffer_refuse(cukit_handle handle, writer by, failure *cause);

/* Refuses a range that is not inside the buffer. Even then it gives the part that is. */
failure *buffer_range(const buffer_object *self, uint64_t first, uint64_t count, byte_range *out_range);

failure *check_type(cukit_type type);

/* For a write by the host to one that lacks `host_may_write`. */
failure *buffer_refuse_fixed(void);

#endif
