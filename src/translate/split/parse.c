/* Reads a kernel into a tree. Every branch and loop body becomes a block, and every declarator and every part
 * of a comma expression a statement of its own. Functions that return a token return NULL on giving up. */
#include "translate/split/tree.h"

static token *parse_statement(splitter *work, token *at, statement *block);

static token *give_up(splitter *work, const token *at, const char *why) {
    split_give_up(work, at, why);
    return NULL;
}

static token *not_understood(splitter *work, const token *at) {
    return give_up(work, at, "it has a statement that is not understood");
}

statement *parse_add(splitter *work, statement *block, statement_kind kind, const token *place) {
    statement *made = arena_new(&work->memory, 1, sizeof *made);
    *made = (statement){.kind = kind, .place = place};
    if (block) {
        *(block->last ? &block->last->next : &block->first) = made;
        block->last = made;
    }
    return made;
}

static void add_wait(splitter *work, statement *block, wait_kind kind, const token *place) {
    parse_add(work, block, STATEMENT_WAIT, place)->waits = kind;
}

/* The variable of an assignment that always follows its declaration, if it can start afresh as another. A
 * variable that never changes can be recomputed, and needs no slots. */
static variable *find_renewable(range tokens, const statement *block) {
    variable *named =
        tokens.end - tokens.first > 2 && is_name(tokens.first) ? names_find(tokens.first) : NULL;
    if (!named || named->block != block || !named->is_simple || named->is_fixed || named->is_auto ||
        named->is_const || named->escapes || named->may_be_pointed_into || named->is_aliased ||
        named->syntax.name != named->syntax.tokens.end - 1 || block->has_labels ||
        !is_among(tokens.first + 1, "= += -=") || syntax_find_specifier(named->specifiers, "volatile"))
        return NULL;
    for (const token *at = tokens.first + 2; at < tokens.end; at++)
        if (at->word == tokens.first->word && (is(at - 1, "&") || is(at + 1, ",") || is(at + 1, ")")) &&
            is_any(at - 1, "&(,"))
            return NULL;
    for (const token *at = named->specifiers.first; at < named->specifiers.end; at++)
        if (is_name(at) && names_find(at) != at->variable)
            return NULL; /* its type has been hidden since */
    return is(tokens.first + 2, "{") ? NULL : named;
}

static bool renew(splitter *work, const variable *old, range tokens, statement *block) {
    builder code = {0};
    builder_add(&code, old->specifiers);
    builder_add(&code, (range){old->syntax.tokens.first, old->name});
    size_t name_offset = code.count;
    builder_add_code(work, &code, tokens.first,
                     arena_format(&work->memory, "cukit_renewed_%u =", ++work->serial));
    if (!is(tokens.first + 1, "=")) {
        builder_add(&code, (range){tokens.first, tokens.first + 1});
        builder_add_code(work, &code, tokens.first, is(tokens.first + 1, "+=") ? "+" : "-");
    }
    builder_add_code(work, &code, tokens.first, "(");
    builder_add(&code, (range){tokens.first + 2, tokens.end});
    builder_add_code(work, &code, tokens.first, ") ;");
    range made;
    if (!builder_finish(work, &code, &made) || !parse_statements(work, made, block))
        return false;
    names_alias(work, tokens.first, names_find(made.first + name_offset));
    return names_find(tokens.first) || split_give_up(work, tokens.first, "an assignment is not understood");
}

static bool add_expression(splitter *work, range tokens, statement *block) {
    const token *place = tokens.first;
    wait_kind kind;
    if (waits_is_barrier(tokens, &kind)) {
        add_wait(work, block, kind, place);
        return true;
    }
    bool is_volatile = false;
    if (!waits_extract(work, &tokens, block, &is_volatile))
        return false;
    if (is_empty(tokens))
        return true;
    const variable *renewable = is_volatile ? NULL : find_renewable(tokens, block);
    if (renewable)
        return renew(work, renewable, tokens, block);
    statement *made = parse_add(work, block, STATEMENT_EXPRESSION, place);
    made->tokens = tokens;
    if (is_volatile)
        add_wait(work, block, WAIT_LOCKSTEP, place);
    return names_resolve(work, tokens, made);
}

