#include "tests/support/cli.h"
#include "tests/support/steps.h"

/* Ten samples, in this order: a;b;c four times, a;b;d twice, a;b;d;e, a;b, a;x, y. */
static const char *ten_samples(struct world *w)
{
    static const char text[] =
        "sample.interval=1000\n"
        "\"c\" \"b\" \"a\" \n\"c\" \"b\" \"a\" \n\"c\" \"b\" \"a\" \n\"c\" \"b\" \"a\" \n"
        "\"d\" \"b\" \"a\" \n\"d\" \"b\" \"a\" \n\"e\" \"d\" \"b\" \"a\" \n\"b\" \"a\" \n\"x\" \"a\" \n\"y\" "
        "\n";
    return write_file(w, "ten.out", span_of(text));
}

#define stacks_after(w, ...)                                                                                 \
    report_rows(w, "path self", "stacks", ten_samples(w), "--metric", "samples", __VA_ARGS__)

static void filters_apply_in_the_order_written(void **state)
{
    struct world *w = *state;
    assert_string_equal(stacks_after(w, "--select", "d", "--interval", "1:2"), "a;b;d|2");
    assert_string_equal(stacks_after(w, "--interval", "1:2", "--select", "d"), "");
}

/* The costs below `side` cancel out, so main, f and g have one total, as if they did not branch. */
static void focus_keeps_a_branch_whose_costs_cancel_out(void **state)
{
    struct world *w = *state;
    import_as(w, "a.csv", "stack,bytes\nmain;f;g,5\nmain;f;side;up,3\nmain;f;side;down,-3\n", "--from",
              "csv");
    assert_string_equal(succeed(w, "sql", "SELECT max(above) AS n FROM chain_costs", "--format=csv"),
                        "n\n2\n");
    assert_string_equal(report_rows(w, "path self", "stacks", "1", "--focus", "f"),
                        "f;g|5\nf;side;up|3\nf;side;down|-3");
}

static void adjacent_names_mean_either_and_separate_ones_both(void **state)
{
    struct world *w = *state;
    assert_string_equal(stacks_after(w, "--select", "e", "--select", "c"), "a;b;c|4\na;b;d;e|1");
    assert_string_equal(stacks_after(w, "--select", "e", "--omit", "y", "--select", "d"), "a;b;d;e|1");
}

static void a_regex_is_not_anchored_and_a_name_is(void **state)
{
    struct world *w = *state;
    const char *path =
        write_file(w, "a.folded", span_of("main;stats::lm 1\nmain;lm.fit 2\nmain;lm 4\nmain;f 8\n"));
    assert_string_equal(report_rows(w, "path", "stacks", path, "--focus", "lm"), "lm");
    assert_string_equal(report_rows(w, "path", "stacks", path, "--focus", "lm", "--regex"),
                        "lm\nlm.fit\nstats::lm");
}

static void a_regex_copes_with_accents_and_long_names(void **state)
{
    struct world *w = *state;
    const char *path =
        write_file(w, "a.folded", span_of(text_of(w, "a b;caf\xc3\xa9 1\nfoo;%05000d 2\n", 0)));
    assert_string_equal(report_rows(w, "self", "stacks", path, "--regex", "--select=^c\\S+$"), "1");
    assert_string_equal(report_rows(w, "self", "stacks", path, "--regex", "--select=^((?!a|f).)*$"), "2");
}

static void the_header_says_what_is_left_and_what_shares_are_of(void **state)
{
    struct world *w = *state;
    const char *text = succeed(w, "top", ten_samples(w), "--metric", "samples", "--focus", "d");
    assert_contains(text, "After --focus d, 3 samples (30.0%) is left. Percentages are of the whole run.");
    assert_contains(text, "20.0%");
    const char *json =
        succeed(w, "top", ten_samples(w), "--metric=samples", "--normalize", "--focus=d", "--format=json");
    assert_string_equal(json_at(w, json, "$.total"), "3");
}

static void an_empty_result_names_its_filter_and_the_nearest_function(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a.folded", span_of("main;parse 1\n"));
    const char *text = succeed(w, "top", path, "--skip", "1", "--focus", "parze", "--total-pct", "5");
    assert_contains(text, "Nothing is left after --focus parze.");
    assert_contains(text, "did you mean 'parse'?");
    assert_contains(profdb(w, "top", path, "--focus=^x.*", "--format=csv").err, "a pattern needs --regex");
}

static void a_threshold_is_compared_exactly(void **state)
{
    struct world *w = *state;
    /* 7 is exactly 0.7% of 1,000, although 0.7 / 100 * 1000 is not 7 in floating point. */
    const char *path = write_file(w, "a.folded", span_of("a;b 7\na;c 6\na 987\n"));
    assert_string_equal(report_rows(w, "path self", "stacks", path, "--merge-pct", "0.7"), "a|993\na;b|7");
}

