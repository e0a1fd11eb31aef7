/* ROUTINE_BLAS, by OpenBLAS. */
#ifndef CUKIT_CPU_BLAS_H
#define CUKIT_CPU_BLAS_H

#include "worker/backend.h"

backend_routine cpu_blas;
bool cpu_try_blas(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem);

#endif
