/* profdb export. Text formats are compared with what their specifications ask for; pprof is read back. */
#include "tests/support/cli.h"

#include "schema/support/array.h"

#define LINES                                                                                                \
    "main (m.py:1);parse (p.py:7);read (io.py:3) 10\nmain (m.py:1);parse (p.py:9) 6\nmain (m.py:2);draw "    \
    "(d.py:5) 4\n"
#define GRAPH "events: Ir\nfl=a.c\nfn=main\n1 10\ncfn=work\ncalls=3 8\n2 90\nfn=work\n8 60\nfi=b.h\n4 30\n"

static const char *file_of(struct world *w, const char *name, const char *text)
{
    return write_file(w, name, span_of(text));
}

static const char *query(struct world *w, const char *profile, const char *sql)
{
    return strchr(succeed(w, "sql", "--profile", profile, sql, "--format", "csv", "--raw"), '\n') + 1;
}

static void folded_stacks_are_merged_by_name_across_lines_and_runs(void **state)
{
    struct world *w = *state;
    import_as(w, "a", LINES " 2\n", "--time", "2026-01-01");
    import_as(w, "b", "main (other.py:1);parse (p.py:1) 1\nzip 0.00000025\n", "--time", "2026-01-02");
    assert_string_equal(succeed(w, "export", "a,b", "--to", "folded"),
                        " 2\nmain;draw 4\nmain;parse 7\nmain;parse;read 10\nzip 0.00000025\n");
    assert_string_equal(succeed(w, "export", "a", "--to", "folded", "--focus", "parse", "--skip", "1"),
                        "<Other> 6\nread 10\n");
    assert_contains(profdb(w, "export", "a", "--to", "folded", "--select", "prase").err,
                    "did you mean 'parse'?");
}

static void names_that_would_break_a_line_are_changed_and_counted(void **state)
{
    struct world *w = *state;
    const char *file = file_of(w, "a.csv", "function,n\n\"[T; 4]\",1\n\"two\nlines\",2\n#hash,3\n'=sum,4\n");
    struct outcome outcome = profdb(w, "export", file, "--to", "folded");
    assert_string_equal(outcome.out, ";#hash 3\n=sum 4\n[T: 4] 1\ntwo lines 2\n");
    assert_contains(outcome.err, "2 names changed");
    assert_contains(succeed(w, "export", file, "--to", "csv"), "\n'=sum,4\n");
    assert_contains(succeed(w, "export", file, "--to", "callgrind"), ") two lines\n");
}

static void csv_has_a_column_for_each_metric_that_the_runs_share(void **state)
{
    struct world *w = *state;
    import_as(w, "a.csv", "stack,time,bytes\nmain;f,1.5,-8\nmain,0,3\n", "--time", "2026-01-01");
    import_as(w, "b.csv", "stack,time,faults\nmain;f,2,1\n", "--time", "2026-01-02");
    assert_string_equal(succeed(w, "export", "1", "--to", "csv"),
                        "stack,time,bytes\nmain,0,3\n\"main;f\",1.5,-8\n");
    struct outcome both = profdb(w, "export", "1,2", "--to", "csv");
    assert_string_equal(both.out, "stack,time\n\"main;f\",3.5\n");
    assert_contains(both.err, "bytes, faults");
    assert_contains(refuse(w, "export", "1", "--to", "folded", "--metric", "all"), "holds one metric");
}

static void pprof_keeps_files_and_lines_through_filters(void **state)
{
    struct world *w = *state;
    const char *file = file_of(w, "a", LINES), *out = path_of(w, "out.pb.gz");
    const char *frames = "SELECT value, level, function, file, line FROM sample_values JOIN stack_frames "
                         "USING (stack_id) ORDER BY 1, 2";
    succeed(w, "export", file, "--to", "pprof", "-o", out);
    assert_string_equal(query(w, out, frames),
                        "4,0,main,m.py,2\n4,1,draw,d.py,5\n6,0,main,m.py,1\n6,1,parse,p.py,9\n"
                        "10,0,main,m.py,1\n10,1,parse,p.py,7\n10,2,read,io.py,3\n");
    succeed(w, "export", file, "--to", "pprof", "-o", out, "--focus", "parse", "--hide", "read");
    assert_string_equal(query(w, out, frames), "6,0,parse,p.py,9\n10,0,parse,p.py,7\n");
    succeed(w, "export", file, "--to", "pprof", "-o", out, "--hide", "parse", "--select", "read");
    assert_string_equal(query(w, out, frames), "10,0,main,m.py,1\n10,1,read,io.py,3\n");
}

