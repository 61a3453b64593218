/* Benchmark results: listed, compared, judged night by night, and joined with profiles. */
#include "tests/support/repository.h"

#include "tests/support/warehouse.h"

/* Go's text for eight steady cases of 1,000 ns, 2,000 ns and so on, all `speed` times as slow, and the lines
 * of `extra`. */
static const char *write_results(struct world *w, int day, double speed, const char *extra)
{
    const char *text = "pkg: example.com/app\n";
    for (int i = 1; i <= 8; i++)
        text = text_of(w, "%sBenchmarkCase%d-8 1000 %.1f ns/op\n", text, i,
                       speed * i * (1000 + (i * 5 + day * (i + 2)) % 11 - 5));
    return write_file(w, text_of(w, "%d.txt", day), span_of(text_of(w, "%s%s", text, extra)));
}

static void add_results(struct world *w, int first, int last, const char *extra)
{
    for (int day = first; day <= last; day++)
        succeed(w, "import", write_results(w, day, 1, extra), "--time", day_of(w, day), "--commit",
                text_of(w, "c0ffee%d", day));
}

#define PARSE(nanoseconds) "BenchmarkParse-8 50 " nanoseconds " ns/op\n"

#define judge(w, ...) outcome_by_case(w, profdb(w, "check", "--format", "json", __VA_ARGS__))
static const char *outcome_by_case(struct world *w, struct outcome outcome)
{
    if (outcome.status == 2)
        fail_test("%s", outcome.err);
    return text_of(w, "%d %s", outcome.status, pick(w, outcome.out, "case function verdict"));
}

static const char *file_of(struct world *w, const char *name, const char *values)
{
    const char *text = "";
    for (struct span rest = span_of(values), value; span_next_word(&rest, &value);)
        text = text_of(w, "%sBenchmarkParse-8 50 %.*s ns/op\n", text, SPAN_SHOWN(value));
    return write_file(w, name, span_of(text));
}

static void results_are_listed_with_their_medians_and_what_gave_none(void **state)
{
    struct world *w = *state;
    const char *path = write_file(
        w, "a.txt", span_of(PARSE("30") PARSE("10") PARSE("20") PARSE("90") "--- FAIL: BenchmarkBroken\n"));
    assert_string_equal(report_rows(w, "case metric value repetitions outcome", "results", path),
                        "Parse|time|25|4|ok\nBroken|NULL|NULL|0|failed");
    succeed(w, "import", path);
    assert_string_equal(report_rows(w, "value unit", "results", "--case", "BenchmarkParse", "--unit", "us"),
                        "0.025|microseconds");
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"),
                                "SELECT group_concat(value || '/' || iterations) FROM result_values"),
                        "30/50,10/50,20/50,90/50");
    assert_contains(refuse(w, "results", "--case", "Prase"), "did you mean 'Parse'");
    assert_contains(refuse(w, "top", "latest"), "holds benchmark results");
}

static void a_results_file_is_a_run_like_any_other(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other.db");
    add_nights(w, 1, 2, USUAL);
    add_results(w, 3, 4, PARSE("100"));
    assert_contains(succeed(w, "top", "latest"), "n2");
    assert_string_equal(report_rows(w, "name", "runs", "latest"), "4.txt");
    succeed(w, "merge", path_of(w, "profiles.db"), "--db", other);
    succeed(w, "reimport", "--db", other);
    succeed(w, "verify", "--db", other);
    assert_string_equal(report_rows(w, "case value name", "results", "--db", other),
                        report_rows(w, "case value name", "results"));
    succeed(w, "prune", "--keep-last", "1");
    assert_string_equal(report_rows(w, "name", "runs"), "n2\n4.txt");
    rows_in(w, path_of(w, "profiles.db"), "UPDATE case_values SET value = value + 1");
    assert_contains(profdb(w, "verify").out, "not the median");
    succeed(w, "rm", "4.txt");
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "SELECT count(*) FROM cases"), "0");
}

static double p_of(struct world *w, const char *base, const char *new)
{
    return strtod(report_rows(w, "p_value", "diff", file_of(w, "a", base), file_of(w, "b", new)), NULL);
}

static const char *series_of(struct world *w, int first, int step, int count)
{
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = text_of(w, "%s %d", text, first + i * step);
    return text;
}

