/* Sweeps of whole programs, on the device that the argument names. */
#include "sweep/harness.h"

#define SWEEP "cukit sweep --samples 1 "
#define PROGRAM " -DTHREADS=32 -- program.cu {word}"

static void the_course_study_runs(void **state) {
    (void)state;
    outcome ran = shell("bash study --samples 1 --where 'threads == 32 && blocks == MP + 1'");
    assert_ended(ran, 0, "");
    assert_contains(ran.output, "Best: threads=32, blocks=");
    assert_contains(ran.output, "One sample does not show the noise");
    const char *folders[] = {"scaling-program", "scaling-kernel"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const results *found = read_results(folders[i]);
        assert_string_equal(statuses_of(found), "ok");
        assert_true(found->points[0].is_checked);
        assert_int_equal(found->points[0].launch.grid[0], found->device.multiprocessors + 1);
        assert_int_equal(found->points[0].work, 32 * (found->device.multiprocessors + 1));
    }
}

static void failed_runs_are_marked_and_values_stay_text(void **state) {
    (void)state;
    put_file("definition", "word=\"$(touch owned); `touch owned`\",refuse,idle,fault");
    outcome ran = shell(SWEEP "-p \"$(cat definition)\" --out marked" PROGRAM);
    assert_ended(ran, 0, "");
    assert_contains(ran.output, "No winner is named");
    const results *found = read_results("marked");
    assert_string_equal(statuses_of(found), "ok failed failed failed");
    assert_string_equal(found->points[1].reason, "it exited with status 3, after \"no such mode\"");
    assert_string_equal(found->points[2].reason, "it ran no kernel");
    assert_contains(found->points[3].reason, "first");
    const point *working = &found->points[0];
    assert_int_equal(working->kernel_count, 2);
    assert_true(working->time.median_ns ==
                working->kernels[0].time.median_ns + working->kernels[1].time.median_ns);
    assert_int_equal(volume(working->launch.block), 0);
    assert_contains(shell("cat words.txt").output, "$(touch owned); `touch owned`\n");
    assert_string_equal(shell("find . -name owned").output, "");
}

static void macros_rebuild_and_one_kernel_can_be_chosen(void **state) {
    (void)state;
    assert_ended(
        shell(SWEEP "-p 'size=32,\"no such\"' -D THREADS=size --kernel second --out chosen -- program.cu x"),
        0, "");
    const results *found = read_results("chosen");
    assert_string_equal(statuses_of(found), "ok compile");
    assert_int_equal(found->points[0].kernel_count, 1);
    assert_int_equal(found->points[0].launch.grid[0], 2);

    assert_ended(shell(SWEEP "-p k=first,second --kernel {k} -DTHREADS=32 --out each -- program.cu x"), 0,
                 "");
    found = read_results("each");
    assert_int_equal(found->points[0].launch.grid[0], 1);
    assert_int_equal(found->points[1].launch.grid[0], 2);
}

static void ctrl_c_keeps_what_was_measured(void **state) {
    (void)state;
    const char *sweep = "cukit sweep --samples 2 -p word=refuse,interrupt --out stopped" PROGRAM;
    assert_ended(shell("rm -f refused; %s; exit $?", sweep), 130, "");
    const results *found = read_results("stopped");
    assert_int_equal(found->points[0].status, POINT_FAILED);
    assert_false(found->points[1].is_finished);
    assert_ended(shell("rm words.txt; %s", sweep), 0, "resuming: 1 of 2");
    assert_string_equal(statuses_of(read_results("stopped")), "failed ok");
    assert_lacks(shell("cat words.txt").output, "refuse");
}

/* The first run outlasts the warm-up, so the second would count. */
static void a_run_that_ends_early_on_a_signal_is_no_sample(void **state) {
    (void)state;
    assert_outcome(shell("cukit build -DTHREADS=32 program.cu -o built"), 0, "");
    put_script("graceful",
               "./built x; trap '' TERM; if [ -e warm ]; then kill $PPID; else :>warm; sleep 0.1; fi");
    assert_ended(shell(SWEEP "--out early -- ./graceful; exit $?"), 128 + 15, "");
    /* A slow machine has saved its progress by then. */
    assert_true(!file_exists("early/results.json") || read_results("early")->points[0].time.count == 0);
}

static void nohup_keeps_a_sweep_alive(void **state) {
    (void)state;
    put_script("hang-up", "kill -HUP -$PPID; ./built x");
    assert_ended(shell("cukit build -DTHREADS=32 program.cu -o built; setsid -w nohup " SWEEP
                       "--out left -- ./hang-up"),
                 0, "");
    assert_string_equal(statuses_of(read_results("left")), "ok");
}

static void a_bundle_never_holds_itself(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++)
        assert_ended(shell(SWEEP "-p word=idle --out 'my work' --bundle 'my work/a:b.tgz'" PROGRAM), 70, "");
    assert_outcome(shell("tar -tzf - <'my work/a:b.tgz' | grep -v -e '/$' -e pdf | sort"), 0,
                   "a:b/results.csv\na:b/results.json\na:b/sources/program.cu\n");
}

static void other_files_are_not_replaced(void **state) {
    (void)state;
    put_file("mine/notes.pdf", "mine");
    assert_ended(shell(SWEEP "-p word=a --out mine" PROGRAM), 66, "would replace mine/notes.pdf");
    put_file("theirs/results.json", "{}");
    assert_ended(shell(SWEEP "-p word=a --out theirs" PROGRAM), 66, "was not written by `cukit sweep`");
    assert_outcome(shell("cat mine/* theirs/*"), 0, "mine{}");
    put_file("newer/results.json", "{\"format\": \"cukit-sweep\", \"version\": 2}");
    assert_ended(shell(SWEEP "-p word=a --out newer" PROGRAM), 66,
                 "Upgrade cukit. It has been left as it is");
    assert_outcome(shell("ls newer"), 0, "results.json\n");
}

int main(int count, char **words) {
    harness_choose_device(count > 1 ? words[1] : "cpu");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_course_study_runs),
        cmocka_unit_test(failed_runs_are_marked_and_values_stay_text),
        cmocka_unit_test(macros_rebuild_and_one_kernel_can_be_chosen),
        cmocka_unit_test(ctrl_c_keeps_what_was_measured),
        cmocka_unit_test(a_run_that_ends_early_on_a_signal_is_no_sample),
        cmocka_unit_test(nohup_keeps_a_sweep_alive),
        cmocka_unit_test(a_bundle_never_holds_itself),
        cmocka_unit_test(other_files_are_not_replaced),
    };
    return cmocka_run_group_tests(tests, sweep_enter, harness_leave);
}
