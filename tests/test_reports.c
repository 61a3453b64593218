/* The reports on one scope. */
#include "tests/support/cli.h"

#include "schema/support/array.h"

/* 15 in all. work calls itself, and is called from two lines of main. */
static const char *stacks(struct world *w)
{
    return write_file(w, "a.folded",
                      span_of("main (app.py:1);work (lib.py:2) 1\n"
                              "main (app.py:2);work (lib.py:3);work (lib.py:2) 2\n"
                              "main (app.py:2);work (lib.py:4);read (io.py:7) 8\n"
                              "main (app.py:3);read (io.py:7) 4\n"));
}

/* 100 in all. main calls a twice and b once; a and b call each other; b calls leaf. */
static const char *graph(struct world *w)
{
    return write_file(w, "callgrind.out",
                      span_of("# callgrind format\nevents: Ir\nfl=m.c\n"
                              "fn=main\n1 10\ncfn=a\ncalls=2 1\n2 70\ncfn=b\ncalls=1 1\n3 20\n"
                              "fn=a\n1 20\ncfn=b\ncalls=3 1\n5 60\n"
                              "fn=b\n1 30\ncfn=a\ncalls=2 1\n6 10\ncfn=leaf\ncalls=8 1\n7 40\n"
                              "fn=leaf\n1 40\n"));
}

static void top_sorts_and_limits_by_rank_share_or_value(void **state)
{
    struct world *w = *state;
    assert_string_equal(report_rows(w, "function self total", "top", stacks(w)),
                        "read|12|12\nwork|3|11\nmain|0|15");
    assert_string_equal(report_rows(w, "function", "top", stacks(w), "--sort=total", "--rank=2:3"),
                        "read\nwork");
    assert_string_equal(report_rows(w, "function", "top", stacks(w), "--min-pct=20"), "read\nwork");
    assert_string_equal(report_rows(w, "function", "top", stacks(w), "--sort=total", "--min-value=12"),
                        "main\nread");
    assert_string_equal(json_at(w, succeed(w, "top", stacks(w), "--limit=1", "--format=json"), "$.omitted"),
                        "2");
}

static void top_per_call_needs_calls(void **state)
{
    struct world *w = *state;
    assert_string_equal(
        report_rows(w, "function calls self_per_call", "top", graph(w), "--per-call", "--limit=1"),
        "b|4|7.5");
    assert_contains(refuse(w, "top", stacks(w), "--per-call"), "no numbers of calls");
}

static void a_group_counts_a_stack_once(void **state)
{
    struct world *w = *state;
    const char *path =
        write_file(w, "b.folded", span_of("f (a.py:1);g (b.py:1);h (a.py:2) 3\nf (a.py:1) 1\n"));
    assert_string_equal(report_rows(w, "file self total", "top", path, "--by=file"), "a.py|4|4\nb.py|0|3");
    assert_string_equal(
        report_rows(w, "file line self total", "top", stacks(w), "--by=line", "--sort=total", "--limit=3"),
        "io.py|7|12|12\napp.py|2|0|10\nlib.py|4|0|8");
}

static void a_filter_moves_self_cost_to_the_line_of_the_call(void **state)
{
    struct world *w = *state;
    assert_string_equal(
        report_rows(w, "file line self", "top", stacks(w), "--by=line", "--hide=read", "--limit=2"),
        "lib.py|4|8\napp.py|3|4");
}

static void several_metrics_repeat_each_row_or_stand_side_by_side(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "two.folded", span_of("a;b 1 6\na;c 3 2\n"));
    assert_string_equal(
        report_rows(w, "function metric self self_share", "top", path, "--metric=before,after", "--limit=1"),
        "c|before|3|0.75\nc|after|2|0.25");
    assert_contains(succeed(w, "top", path, "--metric=all"), "6  75.0%       1  25.0%  b");
}

