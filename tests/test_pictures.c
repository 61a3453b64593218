/* Flame graphs, call graphs, HTML reports and the nightly report. tests/browser/ has what scripts do. */
#include "tests/support/markup.h"

#include <unistd.h>

#define STACKS "main;parse;lex 301\nmain;parse 199\nmain;emit;lex 100\nmain;emit 400\n"

/* One Rust function, whose hash differs between builds. */
#define OLD_BUILD "_ZN3app4work17h0123456789abcdefE"
#define NEW_BUILD "_ZN3app4work17hfedcba9876543210E"

static const char *file_of(struct world *w, const char *name, const char *text)
{
    return write_file(w, name, span_of(text));
}

#define flame_text(w, ...) xml_text(w, succeed(w, "flame", __VA_ARGS__))

static void a_frame_has_the_total_of_its_path(void **state)
{
    struct world *w = *state;
    const char *svg = succeed(w, "flame", file_of(w, "a.folded", STACKS)), *text = xml_text(w, svg);
    assert_contains(text, "main: 1,000 samples (100.0%)");
    assert_contains(text, "parse: 500 samples (50.0%)");
    assert_contains(text, "lex: 301 samples (30.1%)");
    assert_contains(text, "lex: 100 samples (10.0%)");
    /* Half of the 1,176 pixels between the margins, less the gap between frames. */
    assert_int_equal(count_in(svg, "width=\"587.5\""), 2);
}

static void an_inverted_flame_graph_starts_from_self_costs(void **state)
{
    struct world *w = *state;
    const char *text = flame_text(w, file_of(w, "a.folded", STACKS), "--invert");
    assert_contains(text, "lex: 401 samples");
    assert_contains(text, "parse: 301 samples");
    assert_contains(text, "parse: 199 samples");
    assert_lacks(text, "main: 1,000");
}

static void pictures_take_the_filters(void **state)
{
    struct world *w = *state;
    const char *path = file_of(w, "a.folded", STACKS);
    assert_lacks(flame_text(w, path, "--focus", "parse"), "emit");
    assert_contains(flame_text(w, path, "--focus", "parse"), "all: 500 samples (50.0%)");
    assert_contains(flame_text(w, path, "--omit", "main"), "Nothing is left");
    assert_lacks(succeed(w, "graph", path, "--hide", "lex"), "label=\"lex");
    assert_contains(succeed(w, "graph", path, "--omit", "main"), "Nothing is left");
}

static void frames_below_the_threshold_stay_in_their_parents_total(void **state)
{
    struct world *w = *state;
    const char *path = file_of(w, "a.folded", "main;big 99996\nmain;tiny 4\n");
    assert_lacks(flame_text(w, path), "tiny");
    assert_contains(succeed(w, "flame", path), "[\"tiny\"");
    assert_contains(flame_text(w, path), "main: 100,000 samples");
    assert_contains(succeed(w, "flame", path, "--min-pct", "0"), ",4,4]}");
}

static void a_comparison_lines_up_drifting_names_and_shows_what_disappeared(void **state)
{
    struct world *w = *state;
    const char *base = file_of(w, "a.folded", "main;" OLD_BUILD ";leaf 501\nmain;old 300\nmain;rest 999\n");
    const char *now = file_of(w, "b.folded", "main;" NEW_BUILD ";leaf 701\nmain;rest 999\n");
    const char *text = flame_text(w, now, "--base", base);
    assert_contains(text, "leaf: 701 samples (41.2%), was 501");
    assert_contains(text, "old: 300 samples gone");
    assert_contains(text, "disappeared: 300 samples gone");
}

static void a_path_that_is_narrow_on_one_side_has_its_true_cost_there(void **state)
{
    struct world *w = *state;
    const char *small = file_of(w, "a.folded", "main;big 99999\nmain;grows 1\n");
    const char *large = file_of(w, "b.folded", "main;big 99999\nmain;grows 50001\n");
    assert_contains(flame_text(w, large, "--base", small), "grows: 50,001 samples (33.3%), was 1\n");
    assert_lacks(flame_text(w, small, "--base", large), "gone");
}

static void a_slower_machine_colours_nothing(void **state)
{
    struct world *w = *state;
    struct buffer sides[2] = {0};
    for (int i = 0; i < 60; i++)
        buffer_format(&sides[i % 2], "main;f%d %d\n", i / 2, (1000 + i / 2) * (1 + i % 2) + i % 3);
    const char *base = file_of(w, "a.folded", buffer_text(&sides[0])),
               *now = file_of(w, "b.folded", buffer_text(&sides[1]));
    buffer_free(&sides[0]);
    buffer_free(&sides[1]);
    assert_int_equal(count_in(succeed(w, "flame", now, "--base", base), "fill=\"#e4e6eb\""), 32);
}

