/* The expected figures are those printed in the reports. */
#include "tests/support/harness.h"

#define TIMES                                                                                                \
    "SELECT function, self, round(total, 2), total_kind, calls FROM flat_profile WHERE metric = 'time' "
#define FLAT_HEADING                                                                                         \
    "Flat profile:\n\nEach sample counts as 0.01 seconds.\n  %   cumulative   self              self     "   \
    "total\n"                                                                                                \
    " time   seconds   seconds    calls  ms/call  ms/call  name\n"
#define GRAPH_HEADING "index % time    self  children    called     name\n"
#define DASHES "-----------------------------------------------\n"

static void both_layouts_give_the_same_figures(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/gprof/calc.gprof.txt");
    import_file(w, "fixtures/gprof/calc-bsd.gprof.txt");
    assert_rows(w, "SELECT round(total, 2) FROM run_metrics", "0.74\n115986156\n0.74\n115986156");
    for (int run = 1; run <= 2; run++)
        assert_rows(
            w,
            text_of(w, TIMES "AND run_id = %d AND function IN ('generate', 'new_node', 'parse') ORDER BY 1",
                    run),
            "generate|0.13|0.14|estimate|8397752\nnew_node|0.07|0.07|exact|8397752\nparse|0.01|0.31|estimate|"
            "375000");
}

static void a_cycle_is_no_function_and_its_calls_have_no_time(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/gprof/calc.gprof.txt");
    assert_rows(w, "SELECT count(*) FROM functions WHERE name LIKE '%cycle%'", "0");
    assert_rows(w,
                "SELECT caller, calls, round(cost, 2) FROM call_edges WHERE (callee, metric) = ('eval', "
                "'time') ORDER BY 1",
                "eval_binary|7132036|NULL\neval_max|890716|NULL\nrun_batch|375000|0.19");
}

static void static_namesakes_stay_apart_and_get_their_files_from_the_index(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/gprof/calc.gprof.txt");
    import_file(w, "fixtures/gprof/calc-bsd.gprof.txt");
    assert_rows(
        w,
        "SELECT file, self FROM flat_profile WHERE (function, metric) = ('check', 'time') ORDER BY run_id, 2",
        "eval.c|0.02\nparse.c|0.04\nNULL|0.02\nNULL|0.04");
}

static void a_flat_profile_alone_has_self_times_and_no_totals(void **state)
{
    struct world *w = *state;
    import_text(w,
                FLAT_HEADING " 75.00  0.03  0.03  12  2.50  2.50  G::operator[](int) const\r\n"
                             " 25,00  0,04  0,01                  compare\r\n\r\n %  the percentage of\r\n");
    assert_rows(w, TIMES "ORDER BY 1",
                "G::operator[](int) const|0.03|NULL|none|12\ncompare|0.01|NULL|none|0");
}

static void a_report_with_no_time_keeps_its_counts(void **state)
{
    struct world *w = *state;
    import_text(w, FLAT_HEADING "  0.00  0.00  0.00  3  0.00  0.00  f\n");
    assert_rows(w, "SELECT total FROM run_metrics", "0\n3");
}

static void a_caller_with_no_entry_is_kept(void **state)
{
    struct world *w = *state;
    import_text(w, GRAPH_HEADING
                "  0.25  0.00  2/2  main (8)\n[12345 100.0  0.25  0.00  2  f(int) [12345]\n" DASHES);
    assert_rows(w, "SELECT function, self = 0, total FROM flat_profile WHERE metric = 'time' ORDER BY 1",
                "f(int)|0|0.25\nmain|1|0.25");
    assert_rows(w, "SELECT caller, callee, calls, cost FROM call_edges WHERE metric = 'time'",
                "main|f(int)|2|0.25");
}

