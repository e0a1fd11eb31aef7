/* Finds the functions that may keep a reference or a pointer to threadIdx. Split code has one threadIdx for
 * each turn of a loop, so they rule out splitting. */
#include "translate/unit.h"

/* Past these, a reference is taken to be kept. */
enum { MOST_STEPS = 256, MOST_BODY_TOKENS = 512 };

typedef struct search {
    const function *owner;
    bool follows_calls;
    bool types_keep;     /* an alias or a class may go on referring to what it is given */
    bool operators_take; /* an operator may be given it by reference */
} search;

static bool is_kept(const search *in, range use);

/* A reference to any other type refers to a copy. */
static bool may_bind(range specifiers, const declarator *one) {
    for (token *at = specifiers.first; one->is_reference && at < specifiers.end; at = skip_with_angles(at))
        if (is_among(at, "unsigned uint uint32_t uint3 auto") || at->word->is_type_alias ||
            has_class(at, WORD_TYPEOF))
            return true;
    return false;
}

static bool keeps_parameter(search in, const function *owner, const declarator *parameter) {
    range code = {skip(owner->parameters), function_code(owner).end};
    if (code.end - code.first > MOST_BODY_TOKENS)
        return true;
    in.owner = owner;
    in.follows_calls = false;
    for (token *at = code.first; at < code.end; at++)
        if (at->word == parameter->name->word && is_kept(&in, (range){at, at + 1}))
            return true;
    return false;
}

static bool keeps_argument(const search *in, const function *called, size_t place) {
    range specifiers;
    declarator one = {0};
    for (size_t i = 0; i <= place && !one.is_pack; i++)
        if (!syntax_next_parameter(called->parameters, &specifiers, &one))
            return false;
    if (in->types_keep && !syntax_type_is(specifiers, WORD_SCALAR))
        return true;
    if (!called->name->is_users)
        return one.is_reference && !is_among(called->name, "min max");
    return may_bind(specifiers, &one) && (!in->follows_calls || keeps_parameter(*in, called, &one));
}

/* Whether the declarator that ends here is a reference's, as in "&name", "&[x, y, z]" or "(&name)". */
static bool declares_reference(const token *last) {
    if (is(last, ")"))
        return is_among(last->partner + 1, "& &&") && last->partner + 3 == last;
    const token *before = (is(last, "]") ? last->partner : last) - 1;
    return is(before, ")") ? is(before - 1, "auto")
                           : is_among(before, "& &&") && (is_name(last) || is(last, "]"));
}

static bool declares_copy(token *name) {
    token *first = name;
    for (unsigned steps = 0; steps < MOST_STEPS && !is_any(first - 1, ";({}"); steps++)
        first = first[-1].partner && is_closing(first - 1) ? first[-1].partner : first - 1;
    token *end = name->declares ? syntax_skip_specifiers(first) : NULL;
    return end && (has_class(end - 1, WORD_SCALAR) || is(end - 1, "auto"));
}

static bool keeps_initialiser(const search *in, token *name) {
    return declares_reference(name) || (in->types_keep && !declares_copy(name));
}

static bool keeps_result(const search *in) {
    const function *owner = in->owner;
    range trailing = {skip(owner->parameters), owner->body};
    return is_among(owner->specifiers.end - 1, "& &&") || range_find(owner->specifiers, "decltype") ||
           range_find(trailing, "&") || range_find(trailing, "decltype") ||
           (in->types_keep && !syntax_type_is(owner->specifiers, WORD_SCALAR));
}

