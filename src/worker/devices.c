/* Lists devices, and opens the one that a name means. */
#include "toolkit/toolkit.h"
#include "worker/dispatch.h"
#include "worker/lanes.h"
#include "worker/lull.h"
#include "worker/services.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GPUS = WIRE_MAX_DEVICES - 1, BEST_GPU = -1, PAGE_BYTES = 4096 };

static bool list_gpus(cukit_device_info *out_infos, unsigned *out_count, problem *out_problem) {
    bool listed = cuda_backend.list(out_infos, MAX_GPUS, out_count, out_problem);
    if (*out_count > MAX_GPUS)
        *out_count = MAX_GPUS;
    return listed;
}

bool serve_list(const text *request, text *out_reply, problem *out_problem) {
    (void)request;
    wire_listing listing = {0};
    problem no_gpus = {0};
    unsigned gpus = 0, cpus = 0;
    if (toolkit_gpu_present() && !list_gpus(listing.devices, &gpus, &no_gpus))
        listing.status = no_gpus.status;
    bool listed = cpu_backend.list(&listing.devices[gpus], 1, &cpus, out_problem);
    listing.count = gpus + cpus;
    text_add_bytes(out_reply, &listing, sizeof listing);
    text_add(out_reply, text_string(&no_gpus.message));
    problem_free(&no_gpus);
    return listed;
}

/* Pinning has to find every page in memory. This brings them in while the driver starts. */
static void *touch_shared_memory(void *unused) {
    (void)unused;
    const volatile uint8_t *slots = worker.memory->slots[0];
    for (size_t at = 0; at < sizeof worker.memory->slots; at += PAGE_BYTES)
        (void)slots[at];
    return NULL;
}

static bool open_device(const backend *device, unsigned index, problem *out_problem) {
    static const backend_host host = {WIRE_LANES, worker_fail, dispatch_signalled,
                                      lull_begin, lull_end,    lanes_load_beside};
    if (!device->open(index, &host, out_problem) ||
        !device->map_host(worker.memory, sizeof *worker.memory, &worker.memory_address, out_problem))
        return false;
    worker.device = device;
    dispatch_start();
    return true;
}

static bool open_cpu(cukit_device_info *out_info, problem *out_problem) {
    unsigned count = 0;
    return cpu_backend.list(out_info, 1, &count, out_problem) && open_device(&cpu_backend, 0, out_problem);
}

static bool open_gpu(long index, cukit_device_info *out_info, problem *out_problem) {
    worker_start_thread(touch_shared_memory, NULL);
    cukit_device_info gpus[MAX_GPUS] = {0};
    unsigned count = 0;
    if (!list_gpus(gpus, &count, out_problem))
        return false;
    if (index == BEST_GPU) {
        index = 0;
        for (unsigned i = 1; i < count; i++)
            if (gpus[i].peak_f32_flop_per_s > gpus[index].peak_f32_flop_per_s)
                index = i;
    }
    if (index >= (long)count)
        return problem_set(
            out_problem, CUKIT_ERROR_NO_DEVICE,
            "there is no \"cuda:%ld\": the number of GPUs is %u, counted from 0. `cukit devices` "
            "lists them.",
            index, count);
    *out_info = gpus[index];
    return open_device(&cuda_backend, (unsigned)index, out_problem);
}

static bool open_named(const char *name, const char *origin, cukit_device_info *out_info,
                       problem *out_problem) {
    static const char numbered[] = "cuda:";
    const size_t prefix = sizeof numbered - 1;
    bool is_auto = strcmp(name, "auto") == 0;
    if (strcmp(name, "cpu") == 0 || (is_auto && !toolkit_gpu_present()))
        return open_cpu(out_info, out_problem);
    if (strcmp(name, "cuda") == 0 || is_auto)
        return open_gpu(BEST_GPU, out_info, out_problem);
    if (strncmp(name, numbered, prefix) == 0 && isdigit((unsigned char)name[prefix])) {
        char *end = NULL;
        long index = strtol(name + prefix, &end, 10);
        if (*end == '\0')
            return open_gpu(index, out_info, out_problem);
    }
    return problem_set(out_problem, CUKIT_ERROR_NO_DEVICE,
                       "\"%s\"%s is not a device's name. Use \"auto\", \"cpu\", \"cuda\" or \"cuda:N\".",
                       name, origin);
}

bool serve_open(const text *request, text *out_reply, problem *out_problem) {
    const char *name = text_string(request);
    const char *chosen = getenv("CUKIT_DEVICE");
    cukit_device_info info = {0};
    bool opened = strcmp(name, "auto") == 0 && chosen && *chosen
                      ? open_named(chosen, ", from CUKIT_DEVICE,", &info, out_problem)
                      : open_named(name, "", &info, out_problem);
    text_add_bytes(out_reply, &info, sizeof info);
    return opened;
}