static void by_thread_shows_the_imbalance(void **state)
{
    struct world *w = *state;
    const char *path = write_file(
        w, "perf.txt",
        span_of("one 10 1.0: 30 cycles:\n\t1 f (/app)\n\ntwo 11 2.0: 10 cycles:\n\t1 f (/app)\n\n"));
    assert_string_equal(report_rows(w, "self imbalance", "top", path, "--by=thread", "--metric=cycles"),
                        "30|1.5\n10|0.5");
    assert_contains(refuse(w, "top", stacks(w), "--by=thread"), "no threads");
}

static void nodes_come_depth_first_with_levels_and_paths(void **state)
{
    struct world *w = *state;
    assert_string_equal(
        report_rows(w, "level path self total", "nodes", stacks(w), "--separator=/"),
        "0|main|0|15\n1|main/work|1|11\n2|main/work/read|8|8\n2|main/work/work|2|2\n1|main/read|4|4");
}

static void a_root_is_an_id_or_a_path_and_levels_count_from_it(void **state)
{
    struct world *w = *state;
    const char *id = json_at(w, succeed(w, "nodes", stacks(w), "--skip=1", "--format=json"), "$.rows[1].id");
    assert_string_equal(report_rows(w, "path", "nodes", stacks(w), "--skip=1", "--root", id), "work;read");
    assert_string_equal(report_rows(w, "level path", "tree", stacks(w), "--root=main;work", "--max-level=0"),
                        "1|main;work");
    assert_contains(refuse(w, "tree", stacks(w), "--root=work"), "--focus");
}

static void a_limit_keeps_the_heaviest_nodes_of_a_tree(void **state)
{
    struct world *w = *state;
    const char *json = succeed(w, "tree", stacks(w), "--limit=4", "--format=json");
    assert_string_equal(pick(w, json, "path"), "main\nmain;work\nmain;work;read\nmain;read");
    assert_string_equal(json_at(w, json, "$.omitted"), "1");
    assert_string_equal(report_rows(w, "path", "tree", stacks(w), "--min-pct=50"),
                        "main\nmain;work\nmain;work;read");
}

static void the_hot_path_ends_where_the_cost_spreads_out(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "b.folded", span_of("m;a;x;deep 4\nm;a;y 3\nm;a;z 2\nm;b 1\n"));
    assert_string_equal(report_rows(w, "path", "tree", path, "--hot"), "m\nm;a\nm;a;x\nm;a;y\nm;a;z");
}

static void an_inverted_tree_starts_from_the_leaves(void **state)
{
    struct world *w = *state;
    assert_string_equal(report_rows(w, "path total", "tree", stacks(w), "--invert", "--max-level=1"),
                        "read|12\nread;work|8\nread;main|4\nwork|3\nwork;work|2\nwork;main|1");
}

static void a_backtrace_has_each_frame_leaf_first(void **state)
{
    struct world *w = *state;
    assert_string_equal(report_rows(w, "self backtrace", "stacks", stacks(w), "--backtrace", "--limit=1"),
                        "8|read (io.py:7)\nwork (lib.py:4)\nmain (app.py:2)");
}

static void callers_group_by_function_or_site_and_look_through_a_file(void **state)
{
    struct world *w = *state;
    assert_string_equal(report_rows(w, "function cost", "callers", stacks(w), "work"), "main|11\nwork|2");
    assert_string_equal(report_rows(w, "function line cost", "callers", stacks(w), "work", "--by=site"),
                        "main|2|10\nwork|3|2\nmain|1|1");
    assert_string_equal(report_rows(w, "function cost", "callers", stacks(w), "read", "--through=lib.py"),
                        "main|12");
    assert_string_equal(report_rows(w, "function cost calls", "callees", graph(w), "b"), "leaf|40|8\na|10|2");
    assert_contains(refuse(w, "callers", stacks(w), "wrok"), "did you mean 'work'?");
}

static void namesakes_are_added_up_without_counting_a_stack_twice(void **state)
{
    struct world *w = *state;
    const char *path = write_file(
        w, "b.folded", span_of("init (x/a.py:1);init (x/b.py:1) 1\nmain;init (x/b.py:1) 2\nmain 4\n"));
    assert_string_equal(report_rows(w, "self total total_kind", "function", path, "init"), "3|3|exact");
    assert_contains(succeed(w, "callers", path, "init"), "2 functions of this name are added up");
    assert_string_equal(report_rows(w, "self total", "function", path, "init@a.py"), "0|1");
}

