/* A warehouse is small, and what makes it so loses nothing. */
#include "tests/support/warehouse.h"

#include "schema/support/array.h"
#include "tests/support/steps.h"

static const char *night(struct world *w, int number)
{
    return text_of(w, "fixtures/nightly/night-%02d.pb.gz", number);
}

static void a_nightly_series_takes_at_most_four_times_its_gzipped_profiles(void **state)
{
    struct world *w = *state;
    size_t gzipped = 0;
    for (int i = 1; i <= 24; i++) {
        gzipped += read_file(w, night(w, i)).size;
        succeed(w, "import", night(w, i));
    }
    assert_in_range(read_file(w, path_of(w, "profiles.db")).size, gzipped, 4 * gzipped);
}

/* Each frame of each sample of a run, without ids. */
static const char *frames_of(struct world *w, const char *name, int run)
{
    return rows_in(w, path_of(w, name),
                   text_of(w,
                           "SELECT position, level, function, file, line FROM stack_frames"
                           " CROSS JOIN sample_values USING (run_id, stack_id)"
                           " WHERE run_id = %d AND metric = 'samples' ORDER BY 1, 2",
                           run));
}

static void lines_do_not_depend_on_the_runs_that_came_before(void **state)
{
    struct world *w = *state;
    const char *alone = path_of(w, "alone.db"), *merged = path_of(w, "merged.db");
    succeed(w, "import", night(w, 20), "--db", alone);
    succeed(w, "import", night(w, 1), night(w, 20));
    succeed(w, "import", night(w, 1), "--db", merged);
    succeed(w, "merge", alone, "--db", merged);
    assert_string_equal(frames_of(w, "profiles.db", 2), frames_of(w, "alone.db", 1));
    assert_string_equal(frames_of(w, "merged.db", 2), frames_of(w, "alone.db", 1));
    const char *count = "SELECT count(*) FROM stacks";
    assert_string_equal(rows_in(w, merged, count), rows_in(w, path_of(w, "profiles.db"), count));
}

static void each_function_keeps_its_module_when_only_some_move(void **state)
{
    struct world *w = *state;
    const char *modules = "SELECT function, module FROM flat_profile WHERE run_id = 2 ORDER BY 1";
    const char *expected = "a|/new/app\nb|/new/app\nc|/old/app\nd|/old/app";
    const char *alone = path_of(w, "alone.db"), *merged = path_of(w, "merged.db");
    const char *before =
        write_file(w, "1", span_of("events: Ir\nob=/old/app\nfn=a\n1 1\nfn=b\n1 1\nfn=c\n1 1\n"));
    const char *after = write_file(
        w, "2",
        span_of("events: Ir\nob=/new/app\nfn=a\n1 1\nfn=b\n1 1\nob=/old/app\nfn=c\n1 1\nfn=d\n1 1\n"));
    succeed(w, "import", before, after);
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), modules), expected);
    assert_string_equal(report_rows(w, "function module", "top", "2"), expected);
    succeed(w, "import", after, "--db", alone);
    succeed(w, "import", before, "--db", merged);
    succeed(w, "merge", alone, "--db", merged);
    assert_string_equal(rows_in(w, merged, modules), expected);
    succeed(w, "merge", path_of(w, "profiles.db"), "--db", alone);
    assert_string_equal(rows_in(w, alone, "SELECT DISTINCT module FROM flat_profile WHERE run_id = 2"),
                        "/old/app");
}

/* A folded line for the stack f0;f1;... of that depth. */
static const char *deep_line(struct world *w, int depth, const char *cost)
{
    const char *stack = "f0";
    for (int level = 1; level < depth; level++)
        stack = text_of(w, "%s;f%d", stack, level);
    return text_of(w, "%s %s\n", stack, cost);
}