static void a_stack_50000_deep_gives_a_small_file(void **state)
{
    struct world *w = *state;
    struct buffer stack = {0};
    for (int i = 0; i < 50000; i++)
        buffer_add_text(&stack, i % 2 ? "odd;" : "even;");
    buffer_add_text(&stack, "bottom 7\n");
    const char *path = write_file(w, "deep.folded", buffer_span(&stack));
    buffer_free(&stack);
    const char *svg = succeed(w, "flame", path);
    assert_contains(xml_text(w, svg), "odd: 7 samples");
    assert_contains(svg, "[\"bottom\"");
    assert_true(strlen(svg) < 2000000);
    assert_contains(flame_text(w, path, "--invert"), "bottom: 7 samples");
    assert_contains(flame_text(w, path, "--base", path), "even: 7 samples (100.0%), was 7");
}

static void a_flame_graph_of_a_call_graph_says_that_it_is_an_estimate(void **state)
{
    struct world *w = *state;
    assert_contains(flame_text(w, "fixtures/callgrind/calc.callgrind.gz"), "This is an estimate");
    assert_lacks(succeed(w, "graph", "fixtures/callgrind/calc.callgrind.gz"), "This is an estimate");
}

static void empty_and_negative_profiles_are_drawn(void **state)
{
    struct world *w = *state;
    const char *paths[] = {"fixtures/pprof/go-empty.pb.gz", "fixtures/pprof/go-heap-negative.pb.gz"};
    for (size_t i = 0; i < 2; i++) {
        const char *svg = succeed(w, "flame", paths[i]);
        assert_contains(xml_text(w, svg), "Flame graph of");
        assert_lacks(svg, "width=\"-");
        assert_lacks(svg, "nan\"");
        assert_contains(succeed(w, "graph", paths[i]), "digraph");
    }
}

static void the_suffix_chooses_the_format_or_is_refused(void **state)
{
    struct world *w = *state;
    const char *path = file_of(w, "a.folded", STACKS);
    succeed(w, "flame", path, "-o", path_of(w, "a.HTML"));
    assert_true(span_starts(read_file(w, path_of(w, "a.HTML")), "<!DOCTYPE html>"));
    assert_contains(refuse(w, "flame", path, "-o", path_of(w, "a.png")), "flame does not write png");
    assert_int_not_equal(access(path_of(w, "a.png"), F_OK), 0);
}

static void hostile_names_are_text_in_svg(void **state)
{
    struct world *w = *state;
    const char *svg = succeed(w, "flame", file_of(w, "<b>&.folded", HOSTILE_STACKS)),
               *text = xml_text(w, svg);
    assert_contains(text, SCRIPT_NAME ": 401");
    assert_contains(text, QUOTED_NAME ": 302");
    assert_contains(text, ENTITY_NAME ": 203");
    assert_contains(text, "odd\\x01\\xff\\uffff: 94");
    assert_contains(text, "<b>&.folded");
    assert_lacks(svg, "<img");
}

static void hostile_names_are_text_in_html(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", HOSTILE_STACKS, "--benchmark", SCRIPT_NAME, "--name", SCRIPT_NAME, "--commit",
              SCRIPT_NAME);
    const char *pages[] = {
        succeed(w, "flame", "latest", "--format", "html"),
        succeed(w, "top", "latest", "--format", "html"),
        succeed(w, "tree", "latest", "--format", "html"),
        succeed(w, "runs", "--format", "html"),
        succeed(w, "function", "latest", SCRIPT_NAME, "--format", "html"),
        succeed(w, "sql", "SELECT name AS \"<img>\" FROM functions", "--format", "html"),
        succeed(w, "report"),
    };
    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++) {
        assert_contains(pages[i], "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;");
        assert_lacks(pages[i], "<img");
        assert_lacks(pages[i], "\xff");
        assert_lacks(pages[i], "\x01");
        assert_int_equal(count_in(pages[i], "</script>"), count_in(pages[i], "<script"));
    }
}

