/* The fixtures' figures are KCachegrind's, and for Xdebug those of its function trace. */
#include "tests/support/harness.h"

#include "ingest/reader.h"

#define FLAT "SELECT function, self, total FROM flat_profile ORDER BY function, file"
#define LINES                                                                                                \
    "SELECT function, file, line, value FROM sample_values JOIN stack_frames USING (run_id, stack_id) "      \
    "ORDER BY 1, 2, 3"
#define EDGES "SELECT caller, callee, calls, cost FROM call_edges ORDER BY 1, 2"
#define METRICS                                                                                              \
    "SELECT name, unit, kind FROM run_metrics JOIN metrics ON id = metric_id ORDER BY run_id, position"
#define NOTES "SELECT kind, key, value FROM run_facts WHERE kind <> 'fact' ORDER BY 1, 2"
#define VALGRIND "creator: callgrind-3.19.0\nevents: Ir\n"
#define XDEBUG "creator: xdebug 3.2.0\nevents: Time_(10ns)\n"

static void valgrinds_levels_give_exact_totals_inside_cycles(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/callgrind/calc.callgrind.gz");
    import_file(w, "fixtures/callgrind/calc-parts.callgrind.gz");
    assert_rows(w, "SELECT total FROM run_metrics", "7374860\n7374860");
    assert_rows(w,
                "SELECT DISTINCT function, total, total_kind FROM flat_profile"
                " WHERE function IN ('generate', 'parse_term', 'eval_max') ORDER BY 1",
                "eval_max|165978|exact\ngenerate|2947922|exact\nparse_term|2029021|exact");
    assert_rows(w, "SELECT file_name FROM functions WHERE name = 'check' ORDER BY 1", "eval.c\nparse.c");
}

static void without_levels_a_member_of_a_cycle_has_a_range(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/callgrind/calc-recs1.callgrind.gz");
    assert_rows(
        w, "SELECT total_min <= 2029021, total, total_kind FROM flat_profile WHERE function = 'parse_term'",
        "1|2034121|range");
}

static void inlined_code_keeps_its_function_and_its_own_file(void **state)
{
    struct world *w = *state;
    import_text(w, "positions: instr line\nevents: Ir\nfl=(1) a.c\nfn=(1) f\n0x1f 10 1\n+2 * 2\n+1 +5 4\n"
                   "fi=(2) b.h\n* -12 8\nfe=(1)\n-3 10 16\nfi=(2)\nfn=(2) (below main)\n* 1 32\n");
    assert_rows(w, LINES, "(below main)|a.c|1|32\nf|a.c|10|19\nf|a.c|15|4\nf|b.h|3|8");
}

static void a_calls_cost_is_no_self_cost_and_its_target_lasts_for_one_call(void **state)
{
    struct world *w = *state;
    import_text(w, "events: Ir\nob=app\nfl=a.c\nfn=f\n3 1\ncob=lib\ncfl=b.c\ncfn=g\ncalls=2 90\n* 10\n* 2\n"
                   "cfn=g\ncalls=0 +7\n+1 20\nfn=g\n1 20\nob=lib\nfl=b.c\nfn=g\n1 10\n");
    assert_rows(w, FLAT, "f|3|33\ng|20|20\ng|10|10");
    assert_rows(w,
                "SELECT c.line, module, calls, cost FROM calls c JOIN functions ON id = callee_id ORDER BY 1",
                "3|lib|2|10\n4|app|0|20");
}

static void an_id_is_the_function_of_the_block_that_gives_it_a_cost(void **state)
{
    struct world *w = *state;
    import_text(
        w, "events: Ir\nfl=other.py\nfn=(99999999999) g\nfl=a.py\nfn=f\njfn=(2) h\njump=1 5\n1\n"
           "cfn=(99999999999)\ncalls=1 0\n1 5\nfl=b.py\nfn=(99999999999)\n1 5\nfn=(2)\n1 6\nfn=(3)\n1 7\n");
    assert_rows(w, "SELECT name, file FROM functions ORDER BY 1", "???|b.py\nf|a.py\ng|b.py\nh|b.py");
    assert_rows(w, NOTES, "warning|name ids that are never defined|1");
}

