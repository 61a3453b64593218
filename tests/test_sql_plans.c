/* Users' queries do work in proportion to what they ask for, and a stand-in gives the rows of its view. */
#include "tests/support/warehouse.h"

#include "query/query.h"
#include "query/user_sql.h"
#include "schema/support/array.h"

#define OF_RUNS "tests/bench/queries_of_runs.sql"
#define OF_NIGHTS "tests/bench/queries_of_nights.sql"

enum { QUERIES_IN_A_FILE = 10 };

/* ---- The work of a query ---- */

/* A stand-in's own statements count too. */
static int add_steps(unsigned event, void *sum, void *statement, void *time)
{
    (void)event, (void)time;
    *(int64_t *)sum += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, true);
    return 0;
}

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* With the type of each cell. */
static const char *sorted_rows(struct world *w, const struct table *table)
{
    struct buffer text = {0};
    size_t count = table_row_count(table);
    const char **lines = arena_array(&w->arena, count + 1, sizeof *lines);
    for (size_t i = 0; i < count; i++, text.size = 0) {
        for (const struct value *v = table_row(table, i); v < table_row(table, i) + table->columns.count; v++)
            buffer_format(&text, "%d:%.17g:%.*s|", (int)v->type, value_is_number(*v) ? value_as_real(*v) : 0,
                          v->type == VALUE_TEXT ? (int)v->size : 0, v->type == VALUE_TEXT ? v->text : "");
        lines[i] = arena_copy(&w->arena, buffer_span(&text));
    }
    qsort((void *)lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s\n", lines[i]);
    const char *rows = arena_copy(&w->arena, buffer_span(&text));
    buffer_free(&text);
    return rows;
}

struct answer {
    const char *rows;
    int64_t steps;
    bool had_stand_ins;
};

/* As `profdb sql` answers, or else as any other client does. */
static struct answer ask(struct world *w, const char *sql, int64_t base, bool as_profdb)
{
    const struct param *params = PARAMS({"base", value_integer(base)}, {"new", value_integer(base + 1)},
                                        {"metric", value_text("samples")}, {"function", value_text("leaf7x")},
                                        {"benchmark", value_text("default")});
    struct answer answer = {0};
    struct table table = {0};
    struct user_sql user = {w->db, RIGHTS_SELECT, params};
    sqlite3_trace_v2(w->db, SQLITE_TRACE_PROFILE, add_steps, &answer.steps);
    if (!(as_profdb ? user_sql_run(&user, sql, ALL_ROWS, &table, &w->err)
                    : table_fill(&table, &(struct query){w->db}, sql, params, ALL_ROWS, &w->err)))
        fail_test("%s\n%s", sql, w->err.message);
    sqlite3_trace_v2(w->db, 0, NULL, NULL);
    answer.rows = sorted_rows(w, &table);
    answer.had_stand_ins = user.stand_ins != 0;
    table_free(&table);
    user_sql_end(&user);
    return answer;
}

static void read_queries(struct world *w, const char *path, const char *queries[static QUERIES_IN_A_FILE])
{
    struct span rest = read_file(w, path), query;
    assert_true(span_split(rest, "\n\n", &query, &rest));
    for (size_t i = 0; i + 1 < QUERIES_IN_A_FILE; i++) {
        assert_true(span_split(rest, "\n\n", &query, &rest));
        queries[i] = arena_copy(&w->arena, query);
    }
    queries[QUERIES_IN_A_FILE - 1] = arena_copy(&w->arena, rest);
    assert_false(span_contains(rest, "\n\n"));
}

/* A run with a stack for each of `count` numbers from `first` on. `cost` tells runs apart. */
static int64_t add_run(struct world *w, int first, int count, int cost)
{
    struct buffer text = {0};
    for (int i = first; i < first + count; i++)
        buffer_format(&text, "main;group%d;step%d;leaf%dx %d\n", i / 4, i, i, cost + i);
    int64_t run = import_text(w, buffer_text(&text));
    buffer_free(&text);
    return run;
}

static struct world *with_functions(void **state)
{
    struct world *w = *state;
    assert_true(query_add_functions(w->db, &w->err));
    return w;
}

/* The steps of each query in profdb, and in another client unless it is known to be slow there. */
static void count_steps(struct world *w, const char *path, int64_t base,
                        int64_t steps[static QUERIES_IN_A_FILE][2])
{
    const char *queries[QUERIES_IN_A_FILE];
    read_queries(w, path, queries);
    for (size_t i = 0; i < QUERIES_IN_A_FILE; i++) {
        steps[i][0] = ask(w, queries[i], base, true).steps;
        steps[i][1] = strstr(queries[i], "(profdb)") ? 0 : ask(w, queries[i], base, false).steps;
    }
}

enum { FULL_JOIN = 2, FIRST_LOOK = 4 }; /* among the queries of nights */

/* Work that is quadratic would grow sixteenfold, as SQLite's FULL JOIN of subqueries does. */
static void four_times_the_paths_take_four_times_the_steps(void **state)
{
    static const char *const files[] = {OF_RUNS, OF_NIGHTS};
    struct world *w = with_functions(state);
    int64_t small = add_run(w, 0, 100, 1), large = (add_run(w, 5, 100, 2), add_run(w, 0, 400, 1));
    add_run(w, 5, 400, 2);
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        int64_t before[QUERIES_IN_A_FILE][2], after[QUERIES_IN_A_FILE][2];
        count_steps(w, files[file], small, before);
        count_steps(w, files[file], large, after);
        for (size_t i = 0; i < QUERIES_IN_A_FILE; i++)
            for (size_t client = 0; client < 2 && !(file && i == FULL_JOIN); client++)
                if (after[i][client] > 5 * before[i][client])
                    fail_test("%s, query %zu, client %zu: %lld steps, then %lld", files[file], i + 1, client,
                              (long long)before[i][client], (long long)after[i][client]);
    }
}