/* The last three are SciPy's: mannwhitneyu, exact, by permutations, and asymptotic. */
static void p_is_mann_whitneys(void **state)
{
    struct world *w = *state;
    assert_float_equal(p_of(w, "1 2 3 4 5 6", "7 8 9 10 11 12"), 2.0 / 924, 1e-9);
    assert_float_equal(p_of(w, "1 2 3", "3 2 1"), 1, 0);
    assert_float_equal(p_of(w, "10 14 15 19 22 23 31", "13 20 24 25 30 33"), 0.23426573, 1e-7);
    assert_float_equal(p_of(w, "5 5 6 7 7 7", "6 7 8 8 9"), 0.09523810, 1e-7);
    assert_float_equal(p_of(w, series_of(w, 100, 2, 60), series_of(w, 118, 2, 60)), 0.00881097, 1e-7);
}

/* Of ten values the median lies between the second and the ninth with 97.9%, and between the third and eighth
 * with 89.1%. */
static void diff_gives_medians_intervals_and_a_geometric_mean(void **state)
{
    struct world *w = *state;
    const char *base = file_of(w, "a", series_of(w, 100, 1, 10)),
               *new = file_of(w, "b", series_of(w, 200, 2, 10));
    assert_string_equal(report_rows(w, "base new delta base_low base_high verdict", "diff", base, new),
                        "104.5|209|104.5|101|108|regressed");
    assert_string_equal(report_rows(w, "verdict", "diff", new, base), "improved");
    assert_int_equal(profdb(w, "diff", base, new, "--fail").status, 1);
    const char *json = succeed(
        w, "diff", write_file(w, "c", span_of("BenchmarkA 1 10 ns/op 5 MB/s\nBenchmarkB 1 10 ns/op\n")),
        write_file(w, "d", span_of("BenchmarkA 1 90 ns/op 1 MB/s\nBenchmarkB 1 10 ns/op\n")), "--format",
        "json");
    assert_float_equal(strtod(json_at(w, json, "$.means[0].change"), NULL), 2, 1e-9);
    assert_contains(json_at(w, json, "$.summary"), "run each 4 times or more");
    assert_contains(refuse(w, "diff", base, write_night(w, 1, 1, "")), "holds benchmark results");
}

/* Five against five can give p = 2/252, which passes 0.05 for six cases and not for seven. */
static void the_verdict_allows_for_the_number_of_cases(void **state)
{
    struct world *w = *state;
    for (int cases = 6; cases <= 7; cases++) {
        const char *texts[2] = {"", ""};
        for (int i = 0; i < 2 * 5 * cases; i++)
            texts[i % 2] = text_of(w, "%sBenchmarkC%d 1 %d ns/op\n", texts[i % 2], i / 10,
                                   100 + i % 10 + (i < 10 && i % 2 ? 50 : 0));
        const char *json = succeed(w, "diff", write_file(w, "a", span_of(texts[0])),
                                   write_file(w, "b", span_of(texts[1])), "--format", "json");
        assert_string_equal(json_at(w, json, "$.rows[0].verdict"), cases == 6 ? "regressed" : "unchanged");
    }
}

static void a_case_is_judged_decided_on_and_followed_like_a_function(void **state)
{
    struct world *w = *state;
    add_results(w, 1, 6, PARSE("100"));
    assert_string_equal(judge(w, write_results(w, 7, 1, PARSE("130"))), "1 Parse|NULL|regressed");
    add_results(w, 7, 9, PARSE("130"));
    assert_contains(profdb(w, "check", "7").out, "Parse is 30% slower since c0ffee7.");
    assert_string_equal(judge(w, NULL), "0 Parse|NULL|ongoing");
    assert_string_equal(report_rows(w, "run case base new", "changes"), "7|Parse|100|130");
    assert_string_equal(report_rows(w, "value kind", "history", "--case", "Parse", "--limit", "4"),
                        "100|NULL\n130|regression\n130|NULL\n130|NULL");
    succeed(w, "prune", "--keep-last", "2");
    assert_string_equal(judge(w, "--strict"), "1 Parse|NULL|ongoing");
    succeed(w, "triage", report_rows(w, "id", "findings"), "--as", "accepted");
    assert_string_equal(judge(w, "--strict"), "0 ");
}

