/* profdb sql: where the text comes from, what it may do, its errors, its functions, and its prompt. */
#include "tests/support/cli.h"

#include "query/user_sql.h"

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACKS "main;parse;read 10\nmain;parse 6\nmain;draw 4\n"
#define ENDLESS "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) "
#define csv(w, ...) succeed(w, "sql", __VA_ARGS__, "--format", "csv")

static struct world *with_runs(void **state)
{
    import_as(*state, "a", STACKS, "--time", "2026-01-01");
    import_as(*state, "b", STACKS "main;draw;draw 1\n", "--time", "2026-01-02");
    return *state;
}

static void the_text_comes_from_an_argument_a_file_or_standard_input(void **state)
{
    struct world *w = with_runs(state);
    const char *file =
        write_file(w, "q.sql", span_of("\xef\xbb\xbf-- runs\r\nSELECT count(*) n\r\nFROM runs;\r\n"));
    assert_string_equal(csv(w, "-- n = runs\nSELECT count(*) n FROM runs"), "n\n2\n");
    assert_string_equal(csv(w, "--file", file), "n\n2\n");
    assert_string_equal(run_profdb(w, "SELECT count(*) n FROM runs", (const char *[]){"sql", NULL}).out,
                        "n\n2\n");
    assert_contains(refuse(w, "sql", file), "--file");
    assert_contains(refuse(w, "sql", "--file", write_file(w, "wide.sql", (struct span){"S\0E\0", 4})),
                    "UTF-16");
    assert_contains(refuse(w, "sql"), "no query");
}

static void every_result_of_a_script_is_shown(void **state)
{
    struct world *w = with_runs(state);
    const char *script = "SELECT 1 a; CREATE TEMP TABLE t AS SELECT 2 b; SELECT b, 3 b FROM t; -- done";
    assert_string_equal(csv(w, script), "a\n1\n\nb,b\n2,3\n");
    assert_string_equal(json_at(w, succeed(w, "sql", script, "--format", "json"), "$"),
                        "{\"rows\":[{\"a\":1}],\"rows_2\":[{\"b\":2,\"b_2\":3}]}");
    assert_contains(succeed(w, "sql", ENDLESS "SELECT x FROM c LIMIT 30"), "\n25\n... 5 more rows");
}

static void parameters_are_numbers_or_texts_and_never_missing(void **state)
{
    struct world *w = with_runs(state);
    assert_string_equal(csv(w, "SELECT typeof(:a) a, typeof(:b) b, :c c, typeof(:d) d, :e e", "--param=a=x",
                            "--param=a=12", "--param=b=0.5", "--param=c=007", "--param=d='12'",
                            "--param=e=x';--=y"),
                        "a,b,c,d,e\ninteger,real,007,text,\"x';--=y\"\n");
    assert_contains(refuse(w, "sql", "SELECT :metric", "--param", "metrc=cpu"), "--param metric=VALUE");
    assert_contains(refuse(w, "sql", "SELECT ?"), "has no value");
}

static void a_profile_is_queried_with_no_warehouse(void **state)
{
    struct world *w = *state;
    assert_string_equal(
        csv(w, "SELECT sum(value) n FROM sample_values", "--profile", write_file(w, "a", span_of(STACKS))),
        "n\n20\n");
    assert_int_not_equal(access(path_of(w, "profiles.db"), F_OK), 0);
}

static void nothing_is_written_without_the_option(void **state)
{
    struct world *w = with_runs(state);
    const char *other = path_of(w, "other.db");
    const char *statements[] = {"DELETE FROM runs",
                                "UPDATE runs SET name = 'x'",
                                "DROP VIEW call_tree",
                                "CREATE TABLE t (a)",
                                "CREATE INDEX i ON runs (format)",
                                "ALTER TABLE runs ADD x",
                                "ANALYZE",
                                "VACUUM",
                                "PRAGMA user_version = 9",
                                "PRAGMA journal_mode = WAL",
                                "INSERT INTO run_tags VALUES (1, 'a', 'b') RETURNING key",
                                text_of(w, "VACUUM INTO '%s'", other),
                                text_of(w, "ATTACH '%s' AS other", other)};
    struct span before = read_file(w, path_of(w, "profiles.db"));
    for (size_t i = 0; i < COUNT_OF(statements); i++)
        assert_contains(refuse(w, "sql", statements[i]), "--write");
    assert_contains(csv(w, "BEGIN; PRAGMA table_info(runs); COMMIT"), "benchmark");
    assert_true(span_equal(before, read_file(w, path_of(w, "profiles.db"))));
    assert_int_not_equal(access(other, F_OK), 0);

    assert_contains(refuse(w, "sql", "--write", "BEGIN; UPDATE runs SET name = 'lost'"), "rolled back");
    succeed(w, "sql", "--write", "UPDATE runs SET name = 'kept' WHERE id = 2");
    assert_string_equal(csv(w, "SELECT name FROM runs ORDER BY id"), "name\na\nkept\n");
}