static void a_sample_with_no_stack_stays_unless_a_match_is_needed(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a.folded", span_of("a;b 1\na;c 2\n 4\n"));
    assert_string_equal(json_at(w, succeed(w, "top", path, "--omit", "b", "--format=json"), "$.kept"), "6");
    assert_string_equal(json_at(w, succeed(w, "top", path, "--select", "b", "--format=json"), "$.kept"), "1");
}

static const char *two_threads(struct world *w)
{
    return write_file(w, "perf.txt",
                      span_of("one 10 100.000000: 1 cycles:\n\t1 f (/app)\n\t2 main (/app)\n\n"
                              "two 11 101.000000: 1 cycles:\n\t1 g (/app)\n\t2 main (/app)\n\n"
                              "one 10 102.000000: 1 cycles:\n\t1 g (/app)\n\t2 main (/app)\n\n"));
}

static void samples_are_picked_by_thread_and_time(void **state)
{
    struct world *w = *state;
    assert_string_equal(report_rows(w, "path self", "stacks", two_threads(w), "--thread", "two"), "main;g|1");
    assert_string_equal(report_rows(w, "path self", "stacks", two_threads(w), "--between", "0.5:"),
                        "main;g|2");
    assert_string_equal(
        report_rows(w, "path self", "stacks", two_threads(w), "--skip=1", "--thread=10", "--between=:2"),
        "f|1");
}

static void a_filter_that_a_profile_cannot_serve_is_refused_with_the_reason(void **state)
{
    struct world *w = *state;
    const char *folded = write_file(w, "a.folded", span_of("a;b 1\n"));
    assert_contains(refuse(w, "top", folded, "--interval", "1:2"), "time order");
    assert_contains(refuse(w, "top", folded, "--between", "1:2"), "when its samples were taken");
    assert_contains(refuse(w, "top", folded, "--thread", "1"), "no threads");
}

static void a_bad_value_names_its_option(void **state)
{
    struct world *w = *state;
    const char *const cases[][2] = {{"--skip", "-1"},       {"--max-depth", "x"},  {"--self-pct", "101"},
                                    {"--merge-pct", "1,5"}, {"--interval", "0:3"}, {"--interval", "5:2"},
                                    {"--between", "3"},     {"--label", "rank"},   {"--focus", "("}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(refuse(w, "top", ten_samples(w), "--regex", cases[i][0], cases[i][1]), cases[i][0]);
}

static void the_sql_that_is_shown_gives_the_same_rows(void **state)
{
    struct world *w = *state;
    succeed(w, "import", ten_samples(w));
    const char *const commands[][2] = {
        {"top", "function self total"}, {"nodes", "id level path self total"}, {"stacks", "path self"}};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *words[] = {
            commands[i][0], "1", "--interval=2:9", "--hide=b", "--merge-pct=15", "--omit=x", "--format=json",
            NULL,           NULL};
        const char *rows = pick(w, expect_success(run_profdb(w, "", words)), commands[i][1]);
        words[7] = "--show-sql";
        const char *script = expect_success(run_profdb(w, "", words));
        assert_contains(script, "WITH RECURSIVE");
        assert_contains(rows, "3000");
        assert_string_equal(report_rows(w, commands[i][1], "sql", script), rows);
    }
}

static void a_script_has_exactly_the_columns_and_digits_of_its_report(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "f (it's.py:1);g (b.py:2) 0.1\nf (it's.py:1) 0.2\n", "--name=a");
    assert_string_equal(succeed(w, "sql",
                                succeed(w, "top", "a", "--by=file", "--select=f@it's.py", "--show-sql"),
                                "--format=csv"),
                        succeed(w, "top", "a", "--by=file", "--select=f@it's.py", "--format=csv"));
    assert_contains(succeed(w, "top", "a", "--min-value=0.30000000000000004", "--show-sql"),
                    "0.30000000000000004");
}

/* A scan of a shared table, under any alias, or a Bloom filter built from one, takes a step for each row. */
static void no_filter_reads_a_whole_shared_table(void **state)
{
    struct world *w = *state;
    const char *const filters[] = {"--limit=0",      "--select=b",     "--omit=b",
                                   "--focus=b",      "--hide=b",       "--skip=1",
                                   "--max-depth=1",  "--self-pct=1",   "--total-pct=1",
                                   "--merge-pct=20", "--interval=2:3", "--collapse-recursion"};
    const char *const commands[] = {"tree", "top", "stacks"};
    const char *alone = path_of(w, "alone.db"), *crowded = path_of(w, "crowded.db");
    succeed(w, "import", ten_samples(w), "--db", alone);
    succeed(w, "import", ten_samples(w), crowd_profile(w), "--db", crowded);
    for (size_t c = 0; c < sizeof commands / sizeof *commands; c++)
        for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
            assert_unhindered(w, alone, crowded, commands[c], "1", filters[i]);
    const char *scan = "SELECT sum(n.level) FROM nodes n";
    assert_true(steps_of(w, crowded, "sql", scan) > steps_of(w, alone, "sql", scan) + CROWD);
}

