/* A fresh runner that pulls only the last nights judges as the whole history does. */
#include "tests/support/sharing.h"

#include <unistd.h>

#define G_USUAL "main;b;g 1000\n"
#define G_SLOW "main;b;g 4000\n"

static void pull_last(struct world *w, const char *count)
{
    unlink(path_of(w, "runner.db"));
    in(w, "runner", "pull", REMOTE, "--benchmark", "default", "--last", count);
}

static const char *regressions_in(struct world *w, const char *name)
{
    return report_rows(w, "id function status name", "sql",
                       "SELECT * FROM findings WHERE kind = 'regression' ORDER BY taken_at, function",
                       DB(name));
}

static void assert_runner_agrees(struct world *w, const char *verdicts)
{
    in(w, "whole", "push", REMOTE);
    pull_last(w, "6");
    assert_string_equal(regressions_in(w, "runner"), regressions_in(w, "whole"));
    assert_string_equal(pick(w, profdb(w, "check", "--format", "json", DB("runner")).out, "function verdict"),
                        verdicts);
}

/* The nightly job, on a runner that starts empty. It gives the status of `check` and its regressions. */
static const char *run_job(struct world *w, int day, const char *extra)
{
    pull_last(w, "6");
    nights_in(w, "runner", day, day, extra);
    struct outcome checked = profdb(w, "check", "--format", "json", DB("runner"));
    in(w, "runner", "push", REMOTE);
    return text_of(
        w, "%d %s", checked.status,
        rows_of(w, text_of(w,
                           "SELECT value ->> 'function', value ->> 'verdict' FROM json_each('%s', '$.rows')"
                           " WHERE value ->> 'verdict' IN ('regressed', 'ongoing') ORDER BY 1",
                           json_at(w, checked.out, "$"))));
}

static void run_jobs(struct world *w, int first, int last, const char *extra, const char *expected)
{
    for (int day = first; day <= last; day++) {
        const char *got = run_job(w, day, extra);
        if (strcmp(got, expected) != 0)
            fail_test("night %d: '%s' is not '%s'", day, got, expected);
    }
}

static void repetitions_count_as_one_night_and_removed_runs_as_none(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 6, USUAL);
    in(w, "whole", "import", write_night(w, 50, 1, USUAL), "--name", "again", "--commit", "c4", "--time",
       "2020-01-05T11:00:00Z");
    in(w, "whole", "push", REMOTE);
    in(w, "whole", "rm", "n5");
    in(w, "whole", "tag", "n1", "--set-time", day_of(w, 30));
    in(w, "whole", "push", REMOTE);
    pull_last(w, "3");
    assert_string_equal(runs_in(w, "runner"), "n4 again n6 n1");
}

static void no_other_file_is_read(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 6, USUAL);
    in(w, "whole", "import", write_night(w, 9, 1, USUAL), "--benchmark", "other");
    in(w, "whole", "tag", "other@all", "k=v");
    in(w, "whole", "push", REMOTE);
    size_t count = 0;
    for (struct span rest = span_of(remote_files(w, "benchmarks/{other-*/*/*,*/runs/2020-01-0[23]*}")), path;
         span_next_line(&rest, &path); count++)
        assert_int_equal(truncate(arena_copy(&w->arena, path), 0), 0);
    assert_int_equal(count, 4);
    pull_last(w, "4");
    assert_string_equal(runs_in(w, "runner"), "n3 n4 n5 n6");
}

static void an_old_regression_stays_ongoing_with_the_nights_that_date_it(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 15, USUAL);
    nights_in(w, "whole", 16, 50, SLOW);
    assert_runner_agrees(w, "f|ongoing");
    /* A window of ten nights on each side of the step, and the last six. */
    assert_string_equal(rows_in(w, path_of(w, "runner.db"), "SELECT count(*), min(taken_at) FROM runs"),
                        text_of(w, "26|%s", day_of(w, 6)));
    assert_string_equal(gate(w, "--strict", DB("runner")), "1 f|ongoing|11");
    in(w, "runner", "pull", REMOTE);
    assert_agree(w, "runner", "whole");
    assert_string_equal(
        rows_in(w, path_of(w, "runner.db"), "SELECT * FROM gaps; SELECT * FROM kept_findings"), "");
}

