/* check, accept, changes and history, over made-up nights and the recorded ones. */
#include "tests/support/nights.h"

static void both_regressions_of_the_recorded_nights_are_named(void **state)
{
    struct world *w = *state;
    for (int night = 1; night <= 24; night++)
        succeed(w, "import", text_of(w, "fixtures/nightly/night-%02d.pb.gz", night));
    assert_string_equal(gate(w, "7"), "0 NULL|unchanged|NULL");
    assert_string_equal(gate(w, "12"), "0 ");
    assert_string_equal(gate(w, "13"), "1 main.dedupeIDs|regressed|13");
    assert_contains(gate(w, "19"), "1 main.frameChecksum|regressed|19\nmain.dedupeIDs|ongoing|13");
    assert_contains(gate(w, "24"), "0 main.dedupeIDs|ongoing|13\nmain.frameChecksum|ongoing|19");
    const char *changes = report_rows(w, "run function kind", "changes");
    assert_contains(changes, "7|runtime.lock2|outlier");
    assert_contains(changes, "13|main.dedupeIDs|regression");
    assert_contains(changes, "19|main.frameChecksum|regression");
}

static void a_regression_fails_once_and_goes_on_until_its_cost_returns(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 4, "main;a;f 9000\n");
    add_nights(w, 5, 8, USUAL);
    add_nights(w, 9, 60, SLOW);
    add_nights(w, 61, 62, USUAL);
    assert_string_equal(gate(w, "9"), "1 f|regressed|9");
    assert_string_equal(report_rows(w, "base new via", "check", "10"), "1000|4000|a");
    for (int run = 10; run <= 60; run++)
        assert_string_equal(gate(w, text_of(w, "%d", run)), "0 f|ongoing|9");
    assert_string_equal(gate(w, "60", "--strict"), "1 f|ongoing|9");
    assert_string_equal(gate(w, "60", "--focus", "a"), "0 f|ongoing|9");
    assert_string_equal(gate(w, "61"), "0 f|improved|61");
    assert_string_equal(gate(w, "62", "--strict"), "0 ");
}

/* The square roots of 100 and 145 samples are 2.04 apart. That is 3.9 standard deviations for one night
 * against ten, where 41 functions need 4.0. For the mean of two nights it is 4.7. */
static void a_step_too_small_for_one_night_is_found_on_its_second(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 10, "main;a;f 100\n");
    add_nights(w, 11, 13, "main;a;f 145\n");
    assert_string_equal(gate(w, "11", "--min-change", "0.01"), "0 ");
    assert_string_equal(gate(w, "12", "--min-change", "0.01"), "1 f|regressed|11");
    assert_string_equal(gate(w, "13", "--min-change", "0.01"), "0 f|ongoing|11");
}

static void a_second_step_is_a_new_regression(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 6, USUAL);
    add_nights(w, 7, 7, SLOW);
    add_nights(w, 8, 9, "main;a;f 8000\n");
    add_nights(w, 10, 11, SLOW);
    assert_string_equal(gate(w, "8"), "1 f|regressed|8\nf|ongoing|7");
    assert_string_equal(gate(w, "9"), "0 f|ongoing|8\nf|ongoing|7");
    assert_string_equal(gate(w, "11"), "0 f|ongoing|7");
}

static void accept_sets_a_new_level_and_can_be_undone(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 6, USUAL);
    add_nights(w, 7, 9, SLOW);
    add_nights(w, 10, 10, "main;a;f 8000\n");
    succeed(w, "accept", "8");
    assert_string_equal(gate(w, "8", "--strict"), "0 ");
    assert_string_equal(gate(w, "9", "--strict"), "0 ");
    assert_string_equal(gate(w, "10"), "1 f|regressed|10");
    assert_contains(report_rows(w, "run function kind", "changes"), "7|f|regression");
    succeed(w, "accept", "8", "--undo");
    assert_string_equal(gate(w, "9"), "0 f|ongoing|7");
}

static void one_odd_night_spoils_no_later_baseline(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 1, "main;a;f 10\n");
    add_nights(w, 2, 6, USUAL);
    add_nights(w, 7, 7, "main;a;f 9000\n");
    add_nights(w, 8, 8, USUAL);
    add_nights(w, 9, 9, "main;a;f 10\n");
    add_nights(w, 10, 10, USUAL);
    add_nights(w, 11, 11, "main;a;f 2000\n");
    for (int run = 4; run <= 10; run += 2)
        assert_string_equal(gate(w, text_of(w, "%d", run), "--strict"), "0 ");
    assert_string_equal(gate(w, "11"), "1 f|regressed|11");
    assert_string_equal(report_rows(w, "run function kind", "changes"),
                        "1|f|outlier\n7|f|outlier\n9|f|outlier\n11|f|regression");
}

