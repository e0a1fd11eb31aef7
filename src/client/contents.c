/* Writing, reading, filling and copying buffers. */
#include "client/contents.h"

#include "client/buffer.h"
#include "client/order.h"
#include "client/transfer.h"
#include "client/types.h"

#include <cukit/buffer.h>

#include <string.h>

/* A range of a buffer that a call names. */
typedef struct span {
    buffer_object *of;
    byte_range range;
} span;

static failure *open_span(cukit_buffer handle, uint64_t first, uint64_t count, span *out_span) {
    failure *failed = handle_open(handle, &buffer_class, &out_span->of);
    if (!failed)
        failed = buffer_range(out_span->of, first, count, &out_span->range);
    return failed ? failed : device_check(out_span->of->base.owner);
}

static failure *open_target(cukit_buffer handle, uint64_t first, uint64_t count, span *out_span) {
    failure *failed = open_span(handle, first, count, out_span);
    if (!failed && !out_span->of->host_may_write)
        failed = buffer_refuse_fixed();
    return failed;
}

/* Ends a call that was to overwrite `target`. */
static failure *close_target(cukit_buffer handle, const span *target, writer by, failure *failed) {
    if (target->of)
        spoil_end_write((memory_access){target->of->memory, target->range, ACCESS_OVERWRITE}, by, failed);
    else
        buffer_refuse(handle, by, failed);
    object_release(target->of);
    return failed;
}

static failure *write_buffer(cukit_buffer handle, uint64_t first, const void *source, uint64_t count) {
    span target = {0};
    failure *failed = open_target(handle, first, count, &target);
    if (!failed && count)
        failed = source ? transfer_write(target.of->memory, target.range, source) : refuse_null("source");
    return close_target(handle, &target, BY_HOST, failed);
}

static failure *read_buffer(cukit_buffer handle, uint64_t first, void *out_destination, uint64_t count) {
    span source = {0};
    failure *failed = open_span(handle, first, count, &source);
    if (!failed && count)
        failed = out_destination ? transfer_read(source.of->memory, source.range, out_destination)
                                 : refuse_null("out_destination");
    object_release(source.of);
    return failed;
}

static void repeat(char *to, size_t size_bytes, const void *pattern, size_t pattern_bytes) {
    memcpy(to, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < size_bytes; done *= 2)
        memcpy(to + done, to, done < size_bytes - done ? done : size_bytes - done);
}

failure *contents_fill(allocation *memory, byte_range range, const void *value, unsigned value_bytes,
                       const allocation *bound_for) {
    memory_access access = {memory, range, ACCESS_OVERWRITE};
    work filling = {.owner = memory->base.owner,
                    .kind = WIRE_FILL,
                    .accesses = &access,
                    .access_count = 1,
                    .bound_for = bound_for};
    failure *failed = work_begin(&filling);
    if (failed)
        return work_end(&filling, failed);
    wire_fill command = {memory->address + range.begin, range.end - range.begin, {0}, value_bytes};
    memcpy(command.pattern, value, value_bytes);
    filling.reserved->command->fill = command;
    failed = work_submit(&filling, NULL);
    if (!failed && memory->backup)
        repeat(memory->backup + range.begin, (size_t)command.size_bytes, value, value_bytes);
    return work_end(&filling, failed);
}

static failure *fill_buffer(cukit_buffer handle, uint64_t first, const void *value, uint64_t count) {
    span target = {0};
    failure *failed = open_target(handle, first, count, &target);
    if (!failed && count)
        failed =
            value ? contents_fill(target.of->memory, target.range, value, type_bytes(target.of->type), NULL)
                  : refuse_null("value");
    return close_target(handle, &target, BY_HOST, failed);
}

static failure *copy_apart(allocation *to, byte_range to_range, allocation *from, byte_range from_range) {
    const memory_access accesses[] = {{from, from_range, ACCESS_READ}, {to, to_range, ACCESS_OVERWRITE}};
    work copying = {.owner = to->base.owner, .kind = WIRE_COPY, .accesses = accesses, .access_count = 2};
    failure *failed = work_begin(&copying);
    if (!failed) {
        copying.reserved->command->copy = (wire_copy){
            to->address + to_range.begin, from->address + from_range.begin, to_range.end - to_range.begin};
        failed = work_submit(&copying, NULL);
    }
    return work_end(&copying, failed);
}

static failure *copy(const span *target, const span *source) {
    allocation *to = target->of->memory, *from = source->of->memory;
    if (to != from || !ranges_overlap(target->range, source->range))
        return copy_apart(to, target->range, from, source->range);

    allocation *between = NULL;
    byte_range all = {0, source->range.end - source->range.begin};
    failure *failed = allocation_create(to->base.owner, all.end, &between);
    if (!failed)
        failed = copy_apart(between, all, from, source->range);
    if (!failed)
        failed = copy_apart(to, target->range, between, all);
    object_release(between);
    return failed;
}

static failure *check_copy(const buffer_object *to, const buffer_object *from) {
    if (to->base.owner != from->base.owner)
        return refuse(
            CUKIT_ERROR_WRONG_DEVICE,
            "the buffers belong to different open devices (%s and %s). Read the one, and write the other.",
            to->base.owner->info.id, from->base.owner->info.id);
    if (to->type != from->type)
        return refuse(
            CUKIT_ERROR_TYPE,
            "the source holds %s and the destination %s. A copy does not convert; use a kernel for that.",
            type_name(from->type), type_name(to->type));
    return NULL;
}

static failure *copy_buffer(cukit_buffer to, uint64_t to_first, cukit_buffer from, uint64_t from_first,
                            uint64_t count) {
    span target = {0}, source = {0};
    failure *failed = open_target(to, to_first, count, &target);
    if (!failed)
        failed = open_span(from, from_first, count, &source);
    if (!failed)
        failed = check_copy(target.of, source.of);
    if (!failed && count)
        failed = copy(&target, &source);
    object_release(source.of);
    return close_target(to, &target, BY_DEVICE, failed);
}

cukit_status cukit_buffer_write(cukit_buffer buffer, uint64_t first, const void *source, uint64_t count) {
    return LIBRARY_CALL(buffer, write_buffer(buffer, first, source, count));
}

cukit_status cukit_buffer_read(cukit_buffer buffer, uint64_t first, void *out_destination, uint64_t count) {
    return LIBRARY_CALL(buffer, read_buffer(buffer, first, out_destination, count));
}

cukit_status cukit_buffer_fill(cukit_buffer buffer, uint64_t first, const void *value, uint64_t count) {
    return LIBRARY_CALL(buffer, fill_buffer(buffer, first, value, count));
}

cukit_status cukit_buffer_copy(cukit_buffer to, uint64_t to_first, cukit_buffer from, uint64_t from_first,
                               uint64_t count) {
    return LIBRARY_CALL(to, copy_buffer(to, to_first, from, from_first, count));
}
