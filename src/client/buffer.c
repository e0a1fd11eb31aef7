/* Creating and describing buffers. */
#include "client/buffer.h"

#include "client/counts.h"
#include "client/order.h"
#include "client/shared.h"
#include "client/types.h"

#include <cukit/buffer.h>

#include <stdlib.h>

static void destroy(object *base) {
    object_release(allocation_keeper(((buffer_object *)base)->memory));
    free(base);
}

/* It may be the host that meant to write the failed view, so the backup is spoiled too. */
static void spoil(object *base, byte_range range, failure *cause) {
    const buffer_object *self = (buffer_object *)base;
    const memory_access part = {self->memory, range, ACCESS_OVERWRITE};
    spoil_end_write(range.end == UINT64_MAX ? buffer_access(self, ACCESS_OVERWRITE) : part, BY_HOST, cause);
}

const object_class buffer_class = {"buffer", destroy, .spoil = spoil},
                   strided_class = {"matrix or vector with gaps", destroy, .spoil = spoil};

failure *buffer_new(device_object *owner, const buffer_object *like, buffer_object **out_buffer) {
    buffer_object *self = malloc(sizeof *self);
    if (!self)
        return failure_no_memory();
    *self = *like;
    object_init(&self->base, &buffer_class, owner);
    object_share(allocation_keeper(self->memory));
    *out_buffer = self;
    return NULL;
}

buffer_object *buffer_peek(cukit_handle handle) {
    buffer_object *self = handle_peek(handle, &buffer_class);
    return self ? self : handle_peek(handle, &strided_class);
}

matrix_shape buffer_shape(const buffer_object *self) {
    return self->shape.stride ? self->shape : shape_make(self->count, 1, 0, false);
}

static byte_range bytes_between(const buffer_object *self, uint64_t first, uint64_t end) {
    uint32_t element_bytes = type_bytes(self->type);
    return (byte_range){self->offset_bytes + first * element_bytes, self->offset_bytes + end * element_bytes};
}

byte_range buffer_bytes(const buffer_object *self) { return bytes_between(self, 0, self->count); }

memory_access buffer_access(const buffer_object *self, access_mode mode) {
    return access_to_lines(self->memory, buffer_bytes(self),
                           shape_stripes(&self->shape, type_bytes(self->type)), mode);
}

void buffer_refuse(cukit_handle handle, writer by, failure *cause) {
    const buffer_object *self = buffer_peek(handle);
    if (self && (by == BY_HOST ? self->host_may_write : self->kernels_may_write))
        spoil_end_write(buffer_access(self, ACCESS_OVERWRITE), by, cause);
    handle_spoil_whole(handle);
}

failure *buffer_refuse_fixed(void) {
    return refuse(CUKIT_ERROR_TYPE,
                  "the variable is declared const, so kernels may have its value compiled in. "
                  "Declare it __constant__ without const.");
}

failure *buffer_range(const buffer_object *self, uint64_t first, uint64_t count, byte_range *out_range) {
    uint64_t inside_first = lesser(first, self->count);
    uint64_t inside_count = lesser(count, self->count - inside_first);
    *out_range = bytes_between(self, inside_first, inside_first + inside_count);
    if (inside_first == first && inside_count == count)
        return NULL;
    return refuse(CUKIT_ERROR_RANGE,
                  "%" PRIu64 " elements from element %" PRIu64 " do not fit in a buffer of %" PRIu64
                  " %s elements. Positions and counts are in elements, not bytes.",
                  count, first, self->count, type_name(self->type));
}

failure *check_type(cukit_type type) {
    return type_bytes(type) ? NULL
                            : refuse(CUKIT_ERROR_VALUE,
                                     "%" PRId32 " is not an element type. Use one such as CUKIT_F32.", type);
}

static failure *check_creation(cukit_type type, uint64_t count, uint32_t flags) {
    failure *failed = check_type(type);
    if (!failed && flags != 0 && flags != CUKIT_BUFFER_RESTORE && flags != CUKIT_BUFFER_SHARED)
        failed = refuse(
            CUKIT_ERROR_VALUE,
            "flags 0x%" PRIx32 " are not valid. Use 0, CUKIT_BUFFER_RESTORE or CUKIT_BUFFER_SHARED.", flags);
    if (!failed && count > UINT64_MAX / type_bytes(type))
        failed = refuse(CUKIT_ERROR_DEVICE_MEMORY,
                        "%" PRIu64 " %s elements are more than any device holds. Check for a negative count.",
                        count, type_name(type));
    return failed;
}

