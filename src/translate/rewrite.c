#include "translate/unit.h"

static bool read_unit(const text *source, words *table, const rewrite_options *options, unit *out_unit,
                      problem *out_problem) {
    *out_unit = (unit){.options = options, .words = table, .memory = &table->memory, .problem = out_problem};
    if (!tokens_read(text_string(source), source->size, table, &out_unit->tokens, out_problem))
        return false;
    outline_read(out_unit);
    return true;
}

static bool merge(const text *device_source, const text *host_source, const rewrite_options *options,
                  text *out_source, problem *out_problem) {
    words table = {0};
    unit device = {0}, host = {0};
    bool done = read_unit(device_source, &table, options, &device, out_problem) &&
                read_unit(host_source, &table, options, &host, out_problem) &&
                sides_merge(&device, &host, out_source);
    tokens_free(&device.tokens);
    tokens_free(&host.tokens);
    words_free(&table);
    return done;
}

static bool translate(unit *source, rewrite_result *out_result) {
    traits_link(source);
    expressions_remove_qualifiers(source);
    if (!storage_translate(source) || !expressions_translate(source))
        return false;
    aliases_find(source);
    references_find(source);
    volatiles_find(source);
    lockstep_find_polls(source);
    /* Which loops wait depends on what they call, and makes their own functions wait in turn. */
    traits_spread(source);
    lockstep_translate(source);
    traits_spread(source);
    if (source->options->check)
        marks_insert(source);
    return kernels_write(source, out_result);
}

bool rewrite_source(const text *source, const text *host_source, const rewrite_options *options,
                    rewrite_result *out_result, problem *out_problem) {
    text merged = {0};
    words table = {0};
    unit whole = {0};
    bool done = (!host_source || merge(source, host_source, options, &merged, out_problem)) &&
                read_unit(host_source ? &merged : source, &table, options, &whole, out_problem) &&
                translate(&whole, out_result);
    tokens_free(&whole.tokens);
    words_free(&table);
    text_free(&merged);
    return done;
}

void rewrite_result_free(rewrite_result *owner) {
    text_free(&owner->code);
    text_free(&owner->report);
    strings_free(&owner->kernels);
    *owner = (rewrite_result){0};
}
