#include "client/device.h"

#include "client/buffer.h"
#include "client/built_in.h"
#include "client/log.h"
#include "client/requests.h"
#include "client/timer.h"

#include <stdlib.h>
#include <string.h>

/* A machine with many GPUs and no persistence daemon takes tens of seconds. */
#define START_TIMEOUT_NS (120 * NS_PER_S)

static list devices = {&devices, &devices};

static void destroy(object *base) {
    device_object *self = (device_object *)base;
    free(self->printed.bytes);
    failure_release(self->last_failure);
    free(self);
}

const object_class device_class = {"device", destroy};

failure *device_check(const device_object *self) {
    return self->is_closed ? failure_released() : connection_check(self->current);
}

failure *device_connect(const device_object *self, connection **out_connection) {
    failure *failed = device_check(self);
    if (!failed)
        *out_connection = object_share(self->current);
    return failed;
}

connection *device_connection_of(const device_object *self, uint64_t generation) {
    connection *on = self->current;
    return on && on->generation == generation && !on->failed ? on : NULL;
}

device_object *device_with_connection(const connection *on) {
    for (list *node = devices.next; node != &devices; node = node->next)
        if (LIST_ITEM(node, device_object, node)->current == on)
            return LIST_ITEM(node, device_object, node);
    return NULL;
}

failure *device_call(cukit_device handle, failure *(*act)(device_object *self, void *argument),
                     void *argument) {
    device_object *self = NULL;
    failure *failed = handle_open(handle, &device_class, &self);
    if (!failed)
        failed = act(self, argument);
    object_release(self);
    return failed;
}

failure *device_start_worker(const char *name, cukit_device_info *out_info, connection **out_connection) {
    connection *on = NULL;
    request *opening = NULL;
    failure *failed = connection_start(&on);
    if (failed)
        return failed;
    failed = request_start(on, WIRE_OPEN, name, strlen(name), &opening);
    if (!failed)
        failed = request_finish_into(opening, START_TIMEOUT_NS, out_info, sizeof *out_info);
    if (failed) {
        connection_stop(on);
        return failed;
    }
    on->shares_host = !out_info->is_gpu;
    *out_connection = on;
    return NULL;
}

static failure *create(const char *name, const cukit_device_options *options, device_object **out_device) {
    failure *failed = check_reserved(options->reserved, sizeof options->reserved, "cukit_device_options");
    if (!failed)
        failed = log_check();
    if (failed)
        return failed;
    device_object *self = *out_device = calloc(1, sizeof *self);
    if (!self)
        return failure_no_memory();
    object_init(&self->base, &device_class, NULL);
    list_init(&self->allocations);
    list_init(&self->exposed);
    list_init(&self->modules);
    list_init(&self->built_ins);
    list_init(&self->pool);
    failed = device_start_worker(name, &self->info, &self->current);
    if (failed)
        return failed;
    if (options->check && self->info.is_gpu) {
        connection_stop(self->current);
        return refuse(CUKIT_ERROR_VALUE,
                      "only the CPU device can check kernels, and this is %s. Open \"cpu\".", self->info.id);
    }
    self->checks_kernels = options->check != 0;
    self->current->printed = &self->printed;
    self->timeout_ms = options->timeout_ms;
    self->info.slice_ms =
        options->slice_ms || !self->info.has_watchdog ? options->slice_ms : DEFAULT_SLICE_MS;
    list_append(&devices, &self->node);
    log_line("opened %s (%s)", self->info.id, self->info.name);
    return NULL;
}

static failure *open_device(const char *name, const cukit_device_options *options, cukit_device *out_device) {
    static const cukit_device_options defaults;
    device_object *self = NULL;
    failure *failed = !out_device ? refuse_null("out_device")
                      : !name     ? refuse_null("name")
                                  : create(name, options ? options : &defaults, &self);
    if (failed)
        return handle_create(self, failed, out_device);
    failed = handle_create(object_share(self), NULL, out_device);
    if (failed)
        device_close(self);
    object_release(self);
    return failed;
}

static void remove_handle(object *owned, void *unused) {
    (void)unused;
    handle_remove(owned);
}

void device_close(device_object *self) {
    log_line("released %s", self->info.id);
    connection *on = self->current;
    self->is_closed = true;
    self->current = NULL;
    list_remove(&self->node);
    object_share(self);
    /* Failed first, so that nothing refers to an allocation that is about to go. */
    connection_fail(on, failure_released());
    if (self->replacement)
        connection_fail(self->replacement, failure_released());
    handles_visit(self, remove_handle, NULL);
    if (self->base.handle)
        handle_remove(&self->base);
    built_ins_release(self);
    pool_forget(self);
    connection_stop(on);
    object_release(self);
}

void devices_close_all(void) {
    while (!list_is_empty(&devices))
        device_close(LIST_ITEM(devices.next, device_object, node));
}

void devices_forget_all(void) {
    list_init(&devices);
    connections_forget_all();
}

