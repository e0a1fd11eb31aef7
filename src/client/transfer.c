#include "client/transfer.h"

#include "client/counts.h"
#include "client/result.h"
#include "client/staging.h"
#include "os/processor.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Data in a command keeps its device address's place within this, so that both sides move as whole
       vectors. */
    VECTOR_BYTES = 16,
    SMALLEST_CHUNK_BYTES = 128 << 10,
    /* A transfer of n bytes has chunks of about the root of n times this. */
    CHUNK_SCALE_BYTES = 16 << 10,
    /* A read this large would not stay in the caller's cache anyway. */
    STREAMING_READ_BYTES = 2 << 20
};

typedef struct transfer {
    chunked_job job;
    wire_command_kind kind;
    uint64_t address, size_bytes;
    host_lines host;
    ticket last[WIRE_LANES];
} transfer;

wire_copy transfer_copy(const connection *on, wire_command_kind kind, uint64_t address, const uint8_t *shared,
                        uint64_t size_bytes) {
    uint64_t offset = (uint64_t)(shared - (const uint8_t *)on->memory);
    return kind == WIRE_UPLOAD ? (wire_copy){address, offset, size_bytes}
                               : (wire_copy){offset, address, size_bytes};
}

static uint64_t offset_of(const transfer *self, const chunk *piece) {
    return piece->index * self->job.chunk_bytes;
}

static size_t bytes_of(const transfer *self, const chunk *piece) {
    return (size_t)lesser(self->size_bytes - offset_of(self, piece), self->job.chunk_bytes);
}

/* A GPU reads from memory faster than from a core's cache. */
static void stage_chunk(const chunked_job *job, const chunk *piece) {
    const transfer *self = (const transfer *)job;
    host_lines_gather(&self->host, offset_of(self, piece), piece->staged, bytes_of(self, piece),
                      job->on->shares_host ? NULL : processor_copy_streaming);
}

static void finish_chunk(const chunked_job *job, const chunk *piece) {
    const transfer *self = (const transfer *)job;
    host_lines_scatter(&self->host, offset_of(self, piece), piece->staged, bytes_of(self, piece),
                       self->size_bytes >= STREAMING_READ_BYTES ? processor_copy_streaming : NULL);
}

/* Chunks take turns among lanes, so that the bus is busy with one while another signals its completion. */
static failure *submit_chunk(chunked_job *job, chunk *piece) {
    transfer *self = (transfer *)job;
    unsigned first = self->kind == WIRE_UPLOAD ? WIRE_FIRST_UPLOAD_LANE : WIRE_FIRST_DOWNLOAD_LANE;
    lane *in = &job->on->lanes[first + piece->index % WIRE_LANES_PER_DIRECTION];
    failure *failed = lane_await_room(job->on, in, 0);
    if (failed)
        return failed;
    operation *next = lane_reserve(job->on, in, self->kind, 0);
    next->watchers = 1;
    next->command->copy = transfer_copy(job->on, self->kind, self->address + offset_of(self, piece),
                                        piece->staged, bytes_of(self, piece));
    piece->last_lane = in;
    piece->last = self->last[in->index] = lane_submit(job->on, in);
    return NULL;
}

/* Each chunk has a cost, and the first or last is copied while the bus is idle. Their sum is least when the
 * size of a chunk grows with the root of the whole. */
static uint32_t chunk_bytes_for(uint64_t size_bytes, uint32_t most_bytes) {
    uint64_t chunk_bytes = SMALLEST_CHUNK_BYTES;
    while (chunk_bytes < most_bytes && 2 * chunk_bytes * chunk_bytes / CHUNK_SCALE_BYTES <= size_bytes)
        chunk_bytes *= 2;
    return (uint32_t)chunk_bytes;
}

static failure *move_in_chunks(connection *on, transfer *self) {
    /* A read leaves its chunks room to move along their slots. */
    uint32_t chunk_bytes =
        chunk_bytes_for(self->size_bytes, self->kind == WIRE_UPLOAD ? WIRE_SLOT_BYTES : WIRE_SLOT_BYTES / 2);
    uint64_t chunk_count = parts_in(self->size_bytes, chunk_bytes);
    self->job = (chunked_job){.on = on,
                              .chunk_count = chunk_count,
                              .chunk_bytes = chunk_bytes,
                              .most_threads = (unsigned)lesser(chunk_count, staging_thread_count()),
                              .stage = self->kind == WIRE_UPLOAD ? stage_chunk : NULL,
                              .submit = submit_chunk,
                              .finish = self->kind == WIRE_UPLOAD ? NULL : finish_chunk};
    return staging_run(&self->job);
}