static void only_valgrinds_names_are_cut_at_an_apostrophe(void **state)
{
    struct world *w = *state;
    import_text(w, VALGRIND "fn=f'main\n0 1\nfn=f'2'f'main\n0 2\n");
    import_text(w, "events: ns\nfn=<method 'read'>\n0 4\n");
    assert_rows(w, "SELECT function, self FROM flat_profile ORDER BY run_id", "f|3\n<method 'read'>|4");
}

static void parts_add_up_by_event_name_and_keep_their_threads(void **state)
{
    struct world *w = *state;
    import_text(w, "thread: 1\nevents: A B\nfn=(1) f\n0 1 2\nthread: 2\nevents: B A\nfn=(1) g\n0 4\n"
                   "thread: 1\nevents: B\nfn=(1) f\n0 0x10\n");
    assert_rows(w, "SELECT thread, metric, value FROM sample_values ORDER BY 1, 2", "1|A|1\n1|B|18\n2|B|4");
}

static void cachegrind_has_one_function_to_a_name_and_no_totals(void **state)
{
    struct world *w = *state;
    import_text(w, "cmd: ./a\nevents: Ir Dr \nfl=a.h\nfn=f\n3 1 .\nfl=b.c\nfn=f\n9 2\nsummary: 3 0\n");
    assert_rows(w, "SELECT function, file, self, total_kind FROM flat_profile WHERE metric = 'Ir'",
                "f|b.c|3|none");
    assert_rows(w, LINES, "f|a.h|3|1\nf|b.c|9|2");
}

static void each_writers_events_get_their_units(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/callgrind/words-rubyprof.callgrind");
    import_file(w, "fixtures/callgrind/pool-yappi.callgrind");
    import_text(
        w, "events: Ir sysTime\nevent: sysTime : sysTime (elapsed ns)\nevent: Twice = 2 Ir\nfn=f\n0 1 1\n");
    import_text(w, "events: cpu(ms)\nfn=f\n0 1\n");
    assert_rows(w, METRICS,
                "wall_time|microseconds|timed\nTicks|microseconds|timed\nIr|count|counted\n"
                "sysTime|nanoseconds|timed\ncpu(ms)|milliseconds|sampled");
    assert_rows(w, "SELECT total FROM run_metrics WHERE run_id < 3", "75964\n928640");
}

static void pprofs_callees_are_found_in_other_objects_and_have_no_counts(void **state)
{
    struct world *w = *state;
    import_text(w,
                "events: cpu(ms)\nob=app\nfl=a.c\nfn=(1) f\n1 1\ncfl=b.c\ncfn=(2) g [1/2]\ncalls=0 0\n* 5\n"
                "ob=lib\nfl=b.c\nfn=(3) g\n1 5\n");
    assert_rows(w, FLAT, "f|1|6\ng|5|5");
    assert_rows(w, EDGES, "f|g|NULL|5");
}

static void xdebugs_stacks_are_those_of_its_function_trace(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/callgrind/shop-xdebug.cachegrind.gz");
    assert_rows(w, "SELECT count(*), sum(self) FROM call_tree WHERE metric = 'calls'", "63|2085");
    assert_rows(w,
                "SELECT total FROM flat_profile WHERE (function, metric) = ('Shop\\render', 'Time_(10ns)')",
                "1062073");
    assert_rows(w, NOTES, "");
}

static void without_any_fl_the_fi_before_a_function_is_its_file(void **state)
{
    struct world *w = *state;
    import_text(w, "events: Ticks\nfi=a.py\nfn=walk\n4 30\ncfn=walk\ncfi=a.py\ncalls=6 4\n4 7\n\n"
                   "fi=b.py\nfn=main\n1 5\ncfn=walk\ncfi=a.py\ncalls=1 4\n1 30\n");
    assert_rows(w, "SELECT function, file, self, total FROM flat_profile ORDER BY 1",
                "main|b.py|5|35\nwalk|a.py|30|30");
}

#define TWO_CALLS "fl=a.php\nfn=g\n20 1\n\nfn=h\n30 2\n\nfn={main}\n1 4\ncfn=g\ncalls=1 0 0\n7 1\n"

