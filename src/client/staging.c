#include "client/staging.h"

#include "client/counts.h"
#include "client/waiting.h"

#include <stdlib.h>

/* Each thread has a berth of two slots: it fills or empties one while the device has the other. Helpers keep
 * theirs, and callers share the rest, so that a transfer never waits for a larger one to end. */
enum { SLOTS_PER_BERTH = 2, BERTHS = WIRE_SLOTS / SLOTS_PER_BERTH, MAX_HELPERS = BERTHS - 3 };

/* A smaller job is over before the worker's sleeping and waking would pay. */
enum { CROWDING_BYTES = 4 << 20 };

/* Waking a helper takes as long as copying half a megabyte, so it waits this long for another job. */
#define HELPER_POLL_NS (500 * NS_PER_US)

typedef void chunk_step(const chunked_job *job, const chunk *piece);

typedef struct progress {
    list node; /* among the jobs, while it has chunks that nobody has taken */
    chunked_job *job;
    uint64_t next_chunk;
    _Atomic unsigned helpers;
    failure *failed;

    /* In an ordered job, a chunk that is staged before its turn is left for whoever submits the one before.
     */
    chunk *waiting[WIRE_SLOTS];
    _Atomic uint64_t submitted;
    bool is_submitting;

    /* If these are set, its chunks are only the shares of one step for this chunk. */
    const chunk *shared;
    chunk_step *step;
} progress;

typedef struct slot {
    chunk piece;        /* the latest, which the device may still be using */
    uint32_t free_from; /* where that ends */
    bool is_unfinished; /* and its job is still running */
} slot;

typedef struct berth {
    slot slots[SLOTS_PER_BERTH];
    unsigned turn;
    bool is_taken;
} berth;

typedef struct helper {
    struct staging *of;
    pthread_t thread;
    wire_bell bell;
    _Atomic bool is_wanted;
} helper;

typedef struct staging {
    connection *on;
    list jobs;
    helper helpers[MAX_HELPERS];
    unsigned helper_count, callers;
    berth berths[BERTHS];
} staging;

/* One processor is left for the worker, if there are enough. */
unsigned staging_thread_count(void) {
    const unsigned processors = wire_processor_count();
    return processors > MAX_HELPERS + 1 ? MAX_HELPERS + 1 : processors > 2 ? processors - 1 : processors;
}

static void record(progress *run, failure *failed) { run->failed = failure_first(run->failed, failed); }

static void run_with_helpers(staging *team, progress *run, unsigned threads, unsigned berth_index);

static uint64_t share_count(const chunked_job *job) { return parts_in(job->chunk_bytes, job->share_bytes); }

static void without_lock(chunk_step *step, const progress *run, const chunk *piece) {
    if (!step || run->failed)
        return;
    library_unlock();
    step(run->job, piece);
    library_lock();
}

static void take_step(staging *team, chunk_step *step, const progress *run, const chunk *piece) {
    if (!step || run->failed || !run->job->share_bytes) {
        without_lock(step, run, piece);
        return;
    }
    progress shares = {.job = run->job, .shared = piece, .step = step};
    run_with_helpers(team, &shares, run->job->most_threads, 0);
}

static void take_shares(progress *run) {
    while (run->next_chunk < share_count(run->job)) {
        chunk piece = *run->shared;
        piece.share.begin = run->next_chunk++ * run->job->share_bytes;
        if (piece.share.end > piece.share.begin + run->job->share_bytes)
            piece.share.end = piece.share.begin + run->job->share_bytes;
        without_lock(run->step, run, &piece);
    }
}

static void submit_in_order(progress *run, chunk *piece) {
    run->waiting[piece->index % WIRE_SLOTS] = piece;
    if (run->is_submitting)
        return;
    run->is_submitting = true;
    for (chunk **next; *(next = &run->waiting[run->submitted % WIRE_SLOTS]); run->submitted++) {
        if (!run->failed)
            record(run, run->job->submit(run->job, *next));
        *next = NULL;
    }
    run->is_submitting = false;
    library_notify();
}

static void await_submission(const progress *run, uint64_t index) {
    if (run->submitted > index)
        return;
    wire_poll poll = {0};
    library_unlock();
    while (run->submitted <= index &&
           wire_poll_step(&poll, run->job->on->shares_host ? WIRE_BRIEF_POLL_NS : WIRE_POLL_NS))
        continue;
    library_lock();
    while (run->submitted <= index)
        waiting_step(run->job->on, OS_FOREVER);
}

/* A chunk that an earlier job has left is only waited for. */
static void finish(staging *team, progress *run, slot *self) {
    chunk *piece = &self->piece;
    if (self->is_unfinished && run->job->is_ordered)
        await_submission(run, piece->index);
    if (piece->last)
        record(run, lane_wait(run->job->on, piece->last_lane, piece->last));
    take_step(team, self->is_unfinished ? run->job->finish : NULL, run, piece);
    piece->last = 0;
    self->is_unfinished = false;
}

/* A GPU writes half as fast to lines that a core still has in its cache, so chunks move along their slot. */
static uint32_t place_in(slot *self, const chunked_job *job) {
    bool fits = !job->on->shares_host && self->free_from + job->chunk_bytes <= WIRE_SLOT_BYTES;
    uint32_t place = fits ? self->free_from : 0;
    self->free_from = place + job->chunk_bytes;
    return place;
}

static bool has_chunks_left(const progress *run) {
    return !run->failed && run->next_chunk < run->job->chunk_count;
}

