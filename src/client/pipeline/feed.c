/* Carries host arrays through a pipeline. A batch's upload, work and download follow one another in one lane,
 * and the batches on other benches overlap with them.
 *
 * A small batch is one chunk, whose output comes back through the slot that its input left. A larger one has
 * several: they upload its parts, and from the last of those on they download them. */
#include "client/counts.h"
#include "client/order.h"
#include "client/pipeline/pipeline.h"
#include "client/staging.h"
#include "client/transfer.h"
#include "client/types.h"
#include "os/processor.h"

enum {
    SMALLEST_BATCH_BYTES = 512 << 10,
    THREADS_PER_BATCH_SLOT = 3, /* so that the threads' slots hold several batches at once */
    CPU_BATCH_BYTES = 1 << 20,
    FEWEST_BATCHES = 16,
    SHARE_BYTES = 64 << 10 /* of a lone chunk, for each thread */
};

typedef struct feeding {
    chunked_job job;
    pipeline_object *of;
    const run_span *span;
    const cukit_array *inputs;
    uint8_t *output;
    uint64_t batch_items;
    uint64_t uploads, downloads; /* the most that a batch has */
    array last;                  /* that the latest batch wrote */
} feeding;

/* A batch's items within the run. On the device, its inputs lie one after another. */
typedef struct portion {
    bench *on;
    uint64_t first, count, first_out, count_out;
    uint64_t input_bytes, output_bytes; /* the former of each input */
} portion;

static uint64_t item_bytes(const pipeline_object *of, layout items) {
    return item_elements(of, items) * type_bytes(items.type);
}

static portion portion_of(const feeding *self, uint64_t number) {
    const run_span *span = self->span;
    portion its = {&self->of->benches[number % BENCHES], number * self->batch_items};
    its.count = lesser(self->batch_items, span->count - its.first);
    its.input_bytes = its.count * item_bytes(self->of, self->of->input);
    if (self->of->average.step_end)
        return its;
    its.first_out = pipeline_items_out(self->of, span->first + its.first) - span->first_out;
    its.count_out =
        pipeline_items_out(self->of, span->first + its.first + its.count) - span->first_out - its.first_out;
    its.output_bytes = its.count_out * item_bytes(self->of, pipeline_output(self->of));
    return its;
}

/* Some of the `total` items in a host array. */
static host_lines lines_of(const pipeline_object *of, const void *all, layout items, bool is_interleaved,
                           uint64_t first, uint64_t count, uint64_t total) {
    uint64_t sample_bytes = type_bytes(items.type);
    if (!layout_is_stream(items) || is_interleaved || count == total)
        return (host_lines){(uint8_t *)all + first * item_bytes(of, items)};
    return (host_lines){(uint8_t *)all + first * sample_bytes, count * sample_bytes,
                        (int64_t)(total * sample_bytes)};
}

static host_lines input_lines(const feeding *self, const portion *its, uint64_t which) {
    return lines_of(self->of, self->inputs[which].data, self->of->input, self->of->is_interleaved, its->first,
                    its->count, self->span->count);
}

static failure *prepare_bench(const feeding *self, const portion *its) {
    const pipeline_object *of = self->of;
    cukit_type type = pipeline_output(of).type;
    /* Room for the largest output at once, so that it never has to grow. */
    failure *failed =
        array_reserve(&its->on->output, of->base.owner, type, pipeline_most_out(of, its->count));
    return failed ? failed
                  : array_reserve(&its->on->input, of->base.owner, of->input.type,
                                  its->count * item_elements(of, of->input) * of->input_count);
}

static failure *compute(feeding *self, const portion *its) {
    pipeline_object *of = self->of;
    batch next = {its->on, .first = self->span->first + its->first, .count = its->count,
                  .destination = pipeline_part(of, &its->on->output, pipeline_output(of), false, 0,
                                               its->count_out, its->count_out)};
    uint64_t each = its->count * item_elements(of, of->input);
    for (uint32_t i = 0; i < of->input_count; i++) {
        array one = array_dense_part(&its->on->input, i * each, each);
        next.inputs[i] = pipeline_part(of, &one, of->input, of->is_interleaved, 0, its->count, its->count);
    }
    return pipeline_run_batch(of, &next, &self->last);
}

/* What one chunk does: a range of its batch's input, and one of its output. */
typedef struct errand {
    portion batch;
    byte_range up, down;
    bool is_first, computes;
} errand;

static byte_range nth_part(const feeding *self, uint64_t part, uint64_t size_bytes) {
    uint64_t each = self->job.chunk_bytes;
    return (byte_range){lesser(part * each, size_bytes), lesser((part + 1) * each, size_bytes)};
}

static errand errand_of(const feeding *self, const chunk *piece) {
    uint64_t per_batch = self->uploads + self->downloads - 1, part = piece->index % per_batch;
    errand its = {portion_of(self, piece->index / per_batch), .is_first = part == 0,
                  .computes = part == self->uploads - 1};
    its.up = nth_part(self, part, its.batch.input_bytes * self->of->input_count);
    if (part >= self->uploads - 1)
        its.down = nth_part(self, part - (self->uploads - 1), its.batch.output_bytes);
    return its;
}