/* The list may change during each wait, so it is walked afresh each time, by ascending generation. */
void devices_trim_all_like(const device_object *self) {
    for (uint64_t done = 0;;) {
        device_object *next = NULL;
        for (list *node = devices.next; node != &devices; node = node->next) {
            device_object *other = LIST_ITEM(node, device_object, node);
            uint64_t generation = other->current->generation;
            if (strcmp(other->info.id, self->info.id) == 0 && generation > done &&
                (!next || generation < next->current->generation))
                next = other;
        }
        if (!next)
            return;
        done = next->current->generation;
        object_share(next);
        failure_release(pool_trim(next));
        object_release(next);
    }
}

static failure *list_devices(cukit_device_info *out_infos, uint32_t capacity, uint32_t *out_count) {
    if (!out_count || (capacity && !out_infos))
        return refuse_null(out_count ? "out_infos" : "out_count");
    *out_count = 0;
    connection *on = NULL;
    request *listing = NULL;
    reply answer = {0};
    failure *failed = connection_start(&on);
    if (failed)
        return failed;
    failed = request_start(on, WIRE_LIST, NULL, 0, &listing);
    if (!failed)
        failed = request_finish(listing, START_TIMEOUT_NS, &answer);
    connection_stop(on);

    const wire_listing *found = (const wire_listing *)answer.bytes;
    if (!failed && (answer.size < sizeof *found || found->count > WIRE_MAX_DEVICES))
        failed = refuse_reply();
    if (!failed) {
        *out_count = found->count;
        for (uint32_t i = 0; i < found->count && i < capacity; i++)
            out_infos[i] = found->devices[i];
        if (found->status != CUKIT_OK)
            failed = refuse(found->status, "%s", (const char *)(found + 1));
    }
    free(answer.bytes);
    return failed;
}

static failure *get_info(device_object *self, void *out_info) {
    if (!out_info)
        return refuse_null("out_info");
    *(cukit_device_info *)out_info = self->info;
    return NULL;
}

static void count_handle(object *owned, void *context) {
    cukit_device_usage *usage = context;
    usage->buffers += owned->kind == &buffer_class || owned->kind == &strided_class;
    usage->kernels += owned->kind == &kernel_class;
    usage->timers += owned->kind == &timer_class;
}

static failure *get_usage(device_object *self, void *out_usage) {
    cukit_device_usage *usage = out_usage;
    if (!usage)
        return refuse_null("out_usage");
    connection *on = self->current;
    lanes_poll(on);
    *usage = (cukit_device_usage){.pooled_bytes = on->failed ? 0 : self->pooled_bytes,
                                  .staging_bytes = sizeof(wire_memory),
                                  .worker_process_id = on->failed ? 0 : os_worker_process_id(on->worker)};
    handles_visit(self, count_handle, usage);
    for (const lane *in = on->lanes; in < on->lanes + WIRE_LANES && !on->failed; in++)
        for (ticket number = in->completed + 1; number <= in->submitted; number++)
            usage->unfinished_launches += (lane_operation(in, number)->command->flags & WIRE_USERS) != 0;
    for (list *node = self->allocations.next; node != &self->allocations; node = node->next)
        usage->buffer_bytes += LIST_ITEM(node, allocation, node)->block_bytes;
    return NULL;
}

static failure *set_timeout(device_object *self, void *timeout_ms) {
    self->timeout_ms = *(const uint32_t *)timeout_ms;
    return NULL;
}

static failure *wait_for_all(device_object *self, void *unused) {
    (void)unused;
    connection *on = object_share(self->current);
    failure *failed = lanes_wait_all(on);
    if (!failed) {
        failed = on->unreported;
        on->unreported = NULL;
    }
    object_release(on);
    return failed;
}

static failure *trim(device_object *self, void *unused) {
    (void)unused;
    return pool_trim(self);
}

cukit_status cukit_device_open(const char *name, cukit_device *out_device) {
    return LIBRARY_CALL(0, open_device(name, NULL, out_device));
}

cukit_status cukit_device_open_with(const char *name, const cukit_device_options *options,
                                    cukit_device *out_device) {
    return LIBRARY_CALL(0, open_device(name, options, out_device));
}

cukit_status cukit_device_list(cukit_device_info *out_infos, uint32_t capacity, uint32_t *out_count) {
    return LIBRARY_CALL(0, list_devices(out_infos, capacity, out_count));
}

cukit_status cukit_device_get_info(cukit_device device, cukit_device_info *out_info) {
    return LIBRARY_CALL(device, device_call(device, get_info, out_info));
}

cukit_status cukit_device_get_usage(cukit_device device, cukit_device_usage *out_usage) {
    return LIBRARY_CALL(device, device_call(device, get_usage, out_usage));
}

cukit_status cukit_device_set_timeout(cukit_device device, uint32_t timeout_ms) {
    return LIBRARY_CALL(device, device_call(device, set_timeout, &timeout_ms));
}

cukit_status cukit_device_wait(cukit_device device) {
    return LIBRARY_CALL(device, device_call(device, wait_for_all, NULL));
}

cukit_status cukit_device_trim(cukit_device device) {
    return LIBRARY_CALL(device, device_call(device, trim, NULL));
}
