/* The figures are those on the fixtures' own lines. */
#include "tests/support/json_text.h"
#include "tests/support/results.h"

#define FIXTURES "fixtures/results/go/"
#define NAMES "SELECT DISTINCT case_name FROM (" CASES("case_name", "1") ")"
#define HEADER "goos: linux\ngoarch: amd64\npkg: a\n"
#define PACKAGE_FAILED "packages that failed, and may lack cases|1"
#define STOPPED "logs that stop before the harness's last line|1"

static void each_line_of_count_is_a_repetition(void **state)
{
    struct world *w = *state;
    import_results(w, "go/count.txt");
    assert_rows(w, REPETITIONS_OF("Repeat/size-2", "time"), "41.17|1000\n20.24|1000\n35.53|1000");
    assert_rows(w, METRICS_OF("Repeat/size-64"),
                "alloc_objects|count|1|0\nalloc_space|bytes|64|0\nbytes_per_second|bytes/s|448230000|1\n"
                "time|nanoseconds|142.8|0");
    assert_rows(w, FACTS("'cpu', 'goarch', 'goos'"), "AMD EPYC\namd64\nlinux");
    assert_rows(w, DEFAULT_METRIC, "time");
    assert_rows(w, NOTES, "");
}

static void namesakes_in_two_packages_stay_apart(void **state)
{
    struct world *w = *state;
    import_results(w, "go/count.txt");
    assert_rows(w, CASES("package, value", "case_name = 'Join' AND metric = 'time'"),
                "example.com/shop/text|111.2\nexample.com/shop/table|264.8");
    import_results(w, "go/count.jsonl");
    assert_rows(w, CASES("package, value", "case_name = 'Join' AND metric = 'time'"),
                "example.com/shop/text|96.88\nexample.com/shop/table|377.3");
    assert_rows(w, LAST("format, taken_at"), "go-json|2026-12-29T04:55:37Z");
}

static void a_custom_unit_is_a_metric_of_its_own(void **state)
{
    struct world *w = *state;
    import_results(w, "go/one-core.txt");
    assert_rows(w, METRICS_OF("Units"), "p99-ns|p99-ns|1500|0\nrows/s|rows/s|250|1");
    import_text(w, "Unit hits better=higher\nBenchmarkA 10 5 ns/op 3 hits NaN misses\n");
    assert_rows(w, METRICS_OF("A"), "hits|hits|3|1\ntime|nanoseconds|5|0");
    assert_rows(w, NOTES, "values that are no numbers|1");
}

static void names_are_the_same_on_any_number_of_cores(void **state)
{
    static const char *const files[] = {"count.txt", "one-core.txt", "verbose.txt", "count.jsonl"};
    struct world *w = *state;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        import_file(w, text_of(w, FIXTURES "%s", files[i]));
        assert_rows(w, NAMES, "Join\nRepeat/size-2\nRepeat/size-64\nUnits");
    }
    import_text(w, "BenchmarkA/size-2\nBenchmarkA/size-2 10 5 ns/op\n");
    assert_rows(w, NAMES, "A/size-2");
    import_text(w, "BenchmarkA/n\nBenchmarkA/n-2 10 5 ns/op\nBenchmarkA/n-2\nBenchmarkA/n-2-2 10 6 ns/op\n");
    assert_rows(w, MEDIANS("time"), "A/n|5|1\nA/n-2|6|1");
    import_text(w, "BenchmarkA-2 10 5 ns/op\n--- FAIL: BenchmarkB/size-2\n");
    assert_rows(w, NAMES, "A\nB/size-2");
}

static void the_cases_of_several_cpu_counts_stay_apart(void **state)
{
    struct world *w = *state;
    import_results(w, "go/cpu.txt");
    assert_rows(w, MEDIANS("time"),
                "Join|78.97|1\nJoin-8|156.2|1\nRepeat/size-2|43.74|1\nRepeat/size-2-8|94.32|1\n"
                "Repeat/size-64|182|1\nRepeat/size-64-8|151.4|1");
}

static void failed_and_skipped_cases_are_listed_with_their_reasons(void **state)
{
    static const char *const files[] = {"trouble.txt", "trouble-verbose.txt", "trouble.jsonl"};
    struct world *w = *state;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        import_file(w, text_of(w, FIXTURES "%s", files[i]));
        /* Without -v, Go says nothing of a benchmark that is skipped at once. */
        assert_rows(w, UNMEASURED,
                    text_of(w,
                            "Fatal|failed|trouble_test.go:12: no database\n%s"
                            "LateFatal|failed|trouble_test.go:20: ran out of rows\n"
                            "LateSkip|skipped|trouble_test.go:26: too many rows\n"
                            "Tree/bad-1|failed|trouble_test.go:43: wrong answer",
                            i ? "Skip|skipped|trouble_test.go:16: needs a disk\n" : ""));
        assert_rows(w, "SELECT DISTINCT package FROM result_medians", "example.com/shop/trouble");
        assert_rows(w, NOTES, PACKAGE_FAILED);
    }
}

