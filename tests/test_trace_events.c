/* The fixtures' figures are those of speedscope's importer; the others are worked out by arithmetic. */
#include "tests/support/json_text.h"

#include "schema/support/limits.h"

#define TOTALS                                                                                               \
    "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define TIMES "SELECT path, self FROM call_tree WHERE metric = 'time' AND self ORDER BY run_id, path"
#define CALLS "SELECT path, self FROM call_tree WHERE metric = 'calls' AND self ORDER BY path"
#define NOTES                                                                                                \
    "SELECT kind, substr(key, 1, 20), value FROM run_facts WHERE kind <> 'fact' ORDER BY run_id, 1, 2"

#define X(name, ts, dur) "{'ph':'X','name':'" name "','ts':" #ts ",'dur':" #dur "}"
#define MARK(ph, name, ts) "{'ph':'" ph "','name':'" name "','ts':" #ts "}"
#define NODE(id, name, parent) "{'id':" #id ",'callFrame':{'functionName':'" name "'},'parent':" #parent "}"
#define ROOT "{'id':1,'callFrame':{'functionName':'(root)'}}"

/* The events as a bare array. */
#define trace(w, ...) list_of(w, (const char *const[]){__VA_ARGS__, NULL})
static const char *list_of(struct world *w, const char *const *events)
{
    const char *text = text_of(w, "[%s", *events);
    while (*++events)
        text = text_of(w, "%s,%s", text, *events);
    return json_text(w, "%s]", text);
}

static const char *chunk(struct world *w, int pid, int ts, const char *nodes, const char *samples,
                         const char *deltas)
{
    return text_of(w,
                   "{'args':{'data':{'cpuProfile':{'nodes':[%s],'samples':[%s]},'timeDeltas':[%s]}},"
                   "'ph':'P','name':'ProfileChunk','id':'0x1','pid':%d,'tid':99,'ts':%d}",
                   nodes, samples, deltas, pid, ts);
}

static void clang_and_tsc_have_the_figures_of_speedscope(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/trace-events/clang14-route.json.gz");
    assert_rows(w, TOTALS, "calls|count|1498|0\ntime|nanoseconds|3928209000|1");
    assert_rows(w, "SELECT taken_at FROM runs", "2026-12-26T19:52:54Z");
    import_file(w, "fixtures/trace-events/tsc-killed.json.gz");
    assert_rows(
        w,
        "SELECT function, sum(self) FROM flat_profile WHERE metric = 'time' AND function IN ('Source', "
        "'checkSourceFile') GROUP BY 1 ORDER BY 1",
        "Source|616225000\ncheckSourceFile|1844528585");
}

static void slices_nest_by_time_whatever_their_order(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, X("child", 0, 2), X("next", 10, 1), MARK("E", "other", 7), X("main", 0, 10),
                         MARK("B", "pair", 4), X("blink", 4, 0), X("blink", 4, 0)));
    assert_rows(w, TIMES, "main|5000\nmain;child|2000\nmain;pair|3000\nnext|1000");
    assert_rows(w, CALLS, "main|1\nmain;child|1\nmain;pair|1\nmain;pair;blink|2\nnext|1");
    assert_rows(w, NOTES, "");
}

static void a_slice_that_ends_first_leaves_from_the_middle(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, X("a", 0, 10), X("b", 1, 4), X("c", 3, 17)));
    assert_rows(w, TIMES, "a|1000\na;b|2000\na;b;c|2000\na;c|5000\nc|10000");
    assert_rows(w, CALLS, "a|1\na;b|1\na;b;c|1");
    assert_rows(w, NOTES, "warning|slices that outlast |2");
}

static void what_had_not_ended_lasts_to_the_end_of_its_thread(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, MARK("E", "", 0), MARK("B", "a", 1), MARK("X", "b", 2), X("c", 3, 2),
                         "{'ph':'X','name':'d','ts':0,'dur':50,'tid':2}"));
    assert_rows(w, TIMES, "a|1000\na;b|1000\na;b;c|2000\nd|50000");
    assert_rows(w, NOTES, "warning|ends of slices that |1\nwarning|slices that had not |2");
}

static void times_from_1970_and_in_strings_keep_their_fractions(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, X("a", 1700000000000001.25, 0.25), X("b", '1700000000000001.5', '0.004'),
                         X("c", -3.5, 1e1)));
    assert_rows(w, TIMES, "a|250\nb|4\nc|10000");
}

