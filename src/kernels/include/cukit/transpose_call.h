/* What the client tells the transposing kernel. It is both C and C++, and includes nothing. */
#ifndef CUKIT_TRANSPOSE_CALL_H
#define CUKIT_TRANSPOSE_CALL_H

enum { TRANSPOSE_TILE = 32, TRANSPOSE_THREADS = 128 };

/* The source has `lines` lines of `length` elements. */
typedef struct transpose_call {
    long long lines, length, from_stride, to_stride;
} transpose_call;

#endif
