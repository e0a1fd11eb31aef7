/* Finds the user's names for volatile types, arrays and what may be floating point, in every scope, and
 * whether references are kept. */
#include "translate/unit.h"

bool aliases_is_volatile(range specifiers) {
    for (const token *at = specifiers.first; at < specifiers.end; at++)
        if (is(at, "volatile") || at->word->is_volatile_type)
            return true;
    return false;
}

bool aliases_is_floating(const token *at) {
    const char *spelling = at->word->text;
    if (at->kind == TOKEN_NUMBER)
        return strpbrk(spelling, strpbrk(spelling, "xX") ? "pP" : ".eE");
    return at->word->is_floating || has_class(at, WORD_TYPEOF);
}

static bool is_floating(range tokens) {
    for (const token *at = tokens.first; at < tokens.end; at++)
        if (aliases_is_floating(at))
            return true;
    return false;
}

static void note(unit *source, word *alias, range specifiers, const declarator *one) {
    source->has_reference_alias |= one->is_reference;
    source->keeps_references |= one->is_reference;
    alias->is_type_alias = true;
    alias->is_volatile_type |= aliases_is_volatile(specifiers);
    alias->is_floating |= !one->is_pointer && is_floating(specifiers);
    alias->is_array_type |= one->rank > 0 || (!one->is_pointer && specifiers.end[-1].word->is_array_type);
}

static void read_using(unit *source, token *name) {
    range specifiers = {name + 2, syntax_skip_specifiers(name + 2)};
    if (!specifiers.end)
        return;
    declarator one;
    syntax_declarator(specifiers.end, &one);
    note(source, name->word, specifiers, &one);
}

static void read_typedef(unit *source, token *keyword) {
    declaration whole;
    token *first = keyword - is(keyword - 1, "volatile");
    if (has_class(first - 1, WORD_SPECIFIER) || !syntax_declaration(first, &whole))
        return;
    for (declarator one = {0}; syntax_next_declarator(&whole, &one);)
        note(source, one.name->word, whole.specifiers, &one);
}

static void find_floating_values(unit *source) {
    for (const global *each = source->globals; each; each = each->next)
        for (declarator one = {0}; syntax_next_declarator(&each->syntax, &one) && one.name->is_users;) {
            range type = each->syntax.specifiers;
            one.name->word->is_users_member |= each->is_member;
            one.name->word->is_floating |=
                !one.is_pointer && is_floating(syntax_find_specifier(type, "auto") ? one.initialiser : type);
        }
    for (const function *each = source->functions; each; each = each->next)
        each->name->word->is_floating |=
            is_name(each->name) && !is_among(each->name, "min max abs") &&
            (is_floating(each->specifiers) ||
             (each->name->is_users && syntax_find_specifier(each->specifiers, "auto")));
}

static bool takes_address(const function *owner, const word *name) {
    range code = function_code(owner);
    for (const token *at = skip(owner->parameters); at < code.end; at++) {
        const token *operand = at + 1 + is(at + 1, "(");
        if (syntax_is_prefix(at, "&") && operand->word == name && !is_among(operand + 1, ". [ ->") &&
            !is_among(at - 1, "== !="))
            return true;
    }
    return false;
}

static void find_kept_references(unit *source) {
    range specifiers;
    for (const function *each = source->functions; each && !source->keeps_references; each = each->next)
        for (declarator one = {0}; each->is_device && each->name->is_users &&
                                   syntax_next_parameter(each->parameters, &specifiers, &one);)
            source->keeps_references |= one.is_reference && takes_address(each, one.name->word);
}

void aliases_find(unit *source) {
    for (token *at = source->tokens.first; at < source->tokens.end; at++) {
        if (at->is_users && is(at, "using") && is_name(at + 1) && is(at + 2, "="))
            read_using(source, at + 1);
        else if (at->is_users && is(at, "typedef"))
            read_typedef(source, at);
        else if (at->is_users && is_among(at - 1, "class typename") && is_name(at) && is_any(at + 1, ",>="))
            at->word->is_type_alias = at->word->is_floating = true;
        else if (has_class(at, WORD_TYPE | WORD_VECTOR) || is_among(at, "float_t double_t"))
            at->word->is_floating =
                string_starts_with(at->word->text, "float") || string_starts_with(at->word->text, "double");
    }
    find_floating_values(source);
    find_kept_references(source);
}
