/* The promise on stored data: a warehouse or a remote that a release wrote opens, and gives the same figures.
 */
#include "tests/support/warehouse.h"

#include "schema/migrations.h"

#include <math.h>

/* cube_dump prints six digits. */
static void assert_figure(const char *what, double found, const char *expected)
{
    if (*expected && !(fabs(found - strtod(expected, NULL)) <= (strchr(expected, '.') ? 1e-5 * found : 0)))
        fail_test("%s: %.17g is not %s", what, found, expected);
}

static void assert_figures(struct world *w)
{
    enum { RUN, METRIC, FUNCTION, SELF, TOTAL, COLUMNS };
    struct span lines = read_file(w, "fixtures/warehouse/figures.tsv"), line;
    size_t count = 0;
    for (span_next_line(&lines, &line); span_next_line(&lines, &line); count++) {
        const char *cells[COLUMNS];
        for (int i = 0; i < COLUMNS; i++) {
            struct span cell = span_of("");
            span_next(&line, '\t', &cell);
            cells[i] = arena_copy(&w->arena, cell);
        }
        const char *top = succeed(w, "top", cells[RUN], "--metric", cells[METRIC], "--format", "json");
        double self = 0, total = 0;
        struct span rows = span_of(pick(w, top, "self total function")), row, figure[2];
        while (span_next_line(&rows, &row) && span_next(&row, '|', &figure[0]) &&
               span_next(&row, '|', &figure[1])) {
            if (span_is(row, cells[FUNCTION]) || strcmp(cells[FUNCTION], "*") == 0) {
                self += strtod(figure[0].data, NULL);
                total += strtod(figure[1].data, NULL);
            }
        }
        assert_figure(cells[RUN], self, cells[SELF]);
        assert_figure(cells[RUN], total, cells[TOTAL]);
    }
    assert_int_equal(count, 32);
}

static void a_version_1_warehouse_is_sound_and_gives_its_figures(void **state)
{
    struct world *w = *state;
    const char *path = unpack_version(w, 1);
    succeed(w, "verify");
    assert_figures(w);
    assert_string_equal(rows_in(w, path, "SELECT count(DISTINCT format) FROM runs"), "16");
    assert_string_equal(report_rows(w, "id commit taken_at iterations baseline", "runs", "branch=main"),
                        "16|4f2a9c1|2026-11-03T00:00:00Z|10|accepted");
}

static void its_originals_come_back_and_can_be_read_again(void **state)
{
    struct world *w = *state;
    unpack_version(w, 1);
    assert_string_equal(succeed(w, "export", "stacks.csv", "--to", "source"),
                        read_file(w, "fixtures/csv/stacks.csv").data);
    succeed(w, "reimport");
    assert_figures(w);
}

/* A function whose identity changed would start a new history. */
static void todays_imports_share_its_functions_and_nodes(void **state)
{
    struct world *w = *state;
    const char *path = unpack_version(w, 1),
               *counts = "SELECT (SELECT count(*) FROM functions), (SELECT count(*) FROM nodes)";
    const char *before = rows_in(w, path, counts);
    succeed(w, "import", "fixtures/pprof/go-mem.pb.gz", "fixtures/pstats/report-py311.pstats",
            "fixtures/v8/node20.cpuprofile");
    assert_string_equal(rows_in(w, path, counts), before);
}

/* Without comments and blanks, which a release may change. */
static const char *bare_sql(struct world *w, const char *sql)
{
    char *bare = arena_array(&w->arena, strlen(sql) + 1, 1), *end = bare;
    for (bool is_quoted = false; *sql; sql++) {
        is_quoted ^= *sql == '\'';
        if (!is_quoted && sql[0] == '-' && sql[1] == '-')
            sql += strcspn(sql, "\n") - 1;
        else if (is_quoted || !is_blank(*sql))
            *end++ = *sql;
    }
    return bare;
}

/* If this fails, the schema has changed without a migration. SQLite's own tables depend on how it was built.
 */
static void assert_schema_is_todays(struct world *w, const char *path)
{
    const char *names = "SELECT name FROM sqlite_schema WHERE name NOT GLOB 'sqlite_stat*' ORDER BY name",
               *statistics = "SELECT * FROM sqlite_stat1 ORDER BY 1, 2";
    succeed(w, "runs");
    assert_string_equal(rows_in(w, path, names), rows_of(w, names));
    for (struct span rest = span_of(rows_of(w, names)), name; span_next_line(&rest, &name);) {
        const char *sql =
            text_of(w, "SELECT coalesce(sql, '') FROM sqlite_schema WHERE name = '%.*s'", SPAN_SHOWN(name));
        assert_string_equal(bare_sql(w, rows_in(w, path, sql)), bare_sql(w, rows_of(w, sql)));
    }
    assert_string_equal(rows_in(w, path, statistics), rows_of(w, statistics));
}