failure *transfer_upload(connection *on, uint64_t address, const void *source, uint64_t size_bytes) {
    transfer self = {
        .kind = WIRE_UPLOAD, .address = address, .size_bytes = size_bytes, .host = {(void *)source}};
    failure *failed = move_in_chunks(on, &self);
    return failed ? failed : lanes_wait(on, self.last);
}

static uint64_t size_of(const memory_access *access) { return access->range.end - access->range.begin; }

static void back_up(const memory_access *access, const host_lines *source) {
    host_lines_gather(source, 0, access->memory->backup + access->range.begin, (size_t)size_of(access), NULL);
}

static failure *move_large(work *move, const host_lines *host) {
    const memory_access *access = move->accesses;
    failure *failed = work_hold(move);
    if (failed)
        return failed;
    transfer chunks = {.kind = move->kind,
                       .address = access->memory->address + access->range.begin,
                       .size_bytes = size_of(access),
                       .host = *host};
    failed = move_in_chunks(move->on, &chunks);
    /* Chunks keep nothing alive. Pooled memory needs no more than its hazards, but other memory would be
     * freed. */
    if (!failed && access->memory->keeper)
        failed = lanes_wait(move->on, chunks.last);
    else if (!failed && move->kind == WIRE_UPLOAD)
        work_record(move, chunks.last);
    if (!failed && move->kind == WIRE_UPLOAD && access->memory->backup) {
        library_unlock();
        back_up(access, host);
        library_lock();
    }
    work_let_go(move);
    /* Recovery may have been and gone while this thread was copying. */
    if (!failed)
        failed = connection_check(move->on);
    /* A write that stopped part of the way is no refusal: the earlier contents are gone. */
    if (failed && move->kind == WIRE_UPLOAD)
        marks_add(&access->memory->spoiled, access->range, failed, false);
    return failed;
}

/* Small data travels inside its command, in the same lane as the kernels around it. */
static failure *begin_small(work *move, uint8_t **out_data) {
    const memory_access *access = move->accesses;
    move->payload_bytes = (size_t)size_of(access) + VECTOR_BYTES;
    failure *failed = work_begin(move);
    if (failed)
        return failed;
    uint64_t address = access->memory->address + access->range.begin;
    *out_data = wire_payload(move->reserved->command) + address % VECTOR_BYTES;
    move->reserved->command->copy = transfer_copy(move->on, move->kind, address, *out_data, size_of(access));
    return NULL;
}

static failure *write_small(work *move, const host_lines *source) {
    uint8_t *data = NULL;
    failure *failed = begin_small(move, &data);
    if (failed)
        return failed;
    host_lines_gather(source, 0, data, (size_t)size_of(move->accesses), NULL);
    failed = work_submit(move, NULL);
    if (!failed && move->accesses->memory->backup)
        back_up(move->accesses, source);
    return failed;
}

static failure *read_small(work *move, const host_lines *destination) {
    uint8_t *data = NULL;
    failure *failed = begin_small(move, &data);
    if (!failed)
        failed = result_await(move, NULL, 0);
    if (!failed)
        host_lines_scatter(destination, 0, data, (size_t)size_of(move->accesses), NULL);
    return failed;
}

failure *transfer_write_lines(allocation *memory, byte_range range, const host_lines *source) {
    memory_access access = {memory, range, ACCESS_OVERWRITE};
    work move = {.owner = memory->base.owner, .kind = WIRE_UPLOAD, .accesses = &access, .access_count = 1};
    bool is_small = size_of(&access) <= WIRE_INLINE_BYTES;
    return work_end(&move, is_small ? write_small(&move, source) : move_large(&move, source));
}

failure *transfer_read_lines(allocation *memory, byte_range range, const host_lines *destination) {
    memory_access access = {memory, range, ACCESS_READ};
    work move = {.owner = memory->base.owner, .kind = WIRE_DOWNLOAD, .accesses = &access, .access_count = 1};
    bool is_small = size_of(&access) <= WIRE_INLINE_BYTES;
    return work_end(&move, is_small ? read_small(&move, destination) : move_large(&move, destination));
}

failure *transfer_write(allocation *memory, byte_range range, const void *source) {
    return transfer_write_lines(memory, range, &(host_lines){(void *)source});
}

failure *transfer_read(allocation *memory, byte_range range, void *out_destination) {
    return transfer_read_lines(memory, range, &(host_lines){out_destination});
}
