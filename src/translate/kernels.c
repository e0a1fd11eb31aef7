/* Chooses how each kernel runs, and writes it in the form that cukit_cpu/kernel.h describes. */
#include "translate/split/split.h"

typedef struct kernel_plan {
    const function *kernel;
    traits all;
    const char *method;
    bool is_wanted;
} kernel_plan;

/* For a parameter that has none, given the token before which it would go. */
static const char *made_up_name(unit *source, const function *kernel, const token *place) {
    return arena_format(source->memory, "cukit_%td", place - kernel->first);
}

/* The name of a template's parameter, or NULL. */
static const token *name_in(range head) {
    if (is(head.end - 1, ")")) {
        declarator nested;
        token *start = syntax_skip_specifiers(head.first);
        syntax_declarator(start ? start : head.first, &nested);
        return nested.is_named ? nested.name : NULL;
    }
    bool is_named = head.end - head.first > 1 && is_name(head.end - 1) && !is(head.end - 2, "::");
    return is_named ? head.end - 1 : NULL;
}

static void name_template_parameters(unit *source, const function *kernel) {
    for (range item = {0}; syntax_next_in_angles(kernel->template_parameters, &item);) {
        range head = syntax_without_default(item);
        if (!name_in(head))
            edit_before(source->memory, head.end, made_up_name(source, kernel, head.end));
    }
}

static bool name_parameters(unit *source, const function *kernel) {
    if (kernel->template_parameters)
        name_template_parameters(source, kernel);
    range specifiers;
    for (declarator one = {0}; syntax_next_parameter(kernel->parameters, &specifiers, &one);) {
        if (specifiers.first == specifiers.end)
            return tokens_error(specifiers.first, source->problem,
                                "the parameters of %s are wrong, or of a form that the CPU device does not "
                                "understand",
                                kernel->name->word->text);
        if (one.is_reference)
            return tokens_error(specifiers.first, source->problem,
                                "a kernel cannot take a reference, which would point into the host's memory. "
                                "Pass a value, or a pointer to device memory");
        if (!one.is_named)
            edit_before(source->memory, one.name, made_up_name(source, kernel, one.name));
    }
    return true;
}

typedef enum list_form { LIST_TYPES, LIST_DECLARATIONS, LIST_NAMES } list_form;

static void write_parameters(unit *source, writer *to, const function *kernel, list_form form, bool follows) {
    range specifiers;
    for (declarator one = {0}; syntax_next_parameter(kernel->parameters, &specifiers, &one); follows = true) {
        const char *name = one.is_named ? one.name->word->text : made_up_name(source, kernel, one.name);
        const char *comma = follows ? "," : "", *dots = one.is_pack ? "..." : "";
        if (form == LIST_NAMES)
            write_code(to, "%s %s%s", comma, name, dots);
        else if (form == LIST_TYPES)
            write_code(to, "%s decltype(::cukit::cpu::unqualified(%s))%s", comma, name, dots);
        else
            write_code(to, "%s decltype(%s)%s %s", comma, name, dots, name);
    }
}

/* The template's own parameters, as its arguments. */
static void write_template_arguments(unit *source, writer *to, const function *kernel) {
    write_code(to, "<");
    for (range item = {0}; syntax_next_in_angles(kernel->template_parameters, &item);) {
        range head = syntax_without_default(item);
        const token *name = name_in(head);
        write_code(to, "%s %s%s", item.first > kernel->template_parameters + 1 ? "," : "",
                   name ? name->word->text : made_up_name(source, kernel, head.end),
                   syntax_find_specifier(head, "...") ? "..." : "");
    }
    write_code(to, ">");
}

static token *find_launch_bounds(const function *kernel) {
    token *found =
        syntax_find_specifier((range){kernel->specifiers.first, kernel->body}, "__launch_bounds__");
    const function *earlier = kernel->next_of_name;
    if (!found && earlier && earlier->is_kernel && !earlier->body && !earlier->template_parameters)
        found = syntax_find_specifier(earlier->specifiers, "__launch_bounds__");
    return found && is(found + 1, "(") ? found + 1 : NULL;
}

