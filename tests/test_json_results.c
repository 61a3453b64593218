/* Google Benchmark, JMH, pytest-benchmark and hyperfine. A median is the one that the harness wrote in the
 * same file: its "median", or JMH's percentile 50.0. */
#include "tests/support/json_text.h"
#include "tests/support/results.h"

#define FIXTURES "fixtures/results/"
#define SUMMARIES "cases with only a median or a mean, and no repetitions|"

/* ---- Google Benchmark ---- */

#define GOOGLE(rows) "{'context':{'num_cpus':2,'library_build_type':'release'},'benchmarks':[" rows "]}"
#define ROW(name, time, more)                                                                                \
    "{'name':'" name "','iterations':9,'real_time':" time ",'time_unit':'ns'" more "}"

static void googles_aggregates_are_no_repetitions(void **state)
{
    struct world *w = *state;
    import_results(w, "google/repeated.json");
    assert_rows(w, MEDIANS("time"), "Copy/64|4.20700052928|3\nCopy/4096|55.6530012545|3");
    assert_rows(w, REPETITIONS_OF("Copy/4096", "time"),
                "52.9990011273|1000\n55.6530012545|1000\n66.1389985908|1000");
    assert_rows(w, METRICS_OF("Copy/4096"),
                "bytes_per_second|bytes/s|73585685284.7|1\ncpu_time|nanoseconds|55.663|0\n"
                "items_per_second|items/s|17965255.1964|1\nmisses|count|0|0\nrows|count|17965255.1964|0\n"
                "time|nanoseconds|55.6530012545|0");
    assert_rows(w, UNMEASURED, "Broken|failed|no database\nAbsent|skipped|needs a disk");
    assert_rows(w, FACTS("'branch', 'host_name', 'num_cpus'"), "main\nrunner\n2");
    assert_rows(w, LAST("format, taken_at"), "google-benchmark|2026-12-29T04:56:45Z");
    assert_rows(w, DEFAULT_METRIC, "time");
    assert_rows(w, NOTES, "");
}

static void aggregates_alone_give_the_median_or_else_the_mean_and_say_so(void **state)
{
    struct world *w = *state;
    import_results(w, "google/aggregates.json");
    assert_rows(w, MEDIANS("time"), "Copy/64|2.98901613773|1\nCopy/4096|58.0058256946|1");
    assert_rows(w, REPETITIONS_OF("Copy/64", "cpu_time"), "2.98954003693|NULL");
    assert_rows(w, NOTES, SUMMARIES "2");
    import_json(w, GOOGLE(ROW("a_mean", "5", "") "," ROW("a_stddev", "1", "") "," ROW(
                       "b_mean", "7", ",'run_type':'iteration'")));
    assert_rows(w, MEDIANS("time"), "a|5|1\nb_mean|7|1");
}

static void a_counter_may_have_any_name_and_any_value(void **state)
{
    struct world *w = *state;
    import_json(w,
                GOOGLE(ROW("NaN \\\\", "5",
                           ",'iterations':3,'time':4,'a':NaN,'b':-Infinity,'rows/s':6,'allocs_per_iter':2")));
    assert_rows(w, METRICS_OF("NaN \\"),
                "alloc_objects|count|2|0\niterations|count|3|0\nrows/s|1/s|6|1\ntime|nanoseconds|5|0\n"
                "time_counter|count|4|0");
    assert_rows(w, REPETITIONS_OF("NaN \\", "time"), "5|9");
    assert_rows(w, NOTES, "values that are no numbers|2");
}

static void a_nan_may_lie_across_two_blocks_of_input(void **state)
{
    enum { BLOCK = 1 << 20 };
    struct world *w = *state;
    int before = (int)strlen(GOOGLE(ROW("a", "5", ",'x':"))) - (int)strlen("}]}");
    for (int within = 1; within < 4; within++) {
        import_json(w, GOOGLE(ROW("a", "5", ",'x':%*s-NaN")), BLOCK - before - within, "");
        assert_rows(w, NOTES, "values that are no numbers|1");
    }
}

