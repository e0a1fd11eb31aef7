/* The flat header and the error-codes file. Including both headers shows that they agree. */
#include "conformance/harness.h"
#include "os/os.h"
#include "support/files.h"

#include <cukit/flat.h>
#include <cukit/labview.h>

#include <regex.h>

static text contents_of(const char *path) {
    text contents = {0};
    assert_true(file_read(path, &contents, &(problem){0}));
    return contents;
}

/* The header's declarations, with no comments and single spaces. */
static strings declarations_in(const char *path) {
    text header = contents_of(path), plain = {0};
    for (char *open; (open = strstr(header.data, "/*"));)
        memset(open, ' ', (size_t)(strstr(open, "*/") + 2 - open));
    strings words = {0}, declarations = {0};
    strings_add_split(&words, header.data, " \n");
    for (size_t i = 0; i < words.count; i++)
        text_addf(&plain, "%s%s", words.items[i],
                  strchr(";(", words.items[i][strlen(words.items[i]) - 1]) ? "" : " ");
    strings_add_split(&declarations, plain.data, ";");
    strings_free(&words);
    text_free(&plain);
    text_free(&header);
    return declarations;
}

#define NUMBER "(int|unsigned int|short|unsigned short|float|double)"
#define PARAMETER "(" NUMBER " |(const )?(" NUMBER "|char|unsigned char) \\*)[a-z_]+"

/* The wizard reads no directive, macro, struct, enum, function pointer, void *, size_t, long, bool or 64-bit
 * integer. It needs each parameter named, and lists only what is exported. */
static void the_wizard_can_read_it(void **state) {
    (void)state;
    regex_t rule;
    assert_int_equal(
        regcomp(&rule, "^int cukit_[a-z0-9_]+\\(" PARAMETER "(, " PARAMETER ")*\\)$", REG_EXTENDED), 0);
    assert_int_not_equal(regexec(&rule, "int cukit_f(long n)", 0, NULL, 0), 0);
    void *program = os_library_open(NULL);
    strings declarations = declarations_in(ROOT "/include/cukit/flat.h");
    assert_true(declarations.count > 70);
    for (char **each = declarations.items; *each; each++) {
        if (regexec(&rule, *each, 0, NULL, 0) != 0)
            fail_msg("the wizard cannot read: %s", *each);
        *strchr(*each, '(') = '\0';
        assert_non_null(os_library_symbol(program, *each + strlen("int ")));
    }
    strings_free(&declarations);
    regfree(&rule);
}

static void every_status_has_a_code(void **state) {
    (void)state;
    text file = contents_of(ERROR_CODES);
    assert_true(string_starts_with(file.data,
                                   "<?xml version=\"1.0\" encoding=\"Windows-1252\"?>\r\n<nidocument>\r\n"));
    assert_true(string_ends_with(file.data, "</nierror>\r\n</nidocument>\r\n"));
#define ROW(name, value, summary) {value, summary},
    static const struct {
        int value;
        const char *summary;
    } statuses[] = {CUKIT_STATUS_LIST(ROW)};
    for (size_t i = 1; i < sizeof statuses / sizeof *statuses; i++) {
        const int code = CUKIT_LV_FIRST_CODE + statuses[i].value;
        char *entry =
            string_format("<nierror code=\"%d\">\r\ncukit: %s.\r\n</nierror>", code, statuses[i].summary);
        assert_in_range(code, 500000, 599999);
        assert_true(strstr(file.data, entry) && !strpbrk(statuses[i].summary, "<>&"));
        free(entry);
    }
    text_free(&file);
}

static void the_guide_has_every_node(void **state) {
    (void)state;
    text header = contents_of(ROOT "/include/cukit/labview.h"), guide = contents_of(ROOT "/docs/labview.md");
    for (const char *at = header.data; (at = strstr(at, "int32_t cukit_lv_"));) {
        at += strlen("int32_t cukit_lv_");
        char *name = string_format("%.*s`", (int)strcspn(at, "("), at);
        if (!strstr(guide.data, name))
            fail_msg("docs/labview.md lacks `%s", name);
        free(name);
    }
    text_free(&header);
    text_free(&guide);
}

