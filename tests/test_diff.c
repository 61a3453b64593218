/* diff: its figures, and its verdicts on two sides. */
#include "tests/support/nights.h"

#include "schema/support/array.h"
#include "tests/support/steps.h"

/* The rows that have a verdict, by name. */
static const char *verdicts_by(struct world *w, const char *by, const char *base, const char *new)
{
    const char *json = succeed(w, "diff", write_night(w, 1, 1, base), write_night(w, 2, 1, new), "--by", by,
                               "--format", "json");
    struct value found;
    assert_true(
        sql_row(w->db,
                "SELECT group_concat(line, ', ') FROM (SELECT (value ->> :by) || ' ' || (value ->> "
                "'verdict') AS line\n"
                "FROM json_each(:json, '$.rows') WHERE value ->> 'verdict' <> 'unchanged' ORDER BY 1)",
                PARAMS({"json", value_text(json)}, {"by", value_text(by)}), &w->arena, &found, 1, &w->err));
    return value_as_span(found).data;
}

#define assert_verdicts(w, base, new, expected)                                                              \
    assert_string_equal(verdicts_by(w, "function", base, new), expected)

static void rows_are_as_measured_with_null_where_a_function_is_absent(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "main;f 10\nmain;f;g 5\nmain;old 3\n", "--from", "folded");
    import_as(w, "b", "main;f 12\nmain;f;g 4\nmain;new 7\n", "--from", "folded");
    assert_string_equal(
        report_rows(w, "function base new delta base_total new_total", "diff", "a", "b"),
        "new|NULL|7|7|NULL|7\nf|10|12|2|15|16\nmain|0|0|0|18|23\ng|5|4|-1|5|4\nold|3|NULL|-3|3|NULL");
    assert_string_equal(report_rows(w, "function", "diff", "a", "b", "--sort", "total"),
                        "new\nmain\nf\ng\nold");
    assert_string_equal(report_rows(w, "path delta", "diff", "a", "b", "--by", "path", "--focus", "f"),
                        "f|2\nf;g|-1");
    assert_contains(succeed(w, "diff", "a", "b", "--fail"), "too few samples");
}

static void a_files_total_counts_each_stack_once(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "m (/1/m.py:1);f (/1/x.py:1);g (/1/x.py:5) 10\nm (/1/m.py:1);f (/1/x.py:1) 3\n",
              "--from", "folded");
    import_as(w, "b", "m (/2/m.py:2);f (/2/x.py:2);g (/2/x.py:7) 17\nm (/2/m.py:2) 1\n", "--from", "folded");
    assert_string_equal(
        report_rows(w, "file base new base_total new_total", "diff", "a", "b", "--by", "file"),
        "/2/x.py|13|17|13|17\n/2/m.py|0|1|13|18");
}

static void functions_are_matched_by_key_and_by_key_alone_without_files(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "m (m.c:1);f.isra.0 (x.c:1) 10\nm (m.c:1);f.part.1 (x.c:9) 1\n", "--from", "folded");
    import_as(w, "b", "m;f 13\n", "--from", "folded");
    assert_string_equal(report_rows(w, "function base new", "diff", "a", "b"), "f|11|13\nm|0|0");
    assert_string_equal(report_rows(w, "path base new", "diff", "a", "b", "--by", "path"),
                        "m;f|11|13\nm|0|0");
}

static void units_are_converted_and_repetitions_averaged_per_iteration(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "m;f 3\n", "--value", "time:ms", "--iterations", "2");
    import_as(w, "b", "m;f 5\n", "--value", "time:ms", "--iterations", "2");
    import_as(w, "c", "m;f 9000\n", "--value", "time:us", "--iterations", "4");
    const char *json = succeed(w, "diff", "a,b", "c", "--limit", "1", "--format", "json");
    assert_string_equal(json_at(w, json, "$.unit"), "microseconds");
    assert_string_equal(json_at(w, json, "$.rows[0].base"), json_at(w, "[2000]", "$[0]"));
    assert_string_equal(json_at(w, json, "$.rows[0].new"), json_at(w, "[2250]", "$[0]"));
}

static void a_regression_is_named_with_its_caller_and_fails_only_on_request(void **state)
{
    struct world *w = *state;
    const char *base = write_night(w, 1, 1, "main;a;f 1000\nmain;b;f 1000\n"),
               *new = write_night(w, 2, 1.3, "main;a;f 1000\nmain;b;f 4000\n");
    assert_string_equal(report_rows(w, "function verdict via", "diff", base, new, "--limit", "1"),
                        "f|regressed|b");
    assert_contains(succeed(w, "diff", base, new), "1 regression: f went from 2,000 to 6,500 samples");
    assert_int_equal(profdb(w, "diff", base, new, "--fail").status, 1);
    assert_int_equal(profdb(w, "diff", new, base, "--fail").status, 0);
    assert_int_equal(profdb(w, "diff", base, new, "--fail", "--min-change", "5").status, 0);
    assert_int_equal(profdb(w, "diff", base, new, "--fail", "--focus", "f").status, 1);
    double scale = strtod(json_at(w, succeed(w, "diff", base, new, "--format", "json"), "$.scale"), NULL);
    assert_true(scale > 1.29 && scale < 1.31);
}

