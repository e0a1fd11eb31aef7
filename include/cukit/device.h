/* Devices: opening, describing, waiting, cancelling and recovering. All calls are thread-safe. */
#ifndef CUKIT_DEVICE_H
#define CUKIT_DEVICE_H

#include <cukit/status.h>

CUKIT_BEGIN_DECLARATIONS

typedef struct cukit_device_options {
    uint32_t timeout_ms; /* for launches that set none; 0 is no limit */
    uint32_t slice_ms;   /* split launches into slices this long; 0 is 50 under a watchdog, else no slicing */
    uint32_t check;      /* 1 makes the CPU device look for bugs in kernels, at a cost in speed */
    uint32_t reserved[13];
} cukit_device_options;

typedef struct cukit_device_info {
    char id[16];    /* what cukit_device_open takes: "cpu", "cuda:0" */
    char name[128]; /* the product's name */
    uint64_t memory_bytes;
    uint64_t l2_cache_bytes;
    double peak_bytes_per_s; /* of the device's memory; 0 where it is not known */
    double peak_f32_flop_per_s;
    uint32_t is_gpu;
    uint32_t capability_major, capability_minor; /* on the CPU, the level that kernels may assume */
    uint32_t multiprocessors;                    /* on the CPU, its threads */
    uint32_t cores_per_multiprocessor;           /* on the CPU, its f32 vector lanes */
    uint32_t clock_khz, memory_clock_khz;        /* 0 where they are not known */
    uint32_t warp_size;
    uint32_t max_threads_per_block, max_threads_per_multiprocessor;
    uint32_t max_block[3], max_grid[3];
    uint32_t max_shared_bytes; /* for one block, static and dynamic together */
    uint32_t has_watchdog;
    uint32_t slice_ms; /* 0 if launches run whole */
    /* What the blocks that run together on a multiprocessor must share; 0 on the CPU. */
    uint32_t max_blocks_per_multiprocessor, registers_per_multiprocessor, shared_bytes_per_multiprocessor;
    uint32_t reserved[14];
} cukit_device_info;

typedef struct cukit_device_usage {
    uint64_t buffers, kernels, timers; /* live handles; views count as buffers */
    uint64_t buffer_bytes;             /* device memory that live buffers hold */
    uint64_t pooled_bytes;             /* device memory kept for reuse */
    uint64_t staging_bytes;            /* host memory shared with the worker */
    uint64_t worker_process_id;        /* 0 while the device needs recovery */
    uint64_t unfinished_launches;      /* of your own kernels and extensions */
    uint64_t reserved[8];
} cukit_device_usage;

/* Starts a worker for "auto", "cpu", "cuda" or "cuda:N", and waits for it. "auto" takes the device that
 * CUKIT_DEVICE names, else the best GPU, else the CPU if the machine has no NVIDIA GPU. On failure the handle
 * carries the error, and need not be released. */
CUKIT_API cukit_status cukit_device_open(const char *name, cukit_device *out_device);

/* The same, with options, which may be NULL. */
CUKIT_API cukit_status cukit_device_open_with(const char *name, const cukit_device_options *options,
                                              cukit_device *out_device);

/* Describes up to `capacity` of the machine's devices, GPUs first, and gives how many there are. It starts a
 * worker and waits for it. If a GPU is present but unusable, it lists the CPU and returns why. */
CUKIT_API cukit_status cukit_device_list(cukit_device_info *out_infos, uint32_t capacity,
                                         uint32_t *out_count);

/* Describe an open device, and what it holds now. Neither blocks, and both work after a fault. */
CUKIT_API cukit_status cukit_device_get_info(cukit_device device, cukit_device_info *out_info);
CUKIT_API cukit_status cukit_device_get_usage(cukit_device device, cukit_device_usage *out_usage);

/* Sets the time limit of later launches that set none of their own. 0 is no limit. */
CUKIT_API cukit_status cukit_device_set_timeout(cukit_device device, uint32_t timeout_ms);

/* Waits for all work begun before the call. Fails if the device needs recovery, or with the first failure of
 * running work since the last wait. */
CUKIT_API cukit_status cukit_device_wait(cukit_device device);

/* Stops every unfinished launch, and returns within 0.5 s. Sliced and yielding launches stop at the end of a
 * slice, which spoils only their outputs. Any other kernel that does not end soon is stopped by ending the
 * worker, and the device then needs recovery. */
CUKIT_API cukit_status cukit_device_cancel(cukit_device device);

/* Gives a failed device a new worker, and waits for it. Handles stay valid. Buffers and written variables are
 * spoiled until rewritten, except for CUKIT_BUFFER_RESTORE buffers. A working device is left as it is. */
CUKIT_API cukit_status cukit_device_recover(cukit_device device);

/* Gives pooled memory back to other programs. Waits for work that still uses released buffers. */
CUKIT_API cukit_status cukit_device_trim(cukit_device device);

/* Waits for all work, then moves up to `capacity_bytes` - 1 of the text that kernels have printed into
 * `out_text`, and ends it with a NUL. What does not fit stays for the next call: `out_size_bytes` is 0 once
 * all has been fetched. It works after a fault too. */
CUKIT_API cukit_status cukit_device_read_output(cukit_device device, char *out_text, uint64_t capacity_bytes,
                                                uint64_t *out_size_bytes);

/* Returns the status of the last call that failed on this device or on anything it owns, whichever thread
 * made it, and copies as much of its message as fits, with a NUL; CUKIT_OK and no text if none has. A handle
 * that carries an error gives that, and 0 or a stale handle gives the process's last. It does not wait. */
CUKIT_API cukit_status cukit_device_get_last_error(cukit_device device, char *out_message,
                                                   uint64_t capacity_bytes);

/* Releases any handle; zero is ignored. Work already begun on a buffer or kernel still finishes. A device
 * takes all it owns with it, and ends its work at once: calls that wait on it in other threads fail. */
CUKIT_API cukit_status cukit_release(cukit_handle handle);

CUKIT_END_DECLARATIONS

#endif
