/* Checks the sizes of a formula's operands, and launches its kernel. */
#include "client/built_in.h"
#include "client/counts.h"
#include "client/formula/formula.h"
#include "client/types.h"
#include "kernels/include/cukit/formula_job.h"

/* A reduction is cut up by its shape alone, so that its bits do not depend on the machine's size. A GPU is
 * quickest with one wave of blocks, if the groups divide that evenly enough. */
enum {
    REDUCTION_BLOCKS = 2048,
    WAVE_BLOCKS = 512,
    FEWEST_WAVE_PARTS = 3,
    CPU_PART_VALUES = 1 << 15,
    WARP_THREADS = 32
};

/* Any large odd number spreads the time over all 64 bits. */
#define TAG_MIXER UINT64_C(0xD6E8FEB86659FD93)

_Static_assert((int)FORMULA_SUM == CUKIT_SUM && (int)FORMULA_ARGMAX == CUKIT_ARGMAX, "the lists must agree");

typedef struct launching {
    kernel_object *kernel;
    memory_access accesses[MAX_NAMES + 2];
    uint32_t access_count, operand_count;
    const allocation *bound_for;
    struct {
        formula_job job;
        formula_operand operands[MAX_NAMES];
    } values;
} launching;

static failure *check_count(const char *name, const array *given, const char *subscript, uint64_t needed,
                            bool is_exact) {
    if (is_exact ? given->count == needed : given->count >= needed)
        return NULL;
    return refuse(CUKIT_ERROR_SHAPE,
                  "`%s` has %" PRIu64 " elements, and %s[%s] needs %s%" PRIu64 ": one for each %s.", name,
                  given->count, name, subscript, is_exact ? "" : "at least ", needed, subscript);
}

static failure *check_operand(const formula_call *call, const name_uses *uses, unsigned which,
                              const char *name) {
    const array *given = &call->operands[which], *result = &call->result;
    uint32_t bit = 1u << which;
    failure *failed = uses->whole & bit ? array_check_order(given, name) : NULL;
    if (!failed && (uses->whole & bit) && given->kind == ARRAY_BUFFER &&
        given->count != call->rows * call->columns)
        failed = refuse(CUKIT_ERROR_SHAPE,
                        "`%s` has %" PRIu64 " elements, and the shape is %" PRIu64 " x %" PRIu64
                        ". For a vector along rows or columns, write %s[column] or %s[row].",
                        name, given->count, call->rows, call->columns, name, name);
    if (!failed && (uses->whole & bit) && given->columns && given->columns != call->columns &&
        call->rows > 1 && call->columns > 1)
        failed = refuse(CUKIT_ERROR_SHAPE,
                        "`%s` is a %" PRIu64 " x %" PRIu64 " matrix, and the shape is %" PRIu64 " x %" PRIu64
                        ". Transpose it, or pass a view of that shape.",
                        name, given->count / given->columns, given->columns, call->rows, call->columns);
    if (!failed && (uses->by_row & bit))
        failed =
            check_count(name, given, "row", call->first_row + call->rows, call->extent != EXTENT_MORE_ROWS);
    if (!failed && (uses->by_column & bit))
        failed = check_count(name, given, "column", call->first_column + call->columns,
                             call->extent != EXTENT_MORE_COLUMNS);
    if (!failed && (uses->by_channel & bit))
        failed = check_count(name, given, "channel", call->channels ? call->channels : 1, true);
    bool is_in_place = given->offset_bytes == result->offset_bytes && !(uses->subscripted & bit) &&
                       type_bytes(given->type) == type_bytes(result->type) && !call->reduction;
    if (!failed && arrays_overlap(given, result) && !is_in_place)
        failed = refuse(CUKIT_ERROR_VALUE,
                        "`result` overlaps `%s`, so elements would be read after they were overwritten. Use "
                        "another buffer for the result.",
                        name);
    return failed;
}

static failure *gather(launching *self, const formula_object *of, const name_uses *uses,
                       const formula_call *call) {
    for (unsigned i = 0; i < of->names.count; i++) {
        if (!(uses->all >> i & 1))
            continue;
        failure *failed = check_operand(call, uses, i, of->names.items[i]);
        if (failed)
            return failed;
        const array *given = &call->operands[i];
        if (given->kind != ARRAY_NUMBER)
            self->accesses[self->access_count++] = array_access(given, ACCESS_READ);
        self->values.operands[self->operand_count++] = (formula_operand){
            given->number, (long long)given->count, (long long)given->pitch, (long long)given->hop};
    }
    self->accesses[self->access_count++] = array_access(&call->result, ACCESS_OVERWRITE);
    self->values.job = (formula_job){
        .count = (long long)(call->rows * call->columns),
        .columns = (long long)call->columns,
        .channels = call->channels ? (long long)call->channels : 1,
        .first_row = (long long)call->first_row,
        .first_column = (long long)call->first_column,
        .result_pitch = (long long)(call->result.kind == ARRAY_STRIDED ? call->result.pitch : call->columns)};
    return NULL;
}

