#include "client/built_in.h"

#include "client/counts.h"
#include "client/grid.h"
#include "client/order.h"
#include "client/result.h"

#include <stdlib.h>
#include <string.h>

enum { BRIEF_BYTES = 32 << 20 };

typedef struct kept_object {
    list node; /* in the device's `built_ins` */
    const void *key;
    object *kept;
} kept_object;

/* With a name, the key is the source of several kernels. */
static void *find_kept(const device_object *owner, const void *key, const char *name) {
    for (list *node = owner->built_ins.next; node != &owner->built_ins; node = node->next) {
        const kept_object *each = LIST_ITEM(node, kept_object, node);
        if (each->key == key && (!name || strcmp(((kernel_object *)each->kept)->name, name) == 0))
            return each->kept;
    }
    return NULL;
}

void *built_in_find(const device_object *owner, const void *key) { return find_kept(owner, key, NULL); }

failure *built_in_keep(device_object *owner, const void *key, object *kept) {
    if (owner->is_closed)
        return failure_released();
    kept_object *added = malloc(sizeof *added);
    if (!added)
        return failure_no_memory();
    *added = (kept_object){.key = key, .kept = object_share(kept)};
    list_append(&owner->built_ins, &added->node);
    return NULL;
}

failure *built_in_kernel(device_object *owner, const char *source, const char *name,
                         kernel_object **out_kernel) {
    *out_kernel = find_kept(owner, source, name);
    if (*out_kernel)
        return NULL;
    kernel_object *made = NULL;
    failure *failed = kernel_create(owner, source, name, &made);
    if (!failed)
        failed = built_in_keep(owner, source, &made->base);
    *out_kernel = failed ? NULL : made;
    object_release(made);
    return failed;
}

void built_ins_release(device_object *owner) {
    for (list *node = owner->built_ins.next, *next; node != &owner->built_ins; node = next) {
        next = node->next;
        object_release(LIST_ITEM(node, kept_object, node)->kept);
        free(LIST_ITEM(node, kept_object, node));
    }
    list_init(&owner->built_ins);
}

/* cukit's own work on this much memory takes a GPU a fraction of a millisecond. */
static void note_if_brief(const work *running) {
    uint64_t size_bytes = 0;
    for (uint32_t i = 0; i < running->access_count; i++)
        size_bytes += running->accesses[i].range.end - running->accesses[i].range.begin;
    if (size_bytes <= BRIEF_BYTES)
        running->reserved->command->flags = WIRE_BRIEF;
}

static size_t carried_at(const built_in_call *call, size_t values_at) {
    return (size_t)parts_in(values_at + call->value_bytes, WIRE_LINE_BYTES) * WIRE_LINE_BYTES;
}

/* Begins the work, and writes its payload but for what is carried. */
static failure *begin(work *running, const char *name, const built_in_call *call, size_t values_at) {
    running->accesses = call->accesses;
    running->access_count = call->access_count;
    running->bound_for = call->bound_for;
    running->payload_bytes = carried_at(call, values_at) + call->carried.size_bytes;
    failure *failed = work_begin(running);
    if (failed)
        return failed;
    uint8_t *payload = wire_payload(running->reserved->command);
    uint64_t *addresses = (uint64_t *)payload + (call->carried.host && !call->carried.is_output);
    for (uint32_t i = 0; i < call->access_count; i++)
        addresses[i] = call->accesses[i].memory->address + call->accesses[i].range.begin;
    if (call->value_bytes)
        memcpy(payload + values_at, call->values, call->value_bytes);
    running->reserved->kernel_name = name;
    return NULL;
}

failure *built_in_launch(kernel_object *self, const cukit_launch *launch, const built_in_call *call) {
    work running = {.owner = self->base.owner,
                    .kind = WIRE_LAUNCH,
                    .accesses = call->accesses,
                    .access_count = call->access_count,
                    .subject = object_share(self)};
    wire_launch command = {0};
    failure *failed = grid_resolve(self, launch, &command);
    if (!failed && command.grid[0])
        failed = begin(&running, self->name, call, self->argument_bytes - call->value_bytes);
    if (!failed && command.grid[0]) {
        note_if_brief(&running);
        command.may_begin_early = call->may_begin_early;
        kernel_aim(self, launch, &command, running.reserved);
        failed = work_submit(&running, NULL);
    }
    failed = work_end(&running, failed);
    object_release(self);
    return failed;
}

static failure *submit_carrying(work *running, const built_in_call *call, size_t values_at) {
    const carried_data *carried = &call->carried;
    wire_command *command = running->reserved->command;
    uint8_t *data = wire_payload(command) + carried_at(call, values_at);
    const uint32_t place = carried->is_output ? call->access_count : 0;
    ((uint64_t *)wire_payload(command))[place] = (uint64_t)(data - (uint8_t *)running->on->memory);
    command->routine.wire_pointers = 1u << place;
    if (!carried->is_output) {
        host_lines_gather(carried->host, 0, data, carried->size_bytes, NULL);
        return work_submit(running, NULL);
    }
    failure *failed = result_await(running, carried->arrives_in_words ? data : NULL, carried->size_bytes);
    if (!failed)
        host_lines_scatter(carried->host, 0, data, carried->size_bytes, NULL);
    return failed;
}

failure *built_in_routine(device_object *owner, routine_kind kind, const char *name,
                          const built_in_call *call) {
    work running = {.owner = owner, .kind = WIRE_ROUTINE};
    const uint32_t address_count = call->access_count + (call->carried.host != NULL);
    const size_t values_at = address_count * sizeof(uint64_t);
    failure *failed = begin(&running, name, call, values_at);
    if (!failed) {
        running.reserved->command->routine = (wire_routine){kind, address_count};
        if (kind != ROUTINE_EXTENSION)
            note_if_brief(&running);
        /* A vendor's routine always ends, and may first take seconds to load. */
        running.reserved->timeout_ms = 0;
        failed =
            call->carried.host ? submit_carrying(&running, call, values_at) : work_submit(&running, NULL);
    }
    return work_end(&running, failed);
}