/* The first comma that ends an expression. One between "?" and ":" does not. */
static token *find_comma(range tokens) {
    int open_choices = 0;
    for (token *at; (at = values_find_operator(tokens, "? : ,")) != NULL; tokens.first = at + 1) {
        open_choices += is(at, "?") - is(at, ":");
        if (is(at, ",") && open_choices == 0)
            return at;
    }
    return NULL;
}

static bool add_expressions(splitter *work, range tokens, statement *block) {
    for (token *comma; (comma = find_comma(tokens)) != NULL; tokens.first = comma + 1)
        if (!add_expression(work, (range){tokens.first, comma}, block))
            return false;
    return is_empty(tokens) || add_expression(work, tokens, block);
}

static token *parse_declaration(splitter *work, const declaration *whole, statement *block) {
    if (range_find(whole->specifiers, "{") || whole->specifiers.end == whole->end)
        return give_up(work, whole->specifiers.first, "it defines a type");
    for (declarator one = {0}; syntax_next_declarator(whole, &one);) {
        declarator kept = one;
        bool is_volatile = false;
        if (!waits_extract(work, &kept.initialiser, block, &is_volatile))
            return NULL;
        variable *made = names_declare(work, whole->specifiers, &kept, block);
        if (!made)
            return NULL;
        made->end = one.initialiser.end == whole->end ? whole->end : NULL;
        if (is_volatile)
            add_wait(work, block, WAIT_LOCKSTEP, one.name);
    }
    return whole->end + 1;
}

static token *find_semicolon(token *at) {
    while (!is(at, ";") && !is_closing(at))
        at = skip(at);
    return is(at, ";") ? at : NULL;
}

/* "using T = ...;" declares a name. Other such statements only have to be kept. */
static token *parse_fixed(splitter *work, token *at, statement *block) {
    token *end = find_semicolon(at);
    if (!end)
        return not_understood(work, at);
    if (is(at, "using") && is(at + 2, "=")) {
        declarator one = {{at + 1, at + 2}, at + 1, {at + 2, end}, .is_named = true};
        return names_declare(work, (range){at, at + 1}, &one, block) ? end + 1 : NULL;
    }
    /* It changes what names mean, and splitting removes the scopes that would end that. */
    if (is_among(at, "using namespace")) {
        if (block != work->root)
            return give_up(work, at, "it has a using-declaration in an inner scope");
        work->using_declaration = at;
    }
    statement *made = parse_add(work, block, STATEMENT_FIXED, at);
    made->tokens = (range){at, end};
    return names_resolve(work, made->tokens, made) ? end + 1 : NULL;
}

static bool is_value_name(const token *at) {
    const variable *named = is_name(at) ? names_find(at) : NULL;
    return named && !named->is_type;
}

/* "T (x);" declares x. */
static bool may_declare_in_brackets(const token *at) {
    if (!is_name(at) || !is(at + 1, "(") || !is_name(at + 2) || !is(at + 3, ")") || !is_any(at + 4, ";=,"))
        return false;
    const variable *named = names_find(at);
    const callee *called = at->word->callee;
    return named ? named->is_type : !called || called->is_named_alone;
}

static token *parse_simple(splitter *work, token *at, statement *block) {
    declaration whole;
    if (!is_value_name(at) && syntax_declaration(at, &whole))
        return parse_declaration(work, &whole, block);
    token *end = find_semicolon(at);
    bool is_cast = has_class(at, WORD_TYPE) && is(at + 1, "(") && !is(skip(at + 1), "=");
    if (!end || (has_class(at, WORD_SPECIFIER | WORD_TYPE | WORD_CLASS_KEY | WORD_ATTRIBUTE) && !is_cast) ||
        (is_name(at) && (is(at + 1, ":") || is_name(at + 1))) || may_declare_in_brackets(at))
        return not_understood(work, at);
    return add_expressions(work, (range){at, end}, block) ? end + 1 : NULL;
}

