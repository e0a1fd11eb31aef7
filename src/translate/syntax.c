#include "translate/syntax.h"

/* Bounds the walks that could otherwise be repeated from every token of a long expression. */
enum { MOST_STEPS = 256 };

static bool opens_template(const token *at) { return is(at, "<") && at->partner; }

static bool opens_attribute(const token *at) { return is(at, "[") && is(at + 1, "["); }

token *syntax_skip_attributes(token *at) {
    for (;;) {
        if (opens_attribute(at))
            at = skip(at);
        else if (has_class(at, WORD_ATTRIBUTE) && is(at + 1, "("))
            at = skip(at + 1);
        else
            return at;
    }
}

/* ::a::template b<c>::d. Returns `at` if there is no name. */
static token *skip_qualified_name(token *at) {
    token *end = at;
    for (at += is(at, "::");; at = end + 1) {
        at += is(at, "template");
        if (!is_name(at))
            return end;
        end = opens_template(at + 1) ? at[1].partner + 1 : at + 1;
        if (!is(end, "::"))
            return end;
    }
}

static token *skip_class(token *key) {
    token *at = skip_qualified_name(syntax_skip_attributes(key + 1 + has_class(key + 1, WORD_CLASS_KEY)));
    at += is(at, "final");
    if (is(at, ":"))
        while (!is_any(at, "{;") && !is_closing(at))
            at = skip(at);
    return is(at, "{") ? skip(at) : at;
}

token *syntax_skip_specifiers(token *at) {
    bool has_type = false;
    for (;;) {
        at = syntax_skip_attributes(at);
        token *next = at;
        if (has_class(at, WORD_SPECIFIER)) {
            at += is(at, "extern") && at[1].kind == TOKEN_STRING ? 2 : 1;
            continue;
        }
        if (has_class(at, WORD_TYPE))
            next = at + 1;
        else if (has_type)
            return at;
        else if (has_class(at, WORD_CLASS_KEY))
            next = skip_class(at);
        else if (has_class(at, WORD_TYPEOF) && is(at + 1, "("))
            next = is(skip(at + 1), "::") ? skip_qualified_name(skip(at + 1)) : skip(at + 1);
        else
            next = skip_qualified_name(at);
        if (next == at)
            return NULL;
        has_type = true;
        at = next;
    }
}

static token *skip_prefixes(token *at, declarator *out) {
    for (;; at++) {
        at = syntax_skip_attributes(at);
        if (is(at, "*"))
            out->is_pointer = true;
        else if (is(at, "&") || is(at, "&&"))
            out->is_reference = true;
        else if (is(at, "..."))
            out->is_pack = true;
        else if (!has_class(at, WORD_SPECIFIER))
            return at;
    }
}

static bool looks_like_parameters(token *opening) {
    return is(opening + 1, ")") || (has_class(opening + 1, WORD_TYPE | WORD_SPECIFIER | WORD_CLASS_KEY) &&
                                    !is_any(opening + 2, "({"));
}

static token *skip_initialiser(token *at) {
    while (!is_any(at, ",;") && !is_closing(at))
        at = skip_with_angles(at);
    return at;
}

void syntax_declarator(token *at, declarator *out_declarator) {
    declarator made = {.tokens.first = at};
    at = skip_prefixes(at, &made);
    bool is_nested = is(at, "(") && is_any(at + 1, "*&");
    made.name = is_nested ? skip_prefixes(at + 1, &made) : at;
    token *name_end = skip_qualified_name(made.name);
    made.is_named = name_end != made.name;
    at = is_nested ? skip(at) : name_end;
    for (;; at = skip(at)) {
        at = syntax_skip_attributes(at);
        if (is(at, "["))
            made.rank += !is_nested;
        else if (is(at, "(") && (is_nested || looks_like_parameters(at)))
            made.is_function = !is_nested;
        else
            break;
    }
    made.tokens.end = at;
    made.initialiser = (range){at, is(at, "=") ? skip_initialiser(at) : is_any(at, "({") ? skip(at) : at};
    *out_declarator = made;
}

