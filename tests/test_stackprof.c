/* The fixtures' figures are those of `stackprof --text`. */
#include "tests/support/json_text.h"

#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})
#define TOTALS                                                                                               \
    "SELECT DISTINCT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER "   \
    "BY 1"
#define FLAT(names)                                                                                          \
    "SELECT function, self, total, total_kind, count(*) FROM flat_profile WHERE metric = 'samples' AND "     \
    "function IN (" names ") GROUP BY 1, 2, 3, 4 ORDER BY 1"
#define FRAMES                                                                                               \
    "'frames':{'1':{'name':'f','samples':1,'total_samples':3},'2':{'name':'g','samples':2,'total_samples':"  \
    "2}}"

/* A Marshal hash of three pairs, which lacks the value of the last, :frames. */
#define DUMP "\4\10{\10:\11mode:\13custom:\14samplesi\10:\13frames"

static void a_graph_has_exact_totals_inside_cycles_in_both_encodings(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/stackprof/graph.dump");
    import_file(w, "fixtures/stackprof/graph.json");
    assert_rows(w, TOTALS, "cpu|microseconds|21000|0\nsamples|count|21|1");
    assert_rows(w, FLAT("'Object#größe', 'Object#fib', 'Object#odd', 'Integer#times'"),
                "Integer#times|1|19|exact|2\nObject#fib|7|7|exact|2\nObject#größe|9|12|exact|2\nObject#odd|0|"
                "4|exact|2");
    assert_rows(w, "SELECT DISTINCT shape FROM runs", "graph");
    assert_rows(w,
                "SELECT DISTINCT cost FROM call_edges WHERE (metric, caller, callee) = ('samples', "
                "'Object#even', 'Object#fib')",
                "4");
    assert_rows(w,
                "SELECT DISTINCT line, value FROM sample_values JOIN stack_frames USING (run_id, stack_id) "
                "WHERE (metric, function) = ('samples', 'Object#fib')",
                "2|7");
}

static void raw_stacks_have_their_lines_and_times_in_both_encodings(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/stackprof/lines.dump");
    import_file(w, "fixtures/stackprof/lines.json.gz");
    assert_rows(w, FLAT("'Object#größe', 'Object#fib', '(garbage collection)'"),
                "(garbage collection)|0|6|exact|2\nObject#fib|11|11|exact|2\nObject#größe|17|22|exact|2");
    assert_rows(w, "SELECT count(*), max(time) FROM sample_values WHERE metric = 'samples' GROUP BY run_id",
                "39|0.151941\n39|0.151941");
    assert_rows(w, "SELECT DISTINCT line FROM stack_frames WHERE function = 'Object#fib'", "2");
}

static void old_files_have_only_the_time_between_samples(void **state)
{
    struct world *w = *state;
    import_json(w, "{'raw':[2,1,2,2,1,1,1],'raw_timestamp_deltas':[900,1000,2500],'mode':'object','interval':"
                   "10,'samples':4," FRAMES "}");
    assert_rows(w, TOTALS, "alloc_objects|count|40|0\nsamples|count|4|1");
    assert_rows(w,
                "SELECT time, stack_id IS NULL FROM sample_values WHERE metric = 'samples' ORDER BY position",
                "0|0\n0.001|0\n0.0035|0\nNULL|1");
}

static void without_edges_the_files_own_totals_stand(void **state)
{
    struct world *w = *state;
    import_json(w, "{'mode':'custom','interval':null,'samples':3," FRAMES "}");
    assert_rows(w, FLAT("'f', 'g'"), "f|1|3|exact|1\ng|2|2|exact|1");
}

static void marshal_links_lead_to_earlier_strings_and_symbols(void **state)
{
    struct world *w = *state;
    /* The objects are the two outer hashes, the first frame's, and its name. The second key is 2^32. */
    assert_true(try_import(w,
                           BYTES(DUMP "{\7i\376\0\1{\7:\11nameI\"\6f\6:\6ET;\7i\6"
                                      "l+\10\0\0\0\0\1\0{\10;\11@\10:\11linei\2\54\1;\7i\7"),
                           NULL));
    assert_rows(w, "SELECT function, line, self FROM flat_profile ORDER BY 3", "f|NULL|1\nf|300|2");
}

static void damage_is_refused(void **state)
{
    struct world *w = *state;
    assert_refused(w, BYTES(DUMP "{\6i\6"), "ends inside an object");
    assert_refused(w, BYTES(DUMP "[\4\377\377\377\177"), "ends inside an object");
    assert_refused(w, BYTES(DUMP "@\11"), "a link leads to no object");
    assert_refused(w, BYTES(DUMP "?"), "0x3f is not a type");
    assert_refused(w, BYTES(DUMP "i\6"), "\"frames\" should be an object");
    assert_refused(w, BYTES(DUMP "{\0" DUMP "{\0"), "more bytes follow");
    assert_json_refused(w, "raw[1] is 7, which is no frame",
                        "{'mode':'cpu','samples':1,'raw':[1,7,1]," FRAMES "}");
    assert_json_refused(w, "raw[0] starts no stack", "{'mode':'cpu','samples':1,'raw':[2,1,2]," FRAMES "}");
    assert_json_refused(w, "the frame 9 is not defined",
                        "{'mode':'cpu','samples':1,'frames':{'1':{'edges':{'9':1}}}}");
    assert_int_equal(sweep_damage(w, "fixtures/stackprof/graph.dump"), 0);
    assert_int_equal(sweep_damage(w, "fixtures/stackprof/lines.dump"), 0);
}

static void nesting_past_the_limit_is_refused(void **state)
{
    struct buffer bytes = {0};
    buffer_add(&bytes, BYTES(DUMP));
    for (int i = 0; i < 250000; i++)
        buffer_add_char(&bytes, 'I');
    assert_refused(*state, buffer_span(&bytes), "nested deeper than the limit");
    buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_graph_has_exact_totals_inside_cycles_in_both_encodings),
        TEST(raw_stacks_have_their_lines_and_times_in_both_encodings),
        TEST(old_files_have_only_the_time_between_samples),
        TEST(without_edges_the_files_own_totals_stand),
        TEST(marshal_links_lead_to_earlier_strings_and_symbols),
        TEST(damage_is_refused),
        TEST(nesting_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