/* Narrows a chunk's range to the share that this thread copies. */
static byte_range share_of(byte_range whole, byte_range share) {
    return (byte_range){lesser(whole.begin + share.begin, whole.end),
                        lesser(whole.begin + share.end, whole.end)};
}

static void stage_chunk(const chunked_job *job, const chunk *piece) {
    const feeding *self = (const feeding *)job;
    const errand its = errand_of(self, piece);
    const byte_range share = share_of(its.up, piece->share);
    for (uint64_t at = share.begin, each = its.batch.input_bytes; at < share.end;) {
        host_lines from = input_lines(self, &its.batch, at / each);
        uint64_t size_bytes = lesser(share.end - at, each - at % each);
        host_lines_gather(&from, at % each, piece->staged + (at - its.up.begin), (size_t)size_bytes,
                          job->on->shares_host ? NULL : processor_copy_streaming);
        at += size_bytes;
    }
}

static void finish_chunk(const chunked_job *job, const chunk *piece) {
    const feeding *self = (const feeding *)job;
    const errand its = errand_of(self, piece);
    const byte_range share = share_of(its.down, piece->share);
    if (share.begin < share.end) {
        host_lines to = lines_of(self->of, self->output, pipeline_output(self->of), false,
                                 its.batch.first_out, its.batch.count_out, self->span->count_out);
        host_lines_scatter(&to, share.begin, piece->staged + piece->share.begin,
                           (size_t)(share.end - share.begin),
                           job->on->shares_host ? NULL : processor_copy_streaming);
    }
    self->of->chunks_done += piece->share.begin == 0;
}

static failure *move(feeding *self, chunk *piece, wire_command_kind kind, const bench *on,
                     memory_access moved) {
    const memory_access accesses[] = {moved, array_access(&on->turn, ACCESS_UPDATE)};
    work moving = {.owner = self->of->base.owner,
                   .kind = kind,
                   .accesses = accesses,
                   .access_count = 2,
                   .on = object_share(self->job.on)};
    failure *failed = work_begin(&moving);
    if (!failed) {
        moving.reserved->command->copy =
            transfer_copy(moving.on, kind, moved.memory->address + moved.range.begin, piece->staged,
                          moved.range.end - moved.range.begin);
        failed = work_submit(&moving, &piece->last);
    }
    if (!failed)
        piece->last_lane = moving.in;
    return work_end(&moving, failed);
}

static failure *check_not_cancelled(const feeding *self) {
    if (self->of->cancellations + self->of->base.owner->cancellations == self->span->cancellations)
        return NULL;
    return failure_new(CUKIT_ERROR_CANCELLED,
                       "the pipeline's run was cancelled, so its output is incomplete.");
}

static failure *submit_chunk(chunked_job *job, chunk *piece) {
    feeding *self = (feeding *)job;
    const errand its = errand_of(self, piece);
    bench *on = its.batch.on;
    failure *failed = check_not_cancelled(self);
    if (!failed && its.is_first)
        failed = prepare_bench(self, &its.batch);
    if (!failed && its.up.begin < its.up.end)
        failed =
            move(self, piece, WIRE_UPLOAD, on, (memory_access){on->input.memory, its.up, ACCESS_OVERWRITE});
    if (!failed && its.computes)
        failed = compute(self, &its.batch);
    memory_access result = {on->output.memory, its.down, ACCESS_READ};
    /* A batch with no output still ends with a download, of one byte, which tells how it went. */
    if (its.computes && !its.batch.output_bytes && self->last.count)
        result = (memory_access){
            self->last.memory, {self->last.offset_bytes, self->last.offset_bytes + 1}, ACCESS_READ};
    if (!failed && result.range.begin < result.range.end)
        failed = move(self, piece, WIRE_DOWNLOAD, on, result);
    /* The slot is in use until the last command that this chunk did submit has completed. */
    if (piece->last)
        lane_watch(piece->last_lane, piece->last);
    return failed;
}

/* The first batch is staged, and the last copied out, while the bus is idle, so there should be many. But
 * each costs the worker several calls. On the CPU device, a batch stays in the caches. */
static uint64_t batch_bytes_for(const feeding *self, uint64_t total_bytes) {
    if (self->job.on->shares_host)
        return CPU_BATCH_BYTES;
    if (total_bytes <= WIRE_SLOT_BYTES)
        return WIRE_SLOT_BYTES;
    uint64_t share = total_bytes / FEWEST_BATCHES;
    uint64_t slots = parts_in(staging_thread_count(), THREADS_PER_BATCH_SLOT);
    return share < SMALLEST_BATCH_BYTES ? SMALLEST_BATCH_BYTES : lesser(share, slots * WIRE_SLOT_BYTES);
}

