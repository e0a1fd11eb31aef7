#include "translate/split/tree.h"

#include "support/files.h"

enum { MOST_CALL_DEPTH = 8 };

range values_unwrap(range tokens) {
    while (!is_empty(tokens) && is(tokens.first, "(") && tokens.first->partner == tokens.end - 1)
        tokens = inside(tokens.first);
    return tokens;
}

range values_of_initialiser(const variable *owner) {
    range all = owner->syntax.initialiser;
    return is_empty(all) ? all : is(all.first, "=") ? (range){all.first + 1, all.end} : inside(all.first);
}

/* "N < a || b > (c)" looks like a template's call. A real one that is taken apart will not compile. */
static bool holds_logic(token *opening) {
    enum { MOST_TOKENS = 256 };
    if (opening->partner - opening > MOST_TOKENS)
        return true;
    for (token *at = opening + 1; at < opening->partner; at = skip(at))
        if (is_among(at, "&& || and or ?"))
            return true;
    return false;
}

token *values_skip(token *at) {
    bool is_template =
        is(at, "<") && at->partner && !at[-1].variable && !is_among(at - 2, ". ->") &&
        (has_class(at - 1, WORD_CAST) || (is_among(at->partner + 1, "( { ::") && !holds_logic(at)));
    return is_template ? at->partner + 1 : skip(at);
}

token *values_find_operator(range tokens, const char *operators) {
    for (token *at = tokens.first; at < tokens.end; at = values_skip(at))
        if (is_among(at, operators))
            return at;
    return NULL;
}

/* Whether it only returns a formula of its parameters that cannot trap, as people's own min and max do. */
static bool is_formula(const function *one) {
    enum { MOST_TOKENS = 64 };
    if (range_find(inside(one->parameters), "="))
        return false;
    if (!one->body)
        return true;
    range body = inside(one->body);
    if (function_code(one).end - one->parameters > MOST_TOKENS || !is(body.first, "return"))
        return false;
    for (const token *at = body.first; at < body.end; at++)
        if (is_name(at) ? is(at + 1, "(") || !range_find(inside(one->parameters), at->word->text)
                        : is_changing(at) || is_among(at, "/ % [ { -> . new delete") ||
                              syntax_is_prefix(at, "*") || syntax_is_prefix(at, "&"))
            return false;
    return true;
}

static bool is_library_file(const char *path) {
    return strstr(path_name(path), "math") || (strstr(path, "/cukit_cpu/") && !strstr(path, "/threads.h"));
}

/* A function of the maths or device library that works on values alone, or a formula. */
static bool is_pure(callee *named) {
    if (named->is_pure == ANSWER_UNKNOWN) {
        bool is_known = false, is_other = traits_find_wait(&named->all) || named->all.because[TRAIT_POLLS] ||
                                          named->all.because[TRAIT_THREAD_INDEX];
        for (const function *each = named->functions; each; each = each->next_of_name) {
            if (each->is_member)
                continue;
            bool is_library = !each->name->is_users && is_library_file(each->name->file->text);
            bool is_own = each->name->is_users || (each->is_device && !is_library);
            is_known |= is_library || (is_own && each->body);
            is_other |= (is_own && !is_formula(each)) || range_find(inside(each->parameters), "*");
        }
        named->is_pure = is_known && !is_other ? ANSWER_YES : ANSWER_NO;
    }
    return named->is_pure == ANSWER_YES;
}

static bool is_member_call(const token *name) {
    return is(name - 1, "::") && !is(name - 2, "std") && (is_name(name - 2) || is(name - 2, ">"));
}

/* A name with no function behind it is a type, or a template's parameter, which could be a function. */
static bool call_is_pure(token *name) {
    if (name->variable)
        return name->variable->is_type;
    if (is_among(name - 1, ". ->") || name->instead || name->word->is_device_variable)
        return false;
    const callee *named = name->word->callee;
    if (named && named->functions)
        return !is(name + 2, ")") && !is_member_call(name) && is_pure(name->word->callee);
    return has_class(name, WORD_SCALAR) ||
           is_among(name, "__builtin_expect __builtin_inff __builtin_huge_valf");
}

