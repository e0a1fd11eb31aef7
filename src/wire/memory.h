/* The memory that a client and its worker share: a ring of commands for each lane, and staging slots. Its
 * layout is the same in 32- and 64-bit processes.
 *
 * A lane runs its commands in order. They are numbered from WIRE_FIRST_COUNT + 1, modulo 2^32. The client
 * reuses a command's bytes once it has completed, so the worker and the device use them in place. */
#ifndef CUKIT_WIRE_MEMORY_H
#define CUKIT_WIRE_MEMORY_H

#include "kernels/include/cukit/parameter.h"
#include "wire/bell.h"

#include <stdalign.h>

enum {
    WIRE_WORK_LANES = 8,
    WIRE_LANES_PER_DIRECTION = 2, /* for the chunks of large transfers */
    WIRE_FIRST_UPLOAD_LANE = WIRE_WORK_LANES,
    WIRE_FIRST_DOWNLOAD_LANE = WIRE_FIRST_UPLOAD_LANE + WIRE_LANES_PER_DIRECTION,
    WIRE_LANES = WIRE_FIRST_DOWNLOAD_LANE + WIRE_LANES_PER_DIRECTION,

    WIRE_LINE_BYTES = 64,
    WIRE_RING_BYTES = 512 << 10,
    WIRE_INLINE_BYTES = 64 << 10, /* the most data that travels inside a command */
    WIRE_SLOT_BYTES = 2 << 20,
    WIRE_SLOTS = 28,
    WIRE_CAUSE_BYTES = 2048
};

/* Counts start just short of wrapping, so that every run passes the wrap. */
#define WIRE_FIRST_COUNT (UINT32_MAX - 100)

static inline bool wire_count_reached(uint32_t count, uint32_t target) {
    return (int32_t)(count - target) >= 0;
}

typedef enum wire_command_kind {
    WIRE_WRAP, /* not counted: the next command is at the start of the ring */
    WIRE_UPLOAD,
    WIRE_DOWNLOAD,
    WIRE_COPY,
    WIRE_FILL,
    WIRE_LAUNCH,
    WIRE_ROUTINE,
    WIRE_STAMP,
    WIRE_ELAPSED
} wire_command_kind;

/* A command's flags, which change after it has been submitted. */
enum {
    WIRE_STARTED = 1, /* the worker has taken it up */
    WIRE_QUIET = 2,   /* nothing will wait for it alone, so a later command's completion may stand for it */
    WIRE_STOP = 4,    /* do not start it, or stop it at the end of a slice */
    WIRE_SKIP = 8,    /* the client has dealt with its failure: complete it without running it */
    WIRE_BRIEF = 16,  /* one of cukit's own kernels or routines, on little data: it keeps nobody waiting */
    WIRE_USERS = 32   /* the user's kernel or extension, which may take any time */
};

typedef struct wire_copy {
    uint64_t to, from; /* the host's side is an offset in wire_memory */
    uint64_t size_bytes;
} wire_copy;

typedef struct wire_fill {
    uint64_t address, size_bytes;
    uint8_t pattern[16];
    uint64_t pattern_bytes;
} wire_fill;

/* Its payload is the arguments, laid out as backend_launch says. */
typedef struct wire_launch {
    uint64_t kernel;
    uint64_t resume_address; /* of a yielding kernel's cukit_resume_header, else 0 */
    uint32_t grid[3], block[3], shared_bytes;
    uint32_t slice_ms;        /* 0 runs all blocks at once */
    uint32_t may_begin_early; /* as in backend_launch */
    uint32_t wire_pointers;   /* a bit for each 8 bytes of the arguments that are an offset in wire_memory */
} wire_launch;

/* Its payload is the addresses of its memory, as uint64, then the arguments for its kind. */
typedef struct wire_routine {
    uint32_t kind, address_count;
    uint32_t wire_pointers; /* as in wire_launch */
} wire_routine;

typedef struct wire_timer {
    uint64_t start, stop; /* tokens */
} wire_timer;

typedef struct wire_command {
    alignas(WIRE_LINE_BYTES) uint32_t size_bytes; /* with the payload that follows, in whole lines */
    uint32_t kind;
    _Atomic uint32_t flags;
    uint32_t wait_lanes; /* a bit for each lane that must first complete the command in `wait_for` */
    union {
        wire_copy copy;
        wire_fill fill;
        wire_launch launch;
        wire_routine routine;
        uint64_t stamp;
        wire_timer elapsed; /* the worker leaves what the backend's elapsed_ms gives in the payload */
    };
    uint32_t wait_for[WIRE_LANES];
} wire_command;

/* Each writer has its own cache line. */
typedef struct wire_lane {
    alignas(WIRE_LINE_BYTES) _Atomic uint32_t submitted; /* by the client */
    alignas(WIRE_LINE_BYTES) _Atomic uint32_t completed; /* by the device */
    alignas(WIRE_LINE_BYTES) wire_bell bell;             /* rung when `completed` moves */
    alignas(WIRE_LINE_BYTES) _Atomic uint64_t
        progress; /* a launch's number << 32 | parts of CUKIT_PROGRESS_WHOLE */
    alignas(WIRE_LINE_BYTES) _Atomic uint32_t slices; /* by the device: how many have finished */
    alignas(16) cukit_resume_header resume;           /* as the last slice left it */
} wire_lane;

/* A worker's last words. */
typedef struct wire_fault {
    _Atomic int32_t status;
    int32_t lane; /* negative if it is not known */
    char cause[WIRE_CAUSE_BYTES];
} wire_fault;

typedef struct wire_memory {
    wire_bell worker_bell;
    _Atomic uint32_t crowding_jobs; /* large transfers whose threads need every processor */
    wire_lane lanes[WIRE_LANES];
    wire_fault fault;
    alignas(4096) uint8_t rings[WIRE_LANES][WIRE_RING_BYTES];
    uint8_t slots[WIRE_SLOTS][WIRE_SLOT_BYTES];
} wire_memory;

_Static_assert(sizeof(wire_command) == 2 * WIRE_LINE_BYTES, "the layout must not depend on the word size");

static inline uint8_t *wire_payload(wire_command *command) { return (uint8_t *)(command + 1); }

/* Whether the commands on other lanes that this one waits for have completed. */
static inline bool wire_command_is_ready(const wire_command *command, const wire_memory *memory) {
    uint32_t lanes = command->wait_lanes;
    for (unsigned lane = 0; lanes >> lane && lane < WIRE_LANES; lane++)
        if ((lanes >> lane & 1) &&
            !wire_count_reached(memory->lanes[lane].completed, command->wait_for[lane]))
            return false;
    return true;
}

#endif
