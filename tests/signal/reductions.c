/* Reductions of formulas. */
#include "signal/reference.h"

static const size_t shapes[][2] = {{1, 1},      {3, 7},     {1, 2049}, {2049, 1}, {70001, 3}, {3, 70001},
                                   {300, 1025}, {5000, 33}, {1025, 4}, {0, 4},    {4, 0}};

static number plain_reduction(cukit_reduction reduction, const number *values, size_t length, size_t step) {
    number sum = 0;
    size_t best = 0;
    double sign = reduction == CUKIT_MAX || reduction == CUKIT_ARGMAX ? 1 : -1;
    for (size_t i = 0; i < length; i++) {
        sum += values[i * step];
        best = sign * creal(values[i * step]) > sign * creal(values[best * step]) ? i : best;
    }
    if (reduction <= CUKIT_MEAN)
        return reduction == CUKIT_SUM ? sum : length ? sum / (double)length : NAN;
    return reduction <= CUKIT_MAX ? values[best * step] : (double)best;
}

static void check(cukit_formula formula, cukit_type type, cukit_reduction reduction, cukit_axis axis,
                  size_t rows, size_t columns) {
    size_t groups = axis == CUKIT_EACH_ROW ? rows : axis == CUKIT_EACH_COLUMN ? columns : 1;
    size_t length = groups ? rows * columns / groups : 0;
    number *x = noise(type, rows * columns), *wanted = test_memory(groups, sizeof *wanted);
    cukit_arg args[] = {BUFFER(buffer_from(type, x, rows * columns))};
    cukit_type result_type = 0;
    OK(cukit_formula_get_type(formula, args, 1, reduction, &result_type));
    guarded result = guarded_buffer(result_type, groups);
    cukit_status status = cukit_formula_reduce(formula, args, 1, rows, columns, reduction, axis, result.view);
    OK(cukit_release(args[0].value.buffer));
    if (groups && !length && reduction > CUKIT_MEAN) {
        assert_int_equal(status, CUKIT_ERROR_SHAPE);
        return;
    }
    OK(status);
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            x[row * columns + column] += (double)(row % 2 + column % 3);
    for (size_t i = 0; i < groups; i++)
        wanted[i] = axis == CUKIT_EACH_COLUMN
                        ? plain_reduction(reduction, x + (length ? i : 0), length, columns)
                        : plain_reduction(reduction, x + i * length, length, 1);
    CLOSE(guarded_contents(result), wanted, groups, tolerance_of(result_type));
}

/* Integers have many equals, so they show that the first is taken. */
static void reductions_match_plain_loops(void **state) {
    (void)state;
    static const struct {
        cukit_type type;
        cukit_reduction reduction;
        bool is_down;
    } cases[] = {{CUKIT_F32, CUKIT_SUM},          {CUKIT_I16, CUKIT_SUM, true},
                 {CUKIT_COMPLEX_F32, CUKIT_MEAN}, {CUKIT_I8, CUKIT_MEAN, true},
                 {CUKIT_F64, CUKIT_MIN},          {CUKIT_F32, CUKIT_MAX, true},
                 {CUKIT_I16, CUKIT_ARGMAX},       {CUKIT_I32, CUKIT_ARGMIN, true}};
    cukit_formula formula = formula_of("x + (row % 2 + column % 3)", "x");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t shape = 0; shape < COUNT_OF(shapes); shape++)
            for (cukit_axis axis = CUKIT_ALL_ELEMENTS; axis <= CUKIT_EACH_COLUMN; axis++)
                if ((axis == CUKIT_EACH_COLUMN) == cases[i].is_down)
                    check(formula, cases[i].type, cases[i].reduction, axis, shapes[shape][0],
                          shapes[shape][1]);
        free_test_memory(NULL);
    }
}

/* Each type's limits, once in each row and each column of a square, and stored as another type. */
static void extremes_of_narrow_integers_are_exact(void **state) {
    (void)state;
    enum { SIDE = 300, COUNT = SIDE * SIDE };
    static const struct {
        cukit_type type;
        cukit_reduction reduction;
        cukit_axis axis;
        double limit;
    } cases[] = {{CUKIT_I8, CUKIT_MIN, CUKIT_EACH_ROW, INT8_MIN},
                 {CUKIT_U8, CUKIT_MAX, CUKIT_EACH_COLUMN, UINT8_MAX},
                 {CUKIT_I16, CUKIT_MIN, CUKIT_EACH_COLUMN, INT16_MIN},
                 {CUKIT_U16, CUKIT_MAX, CUKIT_EACH_ROW, UINT16_MAX},
                 {CUKIT_U32, CUKIT_MAX, CUKIT_EACH_ROW, UINT32_MAX}};
    cukit_formula formula = formula_of("x", "x");
    cukit_buffer result = buffer_of(device, CUKIT_I64, SIDE, NULL);
    number *x = test_memory(COUNT, sizeof *x), *wanted = test_memory(SIDE, sizeof *wanted);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t k = 0; k < COUNT; k++)
            x[k] = (double)(k % 101);
        for (size_t k = 0; k < SIDE; k++)
            x[k * SIDE + k * 7 % SIDE] = wanted[k] = cases[i].limit;
        OK(cukit_formula_reduce(formula, ARGS(BUFFER(buffer_from(cases[i].type, x, COUNT))), SIDE, SIDE,
                                cases[i].reduction, cases[i].axis, result));
        CLOSE(contents_of(result), wanted, SIDE, 0);
    }
}

