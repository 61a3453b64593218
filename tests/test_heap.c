/* heaptrack, massif and DHAT. The fixtures are of one program, and their figures are the tools' own. */
#include "tests/support/json_text.h"

#define TOTALS                                                                                               \
    "SELECT name, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY run_id, name"
#define NOTES "SELECT kind, substr(key, 1, 20) FROM run_facts WHERE kind <> 'fact' ORDER BY run_id, 1"

static const char *paths_of(struct world *w, const char *metric)
{
    return rows_of(
        w, text_of(w, "SELECT path, self FROM call_tree WHERE self AND metric = '%s' ORDER BY run_id, 1",
                   metric));
}

/* ---- heaptrack ---- */

/* Trace 1 is f and trace 2 is g. Kind 0 is unused, 1 is 16 bytes in f, and 2 is 256 bytes in g. */
#define LOG "v 10400 3\nX app\ns 1 f\ns 1 g\ni a0 0 1\ni b0 0 2\nt 1 0\nt 2 0\na 1 1\na 10 1\na 100 2\n"
#define LOG_END "# strings: 2\n# ips: 2\n"

static void heaptrack_has_the_figures_of_heaptrack_print(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/heaptrack/pool.gz");
    /* The bytes are 72,704 of libstdc++, and 3 * 1,000 + 50 * 64 + 100,000 + 5,000 + 700 + 900. */
    assert_rows(w, TOTALS,
                "alloc_objects|58|0\nalloc_space|185504|1\nleaked_space|3900|0\npeak_space|180704|"
                "0\ntemporary_objects|51|0");
    assert_rows(w, "SELECT function, self FROM flat_profile WHERE metric = 'peak_space' AND self ORDER BY 2",
                "grab|3000\nnest(int)|5000\n[libstdc++.so.6]|72704\nspike()|100000");
    assert_rows(w,
                "SELECT function, line FROM sample_values JOIN stack_frames USING (stack_id) WHERE metric = "
                "'leaked_space' AND value = 3000 AND level > 2 ORDER BY level",
                "main|9\nleak()|5\ngrab|4");
    assert_rows(w, NOTES, "");
}

static void the_peak_is_what_was_in_use_when_the_whole_heap_was_largest(void **state)
{
    struct world *w = *state;
    import_text(w, LOG "+ 1\n+ 2\n- 2\n+ 1\n+ 1\n- 1\n" LOG_END);
    assert_string_equal(paths_of(w, "peak_space"), "f|16\ng|256");
    assert_string_equal(paths_of(w, "leaked_space"), "f|32");
    assert_string_equal(paths_of(w, "temporary_objects"), "f|1\ng|1");
    import_text(w, "v 10400 3 \r\nX app\r\ns 1 h  \r\ni a0 0 1  \r\n \r\nt 1 0\r\na 8 1\r\n+ 0  \r\n");
    assert_string_equal(paths_of(w, "leaked_space"), "f|32\nh|8");
}

static void suppressed_leaks_are_counted_apart(void **state)
{
    struct world *w = *state;
    const char *const patterns[] = {"^g$", "x*g", "^*g*$"};
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        import_text(w, text_of(w, LOG "S leak:%s\n+ 1\n+ 2\n" LOG_END, patterns[i]));
    import_text(
        w, "v 10100 2\nX app\ns dl_open_worker\ns f\ni a0 0 1\ni b0 0 2\nt 1 0\nt 2 1\na 8 2\n+ 0\n" LOG_END);
    assert_string_equal(paths_of(w, "leaked_space"), "f|16\nf|16\ng|256\nf|16");
    assert_rows(w, "SELECT run_id, value FROM run_facts WHERE key = 'suppressed_leak_bytes' ORDER BY 1",
                "1|256\n3|256\n4|8");
}

static void a_log_without_its_end_is_read_with_a_warning(void **state)
{
    struct world *w = *state;
    import_text(w, LOG "+ 2\n+ 1");
    assert_string_equal(paths_of(w, "alloc_space"), "g|256");
    assert_rows(w, NOTES, "skipped|last lines that are \nwarning|recordings that are ");
}

