/* Launching kernels. */
#include "client/arguments.h"
#include "client/grid.h"
#include "client/order.h"
#include "wire/routines.h"

#include <stdlib.h>

enum { USUAL_ACCESSES = 16 };

typedef struct launching {
    kernel_object *of;
    bool is_indirect; /* it could follow pointers to other memory */
    wire_launch command;
    cukit_resume_argument resume;
    allocation *records; /* of a yielding kernel's threads */
    /* Each holds a reference to its memory. Those of the arguments come first. */
    memory_access *accesses;
    uint32_t access_count;
    memory_access usual_accesses[USUAL_ACCESSES];
} launching;

static failure *check_call(const kernel_object *self, const cukit_launch *launch, const cukit_arg *args,
                           uint32_t arg_count) {
    if (!launch || (arg_count && !args))
        return refuse_null(launch ? "args" : "launch");
    if (arg_count != self->argument_count)
        return refuse(CUKIT_ERROR_ARGUMENT_COUNT,
                      "kernel `%s` takes %" PRIu32 " arguments, and was given %" PRIu32
                      ". Pass one for each parameter%s.",
                      self->name, self->argument_count, arg_count,
                      self->record_bytes ? " but the cukit::resumable" : "");
    if (launch->flags & ~(uint32_t)CUKIT_LAUNCH_WHOLE)
        return refuse(CUKIT_ERROR_VALUE, "flags 0x%" PRIx32 " are not known. Use 0 or CUKIT_LAUNCH_WHOLE.",
                      launch->flags);
    return check_reserved(launch->reserved, sizeof launch->reserved, "cukit_launch");
}

static access_mode mode_of_variable(const module *code, uint32_t index) {
    return module_variable(code, index)->type.flags & PARAMETER_CONST ? ACCESS_READ : ACCESS_UPDATE;
}

/* Visits the memory that a kernel uses besides its arguments. */
static void visit_hidden(const launching *launch, void (*visit)(memory_access access, void *context),
                         void *context) {
    const kernel_object *self = launch->of;
    for (uint32_t i = 0; i < self->code->variable_count && !kernel_facts(self)->is_stateless; i++) {
        allocation *variable = &self->code->variables[i];
        if (module_variable(self->code, i)->is_fixed)
            continue;
        visit((memory_access){variable, {0, variable->size_bytes}, mode_of_variable(self->code, i)}, context);
    }
    const list *exposed = &self->base.owner->exposed;
    for (list *node = exposed->next; launch->is_indirect && node != exposed; node = node->next) {
        allocation *reachable = LIST_ITEM(node, allocation, exposed_node);
        visit((memory_access){reachable, {0, reachable->size_bytes}, ACCESS_UPDATE}, context);
    }
}

static void count_access(memory_access access, void *count) {
    (void)access;
    ++*(size_t *)count;
}

static void add_access(memory_access access, void *context) {
    launching *self = context;
    object_share(allocation_keeper(access.memory));
    self->accesses[self->access_count++] = access;
}

static void spoil_access(memory_access access, void *cause) {
    if (access.mode & ACCESS_OVERWRITE)
        allocation_refuse(access.memory, access.range, cause);
}

void kernel_refuse_hidden(kernel_object *of, failure *cause) {
    visit_hidden(&(launching){of, of->is_indirect}, spoil_access, cause);
}

static failure *gather_accesses(launching *self, const cukit_arg *args) {
    size_t most = self->of->argument_count + 1;
    visit_hidden(self, count_access, &most);
    self->accesses = most <= USUAL_ACCESSES ? self->usual_accesses : malloc(most * sizeof *self->accesses);
    if (!self->accesses)
        return failure_no_memory();
    failure *failed = arguments_check(self->of, args, self->accesses, &self->access_count);
    if (failed)
        return failed;
    uint32_t argument_accesses = self->access_count;
    visit_hidden(self, add_access, self);
    /* Such a kernel could store its arguments' addresses, for a later one to follow. */
    for (uint32_t i = 0; i < argument_accesses && self->is_indirect; i++)
        allocation_expose(self->accesses[i].memory);
    return NULL;
}

/* No threads is right for an empty array, and otherwise means that the size was forgotten. */
static failure *check_empty_launch(const launching *self) {
    for (uint32_t i = 0; i < self->access_count; i++)
        if (self->accesses[i].range.begin == self->accesses[i].range.end)
            return device_check(self->of->base.owner);
    return refuse(
        CUKIT_ERROR_LAUNCH_SHAPE,
        "kernel `%s` was given no threads, though none of its buffers is empty. Set .threads, or .grid and "
        ".block.",
        self->of->name);
}

