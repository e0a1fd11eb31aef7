/* The CUDA backend's compiler, as far as it goes without a GPU. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "backend/cuda/image.h"
#include "backend/cuda/names.h"
#include "backend/cuda/print_records.h"
#include "kernels/embedded.h"
#include "support/files.h"
#include "worker/compile.h"
#include "worker/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNELS SOURCE_DIR "/tests/conformance/kernels/"

static compile_target hopper, turing;

/* Compiles `name`, or every kernel that is not a template. Returns the image's description, or NULL. */
static json_t *build(const compile_target *target, const char *source, const char *name, const char *options,
                     bool sliced, problem *out_problem) {
    compile_job job = {.source = source, .name = "test.cu", .folder = KERNELS, .sliced = sliced};
    assert_true(options_parse(options, "/", &job, out_problem));
    if (name)
        strings_add(&job.kernels, name);
    else
        names_of_kernels(&job, &job.kernels);
    text image = {0};
    strings dependencies = {0};
    bool built = image_build(target, &job, &image, &dependencies, out_problem);
    json_t *description = built ? json_loads(image.data, 0, NULL) : NULL;
    if (built)
        assert_memory_equal(image.data + strlen(image.data) + 1, "\177ELF", 4);
    strings_free(&dependencies);
    text_free(&image);
    compile_job_free(&job);
    return description;
}

static json_t *built(const compile_target *target, const char *source, const char *name, const char *options,
                     bool sliced) {
    problem trouble = {0};
    json_t *description = build(target, source, name, options, sliced, &trouble);
    if (!description)
        fail_msg("%s", text_string(&trouble.message));
    return description;
}

/* Checks that the description holds this JSON, with ' for ", and releases it. */
static void assert_describes(json_t *description, const char *wanted) {
    char *json = json_dumps(description, JSON_COMPACT);
    for (char *at = json; (at = strchr(at, '"'));)
        *at = '\'';
    if (!strstr(json, wanted))
        fail_msg("%s\nis not in\n%s", wanted, json);
    free(json);
    json_decref(description);
}

static void every_built_in_kernel_compiles(void **state) {
    (void)state;
    const struct {
        const char *source, *name;
    } kernels[] = {{embedded_copies_cu, "copy_and_signal"},
                   {embedded_copies_cu, "copy_lines<1, 8>"},
                   {embedded_transpose_cu, "transpose<16>"}};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        assert_describes(built(&hopper, kernels[i].source, kernels[i].name, "", false), "'symbol'");
        assert_describes(built(&turing, kernels[i].source, kernels[i].name, "", false), "'symbol'");
    }
    assert_describes(built(&turing, "#include \"language.cu\"", "greet", "", true),
                     "'prints':true,'may_recurse':false");
    assert_describes(built(&hopper, "#include \"faults.cu\"", "recurse", "", false),
                     "'prints':true,'may_recurse':true");
}

static void gemv_compiles_in_both_forms(void **state) {
    (void)state;
    json_decref(built(&turing, embedded_gemv_cu, "gemv<across<complex_of<double>, 2, 8, 1>>", "", false));
    assert_describes(
        built(&hopper, embedded_gemv_cu, "gemv_carrying<along<float, 0, 4, 2>, 64, 4096>", "", false),
        hopper.install.version >= 12010 ? "4096" : "2048");
}

static void signatures_are_read_from_the_ptx(void **state) {
    (void)state;
    assert_describes(built(&hopper, "#include \"language.cu\"", "tree::sum<double, 8>", "", false),
                     "'parameters':[[3,1,11,8,8],[3,0,11,8,8],[1,0,5,4,4],[0,0,0,0,0]]");
    assert_describes(built(&hopper, "#include \"language.cu\"", "follow", "", true),
                     "'parameters':[[2,2,0,16,8],");
}

static void variables_have_their_names_and_types(void **state) {
    (void)state;
    json_t *description = built(&hopper, "#include \"variables.cu\"", "peek", "", false);
    assert_int_equal(json_array_size(json_object_get(description, "variables")), 5);
    assert_describes(json_incref(description), "'name':'weights','is_fixed':false,'type':[3,1,5,4,4]");
    assert_describes(json_incref(description), "'name':'offsets','is_fixed':true,'type':[3,1,5,4,4]");
    assert_describes(json_incref(description), "'name':'level','is_fixed':false,'type':[3,0,10,4,4]");
    assert_describes(description, "'name':'filter::history','is_fixed':false,'type':[3,0,11,8,8]");
    assert_describes(built(&hopper,
                           "namespace a { constexpr int n = 3; } __global__ void k(int *p) { *p = a::n; }",
                           "k", "", false),
                     "'variables':[]");
    assert_describes(built(&hopper, "__global__ void k(int *p) { static int n; *p = n++; }", "k", "", false),
                     "'type':[2,16,0,1,1]");
}

static void one_awkward_variable_leaves_the_others_typed(void **state) {
    (void)state;
    json_t *description =
        built(&hopper,
              "namespace a { extern \"C\" { __device__ int hidden; } }\n__device__ int seen, unused;\n"
              "__global__ void k(int *p) { static int *last; *last = seen++ + a::hidden++; last = p; }",
              "k", "", false);
    assert_describes(json_incref(description), "'name':'seen','is_fixed':false,'type':[3,0,5,4,4]");
    assert_describes(json_incref(description), "'name':'unused','is_fixed':false,'type':[3,1,5,4,4]");
    assert_describes(description, "4last','is_fixed':false,'type':[2,18,0,1,1]");
}