static void a_report_by_line_has_the_time_of_lines_that_the_graph_lacks(void **state)
{
    struct world *w = *state;
    import_text(w, FLAT_HEADING
                " 50.00  0.25  0.25  mark (s.c:4 @ 11cc)\n 25.00  0.375  0.125  mark (s.c:6 @ 1202)\n"
                " 12.50  0.4375  0.0625  main (s.c:13 @ 1264)\n"
                " 12.50  0.5  0.0625  20  0.00  0.00  mark (s.c:2 @ 11b9)\n\f\n" GRAPH_HEADING
                "  0.06  0.00  20/20  main (s.c:13 @ 1264) [3]\n"
                "[4]  12.5  0.0625  0.00  20  mark (s.c:2 @ 11b9) [4]\n" DASHES);
    assert_rows(w, TIMES "ORDER BY 1", "main|0.0625|NULL|none|0\nmark|0.4375|NULL|none|20");
    assert_rows(w,
                "SELECT file, line FROM sample_values JOIN stack_frames USING (stack_id) WHERE value = 0.25",
                "s.c|4");
}

#define CYCLES_FLAT                                                                                          \
    "Flat profile:\n     cumulative       self             cycles     cycles\n"                              \
    "  %      cycles     cycles    calls     /call      /call  name\n           (M)        (K)             " \
    "              (M)\n"                                                                                    \
    "97.55      4.80    4800.25     2000   2400.12       0.00  crc32\n 2.45      4.92     120.50        1 "  \
    "120500.00       4.92  main\n\n"

static void xtensas_cycles_are_multiplied_as_each_column_says(void **state)
{
    struct world *w = *state;
    import_text(w, CYCLES_FLAT);
    import_text(w,
                CYCLES_FLAT "index    %      self  children    called     name\n                (K)     (M)\n"
                            "[1]    100.0  120.50     4.80       1         main [1]\n"
                            "             4800.25     0.00    2000/2000       crc32 [2]\n" DASHES
                            "[2]     97.6 4800.25     0.00    2000         crc32 [2]\n" DASHES);
    assert_rows(
        w, "SELECT function, self, total, calls FROM flat_profile WHERE metric = 'cycles' ORDER BY run_id, 1",
        "crc32|4800250|NULL|2000\nmain|120500|NULL|1\ncrc32|4800250|4800250|2000\nmain|120500|4920500|1");
}

#define MAIN GRAPH_HEADING "  <spontaneous>\n[1] 100.0  0.00  0.25  main [1]\n"

static void damage_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {MAIN, ":3: the file ends inside an entry"},
        {MAIN "  0.25  0.00  2/2  f [2]\n" DASHES, ":5: the file ends before the entry of 'f'"},
        {MAIN "  0.25  2/2  f [2]\n" DASHES, ":4: '0.25  2/2  f [2]' is not a line"},
        {MAIN "  0.25  0.00  2/2  f [1]\n" DASHES, ":4: [1] stands for two functions"},
        {MAIN DASHES MAIN DASHES, ":7: [1] has a second entry"},
        {GRAPH_HEADING "  0.25  0.00  2/2  f [2]\n" DASHES, ":3: the entry above has no main line"},
        {FLAT_HEADING " 75.00  0.03  0.03  12  2.5", ":6: '75.00  0.03  0.03  12  2.5' lacks its times"},
        {"Flat profile:\n", ":1: the report has neither"},
        {"gmon\x01", "raw data"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, span_of(cases[i][0]), cases[i][1]);
}

static void damaged_reports_are_read_or_explained(void **state)
{
    /* A cut that falls after a whole table leaves a report, and the graph is more than half of this one. */
    assert_true(sweep_damage(*state, "fixtures/gprof/calc-bsd.gprof.txt") < 250);
    sweep_damage(*state, "fixtures/gprof/calc.gprof.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(both_layouts_give_the_same_figures),
        TEST(a_cycle_is_no_function_and_its_calls_have_no_time),
        TEST(static_namesakes_stay_apart_and_get_their_files_from_the_index),
        TEST(a_flat_profile_alone_has_self_times_and_no_totals),
        TEST(a_report_with_no_time_keeps_its_counts),
        TEST(a_caller_with_no_entry_is_kept),
        TEST(a_report_by_line_has_the_time_of_lines_that_the_graph_lacks),
        TEST(xtensas_cycles_are_multiplied_as_each_column_says),
        TEST(damage_is_refused_with_its_line),
        TEST(damaged_reports_are_read_or_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
