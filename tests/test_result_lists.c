/* Plain lists of results, and what every harness shares with them: units, and which way is better. */
#include "tests/support/cli.h"
#include "tests/support/json_text.h"
#include "tests/support/results.h"

#define FIXTURES "fixtures/results/list/"
#define FIGURES CASES("case_name, metric, " FIGURE ", higher_is_better", "1")
#define LISTED "start|size|40000000|0\nstart|time|12500000|0\nserve|throughput|1250.5|1\nrank|points|87|0"
#define ASSUMED "cases for which lower is taken to be better, since no --better says|1"
#define HEADER "name,unit,value\n"

static void a_list_reads_the_same_in_json_and_csv(void **state)
{
    struct world *w = *state;
    import_results(w, "list/list.json");
    assert_rows(w, FIGURES, LISTED);
    assert_rows(w, NOTES, ASSUMED);
    import_results(w, "list/list.csv");
    assert_rows(w, FIGURES, LISTED);
    assert_rows(w, DEFAULT_METRIC, "time");
}

static void a_spreadsheet_may_save_it(void **state)
{
    struct world *w = *state;
    import_text(
        w, "\xef\xbb\xbfNightly;;\r\n\r\nValue;Name;Unit\r\n12,5;start;ms\r\n40;start;Megabytes\r\n;;\r\n"
           "1.250,5;serve;ops/sec\r\n87;rank;points\r\n");
    assert_rows(w, FIGURES, LISTED);
    import_text(w, "name; unit; value\na; ns; 12\nb; ns; 13\n");
    assert_rows(w, MEDIANS("time"), "a|12|1\nb|13|1");
    assert_refused(w, span_of("name;unit;value\na;ns;1,250\n"),
                   ":2: column 'value': '1,250' may have a decimal mark");
}

static void a_name_again_is_a_repetition_and_no_value_is_no_zero(void **state)
{
    struct world *w = *state;
    import_text(w, "name,unit,value,host\na,ms,1,x\na,us,3000,y\nb,ms,NA,x\nMeasured at night\n");
    assert_rows(w, MEDIANS("time"), "a|2000000|2");
    assert_rows(w, UNMEASURED, "b|skipped|it has no value");
    assert_rows(w, NOTES, "columns other than name, unit and value|1\nrows with no unit and no value|1");
    import_json(w, "[{'name':'a','unit':'ms','value':1},{'name':'b','unit':'ms','value':null}]");
    assert_rows(w, UNMEASURED, "b|skipped|it has no value");
    import_json(w, "[{'name':'alone','unit':'ms','value':null}]");
    assert_rows(w, UNMEASURED, "alone|skipped|it has no value");
}

static void a_profile_in_csv_is_no_list(void **state)
{
    struct world *w = *state;
    import_text(w, "function,name,unit,value\nmain,a,ms,12\n");
    assert_rows(w, LAST("format"), "csv");
    import_text(w, HEADER "function,ms,12\nstack,ms,3\n");
    assert_rows(w, LAST("format"), "results-csv");
}

static void units_convert_however_they_are_spelled(void **state)
{
    static const char *const units[][2] = {
        {"ps", "time|nanoseconds|0.002|0"},
        {"\xc2\xb5s/op", "time|nanoseconds|2000|0"},
        {"Seconds", "time|nanoseconds|2000000000|0"},
        {"min/iter", "time|nanoseconds|120000000000|0"},
        {"ops/ms", "throughput|ops/s|2000|1"},
        {"Mops/sec", "throughput|ops/s|2000000|1"},
        {"iterations per second", "throughput|ops/s|2|1"},
        {"Hz", "throughput|ops/s|2|1"},
        {"KiB", "size|bytes|2048|0"},
        {"kB/op", "alloc_space|bytes|2000|0"},
        {"GiB/s", "bytes_per_second|bytes/s|2147483648|1"},
        {"Mb/s", "bits_per_second|bits/s|2000000|1"},
        {"Kelem/s", "items_per_second|items/s|2000|1"},
        {"req/s", "req/s|req/s|2|1"},
        {"ns/row", "ns/row|ns/row|2|0"},
        {"misses/op", "misses/op|misses/op|2|0"},
    };
    struct world *w = *state;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        import_text(w, text_of(w, HEADER "a,%s,2\n", units[i][0]));
        assert_rows(w, METRICS_OF("a"), units[i][1]);
        assert_rows(w, NOTES, "");
    }
}

static void assert_better(struct world *w, const char *option, const char *higher, const char *notes)
{
    assert_true(try_import(w, read_file(w, FIXTURES "list.csv"), &(struct read_options){.better = option}));
    assert_rows(w, CASES("metric", "higher_is_better"), higher);
    assert_rows(w, NOTES, notes);
}

static void better_settles_what_no_unit_tells_and_overrules_what_it_names(void **state)
{
    struct world *w = *state;
    assert_better(w, "lower", "throughput", "");
    assert_better(w, "higher", "throughput\npoints",
                  "cases for which lower stays better, unless --better names their metric|1");
    assert_better(w, "size=higher, throughput=lower,points=HIGHER", "size\npoints", "");
    assert_better(w, "point=higher", "throughput",
                  ASSUMED "\nmetrics that --better names and the file lacks|1");
    assert_contains(refuse(w, "import", FIXTURES "list.csv", "--better", "bigger"),
                    "neither higher nor lower");
}

static void better_is_stored_for_reimport(void **state)
{
    struct world *w = *state;
    succeed(w, "import", FIXTURES "list.json", "--better", "points=higher");
    succeed(w, "reimport", "1");
    use_warehouse(w);
    assert_rows(w, CASES("metric", "higher_is_better"), "throughput\npoints");
}

static void damage_is_explained(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of(HEADER "a,ms,12 ms\n"), ":2: column 'value': '12 ms' is not a number");
    assert_refused(w, span_of(HEADER "a,ms,12\nTotal,,12\n"), ":3: column 'unit': the cell is empty");
    assert_refused(w, span_of(HEADER), ":1: no row below the header has a value");
    assert_json_refused(w, "'1,5' is not a number", "[{'name':'a','unit':'ms','value':\"1,5\"}]");
    assert_json_refused(w, "has no \"unit\"", "[{'name':'a','unit':'ms','value':1},{'name':'b','value':1}]");
    assert_int_equal(sweep_damage(w, FIXTURES "list.json"), 1); /* without its last line feed */
    sweep_damage(w, FIXTURES "list.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_list_reads_the_same_in_json_and_csv),
        TEST(a_spreadsheet_may_save_it),
        TEST(a_name_again_is_a_repetition_and_no_value_is_no_zero),
        TEST(a_profile_in_csv_is_no_list),
        TEST(units_convert_however_they_are_spelled),
        TEST(better_settles_what_no_unit_tells_and_overrules_what_it_names),
        TEST(better_is_stored_for_reimport),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
