/* Generates and keeps a formula's kernels. */
#include "client/formula/formula.h"
#include "kernels/embedded.h"
#include "kernels/include/cukit/formula_job.h"

#include <stdlib.h>

/* Sums of narrow types are stored widely, so that they cannot overflow. */
static cukit_type result_type(term value, cukit_reduction reduction) {
    if (reduction == CUKIT_ARGMIN || reduction == CUKIT_ARGMAX)
        return CUKIT_I64;
    return reduction == CUKIT_SUM || reduction == CUKIT_MEAN ? term_computed_type(value)
                                                             : term_stored_type(value);
}

static failure *check_result(term value, const formula_call *call) {
    if (value.family == TERM_COMPLEX && call->reduction > CUKIT_MEAN)
        return refuse(CUKIT_ERROR_TYPE,
                      "complex values have no least or greatest. Use abs(...) or real(...) in the formula.");
    cukit_type type = call->result.type;
    if (type && call->reduction >= CUKIT_ARGMIN && type != CUKIT_I64)
        return refuse(CUKIT_ERROR_TYPE, "positions are i64, and `result` holds %s.", type_word(type));
    if (type && value.family == TERM_COMPLEX && !type_is_complex(type))
        return refuse(
            CUKIT_ERROR_TYPE,
            "the formula's value is complex, and `result` holds %s. Use abs(...) or real(...), or a "
            "complex buffer.",
            type_word(type));
    return NULL;
}

static failure *translate_all(const formula_object *self, const formula_call *call, translation *out_made) {
    bool is_double = type_real_for(call->result.type) == CUKIT_F64 && !(call->reduction >= CUKIT_ARGMIN);
    *out_made = (translation){.names = &self->names,
                              .operands = call->operands,
                              .is_stream = call->extent == EXTENT_MORE_COLUMNS,
                              .terms = {.of_narrow = is_double ? PRECISION_DOUBLE : PRECISION_SINGLE}};
    failure *failed = NULL;
    for (uint32_t i = 0; i < self->line_count && !failed; i++)
        failed = translate(out_made, self->lines[i]);
    if (!failed && call->reduction == CUKIT_MEAN && out_made->result.family < TERM_REAL)
        out_made->result = term_cast(&out_made->terms, out_made->result, CUKIT_F64);
    return failed ? failed : check_result(out_made->result, call);
}

failure *formula_examine(const formula_object *self, const formula_call *call, formula_facts *out_facts) {
    translation made;
    failure *failed = translate_all(self, call, &made);
    cukit_type type = result_type(made.result, call->reduction);
    *out_facts = (formula_facts){
        type, made.result.precision == PRECISION_NARROW ? CUKIT_F32 : type_inexact_for(type), made.uses};
    free(made.terms.code.bytes);
    return failed;
}

static bool is_used(const name_uses *uses, unsigned which) { return uses->all >> which & 1; }

static bool has_memory(const translation *made, unsigned which) {
    return is_used(&made->uses, which) && made->operands[which].kind != ARRAY_NUMBER;
}

static void write_term(source_text *to, const translation *made, const formula_call *call) {
    int used = __builtin_popcount(made->uses.all);
    source_add(to, "struct term {\n    using type = %s;\n    static constexpr bool is_flat = %d;\n",
               type_word(term_computed_type(made->result)),
               !made->uses.needs_rows && call->result.kind != ARRAY_STRIDED);
    source_add(to, "    using narrowest = %s;\n",
               type_word(made->result.family < TERM_REAL ? term_stored_type(made->result)
                                                         : term_computed_type(made->result)));
    source_add(to, "    arguments<%d> given;\n", used ? used : 1);
    for (unsigned i = 0; i < MAX_NAMES; i++)
        if (has_memory(made, i))
            source_add(to, "    const %s *memory%u;\n", type_word(made->operands[i].type), i);
    source_add(to,
               "    INLINE type operator()(place at) const {\n        const formula_job &job = given.job;\n");
    for (unsigned i = 0, place = 0; i < MAX_NAMES; i++)
        if (is_used(&made->uses, i))
            source_add(to, "        const formula_operand &operand%u = given.operands[%u];\n", i, place++);
    source_add(to, "%s        return v%u;\n    }\n};\n", made->terms.code.bytes, made->result.id);
}