static void a_damaged_log_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {LOG "+ 3\n", ":12: the allocation 3 is not defined"},
        {LOG "t 1 3\n", ":12: the trace 3 is not defined"},
        {LOG "i c0 0 9\n", ":12: the string 9 is not defined"},
        {LOG "+ 1\n- 2\n", ":13: more is released"},
        {LOG "s 5 abc\n", ":12: a string does not have the size"},
        {LOG "a 7fffffffffffffff 1\n+ 3\n+ 1\n", "64 bits"},
        {LOG LOG, ":12: a second recording"},
        {"v 10400 3\nx 3 app\n", "raw log"},
        {"v 20000 4\nX app\n", "versions 1 to 3"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, span_of(cases[i][0]), cases[i][1]);
    sweep_damage(*state, write_file(*state, "log", span_of(LOG "S leak:g\n+ 1\n+ 2\n- 2\n" LOG_END)));
}

/* ---- massif ---- */

#define HEADER "desc: (none)\ncmd: app\ntime_unit: i\n"
#define SNAPSHOT(bytes, tree)                                                                                \
    "#---\nsnapshot=0\n#---\ntime=0\nmem_heap_B=" #bytes                                                     \
    "\nmem_heap_extra_B=8\nmem_stacks_B=0\nheap_tree=" tree "\n"
#define ROOT(children, bytes)                                                                                \
    "n" #children ": " #bytes " (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
#define ONE_SITE(bytes, kind, name)                                                                          \
    SNAPSHOT(bytes, kind) ROOT(1, bytes) " n0: " #bytes " 0x1: " name " (a.c:1)\n"

static void massif_has_the_peak_of_ms_print(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/massif/pool.massif.gz");
    assert_rows(w, TOTALS, "peak_space|180704|1");
    assert_rows(w, "SELECT path, self FROM call_tree WHERE self AND path LIKE 'main%' ORDER BY 2",
                "main;leak();grab|3000\nmain;spike();nest(int);nest(int);nest(int);nest(int)|5000\nmain;"
                "spike()|100000");
    assert_rows(w, "SELECT value FROM run_facts WHERE key = 'peak_overhead_bytes'", "80");
    assert_rows(w, NOTES, "");
}

static void callers_below_the_threshold_are_one_root(void **state)
{
    struct world *w = *state;
    import_text(
        w, HEADER SNAPSHOT(100, "peak")
               ROOT(2, 100) " n2: 95 0x1: f(int (*)()) (in /a (1)/x.so)\r\n"
                            "  n0: 80 0x2: ???\n  n0: 10 in 2 places, all below massif's threshold (01.00%)\n"
                            " n0: 5 in 1 place, below massif's threshold (1.00%)\n");
    assert_string_equal(
        paths_of(w, "peak_space"),
        "<below threshold>|5\n<below threshold>;f(int (*)())|10\n<unknown>;f(int (*)())|80\nf(int (*)())|5");
}

static void without_a_marked_peak_the_largest_tree_serves(void **state)
{
    struct world *w = *state;
    import_text(w, HEADER ONE_SITE(1000, "peak", "marked") ONE_SITE(1005, "detailed", "larger"));
    assert_rows(w, NOTES, "");
    import_text(w, HEADER ONE_SITE(50, "detailed", "large") ONE_SITE(20, "detailed", "small")
                       SNAPSHOT(70, "empty"));
    assert_string_equal(paths_of(w, "peak_space"), "marked|1000\nlarge|50");
    assert_rows(w, NOTES, "warning|files with a larger ");
    import_text(w, HEADER SNAPSHOT(70, "empty") SNAPSHOT(30, "empty"));
    assert_rows(w, "SELECT total FROM run_metrics WHERE run_id = 3", "70");
}