static bool is_call(token *at) {
    return is_name(at) && (is(at + 1, "(") || (!at->variable && at->word->callee && syntax_call_after(at)));
}

static bool is_safe_divisor(token *at) {
    range divisor = values_unwrap((range){at, syntax_skip_unary(at)});
    at = divisor.first;
    if (divisor.end - at == 3 && (is_builtin(at, "blockDim") || is_builtin(at, "gridDim")))
        return true;
    return divisor.end - at == 1 && !at->word->is_device_variable &&
           (!at->variable || (at->variable->is_fixed && !at->variable->is_shared));
}

/* Whether a subscript only computes an address, as in &p[i] or &tile[y][0]. */
static bool is_address(const token *opening) {
    unsigned count = 1;
    const token *name = opening - 1;
    for (; is(name, "]"); name = name->partner - 1)
        count++;
    if (!name->variable || !is(name - 1, "&") || syntax_ends_operand(name - 2) || is_any(name - 2, "}>"))
        return false;
    const declarator *syntax = &name->variable->syntax;
    return count <= (syntax->rank ? syntax->rank : syntax->is_pointer);
}

bool values_may_follow_cast(token *at) {
    if (!syntax_may_follow_cast(at))
        return false;
    const token *type = at[-1].partner + 1;
    return type->variable ? type->variable->is_type : !type->word->constant;
}

bool values_may_hold_pointer(range tokens) {
    for (const token *at = tokens.first; at < tokens.end; at++) {
        const variable *named = is_name(at) ? at->variable : NULL;
        if (named && !named->is_type && (!named->is_simple || named->syntax.is_pointer))
            return true;
    }
    return false;
}

static bool may_dereference(token *at) {
    return syntax_is_prefix(at, "*") || (is(at, "*") && values_may_follow_cast(at) &&
                                         values_may_hold_pointer((range){at, syntax_skip_unary(at)}));
}

/* A cast to a class calls its constructor, which may follow a pointer. */
static bool may_construct_from_memory(token *at) {
    range type = {at, at + 1};
    bool is_alias = at->variable && at->variable->is_type && is(at + 1, "(");
    token *end = is_alias ? skip(at + 1) : syntax_skip_cast(at, &type);
    return end && !is(type.end - 1, "*") && !syntax_type_is(type, WORD_SCALAR) &&
           values_may_hold_pointer((range){at, end});
}

static bool is_floating(const token *at) {
    bool is_index = is(at - 1, ".") && is_among(at - 2, INDEX_NAMES);
    bool member_decides = is(at + 1, ".") && at[2].word->is_users_member && !is_among(at + 2, "x y z w");
    return !is_index && !member_decides &&
           (at->variable ? at->variable->is_floating : aliases_is_floating(at));
}

/* "i < n" rounds nothing, whatever the type of n. A type that is only unknown should not cost it its bound.
 */
static bool is_limit(token *at) {
    bool is_unknown = at->variable ? !at->variable->is_simple : is(at - 1, ".");
    return is_unknown && is_among(at + 1, ") ; && ||") && is_among(syntax_postfix_start(at) - 1, COMPARISONS);
}

/* Braces after a class's name call its constructor, or make an object that has operators. */
static bool makes_object(const token *at) {
    return is(at, "{") && (is(at - 1, ">") || (is_name(at - 1) && !at[-1].declares &&
                                               !has_class(at - 1, WORD_SCALAR | WORD_VECTOR)));
}