static void two_benchmarks_of_one_name_stay_apart(void **state)
{
    struct world *w = *state;
    import_json(w, GOOGLE(ROW("a", "5", ",'family_index':0") "," ROW("a", "9", ",'family_index':1") "," ROW(
                       "a", "7", ",'family_index':0")));
    assert_rows(w, MEDIANS("time"), "a|6|2\na #2|9|1");
}

static void damage_to_googles_json_is_explained(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "has no benchmark", GOOGLE(""));
    assert_json_refused(w, "has no \"real_time\"", GOOGLE(ROW("a", "NaN", "")));
    assert_json_refused(w, "neither NaN nor Infinity", GOOGLE(ROW("a", "5", ",'x':None")));
    const char *damaged = json_text(w, GOOGLE(ROW("a", "5", ",'x':NaN,?")));
    assert_refused(w, span_of(damaged),
                   text_of(w, "byte %zu: this is not valid JSON", strcspn(damaged, "?")));
    assert_json_refused(w, "is 'B', not ns", GOOGLE("{'name':'a','real_time':1,'time_unit':'B'}"));
    assert_int_equal(sweep_damage(w, FIXTURES "google/aggregates.json"), 0);
}

/* ---- JMH ---- */

#define JMH(mode, metric, more) "{'benchmark':'a.B.c','mode':'" mode "','primaryMetric':" metric more "}"
#define SCORE(unit, data) "{'rawData':[" data "],'score':4,'scoreUnit':'" unit "'}"

static void jmh_has_a_case_for_each_mode_and_parameter(void **state)
{
    struct world *w = *state;
    import_results(w, "jmh/modes.json");
    assert_rows(w, CASES("case_name, package, metric, " FIGURE ", repetitions, higher_is_better", "1"),
                "shop.Shop.repeat/letter=x/size=2|thrpt|throughput|38642638.3274|4|1\n"
                "shop.Shop.repeat/letter=x/size=64|thrpt|throughput|3211620.07187|4|1\n"
                "shop.Shop.repeat/letter=x/size=2|avgt|time|39.3945648791|4|0\n"
                "shop.Shop.repeat/letter=x/size=64|avgt|time|60.968903057|4|0\n"
                "shop.Shop.repeat/letter=x/size=2|ss|time|6785.5|4|0\n"
                "shop.Shop.repeat/letter=x/size=64|ss|time|6900.5|4|0");
    assert_rows(w, FACTS("'jdkVersion', 'vmName'"), "17.0.15\nOpenJDK 64-Bit Server VM");
    assert_rows(w, DEFAULT_METRIC, "throughput");
    assert_rows(w, NOTES, "");
}

static void a_histogram_gives_the_mean_of_each_iteration(void **state)
{
    struct world *w = *state;
    import_results(w, "jmh/sample.json");
    /* JMH printed 125 samples, and its score is their mean. */
    assert_rows(w,
                "SELECT count(*), sum(iterations), printf('%.9g', sum(value * iterations) / sum(iterations)) "
                "FROM result_values WHERE metric = 'time'",
                "3|125|661.336");
    assert_rows(w, REPETITIONS_OF("shop.Shop.repeat/letter=x/size=64", "p0.50"),
                "140|NULL\n71|NULL\n61|NULL");
}

static void secondary_metrics_are_kept_and_reports_are_not(void **state)
{
    struct world *w = *state;
    import_results(w, "jmh/gc.json");
    /* 1082.7343987478598 * 1024 * 1024 bytes */
    assert_rows(
        w, METRICS_OF("shop.Shop.repeat/letter=x/size=64"),
        "alloc_space|bytes|104.038832954|0\ngc.alloc.rate|bytes/s|1135329304.9|0\ngc.count|count|1|0\n"
        "gc.time|nanoseconds|6000000|0\ntime|nanoseconds|88.8300087176|0");
    assert_rows(w, NOTES, "");
    import_json(w,
                "[" JMH("thrpt", SCORE("ops/min", "[120]"),
                        ",'secondaryMetrics':{'get':" SCORE(
                            "ops/min",
                            "[60]") "}") "," JMH("avgt", SCORE("ms/op", "[2]"),
                                                 ",'secondaryMetrics':{'get':" SCORE(
                                                     "ms/op", "[1]") ",'\xc2\xb7"
                                                                     "cycles':" SCORE("#/op", "[]") "}") "]");
    assert_rows(w, CASES("metric, value", "1"),
                "get_per_second|1\nthroughput|2\ncycles|4\nget|1000000\ntime|2000000");
}