static void a_failure_before_the_header_is_of_the_next_package(void **state)
{
    struct world *w = *state;
    import_text(w, HEADER
                "BenchmarkA/x-2 10 5 ns/op\nPASS\nok  \ta\t1.0s\n"
                "--- FAIL: BenchmarkA\nFAIL\nexit status 1\nFAIL\tb\t0.1s\n"
                "--- FAIL: BenchmarkA\npkg: c\nBenchmarkB/x-2 10 5 ns/op\n--- FAIL: BenchmarkB\nFAIL\n");
    assert_rows(w, CASES("case_name, package, outcome", "1"),
                "A/x|a|ok\nA|b|failed\nA|c|failed\nB/x|c|ok\nB|c|failed");
}

static void what_a_benchmark_prints_is_no_result(void **state)
{
    struct world *w = *state;
    import_results(w, "go/trouble.txt");
    assert_rows(w, MEDIANS("time"),
                "First|1133|1\nPrints|1205|1\nDots|1160|1\nTree/good|1137|1\nStop|1143|1");
    assert_rows(w, "SELECT DISTINCT metric, iterations FROM result_values", "time|1000");
    import_results(w, "go/trouble.jsonl");
    assert_rows(w, MEDIANS("time"),
                "First|1144|1\nPrints|1161|1\nDots|1237|1\nTree/good|1138|1\nStop|1126|1");
    import_text(w, HEADER "BenchmarkA\nBenchmarkA-2 \t7 3 rows\nBenchmarkA\npanic: recovered\npkg: b\n"
                          "2026-11-01 02:00:00 ok  loaded rows\n      10\t  5 ns/op\nPASS\n");
    assert_rows(w, CASES("case_name, package, metric, value", "1"), "A|a|time|5");
    assert_rows(w, NOTES, "");
}

static void a_panic_or_a_kill_fails_the_case_that_was_running(void **state)
{
    static const char *const files[][2] = {{"panic.txt", "panic: too many rows"},
                                           {"panic.jsonl", "panic: too many rows"},
                                           {"panic-at-once.txt", "panic: no rows"},
                                           {"killed.txt", "signal: killed"},
                                           {"killed.jsonl", "signal: killed"}};
    struct world *w = *state;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        import_file(w, text_of(w, FIXTURES "%s", files[i][0]));
        assert_rows(w, CASES("case_name, outcome, message", "1"),
                    text_of(w, "First|ok|NULL\nStop|failed|%s", files[i][1]));
    }
    import_text(w,
                HEADER "BenchmarkA\nBenchmarkA-2 10 5 ns/op\npanic: later\nexit status 2\nFAIL\ta\t1.0s\n");
    assert_rows(w, UNMEASURED, "A|failed|panic: later");
    import_text(w, HEADER "BenchmarkA-2 10 5 ns/op\npanic: of the next\nexit status 2\nFAIL\ta\t1.0s\n");
    assert_rows(w, MEDIANS("time"), "A|5|1");
    assert_rows(w, NOTES, PACKAGE_FAILED);
}

static void a_package_that_does_not_build_is_a_warning(void **state)
{
    struct world *w = *state;
    import_results(w, "go/unbuilt.txt");
    assert_rows(w, CASES("package, value", "1"), "example.com/shop/table|302.4");
    assert_rows(w, NOTES, PACKAGE_FAILED);
    import_results(w, "go/unbuilt.jsonl");
    assert_rows(w, CASES("package, value", "1"), "example.com/shop/table|225.2");
    assert_rows(w, NOTES, PACKAGE_FAILED);
    assert_refused(w, span_of("# a\nx.go:1:1: undefined: y\nFAIL\ta [build failed]\nFAIL\n"),
                   "has no benchmark");
}

static void events_of_two_packages_may_alternate_among_other_lines(void **state)
{
    struct world *w = *state;
    import_json(w, "go: downloading example.com/x v1.0.0\n"
                   "{'Action':'output','Package':'a','Output':'BenchmarkA-2 \\t'}\n"
                   "{'Action':'output','Output':'BenchmarkA-2 \\t','Package':'b'}\n"
                   "{'Action':'output','Package':'a','Output':'      10\\t 5 ns/op\\n'}\n"
                   "{'Action':'output','Package':'b','Output':'      10\\t 7 ns/op\\n'}\n"
                   "FAIL\tc [build failed]\n");
    assert_rows(w, CASES("case_name, package, value", "1"), "A|a|5\nA|b|7");
    assert_rows(w, NOTES, PACKAGE_FAILED);
}