static void the_first_nan_is_the_greatest(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    number *x = noise(CUKIT_F32, COUNT);
    x[77777] = x[77778] = x[150000] = NAN;
    x[5] = INFINITY;
    cukit_buffer result = buffer_of(device, CUKIT_I64, 1, NULL);
    OK(cukit_formula_reduce(formula_of("x", "x"), ARGS(BUFFER(buffer_from(CUKIT_F32, x, COUNT))), 1, COUNT,
                            CUKIT_ARGMAX, CUKIT_ALL_ELEMENTS, result));
    assert_true(contents_of(result)[0] == 77777);
}

/* Added one by one in f32, these would stop growing at 2^24. */
static void a_billion_values_add_up_accurately_and_repeatably(void **state) {
    (void)state;
    enum { ROWS = 100003, COLUMNS = 10007 };
    number *w = noise(CUKIT_F32, COLUMNS), wanted = 0;
    for (size_t i = 0; i < COLUMNS; i++)
        wanted += ROWS * (w[i] * w[i] + 0.5);
    cukit_formula formula = formula_of("w[column]^2 + 0.5", "w");
    cukit_buffer row = buffer_from(CUKIT_F32, w, COLUMNS), result = buffer_of(device, CUKIT_F64, 1, NULL);
    number sums[2];
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        OK(cukit_formula_reduce(formula, ARGS(BUFFER(row)), ROWS, COLUMNS, CUKIT_SUM, CUKIT_ALL_ELEMENTS,
                                result));
        sums[i] = contents_of(result)[0];
    }
    CLOSE(sums, &wanted, 1, 1e-7);
    assert_true(sums[0] == sums[1]);
}

/* As under a display's watchdog: the parts of one sum are in different slices. */
static void a_sliced_reduction_is_whole(void **state) {
    enum { SLICE_MS = 1 };
    cukit_device unsliced = device;
    device = open_with((cukit_device_options){.slice_ms = SLICE_MS});
    a_billion_values_add_up_accurately_and_repeatably(state);
    OK(cukit_release(device));
    device = unsliced;
}

static void bad_reductions_are_refused(void **state) {
    (void)state;
    cukit_formula formula = formula_of("x", "x");
    cukit_arg z = BUFFER(buffer_of(device, CUKIT_COMPLEX_F32, 6, NULL)),
              x = BUFFER(buffer_of(device, CUKIT_F32, 6, NULL));
    cukit_buffer one = buffer_of(device, CUKIT_F32, 1, NULL);
    FAILS(CUKIT_ERROR_TYPE, cukit_formula_reduce(formula, &z, 1, 2, 3, CUKIT_MAX, CUKIT_ALL_ELEMENTS, one),
          "abs(");
    FAILS(CUKIT_ERROR_TYPE, cukit_formula_reduce(formula, &x, 1, 2, 3, CUKIT_ARGMAX, CUKIT_ALL_ELEMENTS, one),
          "i64");
    FAILS(CUKIT_ERROR_SHAPE, cukit_formula_reduce(formula, &x, 1, 2, 3, CUKIT_SUM, CUKIT_EACH_ROW, one),
          "gives 2");
    FAILS(CUKIT_ERROR_VALUE, cukit_formula_reduce(formula, &x, 1, 2, 3, 0, CUKIT_EACH_ROW, one),
          "not a reduction");
    FAILS(CUKIT_ERROR_VALUE, cukit_formula_reduce(formula, &x, 1, 2, 3, CUKIT_SUM, 0, one), "not an axis");
}

int run_reductions(void) {
    const struct CMUnitTest tests[] = {
        SIGNAL_TEST(reductions_match_plain_loops),
        SIGNAL_TEST(extremes_of_narrow_integers_are_exact),
        SIGNAL_TEST(the_first_nan_is_the_greatest),
        SIGNAL_TEST(a_billion_values_add_up_accurately_and_repeatably),
        SIGNAL_TEST(a_sliced_reduction_is_whole),
        SIGNAL_TEST(bad_reductions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