static void what_was_settled_in_the_gap_raises_no_alarm(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL G_USUAL);
    nights_in(w, "whole", 11, 30, SLOW G_USUAL);
    nights_in(w, "whole", 31, 50, SLOW G_SLOW);
    in(w, "whole", "triage", report_rows(w, "id", "findings", "--limit", "1", DB("whole")), "--as",
       "accepted");
    assert_runner_agrees(w, "f|ongoing");
    assert_lacks(runs_in(w, "runner"), "n31");
}

static void no_change_is_dated_across_a_gap(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL G_USUAL);
    nights_in(w, "whole", 11, 22, SLOW G_USUAL);
    in(w, "whole", "push", REMOTE);
    /* These come from a machine that has no history, so no note tells of g. */
    nights_in(w, "other", 23, 39, SLOW G_USUAL);
    in(w, "other", "push", REMOTE);
    nights_in(w, "third", 40, 50, SLOW G_SLOW);
    in(w, "third", "push", REMOTE);
    run_jobs(w, 51, 52, SLOW G_SLOW, "0 f|ongoing");
    assert_string_equal(run_job(w, 53, SLOW "main;b;g 9000\n"), "1 f|ongoing\ng|regressed");
}

static void an_accepted_night_in_the_gap_comes_in_the_place_of_the_dating_nights(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL);
    nights_in(w, "whole", 11, 40, SLOW);
    in(w, "whole", "accept", "n25");
    assert_runner_agrees(w, "");
    assert_string_equal(runs_in(w, "runner"), "n25 n35 n36 n37 n38 n39 n40");
}

static void a_fixed_regression_costs_no_nights(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL);
    nights_in(w, "whole", 11, 20, SLOW);
    nights_in(w, "whole", 21, 40, USUAL);
    assert_runner_agrees(w, "");
    assert_string_equal(runs_in(w, "runner"), "n35 n36 n37 n38 n39 n40");
}

static void runners_alone_alarm_once_and_follow_a_regression_until_it_is_fixed(void **state)
{
    struct world *w = *state;
    nights_in(w, "first", 1, 4, USUAL);
    in(w, "first", "push", REMOTE);
    run_jobs(w, 5, 12, USUAL, "0 ");
    run_jobs(w, 13, 13, SLOW, "1 f|regressed");
    run_jobs(w, 14, 36, SLOW, "0 f|ongoing");
    run_job(w, 37, USUAL); /* A dip of one night fixes nothing. */
    run_job(w, 38, SLOW);
    run_jobs(w, 39, 50, SLOW, "0 f|ongoing");
    in(w, "whole", "pull", REMOTE);
    assert_string_equal(regressions_in(w, "runner"), regressions_in(w, "whole"));
    run_jobs(w, 51, 64, USUAL, "0 ");
    assert_string_equal(runs_in(w, "runner"), "n58 n59 n60 n61 n62 n63 n64");
    in(w, "whole", "pull", REMOTE);
    assert_string_equal(regressions_in(w, "runner"), regressions_in(w, "whole"));
    assert_contains(regressions_in(w, "runner"), "f|fixed|n13");
}

static void a_finding_that_the_next_night_refutes_is_withdrawn(void **state)
{
    struct world *w = *state;
    nights_in(w, "first", 1, 12, USUAL);
    in(w, "first", "push", REMOTE);
    run_jobs(w, 13, 13, SLOW, "1 f|regressed");
    run_jobs(w, 14, 24, USUAL, "0 ");
    assert_string_equal(regressions_in(w, "runner"), "");
    assert_string_equal(runs_in(w, "runner"), "n18 n19 n20 n21 n22 n23 n24");
}

static void a_decision_made_on_a_runner_holds_in_the_whole_history(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL);
    nights_in(w, "whole", 11, 40, SLOW);
    assert_runner_agrees(w, "f|ongoing");
    in(w, "runner", "triage", report_rows(w, "id", "findings", DB("runner")), "--as", "accepted");
    in(w, "runner", "push", REMOTE);
    in(w, "whole", "pull", REMOTE);
    assert_string_equal(gate(w, "--strict", DB("whole")), "0 ");
    assert_runner_agrees(w, "");
}