static bool set_condition(splitter *work, statement *owner, range tokens) {
    const token *wait = waits_find(tokens);
    wait = wait ? wait : waits_find_volatile(tokens);
    if (wait)
        return split_give_up(work, wait, "a condition involves other threads");
    token *type_end =
        is_empty(tokens) || is_value_name(tokens.first) ? NULL : syntax_skip_specifiers(tokens.first);
    if (values_find_operator(tokens, ";") || (type_end && values_find_operator(tokens, "= {")))
        return split_give_up(work, tokens.first, "a condition declares a variable");
    owner->tokens = tokens;
    return names_resolve(work, tokens, owner);
}

static token *parse_body(splitter *work, token *at, statement **out_body) {
    struct binding *outer = work->bindings;
    *out_body = parse_add(work, NULL, STATEMENT_BLOCK, at);
    at = syntax_skip_attributes(at);
    if (is_among(at, "case default"))
        return not_understood(work, at);
    token *end = !is(at, "{")                                    ? parse_statement(work, at, *out_body)
                 : parse_statements(work, inside(at), *out_body) ? skip(at)
                                                                 : NULL;
    names_leave(work, outer);
    return end;
}

/* An if, switch or while, up to the end of its first body. */
static token *parse_branching(splitter *work, token *at, statement *made) {
    made->is_constexpr = is(at + 1, "constexpr");
    token *opening = at + 1 + made->is_constexpr;
    if (!is(opening, "(") || is(opening + 1, ")"))
        return not_understood(work, at);
    return set_condition(work, made, inside(opening)) ? parse_body(work, skip(opening), &made->body) : NULL;
}

static token *parse_if(splitter *work, token *at, statement *block) {
    statement *made = parse_add(work, block, STATEMENT_IF, at);
    token *end = parse_branching(work, at, made);
    if (end && is(end, "else"))
        return parse_body(work, end + 1, &made->alternative);
    made->alternative = parse_add(work, NULL, STATEMENT_BLOCK, at);
    return end;
}

static statement *add_loop(splitter *work, token *at, statement *block) {
    statement *made = parse_add(work, block, STATEMENT_LOOP, at);
    made->alternative = parse_add(work, NULL, STATEMENT_BLOCK, at);
    return made;
}

static token *parse_do(splitter *work, token *at, statement *block) {
    statement *made = add_loop(work, at, block);
    made->tests_last = true;
    token *end = parse_body(work, at + 1, &made->body);
    if (!end || !is(end, "while") || !is(end + 1, "(") || !is(skip(end + 1), ";"))
        return not_understood(work, at);
    return set_condition(work, made, inside(end + 1)) ? skip(end + 1) + 1 : NULL;
}

/* The first part goes before the loop, in a block with it. */
static token *parse_for(splitter *work, token *at, statement *outer_block) {
    range condition;
    if (!syntax_for_condition(at + 1, &condition))
        return give_up(work, at, "it has a range-based for");
    struct binding *outer = work->bindings;
    statement *block = parse_add(work, outer_block, STATEMENT_BLOCK, at);
    if (!parse_simple(work, at + 2, block))
        return NULL;
    statement *made = add_loop(work, at, block);
    range steps = {condition.end + 1, at[1].partner};
    if (waits_find(steps))
        return give_up(work, waits_find(steps), "the step of a loop involves other threads");
    bool parsed = set_condition(work, made, condition) && add_expressions(work, steps, made->alternative);
    token *end = parsed ? parse_body(work, skip(at + 1), &made->body) : NULL;
    names_leave(work, outer);
    return end;
}

static token *parse_label(splitter *work, token *at, statement *block) {
    token *colon = at;
    while (!is_any(colon, ":;?") && !is_closing(colon))
        colon = skip(colon);
    if (!is(colon, ":"))
        return not_understood(work, at);
    statement *made = parse_add(work, block, STATEMENT_LABEL, at);
    block->has_labels = true;
    made->tokens = (range){at, colon + 1};
    return names_resolve(work, made->tokens, made) ? colon + 1 : NULL;
}

static token *parse_jump(splitter *work, token *at, statement *block) {
    if (!is(at + 1, ";"))
        return not_understood(work, at);
    parse_add(work, block,
              is(at, "return")  ? STATEMENT_RETURN
              : is(at, "break") ? STATEMENT_BREAK
                                : STATEMENT_CONTINUE,
              at);
    return at + 2;
}