/* To read a row takes at least three steps, and each run here has over 450 functions and as many calls. */
static void no_query_reads_the_rows_of_other_runs(void **state)
{
    enum { MORE_RUNS = 10, STEPS_FOR_A_RUN = 450 };
    static const char *const files[] = {OF_RUNS, OF_NIGHTS};
    struct world *w = with_functions(state);
    int64_t before[2][QUERIES_IN_A_FILE][2], after[QUERIES_IN_A_FILE][2];
    for (int night = 1; night <= 2; night++)
        add_run(w, night, 200, night);
    for (size_t file = 0; file < COUNT_OF(files); file++)
        count_steps(w, files[file], 1, before[file]);
    for (int i = 0; i < MORE_RUNS; i++)
        add_run(w, 1, 200, 10 + i);
    for (size_t file = 0; file < COUNT_OF(files); file++) {
        count_steps(w, files[file], 1, after);
        for (size_t i = 0; i < QUERIES_IN_A_FILE; i++)
            for (size_t client = 0; client < 2 && !(file && i == FIRST_LOOK); client++)
                if (after[i][client] - before[file][i][client] > (int64_t)MORE_RUNS * STEPS_FOR_A_RUN)
                    fail_test("%s, query %zu, client %zu: %lld steps, then %lld", files[file], i + 1, client,
                              (long long)before[file][i][client], (long long)after[i][client]);
    }
}

/* Such a filter is made by reading all runs' rows. */
static void no_plan_has_a_bloom_filter_on_costs(void **state)
{
    struct world *w = *state;
    static const char *const sources[] = {
        "call_edges WHERE caller IN (SELECT name FROM functions)",
        "runs a, runs b CROSS JOIN call_edges ON run_id = a.id AND caller_id = b.id",
        "runs JOIN flat_profile ON run_id = id WHERE commit_id = 'c'",
        "flat_changes WHERE commit_id = 'c'",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *plan = rows_of(w, text_of(w, "EXPLAIN QUERY PLAN SELECT * FROM %s", sources[i]));
        assert_contains(plan, "SEARCH c USING PRIMARY KEY (run_id=? AND metric_id=?");
        assert_lacks(plan, "BLOOM FILTER ON c ");
        assert_lacks(plan, "SCAN f\n");
    }
}

/* ---- Stand-ins ---- */

static void check_stand_in(struct world *w, const char *sql)
{
    struct answer ours = ask(w, sql, 1, true);
    if (!ours.had_stand_ins || !*ours.rows || strcmp(ours.rows, ask(w, sql, 1, false).rows) != 0)
        fail_test("%s: %s", sql, !ours.had_stand_ins ? "no stand-in" : *ours.rows ? "other rows" : "no rows");
}

