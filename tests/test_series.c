/* What a series is, what its runs weigh, which functions are one, and what shows in it. */
#include "tests/support/nights.h"

#include "schema/support/array.h"

static void every_metric_of_a_benchmark_is_judged(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 6; day++) {
        const char *commit = text_of(w, "c0ffee%d", day);
        succeed(w, "import", write_night(w, day, 1, day < 6 ? USUAL : SLOW), "--time", day_of(w, day),
                "--commit", commit);
        succeed(w, "import", write_night(w, day, 8, USUAL), "--time", day_of(w, day), "--commit", commit,
                "--value", "heap:bytes");
    }
    assert_string_equal(gate(w, NULL), "1 f|regressed|11");
    assert_string_equal(gate(w, "@c0ffee6"), "1 f|regressed|11");
    assert_string_equal(gate(w, "--metric", "heap"), "0 ");
    assert_string_equal(gate(w, "--metric", "heap", "--metric", "samples"), "1 f|regressed|11");
}

static void max_age_sees_a_metric_that_has_stopped(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 4, USUAL);
    succeed(w, "import", write_night(w, 5, 8, USUAL), "--time", "2999-01-01", "--value", "heap:bytes");
    assert_contains(profdb(w, "check", "--max-age", "6mo").out, "The latest run of samples of default is");
    succeed(w, "prune", "--older-than", "36h", "--dry-run");
}

static void a_step_in_few_samples_is_one_finding_with_one_alarm(void **state)
{
    static const int counts[] = {3, 2, 4, 3, 3, 2, 5, 3, 2, 4, 3, 3, 30, 14, 20, 28, 22};
    struct world *w = *state;
    int alarms = 0;
    for (int day = 1; day <= (int)COUNT_OF(counts); day++) {
        succeed(w, "import", write_night(w, day, 0.01, text_of(w, "main;a;f %d00\n", counts[day - 1])),
                "--time", day_of(w, day));
        alarms += profdb(w, "check").status;
    }
    assert_int_equal(alarms, 1);
    assert_string_equal(report_rows(w, "run function kind", "changes"), "13|f|regression");
}

static void a_function_that_changes_file_is_one_function(void **state)
{
    struct world *w = *state;
    add_counts(w, 1, "f@a.c=5000 g=5000");
    add_counts(w, 2, "f@b.c=5000 g=5000");
    add_counts(w, 3, "f@a.c=6000 g=5000");
    assert_string_equal(report_rows(w, "run function base new", "changes"), "3|f|5000|6000");
    assert_string_equal(report_rows(w, "function base new", "diff", "1", "2", "--limit", "0", "--focus", "f"),
                        "f|5000|5000");
    assert_string_equal(report_rows(w, "self", "history", "f@b.c"), "5000\n5000\n6000");
}

static void namesakes_in_one_run_stay_apart(void **state)
{
    struct world *w = *state;
    add_counts(w, 1, "f@a.c=5000 f@b.c=1000");
    add_counts(w, 2, "f@a.c=5000 f@b.c=2000");
    assert_string_equal(report_rows(w, "function file base new", "changes"), "f|b.c|1000|2000");
}

/* 100 per 10 iterations and 100 per 100 have the mean 5.5; 100 per 25 is 4. */
static void pictures_weigh_runs_as_diff_does(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "main;f 100\n", "--iterations", "10");
    import_as(w, "b", "main;f 100\n\n", "--iterations", "100");
    import_as(w, "c", "main;f 100\n\n\n", "--iterations", "25");
    assert_contains(report_rows(w, "function base new", "diff", "a,b", "c"), "f|5.5|4");
    assert_contains(succeed(w, "flame", "c", "--base", "a,b"), "was 5.5");
    assert_contains(succeed(w, "graph", "c", "--base", "a,b"), "was 5.5");
}

static void old_runs_without_iterations_hide_nothing(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 2, USUAL);
    for (int day = 3; day <= 8; day++)
        succeed(w, "import", write_night(w, day, 1, day < 8 ? USUAL : SLOW), "--time", day_of(w, day),
                "--iterations", "10");
    assert_string_equal(gate(w, NULL), "1 f|regressed|8");
    assert_string_equal(report_rows(w, "run function base new", "changes"), "8|f|100|400");
    assert_string_equal(report_rows(w, "run kind", "history", "f", "--limit", "1"), "8|regression");
}

static void no_machine_slows_a_third_of_the_functions_tenfold(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 8; day++) {
        const char *text = "";
        for (int i = 0; i < 41; i++)
            text =
                text_of(w, "%smain;f%d %d\n", text, i, (i < 15 && day == 8 ? 10 : 1) * (200 + (i * day) % 7));
        import_as(w, "night", text, "--time", day_of(w, day));
    }
    assert_string_equal(json_at(w, profdb(w, "check", "--format", "json").out, "$.regressions"), "15");
}

