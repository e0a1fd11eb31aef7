/* Arrays, strings, the error cluster, and kernels. */
#include "host.h"
#include "support/system.h"

#include <stdlib.h>

static uint32_t device;

static int open_device(void **state) {
    (void)state;
    device = opened(0);
    return 0;
}

static void arrays_of_every_type(void **state) {
    (void)state;
    static const int32_t shapes[][2] = {{0, 0}, {0, 1}, {0, 70001}, {3, 5}, {4, 1}, {1, 9}, {301, 299}};
    static uint8_t bytes[301 * 299 * 16];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * 131 + i / 251);
    for (cukit_type type = CUKIT_I8; type <= CUKIT_COMPLEX_F64; type++) {
        void **got[2] = {NULL, NULL};
        for (size_t i = 0; i < COUNT_OF(shapes) && type != CUKIT_F16; i++) {
            const int32_t rows = shapes[i][0], columns = shapes[i][1];
            void **first = host_array(type, rows, columns, bytes),
                 **second = host_array(type, rows, columns, bytes + 16 * (i < 6));
            uint32_t buffer = 0;
            if (rows)
                RUN(upload_2d, device, type, first, 0, &buffer);
            else
                RUN(upload, device, type, first, 0, &buffer);
            for (int pass = 0; pass < 2; pass++) {
                if (rows)
                    RUN(read_2d, buffer, type, &got[1]);
                else
                    RUN(read, buffer, type, &got[0]);
                WIRE_IS_CLEAR();
                assert_same(got[rows != 0], pass ? second : first, rows ? 2 : 1, type);
                if (rows)
                    RUN(write_2d, buffer, type, second);
                else
                    RUN(write, buffer, type, second);
            }
        }
    }
}

static void views_fills_copies_and_mappings(void **state) {
    (void)state;
    uint32_t all = 0, backwards = 0, matrix = 0, part = 0;
    uintptr_t pointer = 0;
    void **got = NULL;
    RUN(create, device, CUKIT_F32, 6, CUKIT_BUFFER_SHARED, &all);
    RUN(fill, all, 9, 0);
    RUN(view, all, 0, 3, -1, &backwards);
    RUN(write, backwards, CUKIT_F32, SGLS(1, 2, 3));
    RUN(copy, all, 4, all, 0, 1);
    RUN(map, all, 5, 1, CUKIT_MAP_CHANGE, &pointer);
    WIRE_IS_CLEAR();
    *(float *)pointer += 1;
    RUN(unmap, all, pointer);
    RUN(view_2d, all, 0, 2, 3, 0, &matrix);
    RUN(view_part, matrix, 0, 1, 2, 2, &part);
    RUN(read, part, CUKIT_F32, &got);
    WIRE_IS_CLEAR();
    assert_same(got, SGLS(2, 1, 3, 10), 1, CUKIT_F32);

    RUN(create_2d, device, CUKIT_COMPLEX_F64, 1, 1, 0, &matrix);
    RUN(fill, matrix, 1.5, -2);
    RUN(read, matrix, CUKIT_COMPLEX_F64, &got);
    assert_same(got, host_array(CUKIT_COMPLEX_F64, 0, 1, (double[]){1.5, -2}), 1, CUKIT_COMPLEX_F64);
    RUN(fill, all, 1, 1);
    WIRE_HAS(CUKIT_ERROR_VALUE, "does not fit");
}

