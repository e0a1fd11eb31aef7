/* Runs the GPU's gemv and copying kernels on the CPU device, so that they are tested where there is no
 * GPU. */
#include "blas/samples.h"
#include "client/blas/gemv_plan.h"
#include "client/device.h"
#include "kernels/embedded.h"

static void check_both_ways(cukit_type type, uint64_t rows, uint64_t columns, uint64_t padding,
                            int64_t increment) {
    sample a = matrix_sample(type, rows, columns, CUKIT_ROW_MAJOR, padding, 4);
    check_gemv(CUKIT_AS_IS, 1, &a, increment, 0, -increment);
    check_gemv(CUKIT_CONJUGATE_TRANSPOSED, random_scalar(type) + 5, &a, increment, 2, increment);
    sample_finish(&a);
}

static void sums_are_right_in_every_form(void **state) {
    (void)state;
    static const uint64_t shapes[][2] = {{1, 4}, {3, 40000}, {40000, 8}, {131, 520}, {9000, 100}, {17, 9000}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        check_both_ways(CUKIT_F32, shapes[i][0], shapes[i][1], 4, 1);
        check_both_ways(CUKIT_F32, shapes[i][0], shapes[i][1] - 1, 0, -2);
    }
    check_both_ways(CUKIT_COMPLEX_F32, 3001, 37, 1, 3);
}

/* One result is the word that stands in for results that have yet to arrive. */
static void host_vectors_travel_with_the_launch(void **state) {
    (void)state;
    sample a = matrix_sample(CUKIT_F64, 100, 100, CUKIT_ROW_MAJOR, 0, 0);
    check_gemv_host(CUKIT_AS_IS, &a);
    double x[100] = {1}, y[100], marked;
    memcpy(&marked, &(uint64_t){UINT64_C(0x3FF000007FA5C3D1)}, sizeof marked);
    OK(cukit_matrix_write(a.view, 50, 0, &marked, 1, 1, 0));
    sample_set(&a, 50, 0, marked);
    OK(cukit_blas_gemv_host(CUKIT_AS_IS, a.view, x, 100, y, 100));
    assert_true(y[50] == marked);
    sample_finish(&a);
}

static void tiles_turn_a_matrix_with_gaps(void **state) {
    (void)state;
    for (int round = 0; round < 12; round++) {
        const cukit_type type = round % 2 ? CUKIT_F32 : CUKIT_COMPLEX_F64;
        const uint64_t rows = 16 + random_below(90), columns = 16 + random_below(90);
        const cukit_order order = round % 3 ? CUKIT_ROW_MAJOR : CUKIT_COLUMN_MAJOR;
        sample from = matrix_sample(type, rows, columns, order, random_below(3), 1);
        sample to = matrix_sample(type, rows, columns, !order, random_below(3), 2);
        for (uint64_t i = 0; i < rows * columns; i++)
            sample_set(&to, i / columns, i % columns,
                       sample_get(&from, CUKIT_AS_IS, i / columns, i % columns));
        OK(cukit_blas_copy(from.view, to.view));
        sample_finish(&from);
        sample_finish(&to);
    }
}

static void lines_are_copied_and_repeated(void **state) {
    (void)state;
    enum { COUNT = 9000, LANES = 8, BATCH = 4 };
    cukit_kernel copy = compiled(device, embedded_copies_cu, "copy_lines<4, 4>");
    static uint32_t from[COUNT], wanted[COUNT], got[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        from[i] = i + 1;
    cukit_buffer source = buffer_of(device, CUKIT_U32, COUNT, from);
    for (int round = 0; round < 200; round++) {
        const uint32_t lines = 1 + random_below(90), length = 1 + random_below(90), count = lines * length;
        const uint32_t to_pitch = length + random_below(3),
                       from_pitch = round % 4 ? length + random_below(3) : 0;
        memset(wanted, 0, sizeof wanted);
        for (uint32_t i = 0; i < count; i++)
            wanted[i / length * to_pitch + i % length] = from[i / length * from_pitch + i % length];
        cukit_buffer target = buffer_of(device, CUKIT_U32, COUNT, NULL);
        OK(cukit_kernel_launch(
            copy, BLOCKS((count - 1) / (LANES * BATCH) + 1, LANES),
            ARGS(BUFFER(target), BUFFER(source), INT(count), INT(length), INT(to_pitch), INT(from_pitch))));
        OK(cukit_buffer_read(target, 0, got, COUNT));
        assert_memory_equal(got, wanted, sizeof got);
        OK(cukit_release(target));
    }
}

static uint64_t random_size(unsigned most_bits) {
    return 1 + (((uint64_t)next_random(&seed) << 31 | next_random(&seed)) >> (61 - random_below(most_bits)));
}

static void every_plan_covers_its_matrix_within_the_kernels_limits(void **state) {
    (void)state;
    for (int round = 0; round < 200000; round++) {
        unsigned line_bits = 1 + random_below(36);
        gemv_problem problem = {random_size(line_bits), random_size(37 - line_bits),
                                4u << random_below(3),  1 + random_below(1000),
                                random_below(2),        random_below(2)};
        problem.is_carried = (problem.is_along ? problem.length : problem.lines) <= 2048 && random_below(2);
        gemv_plan plan = gemv_plan_for(&problem);
        uint64_t pack = GEMV_PACK_BYTES / problem.element_bytes;
        uint64_t width = problem.is_along ? (uint64_t)GEMV_THREADS / plan.lanes * plan.lines
                                          : pack * plan.lanes * plan.packs;
        uint64_t outputs = problem.is_along ? problem.lines : problem.length,
                 terms = problem.is_along ? problem.length : problem.lines;
        assert_true(plan.splits == 1 || !problem.is_carried);
        assert_in_range(plan.lanes, 1, GEMV_THREADS);
        assert_true(!problem.is_along || ((plan.lanes & (plan.lanes - 1)) == 0 && plan.share % pack == 0));
        assert_in_range(outputs, (plan.tiles - 1) * width + 1, plan.tiles * width);
        assert_in_range(terms, (plan.splits - 1) * plan.share + 1, plan.splits * plan.share);
        assert_true(plan.tiles <= INT32_MAX && plan.splits <= UINT16_MAX && plan.share <= INT32_MAX);
        assert_true(plan.splits == 1 ||
                    (plan.tiles <= GEMV_MOST_SPLIT_TILES && width / pack <= GEMV_THREADS &&
                     plan.tiles * plan.splits * width / pack <= GEMV_PARTIAL_PACKS));
    }
}

int main(void) {
    harness_open("cpu");
    library_lock();
    cukit_device_info *believed = &((device_object *)handle_peek(device, &device_class))->info;
    believed->is_gpu = 1;
    believed->multiprocessors = 20;
    library_unlock();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_right_in_every_form), cmocka_unit_test(host_vectors_travel_with_the_launch),
        cmocka_unit_test(tiles_turn_a_matrix_with_gaps), cmocka_unit_test(lines_are_copied_and_repeated),
        cmocka_unit_test(every_plan_covers_its_matrix_within_the_kernels_limits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