static void pprof_has_whole_numbers_with_the_same_sum(void **state)
{
    struct world *w = *state;
    const char *out = path_of(w, "out.pb.gz");
    const char *file = file_of(
        w, "a.csv",
        "stack,thread,time (s),load,heap\na,t1,0.02,0.4,-5\nb,t2,1.5,0.4,0\nc,t2,0,0.4,0\nd,t2,0,0.8,0\n");
    assert_contains(profdb(w, "export", file, "--to", "pprof", "-o", out).err, "4 values rounded");
    assert_string_equal(query(w, out,
                              "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = "
                              "metric_id ORDER BY 1"),
                        "heap,count,-5,0\nload,count,2,0\ntime,nanoseconds,1520000000,1\n");
    assert_string_equal(
        query(w, out,
              "SELECT labels ->> 'thread', value FROM sample_values WHERE metric = 'time' ORDER BY 1"),
        "t1,20000000\nt2,1500000000\n");
}

static void speedscope_has_a_profile_for_each_thread_in_time_order(void **state)
{
    struct world *w = *state;
    const char *file =
        file_of(w, "perf.txt",
                "one 11 1.0: 5 cycles:\n\t10 f (/a)\n\ntwo 12 1.1: 6 cycles:\n\t10 f (/a)\n\n"
                "one 11 1.2: 7 cycles:\n\t20 g (/a)\n\t10 f (/a)\n\none 11 1.3: 8 cycles:\n\t10 f (/a)\n\n");
    const char *json = succeed(w, "export", file, "--to", "speedscope", "--metric", "cycles");
    assert_string_equal(json_at(w, json, "$.shared.frames"), "[{\"name\":\"f\"},{\"name\":\"g\"}]");
    assert_string_equal(json_at(w, json, "$.profiles[0].samples"), "[[0],[0,1],[0]]");
    assert_string_equal(json_at(w, json, "$.profiles[0].weights"), "[5,7,8]");
    assert_string_equal(json_at(w, json, "$.profiles[0].endValue"), "20");
    assert_contains(json_at(w, json, "$.profiles[1].name"), "two");
}

static void a_graph_is_exact_in_callgrind_and_an_estimate_elsewhere(void **state)
{
    struct world *w = *state;
    const char *file = file_of(w, "a", GRAPH), *out = path_of(w, "out");
    assert_string_equal(profdb(w, "export", file, "--to", "callgrind", "-o", out).err, "");
    const char *text = arena_copy(&w->arena, read_file(w, out));
    assert_contains(text, "calls=3 ");
    assert_contains(text, "\ntotals: 100\n");
    assert_string_equal(query(w, out, "SELECT caller, callee, calls, cost FROM call_edges"),
                        "main,work,3,90\n");
    assert_string_equal(query(w, out,
                              "SELECT function, file, line, value FROM sample_values JOIN stack_frames USING "
                              "(stack_id) ORDER BY 4"),
                        "main,a.c,1,10\nwork,b.h,4,30\nwork,a.c,8,60\n");
    struct outcome folded = profdb(w, "export", file, "--to", "folded");
    assert_string_equal(folded.out, "main 10\nmain;work 90\n");
    assert_contains(folded.err, "estimates");
    assert_contains(profdb(w, "export", file, "--to", "callgrind", "--focus", "work").err, "estimates");
}

