/* The client's side of the command rings, and its record of each command until that has completed. */
#ifndef CUKIT_CLIENT_LANES_H
#define CUKIT_CLIENT_LANES_H

#include "client/handles.h"
#include "client/stripes.h"
#include "wire/memory.h"

typedef struct connection connection;
typedef struct allocation allocation;

/* A command's number in its lane. The wire carries the low 32 bits. 0 is no command. */
typedef uint64_t ticket;

typedef enum access_mode {
    ACCESS_READ = 1,
    ACCESS_OVERWRITE = 2,
    ACCESS_UPDATE = ACCESS_READ | ACCESS_OVERWRITE, /* as a kernel's pointer, which may do either */
    ACCESS_SCATTER = ACCESS_OVERWRITE | 4 /* overwrites its lines, and keeps the gaps between them */
} access_mode;

typedef struct memory_access {
    allocation *memory;
    byte_range range;
    access_mode mode;
    stripes lines; /* where the range has gaps, which are ordered with it but not spoiled */
    object *kept;  /* in an operation's own copy: the memory's keeper */
} memory_access;

/* An access to these lines of a range, or to all of it if they are {0}. */
static inline memory_access access_to_lines(allocation *memory, byte_range range, stripes lines,
                                            access_mode mode) {
    return (memory_access){memory, range,
                           lines.pitch_bytes && mode == ACCESS_OVERWRITE ? ACCESS_SCATTER : mode, lines};
}

enum { LANE_DEPTH = 1024, INLINE_ACCESSES = 4 };

typedef struct operation {
    uint64_t serial; /* its place among the commands of all lanes */
    wire_command *command;
    uint64_t ring_end;       /* counted from the lane's first byte ever */
    object *subject;         /* the kernel or timer, kept alive until it has completed */
    const char *kernel_name; /* NULL unless it is a launch */
    memory_access *accesses;
    uint32_t access_count;
    uint32_t watchers; /* how many could come to wait for it; at none, its command becomes WIRE_QUIET */
    uint32_t timeout_ms;
    bool can_stop;        /* at the end of a slice */
    bool is_held;         /* its caller has yet to take the result out of the ring */
    failure *failed;      /* why it did not run, or not to its end */
    failure *stop_reason; /* why it has been asked to stop */
    memory_access inline_accesses[INLINE_ACCESSES];
} operation;

typedef struct lane {
    unsigned index;
    wire_lane *shared;
    ticket submitted, completed, retired;
    uint64_t ring_head, ring_tail;
    operation *operations; /* LANE_DEPTH of them, by ticket */

    pthread_t last_caller;
    ticket last_slow; /* the last that could take long: anything but a small upload that waits for nothing */

    ticket timed;         /* the operation whose time is running */
    uint64_t deadline_ns; /* and when it is up */
} lane;

static inline operation *lane_operation(const lane *self, ticket number) {
    return &self->operations[number % LANE_DEPTH];
}

void lanes_init(connection *on);
void lanes_free(connection *on);

/* Reads how far each lane has got, and lets go of what has completed. */
void lanes_poll(connection *on);

/* Waits a step for room for a command, if there is none. Returns whether there was. A failure fails the
 * connection. */
bool lane_make_room(connection *on, lane *self, size_t payload_bytes);

/* Waits until there is room, or the connection has failed. */
failure *lane_await_room(connection *on, lane *self, size_t payload_bytes);

/* Gives a blank command, with its blank operation, after lane_make_room. Nothing changes until it is
 * submitted, so it may be abandoned. The lock must be held from the one to the other. */
operation *lane_reserve(connection *on, lane *self, wire_command_kind kind, size_t payload_bytes);
ticket lane_submit(connection *on, lane *self);

/* Counts those who could wait for a command. Both ignore one that has completed. */
void lane_watch(lane *self, ticket number);
void lane_unwatch(lane *self, ticket number);

/* Waits until the command has completed, or the connection has failed. */
failure *lane_wait(connection *on, lane *self, ticket number);

/* The same for one command of each lane, or for all that have been submitted. */
failure *lanes_wait(connection *on, const ticket numbers[WIRE_LANES]);
failure *lanes_wait_all(connection *on);

#endif
