/* What the client tells a formula's kernel. It is both C and C++, and includes nothing. */
#ifndef CUKIT_FORMULA_JOB_H
#define CUKIT_FORMULA_JOB_H

enum {
    FORMULA_GPU_THREADS = 256,
    FORMULA_GPU_BATCH = 8,           /* values that a thread has in flight */
    FORMULA_GPU_REDUCING_BLOCKS = 4, /* on each multiprocessor */
    FORMULA_GPU_SHORT_ROW = 4,       /* up to which a thread reduces several rows */
    FORMULA_GPU_SHORT_ROWS = 4,      /* and how many */
    FORMULA_CPU_BATCH = 256,         /* values that a block, which is one thread, reduces at a time */
    FORMULA_CPU_TILE = 8192,         /* and that it stores */
    FORMULA_CPU_SHORT_ROW = 64,      /* up to which a block reduces a batch of rows, and not just one */
    FORMULA_PARTIAL_BYTES = 16
};

/* The values of cukit_reduction. */
enum { FORMULA_SUM = 1, FORMULA_MEAN, FORMULA_MIN, FORMULA_MAX, FORMULA_ARGMIN, FORMULA_ARGMAX };

typedef struct formula_job {
    long long count, columns, channels;
    long long first_row, first_column; /* where these elements lie in a larger whole */
    long long result_pitch;

    /* A reduction makes one result of each group of `length` values. A group is shared among `parts` blocks,
     * and among `width` threads in each. */
    long long groups, length, parts, width;
    /* The CPU merges the parts in a second launch. A GPU does so in the same one: the blocks count
     * their arrivals from a tag that no memory holds yet. */
    long long is_merging;
    unsigned long long tag;
} formula_job;

/* One follows the job for each operand. */
typedef struct formula_operand {
    double number;
    long long count, pitch, hop;
} formula_operand;

#endif
