/* The figures for the fixtures are those of `perf report`. */
#include "tests/support/harness.h"

#define TOTALS                                                                                               \
    "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define PATHS "SELECT path, self FROM call_tree WHERE self AND metric = 'samples' ORDER BY run_id, path"
#define SKIPPED "SELECT key, value FROM run_facts WHERE kind != 'fact'"
#define RECORD "app 7 1.500000: 10 cycles: \n\t 1f work+0x1 (/bin/app)\n\t 2f main+0x2 (/bin/app)\n"

static void call_chains_have_the_figures_of_perf_report(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/perf/cpp-fp-header.perf.txt.gz");
    assert_rows(w, TOTALS, "cpu-clock|nanoseconds|314944826|1\nsamples|count|314|0");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'main' ORDER BY 2",
                "0|157\n0|157472413");
    assert_rows(w, "SELECT taken_at FROM runs", "2026-12-25T10:26:36Z");
    assert_rows(w, "SELECT value FROM run_facts WHERE key = 'hostname'", "buildhost");
}

static void records_without_time_event_or_module_count(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/perf/cpp-few-fields.perf.txt.gz");
    assert_rows(w, TOTALS, "samples|count|314|1");
    assert_rows(w, "SELECT total FROM flat_profile WHERE function = 'main'", "157");
    assert_rows(w, "SELECT count(*) > 0 FROM sample_values WHERE thread LIKE 'io pool 2%'", "1");
}

static void without_call_chains_each_line_is_a_sample(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/perf/cpp-no-callchain.perf.txt");
    assert_rows(w, "SELECT self FROM flat_profile WHERE function = '__sin_fma' ORDER BY 1", "28\n28084252");
}

static void events_are_never_added_together(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/perf/cpp-two-events.perf.txt.gz");
    assert_rows(w, TOTALS,
                "cpu-clock/freq=499/|nanoseconds|204408816|0\npage-faults/freq=2000/|count|302|1\n"
                "samples|count|121|0");
}

static void a_comm_may_hold_spaces_and_numbers_or_be_hexadecimal(void **state)
{
    struct world *w = *state;
    import_text(w, "io pool 2  5/6 [003] 10.250000: 1 cycles:u: \n\t 1f f (a)\n\n"
                   "cc1 7 10.750000001: 1 cycles:u: \n\t 1f f (a)\n#w 8 11.25: 1 cycles:u: \n");
    assert_rows(w, "SELECT name FROM threads ORDER BY id", "io pool 2\ncc1\n#w");
    assert_rows(w, "SELECT time, labels FROM sample_values WHERE metric = 'samples' ORDER BY position",
                "0|{\"cpu\":3,\"pid\":5}\n0.500000001|{}\n1|{}");
    assert_rows(w, PATHS, "f|2");
}

static void headers_without_a_time_are_told_from_frames_without_a_tab(void **state)
{
    struct world *w = *state;
    import_text(w, "dd 12 cycles:\nadd f (a)\n2f g (a)\ndd 12 cycles:\nadd f (a)\n\nfoo [worker] 13 "
                   "cycles:\n2f g (a)\n");
    assert_rows(w, PATHS, "f|1\ng|1\ng;f|1");
}

static void names_stay_whole_and_unknown_ones_take_their_module(void **state)
{
    struct world *w = *state;
    import_text(w,
                "app 7 1.5: cycles: \n\t 1 G<(M)1>::operator()+0x1f (/lib/x.so (deleted))\n"
                "\t 2 [unknown] (/lib/libc.so.6)\n\t 3 a b ([JIT app cache])\n\t 0 [unknown] ([unknown])\n");
    assert_rows(w, "SELECT function, module FROM flat_profile WHERE metric = 'samples' ORDER BY 1",
                "G<(M)1>::operator()|/lib/x.so (deleted)\n[libc.so.6]|/lib/libc.so.6\n[unknown]|NULL\n"
                "a b|[JIT app cache]");
}

