/* One preprocessed file on its way through translation, and the passes that work on it, in their order. */
#ifndef CUKIT_TRANSLATE_UNIT_H
#define CUKIT_TRANSLATE_UNIT_H

#include "translate/rewrite.h"
#include "translate/syntax.h"
#include "translate/writer.h"

/* What a function may do, itself or through those that it calls. */
typedef enum trait {
    TRAIT_BARRIER,
    TRAIT_WARP,      /* exchanges values among lanes */
    TRAIT_CONVERGES, /* depends on which lanes run together */
    TRAIT_SPINS,     /* has a loop that may wait for another thread */
    TRAIT_POLLS,     /* reads memory in a way that such a loop would */
    TRAIT_EFFECTS,   /* does what must happen once for each thread, even if all do it alike */
    TRAIT_GRID_BARRIER,
    TRAIT_GRID_GROUP,
    TRAIT_THREAD_INDEX,
    TRAIT_INDEX_KEPT, /* may keep a reference or a pointer to threadIdx */
    TRAIT_BLOCK_INDEX,
    TRAIT_SHARED, /* declares shared memory */
    TRAIT_UNSUPPORTED,
    TRAIT_COUNT
} trait;

/* For each trait, a token that shows it, or NULL. */
typedef struct traits {
    const token *because[TRAIT_COUNT];
} traits;

typedef enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } answer;

typedef struct function {
    token *first;
    token *template_parameters;  /* the "<", or NULL */
    range specifiers, full_name; /* the name as written: ns::f<int> */
    token *name;
    token *parameters;      /* the "(" */
    token *body;            /* the "{", or NULL */
    const char *scope;      /* "a::b::" */
    const word *class_name; /* if it is written inside one */
    bool is_kernel, is_device, is_host;
    bool is_implicit; /* may be called without being named: an operator, a constructor, a lambda */
    bool is_member, has_closure_or_jump;
    range plain_body; /* a copy of what is inside it, from before lockstep_translate */
    traits own;
    struct function *next, *next_of_name;
    const struct function *twin; /* on the other side of __CUDA_ARCH__ */
} function;

/* All the functions of one name, which translation cannot tell apart. A __shared__ variable outside functions
 * has one too, since mentioning it is like calling a function that declares it. */
typedef struct callee {
    function *functions;
    traits all;
    bool is_named_alone; /* with no "(" after it: a class or variable */
    struct caller_list *callers;
    struct shared_list *shared;
    const void *visited_by;
    unsigned volatile_arguments; /* a bit for each place where a call passes a pointer to volatile memory */
    answer takes_values, is_pure, vectorises; /* kept by src/translate/split */
} callee;

typedef struct shared_list {
    unsigned ordinal;
    struct shared_list *next;
} shared_list;

/* A declaration outside functions. */
typedef struct global {
    declaration syntax;
    const char *scope;
    word *class_name; /* if it is a member */
    bool is_member, is_template;
    struct global *next;
} global;

typedef struct unit {
    const rewrite_options *options;
    words *words;
    arena *memory;
    range tokens;
    function *functions; /* in the source's order, and then the device lambdas of host code */
    global *globals;
    traits anywhere; /* what a kernel may do without naming a function */

    bool keeps_references; /* a class, an alias or a function may go on referring to a number */
    bool has_reference_alias;
    unsigned serial; /* for names of our own */
    problem *problem;

    /* Kept by src/translate/split. */
    size_t split_token_count;
    unsigned operator_facts;
    bool knows_operators;
} unit;

/* All that a function's code could mention. */
range function_code(const function *owner);
/* Calls `visit` for each declaration in a function's body. */
void function_visit_declarations(unit *source, function *owner,
                                 void (*visit)(unit *, function *, const declaration *));

/* outline.c: finds functions and globals. */
void outline_read(unit *source);

/* sides.c: writes one source in which host code is as in `host`, and device code as in `device`. */
bool sides_merge(unit *device, unit *host, text *out_source);

/* storage.c: __shared__, __device__ and __constant__ variables. */
bool storage_translate(unit *source);

/* expressions.c: launches, printf, casts and what is refused. */
bool expressions_translate(unit *source);
void expressions_remove_qualifiers(unit *source);

/* aliases.c */
void aliases_find(unit *source);
bool aliases_is_volatile(range specifiers);
/* Whether a literal, or a name that is no local's, may have to do with a floating-point type. */
bool aliases_is_floating(const token *at);

/* references.c: sets functions' TRAIT_INDEX_KEPT. */
void references_find(unit *source);

/* volatiles.c: sets tokens' `is_volatile`. */
void volatiles_find(unit *source);
/* The name, call or cast that such a token begins. */
range volatiles_access(token *at);

/* lockstep.c: steps for volatile memory, and loops that wait. */
void lockstep_find_polls(unit *source);
void lockstep_translate(unit *source);

/* marks.c: only when checking. */
void marks_insert(unit *source);

/* traits.c */
callee *traits_callee(unit *source, word *name);
void traits_link(unit *source);
/* Spreads functions' own traits to their callers. */
void traits_spread(unit *source);
/* What a mention of a name may do, or NULL for nothing. */
const traits *traits_of_mention(token *at);
/* Why threads cannot simply run one after another, or NULL. */
const token *traits_find_wait(const traits *all);
traits traits_of_kernel(const unit *source, const function *kernel);
/* Adds " + ..." for each shared declaration outside the kernel that it can reach. */
void traits_add_shared_terms(const function *kernel, text *out_sum);

/* kernels.c: writes the whole unit. */
bool kernels_write(unit *source, rewrite_result *out_result);

#endif