static unsigned reads(token *at) {
    if (at->is_volatile || is_changing(at) || is_among(at, "new delete") || makes_object(at) ||
        (is_call(at) && !call_is_pure(at)) ||
        (is(at, "(") && is_any(at - 1, ")]") && syntax_ends_operand(at - 1)))
        return DEPENDS_THREAD;
    if (at->variable) {
        const variable *named = at->variable;
        bool is_loaded = named->is_shared && named->syntax.rank == 0;
        return named->depends | (is_loaded || named->operators_read ? DEPENDS_MEMORY : 0) |
               (named->storage == STORAGE_THREAD ? DEPENDS_THREAD : 0);
    }
    if (is_builtin(at, "threadIdx"))
        return !is(at + 1, ".") ? DEPENDS_X | DEPENDS_ROW : is(at + 2, "x") ? DEPENDS_X : DEPENDS_ROW;
    if (at->word->is_device_variable || is_among(at, "-> ->* .*") || (is(at, "[") && !is_address(at)) ||
        (at->word->is_reference_member && is(at - 1, ".")) || may_dereference(at))
        return DEPENDS_MEMORY;
    return 0;
}

unsigned values_token_depends(token *at) {
    bool may_trap = is_any(at, "/%")
                        ? !is_safe_divisor(at + 1)
                        : is_among(at, "/= %=") && !(at[1].kind == TOKEN_NUMBER && is_any(at + 2, ";,)"));
    return reads(at) | (may_construct_from_memory(at) ? DEPENDS_MEMORY : 0) |
           (may_trap ? DEPENDS_DIVISOR : 0) | (is_floating(at) && !is_limit(at) ? DEPENDS_ROUNDING : 0);
}

unsigned values_depends(range tokens) {
    unsigned depends = 0;
    for (token *at = tokens.first; at < tokens.end; at++)
        depends |= values_token_depends(at);
    return depends;
}

bool values_are_steady(range tokens, unsigned first_order, unsigned last_order) {
    for (const token *at = tokens.first; at < tokens.end; at++) {
        const variable *named = at->variable;
        if (!named || !named->is_written || named->striding_loop)
            continue;
        for (const mention *use = named->mentions; use; use = use->next)
            if (use->is_write && use->in->order >= first_order && use->in->order <= last_order)
                return false;
    }
    return true;
}

static bool code_vectorises(range tokens, unsigned depth);

static bool call_vectorises(token *name, unsigned depth) {
    callee *named = name->word->callee;
    if (call_is_pure(name) || is_among(name, "__ldg") || (name->variable && name->variable->shuffle))
        return true;
    if (!name->variable && !named && name[2].kind == TOKEN_NUMBER && is(name + 3, ")"))
        return true; /* T(0) */
    if (name->variable || !named || !named->functions || depth > MOST_CALL_DEPTH)
        return false;
    if (named->vectorises == ANSWER_UNKNOWN) {
        named->vectorises = ANSWER_NO;
        bool all = !named->all.because[TRAIT_THREAD_INDEX];
        for (const function *each = named->functions; all && each; each = each->next_of_name)
            all = each->name->is_users && (!each->body || code_vectorises(inside(each->body), depth + 1));
        named->vectorises = all ? ANSWER_YES : ANSWER_NO;
    }
    return named->vectorises == ANSWER_YES;
}

/* A local that has to be in memory is in the same place for every thread of a loop, so it rules this out. */
static bool code_vectorises(range tokens, unsigned depth) {
    for (token *at = tokens.first; at < tokens.end; at++) {
        const variable *named = at->variable;
        if (at->is_volatile || is_among(at, "static volatile new delete") ||
            (is_call(at) && !call_vectorises(at, depth)))
            return false;
        if (named && !named->is_fixed && named->depends &&
            (named->escapes || named->syntax.rank > 0 ||
             (!named->is_simple && named->is_written && is(at + 1, ".") && is(at + 3, "["))))
            return false;
        if (depth > 0 && ((at->declares && is(at + 1, "[")) ||
                          (is(at, "&") && !syntax_ends_operand(at - 1)) || (is(at, "[") && is(at - 2, "."))))
            return false;
    }
    return true;
}

bool values_vectorise(range tokens) { return code_vectorises(tokens, 0); }
