/* What cukit's own operations run on the device: built-in kernels, and routines of libraries. Both are
 * ordered by their accesses, are skipped if an input is spoiled, spoil their outputs if they fail, and clear
 * what they overwrite. The caller keeps the allocations alive, and may have to wait. */
#ifndef CUKIT_CLIENT_BUILT_IN_H
#define CUKIT_CLIENT_BUILT_IN_H

#include "client/host_lines.h"
#include "client/kernel.h"
#include "wire/routines.h"

#include <cukit/kernel.h>

/* A routine's input or output in the host's memory, of WIRE_INLINE_BYTES at most. It travels inside the
 * command, with no gaps, so it needs no transfer of its own. An output is waited for. */
typedef struct carried_data {
    const host_lines *host; /* NULL if there is none */
    size_t size_bytes;
    bool is_output;
    bool arrives_in_words; /* as result_await describes */
} carried_data;

typedef struct built_in_call {
    const memory_access *accesses;
    uint32_t access_count;
    const void *values;
    size_t value_bytes;
    const allocation *bound_for; /* as in `work` */
    bool may_begin_early;        /* a kernel that calls await_predecessor */
    carried_data carried;
} built_in_call;

/* Gives a kernel of one of the sources in kernels/embedded.h, with no new reference. It is compiled on first
 * use, and kept as long as the device. */
failure *built_in_kernel(device_object *owner, const char *source, const char *name,
                         kernel_object **out_kernel);

/* Has the device keep any object that cukit has made for itself, under an address that stands for it. Finding
 * one gives no new reference, or NULL. */
failure *built_in_keep(device_object *owner, const void *key, object *kept);
void *built_in_find(const device_object *owner, const void *key);

/* The kernel's parameters are a pointer for each access, then the values as one struct, if there are any. */
failure *built_in_launch(kernel_object *self, const cukit_launch *launch, const built_in_call *call);

/* The routine gets an address for each access, after that of a carried input or before that of a carried
 * output; and the values. `name` is static, and is for messages. */
failure *built_in_routine(device_object *owner, routine_kind kind, const char *name,
                          const built_in_call *call);

/* Releases the device's built-in objects. */
void built_ins_release(device_object *owner);

#endif
