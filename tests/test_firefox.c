#include "tests/support/json_text.h"

#include "ingest/formats/firefox/document.h"
#include "ingest/reader.h"

#define TOTALS "SELECT name, unit, total FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define TREE "SELECT path, self FROM call_tree ORDER BY path"

/* Stack 0 is a, and stack 1 is a;b. */
#define STRINGS "'stringArray':['a','b','m.rb','lib.so']"
#define STACKS "'stackTable':{'frame':[0,1],'prefix':[null,0]}"
#define FRAMES "'frameTable':{'func':[0,1],'line':[7,null]}"
#define FUNCTIONS "'funcTable':{'name':[0,1],'fileName':[2,null],'lineNumber':[5,null]}"
#define TABLES STRINGS "," STACKS "," FRAMES "," FUNCTIONS
#define PROCESSED(thread) "{'meta':{'preprocessedProfileVersion':48},'threads':[{'name':'T'," thread "}]}"

static void vernier_allocations_are_counts_of_objects(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/firefox/vernier-alloc.json");
    assert_rows(w, TOTALS, "jsAllocations|count|650\nsamples|count|90");
    assert_rows(w, "SELECT self FROM flat_profile WHERE function = 'Shop::Cart#add' ORDER BY metric",
                "450\n14");
    assert_rows(w, "SELECT name FROM run_metrics JOIN metrics ON id = metric_id WHERE is_default", "samples");
}

static void vernier_retained_memory_is_in_bytes(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/firefox/vernier-retained.json");
    assert_rows(w, TOTALS, "bytes|bytes|412474");
    assert_rows(w, "SELECT self FROM flat_profile WHERE function = 'String#*'", "200041");
}

static void vernier_wall_samples_keep_their_thread_and_state(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/firefox/vernier-wall.json.gz");
    assert_rows(w, "SELECT sum(value), count(DISTINCT thread) FROM sample_values", "1613|4");
    assert_rows(w, "SELECT sum(value) FROM sample_values WHERE labels ->> 'state' <> 'running'", "1279");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'Shop::Cart#add'", "561|576");
}

static void samply_and_perf_have_the_figures_of_the_profiler(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/firefox/samply-crunch-symbolicated-v70.json");
    import_file(w, "fixtures/firefox/perf-gecko-flat.json");
    assert_rows(w, "SELECT total FROM run_metrics ORDER BY run_id", "316\n149");
    assert_rows(w, "SELECT self FROM flat_profile WHERE function = 'cmp' ORDER BY run_id", "17\n5");
}

static void frames_keep_their_file_and_lines(void **state)
{
    struct world *w = *state;
    import_json(w, PROCESSED("'samples':{'stack':[1,null,1],'weight':null,'timeDeltas':[9,1,2]}," TABLES));
    assert_rows(w, "SELECT function, file, line FROM stack_frames ORDER BY level", "a|m.rb|7\nb|NULL|NULL");
    assert_rows(w, "SELECT line FROM functions WHERE name = 'a'", "5");
    assert_rows(w, "SELECT time, value FROM sample_values ORDER BY position", "0|1\n0.003|1");
}

static void weights_may_be_negative_or_fractions(void **state)
{
    struct world *w = *state;
    import_json(w, PROCESSED("'samples':{'stack':[0,1],'weight':[0.5,-2],'weightType':'tracing-ms'},"
                             "'nativeAllocations':{'stack':[0,0],'weight':[64,-16]}," TABLES));
    assert_rows(w, TOTALS, "nativeAllocations|bytes|48\ntracing-ms|milliseconds|-1.5");
}

static void each_table_is_sought_in_the_thread_and_then_in_shared(void **state)
{
    struct world *w = *state;
    import_json(
        w, "{'threads':[{'samples':{'stack':[1]}},"
           "{'samples':{'stack':[1],'weight':[4]},'stackTable':{'frame':[1,0],'prefixOffset':[0,1]}},"
           "{'samples':{'stack':[1]}}],"
           "'shared':{" STRINGS "," STACKS "," FRAMES ",'sources':{'filename':[2]},"
           "'resourceTable':{'name':[3]},'funcTable':{'name':[0,1],'source':[0,null],'resource':[-1,0]}},"
           "'meta':{'preprocessedProfileVersion':71}}");
    assert_rows(w, TREE, "a|0\na;b|2\nb|0\nb;a|4");
    assert_rows(w, "SELECT name, file, module FROM functions ORDER BY name", "a|m.rb|NULL\nb|NULL|lib.so");
    assert_contains(rows_of(w, "SELECT key FROM run_facts WHERE kind = 'warning'"), "version above 70");
}

#define GECKO_TABLES(strings)                                                                                \
    "'stringTable':[" strings "],'stackTable':{'data':[[0],[1,0]],'schema':{'prefix':1,'frame':0}},"         \
    "'frameTable':{'schema':{'relevantForJS':0,'optimizations':1,'location':2,'line':3},"                    \
    "'data':[[false,{'x':[1]},0],[true,null,1,9]]}"

