/* Recognises small pieces of C++ from their tokens alone, with no knowledge of types. */
#ifndef CUKIT_TRANSLATE_SYNTAX_H
#define CUKIT_TRANSLATE_SYNTAX_H

#include "translate/tokens.h"

typedef struct declarator {
    range tokens;      /* less the initialiser */
    token *name;       /* or, if it has none, the token before which one would go */
    range initialiser; /* with its "=" or brackets; may be empty */
    bool is_named, is_pointer, is_reference, is_function, is_pack;
    unsigned rank; /* as an array */
} declarator;

typedef struct declaration {
    range specifiers;
    token *end; /* the ";" */
} declaration;

/* The end of a declaration's first words, or NULL if they name no type. */
token *syntax_skip_specifiers(token *at);
token *syntax_skip_attributes(token *at);
void syntax_declarator(token *at, declarator *out_declarator);

/* Whether a statement that starts here declares something. "a * b;" does, so rule out variables first. */
bool syntax_declaration(token *at, declaration *out_declaration);

/* Steps through declarators, or a function's parameters. The output starts as {0}. A parameter that cannot be
 * understood has no specifiers. */
bool syntax_next_declarator(const declaration *whole, declarator *in_out_declarator);
bool syntax_next_parameter(token *opening, range *out_specifiers, declarator *in_out_declarator);

/* The same, for a template's parameters or arguments. */
bool syntax_next_in_angles(token *opening, range *in_out_item);
/* A template's parameter less its default. */
range syntax_without_default(range parameter);

/* A word among the specifiers, outside all brackets, or NULL. */
token *syntax_find_specifier(range specifiers, const char *spelling);
/* Whether the type is spelt only with words of these classes. */
bool syntax_type_is(range specifiers, unsigned classes);

/* Splits a call's arguments, and returns how many there are, which may exceed the capacity. */
size_t syntax_arguments(token *opening, range *out_arguments, size_t capacity);
/* The "(" of a call of this name, after any template arguments, or NULL. */
token *syntax_call_after(token *name);

/* Whether an operator after this token would have two operands. */
bool syntax_ends_operand(const token *at);
/* Whether it is this symbol, as an operator with one operand. */
bool syntax_is_prefix(const token *at, const char *symbol);
/* Whether these brackets hold the type of a C cast, as far as can be told. */
bool syntax_is_cast(token *opening);
/* Whether the brackets before this token could hold the type of a C cast, if their names are types. */
bool syntax_may_follow_cast(token *at);
/* The end of a cast of either kind with its operand, or NULL if none starts here. */
token *syntax_skip_cast(token *at, range *out_type);
bool syntax_is_lambda(const token *opening);
/* The start of a name with all that qualifies it, as in a.b[i]->c or ::ns::f<int>, given its last token. */
token *syntax_postfix_start(token *last);
/* The end of an operand with its prefix and postfix operators. */
token *syntax_skip_unary(token *at);
/* What stands between the semicolons of a "for", given its "(". False if it has none. */
bool syntax_for_condition(token *opening, range *out_condition);
/* The end of a statement, or NULL if it is malformed or nested too deep. */
token *syntax_skip_statement(token *at);

#endif
