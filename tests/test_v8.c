#include "tests/support/json_text.h"

#define TOTALS "SELECT name, unit, total FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define TIMES "SELECT function, self FROM flat_profile WHERE metric = 'time' ORDER BY function"
#define TREE "SELECT path, self FROM call_tree ORDER BY path"

#define NODE(id, name, rest) "{'id':" #id ",'callFrame':{'functionName':'" name "'}" rest "}"
#define TWO_FUNCTIONS                                                                                        \
    "'nodes':[" NODE(1, "(root)", ",'children':[2,3]") "," NODE(2, "a", ",'hitCount':7") "," NODE(3, "b",    \
                                                                                                  "") "]"

static void a_node_profile_has_the_figures_of_speedscope(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/v8/node20.cpuprofile");
    assert_rows(w, TOTALS, "samples|count|600\ntime|microseconds|7007017");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'step' ORDER BY metric",
                "275|424\n3848017|5158767");
}

static void a_heap_profile_has_the_figures_of_speedscope(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/v8/node20.heapprofile");
    assert_rows(w, TOTALS, "bytes|bytes|2698368");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'step'", "2066536|2599480");
}

static void the_inspectors_answer_is_read_as_it_was_saved(void **state)
{
    struct world *w = *state;
    import_json(w, "{'profile':{" TWO_FUNCTIONS ",'samples':[2,3,3]}}");
    import_json(w, "{'id':4,'result':{'profile':{" TWO_FUNCTIONS ",'samples':[2]}}}");
    import_json(w, "{'profile':{'head':{'callFrame':{'functionName':'a'},'selfSize':8}}}");
    import_json(w, "{'profile':'nightly'," TWO_FUNCTIONS ",'samples':[3]}");
    assert_rows(w, "SELECT run_id, function, self FROM flat_profile ORDER BY 1, 2",
                "1|a|1\n1|b|2\n2|a|1\n3|a|8\n4|b|1");
}

static void a_sample_lasts_until_the_next(void **state)
{
    struct world *w = *state;
    import_json(w, "{'timeDeltas':[1000,10,20,40],'samples':[2,2,3,2]," TWO_FUNCTIONS "}");
    assert_rows(w, "SELECT time, value FROM sample_values WHERE metric = 'time' ORDER BY position",
                "0.001|10\n0.00101|20\n0.00103|40");
    assert_rows(w, TIMES, "a|30\nb|40");
}

static void time_that_steps_back_is_counted_once(void **state)
{
    struct world *w = *state;
    /* The times are 0, 50, 30, 20, 100. The first run of a ends at 30, and b's ends before it began. */
    import_json(w, "{" TWO_FUNCTIONS ",'samples':[2,2,3,2,3],'timeDeltas':[0,50,-20,-10,80]}");
    assert_rows(w, TIMES, "a|100");
}

static void samples_without_times_are_warned_of(void **state)
{
    struct world *w = *state;
    import_json(w, "{" TWO_FUNCTIONS ",'samples':[2,3,3,3],'timeDeltas':[5,10]}");
    assert_rows(w, TOTALS, "samples|count|4\ntime|microseconds|10");
    assert_rows(w, "SELECT value FROM run_facts WHERE kind = 'warning'", "2");
}

static void hit_counts_serve_where_there_are_no_samples(void **state)
{
    struct world *w = *state;
    import_json(w, "{" TWO_FUNCTIONS ",'samples':[]}");
    assert_rows(w, TREE, "a|7");
}

static void parents_may_follow_their_children_with_any_ids(void **state)
{
    struct world *w = *state;
    import_json(w, "{'samples':[9000000000,1,0],'nodes':[" NODE(9000000000, "b", ",'parent':1") "," NODE(
                       1, "a", ",'parent':0,'children':[9000000000]") "," NODE(0, "(root)", "") "]}");
    assert_rows(w, TREE, "a|1\na;b|1");
    assert_rows(w, TOTALS, "samples|count|3");
}

