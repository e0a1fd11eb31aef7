/* The text of each built-in .cu file in this folder. */
#ifndef CUKIT_KERNELS_EMBEDDED_H
#define CUKIT_KERNELS_EMBEDDED_H

extern const char embedded_copies_cu[], embedded_gemv_cu[], embedded_print_cu[], embedded_transpose_cu[];

/* The parts in formula/, of which the client puts kernels together. */
extern const char embedded_fir_cuh[], embedded_loops_cuh[], embedded_values_cuh[];

#endif