static void hostile_names_are_text_in_dot(void **state)
{
    struct world *w = *state;
    const char *dot = succeed(w, "graph", file_of(w, "a.folded", HOSTILE_STACKS));
    assert_contains(dot, "label=\"say \\\"hi\\\" 'there' \\\\N\\\\\\nself 302");
    assert_contains(dot, "label=\"a&amp;lt&amp;b]]>&amp;#1\\n");
    assert_lacks(dot, "\xff");
}

static void graphviz_draws_hostile_names_as_they_are(void **state)
{
    struct world *w = *state;
    const char *path = file_of(w, "a.csv", "stack,samples\n\"" SCRIPT_NAME "\",5\n");
    struct outcome png = profdb(w, "graph", path, "--format", "png");
    if (strstr(png.err, "cannot be started"))
        skip();
    assert_true(span_starts((struct span){png.out, png.out_size}, "\x89PNG"));
    const char *svg = succeed(w, "graph", file_of(w, "a.folded", HOSTILE_STACKS), "--format", "svg");
    assert_contains(xml_text(w, svg), "\n" SCRIPT_NAME "\n");
    assert_contains(xml_text(w, svg), "\n" QUOTED_NAME "\n");
    assert_contains(xml_text(w, svg), "\n" ENTITY_NAME "\n");
    assert_lacks(svg, "<img");
}

static void a_tooltip_has_the_name_as_it_is(void **state)
{
    struct world *w = *state;
    const char *path = file_of(w, "a.folded", "App\\Net\\Entity;f(int&);a&lt\\l 5\n");
    struct outcome svg = profdb(w, "graph", path, "--format", "svg");
    if (strstr(svg.err, "cannot be started"))
        skip();
    assert_contains(svg.out, "xlink:title=\"App\\Net\\Entity\"");
    assert_contains(svg.out, "xlink:title=\"f(int&amp;)\"");
    assert_contains(svg.out, "xlink:title=\"a&amp;lt\\l\"");
    assert_contains(svg.out, "prefers-color-scheme: dark");
}

/* In the base the deep path is too narrow for frames of its own. */
static void an_inverted_comparison_has_both_true_costs_at_any_depth(void **state)
{
    struct world *w = *state;
    struct buffer chain = {0};
    for (int i = 0; i < 150; i++)
        buffer_format(&chain, "f%d;", i);
    const char *base =
        file_of(w, "a.folded", text_of(w, "rare;%sleaf 1\nmain;big 99999\n", buffer_text(&chain)));
    const char *now =
        file_of(w, "b.folded", text_of(w, "rare;%sleaf 50001\nmain;big 99999\n", buffer_text(&chain)));
    buffer_free(&chain);
    const char *text = flame_text(w, now, "--base", base, "--invert");
    assert_contains(text, "rare: 50,001 samples (33.3%), was 1\n");
    assert_contains(text, "main: 99,999 samples (66.7%), was 99,999\n");
}

static void a_frame_whose_cost_is_not_measured_says_so(void **state)
{
    struct world *w = *state;
    const char *text = flame_text(w, "fixtures/mercury/calc-before-v9.data");
    assert_contains(text, "parse_factor/3-0: about 818,060");
    assert_contains(text, "parse_expr/3-0: 2,680,401");
}

static void without_graphviz_the_error_says_what_to_do(void **state)
{
    struct world *w = *state;
    const char *path = text_of(w, "%s", getenv("PATH"));
    setenv("PATH", w->directory, true);
    struct outcome outcome = profdb(w, "graph", file_of(w, "a.folded", STACKS), "--format", "svg");
    setenv("PATH", path, true);
    assert_contains(expect_refusal(outcome), "install Graphviz");
}

static void a_cycle_is_a_box_with_its_one_cost(void **state)
{
    struct world *w = *state;
    const char *dot = succeed(
        w, "graph", file_of(w, "a.folded", "main;a;b;a;b 301\nmain;a;b;leaf 100\nmain;b 200\nmain 399\n"));
    const char *box = strstr(dot, "subgraph cluster_1");
    assert_non_null(box);
    box = text_of(w, "%.*s", (int)strcspn(box, "}"), box);
    assert_contains(box, "cycle 1, 2 functions: 601 (60.1%)");
    assert_contains(box, "label=\"a\\nself 0 (0.0%)\\ntotal 401 (40.1%)\"");
    assert_contains(box, "label=\"b\\nself 501 (50.1%)\\ntotal 601 (60.1%)\"");
    assert_lacks(box, "leaf");
}

