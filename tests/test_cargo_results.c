/* libtest and Criterion. The figures are those on the fixtures' own lines, or in Criterion's estimates.json.
 */
#include "tests/support/json_text.h"
#include "tests/support/results.h"

#define FIXTURES "fixtures/results/cargo/"
#define BENCH(name, time) "test " name " ... bench: " time " ns/iter (+/- 1)\n"
#define RUNNING(program) "     Running benches/x.rs (target/release/deps/" program ")\n"
#define TIME "time:   [1.0 ms 2.0 ms 3.0 ms]\n"
#define MARGIN "                        "
#define LONG_NAME "a name of twenty-four b."
#define RAW_HEADER                                                                                           \
    "group,function,value,throughput_num,throughput_type,sample_measured_value,unit,iteration_count\n"

static void libtest_gives_each_targets_benches(void **state)
{
    struct world *w = *state;
    import_results(w, "cargo/libtest.txt");
    assert_rows(
        w, CASES("case_name, package, metric, value", "value IS NOT NULL"),
        "join|table|time|23.65\njoin|text|time|31.47\nlong::repeat|text|bytes_per_second|90332000000\n"
        "long::repeat|text|time|11608.28");
    assert_rows(w, UNMEASURED, "broken|failed|no database\nload|skipped|needs a disk");
    assert_rows(w, DEFAULT_METRIC, "time");
}

static void an_ignored_unit_test_is_no_case(void **state)
{
    struct world *w = *state;
    import_text(w, "running 1 test\ntest unit ... ignored\ntest result: ok.\n"
                   "running 3 tests\ntest other ... ignored\ntest a_long_one ... ignored\n" BENCH(
                       "b         ", "5") "test result: ok.\n");
    assert_rows(w, CASES("case_name, outcome", "1"), "a_long_one|skipped\nb|ok");
}

static void a_bench_may_print_or_run_quietly(void **state)
{
    struct world *w = *state;
    import_text(w, "test a ... rows: 2\nmore...bench:   1,234 ns/iter (+/- 1)\ni 1/5\nb --- FAILED\ni" BENCH(
                       "c", "5") "test d ... \nthread 'main' panicked at 'no rows', src/lib.rs:1:1\n");
    assert_rows(w, MEDIANS("time"), "a|1234|1\nc|5|1");
    assert_rows(w, UNMEASURED, "b|failed|NULL\nd|failed|thread 'main' panicked at 'no rows', src/lib.rs:1:1");
}

static void a_name_that_recurs_is_a_repetition_only_for_sure_within_one_program(void **state)
{
    struct world *w = *state;
    import_text(w,
                RUNNING("x-0123456789abcdef") BENCH("a", "5") RUNNING("x-0123456789abcdef") BENCH("a", "7"));
    assert_rows(w, MEDIANS("time"), "a|6|2");
    assert_rows(w, NOTES, "");
    import_text(w, BENCH("a", "5") BENCH("a", "7"));
    assert_rows(w, NOTES, "names taken as repetitions that may be of different bench targets|1");
}

static void criterions_text_gives_the_estimate_between_the_bounds(void **state)
{
    struct world *w = *state;
    import_results(w, "cargo/criterion.txt");
    assert_rows(w, MEDIANS("time"),
                "join two|24.512|1\nrepeat/one letter for a mebibyte|13017|1\nrepeat/64|57.51|1");
    /* 75.020 * 1024 * 1024 * 1024 */
    assert_rows(w, MEDIANS("bytes_per_second"), "repeat/one letter for a mebibyte|80552111636.5|1");
    assert_rows(w, MEDIANS("items_per_second"), "repeat/64|1112800000|1");
    assert_rows(w, NOTES, "");
}

static void a_terminals_colours_and_changes_are_passed_over(void **state)
{
    struct world *w = *state;
    import_results(w, "cargo/criterion-terminal.txt");
    assert_rows(w, MEDIANS("time"),
                "join two|24.088|1\nrepeat/one letter for a mebibyte|12139|1\nrepeat/64|60.689|1");
    assert_rows(w, MEDIANS("items_per_second"), "repeat/64|1054600000|1");
    assert_rows(w, UNMEASURED, "broken|failed|no database");
}

static void standard_error_may_come_between_a_name_and_its_time(void **state)
{
    struct world *w = *state;
    import_text(
        w, LONG_NAME
        "\nBenchmarking b: Warming up for 3.0000 s\n\nWarning: Unable to complete 100 samples\n" MARGIN TIME
        "b  time:   [1.0 \xe2\x94\xac\xe2\x95\xa1s 2.0 \xe2\x94\xac\xe2\x95\xa1s 3.0 "
        "\xe2\x94\xac\xe2\x95\xa1s]\n");
    assert_rows(w, CASES("case_name, metric, value", "1"), "b|time|2000\n" LONG_NAME "|time|2000000");
}

