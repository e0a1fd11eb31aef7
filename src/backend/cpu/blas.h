/* ROUTINE_BLAS, by OpenBLAS. */
#ifndef CUKIT_CPU_BLAS_H
#define CUKIT_CPU_BLAS_H

#include "worker/backend.h"

backend_routine cpu_blas, cpu_try_blas;

#endif