static void the_old_form_may_name_a_node_after_its_children(void **state)
{
    struct world *w = *state;
    import_json(
        w, "{'head':{'children':[{'url':'m.js','children':[{'functionName':'(anonymous function)','id':3}],"
           "'functionName':'a','id':2,'lineNumber':4}],'functionName':'(root)','hitCount':0,'id':1},"
           "'samples':[2,3,3],'timestamps':[100,103,110,999]}");
    assert_rows(w, "SELECT path, self FROM call_tree WHERE metric = 'time' ORDER BY path",
                "a|3\na;(anonymous)|7");
    assert_rows(w, "SELECT file, line FROM functions WHERE name = 'a'", "m.js|5");
}

static void namesakes_on_one_line_stay_apart(void **state)
{
    struct world *w = *state;
    import_json(w, "{'nodes':[" NODE(
                       1, "(root)", ",'children':[2,3]") ","
                                                         "{'id':2,'hitCount':1,'callFrame':{'functionName':''"
                                                         ",'url':'m.js','lineNumber':0,'columnNumber':3}},"
                                                         "{'id':3,'hitCount':2,'callFrame':{'functionName':''"
                                                         ",'url':'m.js','lineNumber':0,'columnNumber':9}}]}");
    assert_rows(w, "SELECT function, self FROM flat_profile ORDER BY self", "(anonymous)|1\n(anonymous)|2");
}

static void a_deep_tree_needs_no_deep_stack(void **state)
{
    struct world *w = *state;
    enum { DEPTH = 90000 };
    struct buffer text = {0};
    for (int i = 0; i < DEPTH; i++)
        buffer_add_text(&text, "{'callFrame':{'functionName':'f'},'selfSize':1,'children':[");
    for (int i = 0; i < DEPTH; i++)
        buffer_add_text(&text, "]}");
    import_json(w, "{'head':%s}", buffer_text(&text));
    buffer_free(&text);
    assert_rows(w, "SELECT max(level), (SELECT total FROM flat_profile) FROM nodes", "89999|90000");
}

static void links_that_make_no_tree_are_refused(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "samples[1] is 4", "{" TWO_FUNCTIONS ",'samples':[2,4]}");
    assert_json_refused(w, "has the child 5", "{'nodes':[" NODE(1, "a", ",'children':[5]") "]}");
    assert_json_refused(w, "two nodes have the id 2",
                        "{'nodes':[" NODE(2, "a", "") "," NODE(2, "b", "") "]}");
    assert_json_refused(w, "its own ancestor",
                        "{'nodes':[" NODE(1, "a", ",'parent':2") "," NODE(2, "b", ",'parent':1") "]}");
    assert_json_refused(w, "nodes[1] has two parents",
                        "{'nodes':[" NODE(1, "a", ",'children':[2]") "," NODE(2, "b", ",'parent':3") "," NODE(
                            3, "c", "") "]}");
    assert_json_refused(w, "negative cost", "{'nodes':[" NODE(1, "a", ",'hitCount':-1") "]}");
}

static void no_cut_file_is_accepted(void **state)
{
    assert_int_equal(sweep_damage(*state, "fixtures/v8/node20.cpuprofile"), 0);
    assert_int_equal(sweep_damage(*state, "fixtures/v8/node20.heapprofile"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_node_profile_has_the_figures_of_speedscope),
        TEST(a_heap_profile_has_the_figures_of_speedscope),
        TEST(the_inspectors_answer_is_read_as_it_was_saved),
        TEST(a_sample_lasts_until_the_next),
        TEST(time_that_steps_back_is_counted_once),
        TEST(samples_without_times_are_warned_of),
        TEST(hit_counts_serve_where_there_are_no_samples),
        TEST(parents_may_follow_their_children_with_any_ids),
        TEST(the_old_form_may_name_a_node_after_its_children),
        TEST(namesakes_on_one_line_stay_apart),
        TEST(a_deep_tree_needs_no_deep_stack),
        TEST(links_that_make_no_tree_are_refused),
        TEST(no_cut_file_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
