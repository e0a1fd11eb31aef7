/* Requests and replies for whatever is slow or large. They travel on a stream beside the shared memory, each
 * as a wire_header and a body. Layouts are the same in 32- and 64-bit processes. */
#ifndef CUKIT_WIRE_MESSAGES_H
#define CUKIT_WIRE_MESSAGES_H

#include "kernels/include/cukit/parameter.h"
#include "wire/memory.h"

#include <cukit/device.h>

/* The worker's one argument. It refuses any other. The number changes with anything in src/wire. */
#define WIRE_VERSION CUKIT_VERSION "/2"

#define WIRE_MAX_BODY_BYTES (UINT32_C(1) << 30)

/* Request body -> reply body. A token is the worker's name for one of its objects. */
typedef enum wire_message_kind {
    WIRE_LIST,           /* nothing -> wire_listing */
    WIRE_OPEN,           /* a device's name -> cukit_device_info */
    WIRE_ALLOCATE,       /* uint64 size -> uint64 address */
    WIRE_FREE,           /* wire_block -> nothing */
    WIRE_SHARE,          /* wire_shared -> wire_shared */
    WIRE_UNSHARE,        /* wire_shared -> nothing */
    WIRE_COMPILE,        /* wire_compile -> image */
    WIRE_LOAD,           /* image -> wire_module */
    WIRE_UNLOAD,         /* uint64 token -> nothing */
    WIRE_LOAD_EXTENSION, /* the same two, for an extension's image */
    WIRE_UNLOAD_EXTENSION,
    WIRE_CREATE_TIMER,  /* nothing -> wire_timer */
    WIRE_DESTROY_TIMER, /* wire_timer -> nothing */
    WIRE_FLUSH_OUTPUT,  /* nothing -> nothing */
    WIRE_AWAIT_FREES,   /* nothing -> nothing, after all earlier frees and unloads */
    WIRE_PING,          /* nothing -> nothing */
    WIRE_REQUEST_KINDS,
    WIRE_HALTED /* from the worker, unasked: wire_halt */
} wire_message_kind;

typedef struct wire_header {
    uint32_t kind;
    uint32_t id;    /* pairs a reply with its request; 0 asks for none */
    int32_t status; /* if it is not CUKIT_OK, the reply's body is the message */
    uint32_t body_bytes;
} wire_header;

enum { WIRE_MAX_DEVICES = 65 };

/* Followed by the message for `status`, which says why GPUs are missing. */
typedef struct wire_listing {
    uint32_t count;
    int32_t status;
    cukit_device_info devices[WIRE_MAX_DEVICES];
} wire_listing;

typedef struct wire_block {
    uint64_t address, size_bytes;
} wire_block;

typedef struct wire_shared {
    uint64_t token; /* in a WIRE_SHARE request, the ticket from os_shared_offer */
    uint64_t address, size_bytes;
} wire_shared;

/* Followed by strings, each with its NUL: the host's working folder, the options, the source or its path, and
 * the kernels' names. */
typedef struct wire_compile {
    uint32_t is_file, is_extension, is_sliced, is_checked, kernel_count;
} wire_compile;

typedef struct wire_kernel {
    uint64_t token;
    uint32_t parameters_at, parameter_count; /* `_at` is an offset in the body */
    uint32_t max_threads_per_block, static_shared_bytes, registers, local_bytes;
    uint32_t can_slice, is_stateless;
} wire_kernel;

typedef struct wire_variable {
    uint64_t address, size_bytes;
    cukit_parameter type;
    uint32_t name_at, is_fixed, unused;
} wire_variable;

/* Followed by its kernels, its variables, and what their offsets point to. */
typedef struct wire_module {
    uint64_t token;
    uint32_t kernel_count, variable_count;
    uint32_t may_print, unused;
} wire_module;

/* A command has failed and the device still works. Its lane waits until the client sets WIRE_SKIP on it. The
 * header has the status, and the cause follows. */
typedef struct wire_halt {
    uint32_t lane, count;
} wire_halt;

#endif