static void an_inlined_frame_has_its_callers_module_and_its_own_line(void **state)
{
    struct world *w = *state;
    import_text(w, "app 7 1.5: cycles: \n\t 1f hash+0x6\n  hash.h:74 (inlined)\n\t 1f find+0x6 (/bin/app)\n"
                   "  find.c:7\n\t 2f start (inlined)\n\t 3f [unknown] (/bin/app)\n  app[3f]\n");
    assert_rows(
        w,
        "SELECT function, module, s.file, s.line FROM stack_frames s JOIN functions ON id = function_id "
        "ORDER BY level",
        "[app]|/bin/app|NULL|NULL\nstart|NULL|NULL|NULL\nfind|/bin/app|find.c|7\nhash|/bin/app|hash.h|74");
}

static void fewer_fields_give_the_same_functions(void **state)
{
    struct world *w = *state;
    import_text(
        w, "\n\t            11f0 work (a)\n\t            12f0 main (a)\n\n\n\t            12f0 main (a)\n");
    import_text(w,
                "app \n\t            11f0 work\n\t            12f0 main\n\napp \n\t            12f0 main\n");
    import_text(
        w, "     app 7 1.5:            401234 add (a)\n     app 7 1.6:  1000            401234 add (a)\n");
    assert_true(try_import(w, span_of("           401234 f (a)\n           401235 g (a)\n"),
                           &(struct read_options){.from = "perf"}));
    assert_true(
        try_import(w, span_of("     app     7            401234 f\n     app     7            401235 g\n"),
                   &(struct read_options){.from = "perf"}));
    assert_rows(w, PATHS, "main|1\nmain;work|1\nmain|1\nmain;work|1\nadd|2\nf|1\ng|1\nf|1\ng|1");
}

static void other_lines_are_counted_and_split_no_stack(void **state)
{
    struct world *w = *state;
    import_text(w, "\t 9f orphan (a)\n\n" RECORD "Lost chunks: 15\n\t 3f start (a)\n\n"
                   "app 7 1.6: PERF_RECORD_EXIT(7:7):(1:1)\n" RECORD);
    assert_rows(w, PATHS, "main;work|1\nstart;main;work|1");
    assert_rows(w, SKIPPED, "frames outside a sample|1\nlines that are not samples|2");
}

static void a_cut_line_is_refused_but_a_missing_line_break_is_not(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of(RECORD "\t 3f sta"), ":4: the file is cut off");
    import_text(w, RECORD "\t 3f start (a)");
    assert_rows(w, PATHS, "start;main;work|1");
}

static void lines_may_end_in_a_carriage_return_alone(void **state)
{
    struct world *w = *state;
    import_text(w, "app 7 \r\t            11f0 work\r\t            12f0 main\r\r");
    assert_rows(w, PATHS, "main;work|1");
}

static void a_period_that_overflows_is_refused(void **state)
{
    assert_refused(*state, span_of(RECORD "app 7 1.6: 9223372036854775808 cycles: \n"), "64 bits");
}

static void a_log_is_not_taken_for_perf(void **state)
{
    assert_refused(*state, span_of("Started at 12.5: all well\nadd more text\nface it\nthe end\n"),
                   "known format");
}

static void damage_is_explained(void **state)
{
    struct world *w = *state;
    sweep_damage(w, write_file(w, "chains", span_of("# ========\n" RECORD "  a.c:1 (inlined)\n\n" RECORD)));
    sweep_damage(w, "fixtures/perf/cpp-no-callchain.perf.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(call_chains_have_the_figures_of_perf_report),
        TEST(records_without_time_event_or_module_count),
        TEST(without_call_chains_each_line_is_a_sample),
        TEST(events_are_never_added_together),
        TEST(a_comm_may_hold_spaces_and_numbers_or_be_hexadecimal),
        TEST(headers_without_a_time_are_told_from_frames_without_a_tab),
        TEST(names_stay_whole_and_unknown_ones_take_their_module),
        TEST(an_inlined_frame_has_its_callers_module_and_its_own_line),
        TEST(fewer_fields_give_the_same_functions),
        TEST(other_lines_are_counted_and_split_no_stack),
        TEST(a_cut_line_is_refused_but_a_missing_line_break_is_not),
        TEST(lines_may_end_in_a_carriage_return_alone),
        TEST(a_period_that_overflows_is_refused),
        TEST(a_log_is_not_taken_for_perf),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