static void an_at_sign_in_a_path_is_part_of_it(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 5; day++)
        add_nights(w, day, day,
                   text_of(w, "main;f (lib/zip@v1.%d/a.py:3) %d\n", day < 3 ? 1 : 2, day < 5 ? 1000 : 4000));
    assert_string_equal(report_rows(w, "self", "history", "f@zip@v1.2/a.py"), "1000\n1000\n1000\n1000\n4000");
    assert_contains(succeed(w, "report"), "<h3>History</h3>");
}

static void exact_counts_have_no_noise_and_no_outliers(void **state)
{
    struct world *w = *state;
    static const int costs[] = {100000, 130000, 90000, 150000, 151600, 150000};
    for (int day = 1; day <= (int)COUNT_OF(costs); day++)
        add_counts(w, day, text_of(w, "f=%d g=100000", costs[day - 1]));
    assert_string_equal(report_rows(w, "base new", "changes", "--limit", "2"),
                        "150000|151600\n151600|150000");
    assert_string_equal(report_rows(w, "change", "findings", "--status", "fixed", "--limit", "1"), "0.0064");
    assert_string_equal(report_rows(w, "since status", "findings", "--status", "fixed"), "5|fixed\n2|fixed");
}

static void counts_that_differ_on_every_run_of_one_commit_are_noisy(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 12; day++)
        add_counts(w, day, text_of(w, "f=%d g=100000", (day < 12 ? 100000 : 130000) + day * 7 % 5 * 900));
    succeed(w, "tag", "@all", "--set-commit", "abc");
    for (int run = 3; run < 12; run++)
        assert_int_equal(profdb(w, "check", text_of(w, "%d", run)).status, 0);
    assert_contains(gate(w, NULL), "1 f|regressed|12");
}

/* f grows by 50,000 as g, which cost 40,000, is inlined into it. */
static void a_shift_is_reported_less_its_offset(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 5, "main;f 2000\nmain;f;g 40000\n");
    add_nights(w, 6, 6, "main;f 52000\n");
    const char *json = profdb(w, "check", "--format", "json").out;
    assert_string_equal(json_at(w, json, "$.rows[0].function"), "f");
    assert_float_equal(strtod(json_at(w, json, "$.rows[0].change"), NULL), 10000.0 / 141000, 0.003);
}

static void swapping_the_sides_swaps_the_verdicts(void **state)
{
    struct world *w = *state;
    const char *slow = write_night(w, 1, 1, "main;a;f 900000\n"),
               *fast = write_night(w, 2, 1, "main;a;f 90\n");
    assert_contains(report_rows(w, "function verdict", "diff", slow, fast), "f|improved");
    assert_contains(report_rows(w, "function verdict", "diff", fast, slow), "f|regressed");
}

/* Each night 4 ms land in another small function, as when the process is put aside. */
static void the_grain_of_a_timed_run_is_taken_from_its_small_functions(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 15; day++) {
        const char *text = text_of(w, "main;large %f\n", day < 15 ? 0.1 : 0.2);
        for (int i = 0; i < 100; i++)
            text = text_of(w, "%smain;f%d %f\n", text, i,
                           0.003 + i * 1e-5 + ((i * 7 + day * 13) % 10 == 0 ? 0.004 : 0));
        import_as(w, "night", text, "--time", day_of(w, day), "--value", "wall:seconds");
        assert_string_equal(gate(w, NULL), day < 15 ? "0 " : "1 large|regressed|15\nNULL|unchanged|NULL");
    }
}

static void the_runtime_needs_a_second_night_unless_the_program_calls_it(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 6, "runtime.bgsweep;runtime.sweepone 1000\nmain;runtime.mallocgc 1000\n");
    add_nights(w, 7, 8, "runtime.bgsweep;runtime.sweepone 9000\nmain;runtime.mallocgc 4000\n");
    assert_contains(gate(w, "7"), "1 runtime.mallocgc|regressed|7");
    assert_lacks(gate(w, "7"), "sweepone");
    assert_contains(gate(w, "8"), "1 runtime.sweepone|regressed|7");
}

static void a_series_that_cannot_see_says_how_long_to_record(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 8; day++)
        succeed(w, "import", write_night(w, day, 0.0006, USUAL), "--time", day_of(w, day));
    assert_contains(succeed(w, "check"), "times as long");
    assert_int_equal(profdb(w, "check", "--must-see", "5").status, 1);
    assert_int_equal(profdb(w, "check", "--must-see", "90").status, 0);
}

/* Twenty functions gain 0.15% of the run each. */
static void growth_spread_over_a_subtree_is_found_at_its_root(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 8; day++) {
        const char *extra = "main;outer;other 9000\n";
        for (int i = 0; i < 20; i++)
            extra = text_of(w, "%smain;outer;render;part%d %d\n", extra, i, day < 8 ? 10 : 180);
        add_nights(w, day, day, extra);
    }
    assert_string_equal(gate(w, NULL), "1 render|regressed|8");
    assert_string_equal(report_rows(w, "scope function base new", "findings"), "subtree|render|200|3600");
}