static void jmh_without_raw_data_gives_its_score_and_says_so(void **state)
{
    struct world *w = *state;
    import_json(w,
                "[" JMH("avgt", SCORE("ns/op", ""), "") "," JMH("avgt", SCORE("ns/op", "['NaN']"), "") "]");
    assert_rows(w, MEDIANS("time"), "a.B.c|4|1");
    assert_rows(w, UNMEASURED, "a.B.c #2|failed|its score is not a number");
    assert_rows(w, NOTES, SUMMARIES "1\nvalues that are no numbers|1");
}

static void damage_to_jmhs_json_is_explained(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "has no \"primaryMetric\"", "[{'jmhVersion':'1.37','benchmark':'a','mode':'ss'}]");
    assert_json_refused(w, "'1,5' is not a number", "[" JMH("ss", SCORE("s/op", "[\"1,5\"]"), "") "]");
    assert_json_refused(w, "a time and a count", "[" JMH("sample", "{'rawDataHistogram':[[[[1]]]]}", "") "]");
    assert_int_equal(sweep_damage(w, FIXTURES "jmh/sample.json"), 0);
}

/* ---- pytest-benchmark ---- */

static void each_round_of_pytest_is_a_repetition(void **state)
{
    struct world *w = *state;
    import_results(w, "pytest/data.json");
    assert_rows(w, CASES("case_name, package, " FIGURE ", repetitions", "1"),
                "test_repr[a::b]|test_shop.py|107.359992398|5\n"
                "test_repr[inf]|test_shop.py|180.269998964|5\n"
                "test_sort|test_shop.py::TestList|193.800042325|4\n"
                "test_sort|test_shop.py::TestText|861.000444274|3");
    assert_rows(
        w, REPETITIONS_OF("test_repr[a::b]", "time"),
        "123.779991554|100\n107.359992398|100\n112.0700108|100\n106.459992821|100\n98.3500103757|100");
    assert_rows(w, FACTS("'cpu', 'node', 'num_cpus', 'python_version'"), "AMD EPYC\nrunner\n2\n3.15.1");
    assert_rows(w, LAST("format, taken_at"), "pytest-benchmark|2026-12-29T04:56:59Z");
    assert_rows(w, NOTES, "");
}

static void pytest_without_data_gives_its_median_and_says_so(void **state)
{
    struct world *w = *state;
    import_results(w, "pytest/saved.json");
    assert_rows(w, MEDIANS("time"),
                "test_repr[a::b]|78.1199923949|1\ntest_repr[inf]|98.8499959931|1\n"
                "test_sort|197.300050786|1\ntest_sort|530.999386683|1");
    assert_rows(w, NOTES, SUMMARIES "4");
}

static void damage_to_pytests_json_is_explained(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "has no benchmark", "{'machine_info':{'python_version':'3'},'benchmarks':[]}");
    assert_json_refused(
        w, "has 3 rounds, but 2 times",
        "{'benchmarks':[{'name':'a','fullname':'a','stats':{'median':1,'rounds':3,'data':[1,1]}}]}");
    assert_int_equal(sweep_damage(w, FIXTURES "pytest/saved.json"), 0);
}

/* ---- hyperfine ---- */

#define COMMAND(name, more) "{'command':'" name "','mean':2,'median':2" more "}"

static void hyperfines_commands_have_the_names_and_medians_that_it_prints(void **state)
{
    struct world *w = *state;
    import_results(w, "hyperfine/scan.json");
    assert_rows(w, MEDIANS("time"),
                "seq 10|1573456.5|4\ntest 10 = 10|1470458|4\nsleep 0.01 (n = 10)|12299970|4\n"
                "seq 20000|1787122.5|4\nsleep 0.01 (n = 20000)|12136519|4");
    assert_rows(w, METRICS_OF("seq 10"),
                "max_rss|bytes|2920448|0\nsystem_time|nanoseconds|342000|0\ntime|nanoseconds|1573456.5|0\n"
                "user_time|nanoseconds|1207750|0");
    assert_rows(w, UNMEASURED, "test 20000 = 10|failed|4 of 4 runs failed, with exit code 1");
    assert_rows(w, DEFAULT_METRIC, "time");
    import_results(w, "hyperfine/named.json");
    assert_rows(w, REPETITIONS_OF("count", "time"), "1327660.76|1\n934554.76|1\n1064338.76|1");
}