static void xdebugs_frames_have_the_lines_of_their_calls(void **state)
{
    struct world *w = *state;
    import_text(w, XDEBUG TWO_CALLS "cfn=h\ncalls=1 0 0\n8 2\n\nsummary: 7\n");
    assert_rows(
        w,
        "SELECT value, level, function, line FROM sample_values JOIN stack_frames USING (run_id, stack_id)"
        " WHERE metric <> 'calls' ORDER BY 1, 2",
        "1|0|{main}|7\n1|1|g|20\n2|0|{main}|8\n2|1|h|30\n4|0|{main}|1");
}

static void xdebug_calls_that_do_not_nest_are_read_as_a_graph(void **state)
{
    struct world *w = *state;
    import_text(w, XDEBUG TWO_CALLS "\nsummary: 7\n");
    assert_rows(w, "SELECT shape FROM runs", "graph");
    assert_rows(w, FLAT, "g|1|1\nh|2|2\n{main}|4|5");
    assert_contains(rows_of(w, NOTES), "do not nest");
}

static void a_killed_script_keeps_its_finished_calls(void **state)
{
    struct world *w = *state;
    import_text(w, XDEBUG TWO_CALLS "cfn=h\ncalls=1 0 0\n8");
    assert_rows(w, "SELECT path, self FROM call_tree WHERE metric <> 'calls' ORDER BY 1", "g|1\nh|2");
    assert_rows(w, NOTES,
                "skipped|calls that are cut off by the file's end|1\nwarning|scripts that did not run to "
                "their end|1");
}

static void runaway_php_recursion_is_rebuilt(void **state)
{
    struct world *w = *state;
    struct buffer text = {0};
    buffer_add_text(&text, XDEBUG "fn=(1) f\n1 1\n");
    for (int depth = 1; depth < 20000; depth++)
        buffer_format(&text, "fn=(1)\n1 1\ncfn=(1)\ncalls=1 0 0\n2 %d\n", depth);
    import_text(w, buffer_text(&text));
    buffer_free(&text);
    assert_rows(w, "SELECT max(level) FROM nodes", "19999");
    assert_rows(w, "SELECT DISTINCT total, calls FROM flat_profile", "20000|20000");
}

static void files_as_people_save_them_read_alike(void **state)
{
    struct world *w = *state;
    import_text(w, "\xef\xbb\xbf\r\n# a note\r\nevents:\tIr \r\n\r\nfn=f \r\n1\t1 \r\n  \r\n+1  2\r\n* 4");
    import_text(w, "events: Ir\rfn=f\r1 3\r* 4\r");
    assert_rows(w, "SELECT function, self FROM flat_profile", "f|7\nf|7");
}

static void a_file_of_many_blocks_loses_no_line_and_knows_where_it_is(void **state)
{
    struct world *w = *state;
    struct buffer text = {0};
    buffer_add_text(&text, "events: Ir\nfn=f\n");
    for (int i = 0; i < 400000; i++)
        buffer_add_text(&text, "12 345\n");
    import_text(w, buffer_text(&text));
    assert_rows(w, "SELECT total = 400000 * 345 FROM run_metrics", "1");
    buffer_add_text(&text, "12 3x5\n");
    assert_refused(w, buffer_span(&text), ":400003: '12 3x5'");
    buffer_free(&text);
}

static void unknown_keys_are_skipped_unless_strict(void **state)
{
    struct world *w = *state;
    const char *text = "events: Ir\nfn=f\nnew=1\n0 1\n";
    import_text(w, text);
    assert_rows(w, NOTES, "skipped|lines with an unknown key|1");
    assert_false(try_import(w, span_of(text), &(struct read_options){.strict = true}));
}