static void growth_spread_over_a_file_is_found_there(void **state)
{
    struct world *w = *state;
    add_counts(w, 1, "a@x.c=1000 b@x.c=1000 c@x.c=1000 d@y.c=47000 e@y.c=50000");
    add_counts(w, 2, "a@x.c=1300 b@x.c=1400 c@x.c=1300 d@y.c=47000 e@y.c=50000");
    assert_string_equal(report_rows(w, "scope function file base new", "findings"), "file|b|x.c|3000|4000");
}

static void each_kind_of_runner_can_have_its_own_series(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 11; day++)
        succeed(w, "import", write_night(w, day, 1, day % 2 && day > 4 ? SLOW : USUAL), "--time",
                day_of(w, day), "--tag", day % 2 && day > 4 ? "cpu=old" : "cpu=new");
    assert_string_equal(report_rows(w, "id", "findings", "--split-by", "cpu"), "");
    const char *path = write_night(w, 12, 1, SLOW);
    assert_string_equal(gate(w, path, "--split-by", "cpu", "--tag", "cpu=old"), "0 ");
    assert_string_equal(gate(w, path, "--split-by", "cpu", "--tag", "cpu=new"), "1 f|regressed|NULL");
    assert_contains(refuse(w, "check", path, "--split-by", "cpu"), "no such tag");
}

static void the_shown_sql_computes_its_answer(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 5, USUAL);
    const char *script = succeed(w, "changes", "--show-sql");
    add_nights(w, 6, 7, SLOW);
    struct outcome later = run_profdb(w, script, (const char *const[]){"sql", "--format", "json", NULL});
    assert_string_equal(pick(w, expect_success(later), "run function kind"), "6|f|regression");
    assert_string_equal(report_rows(w, "function status", "sql", "SELECT * FROM findings"), "f|open");
}

static void the_shown_sql_of_a_file_does_not_answer_about_a_stored_run(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 1, USUAL);
    const char *path = write_night(w, 2, 1, SLOW),
               *script = succeed(w, "top", path, "--limit", "1", "--show-sql");
    assert_contains(expect_refusal(run_profdb(w, script, (const char *const[]){"sql", NULL})), "--profile");
    struct outcome outcome =
        run_profdb(w, script, (const char *const[]){"sql", "--profile", path, "--format", "json", NULL});
    assert_string_equal(pick(w, expect_success(outcome), "function self"), "f|4000");
}

static void top_shows_no_line_of_another_run(void **state)
{
    struct world *w = *state;
    for (int line = 9; line >= -1; line -= 10)
        import_as(w, "a.cpuprofile",
                  text_of(w,
                          "{\"nodes\": [{\"id\": 1, \"callFrame\": {\"functionName\": \"(root)\"}, "
                          "\"children\": [2]},\n"
                          "{\"id\": 2, \"callFrame\": {\"functionName\": \"f\", \"url\": \"m.js\", "
                          "\"lineNumber\": %d}}],\n"
                          "\"startTime\": 0, \"endTime\": 9, \"samples\": [2, 2], \"timeDeltas\": [1, 4]}",
                          line),
                  NULL);
    assert_string_equal(report_rows(w, "function line", "top", "1"), "f|10");
    assert_string_equal(report_rows(w, "function line", "top", "2"), "f|NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_metric_of_a_benchmark_is_judged),
        TEST(max_age_sees_a_metric_that_has_stopped),
        TEST(a_step_in_few_samples_is_one_finding_with_one_alarm),
        TEST(a_function_that_changes_file_is_one_function),
        TEST(namesakes_in_one_run_stay_apart),
        TEST(pictures_weigh_runs_as_diff_does),
        TEST(old_runs_without_iterations_hide_nothing),
        TEST(no_machine_slows_a_third_of_the_functions_tenfold),
        TEST(an_at_sign_in_a_path_is_part_of_it),
        TEST(exact_counts_have_no_noise_and_no_outliers),
        TEST(counts_that_differ_on_every_run_of_one_commit_are_noisy),
        TEST(a_shift_is_reported_less_its_offset),
        TEST(swapping_the_sides_swaps_the_verdicts),
        TEST(the_grain_of_a_timed_run_is_taken_from_its_small_functions),
        TEST(the_runtime_needs_a_second_night_unless_the_program_calls_it),
        TEST(a_series_that_cannot_see_says_how_long_to_record),
        TEST(growth_spread_over_a_subtree_is_found_at_its_root),
        TEST(growth_spread_over_a_file_is_found_there),
        TEST(each_kind_of_runner_can_have_its_own_series),
        TEST(the_shown_sql_computes_its_answer),
        TEST(the_shown_sql_of_a_file_does_not_answer_about_a_stored_run),
        TEST(top_shows_no_line_of_another_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