static void a_rename_raises_no_alarm_then_or_later(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 5, SLOW);
    add_nights(w, 6, 30, "main;a;g 4000\n");
    assert_contains(gate(w, "6"), "g|moved|6");
    assert_string_equal(gate(w, "7", "--strict"), "0 ");
    assert_string_equal(gate(w, "30", "--strict"), "0 ");
    assert_string_equal(report_rows(w, "run kind", "changes"), "6|moved\n6|moved");
}

static void a_slower_machine_fails_only_past_the_limit(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 6, USUAL);
    for (int day = 7; day <= 8; day++)
        succeed(w, "import", write_night(w, day, 1.3, USUAL), "--time", day_of(w, day));
    assert_string_equal(gate(w, "7"), "0 NULL|unchanged|NULL");
    assert_string_equal(gate(w, "7", "--max-slowdown", "40"), "0 NULL|unchanged|NULL");
    assert_string_equal(gate(w, "7", "--max-slowdown", "20%"), "1 NULL|regressed|7");
    assert_string_equal(gate(w, "8", "--max-slowdown", "20"), "0 NULL|ongoing|7");
}

static void in_a_counted_metric_growth_throughout_is_a_regression(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 2; day++) {
        const char *text = "# callgrind format\nevents: Ir\n";
        for (int i = 0; i < 50; i++)
            text = text_of(w, "%sfn=f%d\n1 %d\n", text, i, day == 1 ? 1000 : 1020);
        import_as(w, text_of(w, "c%d", day), text, "--time", day_of(w, day));
    }
    assert_string_equal(gate(w, "2"), "1 NULL|regressed|2");
    assert_string_equal(gate(w, "2", "--min-change", "3"), "0 ");
    assert_int_equal(profdb(w, "diff", "1", "2", "--fail").status, 1);
}

static void with_too_few_runs_it_says_so_and_reports_once_there_are_enough(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 2, USUAL);
    add_nights(w, 3, 5, SLOW);
    assert_contains(succeed(w, "check", "1"), "Too few runs");
    assert_contains(succeed(w, "check", "3"), "of the run to show");
    assert_string_equal(gate(w, "3", "--window", "2"), "1 f|regressed|3");
    assert_string_equal(gate(w, "4"), "1 f|regressed|3");
    assert_string_equal(gate(w, "5"), "0 f|ongoing|3");
}

static void a_dead_job_fails_with_max_age(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 4, USUAL);
    struct outcome outcome = profdb(w, "check", "--max-age", "36h");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "past --max-age");
    succeed(w, "check", "--max-age", "9000 weeks");
    assert_contains(refuse(w, "check", "--max-age", "soon"), "not an age");
}

static void runs_with_iterations_are_compared_per_iteration(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 5; day++)
        succeed(w, "import", write_night(w, day, 1, USUAL), "--time", day_of(w, day), "--iterations",
                day < 5 ? "100" : "50");
    assert_string_equal(gate(w, "--max-slowdown", "50"), "1 NULL|regressed|5");
    assert_string_equal(gate(w, write_night(w, 9, 1, USUAL), "--iterations", "100", "--max-slowdown", "50"),
                        "0 ");
}

static void repetitions_of_a_commit_are_judged_together(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 5, USUAL);
    for (int hour = 1; hour <= 3; hour++)
        succeed(w, "import", write_night(w, 5 + hour, 1, SLOW), "--commit", "abc", "--time",
                text_of(w, "2020-02-01T0%d:00:00Z", hour));
    assert_string_equal(gate(w, "latest"), "1 f|regressed|6");
    succeed(w, "import", write_night(w, 9, 1, SLOW), "--commit", "abc", "--time", "2020-02-02");
    assert_string_equal(gate(w, "latest"), "0 f|ongoing|6");
}

static void a_file_is_judged_against_the_baseline_without_being_stored(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 5, USUAL);
    add_nights(w, 6, 8, SLOW);
    succeed(w, "tag", "1..5", "branch=main");
    const char *path = write_night(w, 9, 1, SLOW);
    assert_string_equal(gate(w, path, "--benchmark", "default", "--baseline", "branch=main"),
                        "1 f|regressed|NULL");
    assert_string_equal(gate(w, path), "0 f|ongoing|6");
    assert_string_equal(report_rows(w, "n", "sql", "SELECT count(*) AS n FROM runs"), "8");
    refuse(w, "check", path, "--baseline", "branch=mian");
    refuse(w, "check", path, "--benchmark", "other");
}