static void nodes_that_share_a_row_keep_their_own_costs(void **state)
{
    struct world *w = *state;
    const char *own = path_of(w, "profiles.db"), *merged = path_of(w, "merged.db");
    import_as(w, "deep", text_of(w, "%s%s", deep_line(w, 40, "7.5"), deep_line(w, 20, "3")), NULL);
    /* Chains end at the nodes 20 and 40, and before each multiple of 16. */
    assert_string_equal(rows_in(w, own, "SELECT last_id FROM chain_costs"), "15\n20\n31\n40");
    import_as(w, "other", text_of(w, "%sx;y;z 1\n", deep_line(w, 9, "1")), "--db", merged);
    succeed(w, "merge", own, "--db", merged);
    assert_contains(succeed(w, "verify", "--db", merged), "is sound");
    const char *costs = "SELECT min(level), max(level), count(*), self, total FROM call_tree"
                        " WHERE run_id = (SELECT max(id) FROM runs) GROUP BY total, self ORDER BY 1";
    const char *expected = "0|18|19|0.0|10.5\n19|19|1|3.0|10.5\n20|38|19|0.0|7.5\n39|39|1|7.5|7.5";
    assert_string_equal(rows_in(w, own, costs), expected);
    assert_string_equal(rows_in(w, merged, costs), expected);
}

static void assert_tree_is_searched(struct world *w)
{
    static const char *const cases[][2] = {
        {"run_id = 1", "SEARCH n USING INTEGER PRIMARY KEY (rowid>? AND rowid<?)"},
        {"run_id = 1 AND node_id = 5", "last_id>? AND last_id<?"},
        {"run_id = 1 AND parent_id = 5", "last_id>? AND last_id<?"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *plan =
            rows_of(w, text_of(w, "EXPLAIN QUERY PLAN SELECT self FROM call_tree WHERE %s", cases[i][0]));
        assert_contains(plan, cases[i][1]);
        assert_lacks(plan, "SCAN n");
    }
}

static void the_call_tree_is_searched_by_run_node_or_parent(void **state)
{
    struct world *w = *state;
    import_file(w, night(w, 1));
    assert_tree_is_searched(w);
    assert_rows(w, "ANALYZE", "");
    assert_tree_is_searched(w);
}

static void a_users_analyze_leaves_no_question_slower(void **state)
{
    struct world *w = *state;
    const char *path = path_of(w, "profiles.db"), *own = "SELECT stat FROM sqlite_stat1 WHERE tbl = 'mine'";
    succeed(w, "import", night(w, 1), crowd_profile(w));
    rows_in(w, path, "CREATE TABLE mine AS SELECT 1 UNION SELECT 2");
    const char *ours =
                   "SELECT * FROM sqlite_stat1 WHERE tbl <> 'mine' AND stat GLOB '*000000000*' ORDER BY 1, 2",
               *fixed = rows_in(w, path, ours);
    int64_t before = steps_of(w, path, "tree", "1");
    const char *const changes[] = {"ANALYZE gaps", "ANALYZE nodes", "DROP TABLE sqlite_stat1", "ANALYZE"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        rows_in(w, path, changes[i]);
        check_unhindered(before, steps_of(w, path, "tree", "1"), (const char *const[]){changes[i], NULL});
        assert_string_equal(rows_in(w, path, ours), fixed);
    }
    assert_string_equal(rows_in(w, path, own), "2");
    struct span settled = read_file(w, path);
    succeed(w, "tree", "1");
    assert_true(span_equal(read_file(w, path), settled));
}

static void no_reader_waits_to_undo_an_analyze(void **state)
{
    struct world *w = *state;
    succeed(w, "import", night(w, 1));
    use_warehouse(w);
    assert_true(sql_run(w->db, "ANALYZE", NULL, &w->err));
    const char *const locks[] = {"BEGIN IMMEDIATE", "BEGIN; SELECT * FROM runs"};
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        assert_true(sql_run(w->db, locks[i], NULL, &w->err));
        assert_string_equal(report_rows(w, "id", "runs"), "1");
        assert_true(sql_run(w->db, "ROLLBACK", NULL, &w->err));
        assert_rows(w, "SELECT stat FROM sqlite_stat1 WHERE idx = 'runs_by_time'", "1 1");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_nightly_series_takes_at_most_four_times_its_gzipped_profiles),
        TEST(lines_do_not_depend_on_the_runs_that_came_before),
        TEST(each_function_keeps_its_module_when_only_some_move),
        TEST(nodes_that_share_a_row_keep_their_own_costs),
        TEST(the_call_tree_is_searched_by_run_node_or_parent),
        TEST(a_users_analyze_leaves_no_question_slower),
        TEST(no_reader_waits_to_undo_an_analyze),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
