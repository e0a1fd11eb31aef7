/* Declares variables, and links names to them. */
#include "translate/split/tree.h"

typedef struct binding {
    word *name;
    unsigned instance;
    variable *meaning;
    struct binding *shadowed, *earlier;
} binding;

void names_alias(splitter *work, const token *name, variable *meaning) {
    binding *made = arena_new(&work->memory, 1, sizeof *made);
    *made = (binding){name->word, name->instance, meaning, name->word->binding, work->bindings};
    name->word->binding = work->bindings = made;
}

variable *names_find(const token *name) {
    const binding *found = name->word->binding;
    while (found && found->instance != name->instance)
        found = found->shadowed;
    return found ? found->meaning : NULL;
}

void names_leave(splitter *work, binding *outer) {
    for (; work->bindings != outer; work->bindings = work->bindings->earlier)
        work->bindings->name->binding = work->bindings->shadowed;
}

static bool specifies(const variable *owner, const char *spelling) {
    return syntax_find_specifier(owner->specifiers, spelling);
}

static bool has_simple_alias(const variable *owner) {
    for (const token *at = owner->specifiers.first; at < owner->specifiers.end; at++)
        if (at->variable)
            return at->variable->is_simple && at + 1 == owner->specifiers.end;
    return false;
}

static void classify(variable *made) {
    const declarator *one = &made->syntax;
    made->is_type = specifies(made, "typedef") || specifies(made, "using");
    made->is_shared = specifies(made, "__shared__");
    made->is_auto = specifies(made, "auto");
    made->is_const = one->is_pointer ? is(one->name - 1, "const") : specifies(made, "const");
    made->is_simple =
        one->rank == 0 && !one->is_reference &&
        (one->is_pointer || syntax_type_is(made->specifiers, WORD_SCALAR) || has_simple_alias(made));
    made->is_block_group =
        !one->is_pointer && one->rank == 0 && !one->is_reference &&
        (is(made->specifiers.end - 1, "thread_block") ||
         (made->is_auto && one->initialiser.end - one->initialiser.first > 3 &&
          is(one->initialiser.end - 3, "this_thread_block") && !range_find(one->initialiser, ".")));
    made->is_fixed = made->is_type || made->is_shared || made->is_block_group ||
                     specifies(made, "constexpr") || specifies(made, "static");
}

bool names_may_give_object(const token *name) {
    return is_name(name) && !is(name - 1, ".") && !has_class(name, WORD_SCALAR) &&
           !is_among(name, INDEX_NAMES " min max warpSize");
}

static bool may_have_operators(const variable *one) {
    if (!one->is_auto)
        return !one->is_type && !one->is_block_group && may_be_class(one);
    for (const token *at = one->syntax.initialiser.first; at < one->syntax.initialiser.end; at++)
        if (at->variable ? at->variable->may_have_operators || at->variable->is_type
                         : names_may_give_object(at))
            return true;
    return false;
}

static bool names_only_integers(range tokens) {
    for (const token *at = tokens.first; at < tokens.end; at++)
        if (at->variable ? !syntax_type_is(at->variable->specifiers, WORD_INTEGER)
                         : at->word->is_device_variable)
            return false;
    return true;
}

static bool may_be_floating(const variable *one) {
    range source = one->is_auto || specifies(one, "using") ? one->syntax.initialiser : one->specifiers;
    unsigned depends = values_depends(source);
    return !one->syntax.is_pointer &&
           (depends & DEPENDS_ROUNDING ||
            (one->is_auto && depends & DEPENDS_MEMORY && !names_only_integers(source)));
}

variable *names_declare(splitter *work, range specifiers, const declarator *one, statement *block) {
    variable *made = arena_new(&work->memory, 1, sizeof *made);
    *made = (variable){.name = one->name, .serial = ++work->serial, .specifiers = specifiers, .syntax = *one};
    made->spelling =
        arena_format(&work->memory, "cukit_%u_%s", made->serial, one->is_named ? one->name->word->text : "");
    made->declaration = parse_add(work, block, STATEMENT_DECLARATION, one->name);
    made->declaration->declared = made;
    made->block = block;
    *work->last_variable = made;
    work->last_variable = &made->next;
    if (++work->variable_count > SPLIT_MOST_VARIABLES)
        split_give_up(work, one->name, "it has too many variables");
    if (work->doubt->why || !names_resolve(work, specifiers, made->declaration) ||
        !names_resolve(work, (range){one->name + one->is_named, one->tokens.end}, made->declaration))
        return NULL;
    classify(made);
    bool is_constant = made->is_const || specifies(made, "constexpr") || made->is_shared;
    if (one->is_function || (specifies(made, "static") && !is_constant) ||
        (specifies(made, "extern") && !made->is_shared) || (one->is_named && is(one->name + 1, "::"))) {
        split_give_up(work, one->name, "it declares a function, or a static or extern variable");
        return NULL;
    }
    if (one->is_named) {
        one->name->variable = made;
        names_alias(work, one->name, made);
    }
    if (!names_resolve(work, one->initialiser, made->declaration))
        return NULL;
    if (made->mentions) {
        split_give_up(work, one->name, "a variable is used in its own initialiser");
        return NULL;
    }
    made->may_have_operators = may_have_operators(made);
    made->operators_read = made->may_have_operators && operators_may(work->source, OPERATORS_READ);
    made->operators_store = (made->may_have_operators || syntax_type_is(specifiers, WORD_VECTOR)) &&
                            operators_may(work->source, OPERATORS_STORE);
    made->is_floating = may_be_floating(made);
    return made;
}

bool names_resolve(splitter *work, range tokens, statement *in) {
    token *open[TOKENS_MOST_NESTING + 1] = {NULL};
    size_t depth = 0;
    for (token *at = tokens.first; at < tokens.end; at++) {
        if (is_opening(at))
            open[++depth] = at;
        else if (is_closing(at) && depth > 0)
            depth--;
        else if (has_class(at, WORD_TYPEOF) && at[2].kind == TOKEN_WORD && names_find(at + 2))
            return split_give_up(work, at, "it asks for the type of a variable");
        bool is_unqualified = is_name(at) && !is_among(at - 1, ". -> ::");
        variable *named = is_unqualified ? names_find(at) : NULL;
        if (is_unqualified && !named && at->instance != 0 && at->word->parameter_of == work->kernel)
            return split_give_up(work, at, "a parameter hides a name from a call that waits");
        at->variable = named && (named->is_type || !is(at + 1, "::")) ? named : NULL;
        if (at->variable)
            uses_note(work, at, tokens, &open[depth], in);
    }
    return true;
}
