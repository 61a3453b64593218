/* The figures for the fixtures are those of `go tool pprof -top`. */
#include "tests/support/harness.h"

#define TOTALS                                                                                               \
    "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY name"
#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})

/* The pieces of a small profile. Location 7 is g, at line 20, inlined in f, at line 10. */
#define TYPE "\x0a\x04\x08\x01\x10\x02"
#define STRINGS "\x32\0\x32\3cpu\x32\2ms\x32\1f\x32\1g\x32\011/lib/x.so"
#define FUNCTIONS "\x2a\x04\x08\x05\x10\x03\x2a\x04\x08\x02\x10\x04"
#define LOCATION "\x22\x0e\x08\x07\x22\x04\x08\x02\x10\x14\x22\x04\x08\x05\x10\x0a"
#define SAMPLE "\x12\x04\x08\x07\x10\x03"
#define PROFILE TYPE STRINGS FUNCTIONS LOCATION SAMPLE

static void a_go_cpu_profile_has_the_figures_of_pprof(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pprof/go-cpu.pb.gz");
    assert_rows(w, TOTALS, "cpu|nanoseconds|790000000|1\nsamples|count|79|0");
    assert_rows(w, "SELECT self, total FROM flat_profile WHERE function = 'runtime.asyncPreempt' ORDER BY 1",
                "30|30\n300000000|300000000");
}

static void the_default_metric_is_the_one_that_the_file_names(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pprof/go-mem.pb.gz");
    assert_rows(w, TOTALS,
                "alloc_objects|count|1590937|0\nalloc_space|bytes|66836228|1\n"
                "inuse_objects|count|1338|0\ninuse_space|bytes|12033454|0");
    assert_rows(w, "SELECT count(*) > 0 FROM sample_values WHERE labels = '{\"bytes\":16}'", "1");
}

static void negative_values_give_a_signed_total(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pprof/go-heap-negative.pb.gz");
    assert_rows(w, "SELECT sum(value), min(value) < 0 FROM sample_values WHERE metric = 'inuse_space'",
                "261708|1");
}

static void dropped_frames_give_their_cost_to_the_caller(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pprof/drop-frames.pb");
    assert_rows(w,
                "SELECT self, total FROM flat_profile WHERE function = 'fmt.Sprint' AND metric = 'samples'",
                "3|7");
    assert_rows(w, "SELECT min(total) FROM run_metrics", "79");
}

static void a_profile_without_samples_is_an_empty_run(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/pprof/go-empty.pb.gz");
    assert_rows(w, TOTALS, "cpu|nanoseconds|0|1\nsamples|count|0|0");
}

static void a_run_has_the_time_of_its_profile(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/nightly/night-02.pb.gz");
    assert_rows(w, "SELECT taken_at FROM runs", "2026-11-02T02:00:00Z");
}

static void each_inlined_line_is_a_frame(void **state)
{
    struct world *w = *state;
    assert_true(try_import(w, BYTES(PROFILE "\x12\x06\x0a\x01\x07\x12\x01\x04"), NULL));
    assert_rows(w, "SELECT function, line FROM stack_frames ORDER BY level", "f|10\ng|20");
    assert_rows(w, TOTALS, "cpu|milliseconds|7|1");
}

static void a_location_without_lines_is_named_after_its_mapping(void **state)
{
    struct world *w = *state;
    assert_true(
        try_import(w,
                   BYTES(TYPE STRINGS "\x1a\x04\x08\x01\x28\x05\x22\x04\x08\x01\x10\x01\x22\x02\x08\x02"
                                      "\x12\x06\x08\x01\x08\x02\x10\x01"),
                   NULL));
    assert_rows(w, "SELECT path FROM call_tree WHERE self", "<unknown>;[x.so]");
}

static void sample_types_of_one_name_stay_apart(void **state)
{
    struct world *w = *state;
    assert_true(
        try_import(w, BYTES(TYPE TYPE STRINGS FUNCTIONS LOCATION "\x12\x06\x08\x07\x10\x03\x10\x05"), NULL));
    assert_rows(w, TOTALS, "cpu|milliseconds|3|0\ncpu_2|milliseconds|5|1");
}

static void what_pprof_refuses_is_refused(void **state)
{
    assert_refused(*state, BYTES(PROFILE TYPE), "1 values for 2 sample types");
    assert_refused(*state, BYTES(PROFILE FUNCTIONS), "function 5 is defined twice");
    assert_refused(*state, BYTES(TYPE STRINGS FUNCTIONS SAMPLE), "location 7 is not defined");
    assert_refused(*state, BYTES(TYPE STRINGS LOCATION SAMPLE), "function 5 is not defined");
    assert_refused(*state, BYTES(PROFILE "\x70\x09"), "string 9 is used");
    assert_refused(*state, BYTES(PROFILE "\x48\x01\x48\x01"), "a second profile");
    assert_refused(*state, BYTES(PROFILE "\x12\x04\x08"), "incomplete");
}

static void a_legacy_profile_gets_the_command_that_converts_it(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of("heap profile: 1: 8 [1: 8] @ heap/1048576\n"), "legacy");
    assert_contains(w->err.hint, "pprof -proto");
}

static void damage_is_explained(void **state)
{
    assert_int_equal(sweep_damage(*state, "fixtures/pprof/go-cpu.pb.gz"), 0);
    sweep_damage(*state, "fixtures/pprof/drop-frames.pb");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_go_cpu_profile_has_the_figures_of_pprof),
        TEST(the_default_metric_is_the_one_that_the_file_names),
        TEST(negative_values_give_a_signed_total),
        TEST(dropped_frames_give_their_cost_to_the_caller),
        TEST(a_profile_without_samples_is_an_empty_run),
        TEST(a_run_has_the_time_of_its_profile),
        TEST(each_inlined_line_is_a_frame),
        TEST(a_location_without_lines_is_named_after_its_mapping),
        TEST(sample_types_of_one_name_stay_apart),
        TEST(what_pprof_refuses_is_refused),
        TEST(a_legacy_profile_gets_the_command_that_converts_it),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