static void a_rename_or_inlining_only_moves_cost(void **state)
{
    struct world *w = *state;
    assert_verdicts(w, "main;a;f 3000\n", "main;a;g 3000\n", "f moved, g moved");
    assert_verdicts(w, "main;a;b;f 3000\n", "main;x;y;g 3000\n", "f moved, g moved");
    assert_verdicts(w, "main;a 500\nmain;a;f 3000\n", "main;a 3500\n", "a moved, f moved");
    assert_verdicts(w, "main;a 3500\n", "main;a 500\nmain;a;f 3000\n", "a moved, f moved");
    assert_verdicts(w, "main;a;f 2000\nmain;b;f 2000\n", "main;a 2000\nmain;b 2000\n",
                    "a moved, b moved, f moved");
    assert_verdicts(w, "f 3000\n", "g 3000\n", "f moved, g moved");
    assert_string_equal(verdicts_by(w, "path", "main;a;f 3000\n", "main;x;f 3000\n"),
                        "main;a;f moved, main;x;f moved");
}

static void a_move_does_not_hide_a_regression(void **state)
{
    struct world *w = *state;
    assert_verdicts(w, "main;a;f 3000\n", "main;a;g 7000\n", "f moved, g regressed");
    assert_verdicts(w, "main;a;f 4000\nmain;a;g 1000\n", "main;a;f 1000\nmain;a;g 4000\n",
                    "f improved, g regressed");
    assert_verdicts(w, "main;stage1;f 3000\n", "main;stage2;g 3000\n", "f improved, g regressed");
}

static void repetitions_that_disagree_widen_the_margin(void **state)
{
    struct world *w = *state;
    for (int day = 1; day <= 6; day++)
        add_nights(w, day, day, day % 2 ? "main;f 2000\n" : "main;f 5000\n");
    assert_int_equal(profdb(w, "diff", "1", "2", "--fail").status, 1);
    assert_int_equal(profdb(w, "diff", "1..3", "4..6", "--fail").status, 0);
    assert_int_equal(profdb(w, "diff", "1,3,5", "2,4,6", "--fail").status, 1);
}

static void a_common_divisor_is_a_period_unless_the_counts_are_merely_round(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "m;f 100\nm;g 200\nm;h 300\n", "--from", "folded");
    import_as(w, "b", "m;f 400\nm;g 200\nm;h 300\n", "--from", "folded");
    import_as(w, "c", "m;f 400000\nm;g 800000\nm;h 1200000\n", "--from", "folded");
    import_as(w, "d", "m;f 1600000\nm;g 800000\nm;h 1200000\n", "--from", "folded");
    assert_int_equal(profdb(w, "diff", "a", "b", "--fail").status, 1);
    assert_contains(succeed(w, "diff", "c", "d", "--fail"), "too few samples");
}

static void a_short_report_keeps_the_rows_with_a_verdict(void **state)
{
    struct world *w = *state;
    const char *base = write_night(w, 1, 1, "main;a;f 900\n"), *new = write_night(w, 2, 2, "main;a;f 10\n");
    assert_string_equal(report_rows(w, "function verdict", "diff", base, new, "--limit", "1"), "f|improved");
}

static void the_shown_sql_gives_the_same_rows(void **state)
{
    struct world *w = *state;
    add_nights(w, 1, 1, "main;a;f 1000\n");
    add_nights(w, 2, 2, "main;a;f 5000\n");
    const char *script = succeed(w, "diff", "1", "2", "--by", "path", "--limit", "3", "--show-sql");
    assert_contains(script, "packed_tree()");
    assert_string_equal(
        report_rows(w, "path delta verdict", "sql", "--file", write_file(w, "q.sql", span_of(script))),
        report_rows(w, "path delta verdict", "diff", "1", "2", "--by", "path", "--limit", "3"));
}

/* The paths' self costs change by 0 (main), 0 (a), +3 (a;f), +4 (a;g), 0 (b), -5 (b;h) and +1 (c); so a's
 * total changes by 7, and main's by 3. */
static void a_few_paths_are_those_that_changed_most_in_self_or_in_total(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "main;a;f 10\nmain;a;g 20\nmain;b;h 30\nmain;c 1\n", NULL);
    import_as(w, "b", "main;a;f 13\nmain;a;g 24\nmain;b;h 25\nmain;c 2\n", NULL);
    assert_string_equal(report_rows(w, "path delta", "diff", "a", "b", "--by=path", "--limit=2"),
                        "main;a;g|4\nmain;b;h|-5");
    const char *json =
        succeed(w, "diff", "a", "b", "--by=path", "--sort=total", "--limit=1", "--format=json");
    assert_string_equal(pick(w, json, "path base_total new_total"), "main;a|30|37");
    assert_string_equal(json_at(w, json, "$.omitted"), "6");
}