static bool may_wait(const traits *all) {
    return all->because[TRAIT_SPINS] || (all->because[TRAIT_GRID_BARRIER] && all->because[TRAIT_GRID_GROUP]);
}

static void write_facts(unit *source, writer *to, const kernel_plan *plan) {
    const function *kernel = plan->kernel;
    write_code(to, "static auto cukit_address() { return static_cast<void (*)(");
    write_parameters(source, to, kernel, LIST_TYPES, false);
    write_code(to, ")>(&%s%s%s", is(kernel->full_name.first, "::") ? "" : "::", kernel->scope,
               edit_spell(source->memory, kernel->full_name));
    if (kernel->template_parameters && !is(kernel->name + 1, "<"))
        write_template_arguments(source, to, kernel);
    write_code(to,
               "); } static constexpr ::cukit::cpu::kernel_facts cukit_facts() { return {\"%s\", %s, %u, "
               "::cukit::cpu::method::%s, %s, ::cukit::cpu::launch_bounds",
               kernel->name->word->text, kernel->name->file->text, kernel->name->line, plan->method,
               may_wait(&plan->all) ? "true" : "false");
    token *bounds = find_launch_bounds(kernel);
    for (const token *at = bounds; at && at <= bounds->partner; at++)
        text_addf(to->out, "%s%s", at->spaced ? " " : "", at->word->text);
    text sum = {0};
    traits_add_shared_terms(kernel, &sum);
    write_code(to, "%s}; } static unsigned cukit_shared_bytes() { return 0%s; }", bounds ? "" : "()",
               text_string(&sum));
    text_free(&sum);
}

static void report(text *to, const function *kernel, const char *how, const char *why, const token *at) {
    tokens_add_place(to, kernel->name);
    text_addf(to, ": %s%s runs %s", kernel->scope, kernel->name->word->text, how);
    if (why)
        text_addf(to, ", because %s", why);
    if (at && at->is_users) {
        text_addf(to, " (%s, at ", at->word->text);
        tokens_add_place(to, at);
        text_add(to, ")");
    }
    text_add(to, "\n");
}

/* What rules out splitting before it is tried. */
static split_doubt find_obstacle(const unit *source, const kernel_plan *plan) {
    const token *unnamed = traits_find_wait(&source->anywhere);
    unnamed = unnamed ? unnamed : source->anywhere.because[TRAIT_THREAD_INDEX];
    if (source->options->fibers_only)
        return (split_doubt){source->options->check ? "it is being checked" : "that was asked for"};
    if (source->options->keep_whole)
        return (split_doubt){source->options->keep_whole};
    if (plan->all.because[TRAIT_SPINS])
        return (split_doubt){"a loop may wait for another thread", *plan->all.because[TRAIT_SPINS]};
    if (unnamed)
        return (split_doubt){"an operator, constructor, lambda or function pointer involves threads",
                             *unnamed};
    if (plan->all.because[TRAIT_INDEX_KEPT])
        return (split_doubt){"a reference or pointer to threadIdx may be kept",
                             *plan->all.because[TRAIT_INDEX_KEPT]};
    return (split_doubt){plan->is_wanted ? NULL : "it is not used"};
}

/* The names that splitting adds are no concern of the user's, and nor are the warnings that they cause. */
static unsigned write_split_body(unit *source, writer *to, const function *kernel, split_doubt *out_doubt) {
    write_lines(to, "#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wunused-variable\"\n"
                    "#pragma GCC diagnostic ignored \"-Wunused-label\"\n"
                    "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
                    "#pragma GCC diagnostic ignored \"-Wignored-attributes\"\n"
                    "#pragma GCC diagnostic ignored \"-Wshadow\"\n"
                    /* A division by a constant is moved out of its guards. */
                    "#pragma GCC diagnostic error \"-Wdiv-by-zero\"\n");
    unsigned loops = split_kernel(source, kernel, to, out_doubt);
    write_lines(to, "#pragma GCC diagnostic pop\n");
    return loops;
}