static void once_opened_each_has_the_tables_indexes_and_views_of_a_new_warehouse(void **state)
{
    for (int version = 1; version <= schema_history.version; version++)
        assert_schema_is_todays(*state, unpack_version(*state, version));
}

/* What make.sh says of the benchmark `server`. */
static void assert_history(struct world *w)
{
    succeed(w, "verify");
    assert_string_equal(report_rows(w, "value changed_by", "settings", "--benchmark=server"), "2|Ann");
    assert_string_equal(report_rows(w, "name total", "runs", "runner=large"), "night-10|13010");
    assert_string_equal(report_rows(w, "commit", "runs", "results-01"), "c01");
    refuse(w, "info", "night-01");
    assert_string_equal(
        report_rows(w, "id metric function commit status note decided_by", "findings", "--benchmark=server"),
        "jwdkxzmk|time|NULL|c09|investigating|A new checksum|Ann\n"
        "jwdkxzmk|samples|parse|c09|investigating|A new checksum|Ann");
}

static void a_version_2_warehouse_gives_its_figures_and_decisions(void **state)
{
    unpack_version(*state, 2);
    assert_figures(*state);
    assert_history(*state);
}

static void a_remote_of_layout_1_gives_its_runs_and_decisions(void **state)
{
    succeed(*state, "pull", "fixtures/warehouse/remote-1");
    assert_history(*state);
}

static void merging_from_it_leaves_it_as_it_is(void **state)
{
    struct world *w = *state;
    const char *old = copy_file(w, unpack_version(w, 1), "old.db"), *new = path_of(w, "new.db");
    struct span before = read_file(w, old);
    succeed(w, "merge", old, "--db", new);
    assert_true(span_equal(before, read_file(w, old)));
    assert_string_equal(rows_in(w, old, "PRAGMA user_version"), "1");
    succeed(w, "runs");
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "PRAGMA user_version"), "2");
    assert_true(strcmp(contents_of(w, new), contents_of(w, path_of(w, "profiles.db"))) == 0);
}

#define OF_THE_CSV " FROM runs WHERE name = 'stacks.csv'"

static void a_migrated_run_has_the_uid_that_importing_it_gives(void **state)
{
    struct world *w = *state;
    const char *path = unpack_version(w, 1), *new = path_of(w, "new.db");
    succeed(w, "runs");
    succeed(w, "import", "fixtures/csv/stacks.csv", "--db", new, "--time",
            rows_in(w, path, "SELECT taken_at" OF_THE_CSV), "--benchmark",
            rows_in(w, path, "SELECT benchmark" OF_THE_CSV));
    assert_string_equal(rows_in(w, new, "SELECT uid FROM runs"), rows_in(w, path, "SELECT uid" OF_THE_CSV));
    assert_string_equal(rows_in(w, path, "SELECT count(DISTINCT uid) = count(*) FROM runs"), "1");
}

static void names_that_version_1_left_mangled_get_todays_keys(void **state)
{
    struct world *w = *state;
    const char *path = unpack_version(w, 1);
    rows_in(w, path,
            "UPDATE functions SET name = iif(id = 1, '__ZN1a1bEv', '_Z1fi@plt'), masked_name = NULL WHERE id "
            "< 3");
    const char *others = "SELECT id, masked_name FROM functions WHERE id >= 3",
               *before = rows_in(w, path, others);
    succeed(w, "runs");
    assert_string_equal(rows_in(w, path, "SELECT key FROM functions WHERE id < 3 ORDER BY id"),
                        "a::b()\nf(int)@plt");
    assert_string_equal(rows_in(w, path, others), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_version_1_warehouse_is_sound_and_gives_its_figures),
        TEST(its_originals_come_back_and_can_be_read_again),
        TEST(todays_imports_share_its_functions_and_nodes),
        TEST(once_opened_each_has_the_tables_indexes_and_views_of_a_new_warehouse),
        TEST(a_version_2_warehouse_gives_its_figures_and_decisions),
        TEST(a_remote_of_layout_1_gives_its_runs_and_decisions),
        TEST(merging_from_it_leaves_it_as_it_is),
        TEST(a_migrated_run_has_the_uid_that_importing_it_gives),
        TEST(names_that_version_1_left_mangled_get_todays_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