static void the_bencher_format_has_names_with_spaces(void **state)
{
    struct world *w = *state;
    import_results(w, "cargo/bencher.txt");
    assert_rows(w, MEDIANS("time"),
                "join two|56|1\nrepeat/one letter for a mebibyte|15883|1\nrepeat/64|60|1");
    assert_rows(w, NOTES, "bench targets that failed, and may lack cases|1");
    import_text(w, "test a ... bench: 12 cycles/iter (+/- 1)\ntest b ... bench: 7 frames/s (+/- 1)\n");
    assert_rows(w, CASES("metric, value, higher_is_better", "1"), "cycles|12|0\nframes/s|7|1");
}

static void criterions_samples_have_the_median_that_it_estimates(void **state)
{
    struct world *w = *state;
    import_results(w, "cargo/messages.jsonl");
    assert_rows(w, MEDIANS("time"), "join two|23.2181341395|10\nrepeat/64|55.5221210414|10");
    import_results(w, "cargo/raw.csv");
    assert_rows(w, MEDIANS("time"), "repeat/64|55.5221210414|10");
    import_text(w, "Saved from a spreadsheet\n" RAW_HEADER "g,f,8,16,bytes,400.0,ns,100\n");
    assert_rows(w, METRICS_OF("g/f/8"), "bytes_per_second|bytes/s|4000000000|1\ntime|nanoseconds|4|0");
    assert_rows(w, REPETITIONS_OF("g/f/8", "time"), "4|100");
}

static void a_copy_from_a_log_reads_the_same(void **state)
{
    struct world *w = *state;
    assert_reads_from_logs(w, FIXTURES "libtest.txt");
    assert_reads_from_logs(w, FIXTURES "criterion.txt");
    assert_reads_from_logs(w, FIXTURES "messages.jsonl");
    assert_refused(w, with_each_line(w, FIXTURES "libtest.txt", "app-1  | ", ""),
                   ":5: this result has no name, or other text");
    assert_refused(w, with_each_line(w, FIXTURES "criterion.txt", "app-1  | ", ""),
                   ":11: other text stands before");
}

static void damage_is_explained(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of(BENCH("a", "5") "test b ... bench: 12"), ":2: this is no whole result");
    assert_refused(w, span_of(BENCH("a", "5") "test b ... ben"), ":2: the file ends within a benchmark");
    assert_refused(w, span_of(BENCH("a", "5x")), ":1: this is no whole result");
    assert_refused(w, span_of("a " TIME "b time:   [1.0 ms 2.0"), ":2: this is no whole result");
    assert_refused(w, span_of("short\n" MARGIN TIME), ":2: this time has no name");
    assert_refused(w, span_of("running 1 test\ntest a ... ok\n"), "has no benchmark");
    assert_refused(w, span_of(RAW_HEADER "g,,,,,400.0,ns,10"), ":2: the file ends within a line");
    assert_refused(w, span_of(RAW_HEADER "g,,,,,400.0,ns,0\n"),
                   ":2: column 'iteration_count': a sample has 0");
    assert_json_refused(w, "Criterion's private files",
                        "{'sampling_mode':'Linear','iters':[1.0],'times':[1.0]}");
    assert_json_refused(w, ":1: there are 1 \"measured_values\", and 2",
                        "{'reason':'benchmark-complete','id':'a','iteration_count':[1,2],'measured_values':["
                        "1],'unit':'ns'}\n");
    import_text(w, "running 2 tests\n" BENCH("a", "5"));
    assert_rows(w, NOTES, "logs that stop before the harness's last line|1");
    sweep_damage(w, FIXTURES "libtest.txt");
    sweep_damage(w, FIXTURES "criterion-terminal.txt");
    sweep_damage(w, FIXTURES "messages.jsonl");
    sweep_damage(w, FIXTURES "raw.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(libtest_gives_each_targets_benches),
        TEST(an_ignored_unit_test_is_no_case),
        TEST(a_bench_may_print_or_run_quietly),
        TEST(a_name_that_recurs_is_a_repetition_only_for_sure_within_one_program),
        TEST(criterions_text_gives_the_estimate_between_the_bounds),
        TEST(a_terminals_colours_and_changes_are_passed_over),
        TEST(standard_error_may_come_between_a_name_and_its_time),
        TEST(the_bencher_format_has_names_with_spaces),
        TEST(criterions_samples_have_the_median_that_it_estimates),
        TEST(a_copy_from_a_log_reads_the_same),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