static void the_benchmarks_queries_have_the_same_rows_in_any_client(void **state)
{
    struct world *w = with_functions(state);
    const char *queries[2 * QUERIES_IN_A_FILE];
    add_run(w, 0, 20, 1);
    add_run(w, 5, 20, 3);
    assert_rows(w, "UPDATE runs SET commit_id = 'c'", "");
    read_queries(w, OF_RUNS, queries);
    read_queries(w, OF_NIGHTS, queries + QUERIES_IN_A_FILE);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        const char *rows = ask(w, queries[i], 1, true).rows;
        assert_string_not_equal(rows, "");
        assert_string_equal(rows, ask(w, queries[i], 1, false).rows);
    }
}

static void a_stand_in_has_the_rows_of_its_view_for_every_format(void **state)
{
    struct world *w = with_functions(state);
    for (const char *const *path = sample_profiles; *path; path++)
        import_file(w, *path);
    check_stand_in(w, "SELECT * FROM call_tree");
    check_stand_in(w, "SELECT * FROM flat_profile FULL JOIN (SELECT 1) ON 0");
    check_stand_in(w, "SELECT * FROM call_edges FULL JOIN (SELECT 1) ON 0");
    /* Each row is found by its path, and each by its callee. */
    assert_rows(w, "CREATE TEMP TABLE wanted AS SELECT DISTINCT run_id, path FROM call_tree", "");
    assert_string_equal(
        ask(w, "SELECT t.* FROM wanted CROSS JOIN call_tree t USING (run_id, path)", 1, true).rows,
        ask(w, "SELECT * FROM call_tree", 1, false).rows);
    struct answer edges = ask(w,
                              "SELECT e.* FROM functions f LEFT JOIN call_edges e ON callee_id = +f.id"
                              " WHERE typeof(run_id) = 'integer'",
                              1, true);
    assert_true(edges.had_stand_ins);
    assert_string_equal(edges.rows, ask(w, "SELECT * FROM call_edges", 1, false).rows);
}

static void a_stand_in_finds_odd_paths(void **state)
{
    static const char *const conditions[] = {
        "path = 'main;a:b;leaf'",
        "path = 'main;twin;leaf'",
        "path IN ('main', 'main;twin', 'main;none', '', ';')",
        "path = 'MAIN;twin' COLLATE NOCASE",
        "path = '7' OR path = 'main'",
        "path = CAST(7 AS INTEGER)",
        "path LIKE '%TWIN;LE%'",
        "path LIKE 'main_twin'",
        "path LIKE '%a:b%'",
        "path LIKE '%n%' AND path LIKE '%f'",
        "path LIKE '%10!%%' ESCAPE '!'",
        "path LIKE '%[x]%'",
        "path LIKE '%'",
        "path LIKE 7",
        "path GLOB '*[t]win*'",
        "path GLOB 'main;10%*'",
        "path GLOB '*[;]leaf'",
        "path NOT LIKE '%twin%'",
        "path > 'main;b'",
        "parent_id IS NULL",
        "run_id = '1' AND level BETWEEN 1 AND 1.5",
        "function = 7",
        "function = 'TWIN' COLLATE NOCASE",
        "(run_id = 1 AND node_id < 4) OR (run_id = 1 AND function = 'twin')",
        "function IN ('leaf', 'twin')",
        "run_id = 1 AND path LIKE (SELECT '%' || name FROM functions WHERE id = function_id)"};
    struct world *w = with_functions(state);
    import_text(w, "main;twin (a.py:1);leaf 1\nmain;twin (b.py:1);leaf 2\nmain;a:b;leaf 4\nmain;odd;leaf 8\n"
                   "main;10%[x] 16\n7 32\n");
    assert_rows(w, "UPDATE functions SET name = 'a;b' WHERE name = 'odd'", "");
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        check_stand_in(w, text_of(w, "SELECT * FROM call_tree WHERE %s", conditions[i]));
    check_stand_in(w,
                   "SELECT a.path, b.path FROM call_tree a FULL JOIN call_tree b ON b.parent_id = a.node_id");
    check_stand_in(
        w, "SELECT (SELECT sum(self) FROM call_tree b WHERE b.path LIKE a.path || '%') FROM call_tree a");
    check_stand_in(w, "SELECT path, sum(self) FROM call_tree GROUP BY path");
    check_stand_in(w,
                   "SELECT group_concat(path) FROM (SELECT path FROM call_tree ORDER BY self DESC, node_id)");
}

static struct world *with_a_run(void **state)
{
    import_as(*state, "a", "main;parse;read 10\nmain;parse 6\nmain;draw 4\n", "--time", "2026-01-01");
    return *state;
}

#define csv(w, ...) succeed(w, "sql", __VA_ARGS__, "--format", "csv")
#define DRAW "SELECT self FROM call_tree WHERE path = 'main;draw';"