static token *parse_any(splitter *work, token *at, statement *block) {
    if (is(at, "{")) {
        statement *made = parse_add(work, block, STATEMENT_BLOCK, at), *contents;
        token *end = parse_body(work, at, &contents);
        made->first = contents->first;
        made->last = contents->last;
        return end;
    }
    if (is(at, "if"))
        return parse_if(work, at, block);
    if (is(at, "for"))
        return parse_for(work, at, block);
    if (is(at, "while"))
        return parse_branching(work, at, add_loop(work, at, block));
    if (is(at, "do"))
        return parse_do(work, at, block);
    if (is(at, "switch"))
        return parse_branching(work, at, parse_add(work, block, STATEMENT_SWITCH, at));
    if (is_among(at, "case default"))
        return parse_label(work, at, block);
    if (is_among(at, "return break continue"))
        return parse_jump(work, at, block);
    if (is_among(at, "using static_assert namespace"))
        return parse_fixed(work, at, block);
    return is(at, "else") ? not_understood(work, at) : parse_simple(work, at, block);
}

static token *parse_statement(splitter *work, token *at, statement *block) {
    if (work->depth == SPLIT_MOST_DEPTH)
        return give_up(work, at, "its statements are nested too deep");
    work->depth++;
    token *end = parse_any(work, at, block);
    work->depth--;
    return end;
}

/* What has scopes or control flow of its own, which the tree cannot show. */
static const char *find_obstacle(const token *at) {
    if (syntax_is_lambda(at))
        return "it has a lambda";
    if (is(at, "goto"))
        return "it has a goto";
    bool is_digraph = is(at, "<") && is_any(at + 1, ":%");
    bool escapes_binding = is(at, "::") && is(at + 1, "threadIdx");
    if (at->pragmas || has_class(at, WORD_ASM) || is_digraph || escapes_binding ||
        (is(at, "(") && is(at + 1, "{")) ||
        is_among(at,
                 "try throw alloca __builtin_alloca __builtin_addressof initializer_list .* bitand and_eq "
                 "or_eq xor_eq"))
        return "it has something that is not understood";
    return NULL;
}

bool parse_statements(splitter *work, range tokens, statement *block) {
    for (token *at = tokens.first; at < tokens.end; at++)
        if (find_obstacle(at))
            return split_give_up(work, at, find_obstacle(at));
    for (token *at = tokens.first; at < tokens.end;)
        if (!(at = parse_statement(work, at, block)))
            return false;
    return true;
}

bool parse_kernel(splitter *work) {
    const function *kernel = work->kernel;
    work->root = parse_add(work, NULL, STATEMENT_BLOCK, kernel->body);
    builder copy = {0};
    range parameters, body, specifiers;
    builder_add(&copy, (range){kernel->parameters, skip(kernel->parameters)});
    if (!builder_finish(work, &copy, &parameters))
        return false;
    for (declarator one = {0}; syntax_next_parameter(parameters.first, &specifiers, &one);) {
        if (one.is_pack)
            return split_give_up(work, one.name, "it takes a pack of parameters");
        /* Only its name and kind matter: its type is taken from the real parameter. */
        declarator kept = {{one.tokens.first, one.name + one.is_named},
                           one.name,
                           {one.name, one.name},
                           one.is_named,
                           one.is_pointer || one.rank > 0};
        variable *made = names_declare(work, specifiers, &kept, work->root);
        if (!made)
            return false;
        made->is_parameter = true;
        one.name->word->parameter_of = kernel;
        made->is_aliased = one.tokens.end != kept.tokens.end; /* its declarator is not all there to copy */
    }
    for (range item = {0};
         kernel->template_parameters && syntax_next_in_angles(kernel->template_parameters, &item);)
        syntax_without_default(item).end[-1].word->parameter_of = kernel;
    if (kernel->template_parameters && range_find(inside(kernel->template_parameters), "&"))
        return split_give_up(work, kernel->name, "a parameter of its template may be a reference");
    builder_add(&copy, kernel->plain_body);
    if (!builder_finish(work, &copy, &body) || !parse_statements(work, body, work->root))
        return false;
    return !work->using_declaration || work->instance_count == 0 ||
           split_give_up(work, work->using_declaration, "it has a using-declaration, and a call that waits");
}