static void gecko_rows_follow_their_schema_in_every_process(void **state)
{
    struct world *w = *state;
    import_json(
        w,
        "{'processes':[{'threads':[{'samples':{'schema':{'stack':0,'time':1},'data':[[1,500]]}," GECKO_TABLES(
            "'(root)','0x20'") "}],'meta':{'version':34,'startTime':1700000002000},"
                               "'libs':[{'start':64,'end':99,'name':'far'},{'start':16,'end':64,'name':'near'"
                               "}]}],"
                               "'threads':[{'samples':{'data':[[0,1],[5]],'schema':{'time':0,'stack':1}}"
                               "," GECKO_TABLES("'(root)','f (a.js:3:1)'") "}],'meta':{'version':34,'"
                                                                           "startTime':1700000000000}}");
    assert_rows(w, TREE, "(root)|0\n(root);0x20|1\n(root);f|1");
    assert_rows(w, "SELECT module FROM functions WHERE name = '0x20'", "near");
    assert_rows(w, "SELECT time FROM sample_values ORDER BY position", "0\n2.5");
    assert_rows(w, "SELECT taken_at FROM runs", "2023-11-14T22:13:20Z");
}

static void a_child_process_that_fills_the_head_is_recognised(void **state)
{
    struct world *w = *state;
    const char *head = json_text(w, "{'processes':[{'threads':[{'stringTable':['a','b");
    assert_ptr_equal(reader_recognise(span_of(head), BID_LIKELY), reader_named("firefox", &w->err));
}

static void a_devtools_recording_is_unwrapped(void **state)
{
    struct world *w = *state;
    import_json(
        w, "{'label':'x','profile':{'meta':{'version':12,'stackwalk':0},'threads':[{"
           "'samples':{'schema':{'stack':0},'data':[[1]]}," GECKO_TABLES("'a','AutoEntryScript b'") "}]}}");
    assert_rows(w, TREE, "a|0\na;b|1");
}

static void a_location_gives_name_file_module_and_line(void **state)
{
    struct world *w = *state;
    static const char *const cases[][2] = {
        {"spin (in /bin/crunch)", "spin||/bin/crunch|0"},
        {"non-virtual thunk to A::f(int) (in XUL) + 12", "A::f(int)||XUL|0"},
        {"f (in a) (in b) (f.c:3)", "f (in a)||b|0"},
        {"get (x) (http://h:80/a.js:1:13)[4]", "get (x)|http://h:80/a.js||1"},
        {"f (a.js -> b.js -> c.js:2)", "f|c.js||2"},
        {"a.js:7", "(root scope) a.js|a.js||7"},
        {" (a.js:7:1)", "(root scope) a.js|a.js||7"},
        {"file:///x/app.js[11]", "file:///x/app.js[11]|||0"},
        {"js::RunScript (once)", "js::RunScript (once)|||0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer scratch = {0};
        struct function_spec spec = firefox_location(span_of(cases[i][0]), &scratch);
        const char *found = text_of(w, "%.*s|%.*s|%.*s|%d", SPAN_SHOWN(spec.name), SPAN_SHOWN(spec.file),
                                    SPAN_SHOWN(spec.module), (int)spec.line);
        buffer_free(&scratch);
        assert_string_equal(found, cases[i][1]);
    }
}

#define ONE_SAMPLE "'samples':{'stack':[1]},"

static void a_bad_link_or_length_is_refused_with_its_place(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "threads[0] ('T'): samples.stack[1] is 2",
                        PROCESSED("'samples':{'stack':[0,2]}," TABLES));
    assert_json_refused(w, "samples.length is 3", PROCESSED("'samples':{'stack':[0],'length':3}," TABLES));
    assert_json_refused(w, "samples.weight has 1 items",
                        PROCESSED("'samples':{'stack':[0,0],'weight':[1]}," TABLES));
    assert_json_refused(w, "samples.time has 1 items", PROCESSED("'samples':{'time':[1]}," TABLES));
    assert_json_refused(w, "stackTable.prefix[1] is 1",
                        PROCESSED(ONE_SAMPLE STRINGS "," FRAMES "," FUNCTIONS
                                                     ",'stackTable':{'frame':[0,1],'prefix':[null,1]}"));
    assert_json_refused(
        w, "funcTable.name[1] is 1",
        PROCESSED(ONE_SAMPLE "'stringArray':['a']," STACKS "," FRAMES ",'funcTable':{'name':[0,1]}"));
    assert_json_refused(w, "frameTable.func[0] is 0", PROCESSED(ONE_SAMPLE STRINGS "," STACKS "," FRAMES));
    assert_json_refused(w, "no \"schema\"", PROCESSED("'samples':{'data':[[0]]}"));
}

static void no_cut_file_is_accepted(void **state)
{
    assert_int_equal(sweep_damage(*state, "fixtures/firefox/vernier-retained.json"), 0);
    assert_int_equal(sweep_damage(*state, "fixtures/firefox/samply-crunch-symbolicated-v70.json"), 0);
    assert_int_equal(sweep_damage(*state, "fixtures/firefox/perf-gecko-flat.json"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(vernier_allocations_are_counts_of_objects),
        TEST(vernier_retained_memory_is_in_bytes),
        TEST(vernier_wall_samples_keep_their_thread_and_state),
        TEST(samply_and_perf_have_the_figures_of_the_profiler),
        TEST(frames_keep_their_file_and_lines),
        TEST(weights_may_be_negative_or_fractions),
        TEST(each_table_is_sought_in_the_thread_and_then_in_shared),
        TEST(gecko_rows_follow_their_schema_in_every_process),
        TEST(a_child_process_that_fills_the_head_is_recognised),
        TEST(a_devtools_recording_is_unwrapped),
        TEST(a_location_gives_name_file_module_and_line),
        TEST(a_bad_link_or_length_is_refused_with_its_place),
        TEST(no_cut_file_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