static void a_stand_in_sorts_as_asked(void **state)
{
    assert_string_equal(
        csv(with_a_run(state), "SELECT path FROM call_tree WHERE run_id = 1 ORDER BY self DESC"),
        "path\n\"main;parse;read\"\n\"main;parse\"\n\"main;draw\"\nmain\n");
}

static void a_stand_in_is_gone_after_its_statement(void **state)
{
    struct world *w = with_a_run(state);
    assert_string_equal(csv(w, DRAW "SELECT count(*) n FROM sqlite_temp_schema"), "self\n4\n\nn\n0\n");
    assert_string_equal(csv(w, "BEGIN;" DRAW "ROLLBACK;" DRAW), "self\n4\n\nself\n4\n");
    assert_contains(refuse(w, "sql", "SELECT abs(-9223372036854775808), path FROM call_tree"), "overflow");
    assert_string_equal(
        csv(w, "CREATE TEMP TABLE IF NOT EXISTS call_tree AS SELECT path, -self AS self FROM call_tree;" DRAW
               "SELECT self FROM main.call_tree WHERE path = 'main;draw'"),
        "self\n-4\n\nself\n4\n");
    assert_contains(refuse(w, "sql", "--write", DRAW "DROP VIEW call_tree;" DRAW), "no such table");
}

static void people_are_not_kept_waiting_for_a_count(void **state)
{
    struct world *w = with_a_run(state);
    const char *sql =
        "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c LIMIT :n) SELECT x FROM c";
    assert_contains(succeed(w, "sql", sql, "--param=n=100025"), "... 100,000 more rows");
    assert_contains(succeed(w, "sql", sql, "--param=n=-1"), "... over ");
    assert_string_equal(csv(w, sql, "--param=n=-1", "--limit=2"), "x\n1\n2\n");
    assert_string_equal(
        json_at(w, succeed(w, "sql", sql, "--param=n=1000030", "--limit=2", "--format=json"), "$.omitted"),
        "1000028");
}

/* ---- flat_changes ---- */

static void a_function_changes_from_each_run_to_its_benchmarks_next(void **state)
{
    struct world *w = *state;
    import_as(w, "n3", "main;g 2\n", "--time", "2026-01-03");
    import_as(w, "n1", "main;f (a.py:1) 10\nmain;g 1\n", "--time", "2026-01-01");
    import_as(w, "other", "main;f 99\n", "--time", "2026-01-02", "--benchmark", "other");
    import_as(w, "bytes", "main;f 77\n", "--time", "2026-01-01T12:00:00", "--value", "heap:bytes");
    import_as(w, "n2", "main;f (a.py:1) 12\nmain;f (b.py:1) 3\nmain;f (b.py:1);g 5\n", "--time",
              "2026-01-02");
    import_as(w, "n4", "main;g 3\n", "--time", "2026-01-03");
    import_as(w, "n5", "main;f (b.py:1) 4\n", "--time", "2026-01-04");
    /* On the second night the two namesakes have 12 + 3 of their own, and 5 in g. The fourth lacks f, as the
     * third did. */
    assert_string_equal(
        csv(w, "SELECT name, base_run_id, base_self, self, self_change, base_total, total, total_change FROM "
               "flat_changes WHERE benchmark = 'default' AND metric = 'samples' AND key = 'f' ORDER BY name"),
        "name,base_run_id,base_self,self,self_change,base_total,total,total_change\n"
        "n1,,,10,,,10,\nn2,2,10,15,5,10,20,10\nn3,5,15,0,-15,20,0,-20\nn5,6,0,4,4,0,4,4\n");
    assert_string_equal(csv(w, "SELECT key, self_change FROM flat_changes WHERE name = 'n3' ORDER BY key"),
                        "key,self_change\nf,-15\ng,-3\nmain,0\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(four_times_the_paths_take_four_times_the_steps),
        TEST(no_query_reads_the_rows_of_other_runs),
        TEST(no_plan_has_a_bloom_filter_on_costs),
        TEST(the_benchmarks_queries_have_the_same_rows_in_any_client),
        TEST(a_stand_in_has_the_rows_of_its_view_for_every_format),
        TEST(a_stand_in_finds_odd_paths),
        TEST(a_stand_in_sorts_as_asked),
        TEST(a_stand_in_is_gone_after_its_statement),
        TEST(people_are_not_kept_waiting_for_a_count),
        TEST(a_function_changes_from_each_run_to_its_benchmarks_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