static void macros_mean_what_they_would_under_nvcc(void **state) {
    (void)state;
    compile_target only_nvrtc = hopper;
    only_nvrtc.install.nvcc = NULL;
    assert_describes(
        built(&only_nvrtc,
              "#include <assert.h>\n#include <cuda.h>\n#include <limits.h>\n#define value 3\n"
              "#if CUDA_VERSION < 12000 || LONG_MAX < INT_MAX\n#error\n#endif\n"
              "static_assert(LONG_MAX == ~0ul >> 1);\n"
              "__device__ int calls;\n"
              "template <int N> __global__ void k(T *p) { assert(no_such_name); *p = N + Count + calls++; }",
              "k<value>", "-DT=float -DCount=4 -DNDEBUG", false),
        "'parameters':[[3,0,10,4,4]");
}

static void slicing_is_refused_where_a_kernel_could_tell(void **state) {
    (void)state;
    assert_describes(built(&turing, "#include \"long.cu\"", "locate", "", true), "'can_slice':true");
    assert_describes(built(&hopper, "__global__ void k() {}", "k", "", true), "'can_slice':true");
    assert_describes(built(&hopper, "asm(\".entry bare { ret; }\"); __global__ void k() {}", "k", "", true),
                     "'can_slice':true");
    assert_describes(
        built(&hopper,
              "__global__ void k(long long *p) { asm(\"mov.u64 %0, %%gridid; // }\" : \"=l\"(*p)); }", "k",
              "", true),
        "'can_slice':false");
    assert_describes(built(&hopper,
                           "#include <cooperative_groups.h>\n__global__ void k() { "
                           "cooperative_groups::this_grid().sync(); }",
                           "k", "", true),
                     "'can_slice':false");
}

static void host_code_goes_through_nvcc(void **state) {
    (void)state;
    if (!hopper.install.nvcc)
        skip();
    assert_describes(
        built(&hopper,
              "#include <vector>\n#include \"faults.cu\"\nstatic_assert(sizeof(TEXT) == 11);\nint main() {}",
              "recurse", "'-DTEXT=\"$(a, `b`)\\\\\"' -I'/no $where'", true),
        "'symbol':'_Z7recursePii'");
}

static void assert_refused(const char *source, const char *name, cukit_status status, const char *words) {
    problem trouble = {0};
    assert_null(build(&hopper, source, name, "", false, &trouble));
    if (trouble.status != status || !strstr(text_string(&trouble.message), words))
        fail_msg("wanted status %d with \"%s\", and got %d: %s", status, words, trouble.status,
                 trouble.message.data);
    problem_free(&trouble);
}

static void mistakes_are_explained(void **state) {
    (void)state;
    static const char source[] =
        "__device__ void f() {}\ntemplate <class T> __global__ void a(T) {}\n__global__ void b() {}";
    assert_refused("\n__global__ void k() { oops; }", "k", CUKIT_ERROR_COMPILE, "test.cu(2)");
    assert_refused(source, "c", CUKIT_ERROR_NAME, "Its kernels are `a`, `b`.");
    assert_refused(source, "f", CUKIT_ERROR_NAME, "Its kernels are `a`, `b`.");
    assert_refused(source, "", CUKIT_ERROR_NAME, "Its kernels are `a`, `b`.");
    assert_refused(source, "a", CUKIT_ERROR_NAME, "template arguments");
}

static void records_print_as_printf_would(void **state) {
    (void)state;
    static const char format[] = "%-*.*f|%5s|%hhx %lld %% %.999999999f %c";
    text record = {0};
    text_add_bytes(&record, format, sizeof format);
    text_add_bytes(&record, (long long[]){7, 3}, 2 * sizeof(long long));
    text_add_bytes(&record, &(double){1.5}, sizeof(double));
    text_add_bytes(&record, "text", sizeof "text");
    text_add_bytes(&record, (long long[]){-1, 1LL << 40, 0, 'c'}, 4 * sizeof(long long));
    FILE *out = tmpfile();
    print_record(record.data, record.size, out);
    rewind(out);
    char printed[80];
    assert_string_equal(fgets(printed, sizeof printed, out),
                        "1.500  | text|ff 1099511627776 % %.999999999f c");
    fclose(out);
    text_free(&record);
}

int main(void) {
    enum { SKIPPED = 77 };
    problem trouble = {0};
    if (!compile_target_find(0, 90, &hopper, &trouble) || !compile_target_find(0, 75, &turing, &trouble)) {
        printf("skipped: %s\n", text_string(&trouble.message));
        problem_free(&trouble);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_built_in_kernel_compiles),
        cmocka_unit_test(gemv_compiles_in_both_forms),
        cmocka_unit_test(signatures_are_read_from_the_ptx),
        cmocka_unit_test(variables_have_their_names_and_types),
        cmocka_unit_test(one_awkward_variable_leaves_the_others_typed),
        cmocka_unit_test(macros_mean_what_they_would_under_nvcc),
        cmocka_unit_test(slicing_is_refused_where_a_kernel_could_tell),
        cmocka_unit_test(host_code_goes_through_nvcc),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(records_print_as_printf_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