static void plan_chunks(feeding *self, uint64_t total_bytes) {
    const pipeline_object *of = self->of;
    uint64_t most_bytes = batch_bytes_for(self, total_bytes);
    self->batch_items = lesser(pipeline_batch_items(of, most_bytes), self->span->count);
    uint64_t up_bytes = self->batch_items * item_bytes(of, of->input) * of->input_count;
    uint64_t down_bytes = pipeline_most_out(of, self->batch_items) * type_bytes(pipeline_output(of).type);
    uint64_t larger_bytes = up_bytes > down_bytes ? up_bytes : down_bytes;
    uint64_t parts = parts_in(larger_bytes, lesser(most_bytes, WIRE_SLOT_BYTES));
    self->job.chunk_bytes = (uint32_t)(parts_in(larger_bytes, parts * WIRE_LINE_BYTES) * WIRE_LINE_BYTES);
    self->uploads = parts_in(up_bytes, self->job.chunk_bytes);
    self->downloads = down_bytes ? parts_in(down_bytes, self->job.chunk_bytes) : 1;
    self->job.chunk_count =
        parts_in(self->span->count, self->batch_items) * (self->uploads + self->downloads - 1);
    self->job.share_bytes = self->job.chunk_count == 1 && !self->job.on->shares_host ? SHARE_BYTES : 0;
    uint64_t copies =
        self->job.share_bytes ? parts_in(self->job.chunk_bytes, SHARE_BYTES) : self->job.chunk_count;
    self->job.most_threads = (unsigned)lesser(copies, staging_thread_count());
}

/* Slots and threads are taken only once other work has finished with the buffers that the stages use. The
 * ranges are empty, since only the stages know which of them they read. */
static failure *await_values(const pipeline_object *of) {
    memory_access accesses[MAX_NAMES];
    work waiting = {.owner = of->base.owner, .accesses = accesses};
    for (uint32_t i = 0; i < of->names.count; i++)
        if (of->arrays[i].memory)
            accesses[waiting.access_count++] = (memory_access){of->arrays[i].memory, {0, 0}, ACCESS_READ};
    return work_end(&waiting, work_await(&waiting));
}

static failure *feed_in_chunks(feeding *self, uint64_t total_bytes) {
    pipeline_object *of = self->of;
    failure *failed = await_values(of);
    if (!failed)
        failed = device_connect(of->base.owner, &self->job.on);
    if (failed)
        return failed;
    plan_chunks(self, total_bytes);
    for (bench *each = of->benches; each < of->benches + BENCHES; each++)
        marks_clear(&each->turn.memory->spoiled, ALL_BYTES);
    of->chunks_done = 0;
    of->chunk_count = self->job.chunk_count;
    failed = staging_run(&self->job);
    of->chunk_count = 0;
    for (bench *each = of->benches; each < of->benches + BENCHES && !failed; each++)
        failed = failure_share(marks_find(&each->turn.memory->spoiled, ALL_BYTES));
    if (!failed)
        failed = connection_check(self->job.on);
    object_release(self->job.on);
    return failed;
}

/* Small data travels inside its commands. */
static failure *feed_inline(feeding *self) {
    self->batch_items = self->span->count;
    const portion all = portion_of(self, 0);
    failure *failed = prepare_bench(self, &all);
    for (uint32_t i = 0; i < self->of->input_count && !failed; i++)
        failed =
            transfer_write(all.on->input.memory, (byte_range){i * all.input_bytes, (i + 1) * all.input_bytes},
                           self->inputs[i].data);
    if (!failed)
        failed = compute(self, &all);
    if (!failed && all.output_bytes)
        failed = transfer_read(all.on->output.memory, (byte_range){0, all.output_bytes}, self->output);
    return failed;
}

static failure *fetch_average(pipeline_object *self, void *out_values) {
    array *output = &self->benches[0].output;
    layout items = pipeline_output(self);
    failure *failed = array_reserve(output, self->base.owner, items.type, item_elements(self, items));
    if (!failed)
        failed = pipeline_run_ending(self, output);
    return failed ? failed
                  : transfer_read(output->memory, array_access(output, ACCESS_READ).range, out_values);
}

failure *pipeline_feed(pipeline_object *self, const run_span *span, const cukit_array *inputs,
                       void *out_values) {
    feeding feed = {
        {.is_ordered = true, .stage = stage_chunk, .submit = submit_chunk, .finish = finish_chunk},
        self,
        span,
        inputs,
        out_values};
    uint64_t input_bytes = span->count * item_bytes(self, self->input) * self->input_count;
    uint64_t output_bytes = pipeline_most_out(self, span->count) * type_bytes(pipeline_output(self).type);
    uint64_t total_bytes = input_bytes > output_bytes ? input_bytes : output_bytes;
    bool is_small =
        total_bytes <= WIRE_INLINE_BYTES && span->count <= pipeline_batch_items(self, WIRE_SLOT_BYTES);
    failure *failed = check_not_cancelled(&feed);
    if (!failed && span->count)
        failed = is_small ? feed_inline(&feed) : feed_in_chunks(&feed, total_bytes);
    return !failed && self->average.step_end && span->count_out ? fetch_average(self, out_values) : failed;
}
