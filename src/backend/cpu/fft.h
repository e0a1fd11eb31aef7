/* ROUTINE_FFT, through FFTW. */
#ifndef CUKIT_CPU_FFT_H
#define CUKIT_CPU_FFT_H

#include "worker/backend.h"

backend_routine cpu_fft, cpu_try_fft;

#endif
