/* Matrices and vectors: their shapes, and moving parts of them. */
#include "blas/samples.h"

static void a_matrix_is_row_major_and_is_a_buffer(void **state) {
    (void)state;
    cukit_matrix a, column, corner;
    OK(cukit_matrix_create(device, CUKIT_I16, 2, 3, &a));
    OK(cukit_buffer_write(a, 0, (int16_t[]){1, 2, 3, 4, 5, 6}, 6));
    OK(cukit_matrix_view_part(a, 0, 1, 2, 1, &column));
    OK(cukit_matrix_view_part(a, 0, 1, 2, 2, &corner));
    cukit_matrix_info info;
    OK(cukit_matrix_get_info(corner, &info));
    assert_memory_equal(&info, &((cukit_matrix_info){2, 2, 3, CUKIT_ROW_MAJOR, CUKIT_I16, device}),
                        sizeof info);

    OK(cukit_release(a));
    int16_t got[4];
    OK(cukit_vector_read(column, 0, got, 2, -1));
    assert_memory_equal(got, ((int16_t[]){5, 2}), 2 * sizeof *got);
    OK(cukit_matrix_read(corner, 0, 0, got, 2, 2, 0));
    assert_memory_equal(got, ((int16_t[]){2, 3, 5, 6}), sizeof got);
    FAILS(CUKIT_ERROR_HANDLE, cukit_buffer_fill(corner, 0, got, 4), "with gaps");
    OK(cukit_release(column));
    OK(cukit_release(corner));
}

static void a_view_of_a_matrix_as_a_buffer_has_no_shape(void **state) {
    (void)state;
    cukit_matrix a;
    cukit_buffer flat;
    cukit_matrix_info info;
    OK(cukit_matrix_create_with(device, CUKIT_F64, 4, 3, CUKIT_COLUMN_MAJOR, 0, &a));
    OK(cukit_matrix_get_info(a, &info));
    assert_true(info.stride == 4 && info.order == CUKIT_COLUMN_MAJOR);
    OK(cukit_buffer_view(a, 2, 10, &flat));
    OK(cukit_matrix_get_info(flat, &info));
    assert_true(info.rows == 10 && info.columns == 1);
}

/* The model is bytes, so any type can be checked. Both views lie in one buffer, and may overlap. */
static void check_copy(cukit_type type, size_t size, bool is_vector) {
    enum { COUNT = 6000 };
    uint8_t *before = test_malloc(COUNT * size), *wanted = test_malloc(COUNT * size),
            *got = test_malloc(COUNT * size);
    for (size_t i = 0; i < COUNT * size; i++)
        before[i] = wanted[i] = (uint8_t)random_below(256);
    cukit_buffer whole = buffer_of(device, type, COUNT, before);
    const int64_t rows = 2 + random_below(is_vector ? 900 : 40),
                  columns = is_vector ? 1 : 2 + random_below(40);
    cukit_handle views[2];
    int64_t first[2], down[2], along[2];
    for (int i = 0; i < 2; i++) {
        const bool is_turned = random_below(2);
        const int64_t stride = (is_turned && !is_vector ? rows : columns) + random_below(3);
        first[i] = random_below(COUNT / 2);
        down[i] = !is_turned ? stride : is_vector ? -stride : 1;
        along[i] = is_turned ? stride : 1;
        OK(is_vector ? cukit_vector_view(whole, first[i], rows, down[i], &views[i])
                     : cukit_matrix_view(whole, first[i], rows, columns, stride, is_turned, &views[i]));
        first[i] -= down[i] < 0 ? (rows - 1) * down[i] : 0;
    }
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++)
            memcpy(wanted + (first[1] + row * down[1] + column * along[1]) * size,
                   before + (first[0] + row * down[0] + column * along[0]) * size, size);
    OK(cukit_blas_copy(views[0], views[1]));
    OK(cukit_buffer_read(whole, 0, got, COUNT));
    assert_memory_equal(got, wanted, COUNT * size);
    test_free(before), test_free(wanted), test_free(got);
}

static void a_copy_takes_any_type_order_and_gaps(void **state) {
    (void)state;
    for (int trial = 0; trial < 40; trial++) {
        check_copy(CUKIT_U8, 1, trial % 2);
        check_copy(CUKIT_F16, 2, trial % 2);
        check_copy(CUKIT_COMPLEX_F64, 16, trial % 2);
    }
    cukit_matrix wide, tall;
    OK(cukit_matrix_create(device, CUKIT_I8, 2, 3, &wide));
    OK(cukit_matrix_create(device, CUKIT_I8, 3, 2, &tall));
    FAILS(CUKIT_ERROR_SHAPE, cukit_blas_copy(wide, tall), "x is 2 by 3", "y is 3 by 2");
}