/* A filter that is quadratic in the depth would take hours here. */
static void every_filter_copes_with_a_stack_of_50000_frames(void **state)
{
    struct world *w = *state;
    struct buffer text = {0};
    for (int i = 0; i < 50000; i++)
        buffer_add_text(&text, i % 4 == 3 ? "g;" : "f;");
    buffer_add_text(&text, "leaf 1\n");
    succeed(w, "import", write_file(w, "deep.folded", buffer_span(&text)));
    buffer_free(&text);
    const char *const cases[][2] = {
        {"--focus=g", "leaf"},     {"--select=leaf", "leaf"},
        {"--hide=f", "leaf"},      {"--collapse-recursion", "leaf"},
        {"--skip=25000", "leaf"},  {"--max-depth=40000", "g"},
        {"--self-pct=1", "leaf"},  {"--total-pct=1", "leaf"},
        {"--merge-pct=1", "leaf"}, {"--omit=g", ""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(report_rows(w, "function", "top", "1", "--limit=1", cases[i][0]), cases[i][1]);
}

static void a_name_that_another_has_already_matched_raises_no_doubt(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a.folded", span_of("main;init (x/a.py:1) 1\nmain 4\n"));
    assert_lacks(succeed(w, "top", path, "--focus=init", "--focus=init@a.py"), "fits no");
    assert_lacks(succeed(w, "top", path, "--regex", "--focus=in", "--focus=it"), "fits no");
    assert_contains(succeed(w, "top", path, "--regex", "--focus=in", "--focus=zz"), "'zz' fits no function");
}

static void a_file_after_a_name_is_any_end_of_its_path(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a.folded", span_of("init (src/ax/a.py:1) 1\ninit (src/x/a.py:1) 2\n"));
    assert_string_equal(report_rows(w, "file self", "top", path, "--focus=init@x/a.py"), "src/x/a.py|2");
    assert_string_equal(report_rows(w, "file self", "function", path, "init@x/a.py"), "src/x/a.py|2");
    assert_string_equal(report_rows(w, "file self", "top", path, "--focus=init@ax\\a.py"), "src/ax/a.py|1");
}

static void a_mistake_in_a_pattern_is_placed_by_characters(void **state)
{
    struct world *w = *state;
    assert_contains(refuse(w, "top", ten_samples(w), "--regex", "--focus=ééé("), "at character 4");
}

static void a_walk_starts_only_at_nodes_of_its_own_run(void **state)
{
    struct world *w = *state;
    import_as(w, "1.folded", "a;f 1\nb;f;g 2\nc;f 4\n", "--name=one");
    import_as(w, "2.folded", "a;f 8\nb 16\nc;f 32\nf 64\n", "--name=two");
    assert_string_equal(report_rows(w, "function total", "top", "two", "--focus=f"), "f|104");
    assert_string_equal(report_rows(w, "function total", "top", "two", "--select=f"), "f|104\nc|32\na|8");
    assert_string_equal(report_rows(w, "function total", "top", "two", "--omit=f"), "b|16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(filters_apply_in_the_order_written),
        TEST(adjacent_names_mean_either_and_separate_ones_both),
        TEST(a_regex_is_not_anchored_and_a_name_is),
        TEST(a_regex_copes_with_accents_and_long_names),
        TEST(the_header_says_what_is_left_and_what_shares_are_of),
        TEST(an_empty_result_names_its_filter_and_the_nearest_function),
        TEST(a_threshold_is_compared_exactly),
        TEST(a_sample_with_no_stack_stays_unless_a_match_is_needed),
        TEST(samples_are_picked_by_thread_and_time),
        TEST(a_filter_that_a_profile_cannot_serve_is_refused_with_the_reason),
        TEST(a_bad_value_names_its_option),
        TEST(the_sql_that_is_shown_gives_the_same_rows),
        TEST(a_script_has_exactly_the_columns_and_digits_of_its_report),
        TEST(no_filter_reads_a_whole_shared_table),
        TEST(every_filter_copes_with_a_stack_of_50000_frames),
        TEST(a_name_that_another_has_already_matched_raises_no_doubt),
        TEST(a_file_after_a_name_is_any_end_of_its_path),
        TEST(a_mistake_in_a_pattern_is_placed_by_characters),
        TEST(focus_keeps_a_branch_whose_costs_cancel_out),
        TEST(a_walk_starts_only_at_nodes_of_its_own_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