static void write_body(unit *source, writer *to, kernel_plan *plan, rewrite_result *out_result) {
    const function *kernel = plan->kernel;
    split_doubt doubt = find_obstacle(source, plan);
    unsigned loops = doubt.why ? 0 : write_split_body(source, to, kernel, &doubt);
    if (loops > 0) {
        plan->method = split_can_join_blocks(source, kernel, &plan->all) ? "joined_loops" : "block_loops";
        out_result->has_split_kernels = true;
        report(&out_result->report, kernel,
               arena_format(source->memory, "as %u loop%s over its threads", loops, loops > 1 ? "s" : ""),
               NULL, NULL);
        return;
    }
    bool on_fibers = traits_find_wait(&plan->all) || source->options->fibers_only;
    plan->method = on_fibers ? "fibers" : "thread_loop";
    write_code(to, "static void cukit_thread(");
    write_parameters(source, to, kernel, LIST_DECLARATIONS, false);
    write_code(to, ")");
    write_range(to, (range){kernel->body, skip(kernel->body)});
    if (plan->is_wanted)
        report(&out_result->report, kernel, on_fibers ? "on fibers" : "one thread at a time", doubt.why,
               &doubt.at);
}

static bool refuse_unsupported(unit *source, const token *at) {
    bool is_ptx = has_class(at, WORD_ASM);
    return tokens_error(at, source->problem, "the CPU device does not support %s. %s",
                        is_ptx ? "inline PTX (asm)" : "launches from device code (dynamic parallelism)",
                        is_ptx ? "Run this on a GPU, or give it a plain form under #ifdef CUKIT_CPU_DEVICE"
                               : "Run this on a GPU, or launch from the host");
}

static bool write_kernel(unit *source, writer *to, const function *kernel, rewrite_result *out_result) {
    kernel_plan plan = {kernel, traits_of_kernel(source, kernel),
                        .is_wanted = !source->options->is_module || kernel->name->word->is_wanted};
    if (plan.is_wanted && plan.all.because[TRAIT_UNSUPPORTED])
        return refuse_unsupported(source, plan.all.because[TRAIT_UNSUPPORTED]);
    strings_addf(&out_result->kernels, "%s%s%s", kernel->scope,
                 edit_spell(source->memory, (range){kernel->full_name.first, kernel->name + 1}),
                 kernel->template_parameters ? "<...>" : "");
    write_place(to, kernel->body);
    write_code(to, "{ struct cukit_kernel {");
    write_body(source, to, &plan, out_result);
    write_place(to, kernel->name);
    write_facts(source, to, &plan);
    write_code(to, "};");
    if (plan.is_wanted) {
        write_code(to, "::cukit::cpu::launch<cukit_kernel>(");
        write_parameters(source, to, kernel, LIST_NAMES, false);
        write_code(to, ");");
    }
    write_code(to, "}");
    return true;
}

bool kernels_write(unit *source, rewrite_result *out_result) {
    const word *names_file = words_get_string(source->words, "\"" REWRITE_NAMES_FILE "\"");
    for (token *at = source->tokens.first; at < source->tokens.end; at++)
        at->word->is_wanted |= at->file == names_file;
    writer to = {.out = &out_result->code};
    token *written = source->tokens.first;
    for (const function *each = source->functions; each; each = each->next) {
        if (!each->is_kernel || !each->body)
            continue;
        if (!name_parameters(source, each))
            return false;
        write_range(&to, (range){written, each->body});
        if (!write_kernel(source, &to, each, out_result))
            return false;
        written = skip(each->body);
    }
    write_range(&to, (range){written, source->tokens.end + 1});
    text_add(&out_result->code, "\n");
    return true;
}