static void a_damaged_massif_file_is_refused(void **state)
{
    static const char *const cases[][2] = {
        {HEADER, "ends before its first snapshot"},
        {HEADER SNAPSHOT(9, "peak") ROOT(2, 9) " n0: 5 0x1: f (a.c:1)\n", "ends inside a snapshot"},
        {HEADER SNAPSHOT(9, "peak") ROOT(1, 9) " n0: 5 0x1: fun", ":13: the last line is cut off"},
        {HEADER SNAPSHOT(9, "peak") ROOT(1, 9) " n0: 10 0x1: f (a.c:1)\n",
         ":13: the lines of a tree have more bytes"},
        {HEADER SNAPSHOT(9, "peak") ROOT(1, 9) SNAPSHOT(9, "empty"),
         ":14: 'snapshot=0' is not the line of a tree"},
        {HEADER SNAPSHOT(9, "detailed") "n0: 9 curB : currently allocated Bytes\n", "execution tree"},
        {HEADER SNAPSHOT(9, "empty") HEADER, "a second recording"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(*state, span_of(cases[i][0]), cases[i][1]);
    sweep_damage(*state, write_file(*state, "out",
                                    span_of(HEADER ONE_SITE(5, "detailed", "f") ONE_SITE(9, "peak", "g"))));
}

/* ---- DHAT ---- */

#define DHAT(mode, point, frames)                                                                            \
    "{'dhatFileVersion':2,'mode':'" mode "','pps':[{'tb':64,'tbk':2," point "}],'ftbl':['[root]'," frames "]}"

static void dhat_has_its_own_totals_and_no_frame_of_its_malloc(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/dhat/pool.dhat.json");
    assert_rows(w,
                "SELECT name, total FROM run_metrics JOIN metrics ON id = metric_id WHERE name <> 'lifetime' "
                "ORDER BY 1",
                "alloc_objects|58\nalloc_space|185504\nleaked_objects|4\nleaked_space|3900\npeak_objects|6\n"
                "peak_space|180704\nread_space|701\nwritten_space|717");
    assert_string_equal(paths_of(w, "leaked_space"), "main|900\nmain;leak();grab|3000");
    assert_rows(w, "SELECT unit FROM metrics WHERE name = 'lifetime'", "instrs");
}

static void other_modes_and_rusts_crate_have_the_metrics_that_they_give(void **state)
{
    struct world *w = *state;
    import_json(w, DHAT("copy", "'fs':[1]", "'0x1: memcpy (in /v/vgpreload_dhat.so)'"));
    import_json(
        w, DHAT("rust-heap", "'gb':32,'fs':[1,2]", "'0x1: a::f (src/a.rs:26:9)','0x2: start (?\?\?:0:0)'"));
    assert_rows(w, TOTALS,
                "copied_space|64|1\ncopies|2|0\nalloc_objects|2|0\nalloc_space|64|1\npeak_space|32|0");
    assert_rows(w, "SELECT function, file, line FROM stack_frames ORDER BY run_id, level",
                "memcpy|NULL|NULL\nstart|NULL|NULL\na::f|src/a.rs|26");
}

static void a_damaged_dhat_file_is_refused(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "pps[0] has the frame 2", DHAT("heap", "'fs':[2]", "'f'"));
    assert_json_refused(w, "not a known mode", DHAT("other", "'fs':[]", "'f'"));
    assert_json_refused(w, "version 1", "{'dhatFileVersion':1}");
    /* Only its last line break can go. */
    assert_true(sweep_damage(w, "fixtures/dhat/pool.dhat.json") <= 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(heaptrack_has_the_figures_of_heaptrack_print),
        TEST(the_peak_is_what_was_in_use_when_the_whole_heap_was_largest),
        TEST(suppressed_leaks_are_counted_apart),
        TEST(a_log_without_its_end_is_read_with_a_warning),
        TEST(a_damaged_log_is_refused_with_its_line),
        TEST(massif_has_the_peak_of_ms_print),
        TEST(callers_below_the_threshold_are_one_root),
        TEST(without_a_marked_peak_the_largest_tree_serves),
        TEST(a_damaged_massif_file_is_refused),
        TEST(dhat_has_its_own_totals_and_no_frame_of_its_malloc),
        TEST(other_modes_and_rusts_crate_have_the_metrics_that_they_give),
        TEST(a_damaged_dhat_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
