/* The entries of the CUDA backend, by file. See worker/backend.h for what each does. */
#ifndef CUKIT_CUDA_PARTS_H
#define CUKIT_CUDA_PARTS_H

#include "backend/cuda/driver.h"
#include "toolkit/toolkit.h"

/* blas.c */
backend_routine cuda_blas, cuda_try_blas;

/* devices.c */
bool cuda_list(cukit_device_info *out_infos, unsigned capacity, unsigned *out_count, problem *out_problem);
bool cuda_open(unsigned index, const backend_host *host, problem *out_problem);

/* fft.c */
backend_routine cuda_fft, cuda_try_fft;

/* memory.c */
bool cuda_map_host(void *memory, uint64_t size_bytes, uint64_t *out_address, problem *out_problem);
void cuda_unmap_host(void *memory);
bool cuda_allocate(uint64_t size_bytes, uint64_t *out_address, problem *out_problem);
void cuda_free(uint64_t address, uint64_t size_bytes);
/* The host's pointer to a device address in the first host memory that was mapped: the rings and slots. */
void *cuda_host_pointer(uint64_t address);

/* modules.c */
bool cuda_identify_compiler(text *out_identity, problem *out_problem);
bool cuda_compile(const compile_job *job, text *out_image, strings *out_dependencies, problem *out_problem);
bool cuda_load(const void *image, size_t size_bytes, backend_module *out_module, problem *out_problem);
void cuda_unload(backend_module *module);
/* For a routine: loads a library's functions into `out_table`, an array of pointers, once. Thread-safe. */
bool cuda_load_library(toolkit_library library, const char *const *names, size_t count, void *out_table,
                       problem *out_problem);

/* queues.c */
bool cuda_create_queues(problem *out_problem);
CUstream cuda_stream(unsigned queue);
bool cuda_launch(unsigned queue, const backend_launch *launch, problem *out_problem);
uint64_t cuda_wave_blocks(const backend_launch *launch);
void cuda_signal(unsigned queue, backend_signal signal);
void cuda_check(unsigned queue);
/* Outside the queues, and waits. */
bool cuda_upload_now(uint64_t address, const void *bytes, size_t size, problem *out_problem);
bool cuda_create_stamp(void **out_stamp, problem *out_problem);
void cuda_destroy_stamp(void *stamp);
void cuda_stamp(unsigned queue, void *stamp);
double cuda_elapsed_ms(void *start, void *stop);

/* printing.c */
bool cuda_connect_printing(CUmodule module, problem *out_problem);
/* Has another thread print what running kernels have left. */
void cuda_notice_printing(void);
void cuda_flush_output(void);

/* copies.c */
void cuda_start_loading_built_ins(void);
void cuda_copy(unsigned queue, const backend_copy *copy);
void cuda_fill(unsigned queue, uint64_t address, uint64_t size_bytes, const void *pattern,
               unsigned pattern_bytes);
/* WIRE_COPY_LINES. Only the driver's way may block. */
backend_routine cuda_copy_lines, cuda_try_copy_lines;

#endif