static void max_nodes_keeps_the_costliest_and_the_edges_among_them(void **state)
{
    struct world *w = *state;
    const char *dot =
        succeed(w, "graph", file_of(w, "a.folded", "main;big 900\nmain;small 101\n"), "--max-nodes", "2");
    assert_contains(dot, "the costliest 2 of 3 functions");
    assert_lacks(dot, "small");
    assert_int_equal(count_in(dot, " -> "), 1);
}

static void a_function_whose_callers_are_left_out_hangs_from_a_dotted_edge(void **state)
{
    struct world *w = *state;
    const char *dot = succeed(w, "graph", file_of(w, "a.folded", "main;a;b;leaf 301\nmain;c;leaf 200\n"),
                              "--max-nodes", "2");
    assert_int_equal(count_in(dot, " -> "), 1);
    assert_int_equal(count_in(dot, "[style=dotted]"), 1);
}

static void a_graphs_recursive_call_shows_its_count_and_no_cost(void **state)
{
    struct world *w = *state;
    const char *path = file_of(w, "a.callgrind",
                               "# callgrind format\nevents: Ir\nfn=main\n1 10\ncfn=f\ncalls=1 1\n1 90\n"
                               "fn=f\n1 90\ncfn=f\ncalls=8 1\n1 360\n");
    assert_contains(succeed(w, "graph", path), "label=\" 8\xc3\x97\"");
    assert_lacks(succeed(w, "graph", path), "360");
}

static void a_compared_call_graph_has_what_is_new_and_gone(void **state)
{
    struct world *w = *state;
    const char *dot = succeed(w, "graph", file_of(w, "b.folded", "main;" NEW_BUILD " 701\nmain;fresh 299\n"),
                              "--base", file_of(w, "a.folded", "main;" OLD_BUILD " 501\nmain;old 300\n"));
    assert_contains(dot, "self 701 (70.1%), was 501");
    assert_contains(dot, "old\\nself gone, was 300");
    assert_contains(dot, "total 299 (29.9%)\\nnew");
}

static void the_report_opens_with_the_findings_and_marks_each_step(void **state)
{
    struct world *w = *state;
    for (int night = 1; night <= 19; night++)
        succeed(w, "import", text_of(w, "fixtures/nightly/night-%02d.pb.gz", night), "--commit",
                text_of(w, "c-%d", night));
    const char *page = strstr(succeed(w, "report"), "<main>");
    const char *findings = text_of(w, "%.*s", (int)(strstr(page, "<section") - page), page);
    assert_contains(findings, "<h1>1 new regression");
    assert_contains(findings, "main.frameChecksum");
    assert_contains(page, "run 13 \xc2\xb7 c-13</text>");
    assert_contains(page, "run 19 \xc2\xb7 c-19</text>");
    assert_contains(page, "Against run 12 ");
    assert_lacks(page, "href=\"/");
    assert_lacks(page, " src=");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_frame_has_the_total_of_its_path),
        TEST(an_inverted_flame_graph_starts_from_self_costs),
        TEST(pictures_take_the_filters),
        TEST(frames_below_the_threshold_stay_in_their_parents_total),
        TEST(a_comparison_lines_up_drifting_names_and_shows_what_disappeared),
        TEST(a_path_that_is_narrow_on_one_side_has_its_true_cost_there),
        TEST(a_slower_machine_colours_nothing),
        TEST(a_stack_50000_deep_gives_a_small_file),
        TEST(a_flame_graph_of_a_call_graph_says_that_it_is_an_estimate),
        TEST(empty_and_negative_profiles_are_drawn),
        TEST(the_suffix_chooses_the_format_or_is_refused),
        TEST(hostile_names_are_text_in_svg),
        TEST(hostile_names_are_text_in_html),
        TEST(hostile_names_are_text_in_dot),
        TEST(graphviz_draws_hostile_names_as_they_are),
        TEST(a_tooltip_has_the_name_as_it_is),
        TEST(an_inverted_comparison_has_both_true_costs_at_any_depth),
        TEST(a_frame_whose_cost_is_not_measured_says_so),
        TEST(without_graphviz_the_error_says_what_to_do),
        TEST(a_cycle_is_a_box_with_its_one_cost),
        TEST(max_nodes_keeps_the_costliest_and_the_edges_among_them),
        TEST(a_function_whose_callers_are_left_out_hangs_from_a_dotted_edge),
        TEST(a_graphs_recursive_call_shows_its_count_and_no_cost),
        TEST(a_compared_call_graph_has_what_is_new_and_gone),
        TEST(the_report_opens_with_the_findings_and_marks_each_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
