/* Programs as courses and books give them, on one device. */
#include "cli/harness.h"

static bool is_cpu;

static void assert_runs(const char *arguments, const char *output) {
    outcome ran = shell("cukit run %s", arguments);
    assert_outcome(ran, 0, output);
    assert_string_equal(ran.errors, "");
}

static void scaling_is_right(void **state) {
    (void)state;
    assert_runs("scaling.cu -- 128 8", "1024 elements, 0 wrong\n");
    assert_outcome(shell("cukit run scaling.cu"), 2, "");
}

static void a_managed_variable_is_shared_and_late_output_appears(void **state) {
    (void)state;
    if (!is_cpu)
        skip(); /* Managed memory can hang a GPU that is shared. */
    assert_runs("managed_variable.cu", "host 10\ndevice 10\ndevice 10\nhost 15\ndevice 15\n");
}

static void output_appears_with_no_wait(void **state) {
    (void)state;
    put_file("hello.cu",
             "#include <stdio.h>\n__global__ void hello() { printf(\"hello\\n\"); }\n"
             "int main(int argc, char **) { hello << <1, 1 >> > (); if (argc > 1) hello<<<0, 1>>>(); }\n");
    assert_runs("hello.cu", "hello\n");
    if (!is_cpu)
        assert_outcome(shell("cukit run hello.cu -- refused"), 70, "hello\n");
}

static void a_lockstep_reduction_is_right(void **state) {
    (void)state;
    assert_runs("warp_lockstep.cu", "sum 8386560\n");
}

static void code_for_an_old_toolkit_runs(void **state) {
    (void)state;
    assert_runs("-arch=sm_13 -lcutil old_toolkit.cu", "total 1350000, timed 1, clock known 1\n");
    /* A busy GPU may take over a second to open, and counts slowly. */
    outcome ran = shell("cukit run -arch=sm_13 -lcutil --timeout %d old_toolkit.cu -- %s", is_cpu ? 1 : 4,
                        is_cpu ? "1e10" : "1e9");
    assert_outcome(ran, 70, "");
    assert_contains(ran.errors,
                    "`count`, launched at old_toolkit.cu:21, was still running when the time ran out");
}

static void no_stale_result_is_printed(void **state) {
    (void)state;
    outcome ran = shell("cukit run stale_result.cu");
    assert_outcome(ran, 70, "");
    assert_contains(ran.errors,
                    "stale_result.cu:9: `answer` asked for 2048 threads per block, and the limit is 1024");
    assert_outcome(shell("cukit run --keep-going stale_result.cu"), 0, "result 987\n");
    ran = shell("cukit run null_write.cu");
    assert_outcome(ran, 70, "");
    assert_contains(ran.errors, "`answer`, launched at null_write.cu:8, used a bad address");
}

static void a_courses_makefile_builds(void **state) {
    (void)state;
    put_file("my lab/inc/scale.h",
             "#ifdef __cplusplus\nextern \"C\"\n#endif\nint offset(void);\nint scale(int x);\n");
    put_file("my lab/offset.c", "#include <scale.h>\nint offset(void) { int class = 2; return class; }\n");
    put_file("my lab/main.cpp",
             "#include <cuda_runtime.h>\n#include <scale.h>\n#include <stdio.h>\n"
             "int main() { cudaFree(0); printf(\"%s %d\\n\", NAME, scale(10) + offset()); }\n");
    put_file("my lab/scale.cu",
             "\xEF\xBB\xBF#include <scale.h>\r\n__device__ int y;\r\n"
             "__global__ void times(int x) { y = FACTOR * x; }\r\n"
             "int scale(int x) { times<<<1, 1>>>(x); cudaMemcpyFromSymbol(&x, y, 4); return x; }\r\n");
    put_file(
        "my lab/Makefile",
        "NVCC = nvcc\n"
        "FLAGS = -O3 -m64 -std=c++11 -I inc -I/usr/local/cuda/include -DFACTOR=4 -DNAME='\"a, b\"' -ccbin "
        "g++ "
        "-Xcompiler -Wall,-Wextra -arch=sm_20 -gencode arch=compute_30,code=sm_30 -lineinfo\n"
        "lab: main.o scale.o libhelp.a\n\t$(NVCC) $(FLAGS) -o $@ main.o scale.o -L. -lhelp -lcudart -lm\n"
        "libhelp.a: offset.c\n\t$(NVCC) $(FLAGS) -lib $< -o $@\n"
        "%.o: %.cu\n\t$(NVCC) $(FLAGS) -MMD -c $<\n"
        "%.o: %.cpp\n\t$(NVCC) $(FLAGS) -c $< -o $@\n");
    assert_outcome(shell("cd 'my lab' && MAKEFLAGS= make -s -j3 NVCC='cukit build' && ./lab"), 0,
                   "a, b 42\n");
    assert_contains(shell("cat 'my lab/scale.d'").output, "inc/scale.h");
}

int main(int count, char **words) {
    const char *device = count > 1 ? words[1] : "cpu";
    harness_choose_device(device);
    is_cpu = strcmp(device, "cpu") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scaling_is_right),
        cmocka_unit_test(a_managed_variable_is_shared_and_late_output_appears),
        cmocka_unit_test(output_appears_with_no_wait),
        cmocka_unit_test(a_lockstep_reduction_is_right),
        cmocka_unit_test(code_for_an_old_toolkit_runs),
        cmocka_unit_test(no_stale_result_is_printed),
        cmocka_unit_test(a_courses_makefile_builds),
    };
    return cmocka_run_group_tests(tests, harness_enter, harness_leave);
}
