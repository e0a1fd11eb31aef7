/* The primitives that a device provides. A worker has one device, so a backend keeps its state in statics.
 * Arguments have been checked by the client. */
#ifndef CUKIT_WORKER_BACKEND_H
#define CUKIT_WORKER_BACKEND_H

#include "kernels/include/cukit/parameter.h"
#include "support/problem.h"
#include "wire/routines.h"

#include <cukit/device.h>

#include <stdint.h>

#define BACKEND_NO_QUEUE (-1)

/* By how long it may keep another kernel waiting. The brief and the large are cukit's own. */
typedef enum backend_load {
    BACKEND_NO_KERNEL,
    BACKEND_BRIEF_KERNEL,
    BACKEND_LARGE_KERNEL,
    BACKEND_USERS_KERNEL
} backend_load;

/* What the worker gives a backend. */
typedef struct backend_host {
    unsigned queue_count;
    /* Reports a failure that the device cannot outlive, and ends the process. `cause` completes "the kernel
     * ...", as in "used a bad address (0x0). Check ...". `queue` is where it happened, or BACKEND_NO_QUEUE.
     * Safe in a signal handler. */
    void (*fail)(cukit_status status, int queue, const char *cause) __attribute__((noreturn));
    /* A backend that shares the host's processors calls this after storing each signal, from any thread. */
    void (*signalled)(unsigned queue);
    /* For a slow call that would stall the whole device until running work has finished. Beginning waits
     * until there is none, and none starts before the end. Not for the dispatch thread, nor for routines. */
    void (*begin_lull)(void), (*end_lull)(void);
    /* For the dispatch thread: the heaviest that any other queue is running. */
    backend_load (*load_beside)(unsigned queue);
} backend_host;

typedef struct compile_job {
    const char *source;      /* has no BOM */
    const char *name;        /* for messages: the file's path, or a stand-in for a string */
    const char *folder;      /* where the source's own quoted includes are looked for first */
    strings kernels;         /* C++ names, as the user wrote them: "scale", "ns::sum<float, 256>" */
    strings defines;         /* NAME or NAME=VALUE */
    strings include_folders; /* absolute */
    strings included_files;  /* the user's files that the source may include */
    const char *standard;    /* "c++17" or later */
    bool fast_math;
    bool sliced; /* launches may be split */
    bool check;  /* the code looks for its own bugs; only ever on the CPU */
} compile_job;

typedef struct backend_kernel {
    const cukit_parameter *parameters; /* ends with PARAMETER_END */
    uint32_t max_threads_per_block;    /* within its registers and its __launch_bounds__ */
    uint32_t static_shared_bytes;
    uint32_t registers, local_bytes; /* for each thread; 0 where they mean nothing */
    bool can_slice;
    bool may_sync_grid; /* so a launch whose blocks all fit on the device at once is cooperative */
    bool is_stateless;  /* it uses none of its module's variables */
    void *function;     /* the backend's own */
} backend_kernel;

/* A __device__, __constant__ or __managed__ variable, or a function's static. */
typedef struct backend_variable {
    const char *name; /* qualified, as in "ns::table" */
    uint64_t address, size_bytes;
    cukit_parameter type; /* with PARAMETER_CONST if it is const or __constant__ */
    bool is_fixed;        /* declared const, so its value may be compiled in and the host must not write it */
} backend_variable;

/* Loaded code. Each load has variables of its own, even of the same image. */
typedef struct backend_module {
    backend_kernel *kernels; /* in the order of the job's names */
    backend_variable *variables;
    uint32_t kernel_count, variable_count;
    bool may_print;
    void *state; /* the backend's own */
} backend_module;

/* Stores `value` in a word of mapped host memory, after all earlier work on the queue has finished and its
 * writes can be seen. */
typedef struct backend_signal {
    uint64_t address;
    uint32_t value;
} backend_signal;

typedef enum backend_direction { BACKEND_UPLOAD, BACKEND_DOWNLOAD, BACKEND_ON_DEVICE } backend_direction;

typedef struct backend_copy {
    uint64_t to, from, size_bytes; /* the ranges do not overlap */
    backend_direction direction;
    bool is_among_kernels; /* kernels are running, but no long one in another queue */
    backend_signal then;   /* none if its address is 0 */
} backend_copy;

typedef struct backend_launch {
    const backend_kernel *kernel;
    uint32_t grid[3], block[3], shared_bytes;
    /* The blocks to run, counted with x fastest. They see the whole grid's blockIdx and gridDim. */
    uint64_t first_block, block_count;
    /* The arguments in order, each at the next multiple of its alignment; a pointer takes 8 bytes, and a
     * cukit::resumable is a cukit_resume_argument. They stay valid until the launch has finished. */
    const void *arguments;
    /* The kernel waits for its predecessor itself, with griddepcontrol.wait, wherever that exists. */
    bool may_begin_early;
} backend_launch;