static void a_warehouse_that_is_behind_overrules_no_note(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL);
    nights_in(w, "whole", 11, 12, SLOW);
    in(w, "whole", "push", REMOTE);
    in(w, "behind", "pull", REMOTE);
    nights_in(w, "whole", 13, 40, SLOW);
    in(w, "whole", "push", REMOTE);
    const char *notes = remote_files(w, "*/*/findings/*");
    nights_in(w, "alone", 41, 41, SLOW);
    in(w, "alone", "push", REMOTE);
    in(w, "behind", "push", REMOTE);
    assert_string_equal(remote_files(w, "*/*/findings/*"), notes);
}

/* With no commit, only its tie says that a profile is of the night of its results. */
static void add_tied(struct world *w, const char *name, int first, int last, const char *extra,
                     int nanoseconds)
{
    for (int day = first; day <= last; day++) {
        const char *results = text_of(w, "BenchmarkParse-8 50 %d ns/op\n", nanoseconds + day % 3);
        in(w, name, "import", write_night(w, day, 1, extra), "--results",
           write_file(w, "results.txt", span_of(results)), "--time", day_of(w, day));
    }
}

static void results_come_with_their_profiles_and_stay_one_finding_with_them(void **state)
{
    struct world *w = *state;
    const char *keys = "finding case function verdict";
    add_tied(w, "whole", 1, 3, USUAL, 1000);
    in(w, "whole", "push", REMOTE);
    pull_last(w, "2");
    assert_string_equal(runs_in(w, "runner"), "results.txt 2.folded results.txt 3.folded");
    add_tied(w, "whole", 4, 10, USUAL, 1000);
    add_tied(w, "whole", 11, 30, "main;a;f 11000\n", 1120);
    assert_runner_agrees(w, "NULL|ongoing\nf|ongoing");
    assert_string_equal(report_rows(w, keys, "check", DB("runner")),
                        report_rows(w, keys, "check", DB("whole")));
    in(w, "whole", "triage", json_at(w, in(w, "whole", "findings", "--format", "json"), "$.rows[0].id"),
       "--as", "accepted");
    assert_runner_agrees(w, "");
    in(w, "runner", "pull", REMOTE);
    assert_agree(w, "runner", "whole");
    keys = "case value repetitions taken_at";
    assert_string_equal(report_rows(w, keys, "results", DB("runner")),
                        report_rows(w, keys, "results", DB("whole")));
}

static void nights_before_a_gap_are_not_enough_to_judge_by(void **state)
{
    struct world *w = *state;
    nights_in(w, "whole", 1, 10, USUAL);
    in(w, "whole", "push", REMOTE);
    in(w, "laptop", "pull", REMOTE);
    nights_in(w, "whole", 11, 20, USUAL);
    in(w, "whole", "push", REMOTE);
    in(w, "laptop", "pull", REMOTE, "--last", "2");
    struct outcome checked = profdb(w, "check", "--must-see", "50", DB("laptop"));
    assert_int_equal(checked.status, 1);
    assert_contains(checked.out, "too few runs");
    in(w, "laptop", "pull", REMOTE, "--last", "4");
    in(w, "laptop", "check", "--must-see", "50");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(repetitions_count_as_one_night_and_removed_runs_as_none),
        TEST(no_other_file_is_read),
        TEST(an_old_regression_stays_ongoing_with_the_nights_that_date_it),
        TEST(what_was_settled_in_the_gap_raises_no_alarm),
        TEST(no_change_is_dated_across_a_gap),
        TEST(an_accepted_night_in_the_gap_comes_in_the_place_of_the_dating_nights),
        TEST(a_fixed_regression_costs_no_nights),
        TEST(runners_alone_alarm_once_and_follow_a_regression_until_it_is_fixed),
        TEST(a_finding_that_the_next_night_refutes_is_withdrawn),
        TEST(a_decision_made_on_a_runner_holds_in_the_whole_history),
        TEST(a_warehouse_that_is_behind_overrules_no_note),
        TEST(results_come_with_their_profiles_and_stay_one_finding_with_them),
        TEST(nights_before_a_gap_are_not_enough_to_judge_by),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