/* Moves a rectangle in, then out to a sample that has been emptied. */
static void check_rectangle(cukit_type type, uint32_t most) {
    uint64_t rows = 1 + random_below(most), columns = 1 + random_below(most);
    sample whole = random_matrix(type, CUKIT_AS_IS, rows + random_below(4), columns + random_below(4));
    sample host = matrix_sample(type, rows, columns, whole.order, random_below(3), 1);
    uint64_t row = random_below((uint32_t)(whole.rows - rows + 1));
    uint64_t column = random_below((uint32_t)(whole.columns - columns + 1));
    OK(cukit_matrix_write(whole.view, row, column, sample_lowest(&host), rows, columns, host.stride));
    for (uint64_t i = 0; i < rows * columns; i++) {
        sample_set(&whole, row + i / columns, column + i % columns,
                   sample_get(&host, CUKIT_AS_IS, i / columns, i % columns));
        sample_set(&host, i / columns, i % columns, 99);
    }
    OK(cukit_matrix_read(whole.view, row, column, sample_lowest(&host), rows, columns, host.stride));
    sample_finish(&host);
    sample_finish(&whole);
}

static void rectangles_move_without_their_surroundings(void **state) {
    (void)state;
    EACH_TYPE(type)
    for (int round = 0; round < 50; round++)
        check_rectangle(type, round < 4 ? 700 : 9);
}

static void check_elements(cukit_type type, uint64_t count) {
    sample whole = random_vector(type, count + 3), host = random_vector(type, count);
    int64_t increment = host.is_reversed ? -(int64_t)host.stride : (int64_t)host.stride;
    uint64_t first = random_below(4);
    OK(cukit_vector_write(whole.view, first, sample_lowest(&host), count, increment));
    for (uint64_t i = 0; i < count; i++) {
        sample_set(&whole, first + i, 0, sample_get(&host, CUKIT_AS_IS, i, 0));
        sample_set(&host, i, 0, 99);
    }
    OK(cukit_vector_read(whole.view, first, sample_lowest(&host), count, increment));
    sample_finish(&host);
    sample_finish(&whole);
}

static void strided_vectors_move_in_either_direction(void **state) {
    (void)state;
    EACH_TYPE(type)
    for (int round = 0; round < 50; round++)
        check_elements(type, random_below(round < 4 ? 200000 : 9));
}

static void check_fill(sample view) {
    const scalar value = random_scalar(view.type);
    for (uint64_t i = 0; i < view.rows * view.columns; i++)
        sample_set(&view, i / view.columns, i % view.columns, value);
    OK(cukit_matrix_fill(view.view, sample_lowest(&view)));
    sample_finish(&view);
}

static void check_fills(cukit_type type, uint32_t most) {
    check_fill(random_matrix(type, CUKIT_AS_IS, 1 + random_below(most), 1 + random_below(most)));
    check_fill(random_vector(type, 1 + random_below(most * most)));
}

static void a_fill_leaves_the_gaps_alone(void **state) {
    (void)state;
    EACH_TYPE(type)
    for (int round = 0; round < 20; round++)
        check_fills(type, round < 4 ? 400 : 9);
    cukit_buffer whole = buffer_of(device, CUKIT_I32, 3, NULL);
    cukit_vector ends;
    OK(cukit_vector_view(whole, 0, 2, 2, &ends));
    FAILS(CUKIT_ERROR_NULL_POINTER, cukit_matrix_fill(ends, NULL), "value");
    FAILS(CUKIT_ERROR_NULL_POINTER, cukit_buffer_read(whole, 2, &(int32_t){0}, 1), "cukit_matrix_fill");
    assert_int_equal(int_at(whole, 1), 0);
    OK(cukit_matrix_fill(ends, &(int32_t){5}));
    assert_true(int_at(whole, 0) == 5 && int_at(whole, 1) == 0 && int_at(whole, 2) == 5);
}

/* A GPU then uses its copy engine, and no kernel. */
static void gaps_are_kept_beside_a_long_kernel(void **state) {
    (void)state;
    cukit_kernel spin = compiled(device, common_source, "spin");
    cukit_buffer out = buffer_of(device, CUKIT_I32, 1, NULL);
    OK(cukit_kernel_launch(spin, BLOCKS(1, 1), ARGS(BUFFER(out), BUFFER(out), INT(300))));
    EACH_TYPE(type)
    for (int round = 0; round < 6; round++) {
        check_rectangle(type, round ? 9 : 300);
        check_elements(type, random_below(round ? 9 : 50000));
        check_fills(type, round ? 9 : 100);
    }
    assert_int_equal(int_at(out, 0), 1);
}