static void one_failed_run_fails_a_command(void **state)
{
    struct world *w = *state;
    import_json(w, "{'results':[" COMMAND("a", ",'times':[1,3],'exit_codes':[0,null]") "]}");
    assert_rows(w, UNMEASURED, "a|failed|1 of 2 runs failed");
}

static void a_command_that_is_given_twice_is_two_cases(void **state)
{
    struct world *w = *state;
    import_json(
        w, "{'results':[" COMMAND("a", ",'times':[1]") "," COMMAND("a", "") "," COMMAND(
               "b 1", ",'times':[3],'parameters':{'m':'1','n':'x'}") "," COMMAND("b 1",
                                                                                 ",'times':[4],'parameters':{"
                                                                                 "'m':'1','n':'y'}") "]}");
    assert_rows(w, CASES("case_name, value / 1e9", "1"), "a|1\na #2|2\nb 1 (n = x)|3\nb 1 (n = y)|4");
    assert_rows(w, NOTES, SUMMARIES "1");
}

static void damage_to_hyperfines_json_is_explained(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "1 times, but 2 exit codes",
                        "{'results':[" COMMAND("a", ",'times':[1],'exit_codes':[0,0]") "]}");
    assert_json_refused(w, "is no measurement", "{'results':[" COMMAND("a", ",'times':[1e300]") "]}");
    assert_int_equal(sweep_damage(w, FIXTURES "hyperfine/scan.json"), 0);
}

/* ---- All of them ---- */

static void a_copy_that_is_not_the_harnesss_json_is_named_for_what_it_is(void **state)
{
    struct world *w = *state;
    assert_refused(w, with_each_line(w, FIXTURES "jmh/gc.json", "2026-11-01T02:00:00.1Z ", ""),
                   "a time before each line");
    assert_refused(w, with_each_line(w, FIXTURES "hyperfine/named.json", "\033[1m", "\033[0m"),
                   "colour codes");
    assert_refused(
        w, span_of("Benchmark      Time             CPU   Iterations\nCopy/64     4 ns     4 ns   1000\n"),
        "Google Benchmark prints");
    assert_refused(w, span_of("# JMH version: 1.37\n"), "JMH prints");
    assert_refused(w, span_of("Name (time in ns)     Min     Max\n"), "pytest-benchmark prints");
    assert_refused(w, span_of("Benchmark 1: seq 10\n  Time (mean \xc2\xb1 \xcf\x83): 1.8 ms\n"),
                   "hyperfine prints");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(googles_aggregates_are_no_repetitions),
        TEST(aggregates_alone_give_the_median_or_else_the_mean_and_say_so),
        TEST(a_counter_may_have_any_name_and_any_value),
        TEST(a_nan_may_lie_across_two_blocks_of_input),
        TEST(two_benchmarks_of_one_name_stay_apart),
        TEST(damage_to_googles_json_is_explained),
        TEST(jmh_has_a_case_for_each_mode_and_parameter),
        TEST(a_histogram_gives_the_mean_of_each_iteration),
        TEST(secondary_metrics_are_kept_and_reports_are_not),
        TEST(jmh_without_raw_data_gives_its_score_and_says_so),
        TEST(damage_to_jmhs_json_is_explained),
        TEST(each_round_of_pytest_is_a_repetition),
        TEST(pytest_without_data_gives_its_median_and_says_so),
        TEST(damage_to_pytests_json_is_explained),
        TEST(hyperfines_commands_have_the_names_and_medians_that_it_prints),
        TEST(one_failed_run_fails_a_command),
        TEST(a_command_that_is_given_twice_is_two_cases),
        TEST(damage_to_hyperfines_json_is_explained),
        TEST(a_copy_that_is_not_the_harnesss_json_is_named_for_what_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
