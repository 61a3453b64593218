/* The fixtures' figures are those of Python's own pstats. */
#include "tests/support/harness.h"

#include "ingest/reader.h"

#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})
#define FIB                                                                                                  \
    "SELECT round(self, 6), round(total, 6), total_kind, calls FROM flat_profile"                            \
    " WHERE (function, metric) = ('fib', 'time') ORDER BY run_id"

/* Type bytes, each with its payload. Octal escapes end after three digits, so a letter can follow. */
#define KEY(name) ")\003z\004a.pyi\007\000\000\000z\001" name
#define ONE "i\001\000\000\000"
#define ENTRY ")\005" ONE ONE ONE ONE

static void a_recursive_functions_total_is_the_measured_one(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/report-py311.pstats");
    assert_rows(w, FIB, "0.000874|0.000874|exact|3193");
    assert_rows(
        w, "SELECT caller, calls, cost FROM call_edges WHERE (callee, metric) = ('fib', 'time') ORDER BY 1",
        "fib|3192|0.000869981\nmain|1|0.0008744390000000001");
    assert_rows(w, "SELECT DISTINCT total_kind FROM flat_profile WHERE metric = 'calls'", "none");
}

static void namesakes_in_one_file_stay_apart(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/report-py311.pstats");
    assert_rows(
        w, "SELECT line, self FROM flat_profile WHERE (function, metric) = ('__init__', 'calls') ORDER BY 1",
        "4|6000\n7|18000");
}

static void every_version_of_marshal_is_read(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/report-py27-marshal1.pstats");
    import_file(w, "fixtures/pstats/report-py27-merged-big.pstats");
    import_file(w, "fixtures/pstats/report-py311-merged-big.pstats");
    assert_rows(w, FIB,
                "0.017109|0.017109|exact|3193\n8970.043392|8970.043392|exact|1674051584\n"
                "458.457874|458.457874|exact|1674051584");
    assert_rows(w, "SELECT total FROM run_metrics WHERE counts_calls", "80335\n42118676480\n42120773632");
}

static void the_profile_module_has_totals_but_no_time_on_its_edges(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/report-py27-profile-module.pstats");
    import_file(w, "fixtures/pstats/report-py311-profile-module.pstats");
    assert_rows(w,
                "SELECT round(total, 6) FROM flat_profile WHERE (function, metric) = ('<code object "
                "<module>>', 'time')"
                " ORDER BY run_id",
                "0.50576\n0.335371");
    assert_rows(w, "SELECT DISTINCT calls, cost FROM call_edges WHERE (caller, callee) = ('main', 'load')",
                "1|NULL");
}

static void yappis_swapped_counts_give_all_calls(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/pool-yappi.pstats");
    assert_rows(w, FIB, "0.092734|0.092734|exact|23676");
}

static void mixed_threads_make_the_totals_estimates_within_the_run(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/pool-py314-threads.pstats");
    assert_rows(w,
                "SELECT round(max(total), 6), group_concat(DISTINCT total_kind) FROM flat_profile WHERE "
                "metric = 'time'",
                "0.69725|estimate");
    assert_contains(rows_of(w, "SELECT key FROM run_facts WHERE kind = 'warning'"), "threads");
}

static void the_samplers_lines_are_one_function(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pstats/spin-py315-sampled.pstats");
    assert_rows(
        w,
        "SELECT name, kind, round(total, 6) FROM run_metrics JOIN metrics ON id = metric_id ORDER BY 1 DESC",
        "time|sampled|2.14\nsamples|sampled|2140");
    assert_rows(w,
                "SELECT round(self, 6), total_kind, calls FROM flat_profile WHERE (function, metric) = "
                "('Order.__init__', 'time')",
                "0.614|range|NULL");
}

static void a_caller_needs_no_entry_of_its_own(void **state)
{
    struct world *w = *state;
    assert_true(try_import(w, BYTES("{" KEY("f") ENTRY "{" KEY("g") ")\004" ONE ONE ONE ONE "00"), NULL));
    assert_rows(w, "SELECT function, self = 1, total = 1 FROM flat_profile WHERE metric = 'time' ORDER BY 1",
                "f|1|1\ng|0|1");
}

static void an_empty_profile_is_a_run_with_no_cost(void **state)
{
    struct world *w = *state;
    import_text(w, "{0");
    assert_rows(w, "SELECT total FROM run_metrics", "0\n0");
}