static void a_reports_script_gives_the_reports_rows(void **state)
{
    struct world *w = with_runs(state);
    const char *script =
        succeed(w, "top", "1,2", "--hide", "read", "--collapse-recursion", "--show-sql", "--format", "json");
    assert_string_equal(report_rows(w, "function self total", "sql", script),
                        "parse|32|32\ndraw|9|9\nmain|0|41");
}

static void an_error_points_at_the_place_and_suggests_a_name(void **state)
{
    static const char *const cases[][2] = {
        {"SELECT 1;\nSELECT 'é',\tslef\nFROM flat_profile",
         "line 2: no such column: slef\n  SELECT 'é', slef\n              ^\nhint: did you mean 'self'?"},
        {"SELECT 'run' FROM run", "\n                    ^\nhint: did you mean 'runs'?"},
        {"WITH slow AS (SELECT 1) SELECT * FROM slwo", "did you mean 'slow'?"},
        {"SELECT r.nmae FROM runs r", "did you mean 'name'?"},
        {"SELECT medain(1)", "did you mean 'median'?"},
        {"SELECT id FORM runs", "did you mean FROM"},
        {"SELECT caller FROM runs", "is a column of call_edges"},
        {"SELECT 1 FROM runs WHERE name = \"night\"", "single quotes"},
        {"SELECT (1", "close its quotes and brackets"},
        {"SELECT \"slef\" FROM flat_profile", "no such column: slef\n"},
        {"SELECT \"slef\" FROM flat_profile", "did you mean 'self'?"},
        {"SELECT * FROM run_ids", "run_ids needs a RUN"},
        {"SELECT * FROM run_ids WHERE run_id = 1 OR run_id = 2", "hint: write run_ids('latest')"},
        {"SELECT * FROM run_ids('latst')", "did you mean 'latest'?"},
        {"SELECT percentile(id, 101) FROM runs", "from 0 to 100"},
        {"SELECT median(name) FROM runs", "take numbers"},
        {".schema node", "did you mean 'nodes'?"},
        {".tabels", "did you mean '.tables'?"},
    };
    struct world *w = with_runs(state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(refuse(w, "sql", cases[i][0]), cases[i][1]);
        assert_contains(refuse(w, "sql", cases[i][0], "--format", "csv"), cases[i][1]);
    }
}

static void statistics_agree_with_arithmetic(void **state)
{
    struct world *w = with_runs(state);
    /* The mean is 4, and the squares are 9 + 9 + 1 + 1 + 16 = 36 = 4 * 3 * 3. */
    assert_string_equal(
        report_rows(
            w, "a b c d e f", "sql",
            "SELECT median(value) a, percentile(value, 87.5) b, percentile(value, 100) c, stdev(value) d,"
            " median(value) FILTER (WHERE 0) e, stdev(value) FILTER (WHERE value = 8) f"
            " FROM json_each('[8, 1, null, 5, 1, 5]')"),
        "5|6.5|8|3|NULL|NULL");
    assert_string_equal(report_rows(w, "m", "sql",
                                    "SELECT median(value) OVER (ORDER BY key ROWS 1 PRECEDING) m FROM "
                                    "json_each('[9, 2, null, 4, 8]')"),
                        "9\n5.5\n2\n4\n6");
}