static void a_script_cannot_pass_anything_else_for_a_tree(void **state)
{
    static const char *const trees[] = {"x'00'", "substr(tree, 2)",
                                        "substr(tree, 1, length(tree) - 4) || x'ffffffff'", "NULL"};
    struct world *w = *state;
    import_as(w, "a", "main;f 10\n", NULL);
    const char *script = succeed(w, "diff", "a", "a", "--by=path", "--show-sql");
    for (size_t i = 0; i < sizeof trees / sizeof *trees; i++)
        assert_contains(refuse(w, "sql",
                               text_of(w, "%sUPDATE diff_trees SET tree = %s; SELECT compare_sides(3, 1)",
                                       script, trees[i])),
                        "no packed tree");
}

static void a_module_is_matched_although_its_version_and_directory_change(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "function,module,samples\nf,/old/libz.so.1.2.13,10\ng,/old/libz.so.1.2.13,20\n",
              "--from=csv");
    import_as(w, "b", "function,module,samples\nf,/new/libz.so.1.3,35\n", "--from=csv");
    assert_string_equal(report_rows(w, "delta", "diff", "a", "b", "--by=module"), "5");
}

static void a_semicolon_in_a_name_does_not_split_a_path(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "main;x_y 1\n", "--name=one", "--rename=_=;");
    assert_string_equal(report_rows(w, "path", "diff", "one", "one", "--by=path"), "main\nmain;x:y");
}

static void the_row_of_the_whole_run_is_counted_among_those_left_out(void **state)
{
    struct world *w = *state;
    const char *base =
        write_file(w, "a.callgrind", span_of("events: Ir\nfn=a\n1 100\nfn=b\n1 100\nfn=c\n1 100\n"));
    const char *new =
        write_file(w, "b.callgrind", span_of("events: Ir\nfn=a\n1 110\nfn=b\n1 110\nfn=c\n1 110\n"));
    /* No function grows by 5% of the run, but the run does: four rows in all. */
    assert_contains(succeed(w, "diff", base, new, "--min-change=5", "--limit=2"), "2 more rows");
}

/* A warehouse whose second run has every function of the first in another file. */
static const char *moved_functions(struct world *w, int count)
{
    const char *warehouse = path_of(w, text_of(w, "%d.db", count));
    for (int run = 1; run <= 2; run++) {
        struct buffer text = {0};
        buffer_format(&text, "events: Ir\nfl=%d.c\n", run);
        for (int i = 0; i < count; i++)
            buffer_format(&text, "fn=f%d\n%d %d\n", i, i + 1, i + run);
        succeed(w, "import", write_file(w, text_of(w, "run%d", run), buffer_span(&text)), "--db", warehouse);
        buffer_free(&text);
    }
    return warehouse;
}

static void twice_the_moved_functions_take_no_more_than_twice_the_work(void **state)
{
    struct world *w = *state;
    const char *few = moved_functions(w, 300), *many = moved_functions(w, 600);
    const char *const commands[][5] = {{"diff", "1", "2", "--limit=0", "--by=function"},
                                       {"diff", "1", "2", "--limit=0", "--by=line"},
                                       {"diff", "1", "2", "--limit=0", "--by=path"},
                                       {"flame", "2", "--base", "1", "--format=svg"},
                                       {"graph", "2", "--base", "1", "--format=dot"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *const *c = commands[i];
        assert_in_range(steps_of(w, many, c[0], c[1], c[2], c[3], c[4]), 1,
                        steps_of(w, few, c[0], c[1], c[2], c[3], c[4]) * 21 / 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(rows_are_as_measured_with_null_where_a_function_is_absent),
        TEST(a_files_total_counts_each_stack_once),
        TEST(functions_are_matched_by_key_and_by_key_alone_without_files),
        TEST(units_are_converted_and_repetitions_averaged_per_iteration),
        TEST(a_regression_is_named_with_its_caller_and_fails_only_on_request),
        TEST(a_rename_or_inlining_only_moves_cost),
        TEST(a_move_does_not_hide_a_regression),
        TEST(repetitions_that_disagree_widen_the_margin),
        TEST(a_common_divisor_is_a_period_unless_the_counts_are_merely_round),
        TEST(a_short_report_keeps_the_rows_with_a_verdict),
        TEST(the_shown_sql_gives_the_same_rows),
        TEST(a_few_paths_are_those_that_changed_most_in_self_or_in_total),
        TEST(a_script_cannot_pass_anything_else_for_a_tree),
        TEST(a_module_is_matched_although_its_version_and_directory_change),
        TEST(a_semicolon_in_a_name_does_not_split_a_path),
        TEST(the_row_of_the_whole_run_is_counted_among_those_left_out),
        TEST(twice_the_moved_functions_take_no_more_than_twice_the_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