static void what_a_format_cannot_hold_is_reported(void **state)
{
    static const char *const formats[] = {"folded", "speedscope", "callgrind"};
    struct world *w = *state;
    const char *file = file_of(w, "a.csv", "stack,heap\nmain;free,-5\nmain,7\n");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct outcome outcome = profdb(w, "export", file, "--to", formats[i]);
        assert_lacks(expect_success(outcome), "-5\n");
        assert_contains(outcome.err, "negative value");
    }
    const char *said = profdb(w, "export", file_of(w, "b", "main;f 1\n 2\n"), "--to", "callgrind").err;
    assert_contains(said, "1 cost with no stack left out");
    assert_contains(said, "1 call site written as 1 call");
}

static void a_very_deep_stack_goes_into_every_format(void **state)
{
    static const char *const formats[] = {"folded", "pprof", "otlp", "speedscope", "callgrind", "csv"};
    struct world *w = *state;
    struct buffer text = {0};
    for (int i = 0; i < 50000; i++)
        buffer_add_text(&text, "f (a.py:1);");
    buffer_add_text(&text, "leaf 3\n");
    import_as(w, "deep", buffer_text(&text), "--name", "deep");
    buffer_free(&text);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        succeed(w, "export", "deep", "--to", formats[i], "-o", path_of(w, "out"));
        assert_string_equal(query(w, path_of(w, "out"), "SELECT function, self FROM flat_profile WHERE self"),
                            "leaf,3\n");
    }
}

static void the_source_comes_back_byte_for_byte_or_not_at_all(void **state)
{
    struct world *w = *state;
    const char *gzipped = "fixtures/nightly/night-01.pb.gz", *out = path_of(w, "out");
    succeed(w, "import", gzipped);
    succeed(w, "import", "--combine", file_of(w, "a", "a;b 1\r\n"), file_of(w, "b", LINES));
    import_as(w, "c", "a;c 1\n", "--no-source");
    succeed(w, "export", "1", "--to", "source", "-o", out);
    assert_true(span_equal(read_file(w, out), read_file(w, gzipped)));
    assert_string_equal(succeed(w, "export", "2", "--to", "source", "--part", "1"), "a;b 1\r\n");
    assert_string_equal(succeed(w, "export", "2", "--to", "source", "--part", "2"), LINES);
    assert_contains(refuse(w, "export", "2", "--to", "source"), "from 1 to 2");
    assert_contains(refuse(w, "export", "3", "--to", "source"), "--no-source");
    assert_contains(refuse(w, "export", "1,3", "--to", "source"), "one run");
    assert_contains(refuse(w, "export", "1", "--to", "source", "--skip", "1"), "--skip");

    succeed(w, "sql", "--write",
            "UPDATE sources SET data = iif(is_packed, substr(data, 1, length(data) - 5), zeroblob(size))");
    assert_contains(refuse(w, "export", "1", "--to", "source", "-o", out), "damaged");
    assert_contains(refuse(w, "export", "2", "--to", "source", "--part", "2", "-o", out), "damaged");
    assert_true(span_equal(read_file(w, out), read_file(w, gzipped)));
}

static void speedscope_gets_only_a_unit_of_its_schema(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "main 7\n", "--value", "time:10ns");
    assert_string_equal(json_at(w, succeed(w, "export", "a", "--to=speedscope"), "$.profiles[0].unit"),
                        "none");
    assert_string_equal(
        json_at(w, succeed(w, "export", "a", "--to=speedscope", "--unit=nanoseconds"), "$.profiles[0].unit"),
        "nanoseconds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(folded_stacks_are_merged_by_name_across_lines_and_runs),
        TEST(names_that_would_break_a_line_are_changed_and_counted),
        TEST(csv_has_a_column_for_each_metric_that_the_runs_share),
        TEST(pprof_keeps_files_and_lines_through_filters),
        TEST(pprof_has_whole_numbers_with_the_same_sum),
        TEST(speedscope_has_a_profile_for_each_thread_in_time_order),
        TEST(a_graph_is_exact_in_callgrind_and_an_estimate_elsewhere),
        TEST(what_a_format_cannot_hold_is_reported),
        TEST(a_very_deep_stack_goes_into_every_format),
        TEST(the_source_comes_back_byte_for_byte_or_not_at_all),
        TEST(speedscope_gets_only_a_unit_of_its_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