static void a_thread_is_a_pid_and_a_tid_and_may_be_named_last(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, "{'ph':'X','pid':1,'tid':7,'ts':0,'dur':1}",
                         "{'ph':'X','pid':'1','tid':'7','ts':1,'dur':1}",
                         "{'ph':'X','pid':2,'tid':7,'ts':0,'dur':4}",
                         "{'ph':'X','tid':18446744073709551614,'ts':0,'dur':8}",
                         "{'ph':'X','tid':18446744073709551615,'ts':0,'dur':9}",
                         "{'ph':'M','pid':1,'tid':7,'name':'thread_name','args':{'name':'main'}}",
                         "{'ph':'M','pid':2,'name':'process_name','args':{'name':'gpu'}}"));
    assert_rows(w, "SELECT thread, value FROM sample_values WHERE metric = 'time' ORDER BY 2",
                "main|2000\ngpu|4000\n18446744073709551614|8000\n18446744073709551615|9000");
    assert_rows(w, TIMES, "(unnamed)|23000");
}

static void writers_put_names_and_files_in_their_own_places(void **state)
{
    struct world *w = *state;
    import_text(
        w, trace(w, "{'ph':'X','ts':0,'dur':1,'cat':'fee','name':'f (C:/P (x86)/a.py:12)'}",
                 "{'ph':'X','ts':1,'dur':1,'name':'g (b.py:3)','args':{'path':5,'name':1,'name':[2]}}",
                 "{'ph':'X','ts':2,'dur':1,'name':'ParseClass','args':{'detail':'Map'}}",
                 "{'ph':'X','ts':3,'dur':1,'name':'bind','args':{'path':'c.ts','data':[{'cpuProfile':1}]}}",
                 "{'ph':'b','ts':4,'cat':'Source','name':'Source','args':{'detail':'d.h'}}",
                 "{'ph':'e','ts':6,'cat':'Source','name':'Source'}"));
    assert_rows(w, "SELECT function, file, line, self FROM flat_profile WHERE metric = 'time' ORDER BY 1",
                "ParseClass Map|NULL|NULL|1000\nSource|d.h|NULL|2000\nbind|c.ts|NULL|1000\n"
                "f|C:/P (x86)/a.py|12|1000\ng (b.py:3)|NULL|NULL|1000");
}

static void summaries_and_other_phases_are_in_no_figure(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, X("Total recall", 0, 1), "{}", MARK("b", "request", 0), MARK("i", "tick", 0),
                         "{'ph':'X','ts':0,'dur':9,'name':'Total Frontend','args':{'avg ms':1}}",
                         "{'ph':'X','ts':0,'dur':9,'cat':'critical path component'}",
                         "{'ph':'X','ts':0,'dur':9,'cat':'Trace','pid':'Spans'}"));
    assert_rows(w, TIMES, "Total recall|1000");
    assert_rows(w, "SELECT value FROM run_facts WHERE key = 'other_events'", "5");
    assert_rows(w, NOTES, "");
}

static void a_cpu_profile_is_its_chunks_in_order_of_time(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, chunk(w, 1, 20, NODE(3, "g", 2), "3,2", "10,30"),
                         chunk(w, 2, 5, ROOT "," NODE(2, "h", 1), "2,2", "1,7"),
                         chunk(w, 1, 10, ROOT "," NODE(2, "f", 1), "2", "1000"), X("task", 0, 5),
                         "{'ph':'P','name':'Profile','id':'0x1','pid':1,'tid':3,'ts':0}"));
    assert_rows(
        w, TOTALS,
        "calls|count|1|0\nsampled_time|microseconds|47|1\nsamples|count|5|0\ntime|nanoseconds|5000|0");
    assert_rows(w, "SELECT path, self FROM call_tree WHERE metric = 'sampled_time' AND self ORDER BY 1",
                "f|10\nf;g|30\nh|7");
    assert_rows(w, "SELECT thread, sum(value) FROM sample_values WHERE metric = 'samples' GROUP BY 1",
                "3|3\n99|2");
}

static void old_chrome_has_a_whole_profile_in_one_event(void **state)
{
    struct world *w = *state;
    const char *event = "{'ph':'I','name':'CpuProfile','args':{'data':{'cpuProfile':{'nodes':[" ROOT
                        "," NODE(2, "f", 1) "],'samples':[2,2],'timeDeltas':[5,6]}}}}";
    import_text(w, trace(w, event, event));
    assert_rows(w, TOTALS, "sampled_time|microseconds|12|1\nsamples|count|4|0");
}

static void samples_below_a_missing_node_count_only_in_the_total(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, chunk(w, 1, 0,
                                  NODE(7, "c", 6) "," NODE(6, "b", 5) "," NODE(8, "d", 7) "," ROOT
                                                                                          "," NODE(2, "a", 1),
                                  "2,6,7,8,9", "1,1,1,1,1")));
    assert_rows(w, "SELECT function, self FROM flat_profile WHERE metric = 'samples'", "a|1");
    assert_rows(w, NOTES, "warning|samples whose stack |4");
    assert_refused(w, span_of(trace(w, chunk(w, 1, 0, ROOT, "", ""), chunk(w, 1, 1, ROOT, "", ""))),
                   "two nodes have the id 1");
    assert_refused(w, span_of(trace(w, chunk(w, 1, 0, NODE(2, "a", 3) "," NODE(3, "b", 2), "2", "1"))),
                   "own ancestor");
}