static void the_error_cluster(void **state) {
    (void)state;
    uint32_t x = 0, skipped = 0;
    double buffers = -1;
    wire.code = 44; /* a warning */
    RUN(upload, device, CUKIT_F32, SGLS(1), 0, &x);
    assert_true(!wire.status && wire.code == 44);

    wire = (cukit_lv_error){1, 7, S("Open File")};
    RUN(create, device, CUKIT_F32, 1, 0, &skipped);
    RUN(release, x);
    RUN(release, x);
    assert_true(skipped == 0 && wire.status && wire.code == 7);
    assert_string_equal(host_text(wire.source), "Open File");
    wire.status = 0;
    RUN(get, device, S("buffers"), &buffers);
    assert_true(buffers == 0);

    RUN(compile, device, S("__global__ void f() { oops; }"), S("f"), NULL, &x);
    assert_memory_equal(host_text(wire.source), "cukit_lv_compile\n<ERR>\n", 23);
    WIRE_HAS(CUKIT_ERROR_COMPILE, "oops");
    RUN(compile, device, host_array(CUKIT_U8, 0, 4, "a\0b"), S("f"), NULL, &x);
    WIRE_HAS(CUKIT_ERROR_VALUE, "zero byte");
    RUN(get, device, S("colour"), &buffers);
    WIRE_HAS(CUKIT_ERROR_NAME, "worker_process_id, ");
    assert_int_equal(LINKED(cukit_lv_wait)(0, NULL, NULL), CUKIT_LV_FIRST_CODE + CUKIT_ERROR_HANDLE);
}

static void a_refusal_spoils_and_empties(void **state) {
    (void)state;
    uint32_t x = 0, large = 0;
    void **got = SGLS(5, 5);
    RUN(upload, device, CUKIT_F32, SGLS(1, 2), 0, &x);
    RUN(write, x, CUKIT_F64, DBLS(3, 4));
    WIRE_HAS(CUKIT_ERROR_TYPE, "holds f32");
    RUN(read, x, CUKIT_F32, &got);
    WIRE_HAS(CUKIT_ERROR_TYPE, "holds f32");
    assert_int_equal(host_size(got, 0), 0);
    RUN(write, x, CUKIT_F32, SGLS(3));
    WIRE_HAS(CUKIT_ERROR_SHAPE, "1 by 1");
    RUN(write, x, CUKIT_F32, VECTOR(CUKIT_I16, int16_t, 3, 4));
    WIRE_HAS(CUKIT_ERROR_TYPE, "node's parameters");
    RUN(write, x, 99, SGLS(3, 4));
    WIRE_HAS(CUKIT_ERROR_VALUE, "99");
    RUN(read, x, CUKIT_F32, NULL);
    WIRE_HAS(CUKIT_ERROR_NULL_POINTER, "pointer to a handle");
    RUN(create, device, CUKIT_U8, 1 << 27, 0, &large);
    RUN(read, large, CUKIT_U8, &(void **){NULL});
    WIRE_HAS(CUKIT_ERROR_HOST_MEMORY, "LabVIEW has no memory");
    RUN(lift_refusals, x);
    RUN(read, x, CUKIT_F32, &got);
    assert_same(got, SGLS(1, 2), 1, CUKIT_F32);
}

static void walk_through_a_kernel(void **state) {
    (void)state;
    uint32_t scale = 0, x = 0;
    void **got = NULL;
    RUN(compile, device, S(kernels_source), S("scale"), S(""), &scale);
    RUN(upload, device, CUKIT_F32, SGLS(1, 2, 3), 0, &x);
    RUN(launch, scale, 3, U32S(x, 0), DBLS(2.5, 3));
    RUN(read, x, CUKIT_F32, &got);
    WIRE_IS_CLEAR();
    assert_same(got, SGLS(2.5f, 5, 7.5f), 1, CUKIT_F32);

    RUN(launch, scale, 3, U32S(x), DBLS(2.5, 3));
    WIRE_HAS(CUKIT_ERROR_ARGUMENT_COUNT, "takes 2 handles, 2 numbers");
    RUN(read, x, CUKIT_F32, &got);
    WIRE_HAS(CUKIT_ERROR_ARGUMENT_COUNT, "`scale`");
    RUN(launch, scale, 3, U32S(x, 0), DBLS(2.5, 0x1p60));
    WIRE_HAS(CUKIT_ERROR_VALUE, "exactly");
}