bool syntax_declaration(token *at, declaration *out_declaration) {
    token *next = syntax_skip_specifiers(at);
    if (!next)
        return false;
    *out_declaration = (declaration){{at, next}, next};
    if (is(next, ";"))
        return next > at && (is(next - 1, "}") || has_class(at, WORD_CLASS_KEY));
    for (bool is_first = true;; is_first = false) {
        declarator one;
        syntax_declarator(next, &one);
        /* "f(*p);" is a call, and "T (*p)[4];" is not. */
        bool may_be_call = is_first && is(next, "(") && !has_class(at, WORD_KEYWORD) &&
                           !(is(skip(next), "[") && is(one.name + 1, ")") && is(one.initialiser.first, "="));
        next = one.initialiser.end;
        if (!one.is_named || may_be_call || !is_any(next, ",;"))
            return false;
        out_declaration->end = next;
        if (is(next++, ";"))
            return true;
    }
}

bool syntax_next_declarator(const declaration *whole, declarator *in_out_declarator) {
    token *at = in_out_declarator->name ? in_out_declarator->initialiser.end + 1 : whole->specifiers.end;
    if (at >= whole->end)
        return false;
    syntax_declarator(at, in_out_declarator);
    return true;
}

bool syntax_next_parameter(token *opening, range *out_specifiers, declarator *in_out_declarator) {
    token *at = in_out_declarator->name ? in_out_declarator->initialiser.end + 1 : opening + 1;
    if (at >= opening->partner || (is(at, "void") && at + 1 == opening->partner))
        return false;
    token *end = syntax_skip_specifiers(at);
    *out_specifiers = (range){at, end ? end : at};
    syntax_declarator(out_specifiers->end, in_out_declarator);
    if (!is_any(in_out_declarator->initialiser.end, ",)")) {
        out_specifiers->end = at;
        in_out_declarator->initialiser.end = skip_initialiser(in_out_declarator->initialiser.end);
    }
    return true;
}

bool syntax_next_in_angles(token *opening, range *in_out_item) {
    token *first = in_out_item->end ? in_out_item->end + 1 : opening + 1, *end = first;
    while (end < opening->partner && !is(end, ","))
        end = skip_with_angles(end);
    *in_out_item = (range){first, end};
    return first < opening->partner;
}

range syntax_without_default(range parameter) {
    token *equals = syntax_find_specifier(parameter, "=");
    return (range){parameter.first, equals ? equals : parameter.end};
}

token *syntax_find_specifier(range specifiers, const char *spelling) {
    for (token *at = specifiers.first; at < specifiers.end; at = opens_template(at) ? at->partner : skip(at))
        if (is(at, spelling))
            return at;
    return NULL;
}

bool syntax_type_is(range specifiers, unsigned classes) {
    bool has_type = false;
    for (token *at = specifiers.first; (at = syntax_skip_attributes(at)) < specifiers.end; at++) {
        if (has_class(at, classes))
            has_type = true;
        else if (!has_class(at, WORD_SPECIFIER) && !is(at, "std") && !is(at, "::"))
            return false;
    }
    return has_type;
}

size_t syntax_arguments(token *opening, range *out_arguments, size_t capacity) {
    size_t count = 0;
    for (token *at = opening + 1; at < opening->partner; at++) {
        token *first = at;
        while (at < opening->partner && !is(at, ","))
            at = opens_template(at) && is_among(at->partner + 1, "( { ::") ? at->partner + 1 : skip(at);
        if (count++ < capacity)
            out_arguments[count - 1] = (range){first, at};
    }
    return count;
}

token *syntax_call_after(token *name) {
    token *next = opens_template(name + 1) ? name[1].partner + 1 : name + 1;
    return is(next, "(") ? next : NULL;
}

bool syntax_is_cast(token *opening) {
    token *at = is(opening, "(") ? syntax_skip_specifiers(opening + 1) : NULL;
    if (!at || is_name(opening - 1) || is_among(opening - 1, "sizeof alignof decltype if while switch ]"))
        return false;
    declarator rest;
    syntax_declarator(at, &rest);
    if (rest.is_named || rest.tokens.end != opening->partner || is(at, "["))
        return false;
    /* "(a) - b" is a subtraction, but "(a) b" can only be a cast. */
    token *next = opening->partner + 1;
    if (has_class(opening + 1, WORD_KEYWORD | WORD_SCALAR))
        return !is(at, "(") || rest.is_pointer;
    return rest.is_pointer || rest.is_reference || next->kind == TOKEN_WORD || next->kind == TOKEN_NUMBER;
}

token *syntax_skip_cast(token *at, range *out_type) {
    if (has_class(at, WORD_CAST) && opens_template(at + 1) && is(at[1].partner + 1, "(")) {
        *out_type = inside(at + 1);
        return skip(at[1].partner + 1);
    }
    if (!syntax_is_cast(at) || is_closing(skip(at)))
        return NULL;
    *out_type = inside(at);
    return syntax_skip_unary(at);
}