static void every_benchmark_is_judged(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 5; day++)
        succeed(w, "import", write_night(w, day, 1, day < 5 ? USUAL : SLOW), "--time", day_of(w, day),
                "--benchmark", "b");
    add_nights(w, 1, 6, USUAL);
    struct outcome outcome = profdb(w, "check", "--format", "json");
    assert_int_equal(outcome.status, 1);
    assert_string_equal(pick(w, outcome.out, "benchmark function verdict"), "b|f|regressed");
    assert_string_equal(json_at(w, outcome.out, "$.benchmarks[1].status"), "ok");
    assert_contains(refuse(w, "history", "f"), "--benchmark");
    assert_contains(refuse(w, "check", "--metric", "smaples"), "did you mean");
}

static void creep_fails_once_when_it_is_proven(void **state)
{
    struct world *w = *state;
    int alarms = 0;
    for (int day = 1; day <= 30; day++) {
        add_nights(w, day, day, text_of(w, "main;a;f %d\n", 2000 + (day > 10 ? 50 * (day - 10) : 0)));
        alarms += profdb(w, "check").status;
    }
    assert_int_equal(alarms, 1);
    assert_string_equal(report_rows(w, "function kind shape", "changes"), "f|regression|creep");
    assert_in_range(strtol(report_rows(w, "until", "changes"), NULL, 10), 28, 30);
    long start = strtol(report_rows(w, "run", "changes"), NULL, 10);
    assert_in_range(start, 10, 12);
}

static void history_gives_every_run_and_marks_the_step(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 1, "");
    add_nights(w, 2, 4, "main;f.isra.0 10\nmain;f.isra.0;g 5\n");
    add_nights(w, 5, 6, "main;f.isra.1 4000\n");
    assert_string_equal(report_rows(w, "name self total kind", "history", "f"),
                        "n1|0|0|NULL\nn2|10|15|NULL\nn3|10|15|NULL\nn4|10|15|NULL\nn5|4000|4000|"
                        "regression\nn6|4000|4000|NULL");
    assert_string_equal(report_rows(w, "name self", "history", "f.isra.0", "--hide", "g", "--limit", "3"),
                        "n4|15\nn5|4000\nn6|4000");
    assert_contains(succeed(w, "history", "f"), "▁▁▁▁██\n····↑·");
    assert_contains(refuse(w, "history", "wrok12"), "did you mean 'work12'");
}

static void a_report_charts_no_run_that_was_left_out(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 16; day++) {
        const char *path = write_night(w, day, 1, day < 16 ? USUAL : SLOW);
        if (day <= 2)
            succeed(w, "import", path, "--time", day_of(w, day));
        else
            succeed(w, "import", path, "--time", day_of(w, day), "--iterations", "10");
    }
    const char *page = succeed(w, "report");
    assert_contains(page, "<h3>History</h3>");
    assert_lacks(strstr(page, "<h3>History</h3>"), "2020-01-02");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(both_regressions_of_the_recorded_nights_are_named),
        TEST(a_regression_fails_once_and_goes_on_until_its_cost_returns),
        TEST(a_step_too_small_for_one_night_is_found_on_its_second),
        TEST(a_second_step_is_a_new_regression),
        TEST(accept_sets_a_new_level_and_can_be_undone),
        TEST(one_odd_night_spoils_no_later_baseline),
        TEST(a_rename_raises_no_alarm_then_or_later),
        TEST(a_slower_machine_fails_only_past_the_limit),
        TEST(in_a_counted_metric_growth_throughout_is_a_regression),
        TEST(with_too_few_runs_it_says_so_and_reports_once_there_are_enough),
        TEST(a_dead_job_fails_with_max_age),
        TEST(runs_with_iterations_are_compared_per_iteration),
        TEST(repetitions_of_a_commit_are_judged_together),
        TEST(a_file_is_judged_against_the_baseline_without_being_stored),
        TEST(every_benchmark_is_judged),
        TEST(creep_fails_once_when_it_is_proven),
        TEST(history_gives_every_run_and_marks_the_step),
        TEST(a_report_charts_no_run_that_was_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
