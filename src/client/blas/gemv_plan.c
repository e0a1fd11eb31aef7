#include "client/blas/gemv_plan.h"

#include "client/counts.h"

enum {
    WARP = 32,
    MOST_SHARE = 1 << 30,
    /* Blocks take about as long to meet as to make this many steps. */
    STEPS_PER_MEETING = 3,
    /* Lanes that cover a sector of the GPU's memory, a line of the host's cache, and a line of the GPU's. */
    SECTOR_LANES = 2,
    HOST_LINE_LANES = 4,
    LINE_LANES = 8
};

static uint32_t at_most(uint64_t count, uint32_t limit) { return count < limit ? (uint32_t)count : limit; }

/* The least that is `count` or more, within a block. */
static uint32_t power_of_two_for(uint64_t count) {
    uint32_t power = 1;
    while (power < count && power < GEMV_THREADS)
        power *= 2;
    return power;
}

static uint32_t pack_size(const gemv_problem *problem) { return GEMV_PACK_BYTES / problem->element_bytes; }

static uint64_t packs_in_line(const gemv_problem *problem) {
    return parts_in(problem->length, pack_size(problem));
}

/* What a block covers in one step. */
static uint32_t block_lines(const gemv_plan *self) { return GEMV_THREADS / self->lanes * self->lines; }

static uint32_t block_packs(const gemv_plan *self) { return self->lanes * self->packs; }

/* A line takes one step, if it can, unless that leaves a third of the lanes idle. */
static gemv_plan block_along(const gemv_problem *problem) {
    const uint64_t packs = packs_in_line(problem);
    /* Long lines of the widest type are quicker with more blocks at once than with more loads in each. */
    const bool is_heavy = pack_size(problem) == 1 && packs > (uint64_t)2 * GEMV_THREADS;
    gemv_plan self = {.lines = 4, .packs = packs <= (uint64_t)2 * WARP || is_heavy ? 1 : 2};
    self.lanes = power_of_two_for(parts_in(packs, self.packs));
    while (self.lanes > SECTOR_LANES &&
           3 * packs < 2 * parts_in(packs, block_packs(&self)) * block_packs(&self) &&
           problem->lines >= (uint64_t)2 * block_lines(&self) * problem->multiprocessors)
        self.lanes /= 2;
    while (problem->is_carried && self.lanes > 1 && block_lines(&self) < HOST_LINE_LANES * pack_size(problem))
        self.lanes /= 2;
    return self;
}

/* A small matrix goes to narrow tiles that each take a whole sum, and so does one that has enough wide tiles.
 * Any other has tiles a warp wide, whose sums will be shared. */
static gemv_plan block_across(const gemv_problem *problem) {
    const uint64_t packs = packs_in_line(problem), multiprocessors = problem->multiprocessors;
    gemv_plan self = {.lines = problem->lines <= 4 ? 4 : 8, .packs = 1};
    self.lanes =
        GEMV_THREADS / power_of_two_for(at_most(parts_in(problem->lines, (uint64_t)4 * self.lines), 64));
    while (self.lanes > (problem->is_carried ? HOST_LINE_LANES : SECTOR_LANES) &&
           4 * parts_in(packs, self.lanes) < multiprocessors)
        self.lanes /= 2;
    bool is_brief = problem->lines <= (uint64_t)2 * block_lines(&self);
    bool fills_device = self.lanes >= LINE_LANES && 4 * parts_in(packs, self.lanes) >= 3 * multiprocessors;
    if (!is_brief && !fills_device && !problem->is_carried) {
        self.lanes = WARP;
        /* Aligned loads keep memory busy with fewer in flight, and smaller steps divide more evenly. */
        if (problem->is_aligned && packs >= (uint64_t)4 * WARP && problem->lines > (uint64_t)2 * GEMV_THREADS)
            self.lines = 4;
    }
    self.lanes = at_most(packs, self.lanes);
    return self;
}

/* Sums are shared among as many blocks as run at once, where the tiles alone would leave the GPU short. */
static uint64_t count_splits(const gemv_problem *problem, const gemv_plan *self, uint32_t width,
                             uint64_t steps) {
    uint64_t enough_tiles = problem->is_along ? problem->multiprocessors / 2 : problem->multiprocessors;
    uint32_t width_packs = width / pack_size(problem);
    if (problem->is_carried || steps <= STEPS_PER_MEETING || self->tiles >= enough_tiles ||
        self->tiles > GEMV_MOST_SPLIT_TILES || width_packs > GEMV_THREADS)
        return 1;
    uint64_t blocks = (uint64_t)problem->multiprocessors * GEMV_BLOCKS_AT_ONCE(self->lines * self->packs);
    uint64_t splits = at_most(blocks, GEMV_PARTIAL_PACKS / width_packs) / self->tiles;
    return splits ? splits : 1;
}

gemv_plan gemv_plan_for(const gemv_problem *problem) {
    const bool is_along = problem->is_along;
    gemv_plan self = is_along ? block_along(problem) : block_across(problem);
    const uint32_t block_length = block_packs(&self) * pack_size(problem);
    const uint32_t width = is_along ? block_lines(&self) : block_length;
    const uint32_t step = is_along ? block_length : block_lines(&self);
    const uint64_t terms = is_along ? problem->length : problem->lines, steps = parts_in(terms, step);
    self.tiles = parts_in(is_along ? problem->lines : problem->length, width);
    self.share =
        step * at_most(parts_in(steps, count_splits(problem, &self, width, steps)), MOST_SHARE / step);
    self.splits = parts_in(terms, self.share);
    self.layout = problem->is_aligned ? GEMV_ALIGNED : self.lanes % WARP ? GEMV_ADJACENT : GEMV_WARP_APART;
    return self;
}