static void the_gaps_of_new_memory_are_zeros(void **state) {
    (void)state;
    OK(cukit_release(buffer_of(device, CUKIT_I32, 3, (int32_t[]){7, 7, 7})));
    cukit_buffer fresh = buffer_of(device, CUKIT_I32, 3, NULL);
    cukit_vector ends;
    OK(cukit_vector_view(fresh, 0, 2, 2, &ends));
    OK(cukit_vector_write(ends, 0, (int32_t[]){1, 2}, 2, 1));
    assert_true(int_at(fresh, 0) == 1 && int_at(fresh, 1) == 0 && int_at(fresh, 2) == 2);
}

static void bad_shapes_are_refused(void **state) {
    (void)state;
    cukit_buffer buffer = buffer_of(device, CUKIT_F32, 12, NULL);
    cukit_matrix a, made;
    float host[12];
    OK(cukit_matrix_view(buffer, 0, 3, 4, 0, CUKIT_ROW_MAJOR, &a));
    FAILS(CUKIT_ERROR_RANGE, cukit_matrix_view(buffer, 1, 3, 4, 0, CUKIT_ROW_MAJOR, &made), "12");
    FAILS(CUKIT_ERROR_RANGE, cukit_matrix_read(made, 0, 0, host, 1, 1, 0), "cukit_matrix_view");
    FAILS(CUKIT_ERROR_RANGE, cukit_matrix_view(buffer, 0, 3, 1, UINT64_C(1) << 63, CUKIT_ROW_MAJOR, &made),
          "");
    FAILS(CUKIT_ERROR_SHAPE, cukit_matrix_view(buffer, 0, 3, 4, 3, CUKIT_ROW_MAJOR, &made), "3 by 4");
    FAILS(CUKIT_ERROR_VALUE, cukit_matrix_view(buffer, 0, 3, 4, 0, 101, &made), "101");
    FAILS(CUKIT_ERROR_RANGE, cukit_matrix_view_part(a, 2, 0, 2, 1, &made), "3 by 4");
    FAILS(CUKIT_ERROR_RANGE, cukit_matrix_view_part(a, 0, 1, 1, UINT64_MAX, &made), "3 by 4");
    FAILS(CUKIT_ERROR_VALUE, cukit_vector_view(buffer, 0, 2, 0, &made), "increment");
    FAILS(CUKIT_ERROR_RANGE, cukit_vector_view(buffer, 0, 2, INT64_MIN, &made), "");
    FAILS(CUKIT_ERROR_DEVICE_MEMORY,
          cukit_matrix_create(device, CUKIT_F32, UINT64_C(1) << 32, UINT64_C(1) << 32, &made), "negative");
    FAILS(CUKIT_ERROR_NULL_POINTER, cukit_matrix_create(device, CUKIT_F32, 1, 1, NULL), "out_matrix");
    FAILS(CUKIT_ERROR_NULL_POINTER, cukit_matrix_read(a, 0, 0, NULL, 1, 1, 0), "out_destination");
    FAILS(CUKIT_ERROR_RANGE, cukit_matrix_read(a, 0, 0, host, 3, 4, (uint64_t)-4), "negative");
    FAILS(CUKIT_ERROR_SHAPE, cukit_vector_read(a, 0, host, 3, 1), "3 by 4", "vector");
    FAILS(CUKIT_ERROR_RANGE, cukit_vector_read(buffer, 10, host, 3, 1), "12");
    OK(cukit_matrix_read(a, 3, 4, NULL, 0, 0, 0));
}

int run_views(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_matrix_is_row_major_and_is_a_buffer),
                                       cmocka_unit_test(a_view_of_a_matrix_as_a_buffer_has_no_shape),
                                       cmocka_unit_test(a_copy_takes_any_type_order_and_gaps),
                                       cmocka_unit_test(rectangles_move_without_their_surroundings),
                                       cmocka_unit_test(strided_vectors_move_in_either_direction),
                                       cmocka_unit_test(a_fill_leaves_the_gaps_alone),
                                       cmocka_unit_test(gaps_are_kept_beside_a_long_kernel),
                                       cmocka_unit_test(the_gaps_of_new_memory_are_zeros),
                                       cmocka_unit_test(bad_shapes_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