static void only_a_bare_array_may_stop_between_events_without_a_note(void **state)
{
    struct world *w = *state;
    import_json(w, "[" X("a", 0, 1));
    import_json(w, "[" X("a", 0, 1) ",\r\n");
    assert_rows(w, NOTES, "");
    import_json(w, "[" X("a", 0, 1) ",{'ph':'X','ts':1,'dur':2");
    import_json(w, "{'traceEvents':[" X("a", 0, 1) ",");
    import_json(w, "{'traceEvents':[" X("a", 0, 1) "],'other':'te");
    assert_rows(w, "SELECT count(*), sum(self) FROM flat_profile WHERE metric = 'time'", "5|5000");
    assert_rows(w, "SELECT run_id FROM run_facts WHERE kind = 'skipped' ORDER BY 1", "3\n4\n5");
    assert_json_refused(w, "byte 10: this is not valid JSON", "[{'ph':'X'?]");
}

static void bad_elements_are_skipped_and_counted(void **state)
{
    struct world *w = *state;
    import_text(w, trace(w, X("a", 0, 1), "null", "7", "[{}]", X("b", 'soon', 1), X("b", 1e300, 1),
                         X("b", 1e999, 1), X("b", 1, 1e300), "{'ph':'B'}"));
    assert_rows(w, TIMES, "a|1000");
    assert_rows(w, NOTES, "skipped|elements that are no|3\nskipped|slices whose time is|5");
}

static void a_trace_without_durations_is_refused(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "the trace has no durations", "{'traceEvents':[" MARK("E", "a", 1) "]}");
    assert_json_refused(w, "\"stackFrames\" are not read",
                        "{'traceEvents':[],'samples':[{'sf':1}],'stackFrames':{}}");
}

static void the_events_may_follow_a_megabyte_of_other_keys(void **state)
{
    struct world *w = *state;
    import_json(w, "{'maps':'%2000000s','traceEvents':[" X("a", 0, 1) "]}", "");
    assert_rows(w, TIMES, "a|1000");
    assert_json_refused(w, "not a profile in a known format", "{'maps':'%2000000s'}", "");
}

/* Each slice begins a microsecond after the one before, and lasts `step` longer. */
static struct span staircase(struct world *w, int count, int step)
{
    struct buffer text = {0};
    for (int i = 0; i < count; i++)
        buffer_format(&text, "%c{'ph':'X','name':'f','ts':%d,'dur':%d}", i ? ',' : '[', i,
                      3 * count + step * i);
    struct span kept = span_of(json_text(w, "%s", buffer_text(&text)));
    buffer_free(&text);
    return kept;
}

static void deep_nesting_is_read_and_endless_overlapping_refused(void **state)
{
    struct world *w = *state;
    assert_true(try_import(w, staircase(w, 100000, -2), NULL));
    assert_rows(w, "SELECT max(level) + 1 FROM nodes", "100000");
    /* 5,000 slices that all overlap do so 5,000 * 4,999 / 2 times. */
    assert_refused(w, staircase(w, 5000, 0), text_of(w, "the limit of %d times", LIMIT_OVERLAPS));
}

static void damage_is_explained(void **state)
{
    struct world *w = *state;
    sweep_damage(w, write_file(w, "small.json",
                               span_of(trace(w, X("a", 0, 2), MARK("B", "b", 1),
                                             chunk(w, 1, 0, ROOT "," NODE(2, "f", 1), "2", "1")))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(clang_and_tsc_have_the_figures_of_speedscope),
        TEST(slices_nest_by_time_whatever_their_order),
        TEST(a_slice_that_ends_first_leaves_from_the_middle),
        TEST(what_had_not_ended_lasts_to_the_end_of_its_thread),
        TEST(times_from_1970_and_in_strings_keep_their_fractions),
        TEST(a_thread_is_a_pid_and_a_tid_and_may_be_named_last),
        TEST(writers_put_names_and_files_in_their_own_places),
        TEST(summaries_and_other_phases_are_in_no_figure),
        TEST(a_cpu_profile_is_its_chunks_in_order_of_time),
        TEST(old_chrome_has_a_whole_profile_in_one_event),
        TEST(samples_below_a_missing_node_count_only_in_the_total),
        TEST(only_a_bare_array_may_stop_between_events_without_a_note),
        TEST(bad_elements_are_skipped_and_counted),
        TEST(a_trace_without_durations_is_refused),
        TEST(the_events_may_follow_a_megabyte_of_other_keys),
        TEST(deep_nesting_is_read_and_endless_overlapping_refused),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