static failure *make_records(launching *self) {
    const wire_launch *shape = &self->command;
    double bytes = CUKIT_RESUME_RECORDS_OFFSET;
    bytes += (double)self->of->record_bytes * shape->grid[0] * shape->grid[1] * shape->grid[2] *
             shape->block[0] * shape->block[1] * shape->block[2];
    uint64_t size_bytes = bytes < 0x1p53 ? (uint64_t)bytes : UINT64_MAX;
    failure *failed = allocation_create(self->of->base.owner, size_bytes, &self->records);
    if (!failed)
        add_access((memory_access){self->records, {0, size_bytes}, ACCESS_UPDATE}, self);
    return failed;
}

void kernel_aim(const kernel_object *self, const cukit_launch *launch, const wire_launch *command,
                operation *next) {
    const device_object *owner = self->base.owner;
    bool is_sliced =
        kernel_facts(self)->can_slice && !(launch->flags & CUKIT_LAUNCH_WHOLE) && owner->info.slice_ms;
    if (self->code->is_extension) {
        next->command->routine = (wire_routine){ROUTINE_EXTENSION, 1 + self->argument_count};
    } else {
        next->command->launch = *command;
        next->command->launch.kernel = kernel_facts(self)->token;
        next->command->launch.slice_ms = is_sliced ? owner->info.slice_ms : 0;
    }
    next->kernel_name = self->name;
    next->timeout_ms = launch->timeout_ms ? launch->timeout_ms : owner->timeout_ms;
    next->can_stop = is_sliced || command->resume_address;
}

static failure *submit(launching *self, const cukit_launch *launch, const cukit_arg *args) {
    kernel_object *of = self->of;
    device_object *owner = of->base.owner;
    const size_t head_words = of->code->is_extension ? 1 + of->argument_count : 0;
    work running = {.owner = owner,
                    .kind = head_words ? WIRE_ROUTINE : WIRE_LAUNCH,
                    .payload_bytes = head_words * sizeof(uint64_t) + of->argument_bytes,
                    .accesses = self->accesses,
                    .access_count = self->access_count,
                    .subject = &of->base,
                    .is_barrier = self->is_indirect};
    failure *failed = work_begin(&running);
    if (failed)
        return work_end(&running, failed);

    if (self->records) {
        self->resume.memory = self->command.resume_address = self->records->address;
        self->resume.slice_ns = (owner->info.slice_ms ? owner->info.slice_ms : DEFAULT_SLICE_MS) * NS_PER_MS;
    }
    kernel_aim(of, launch, &self->command, running.reserved);
    running.reserved->command->flags = WIRE_USERS;
    uint64_t *head = (uint64_t *)wire_payload(running.reserved->command);
    if (head_words) {
        head[0] = kernel_facts(of)->token;
        arguments_count_elements(of, args, self->accesses, head + 1);
    }
    arguments_pack(of, args, self->accesses, &self->resume, (uint8_t *)(head + head_words));
    return work_end(&running, work_submit(&running, NULL));
}

static failure *run(launching *self, const cukit_launch *launch, const cukit_arg *args) {
    failure *failed = grid_resolve(self->of, launch, &self->command);
    if (!failed)
        failed = gather_accesses(self, args);
    if (!failed && self->command.grid[0] == 0 && !self->of->code->is_extension)
        return check_empty_launch(self);
    if (!failed && self->of->record_bytes)
        failed = make_records(self);
    return failed ? failed : submit(self, launch, args);
}

failure *kernel_launch(kernel_object *of, const cukit_launch *launch, const cukit_arg *args,
                       uint32_t arg_count) {
    launching self = {.of = of};
    failure *failed = check_call(self.of, launch, args, arg_count);
    self.is_indirect =
        of->is_indirect || (!failed && arguments_hold_address(of->base.owner, args, arg_count));
    if (!failed)
        failed = run(&self, launch, args);

    if (failed) {
        arguments_spoil(self.of, args, arg_count, failed);
        visit_hidden(&self, spoil_access, failed);
    }
    for (uint32_t i = 0; i < self.access_count; i++)
        object_release(allocation_keeper(self.accesses[i].memory));
    if (self.accesses != self.usual_accesses)
        free(self.accesses);
    object_release(self.records);
    return failed;
}

static failure *launch_kernel(cukit_kernel handle, const cukit_launch *launch, const cukit_arg *args,
                              uint32_t arg_count) {
    kernel_object *of = NULL;
    failure *failed = handle_open(handle, &kernel_class, &of);
    if (failed)
        arguments_spoil(NULL, args, arg_count, failed);
    else
        failed = kernel_launch(of, launch, args, arg_count);
    object_release(of);
    return failed;
}

cukit_status cukit_kernel_launch(cukit_kernel kernel, const cukit_launch *launch, const cukit_arg *args,
                                 uint32_t arg_count) {
    return LIBRARY_CALL(kernel, launch_kernel(kernel, launch, args, arg_count));
}