/* The brackets may stand for what is in them in turn: they group it, or their call returns a reference. */
static bool brackets_keep(const search *in, token *opening, size_t place) {
    token *name = opening - 1 - (is(opening, "{") && is(opening - 1, "="));
    if (is(name, ">") && name->partner)
        name = name->partner - 1;
    bool is_cast_to_number = has_class(name, WORD_CAST) && has_class(opening - 2, WORD_SCALAR);
    if (is_cast_to_number || has_class(name, WORD_SCALAR) || is_among(name, "if while switch sizeof"))
        return false;
    const function *called = is_name(name) && name->word->callee ? name->word->callee->functions : NULL;
    bool passes_on = !called || name->declares;
    for (const function *each = called; each; each = each->next_of_name) {
        if (keeps_argument(in, each, place))
            return true;
        passes_on |= is_among(each->specifiers.end - 1, "& &&");
    }
    if (!passes_on)
        return false;
    bool is_named = is_name(name) || has_class(name, WORD_CAST);
    if (!is_named && is(opening, "(") && !syntax_ends_operand(name))
        return is_kept(in, (range){opening, skip(opening)});
    if ((!called || name->declares) && keeps_initialiser(in, name))
        return true;
    return is(opening, "(") && is_kept(in, (range){syntax_postfix_start(name), skip(opening)});
}

static bool is_address_taken(token *before) {
    bool is_cast_to_reference = is(before, ")") && is_among(before - 1, "& &&");
    return is_cast_to_reference || is(before, "bitand") || is(before - 1, "__builtin_addressof") ||
           syntax_is_prefix(before, "&") || (is(before, "&") && syntax_may_follow_cast(before));
}

/* Follows an expression that may stand for threadIdx, or a member of it, out to where it is used. */
static bool is_kept(const search *in, range use) {
    while (is(use.end, ".") && is_name(use.end + 1))
        use.end += 2;
    token *at = use.first - 1;
    if (is_address_taken(at))
        return true;
    if (!(is_any(at, "({,?:=") || is(at, "return")) || !is_any(use.end, ")},:;"))
        return in->types_keep && (in->operators_take || (is(at, ")") && !has_class(at - 1, WORD_SCALAR)));
    size_t place = 0;
    for (unsigned steps = 0; steps < MOST_STEPS; steps++, at--) {
        if (is_any(at, ";[") || at->kind == TOKEN_END)
            return false;
        if (is(at, "return"))
            return keeps_result(in);
        if (is(at, "=") && place == 0)
            return keeps_initialiser(in, at - 1);
        if (is_opening(at))
            return brackets_keep(in, at, place);
        place += is(at, ",");
        if (is_closing(at) || (is(at, ">") && at->partner && is_among(at + 1, "( { ::")))
            at = at->partner;
    }
    return true;
}

static bool is_users_device_code(const function *one) {
    return one->body && one->is_device && one->name->is_users;
}

/* Constructors and operators are given their arguments with no name to follow. */
static void look_at_implicit(search *in, const function *one) {
    range specifiers;
    for (declarator each = {0}; syntax_next_parameter(one->parameters, &specifiers, &each);)
        if (may_bind(specifiers, &each)) {
            in->types_keep |= keeps_parameter((search){0}, one, &each);
            in->operators_take |= is(one->name, "operator") && !is(one->name + 1, "(");
        }
}

void references_find(unit *source) {
    search in = {.follows_calls = true, .types_keep = source->has_reference_alias};
    for (const global *each = source->globals; each; each = each->next)
        for (declarator one = {0}; each->is_member && syntax_next_declarator(&each->syntax, &one);)
            in.types_keep |= one.name->is_users && may_bind(each->syntax.specifiers, &one);
    for (const function *each = source->functions; each; each = each->next)
        if (is_users_device_code(each) && each->is_implicit)
            look_at_implicit(&in, each);
    for (function *each = source->functions; each; each = each->next) {
        in.owner = each;
        range code = function_code(each);
        for (token *at = code.first; is_users_device_code(each) && at < code.end; at++)
            if (is(at, "threadIdx") && is_kept(&in, (range){at - is(at - 1, "::"), at + 1})) {
                each->own.because[TRAIT_INDEX_KEPT] = at;
                break;
            }
    }
}