static void flat_calls_work(void **state) {
    (void)state;
    unsigned a, x, y, doubler;
    float result[2];
    double value = 0;
    int count = 0;
    OK(cukit_flat_create_2d(device, CUKIT_F32, 2, 2, 0, &a));
    OK(cukit_flat_write_f32(a, 0, (float[]){1, 2, 3, 4}, 4));
    OK(cukit_flat_gemv_f32(a, 0, (float[]){1, 10}, 2, result, 2));
    assert_true(result[0] == 21 && result[1] == 43);

    OK(cukit_flat_create(device, CUKIT_I32, 3, 0, &x));
    OK(cukit_flat_create(device, CUKIT_I32, 3, 0, &y));
    OK(cukit_flat_fill(x, 4, 0));
    cukit_kernel add = compiled(device, common_source, "add");
    OK(cukit_flat_launch(add, 3, (unsigned[]){y, x}, 2, (double[]){1, 3}, 2));
    OK(cukit_flat_launch_grid(add, (unsigned[]){1}, 1, (unsigned[]){32}, 1, 0, 0, 0, (unsigned[]){y, x}, 2,
                              (double[]){2, 3}, 2, NULL, 0));
    OK(cukit_flat_read_i32(y, 2, &count, 1));
    assert_int_equal(count, 11);
    OK(cukit_flat_get(add, "argument_count", &value));
    assert_true(value == 4);
    OK(cukit_flat_get(device, "shared_bytes_per_multiprocessor", &value));
    assert_true(value == device_info.shared_bytes_per_multiprocessor);

    OK(cukit_flat_pipeline_create(device, "input i16; formula f32(k * x)", "k", NULL, 0, (double[]){2}, 1,
                                  &doubler));
    OK(cukit_flat_pipeline_run_i16_f32(doubler, (short[]){3, -4}, 2, result, 2, &count));
    assert_true(count == 2 && result[0] == 6 && result[1] == -8);
}

static void flat_calls_refuse_bad_input(void **state) {
    (void)state;
    unsigned pairs, none;
    char message[256];
    float parts[2];
    OK(cukit_flat_create(device, CUKIT_COMPLEX_F32, 2, 0, &pairs));
    OK(cukit_flat_write_f32(pairs, 1, (float[]){1, 2}, 2));
    OK(cukit_flat_read_bytes(pairs, 1, (unsigned char *)parts, sizeof parts));
    assert_true(parts[0] == 1 && parts[1] == 2);
    FAILS(CUKIT_ERROR_RANGE, cukit_flat_read_f32(pairs, 0, parts, 1), "whole number");
    FAILS(CUKIT_ERROR_RANGE, cukit_flat_read_f32(pairs, 0, parts, -2), "whole number");
    FAILS(CUKIT_ERROR_RANGE, cukit_flat_read_f32(pairs, 0.5, parts, 2), "do not fit");
    FAILS(CUKIT_ERROR_DEVICE_MEMORY, cukit_flat_create(device, CUKIT_F32, -1, 0, &none), "negative");
    FAILS(CUKIT_ERROR_TYPE, cukit_flat_write_i32(pairs, 0, (int[]){1, 2}, 2), "complex f32");
    assert_int_equal(cukit_flat_last_error(device, message, sizeof message), CUKIT_ERROR_TYPE);
    assert_true(string_starts_with(message, "cukit_flat_write_i32: "));
    FAILS(CUKIT_ERROR_TYPE, cukit_flat_read_f32(pairs, 1, parts, 2), "cukit_flat_write_i32");
    FAILS(CUKIT_ERROR_ARGUMENT_COUNT, cukit_flat_launch(0, 1, NULL, 2, NULL, -1), "not the size");

    /* This program is not LabVIEW. */
    cukit_lv_error error = {0};
    assert_int_equal(cukit_lv_open(NULL, 0, 0, &none, &error, NULL),
                     CUKIT_LV_FIRST_CODE + CUKIT_ERROR_NO_LIBRARY);
    assert_true(error.status && !error.source);
}

