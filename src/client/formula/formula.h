/* A formula, and the kernels that have been made of it: one for each way in which it has been used. Users'
 * formulas, windows, reductions and the stages of pipelines all run through here. */
#ifndef CUKIT_CLIENT_FORMULA_H
#define CUKIT_CLIENT_FORMULA_H

#include "client/formula/parser.h"
#include "client/kernel.h"

#include <cukit/formula.h>

enum { MAX_LINES = 64 };

typedef struct formula_object {
    object base;
    name_list names;
    /* Expressions that run as one. In each but the first, the first name stands for the previous value. */
    char *lines[MAX_LINES];
    uint32_t line_count;
    list variants;
} formula_object;

extern const object_class formula_class;

/* Which way a call's elements continue, in a whole that they are only part of. */
typedef enum formula_extent { EXTENT_WHOLE, EXTENT_MORE_ROWS, EXTENT_MORE_COLUMNS } formula_extent;

typedef struct formula_call {
    const array *operands; /* one for each name */
    array result;          /* dense or strided */
    uint64_t rows, columns;
    uint64_t channels; /* that take turns among the rows; 0 is 1 */
    formula_extent extent;
    uint64_t first_row, first_column;

    /* With a reduction, the elements form as many groups as `result` has elements: runs of neighbours or, if
     * `is_down`, taking turns. */
    cukit_reduction reduction;
    bool is_down;

    const allocation *bound_for; /* as in `work` */
} formula_call;

/* One of cukit's own formulas. Its address identifies it. */
typedef struct formula_text {
    const char *expression, *names;
} formula_text;

/* Just "x": it copies, converts or reduces. */
extern const formula_text formula_identity;

failure *formula_new(device_object *owner, formula_object **out_formula);
failure *formula_add_line(formula_object *self, const char *expression);

/* Makes a formula of one line, whose syntax and names have been checked. */
failure *formula_read(device_object *owner, const formula_text *text, formula_object **out_formula);

typedef struct formula_facts {
    cukit_type type;         /* that suits the result */
    cukit_type inexact_type; /* the real or complex type in which further maths would be done */
    name_uses uses;
} formula_facts;

/* Finds any mistake, and compiles nothing. */
failure *formula_examine(const formula_object *self, const formula_call *call, formula_facts *out_facts);

/* Compiles a kernel if need be, even for no elements, and launches it. The caller keeps the memory alive. */
failure *formula_run(formula_object *self, const formula_call *call);

/* The same for one of cukit's own, which the device keeps. */
failure *formula_run_built_in(device_object *owner, const formula_text *text, const formula_call *call);

/* A kernel, and what it was made for. */
typedef struct formula_variant {
    list node;
    kernel_object *kernel;
    name_uses uses;
    formula_call like;
    bool has_short_rows;
    array operands[MAX_NAMES]; /* only their kinds and types */
} formula_variant;

/* variants.c */

/* Whether each thread of a GPU reduces several whole rows. */
bool formula_has_short_rows(const device_object *owner, const formula_call *call);

/* Whether a GPU's kernel awaits its predecessor itself. Such a kernel cannot be sliced, so on a device that
 * slices none does. */
bool formula_begins_early(const device_object *owner);

/* It gives no new reference, and may wait. */
failure *formula_variant_for(formula_object *self, const formula_call *call,
                             const formula_variant **out_variant);

#endif
