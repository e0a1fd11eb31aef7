#include "worker/services.h"

#include "os/worker.h"

#include <stdlib.h>

typedef struct request {
    struct request *next;
    wire_header header;
    text body;
} request;

/* Requests in order of arrival, and the threads that answer them, which start as they are needed. */
typedef struct crew {
    pthread_cond_t has_work;
    request *first, *last;
    unsigned waiting, threads, idle_threads, max_threads;
} crew;

/* Freeing can wait for running kernels and compiling takes seconds, so each has a crew of its own. */
static crew general = {.has_work = PTHREAD_COND_INITIALIZER, .max_threads = 8};
static crew compiling = {.has_work = PTHREAD_COND_INITIALIZER};
static crew freeing = {.has_work = PTHREAD_COND_INITIALIZER, .max_threads = 1};
/* Shared memory has to be accepted in the order of its offers. */
static crew sharing = {.has_work = PTHREAD_COND_INITIALIZER, .max_threads = 1};
static pthread_mutex_t crews_lock = PTHREAD_MUTEX_INITIALIZER;

static bool serve_allocate(const text *body, text *out_reply, problem *out_problem) {
    uint64_t address = 0;
    bool done = worker.device->allocate(*(const uint64_t *)body->data, &address, out_problem);
    text_add_bytes(out_reply, &address, sizeof address);
    return done;
}

static bool serve_free(const text *body, text *out_reply, problem *out_problem) {
    (void)out_reply, (void)out_problem;
    const wire_block *block = (const wire_block *)body->data;
    worker.device->free(block->address, block->size_bytes);
    return true;
}

static bool serve_create_timer(const text *body, text *out_reply, problem *out_problem) {
    (void)body;
    void *start = NULL, *stop = NULL;
    if (!worker.device->create_stamp(&start, out_problem))
        return false;
    if (!worker.device->create_stamp(&stop, out_problem)) {
        worker.device->destroy_stamp(start);
        return false;
    }
    text_add_bytes(out_reply, &(wire_timer){(uintptr_t)start, (uintptr_t)stop}, sizeof(wire_timer));
    return true;
}

static bool serve_destroy_timer(const text *body, text *out_reply, problem *out_problem) {
    (void)out_reply, (void)out_problem;
    const wire_timer *timer = (const wire_timer *)body->data;
    worker.device->destroy_stamp((void *)(uintptr_t)timer->start);
    worker.device->destroy_stamp((void *)(uintptr_t)timer->stop);
    return true;
}

static bool serve_flush_output(const text *body, text *out_reply, problem *out_problem) {
    (void)body, (void)out_reply, (void)out_problem;
    worker.device->flush_output();
    return true;
}

static const struct {
    service *serve; /* NULL where reaching the request is all that is asked */
    crew *served_by;
} services[WIRE_REQUEST_KINDS] = {
    [WIRE_LIST] = {serve_list, &general},
    [WIRE_OPEN] = {serve_open, &general},
    [WIRE_ALLOCATE] = {serve_allocate, &general},
    [WIRE_FREE] = {serve_free, &freeing},
    [WIRE_SHARE] = {serve_share, &sharing},
    [WIRE_UNSHARE] = {serve_unshare, &freeing},
    [WIRE_COMPILE] = {serve_compile, &compiling},
    [WIRE_LOAD] = {serve_load, &compiling},
    [WIRE_UNLOAD] = {serve_unload, &freeing},
    [WIRE_LOAD_EXTENSION] = {serve_load_extension, &compiling},
    [WIRE_UNLOAD_EXTENSION] = {serve_unload_extension, &freeing},
    [WIRE_CREATE_TIMER] = {serve_create_timer, &general},
    [WIRE_DESTROY_TIMER] = {serve_destroy_timer, &freeing},
    [WIRE_FLUSH_OUTPUT] = {serve_flush_output, &general},
    [WIRE_AWAIT_FREES] = {NULL, &freeing},
    [WIRE_PING] = {NULL, &general},
};

static void answer(request *asked) {
    text reply = {0};
    problem trouble = {0};
    worker_hear_client();
    service *serve = services[asked->header.kind].serve;
    bool done = !serve || serve(&asked->body, &reply, &trouble);
    asked->header.status = done ? CUKIT_OK : trouble.status;
    if (asked->header.id)
        worker_send(asked->header, done ? &reply : &trouble.message);
    problem_free(&trouble);
    text_free(&reply);
    text_free(&asked->body);
    free(asked);
}

static void *work_in(void *argument) {
    crew *team = argument;
    pthread_mutex_lock(&crews_lock);
    for (;;) {
        team->idle_threads++;
        while (!team->first)
            pthread_cond_wait(&team->has_work, &crews_lock);
        team->idle_threads--;
        request *next = team->first;
        team->first = next->next;
        team->waiting--;
        pthread_mutex_unlock(&crews_lock);
        answer(next);
        pthread_mutex_lock(&crews_lock);
    }
    return NULL;
}

static void hand_over(crew *team, request *asked) {
    pthread_mutex_lock(&crews_lock);
    *(team->first ? &team->last->next : &team->first) = asked;
    team->last = asked;
    if (++team->waiting > team->idle_threads && team->threads < team->max_threads) {
        team->threads++;
        worker_start_thread(work_in, team);
    }
    pthread_mutex_unlock(&crews_lock);
    pthread_cond_signal(&team->has_work);
}

void services_run(void) {
    compiling.max_threads = os_processor_count() + 1;
    wire_header header;
    while (os_host_read(&header, sizeof header) && header.kind < WIRE_REQUEST_KINDS) {
        text body = {memory_new((size_t)header.body_bytes + 1, 1), header.body_bytes, header.body_bytes + 1};
        if (!os_host_read(body.data, body.size)) {
            text_free(&body);
            return;
        }
        request *asked = memory_new(1, sizeof *asked);
        *asked = (request){.header = header, .body = body};
        hand_over(services[header.kind].served_by, asked);
    }
}