static void damage_is_refused_with_its_offset(void **state)
{
    struct world *w = *state;
    assert_refused(w, BYTES("{" KEY("f") "(\377\377\377\177"), "ends inside an object");
    assert_refused(w, BYTES("{" KEY("f") "s\377\377\377\377"), "17: the file ends inside an object");
    assert_refused(w,
                   BYTES("\373" KEY("f") "r\000\000\000\000"
                                         "0"),
                   "17: a reference leads to no finished");
    assert_refused(w,
                   BYTES("{" KEY("f") "R\000\000\000\000"
                                      "0"),
                   "a reference leads to no finished");
    assert_refused(w, BYTES("{" KEY("f") "l\005\000\000\000\001\000\001\000\001\000\001\000\377\177"),
                   "64 bits");
    assert_refused(w, BYTES("{" KEY("f") "?"), "0x3f is not a type");
    assert_refused(w, BYTES("{" KEY("f") "0"), "a dictionary's end");
    assert_refused(w, BYTES("{" KEY("f") "N0"), "17: this should be a function's counts");
    assert_refused(w, BYTES("{" KEY("f") ")\005" ONE ONE "g\0\0\0\0\0\0\370\177" ONE "{00"), "a time");
    assert_refused(w, BYTES("{" KEY("f") ENTRY "{00{0"), "more bytes follow");
    assert_refused(w, BYTES("\200\004\225\214\034line_profiler._line_profiler"), "line_profiler's");
}

static void nesting_past_the_limit_is_refused(void **state)
{
    struct buffer bytes = {0};
    buffer_add(&bytes, BYTES("{" KEY("f")));
    for (int i = 0; i < 250000; i++)
        buffer_add_text(&bytes, ")\001");
    assert_refused(*state, buffer_span(&bytes), "nested deeper than the limit");
    buffer_free(&bytes);
}

static void pyinstruments_unknown_counts_are_no_metric(void **state)
{
    struct world *w = *state;
#define UNKNOWN "i\377\377\377\377i\377\377\377\377"
    assert_true(try_import(
        w, BYTES("{" KEY("f") ")\005" UNKNOWN ONE ONE "{" KEY("g") ")\004" UNKNOWN ONE ONE "00"), NULL));
    assert_rows(w, "SELECT metric, self = 1, calls FROM flat_profile WHERE function = 'f'", "time|1|NULL");
    assert_rows(w, "SELECT caller, calls, cost = 1 FROM call_edges", "g|NULL|1");
}

static void json_is_not_claimed(void **state)
{
    struct world *w = *state;
    assert_int_equal(reader_named("pstats", &w->err)->bid(span_of("{\"nodes\": []}")), BID_NONE);
    assert_int_equal(reader_named("pstats", &w->err)->bid(span_of("{0};a 1\n")), BID_NONE);
}

static void no_cut_of_a_dump_passes_for_a_run(void **state)
{
    assert_int_equal(sweep_damage(*state, "fixtures/pstats/report-py311-profile-module.pstats"), 0);
    assert_int_equal(sweep_damage(*state, "fixtures/pstats/report-py27-marshal1.pstats"), 0);
}

static void combined_dumps_add_their_measured_totals_up(void **state)
{
    struct world *w = *state;
    const char *paths[] = {"fixtures/pstats/report-py311.pstats", "fixtures/pstats/report-py311.pstats"};
    assert_true(try_import_files(w, paths, 2));
    assert_rows(w, FIB, "0.001749|0.001749|exact|6386");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_recursive_functions_total_is_the_measured_one),
        TEST(namesakes_in_one_file_stay_apart),
        TEST(every_version_of_marshal_is_read),
        TEST(the_profile_module_has_totals_but_no_time_on_its_edges),
        TEST(yappis_swapped_counts_give_all_calls),
        TEST(mixed_threads_make_the_totals_estimates_within_the_run),
        TEST(the_samplers_lines_are_one_function),
        TEST(a_caller_needs_no_entry_of_its_own),
        TEST(an_empty_profile_is_a_run_with_no_cost),
        TEST(damage_is_refused_with_its_offset),
        TEST(nesting_past_the_limit_is_refused),
        TEST(pyinstruments_unknown_counts_are_no_metric),
        TEST(json_is_not_claimed),
        TEST(no_cut_of_a_dump_passes_for_a_run),
        TEST(combined_dumps_add_their_measured_totals_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