static void damage_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {VALGRIND "fn=f\n0 1 2\n", ":4: '0 1 2' is not a cost line"},
        {VALGRIND "fn=f\n0 1.5\n", ":4: '0 1.5' is not"},
        {VALGRIND "fn=f\n0 9223372036854775808\n", ":4: '0 92"},
        {VALGRIND "fn=f\n0 18446744073709551617\n", ":4: '0 18"},
        {VALGRIND "fn=f\n0 9223372036854775807\n0 1\n", ":5: a sum of costs"},
        {VALGRIND "fn=f\ncalls=1 0\n0 1\n", ":4: a 'calls=' line comes before"},
        {VALGRIND "fn=f\ncfn=g\ncalls=x\n", ":5: 'x' does not start"},
        {VALGRIND "fn=f\ncfn=g\ncalls=1 0\nfn=g\n", ":6: the 'calls=' line before"},
        {VALGRIND "fn=f\ncfn=g\ncalls=1 0\n", ":5: the file ends before the cost line"},
        {VALGRIND "summary: 9\nfn=f\n0 1\n", ":5: the file ends before its 'totals:'"},
        {VALGRIND "some words\n", ":3: 'some words' is not a line"},
        {VALGRIND "positions: line instr\n", ":3: the positions"},
        {VALGRIND "events: A A\n", ":3: the event 'A' is listed twice"},
        {"# callgrind format\nfn=f\n0 1\n", ":3: a cost comes before"},
        {"cmd: a\nevents: Ir\nfl=a.c\nfn=f\n0 1\n", ":5: the file ends before its 'summary:'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, span_of(cases[i][0]), cases[i][1]);
}

static void other_text_with_an_events_line_is_not_claimed(void **state)
{
    struct world *w = *state;
    const struct reader *reader = reader_named("callgrind", &w->err);
    assert_int_equal(reader->bid(span_of("name: ci\nevents: push\ncreator: me\n")), BID_NONE);
    assert_int_equal(reader->bid(span_of("events:\n  - push\nfn=1\n")), BID_NONE);
}

static void no_cut_of_a_valgrind_file_passes_for_a_run(void **state)
{
    assert_int_equal(sweep_damage(*state, "fixtures/callgrind/calc-threads.callgrind-03"), 0);
    sweep_damage(*state, "fixtures/callgrind/pool-yappi.callgrind");
    sweep_damage(*state, write_file(*state, "xdebug", span_of(XDEBUG TWO_CALLS "cfn=h\ncalls=1 0 0\n8 2\n")));
}

static void combined_files_add_their_exact_totals_up(void **state)
{
    struct world *w = *state;
    const char *paths[] = {"fixtures/callgrind/calc.callgrind.gz",
                           "fixtures/callgrind/calc-parts.callgrind.gz"};
    assert_true(try_import_files(w, paths, 2));
    assert_rows(w, "SELECT total = 2 * 2029021, total_kind FROM flat_profile WHERE function = 'parse_term'",
                "1|exact");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(valgrinds_levels_give_exact_totals_inside_cycles),
        TEST(without_levels_a_member_of_a_cycle_has_a_range),
        TEST(inlined_code_keeps_its_function_and_its_own_file),
        TEST(a_calls_cost_is_no_self_cost_and_its_target_lasts_for_one_call),
        TEST(an_id_is_the_function_of_the_block_that_gives_it_a_cost),
        TEST(only_valgrinds_names_are_cut_at_an_apostrophe),
        TEST(parts_add_up_by_event_name_and_keep_their_threads),
        TEST(cachegrind_has_one_function_to_a_name_and_no_totals),
        TEST(each_writers_events_get_their_units),
        TEST(pprofs_callees_are_found_in_other_objects_and_have_no_counts),
        TEST(xdebugs_stacks_are_those_of_its_function_trace),
        TEST(without_any_fl_the_fi_before_a_function_is_its_file),
        TEST(xdebugs_frames_have_the_lines_of_their_calls),
        TEST(xdebug_calls_that_do_not_nest_are_read_as_a_graph),
        TEST(a_killed_script_keeps_its_finished_calls),
        TEST(runaway_php_recursion_is_rebuilt),
        TEST(files_as_people_save_them_read_alike),
        TEST(a_file_of_many_blocks_loses_no_line_and_knows_where_it_is),
        TEST(unknown_keys_are_skipped_unless_strict),
        TEST(damage_is_refused_with_its_line),
        TEST(other_text_with_an_events_line_is_not_claimed),
        TEST(no_cut_of_a_valgrind_file_passes_for_a_run),
        TEST(combined_files_add_their_exact_totals_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
