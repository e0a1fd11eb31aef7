/* ROUTINE_FFT, through FFTW. */
#ifndef CUKIT_CPU_FFT_H
#define CUKIT_CPU_FFT_H

#include "worker/backend.h"

backend_routine cpu_fft;
bool cpu_try_fft(unsigned queue, const uint64_t *addresses, const void *arguments, problem *out_problem);

#endif