failure *buffer_create(cukit_device device, cukit_type type, uint64_t count, uint32_t flags,
                       buffer_object **out_buffer) {
    device_object *owner = NULL;
    allocation *memory = NULL;
    failure *failed = handle_open(device, &device_class, &owner);
    if (!failed)
        failed = check_creation(type, count, flags);
    if (!failed)
        failed = (flags == CUKIT_BUFFER_SHARED ? shared_create
                                               : allocation_create)(owner, count * type_bytes(type), &memory);
    if (!failed && (flags & CUKIT_BUFFER_RESTORE) && count) {
        memory->backup = count <= SIZE_MAX ? calloc((size_t)count, type_bytes(type)) : NULL;
        failed = memory->backup ? NULL : failure_no_memory();
    }
    if (!failed)
        failed = buffer_new(owner,
                            &(buffer_object){.memory = memory,
                                             .count = count,
                                             .type = type,
                                             .host_may_write = true,
                                             .kernels_may_write = true},
                            out_buffer);
    object_release(memory);
    object_release(owner);
    return failed;
}

static failure *create(cukit_device device, cukit_type type, uint64_t count, uint32_t flags,
                       cukit_buffer *out_buffer) {
    buffer_object *self = NULL;
    failure *failed =
        out_buffer ? buffer_create(device, type, count, flags, &self) : refuse_null("out_buffer");
    return handle_create(self, failed, out_buffer);
}

static failure *create_view(cukit_buffer handle, uint64_t first, uint64_t count, cukit_buffer *out_view) {
    buffer_object *whole = NULL, *self = NULL;
    byte_range range = ALL_BYTES;
    failure *failed = out_view ? handle_open(handle, &buffer_class, &whole) : refuse_null("out_view");
    if (!failed)
        failed = buffer_range(whole, first, count, &range);
    if (!failed)
        failed = buffer_new(whole->base.owner, whole, &self);
    if (!failed) {
        self->offset_bytes = range.begin;
        self->count = count;
        self->shape = (matrix_shape){0};
    }
    object_release(whole);
    failed = handle_create(self, failed, out_view);
    handle_set_whole(out_view, handle, range);
    return failed;
}

static failure *get_info(cukit_buffer handle, cukit_buffer_info *out_info) {
    buffer_object *self = NULL;
    failure *failed = out_info ? handle_open(handle, &buffer_class, &self) : refuse_null("out_info");
    if (!failed)
        *out_info = (cukit_buffer_info){self->count, self->type, type_bytes(self->type),
                                        self->base.owner->base.handle};
    object_release(self);
    return failed;
}

static failure *get_address(cukit_buffer handle, uint64_t *out_address) {
    buffer_object *self = NULL;
    failure *failed = out_address ? handle_open(handle, &buffer_class, &self) : refuse_null("out_address");
    if (!failed)
        failed = device_check(self->base.owner);
    if (!failed && self->memory->needs_zeroing)
        failed = work_zero(self->memory);
    if (!failed)
        allocation_expose(self->memory);
    if (out_address)
        *out_address = failed ? 0 : self->memory->address + self->offset_bytes;
    object_release(self);
    return failed;
}

cukit_status cukit_buffer_create(cukit_device device, cukit_type type, uint64_t count,
                                 cukit_buffer *out_buffer) {
    return LIBRARY_CALL(device, create(device, type, count, 0, out_buffer));
}

cukit_status cukit_buffer_create_with(cukit_device device, cukit_type type, uint64_t count, uint32_t flags,
                                      cukit_buffer *out_buffer) {
    return LIBRARY_CALL(device, create(device, type, count, flags, out_buffer));
}

cukit_status cukit_buffer_view(cukit_buffer buffer, uint64_t first, uint64_t count, cukit_buffer *out_view) {
    return LIBRARY_CALL(buffer, create_view(buffer, first, count, out_view));
}

cukit_status cukit_buffer_get_info(cukit_buffer buffer, cukit_buffer_info *out_info) {
    return LIBRARY_CALL(buffer, get_info(buffer, out_info));
}

cukit_status cukit_buffer_get_address(cukit_buffer buffer, uint64_t *out_address) {
    return LIBRARY_CALL(buffer, get_address(buffer, out_address));
}
