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

#define COSTS "SELECT function, module, self FROM flat_profile WHERE metric <> 'samples' AND self"

/* These lines are laid out as perf 6.1 printed them, or as its source does where that takes special hardware.
 */
static void fields_around_the_frame_are_no_part_of_its_name(void **state)
{
    struct world *w = *state;
    static const char *const fields[][2] = {
        {"    7f3a10008010 [unknown] (//anon)", ""},
        {"               0      1e05080021 |OP N/A|LVL N/A or N/A|SNP N/A|TLB N/A|LCK N/A|BLK  N/A           "
         "   31",
         ""},
        {"  tr strt               ", " =>     7f3a10020000 memcpy+0x0 (/usr/lib/libc.so.6)"},
        {"", " ilen: 4 insn: f2 0f 58 c1"},
        {"", " ABI:2    AX:0x2a32a    BX:0x7f9b246186c0 "},
        {"", "       1f3a08010 N/A 4K \t IPC: 1.25 (5/4) "},
        {"", " 0x4005 (/bin/app)/0x4010 (/bin/app)/P/-/-/3/COND/-  0x4001 (/bin/app)/0x4002 "
             "(/bin/app)/M/-/-/1/CALL/- "},
        {"", " main+0x5(/bin/app)/relax+0x0(/bin/app)/P/-/-/3 "},
        {"", "\n|7        if (x > 1.5: y) 12 cycles: 1f f (a)"},
        {"", "\n       io pool 2  4211   812.000000: \tmetric:    0.50  insn per cycle"},
    };
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        const char *header = "io pool 2  4211   812.000000:       5000 cycles:u: ";
        int64_t flat = import_text(w, text_of(w, "       %s%s     55d0c0de1100 relax+0x10 (/bin/app)%s\n",
                                              header, fields[i][0], fields[i][1]));
        int64_t chain = import_text(w, text_of(w, "%s%s\n\t            1100 relax+0x10 (/bin/app)\n%s\n",
                                               header, fields[i][0], fields[i][1]));
        assert_rows(w, text_of(w, COSTS " AND run_id IN (%d, %d)", (int)flat, (int)chain),
                    "relax|/bin/app|5000\nrelax|/bin/app|5000");
    }
    assert_rows(w, "SELECT DISTINCT total FROM run_metrics ORDER BY 1", "1\n5000");
    assert_rows(w, SKIPPED, "");
}

static void a_datum_is_not_the_frame_of_a_sample_whose_chain_is_empty(void **state)
{
    struct world *w = *state;
    import_text(w, "app  7 1.5: 1 page-faults:     7f3a10008010 table+0x10 (/bin/app)\n\n"
                   "app  7 1.6: 1 page-faults:     7f3a10008010 table+0x10 (/bin/app)\n\t            1100 f "
                   "(/bin/app+0x100)\n\n");
    assert_rows(w, COSTS, "f|/bin/app|1");
}

static void fields_around_the_thread_are_no_part_of_its_name(void **state)
{
    struct world *w = *state;
    static const char *const headers[] = {
        "io pool 2  4211 [001] U     2026-03-14 09:15:02.100000   812.000000:       5000 cycles: ",
        "io pool 2  4211 K       812.000000:       5000 cycles: ",
        "io pool 2  4211 2026-03-14 09:15:02.100000       5000 cycles: ",
        "io pool 2  4211 U           5000 cycles: ",
        "VM:  901 VCPU:002 io pool 2  4211   812.000000:       5000 cycles: ",
        "io pool 2  4211   1   812.000000:       5000 cycles: ",
        "io pool 2       5000 cycles: ",
        "io pool 2   812.000000:       5000 cycles: ",
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        import_text(w, text_of(w, "%s\n\t            1100 relax (/bin/app)\n\n", headers[i]));
    assert_rows(w, "SELECT name, number, count(*) FROM threads GROUP BY 1, 2 ORDER BY 3",
                "io pool 2|NULL|2\nio pool 2|4211|6");
    assert_rows(w, "SELECT DISTINCT * FROM (" COSTS ")", "relax|/bin/app|5000");
}

static void a_tracepoints_text_is_no_frame(void **state)
{
    struct world *w = *state;
    import_text(w, "  app  7 1.5: probe:f: add 12 more\n  app  7 1.5: probe:f: skb ffff888104a3e000 len=5\n  "
                   "app  7 1.6: probe:f: x=1     7f4a32ffb45d prctl "
                   "(/lib/c.so)\n");
    assert_rows(w, COSTS, "prctl|/lib/c.so|1");
}

static void a_field_that_is_not_known_is_refused(void **state)
{
    const char *start = "     app  4211   812.000000:       5000 cycles:      55d0c0de1100 relax";
    assert_refused(*state, span_of(text_of(*state, "%s (/bin/app) new: 7\n", start)),
                   ":1: a field that is not known");
    assert_refused(*state, span_of(text_of(*state, "%s+0x10 new: 7\n", start)),
                   ":1: a field that is not known");
}

static void an_event_on_several_kinds_of_core_is_added_up_by_default(void **state)
{
    struct world *w = *state;
    import_text(w,
                "app 7 1.5: 12 cpu_atom/cycles/P: 1f f (a)\napp 7 1.6: 5000 cpu_core/cycles/P: 1f g (a)\n");
    assert_rows(w, TOTALS,
                "cpu_atom/cycles/P|count|12|0\ncpu_core/cycles/"
                "P|count|5000|0\ncycles:P|count|5012|1\nsamples|count|2|0");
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
        TEST(fields_around_the_frame_are_no_part_of_its_name),
        TEST(a_datum_is_not_the_frame_of_a_sample_whose_chain_is_empty),
        TEST(fields_around_the_thread_are_no_part_of_its_name),
        TEST(a_tracepoints_text_is_no_frame),
        TEST(a_field_that_is_not_known_is_refused),
        TEST(an_event_on_several_kinds_of_core_is_added_up_by_default),
        TEST(other_lines_are_counted_and_split_no_stack),
        TEST(a_cut_line_is_refused_but_a_missing_line_break_is_not),
        TEST(lines_may_end_in_a_carriage_return_alone),
        TEST(a_period_that_overflows_is_refused),
        TEST(a_log_is_not_taken_for_perf),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