static void hot_lines_come_with_their_source(void **state)
{
    struct world *w = *state;
    write_file(w, "lib.py", span_of("def work():\n\tspin()\n\twork()\n\tread()\r\n"));
    const char *json =
        succeed(w, "function", stacks(w), "work", "--source-dir", w->directory, "--format=json");
    assert_string_equal(json_at(w, json, "$.lines[0]"),
                        "{\"self\":0,\"total\":8,\"file\":\"lib.py\",\"line\":4,\"source\":\"read()\"}");
    assert_string_equal(json_at(w, json, "$.lines[1].self"), "3");
}

static void a_cycle_has_one_exact_cost_and_top_marks_its_members(void **state)
{
    struct world *w = *state;
    assert_string_equal(report_rows(w, "cycle function cycle_total", "cycles", graph(w)), "1|b|90\n1|a|90");
    assert_string_equal(report_rows(w, "function cycle", "top", graph(w), "--sort=name"),
                        "a|1\nb|1\nleaf|NULL\nmain|NULL");
    assert_contains(succeed(w, "top", graph(w)), "profdb cycles");
    const char *path = write_file(w, "b.folded", span_of("m;a;b;a;b;x 3\nm;b 2\nm 1\n"));
    assert_string_equal(report_rows(w, "function cycle_total", "cycles", path), "b|5\na|5");
}

static void a_tree_from_a_graph_is_an_estimate_with_exact_self_costs(void **state)
{
    struct world *w = *state;
    const char *json = succeed(w, "nodes", graph(w), "--format=json");
    assert_string_equal(json_at(w, json, "$.exact"), "0");
    assert_rows(
        w,
        text_of(
            w, "SELECT value ->> 'function', sum(value ->> 'self') FROM json_each('%s', '$.rows') GROUP BY 1",
            json),
        "a|20\nb|30\nleaf|40\nmain|10");
    assert_contains(succeed(w, "tree", graph(w)), "estimate");
    assert_string_equal(report_rows(w, "total_kind", "top", graph(w), "--focus=b", "--limit=1"), "estimate");
    assert_contains(refuse(w, "top", graph(w), "--interval=1:2"), "call graph");
}

/* 2^60 paths lead through this graph. */
static void a_tree_from_a_graph_is_bounded(void **state)
{
    struct world *w = *state;
    const char *text = "# callgrind format\nevents: Ir\n";
    for (int i = 0; i < 120; i++)
        text = text_of(w, "%sfn=f%d\n1 1\ncfn=f%d\ncalls=1 1\n1 %d\ncfn=f%d\ncalls=1 1\n1 %d\n", text, i,
                       i / 2 * 2 + 2, 60 - i / 2, i / 2 * 2 + 3, 60 - i / 2);
    const char *json =
        succeed(w, "tree", write_file(w, "wide.out", span_of(text)), "--limit=1", "--format=json");
    assert_in_range(strtol(json_at(w, json, "$.omitted"), NULL, 10), 120, 101000);
}

static void info_counts_what_a_run_holds(void **state)
{
    struct world *w = *state;
    const char *json = succeed(w, "info", stacks(w), "--format=json");
    assert_string_equal(pick(w, json, "metric total is_default"), "samples|15|1");
    assert_string_equal(json_at(w, json, "$.stacks"), "4");
    assert_string_equal(json_at(w, json, "$.functions"), "3");
    assert_string_equal(json_at(w, json, "$.nodes"), "5");
    assert_string_equal(json_at(w, succeed(w, "info", graph(w), "--format=json"), "$.cycles"), "1");
}