/* Called on a thread of the queue's own, which may block. A GPU's routine puts its work on the queue, and
 * returns. Where kernels share the host, it does the work, and the queue is empty meanwhile. A failure
 * completes "the kernel ...", and spoils the outputs. */
typedef bool backend_routine(unsigned queue, const uint64_t *addresses, const void *arguments,
                             problem *out_problem);

typedef struct backend {
    /* True if kernels run on the host's processors, so that waiting for them must not spin. */
    bool shares_host;

    /* Before open. Describes up to `capacity` devices, and counts them all. */
    bool (*list)(cukit_device_info *out_infos, unsigned capacity, unsigned *out_count, problem *out_problem);
    bool (*open)(unsigned index, const backend_host *host, problem *out_problem);

    /* These may be slow, and are called from several threads at once. */

    /* Makes host memory reachable by copies, signals and kernels, and gives its address on the device. */
    bool (*map_host)(void *memory, uint64_t size_bytes, uint64_t *out_address, problem *out_problem);
    void (*unmap_host)(void *memory); /* optional */
    /* Aligned to 256 bytes, with any contents. Fails with CUKIT_ERROR_DEVICE_MEMORY. */
    bool (*allocate)(uint64_t size_bytes, uint64_t *out_address, problem *out_problem);
    void (*free)(uint64_t address, uint64_t size_bytes);
    /* Appends all, besides the job and the reported dependencies, that decides what compile gives: the
     * compiler's build and the target. It runs before every cache look-up, so it loads no compiler. */
    bool (*identify_compiler)(text *out_identity, problem *out_problem);
    /* Gives an image that load can use in any later worker for this device, and the files it was made from.
     * Fails with CUKIT_ERROR_COMPILE and the compiler's log, or CUKIT_ERROR_NAME and the kernels that do
     * exist. */
    bool (*compile)(const compile_job *job, text *out_image, strings *out_dependencies, problem *out_problem);
    bool (*load)(const void *image, size_t size_bytes, backend_module *out_module, problem *out_problem);
    void (*unload)(backend_module *module);
    /* Kernels print to the worker's stdout. This puts all that finished kernels have printed there. */
    void (*flush_output)(void);
    bool (*create_stamp)(void **out_stamp, problem *out_problem);
    void (*destroy_stamp)(void *stamp);

    /* These are called from the dispatch thread only, and do not block. Each queue runs its work in order,
     * and never holds more than BACKEND_QUEUE_DEPTH items. Queues make progress whatever the others are
     * running. */

    void (*copy)(unsigned queue, const backend_copy *copy);
    /* The pattern is 1, 2, 4, 8 or 16 bytes, and is not kept. The range is whole, aligned patterns. */
    void (*fill)(unsigned queue, uint64_t address, uint64_t size_bytes, const void *pattern,
                 unsigned pattern_bytes);
    /* Returns false if the device refused the launch and still works. */
    bool (*launch)(unsigned queue, const backend_launch *launch, problem *out_problem);
    /* How many of a launch's blocks the device runs at once. */
    uint64_t (*wave_blocks)(const backend_launch *launch);
    /* Records the time at which the queue gets here. */
    void (*stamp)(unsigned queue, void *stamp);
    /* NaN unless it has seen both stamps reached. */
    double (*elapsed_ms)(void *start, void *stop);
    void (*signal)(unsigned queue, backend_signal signal);
    /* Called now and then while a queue is busy, for a device that must be asked whether it has failed.
     * Optional. */
    void (*check)(unsigned queue);

    /* For extensions, on any thread. */

    /* Makes the device the thread's current one, and gives the queue's stream. Optional. */
    void *(*lend_queue)(unsigned queue);
    /* After a call with these arguments: fails the worker if the call can be seen to have harmed the device.
     */
    void (*check_loan)(unsigned queue, const void *arguments, size_t size_bytes, bool has_succeeded);

    backend_routine *routines[ROUTINE_KINDS]; /* but for ROUTINE_EXTENSION */
    /* Optional. Tried first, by the dispatch thread: issues a routine that needs no preparing. One that
     * returns false with no problem has done nothing. */
    backend_routine *try_routines[ROUTINE_KINDS];
} backend;

enum { BACKEND_QUEUE_DEPTH = 512 };

extern const backend cpu_backend, cuda_backend;

#endif