/* A chunk is taken only once its slot is free, so that it never keeps later ones waiting for long. */
static void take_chunks(progress *run, staging *team, unsigned berth_index) {
    chunked_job *job = run->job;
    berth *own = &team->berths[berth_index];
    for (; has_chunks_left(run); own->turn++) {
        unsigned which = own->turn % SLOTS_PER_BERTH;
        slot *next = &own->slots[which];
        finish(team, run, next);
        if (!has_chunks_left(run))
            break;
        next->piece =
            (chunk){run->next_chunk++,
                    job->on->memory->slots[berth_index * SLOTS_PER_BERTH + which] + place_in(next, job),
                    {0, job->chunk_bytes}};
        next->is_unfinished = job->finish;
        take_step(team, job->stage, run, &next->piece);
        if (job->is_ordered)
            submit_in_order(run, &next->piece);
        else
            record(run, job->submit(job, &next->piece));
    }
    list_remove(&run->node);
    for (unsigned i = 0; i < SLOTS_PER_BERTH; i++)
        if (own->slots[(own->turn + i) % SLOTS_PER_BERTH].is_unfinished)
            finish(team, run, &own->slots[(own->turn + i) % SLOTS_PER_BERTH]);
}

static void take_part(progress *run, staging *team, unsigned berth_index) {
    if (run->shared)
        take_shares(run);
    else
        take_chunks(run, team, berth_index);
    list_remove(&run->node);
}

static progress *job_for(const staging *self, unsigned helper_index) {
    for (list *node = self->jobs.next; node != &self->jobs; node = node->next) {
        progress *run = LIST_ITEM(node, progress, node);
        if (helper_index + 1 < run->job->most_threads)
            return run;
    }
    return NULL;
}

static void await_call(helper *self, uint64_t poll_ns) {
    self->is_wanted = false;
    library_unlock();
    wire_poll poll = {0};
    while (!self->is_wanted && wire_poll_step(&poll, poll_ns))
        continue;
    while (!self->is_wanted) {
        uint32_t listened = wire_bell_listen(&self->bell);
        if (!self->is_wanted)
            wire_bell_sleep(&self->bell, listened, OS_FOREVER);
    }
    library_lock();
}

static void *help(void *argument) {
    helper *self = argument;
    staging *team = self->of;
    unsigned index = (unsigned)(self - team->helpers);
    library_lock();
    while (!team->on->failed) {
        progress *run = job_for(team, index);
        if (!run) {
            await_call(self, team->on->shares_host ? WIRE_BRIEF_POLL_NS : HELPER_POLL_NS);
            continue;
        }
        run->helpers++;
        take_part(run, team, index);
        if (--run->helpers == 0)
            library_notify();
    }
    library_unlock();
    return NULL;
}

/* A helper that cannot be started only makes the job slower. */
static void start_helpers(staging *self, unsigned count) {
    while (self->helper_count < count && self->helper_count < MAX_HELPERS) {
        helper *added = &self->helpers[self->helper_count];
        added->of = self;
        if (os_thread_start(help, added, &added->thread) != 0)
            return;
        self->helper_count++;
    }
}

static void wake_helpers(staging *self, unsigned count) {
    count = count < self->helper_count ? count : self->helper_count;
    library_unlock();
    for (unsigned i = 0; i < count; i++) {
        self->helpers[i].is_wanted = true;
        wire_bell_ring(&self->helpers[i].bell);
    }
    library_lock();
}

static unsigned take_berth(staging *self) {
    for (;; library_wait(OS_FOREVER)) {
        for (unsigned index = MAX_HELPERS; index < BERTHS; index++) {
            if (!self->berths[index].is_taken) {
                self->berths[index].is_taken = true;
                return index;
            }
        }
    }
}

static void await_helpers(progress *run) {
    wire_poll poll = {0};
    library_unlock();
    while (run->helpers && wire_poll_step(&poll, WIRE_POLL_NS))
        continue;
    library_lock();
    while (run->helpers)
        waiting_step(run->job->on, OS_FOREVER);
}

static void run_with_helpers(staging *team, progress *run, unsigned threads, unsigned berth_index) {
    list_init(&run->node);
    if (threads > 1) {
        list_append(&team->jobs, &run->node);
        wake_helpers(team, threads - 1);
    }
    take_part(run, team, berth_index);
    await_helpers(run);
}

failure *staging_run(chunked_job *job) {
    connection *on = job->on;
    if (on->failed)
        return connection_check(on);
    if (!on->staging) {
        on->staging = calloc(1, sizeof *on->staging);
        if (!on->staging)
            return failure_no_memory();
        on->staging->on = on;
        list_init(&on->staging->jobs);
    }
    staging *self = on->staging;
    self->callers++;
    start_helpers(self, job->most_threads - 1);
    unsigned berth_index = take_berth(self);
    progress run = {.job = job};
    const bool crowds = !on->shares_host && job->most_threads >= wire_processor_count() &&
                        job->chunk_count * job->chunk_bytes >= CROWDING_BYTES;
    on->memory->crowding_jobs += crowds;
    run_with_helpers(self, &run, job->share_bytes ? 1 : job->most_threads, berth_index);
    on->memory->crowding_jobs -= crowds;
    self->berths[berth_index].is_taken = false;
    self->callers--;
    library_notify();
    return run.failed;
}

void staging_stop(connection *on) {
    staging *self = on->staging;
    if (!self)
        return;
    on->staging = NULL;
    while (self->callers)
        library_wait(OS_FOREVER);
    wake_helpers(self, MAX_HELPERS);
    library_unlock();
    for (unsigned i = 0; i < self->helper_count; i++)
        pthread_join(self->helpers[i].thread, NULL);
    library_lock();
    free(self);
}