static void every_report_has_every_format(void **state)
{
    struct world *w = *state;
    const char *const commands[][2] = {{"runs"},         {"info"},         {"top"},    {"tree"},
                                       {"nodes"},        {"stacks"},       {"cycles"}, {"callers", "b"},
                                       {"callees", "b"}, {"function", "b"}};
    const char *const formats[][2] = {{"text", "\n"},       {"csv", ","},      {"tsv", "\t"},
                                      {"json", "\"rows\""}, {"markdown", "|"}, {"html", "<table"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        for (size_t j = 0; j < sizeof formats / sizeof *formats; j++)
            assert_contains(succeed(w, commands[i][0], graph(w), "--format", formats[j][0], commands[i][1]),
                            formats[j][1]);
}

static void source_lines_are_found_in_any_order_and_cut_between_characters(void **state)
{
    struct world *w = *state;
    const char *source = write_file(w, "w.c", span_of(text_of(w, "one\ntwo\n%0199d\xc3\xa9\nfour\nfive", 3)));
    import_as(w, "c", text_of(w, "events: Ir\nfl=%s\nfn=work\n2 60\n4 50\n1 40\n9 30\n5 20\n3 10\n", source),
              NULL);
    const char *json = succeed(w, "function", "c", "work", "--format=json");
    const char *const expected[] = {"two", "four", "one", "NULL", "five", text_of(w, "%0199d", 3)};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(json_at(w, json, text_of(w, "$.lines[%zu].source", i)), expected[i]);
}

static void namesakes_that_are_a_small_part_count_a_stack_once_too(void **state)
{
    struct world *w = *state;
    const char *path =
        write_file(w, "b.folded", span_of("f (a.py:1);f (b.py:1);g 1\nmain;f (b.py:1) 2\nmain 40\n"));
    assert_string_equal(report_rows(w, "self total", "function", path, "f"), "2|3");
}

static void a_limit_keeps_the_order_of_equal_costs(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a.folded", span_of("e 1\nd 2\nc 2\nb 2\na 2\nz 3\n"));
    assert_string_equal(report_rows(w, "function", "top", path, "--limit=2"), "z\na");
    assert_string_equal(report_rows(w, "function", "top", path, "--sort=total", "--rank=3:4"), "b\nc");
}

static void a_line_counts_a_deep_recursive_stack_once(void **state)
{
    struct world *w = *state;
    struct buffer text = {0};
    for (int i = 0; i < 50000; i++)
        buffer_format(&text, "f (a.py:%d);", 1 + i % 2);
    buffer_add_text(&text, "g (a.py:9) 5\nf (a.py:2) 1\n");
    const char *path = write_file(w, "deep.folded", buffer_span(&text));
    buffer_free(&text);
    assert_string_equal(report_rows(w, "line self total", "top", path, "--by=line"), "9|5|5\n2|1|6\n1|0|5");
}

static void by_line_keeps_the_cost_that_a_filter_gives_to_other(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a.folded", span_of("main (a.py:1);f (a.py:5) 3\nmain (a.py:2) 2\n"));
    assert_string_equal(report_rows(w, "function line self total", "top", path, "--by=line", "--skip=1"),
                        "f|5|3|3\n<Other>|NULL|2|2");
}

#define CALC "fixtures/mercury/calc-before-v9.data"
#define FACTOR "calc.parser.parse_factor/3-0"

/* The profile shows only that its total lies from 818,060 to 2,656,401. */
static void a_total_that_is_only_bounded_is_exact_in_no_view(void **state)
{
    struct world *w = *state;
    const char *tree = succeed(w, "tree", CALC, "--format", "json");
    assert_string_equal(json_at(w, tree, "$.exact"), "0");
    assert_contains(pick(w, tree, "function total_kind"), FACTOR "|estimate");
    assert_contains(pick(w, tree, "function total_kind"), "calc.parser.parse_expr/3-0|exact");
    assert_contains(succeed(w, "tree", CALC), "~818,060");
    const char *focused = succeed(w, "top", CALC, "--focus", FACTOR, "--format", "json");
    assert_string_equal(json_at(w, focused, "$.exact"), "0");
    assert_lacks(pick(w, focused, "total_kind"), "exact");
    assert_lacks(report_rows(w, "total_kind", "top", CALC, "--by", "file"), "exact");
    assert_string_equal(
        json_at(w, succeed(w, "diff", CALC, CALC, "--by", "path", "--format", "json"), "$.exact"), "0");
    assert_string_equal(json_at(w, succeed(w, "top", CALC, "--format", "json"), "$.exact"), "1");
}

static void a_focus_keeps_the_cycles_of_a_profile_without_true_paths(void **state)
{
    struct world *w = *state;
    const char *graph =
        write_file(w, "graph",
                   span_of("events: Ir\nfn=main\n1 1\ncfn=a\ncalls=1 1\n1 9\nfn=a\n1 4\ncfn=b\n"
                           "calls=2 1\n1 7\nfn=b\n1 5\ncfn=a\ncalls=1 1\n1 2\n"));
    assert_string_equal(report_rows(w, "cycle function", "cycles", graph, "--focus", "a"), "1|a\n1|b");
    assert_contains(report_rows(w, "function", "cycles", CALC, "--focus", FACTOR), FACTOR);
    assert_contains(succeed(w, "cycles", graph, "--max-depth", "1"), "leave no member");
}

static void an_id_picks_one_of_a_files_namesakes(void **state)
{
    struct world *w = *state;
    succeed(w, "import", "fixtures/pstats/report-py311.pstats");
    use_warehouse(w);
    const char *first =
        "FROM flat_profile WHERE function = '<listcomp>' AND metric = 'time' ORDER BY total DESC LIMIT 1";
    const char *name = text_of(w, "<listcomp>@#%s", rows_of(w, text_of(w, "SELECT function_id %s", first)));
    const char *calls = rows_of(w, text_of(w, "SELECT calls %s", first));
    assert_string_equal(report_rows(w, "calls", "function", "1", name), calls);
    assert_string_equal(report_rows(w, "calls", "history", name), calls);
    assert_string_not_equal(report_rows(w, "calls", "function", "1", "<listcomp>"), calls);
    assert_string_equal(report_rows(w, "function", "tree", "1", "--focus", name, "--max-level", "0"),
                        "<listcomp>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(top_sorts_and_limits_by_rank_share_or_value),
        TEST(top_per_call_needs_calls),
        TEST(a_group_counts_a_stack_once),
        TEST(a_filter_moves_self_cost_to_the_line_of_the_call),
        TEST(several_metrics_repeat_each_row_or_stand_side_by_side),
        TEST(by_thread_shows_the_imbalance),
        TEST(nodes_come_depth_first_with_levels_and_paths),
        TEST(a_root_is_an_id_or_a_path_and_levels_count_from_it),
        TEST(a_limit_keeps_the_heaviest_nodes_of_a_tree),
        TEST(the_hot_path_ends_where_the_cost_spreads_out),
        TEST(an_inverted_tree_starts_from_the_leaves),
        TEST(a_backtrace_has_each_frame_leaf_first),
        TEST(callers_group_by_function_or_site_and_look_through_a_file),
        TEST(namesakes_are_added_up_without_counting_a_stack_twice),
        TEST(hot_lines_come_with_their_source),
        TEST(a_cycle_has_one_exact_cost_and_top_marks_its_members),
        TEST(a_tree_from_a_graph_is_an_estimate_with_exact_self_costs),
        TEST(a_tree_from_a_graph_is_bounded),
        TEST(info_counts_what_a_run_holds),
        TEST(every_report_has_every_format),
        TEST(source_lines_are_found_in_any_order_and_cut_between_characters),
        TEST(namesakes_that_are_a_small_part_count_a_stack_once_too),
        TEST(a_limit_keeps_the_order_of_equal_costs),
        TEST(a_line_counts_a_deep_recursive_stack_once),
        TEST(by_line_keeps_the_cost_that_a_filter_gives_to_other),
        TEST(a_total_that_is_only_bounded_is_exact_in_no_view),
        TEST(a_focus_keeps_the_cycles_of_a_profile_without_true_paths),
        TEST(an_id_picks_one_of_a_files_namesakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