static void functions_give_names_paths_and_runs(void **state)
{
    struct world *w = with_runs(state);
    assert_string_equal(
        report_rows(
            w, "a b c", "sql",
            "SELECT demangle('_Z1fi') a, node_path(node_id, '/') b, node_path(-1) c FROM call_tree"
            " WHERE run_id IN run_ids('latest~1') AND function = 'read' AND node_path(node_id) = path"),
        "f(int)|main/parse/read|NULL");
    assert_string_equal(csv(w, "SELECT run_id FROM run_ids('@all', 'default')"), "run_id\n1\n2\n");
    assert_string_equal(csv(w, "SELECT run_id FROM json_each('[\"b\", \"a\"]'), run_ids(value)"),
                        "run_id\n2\n1\n");
}

/* The error, or else the count of rows. */
static const char *guarded(struct world *w, struct user_sql user, const char *text)
{
    struct table table = {0};
    user.db = w->db;
    bool ok = user_sql_run(&user, text, ALL_ROWS, &table, &w->err);
    const char *outcome = ok ? text_of(w, "%zu rows", table_row_count(&table)) : w->err.message;
    table_free(&table);
    user_sql_end(&user);
    return outcome;
}

static void the_strict_guard_allows_only_queries_within_its_limits(void **state)
{
    struct world *w = *state;
    const struct user_sql strict = {.rights = RIGHTS_SELECT};
    assert_string_equal(guarded(w, strict, "SELECT * FROM json_each('[1, 2]')"), "2 rows");
    assert_contains(guarded(w, strict, "CREATE TEMP TABLE t (a)"), "not allowed");
    assert_contains(guarded(w, strict, "PRAGMA table_info(runs)"), "not allowed");
    assert_contains(guarded(w, strict, "BEGIN"), "not allowed");
    assert_string_equal(guarded(w, (struct user_sql){.most_rows = 7}, ENDLESS "SELECT x FROM c"), "7 rows");
    assert_contains(guarded(w, (struct user_sql){.most_seconds = 0.01}, ENDLESS "SELECT max(x) FROM c"),
                    "limit of 0.01 s");
    const struct user_sql small = {.most_bytes = 16 << 20};
    assert_contains(guarded(w, small, ENDLESS "SELECT x, zeroblob(9999) FROM c LIMIT 50000"),
                    "limit of 16.0 MiB");
    assert_contains(guarded(w, small, "SELECT randomblob(20000000)"), "limit of 16.0 MiB");
    assert_rows(w, "CREATE TEMP TABLE unguarded AS SELECT length(zeroblob(20000000))", "");
}

/* Reads what the program shows until the text comes. The wait only keeps a fault from hanging the test. */
static void await(int terminal, const char *text)
{
    char seen[8192] = "";
    for (size_t size = 0; !strstr(seen, text); size++)
        if (size + 1 == sizeof seen || poll(&(struct pollfd){terminal, POLLIN}, 1, 120000) != 1 ||
            read(terminal, seen + size, 1) != 1)
            fail_test("the prompt never showed '%s', but: %s", text, seen);
}

/* From the moment that the prompt shows, Ctrl-C is a key and not a signal. */
static void await_prompt(int terminal, const char *prompt)
{
    struct termios modes;
    await(terminal, prompt);
    assert_int_equal(tcgetattr(terminal, &modes), 0);
    assert_int_equal(modes.c_cc[VINTR], _POSIX_VDISABLE);
}

static void type(int terminal, const char *keys, const char *answer)
{
    assert_int_equal(write(terminal, keys, strlen(keys)), strlen(keys));
    await(terminal, answer);
}

static void the_prompt_completes_continues_and_outlives_ctrl_c(void **state)
{
    struct world *w = with_runs(state);
    const char *program = getenv("PROFDB_PROGRAM");
    int terminal, status;
    if (!program)
        fail_test("run this test through make, which names the program");
    /* libedit never frees its copies of the names of key functions. */
    const char *known_leaks = text_of(w, "suppressions=%s", write_file(w, "leaks", span_of("leak:wcsdup\n")));
    pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){24, 200});
    if (child < 0) {
        print_message("skipped: there are no pseudo-terminals here\n");
        skip();
    }
    if (!child) {
        setenv("HOME", w->directory, 1);
        setenv("LSAN_OPTIONS", known_leaks, 1);
        setenv("TERM", "vt100", 1);
        execl(program, program, "sql", NULL);
        _exit(127);
    }
    await_prompt(terminal, "profdb> ");
    type(terminal, "SELECT sum(self) * 100\n", "...> ");
    type(terminal, "FROM flat_p\t;\n", "4100");
    await_prompt(terminal, "profdb> ");
    type(terminal, "SELECT 'dropped\003", "profdb> ");
    type(terminal, ".format csv\n", "profdb> ");
    /* Its first rows show that the query is running. */
    type(terminal, ENDLESS "SELECT x * 111 FROM c WHERE x < 4;\n", "333");
    type(terminal, "\003", "the query was stopped");
    await_prompt(terminal, "profdb> ");
    type(terminal, ".quit\n", "quit");
    assert_int_equal(waitpid(child, &status, 0), child);
    close(terminal);
    assert_int_equal(status, 0);
    assert_true(span_contains(read_file(w, path_of(w, ".profdb_history")), "flat_profile"));
}