bool formula_has_short_rows(const device_object *owner, const formula_call *call) {
    return owner->info.is_gpu && call->reduction && !call->is_down && call->rows && call->columns &&
           call->result.count && call->rows * call->columns / call->result.count <= FORMULA_GPU_SHORT_ROW;
}

bool formula_begins_early(const device_object *owner) { return owner->info.is_gpu && !owner->info.slice_ms; }

static void write_kernel(source_text *to, const device_object *owner, const translation *made,
                         const formula_call *call) {
    source_add(to, "__global__ void __launch_bounds__(FORMULA_GPU_THREADS%s) formula(",
               call->reduction ? ", FORMULA_GPU_REDUCING_BLOCKS" : "");
    for (unsigned i = 0; i < MAX_NAMES; i++)
        if (has_memory(made, i))
            source_add(to, "const language::%s *memory%u, ", type_word(made->operands[i].type), i);
    source_add(to, "language::%s *result, %sdecltype(language::term::given) given) {\n",
               type_word(call->result.type), call->reduction ? "char *partials, " : "");
    if (formula_begins_early(owner))
        source_add(to, "    let_successor_begin();\n    await_predecessor();\n");
    if (formula_has_short_rows(owner, call))
        source_add(to, "    language::reduce_short_rows<%" PRId32 ">(language::term{given", call->reduction);
    else if (call->reduction)
        source_add(to, "    language::reduce<%" PRId32 ", %d>(language::term{given", call->reduction,
                   call->is_down);
    else
        source_add(to, "    language::store_each(language::term{given");
    for (unsigned i = 0; i < MAX_NAMES; i++)
        if (has_memory(made, i))
            source_add(to, ", memory%u", i);
    source_add(to, "}, result%s);\n}\n", call->reduction ? ", partials" : "");
}

static failure *compile(device_object *owner, const translation *made, const formula_call *call,
                        kernel_object **out_kernel) {
    if (made->terms.code.is_incomplete)
        return failure_no_memory();
    source_text source = {0};
    if (made->terms.uses_half || call->result.type == CUKIT_F16)
        source_add(&source, "#include <cuda_fp16.h>\nnamespace language {\ntypedef __half f16;\n}\n");
    source_add(&source, "%s%snamespace language {\n", embedded_values_cuh, embedded_loops_cuh);
    write_term(&source, made, call);
    source_add(&source, "}\n");
    write_kernel(&source, owner, made, call);
    failure *failed = source.is_incomplete ? failure_no_memory()
                                           : kernel_create(owner, source.bytes, "formula", out_kernel);
    free(source.bytes);
    return failed;
}

static bool are_alike(const array *a, const array *b) { return a->kind == b->kind && a->type == b->type; }

static bool suits(const formula_variant *self, const formula_call *call) {
    for (unsigned i = 0; i < MAX_NAMES; i++)
        if (is_used(&self->uses, i) && !are_alike(&self->operands[i], &call->operands[i]))
            return false;
    return are_alike(&self->like.result, &call->result) && self->like.reduction == call->reduction &&
           self->like.is_down == call->is_down && self->like.extent == call->extent;
}

failure *formula_variant_for(formula_object *self, const formula_call *call,
                             const formula_variant **out_variant) {
    const bool has_short_rows = formula_has_short_rows(self->base.owner, call);
    for (list *node = self->variants.next; node != &self->variants; node = node->next) {
        *out_variant = LIST_ITEM(node, formula_variant, node);
        if (suits(*out_variant, call) && (*out_variant)->has_short_rows == has_short_rows)
            return NULL;
    }
    formula_variant *added = calloc(1, sizeof *added);
    if (!added)
        return failure_no_memory();
    translation made;
    failure *failed = translate_all(self, call, &made);
    if (!failed)
        failed = compile(self->base.owner, &made, call, &added->kernel);
    free(made.terms.code.bytes);
    if (failed) {
        object_release(added->kernel);
        free(added);
        return failed;
    }
    added->uses = made.uses;
    added->like = *call;
    added->has_short_rows = has_short_rows;
    for (uint32_t i = 0; i < self->names.count; i++)
        added->operands[i] = call->operands[i];
    list_append(&self->variants, &added->node);
    *out_variant = added;
    return NULL;
}
