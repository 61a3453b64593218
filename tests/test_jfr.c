#include "tests/support/json_text.h"

#define TREE "SELECT path, self FROM call_tree ORDER BY path"
#define WARNINGS "SELECT key, value FROM run_facts WHERE kind = 'warning'"

#define RECORDING(events) "{'recording':{'events':[" events "]}}"
#define SAMPLE(values) "{'type':'jdk.ExecutionSample','values':{" values "}}"
#define STACK(frames) "'stackTrace':{'frames':[" frames "]}"
#define GET(descriptor)                                                                                      \
    "{'method':{'type':{'classLoader':{'type':{'name':'Loader'},'name':'app'},'name':'java\\/util\\/Map'},"  \
    "'name':'get','descriptor':'" descriptor "'},'lineNumber':12}"

static void a_recording_has_the_figures_of_the_jdk(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/jfr/ledger.jfr.json.gz");
    assert_rows(w, "SELECT total FROM run_metrics", "110");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'java.util.TimSort.mergeHi'",
                "14|23");
    assert_rows(w, "SELECT count(DISTINCT thread) FROM sample_values", "2");
    assert_rows(w, WARNINGS, "stacks that lack their root (raise -XX:FlightRecorderOptions:stackdepth)|5");
}

static void frames_come_leaf_first_and_may_be_null(void **state)
{
    struct world *w = *state;
    import_json(w, RECORDING(SAMPLE(STACK(GET("()V") ",{'method':null,'lineNumber':-1},null")) "," SAMPLE(
                       "'stackTrace':null,'sampledThread':null")));
    assert_rows(w, "SELECT function, line FROM stack_frames ORDER BY level",
                "[unknown]|NULL\n[unknown]|NULL\njava.util.Map.get|12");
    assert_rows(w, "SELECT total FROM run_metrics", "2");
}

static void overloads_stay_apart(void **state)
{
    struct world *w = *state;
    import_json(w, RECORDING(SAMPLE(STACK(GET("(I)V") "," GET("(J)V")))));
    assert_rows(w, "SELECT self, total FROM flat_profile ORDER BY self", "0|1\n1|1");
}

static void other_events_count_for_nothing_wherever_their_type_stands(void **state)
{
    struct world *w = *state;
    import_json(w, RECORDING("{'type':'my.Event','values':{'stackTrace':5}},"
                             "{'values':{" STACK(GET("")) "},'type':'jdk.ThreadPark'},"
                                                          "{'values':{" STACK(
                                                              GET("")) "},'type':'jdk.ExecutionSample'}"));
    assert_rows(w, TREE, "java.util.Map.get|1");
    assert_rows(w, "SELECT value FROM run_facts WHERE key = 'other_events'", "2");
}

static void the_run_starts_at_its_earliest_sample(void **state)
{
    struct world *w = *state;
    import_json(
        w,
        RECORDING(
            SAMPLE("'startTime':'2026-03-01T12:00:02.25+02:00','sampledThread':{'osName':'os'}") "," SAMPLE(
                "'startTime':'2026-03-01T10:00:00.5Z','sampledThread':{'osName':'os','javaName':'main'}")));
    assert_rows(w, "SELECT taken_at FROM runs", "2026-03-01T10:00:00Z");
    assert_rows(w, "SELECT thread, time FROM sample_values ORDER BY position", "main|0\nos|1.75");
}

static void stacks_cut_by_the_default_of_jfr_print_are_warned_of(void **state)
{
    struct world *w = *state;
    import_json(w, RECORDING(SAMPLE(STACK("{},{},{},{},{}"))));
    assert_contains(rows_of(w, WARNINGS), "--stack-depth");
}

static void no_cut_file_is_accepted(void **state)
{
    struct world *w = *state;
    const char *text = json_text(
        w, RECORDING(SAMPLE(
               "'startTime':'2026-03-01T10:00:00Z','sampledThread':{'javaThreadId':1}," STACK(GET("()V")))));
    assert_int_equal(sweep_damage(w, write_file(w, "small.json", span_of(text))), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_recording_has_the_figures_of_the_jdk),
        TEST(frames_come_leaf_first_and_may_be_null),
        TEST(overloads_stay_apart),
        TEST(other_events_count_for_nothing_wherever_their_type_stands),
        TEST(the_run_starts_at_its_earliest_sample),
        TEST(stacks_cut_by_the_default_of_jfr_print_are_warned_of),
        TEST(no_cut_file_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