bool syntax_ends_operand(const token *at) {
    if (is(at, ")"))
        return !is_among(at->partner - 1, "if while for switch constexpr") && !syntax_is_cast(at->partner);
    if (is_among(at, "++ --"))
        return is_name(at - 1) || is_any(at - 1, ")]");
    return is_name(at) || at->kind == TOKEN_NUMBER || at->kind == TOKEN_STRING || is(at, "]") ||
           is_among(at, "this true false nullptr");
}

bool syntax_is_prefix(const token *at, const char *symbol) {
    return is(at, symbol) && !syntax_ends_operand(at - 1) && !has_class(at - 1, WORD_TYPE | WORD_SPECIFIER);
}

bool syntax_may_follow_cast(token *at) {
    token *opening = is(at - 1, ")") ? at[-1].partner : NULL;
    return opening && !syntax_ends_operand(opening - 1) && syntax_skip_specifiers(opening + 1) == at - 1;
}

bool syntax_is_lambda(const token *opening) {
    return is(opening, "[") && !opens_attribute(opening) && !opens_attribute(opening - 1) &&
           !syntax_ends_operand(opening - 1) && !is_any(opening - 1, ")*") &&
           !has_class(opening - 1, WORD_TYPE) && !is_among(opening - 1, "delete new operator");
}

token *syntax_postfix_start(token *last) {
    token *at = last;
    for (unsigned steps = 0; steps < MOST_STEPS; steps++) {
        if (is_any(at, ")]>") && at->partner) {
            at = at->partner;
            bool follows_template = is(at - 1, ">") && at[-1].partner && is(at, "(");
            if (!is(at, "<") && !follows_template && !syntax_ends_operand(at - 1))
                return at;
            at--;
            continue;
        }
        token *link = at - 1 - is(at - 1, "template");
        if (!is_among(link, ":: . ->"))
            return at;
        if (is(link, "::") && !is_name(link - 1) && !(is(link - 1, ">") && link[-1].partner))
            return link;
        if (link[-1].kind != TOKEN_WORD && !is_any(link - 1, ")]>"))
            return at;
        at = link - 1;
    }
    return last;
}

token *syntax_skip_unary(token *at) {
    unsigned steps = 0;
    while (steps++ < MOST_STEPS &&
           (is_any(at, "*&+-!~") || is_among(at, "++ -- sizeof") || syntax_is_cast(at)))
        at = skip(at);
    for (at += is(at, "::"); steps++ < MOST_STEPS && !is_closing(at) && !is(at, ";");
         at += is(at, "template")) {
        at = skip(at);
        if (opens_template(at) && is_among(at->partner + 1, "( { ::"))
            at = at->partner + 1;
        while (is_any(at, "([") || is_among(at, "++ --"))
            at = skip(at);
        if (!is_among(at, ":: . ->"))
            break;
        at++;
    }
    return at;
}

bool syntax_for_condition(token *opening, range *out_condition) {
    token *first = is(opening, "(") ? syntax_find_specifier(inside(opening), ";") : NULL;
    token *second = first ? syntax_find_specifier((range){first + 1, opening->partner}, ";") : NULL;
    if (second)
        *out_condition = (range){first + 1, second};
    return second;
}

static token *skip_statement(token *at, unsigned depth) {
    if (depth > TOKENS_MOST_NESTING || is_closing(at))
        return NULL;
    while (is(at, "if")) {
        at += 1 + is(at + 1, "constexpr");
        at = is(at, "(") ? skip_statement(syntax_skip_attributes(skip(at)), depth + 1) : NULL;
        if (!at || !is(at, "else"))
            return at;
        at++;
    }
    if (is(at, "{"))
        return skip(at);
    if (is_among(at, "for while switch"))
        return is(at + 1, "(") ? skip_statement(skip(at + 1), depth + 1) : NULL;
    if (is(at, "do")) {
        at = skip_statement(at + 1, depth + 1);
        return at && is(at, "while") && is(at + 1, "(") && is(skip(at + 1), ";") ? skip(at + 1) + 1 : NULL;
    }
    while (!is(at, ";") && !is_closing(at) && !is_among(at, "for while do"))
        at = skip(at);
    return is(at, ";") ? at + 1 : NULL;
}

token *syntax_skip_statement(token *at) { return skip_statement(at, 0); }
