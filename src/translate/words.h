/* Every distinct spelling in a source, held once, with what is known about it as a name. */
#ifndef CUKIT_TRANSLATE_WORDS_H
#define CUKIT_TRANSLATE_WORDS_H

#include "translate/arena.h"

#include <stdint.h>

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="

typedef enum word_class {
    WORD_KEYWORD = 1 << 0,
    WORD_TYPE = 1 << 1,      /* a keyword that names a type, or part of one */
    WORD_SPECIFIER = 1 << 2, /* any other keyword that may stand among a declaration's first words */
    WORD_ATTRIBUTE = 1 << 3, /* the same, with parentheses after it */
    WORD_CLASS_KEY = 1 << 4,
    WORD_CUDA = 1 << 5, /* a qualifier that only CUDA has */
    WORD_ASSIGNMENT = 1 << 6,
    WORD_CAST = 1 << 7,
    WORD_INTEGER = 1 << 8, /* is, or is part of, the name of an integer type of 32 bits or more */
    WORD_SCALAR = 1 << 9,  /* the same, for any arithmetic type */
    WORD_VECTOR = 1 << 10, /* one of CUDA's common vector types */
    WORD_ASM = 1 << 11,
    WORD_TYPEOF = 1 << 12
} word_class;

typedef struct word {
    const char *text;
    size_t size;
    unsigned classes;
    struct word *next_in_bucket;

    struct callee *callee;   /* if functions have this name */
    const char *unsupported; /* the feature, if the device lacks it */
    bool is_volatile;        /* as a variable outside functions, or a member */
    bool is_volatile_type, is_array_type, returns_volatile, is_device_variable;
    bool is_users_constant, is_enum;
    bool is_compound_member;                  /* some class has an array, or an object, of this name */
    bool is_reference_member, has_references; /* the second is as a class */
    bool is_floating;   /* some member, constant, function or type of this name may be float or double */
    bool is_type_alias; /* or a template's parameter that is a type */
    bool is_users_member;
    unsigned member_rank;     /* the highest that any class's array of this name has */
    const char *template_tag; /* of a template of device variables: the class that describes them */
    bool is_wanted;           /* as a kernel of a module */
    struct token *constant;   /* the literal that it stands for, as a constant outside functions */

    uintptr_t value_hashes[2]; /* of what it is set to outside functions, on the device and on the host */

    /* Notes that hold for one function at a time: each is that function, or something older. */
    const void *declared_in, *volatile_in, *cast_in, *dynamic_in, *parameter_of;
    struct binding *binding; /* the innermost in scope, while a kernel is analysed */
} word;

/* Starts as {0}. */
typedef struct words {
    word **buckets;
    size_t bucket_count, count;
    arena memory;
} words;

word *words_get(words *table, const char *spelling, size_t size);
word *words_get_string(words *table, const char *spelling);
void words_free(words *owner);

#endif