static void a_sum_in_a_rebuilt_tree_that_overflows_is_an_error(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "main 1\n", "--name=one");
    const char *const sums[] = {"column2, 0", "1, column2"};
    for (size_t i = 0; i < 2; i++)
        assert_contains(refuse(w, "sql",
                               text_of(w,
                                       "SELECT rebuild_tree(0, column1, NULL, 1, column1, %s)"
                                       " FROM (VALUES (1, 9223372036854775807), (2, 1))",
                                       sums[i])),
                        "integer overflow");
}

static void a_moving_median_agrees_with_the_median_of_each_window(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "main 1\n", "--name=one");
    assert_string_equal(
        succeed(w, "sql", "--format=csv",
                "WITH RECURSIVE t(i, x) AS (SELECT 1, 7 UNION ALL SELECT i + 1, x * 17 % 101 % 60 + i % 3 "
                "FROM t WHERE i < 200)"
                " SELECT sum(moving = (SELECT median(x) FROM t WHERE i BETWEEN m.i - 5 AND m.i + 20)) AS same"
                " FROM (SELECT i, median(x) OVER (ORDER BY i ROWS BETWEEN 5 PRECEDING AND 20 FOLLOWING) AS "
                "moving FROM t) m"),
        "same\n200\n");
}

static void table_valued_functions_take_conditions_with_or(void **state)
{
    struct world *w = with_runs(state);
    assert_string_equal(csv(w, "SELECT run_id FROM run_ids('1..2') WHERE run_id = 2 OR run_id = 4"),
                        "run_id\n2\n");
    assert_string_equal(csv(w, "SELECT run_id FROM run_ids('@all', 'default') WHERE run_id < 2 OR rowid = 2"),
                        "run_id\n1\n2\n");
    assert_string_equal(
        csv(w, "SELECT id FROM runs, run_ids(name) WHERE run_id = 2 OR (run_id = 1 AND id = 7)"), "id\n2\n");
    /* The filter leaves the chain a, b, c in memory. */
    import_as(w, "chain", "main;a;b;c 1\n", NULL);
    const char *script = succeed(w, "tree", "3", "--hide=main", "--show-sql");
    assert_contains(
        csv(w, text_of(w,
                       "%s;SELECT 'rows ' || group_concat(level, ' ') FROM (SELECT level FROM rebuilt_tree"
                       " WHERE id = 3 OR parent_id IS NULL OR parent_id = 2 ORDER BY id)",
                       script)),
        "\nrows 0 2\n");
    assert_contains(
        csv(w, text_of(w, "%s;SELECT 'rows ' || count(*) FROM rebuilt_functions WHERE self = 1 OR self = 0",
                       script)),
        "\nrows 3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_text_comes_from_an_argument_a_file_or_standard_input),
        TEST(every_result_of_a_script_is_shown),
        TEST(parameters_are_numbers_or_texts_and_never_missing),
        TEST(a_profile_is_queried_with_no_warehouse),
        TEST(nothing_is_written_without_the_option),
        TEST(a_reports_script_gives_the_reports_rows),
        TEST(an_error_points_at_the_place_and_suggests_a_name),
        TEST(statistics_agree_with_arithmetic),
        TEST(functions_give_names_paths_and_runs),
        TEST(the_strict_guard_allows_only_queries_within_its_limits),
        TEST(the_prompt_completes_continues_and_outlives_ctrl_c),
        TEST(a_sum_in_a_rebuilt_tree_that_overflows_is_an_error),
        TEST(a_moving_median_agrees_with_the_median_of_each_window),
        TEST(table_valued_functions_take_conditions_with_or),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