static void a_refused_launch_spoils_the_kernels_variables(void **state) {
    (void)state;
    cukit_kernel count =
        compiled(device, "__device__ int total; __global__ void count(int n) { total += n; }", "count");
    unsigned total;
    OK(cukit_kernel_variable(count, "total", CUKIT_I32, &total));
    FAILS(CUKIT_ERROR_ARGUMENT_COUNT, cukit_flat_launch(count, 1, NULL, 0, NULL, 0), "1 numbers");
    FAILS(CUKIT_ERROR_ARGUMENT_COUNT, cukit_flat_read_i32(total, 0, &(int){0}, 1), "cukit_flat_launch");
}

static void a_refusal_spoils_no_gaps(void **state) {
    (void)state;
    unsigned whole, evens;
    OK(cukit_flat_create(device, CUKIT_I32, 4, 0, &whole));
    OK(cukit_flat_view(whole, 0, 2, 2, &evens));
    FAILS(CUKIT_ERROR_TYPE, cukit_flat_write_f32(evens, 0, (float[]){1, 2}, 2), "holds i32");
    FAILS(CUKIT_ERROR_TYPE, cukit_flat_read_i32(whole, 2, &(int){0}, 1), "holds i32");
    OK(cukit_flat_read_i32(whole, 1, &(int){0}, 1));
    OK(cukit_lift_refusals(whole));
    FAILS(CUKIT_ERROR_VALUE, cukit_flat_fill(evens, 0.5, 0), "does not fit");
    FAILS(CUKIT_ERROR_VALUE, cukit_flat_read_i32(whole, 2, &(int){0}, 1), "does not fit");
    int all[4];
    OK(cukit_flat_fill(evens, 7, 0));
    OK(cukit_flat_read_i32(whole, 0, all, 4));
    assert_memory_equal(all, ((int[]){7, 0, 7, 0}), sizeof all);
}

static void recovery_undoes_a_refused_launch_but_not_a_refused_write(void **state) {
    (void)state;
    cukit_kernel get =
        compiled(device, "__constant__ int gain; __global__ void get(int *out) { *out = gain; }", "get");
    unsigned kept, gain;
    int value = 0;
    OK(cukit_flat_create(device, CUKIT_I32, 1, CUKIT_BUFFER_RESTORE, &kept));
    OK(cukit_flat_fill(kept, 7, 0));
    OK(cukit_kernel_variable(get, "gain", CUKIT_I32, &gain));
    FAILS(CUKIT_ERROR_ARGUMENT_COUNT, cukit_flat_launch(get, 1, &kept, 1, (double[]){1}, 1), "0 numbers");
    FAILS(CUKIT_ERROR_VALUE, cukit_flat_fill(gain, 0.5, 0), "does not fit");
    kill_worker();
    OK(cukit_device_recover(device));
    FAILS(CUKIT_ERROR_WORKER_DIED, cukit_flat_read_i32(gain, 0, &value, 1), "lost");
    OK(cukit_flat_read_i32(kept, 0, &value, 1));
    assert_int_equal(value, 7);
}

int main(void) {
    harness_open("cpu");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wizard_can_read_it),
        cmocka_unit_test(every_status_has_a_code),
        cmocka_unit_test(the_guide_has_every_node),
        cmocka_unit_test(flat_calls_work),
        cmocka_unit_test(flat_calls_refuse_bad_input),
        cmocka_unit_test(a_refused_launch_spoils_the_kernels_variables),
        cmocka_unit_test(a_refusal_spoils_no_gaps),
        cmocka_unit_test(recovery_undoes_a_refused_launch_but_not_a_refused_write)};
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