static void kernels_that_share_variables(void **state) {
    (void)state;
    void **kernels = NULL, **got = NULL;
    cukit_lv_string text = S("stale");
    uint32_t total = 0, timer = 0;
    double ms = -1;
    RUN(compile_several, device, CUKIT_LV_SOURCE, S(kernels_source), S("add\r\n\r\n say\r\n"), NULL,
        &kernels);
    WIRE_IS_CLEAR();
    assert_int_equal(host_size(kernels, 0), 2);
    const uint32_t *handles = host_elements(kernels, 1, CUKIT_U32);
    RUN(timer_create, device, &timer);
    RUN(timer_start, timer);
    RUN(launch_grid, handles[0], U32S(2, 3), U32S(4), 0, 0, 0, NULL, NULL,
        host_array(CUKIT_U8, 0, 8, (int32_t[]){5, 2}));
    RUN(timer_stop, timer);
    RUN(launch_grid, handles[1], U32S(1), U32S(1), 0, 0, 0, NULL, NULL, NULL);
    RUN(read_output, device, &text);
    RUN(timer_read, timer, &ms);
    RUN(reset_variables, handles[0]);
    RUN(variable, handles[1], S("total"), CUKIT_I32, &total);
    RUN(read, total, CUKIT_I32, &got);
    WIRE_IS_CLEAR();
    assert_string_equal(host_text(text), "total 240\n");
    assert_same(got, VECTOR(CUKIT_I32, int32_t, 0), 1, CUKIT_I32);
    assert_true(ms > 0);

    cukit_lv_string all = NULL;
    RUN(device_name, device, &text);
    RUN(list_devices, &all);
    char *line = strdup(host_text(text));
    assert_true(strchr(line, '\t') && strstr(host_text(all), line));
    free(line);
}

static void files_extensions_and_time_limits(void **state) {
    (void)state;
    uint32_t cpu = 0, sgemv = 0, hang = 0, x = 0, y = 0, flag = 0;
    uint64_t address = 0;
    void **got = NULL;
    RUN(open, S("cpu"), 0, 0, &cpu);
    RUN(load_extension, cpu, S(EXTENSION), S("sgemv"), &sgemv);
    RUN(upload, cpu, CUKIT_F32, SGLS(3, 4), 0, &x);
    RUN(create, cpu, CUKIT_F32, 1, 0, &y);
    RUN(launch, sgemv, 0, U32S(x, x, y), NULL);
    RUN(read, y, CUKIT_F32, &got);
    RUN(get_address, y, &address);
    RUN(trim, cpu);
    WIRE_IS_CLEAR();
    assert_same(got, SGLS(25), 1, CUKIT_F32);
    assert_true(address != 0);

    RUN(compile_file, device, S(KERNELS), S("hang"), NULL, &hang);
    RUN(create, device, CUKIT_I32, 1, 0, &flag);
    RUN(set_timeout, device, 20);
    RUN(launch, hang, 1, U32S(flag), NULL);
    RUN(wait, device);
    WIRE_HAS(CUKIT_ERROR_TIMEOUT, "20 ms");
}

/* The byte is a letter in the code page of Windows here, and part of a name on any system. */
static void paths_and_messages_are_in_the_hosts_code_page(void **state) {
    (void)state;
    char path[512];
    snprintf(path, sizeof path, "%s/M\xFCller.cu", system_own_folder());
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("__global__ void f() {}", file);
    fclose(file);
    RUN(compile_file, device, S(path), S("f"), NULL, &(uint32_t){0});
    WIRE_IS_CLEAR();
    RUN(compile_file, device, S("J\xF6rg.cu"), S("f"), NULL, &(uint32_t){0});
    WIRE_HAS(CUKIT_ERROR_FILE, "J\xF6rg.cu");
}

int run_data(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_device, host_stop)
    const struct CMUnitTest tests[] = {TEST(arrays_of_every_type),
                                       TEST(views_fills_copies_and_mappings),
                                       TEST(the_error_cluster),
                                       TEST(a_refusal_spoils_and_empties),
                                       TEST(walk_through_a_kernel),
                                       TEST(kernels_that_share_variables),
                                       TEST(files_extensions_and_time_limits),
                                       TEST(paths_and_messages_are_in_the_hosts_code_page)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