static bool is_on_gpu(const launching *self) { return self->kernel->base.owner->info.is_gpu; }

static failure *launch(const launching *self, uint64_t blocks) {
    size_t operand_bytes = (self->operand_count ? self->operand_count : 1) * sizeof(formula_operand);
    return built_in_launch(
        self->kernel, &(cukit_launch){.grid = {blocks}, .block = {is_on_gpu(self) ? FORMULA_GPU_THREADS : 1}},
        &(built_in_call){self->accesses, self->access_count, &self->values,
                         sizeof(formula_job) + operand_bytes, self->bound_for,
                         formula_begins_early(self->kernel->base.owner)});
}

/* Sets how many threads of a block share a group, and gives how many groups a block takes. */
static uint64_t lay_out_block(launching *self, const formula_call *call, uint64_t length) {
    const bool is_down = call->is_down;
    if (!is_on_gpu(self))
        return is_down || length <= FORMULA_CPU_SHORT_ROW ? FORMULA_CPU_BATCH : 1;
    uint64_t width = 1, fewest_groups = 1;
    while (is_down && fewest_groups < WARP_THREADS && fewest_groups < (uint64_t)self->values.job.groups)
        fewest_groups *= 2;
    while (width * fewest_groups < FORMULA_GPU_THREADS && width * FORMULA_GPU_BATCH < length)
        width *= 2;
    self->values.job.width = (long long)width;
    if (formula_has_short_rows(self->kernel->base.owner, call))
        return (uint64_t)FORMULA_GPU_THREADS * FORMULA_GPU_SHORT_ROWS;
    return FORMULA_GPU_THREADS / width;
}

static failure *reduce(launching *self, const formula_call *call) {
    formula_job *job = &self->values.job;
    uint64_t groups = call->result.count, length = call->rows * call->columns / groups;
    job->groups = (long long)groups;
    job->length = (long long)length;
    uint64_t across = lay_out_block(self, call, length), blocks = parts_in(groups, across);
    uint64_t part_length =
        is_on_gpu(self) ? (uint64_t)job->width * FORMULA_GPU_BATCH : CPU_PART_VALUES / lesser(groups, across);
    const bool fits_wave = is_on_gpu(self) && WAVE_BLOCKS / blocks >= FEWEST_WAVE_PARTS;
    const uint64_t parts =
        lesser(parts_in(length, part_length), (fits_wave ? WAVE_BLOCKS : REDUCTION_BLOCKS) / blocks);
    if (parts <= 1) {
        job->parts = 1;
        self->accesses[self->access_count++] = array_access(&call->result, ACCESS_OVERWRITE);
        return launch(self, blocks);
    }

    static uint64_t launches;
    job->tag = (os_now_ns() + ++launches) * TAG_MIXER;
    job->parts = (long long)parts;
    array partials = {0};
    failure *failed = array_reserve(&partials, self->kernel->base.owner, CUKIT_U8,
                                    parts * groups * FORMULA_PARTIAL_BYTES + blocks * sizeof job->tag);
    self->accesses[self->access_count++] = array_access(&partials, ACCESS_OVERWRITE);
    if (!failed)
        failed = launch(self, blocks * parts);
    job->is_merging = true;
    self->accesses[self->access_count - 1].mode = ACCESS_READ;
    if (!failed && !is_on_gpu(self))
        failed = launch(self, blocks);
    array_release(&partials);
    return failed;
}

failure *formula_run(formula_object *self, const formula_call *call) {
    const formula_variant *variant = NULL;
    failure *failed = formula_variant_for(self, call, &variant);
    if (failed)
        return failed;
    launching running = {.kernel = variant->kernel, .bound_for = call->bound_for};
    failed = gather(&running, self, &variant->uses, call);
    if (failed || call->result.count == 0)
        return failed ? failed : device_check(self->base.owner);
    if (call->reduction)
        return reduce(&running, call);
    uint64_t tile = is_on_gpu(&running) ? FORMULA_GPU_THREADS * FORMULA_GPU_BATCH : FORMULA_CPU_TILE;
    return launch(&running, parts_in(call->rows * call->columns, tile));
}

failure *formula_run_built_in(device_object *owner, const formula_text *text, const formula_call *call) {
    formula_object *kept = object_share(built_in_find(owner, text));
    failure *failed = NULL;
    if (!kept) {
        failed = formula_read(owner, text, &kept);
        failed = failed ? failed : built_in_keep(owner, text, &kept->base);
    }
    if (!failed)
        failed = formula_run(kept, call);
    object_release(kept);
    return failed;
}