static void a_copy_from_a_log_or_a_terminal_reads_the_same(void **state)
{
    struct world *w = *state;
    assert_reads_from_logs(w, FIXTURES "count.txt");
    assert_reads_from_logs(w, FIXTURES "trouble.txt");
    assert_reads_from_logs(w, FIXTURES "trouble-verbose.txt");
    assert_reads_from_logs(w, FIXTURES "trouble.jsonl");
    import_text(w, HEADER
                "BenchmarkA-2      printed\n    10      5 ns/op\nBenchmarkB-2      --- FAIL: BenchmarkB-2\n");
    assert_rows(w, CASES("case_name, value", "1"), "A|5\nB|NULL");
    assert_refused(w, with_each_line(w, FIXTURES "count.txt", "app-1  | ", ""),
                   ":5: other text stands before");
}

static void a_cut_is_refused_within_a_result_and_noted_between_two(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of(HEADER "BenchmarkA-2 \t      10\t 5 ns/op\nBenchmarkB-2 \t      10\t 5"),
                   ":5: the file ends within a result");
    assert_refused(w, span_of(HEADER "BenchmarkA-2 \t      10\t 5 ns/op\t 3 MB"), ":4: the file ends within");
    assert_refused(w, span_of(HEADER "BenchmarkA-2 \tprinted\n      10\t 5 ns"), ":5: the file ends within");
    assert_json_refused(w, ":1: the file ends within",
                        "{'Action':'output','Package':'a','Output':'BenchmarkA\\t'}\n");
    assert_json_refused(w, ":2: the JSON is cut off", "{'Action':'start','Package':'a'}\n{'Action':'out");
    import_text(w, HEADER "BenchmarkA-2 \t      10\t 5 ns/op\n");
    assert_rows(w, NOTES, STOPPED);
    import_text(w, HEADER "BenchmarkA\n");
    assert_rows(w, UNMEASURED, "A|failed|NULL");
    import_text(w, "BenchmarkA-2 10 5 ns/op");
    assert_rows(w, NOTES, "");
}

static void damage_is_explained(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of(HEADER "BenchmarkA-2 \t      10\t 5,5 ns/op\n"), ":4: this is no whole result");
    assert_refused(w, span_of(HEADER "BenchmarkA-2 \t    1x00\t 5 ns/op\n"), ":4: this is no whole result");
    assert_refused(w, span_of("BenchmarkA 99999999999999999999 5 ns/op\n"),
                   ":1: 99999999999999999999 iterations");
    assert_refused(w, span_of("=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\n"), "has no benchmark");
    import_text(w, HEADER "BenchmarkA-2 \t\nBenchmarkB-2 10 5 ns/op\n      10\t 6 ns/op\nPASS\n");
    assert_rows(w, NOTES, "benchmarks whose figures are missing|1\nfigures with no benchmark's name|1");
    sweep_damage(w, FIXTURES "trouble.txt");
    sweep_damage(w, FIXTURES "panic.jsonl");
}

static void a_profile_of_a_benchmark_stays_a_profile(void **state)
{
    struct world *w = *state;
    import_text(w, "BenchmarkSort;sort.Ints 12\nBenchmarkSort 3\n");
    assert_rows(w, LAST("format"), "folded");
    import_text(w, "function\tcalls\ttime\tfile\nBenchmarkSort\t3\t12\tsort_test.go\n");
    assert_rows(w, LAST("format"), "csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_line_of_count_is_a_repetition),
        TEST(namesakes_in_two_packages_stay_apart),
        TEST(a_custom_unit_is_a_metric_of_its_own),
        TEST(names_are_the_same_on_any_number_of_cores),
        TEST(the_cases_of_several_cpu_counts_stay_apart),
        TEST(failed_and_skipped_cases_are_listed_with_their_reasons),
        TEST(a_failure_before_the_header_is_of_the_next_package),
        TEST(what_a_benchmark_prints_is_no_result),
        TEST(a_panic_or_a_kill_fails_the_case_that_was_running),
        TEST(a_package_that_does_not_build_is_a_warning),
        TEST(events_of_two_packages_may_alternate_among_other_lines),
        TEST(a_copy_from_a_log_or_a_terminal_reads_the_same),
        TEST(a_cut_is_refused_within_a_result_and_noted_between_two),
        TEST(damage_is_explained),
        TEST(a_profile_of_a_benchmark_stays_a_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
