/* The figures for the fixtures are those of proftools and summaryRprof. */
#include "tests/support/harness.h"

#define TOTALS                                                                                               \
    "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define FRAMES "SELECT function, file, line FROM stack_frames ORDER BY stack_id, level"
#define SKIPPED "SELECT key, value FROM run_facts WHERE kind = 'skipped'"
#define HEADER "sample.interval=100\n"

static void line_memory_and_gc_profiling_have_the_figures_of_proftools(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/rprof/all-options.out");
    assert_rows(w, TOTALS, "alloc|bytes|895864616|0\nsamples|count|324|0\ntime|microseconds|3240000|1");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'fib' ORDER BY metric",
                "58106496|67151728\n19|21\n190000|210000");
    assert_rows(w, "SELECT self FROM flat_profile WHERE function = '<GC>' AND metric = 'samples'", "25");
}

static void each_segment_has_its_own_interval_and_files(void **state)
{
    struct world *w = *state;
    import_text(w, HEADER "#File 1: a.R\n1#2 \"f\" \nsample.interval=7\n#File 1: b: c.R\n1#3 \"g\" \n");
    assert_rows(w, FRAMES, "f|a.R|2\ng|b: c.R|3");
    import_file(w, "fixtures/rprof/append-mixed.out");
    assert_rows(w, "SELECT total FROM run_metrics ORDER BY run_id, total", "2\n107\n192\n5480000\n256964288");
}

static void a_reference_belongs_to_the_name_on_its_right(void **state)
{
    struct world *w = *state;
    import_text(w, HEADER "#File 1: a.R\n#File 2: \n\"<GC>\" 1#2 \"f\" \"g\" 2#5 \"h\" 1#30 \n");
    assert_rows(w, FRAMES, "h|NULL|5\ng|NULL|NULL\nf|a.R|2\n<GC>|NULL|NULL");
}

static void names_may_hold_quotes_spaces_and_line_breaks(void **state)
{
    struct world *w = *state;
    import_text(w, HEADER "\"obj[[\"a b\"]]\" \"say \"hi\" now\" \"1#2\" \"one\n\ntwo\" \"last\"\r\n");
    assert_rows(w, "SELECT function FROM stack_frames ORDER BY level",
                "last\none\n\ntwo\n1#2\nsay \"hi\" now\nobj[[\"a b\"]]");
    import_file(w, "fixtures/rprof/names-newline.out");
    assert_rows(w, "SELECT min(total) FROM run_metrics WHERE run_id = 2", "33");
}

static void a_sample_at_top_level_only_moves_the_heap(void **state)
{
    struct world *w = *state;
    import_text(w,
                "memory profiling: " HEADER ":1:1:1:0:\"f\" \n:5000000000:1:1:0:\n:5000000001:2:4:0:\"f\" \n"
                ":1:1:1:0:\"f\" \n");
    /* 8 * 1 + 8 * 1 + 3 bytes */
    assert_rows(w, "SELECT position, value FROM sample_values WHERE metric = 'alloc'", "2|19");
    assert_rows(w, "SELECT self FROM flat_profile WHERE metric = 'samples'", "3");
}

static void an_unfinished_sample_is_dropped_and_counted(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/rprof/r4.1-killed.out");
    import_text(w, HEADER "\"f\" \"ma" HEADER "\"g\" \n\"open\n");
    assert_rows(w, "SELECT min(total) FROM run_metrics GROUP BY run_id", "138\n1");
    assert_rows(w, SKIPPED, "unfinished samples|1\nunfinished samples|2");
}

static void a_header_alone_is_an_empty_run(void **state)
{
    struct world *w = *state;
    import_text(w, HEADER);
    assert_rows(w, TOTALS, "samples|count|0|0\ntime|microseconds|0|1");
}

static void damage_is_explained(void **state)
{
    assert_refused(*state, span_of(HEADER "\"f\" \nError in f()\n"), ":3: expected a quoted name");
    assert_refused(*state, span_of(HEADER ":1:2:\"f\" \n"), ":2: expected four memory figures");
    assert_refused(*state, span_of(HEADER ":2000000000000000000:0:0:0:\n"), "64 bits");
    sweep_damage(*state, "fixtures/rprof/append-mixed.out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(line_memory_and_gc_profiling_have_the_figures_of_proftools),
        TEST(each_segment_has_its_own_interval_and_files),
        TEST(a_reference_belongs_to_the_name_on_its_right),
        TEST(names_may_hold_quotes_spaces_and_line_breaks),
        TEST(a_sample_at_top_level_only_moves_the_heap),
        TEST(an_unfinished_sample_is_dropped_and_counted),
        TEST(a_header_alone_is_an_empty_run),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