static void a_lower_throughput_is_a_regression(void **state)
{
    struct world *w = *state;
    add_results(w, 1, 6, "BenchmarkServe-8 1 500 ops/s\n");
    add_results(w, 7, 7, "BenchmarkServe-8 1 400 ops/s\n");
    assert_string_equal(report_rows(w, "case metric kind base new change", "findings"),
                        "Serve|throughput|regression|500|400|0.25");
}

static void all_cases_moving_together_are_one_finding(void **state)
{
    struct world *w = *state;
    add_results(w, 1, 8, "");
    succeed(w, "import", write_results(w, 9, 1.5, ""), "--time", day_of(w, 9));
    assert_string_equal(judge(w, NULL), "1 NULL|NULL|regressed");
    assert_contains(profdb(w, "check").out, "all the cases together are 50% slower");
}

static void a_case_that_fails_or_vanishes_is_reported_and_fails_only_with_strict(void **state)
{
    struct world *w = *state;
    add_results(
        w, 1, 5,
        PARSE("100") "BenchmarkOld-8 1 5 ns/op\nBenchmarkNet-8 1 5 ns/op\n--- SKIP: BenchmarkNever\n");
    const char *tonight =
        "BenchmarkParse-8 \t--- FAIL: BenchmarkParse-8\n--- SKIP: BenchmarkNet\n--- SKIP: BenchmarkNever\n";
    const char *expected = "Net|NULL|skipped\nOld|NULL|vanished\nParse|NULL|failed";
    assert_string_equal(judge(w, write_results(w, 6, 1, tonight)), text_of(w, "0 %s", expected));
    add_results(w, 6, 7, tonight);
    assert_string_equal(judge(w, "6", "--strict"), text_of(w, "1 %s", expected));
    assert_contains(profdb(w, "check", "--strict", "--format", "junit").out,
                    "<failure message=\"Parse gave no result: it failed");
    assert_string_equal(judge(w, "--strict", "--ignore", "Parse"), "0 ");
    assert_string_equal(report_rows(w, "id", "findings"), "");
}

static void the_files_of_one_night_may_have_different_cases(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 7; day++) {
        add_results(w, day, day, "");
        if (day != 5)
            succeed(w, "import", file_of(w, "more", day < 7 ? "100" : "150"), "--time", day_of(w, day),
                    "--commit", text_of(w, "c0ffee%d", day));
    }
    assert_string_equal(report_rows(w, "case base new", "changes"), "Parse|100|150");
}

/* The profile has 100,000 samples, and the function gains 10,000. */
static void add_joined(struct world *w, int day, const char *lines, const char *result)
{
    succeed(w, "import", write_night(w, day, 1, lines), "--results", write_results(w, day, 1, result),
            "--case", "Parse", "--time", day_of(w, day), "--name", text_of(w, "n%d", day));
}

#define SLOWER "main;a;f 11000\n"

static void a_case_and_the_function_that_explains_it_are_one_alarm(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 6; day++)
        add_joined(w, day, USUAL, PARSE("1000"));
    assert_string_equal(judge(w, write_night(w, 7, 1, SLOWER), "--results",
                              write_results(w, 7, 1, PARSE("1120")), "--case", "Parse"),
                        "1 Parse|NULL|regressed\nParse|f|regressed");
    add_joined(w, 7, SLOWER, PARSE("1120"));
    const char *json = profdb(w, "check", "n7", "--format", "json").out,
               *id = json_at(w, json, "$.rows[0].finding");
    assert_string_equal(
        json_at(w, json, "$.summary"),
        "1 new regression: Parse is 12% slower since n7; 10 of those 12 points are in f, called from a.");
    assert_string_equal(json_at(w, json, "$.rows[1].finding"), id);
    assert_float_equal(strtod(json_at(w, json, "$.rows[0].unexplained"), NULL), 0.02, 0.005);
    assert_contains(succeed(w, "top", "n7"), "n7");
    for (int day = 8; day <= 9; day++)
        add_joined(w, day, SLOWER, PARSE("1120"));
    succeed(w, "prune", "--keep-last", "2");
    assert_string_equal(report_rows(w, "id", "findings"), text_of(w, "%s\n%s", id, id));
    succeed(w, "triage", id, "--as", "accepted");
    assert_string_equal(judge(w, "--strict"), "0 ");
}

