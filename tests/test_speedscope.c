#include "tests/support/json_text.h"

#define TOTALS "SELECT name, unit, total FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define TREE "SELECT path, self FROM call_tree ORDER BY path"

/* The frames come last, as py-spy writes them. */
#define FILE_WITH(profiles)                                                                                  \
    "{'profiles':[" profiles "],'shared':{'frames':[{'name':'a','file':'m.py','line':3},"                    \
    "{'name':'b','file':null,'line':null},{'name':'a','file':'m.py','line':4}]}}"
#define EVENT(type, frame, at) "{'type':'" #type "','frame':" #frame ",'at':" #at "}"

static void real_files_have_the_figures_of_speedscope(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/speedscope/pyinstrument.speedscope.json");
    import_file(w, "fixtures/speedscope/rbspy.speedscope.json");
    assert_rows(w, "SELECT printf('%.9f', total) FROM run_metrics ORDER BY run_id",
                "11.402559617\n1.054344586");
    assert_rows(w,
                "SELECT printf('%.9f %.9f', self, total) FROM flat_profile"
                " WHERE function IN ('fib', 'Kernel#eval [c function]') ORDER BY run_id",
                "1.830916903 1.959072782\n0.298073307 0.365371240");
}

static void a_frame_for_each_line_is_still_one_function(void **state)
{
    struct world *w = *state;
    import_json(w,
                FILE_WITH("{'weights':[1,2,4,8],'samples':[[0,1],[2,1],[],[2]],'unit':'none','name':'T'}"));
    assert_rows(w, TREE, "a|8\na;b|3");
    assert_rows(w, TOTALS, "samples|count|15");
    assert_rows(w, "SELECT DISTINCT line FROM stack_frames WHERE function = 'a' ORDER BY 1", "3\n4");
    assert_rows(w, "SELECT DISTINCT thread FROM sample_values", "T");
}

static void gaps_between_events_go_to_the_open_stack(void **state)
{
    struct world *w = *state;
    import_json(w, FILE_WITH("{'unit':'milliseconds','endValue':999,'events':["
                             "{'type':'O','frame':0,'at':10},{'type':'O','frame':1,'at':11},"
                             "{'type':'C','frame':1,'at':13},{'type':'C','frame':0,'at':13},"
                             "{'at':50,'frame':1,'type':'O'},{'type':'C','frame':1,'at':54}]}"));
    assert_rows(w, TREE, "a|1\na;b|2\nb|4");
    assert_rows(w, "SELECT time FROM sample_values ORDER BY position", "0\n0.001\n0.04");
    assert_rows(w, "SELECT line FROM functions WHERE name = 'a'", "3");
}

static void gaps_between_large_times_are_exact(void **state)
{
    struct world *w = *state;
    import_json(w, FILE_WITH("{'unit':'nanoseconds','events':[" EVENT(O, 0, 1700000000000000001) "," EVENT(
                       C, 0, 1700000000000000004) "]}"));
    assert_rows(w, TREE, "a|3");
}

static void units_of_time_become_the_finest(void **state)
{
    struct world *w = *state;
    import_json(w, FILE_WITH("{'unit':'seconds','samples':[[0]],'weights':[2]},"
                             "{'unit':'milliseconds','samples':[[0]],'weights':[5]},"
                             "{'unit':'bytes','samples':[[1]],'weights':[64]}"));
    assert_rows(w, TOTALS, "bytes|bytes|64\ntime|milliseconds|2005");
}

static void negative_weights_are_skipped_and_counted(void **state)
{
    struct world *w = *state;
    import_json(w, FILE_WITH("{'unit':'none','samples':[[0],[1],[1]],'weights':[2,-1,0]}"));
    assert_rows(w, TREE, "a|2");
    assert_rows(w, "SELECT kind, value FROM run_facts WHERE kind <> 'fact'", "skipped|1");
}

static void a_file_with_no_profiles_is_an_empty_run(void **state)
{
    struct world *w = *state;
    import_json(w, FILE_WITH(""));
    assert_rows(w, TOTALS, "samples|count|0");
}

static void a_fault_names_its_profile_or_event(void **state)
{
    struct world *w = *state;
    assert_json_refused(w, "('T') has 1 samples but 2 weights",
                        FILE_WITH("{'samples':[[0]],'weights':[1,1],'name':'T'}"));
    assert_json_refused(w, "profiles[0] uses frame 3", FILE_WITH("{'samples':[[3]],'weights':[1]}"));
    assert_json_refused(w, "needs either", FILE_WITH("{'type':'sampled'}"));
    assert_json_refused(w, "frame 1 still open", FILE_WITH("{'events':[" EVENT(O, 1, 0) "]}"));
    assert_json_refused(w, "events[0]: closes frame 1, but none",
                        FILE_WITH("{'events':[" EVENT(C, 1, 0) "]}"));
    assert_json_refused(w, "events[0]: needs", FILE_WITH("{'events':[" EVENT(X, 1, 0) "]}"));
    assert_json_refused(w, "events[1]: closes frame 1, but the last one opened is 0",
                        FILE_WITH("{'events':[" EVENT(O, 0, 0) "," EVENT(C, 1, 1) "]}"));
    assert_json_refused(w, "events[1]: goes back in time, from 2 to 1.5",
                        FILE_WITH("{'events':[" EVENT(O, 0, 2) "," EVENT(C, 0, 1.5) "]}"));
}

static void no_cut_file_is_accepted(void **state)
{
    assert_int_equal(sweep_damage(*state, "fixtures/speedscope/pyinstrument.speedscope.json"), 0);
    assert_int_equal(sweep_damage(*state, "fixtures/speedscope/rbspy.speedscope.json"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(real_files_have_the_figures_of_speedscope),
        TEST(a_frame_for_each_line_is_still_one_function),
        TEST(gaps_between_events_go_to_the_open_stack),
        TEST(gaps_between_large_times_are_exact),
        TEST(units_of_time_become_the_finest),
        TEST(negative_weights_are_skipped_and_counted),
        TEST(a_file_with_no_profiles_is_an_empty_run),
        TEST(a_fault_names_its_profile_or_event),
        TEST(no_cut_file_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