static void a_case_that_is_proven_after_its_function_raises_no_second_alarm(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 6; day++)
        add_joined(w, day, USUAL, PARSE("1000"));
    add_joined(w, 7, SLOWER, PARSE("1010"));
    const char *json = profdb(w, "check", "--format", "json").out,
               *id = json_at(w, json, "$.rows[0].finding");
    assert_string_equal(pick(w, json, "case function verdict"), "Parse|f|regressed");
    assert_float_equal(strtod(json_at(w, json, "$.rows[0].result_change"), NULL), 0.01, 1e-6);
    add_joined(w, 8, SLOWER, PARSE("1120"));
    assert_string_equal(judge(w, NULL), "0 Parse|NULL|ongoing\nParse|f|ongoing");
    succeed(w, "triage", id, "--as", "investigating");
    assert_string_equal(report_rows(w, "status", "findings"), "investigating\ninvestigating");
}

/* Go runs 1, 100 and 10,000 operations before it settles on 50,000. */
static void a_profile_takes_its_iterations_from_its_case(void **state)
{
    struct world *w = *state;
    const char *results =
                   write_file(w, "r.txt", span_of("BenchmarkA 50000 20000 ns/op\nBenchmarkB 7 1 ns/op\n")),
               *night = write_night(w, 1, 1, "");
    assert_contains(refuse(w, "import", night, "--results", results), "--case NAME");
    assert_contains(refuse(w, "import", night, "--results", results, "--case", "C"), "no case 'C'");
    assert_contains(refuse(w, "import", night, "--results", night), "this is a profile");
    succeed(w, "import", night, "--results", results, "--case", "A");
    import_as(w, "timed", "testing.(*B).runN;app.BenchmarkA 1500\ngc 900\n", "--value", "cpu:ms", "--results",
              results, "--case", "A");
    assert_string_equal(report_rows(w, "iterations", "runs"), "NULL\n60101\n75000");
}

static void suspects_and_bisect_work_on_a_case(void **state)
{
    struct world *w = *state;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *guilty = commit_edit(w, "app/main.py", "return parse(x)", "return parse(SLOW)", "Tidy up");
    commit_decoys(w);
    for (int day = 1; day <= 7; day++)
        succeed(
            w, "import",
            write_results(w, day, 1,
                          day < 7 ? "Benchmark_serve-8 1 100 ns/op\n" : "Benchmark_serve-8 1 200 ns/op\n"),
            "--rename", "^_=", "--time", day_of(w, day), "--commit",
            day < 7 ? good : git(w, "rev-parse", "HEAD"));
    const char *finding = report_rows(w, "id", "findings");
    assert_string_equal(report_rows(w, "commit", "suspects", finding, REPO, "--limit", "1"), guilty);
    const char *json = succeed(w, "bisect", finding, REPO, "--format", "json", "--", "sh", "-c",
                               "t=100; ! grep -q SLOW app/main.py || t=200; echo \"Benchmark_serve-2 1 $t "
                               "ns/op\" >\"$PROFDB_OUTPUT\"");
    assert_string_equal(json_at(w, json, "$.guilty"), guilty);
    assert_string_equal(json_at(w, json, "$.parent_cost"), "100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(results_are_listed_with_their_medians_and_what_gave_none),
        TEST(a_results_file_is_a_run_like_any_other),
        TEST(p_is_mann_whitneys),
        TEST(diff_gives_medians_intervals_and_a_geometric_mean),
        TEST(the_verdict_allows_for_the_number_of_cases),
        TEST(a_case_is_judged_decided_on_and_followed_like_a_function),
        TEST(a_lower_throughput_is_a_regression),
        TEST(all_cases_moving_together_are_one_finding),
        TEST(a_case_that_fails_or_vanishes_is_reported_and_fails_only_with_strict),
        TEST(the_files_of_one_night_may_have_different_cases),
        TEST(a_case_and_the_function_that_explains_it_are_one_alarm),
        TEST(a_case_that_is_proven_after_its_function_raises_no_second_alarm),
        TEST(a_profile_takes_its_iterations_from_its_case),
        TEST(suspects_and_bisect_work_on_a_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
