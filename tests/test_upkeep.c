/* tag, rm, prune, merge and reimport. */
#include "tests/support/json_text.h"
#include "tests/support/warehouse.h"

#define TIME "--time", "2026-11-01"

static const char *own(struct world *w)
{
    return path_of(w, "profiles.db");
}

static const char *query(struct world *w, const char *sql)
{
    return rows_in(w, own(w), sql);
}

static const char *run_ids(struct world *w)
{
    return query(w, "SELECT group_concat(id, ' ') FROM (SELECT id FROM runs ORDER BY id)");
}

static const char *shared_rows(struct world *w, const char *path)
{
    return rows_in(w, path,
                   "SELECT (SELECT count(*) FROM functions), (SELECT count(*) FROM nodes), (SELECT count(*) "
                   "FROM stacks), (SELECT count(*) FROM label_sets), (SELECT count(*) FROM metrics)");
}

static void add_run(struct world *w, const char *benchmark, const char *time)
{
    import_as(w, "run.folded", "main;work 7\n", "--benchmark", benchmark, "--time", time);
}

static void tag_sets_removes_and_corrects(void **state)
{
    struct world *w = *state;
    add_run(w, "a", "2026-11-01");
    add_run(w, "a", "2026-11-02");
    succeed(w, "tag", "1..2", "branch=main", "flags=-O2=x", "odd=\xff");
    succeed(w, "tag", "2", "branch=next", "--remove", "flags", "--remove", "odd", "--set-name", "n'1",
            "--set-benchmark", "b", "--set-commit", "abc", "--set-time", "2026-11-03 02:00+01:00");
    assert_string_equal(query(w, "SELECT * FROM run_tags"),
                        "1|branch|main\n1|flags|-O2=x\n1|odd|\\xff\n2|branch|next");
    assert_string_equal(query(w, "SELECT name, benchmark, commit_id, taken_at FROM runs"),
                        "run.folded|a|NULL|2026-11-01T00:00:00Z\nn'1|b|abc|2026-11-03T01:00:00Z");
    succeed(w, "tag", "2", "--set-commit", "");
    assert_string_equal(query(w, "SELECT count(commit_id) FROM runs"), "0");
}

static void a_refused_tag_changes_nothing(void **state)
{
    struct world *w = *state;
    add_run(w, "a", "2026-11-01");
    assert_contains(refuse(w, "tag", "1", "good=1", "bad"), "'bad' is not a tag");
    assert_contains(refuse(w, "tag", "1", "good=1", "--set-time", "soon"), "--set-time");
    assert_contains(refuse(w, "tag", "1", "good=1", "--set-name", ""), "--set-name is empty");
    assert_contains(refuse(w, "tag", "1"), "nothing to change");
    assert_string_equal(query(w, "SELECT count(*) FROM run_tags"), "0");
}

static void removing_every_run_leaves_only_its_edits_and_gives_the_space_back(void **state)
{
    struct world *w = *state;
    for (const char *const *path = sample_profiles; *path; path++)
        succeed(w, "import", *path, "--tag", "k=v");
    size_t before = read_file(w, own(w)).size;
    succeed(w, "rm", "@all");
    struct span tables = span_of(query(w, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT "
                                          "LIKE 'sqlite%' AND name <> 'run_edits'"));
    for (struct span table; span_next_line(&tables, &table);)
        if (strcmp(query(w, text_of(w, "SELECT count(*) FROM %.*s", SPAN_SHOWN(table))), "0") != 0)
            fail_test("%.*s has rows", SPAN_SHOWN(table));
    assert_true(read_file(w, own(w)).size < before);
    assert_string_equal(query(w, "PRAGMA freelist_count"), "0");
    add_run(w, "a", "2026-11-01");
    assert_string_equal(run_ids(w), "17");
}

static void a_large_file_is_rewritten_once_a_tenth_of_it_is_free_or_by_prune_alone(void **state)
{
    struct world *w = *state;
    const char *megabytes =
        "SELECT page_count * page_size / 1000000 FROM pragma_page_count, pragma_page_size";
    for (int day = 1; day <= 4; day++)
        add_run(w, "a", text_of(w, "2026-11-%02d", day));
    query(w, "UPDATE sources SET data = zeroblob(1000000 * iif(run_id = 4, 40, 3))");
    assert_contains(profdb(w, "rm", "1").err, "'profdb prune' alone gives it back");
    assert_string_equal(query(w, megabytes), "49");
    succeed(w, "prune", "--keep-last", "2");
    assert_string_equal(query(w, megabytes), "43");
    succeed(w, "prune", "--keep-last", "1");
    assert_string_equal(query(w, megabytes), "43");
    succeed(w, "prune");
    assert_string_equal(query(w, megabytes), "40");
}

/* A graph's callers have no cost of their own, and so no node. */
static void rm_keeps_the_functions_that_only_call_whether_few_or_many(void **state)
{
    struct world *w = *state;
    for (int count = 3; count <= 300; count *= 100) {
        const char *graph = "events: Ir\nfn=leaf\n1 500\n";
        for (int i = 0; i < count; i++)
            graph = text_of(w, "%sfn=caller%d\ncfn=leaf\ncalls=1 1\n1 1\n", graph, i);
        import_as(w, "graph", graph, NULL);
        const char *before = shared_rows(w, own(w));
        import_as(w, "gone", "leaf;a;b 1\nleaf;a;c 1\nd 1\n", NULL);
        succeed(w, "rm", "gone");
        assert_string_equal(shared_rows(w, own(w)), before);
        succeed(w, "verify");
    }
}

static void rm_spares_baselines_and_a_dry_run_spares_all(void **state)
{
    struct world *w = *state;
    add_run(w, "a", "2026-11-01");
    add_run(w, "a", "2026-11-02");
    add_run(w, "b", "2026-11-03");
    query(w, "UPDATE runs SET is_accepted = 1 WHERE id = 1");
    struct span before = read_file(w, own(w));
    assert_string_equal(report_rows(w, "id", "rm", "1", "2", "3", "--dry-run"), "2\n3");
    succeed(w, "rm", "2", "--show-sql");
    refuse(w, "rm", "latest");
    refuse(w, "rm", "2", "99");
    assert_true(span_equal(before, read_file(w, own(w))));
    assert_contains(profdb(w, "rm", "a@all").err, "spared 1 accepted baseline");
    assert_string_equal(run_ids(w), "1 3");
    succeed(w, "rm", "1", "--force");
    assert_string_equal(run_ids(w), "3");
}

static void prune_removes_what_no_rule_keeps(void **state)
{
    /* 25 January and 1 February 2015 were Sundays. */
    static const char *const times[] = {"2015-01-24", "2015-01-25 23:59", "2015-01-26", "2015-01-31",
                                        "2015-02-01", "2015-02-02",       "2999-01-01"};
    struct world *w = *state;
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        add_run(w, "a", times[i]);
    add_run(w, "b", "2015-01-24");
#define WOULD_GO(...) report_rows(w, "id", "prune", "--dry-run", __VA_ARGS__)
    assert_string_equal(WOULD_GO("--keep-last", "5"), "1\n2");
    assert_string_equal(WOULD_GO("--keep-one-per", "week"), "1\n3\n4");
    assert_string_equal(WOULD_GO("--keep-one-per", "month"), "1\n2\n3\n5");
    assert_string_equal(WOULD_GO("--older-than", "2015-01-26"), "1\n8\n2");
    assert_string_equal(WOULD_GO("--older-than", "6 Months", "--benchmark", "a"), "1\n2\n3\n4\n5\n6");
    assert_string_equal(WOULD_GO("--older-than", "900y"), "");
    assert_string_equal(WOULD_GO("--older-than", "2015-01-31", "--keep-one-per", "week"), "1\n3");
    assert_contains(refuse(w, "prune", "--older-than", "90"), "neither an age nor a date");
    assert_contains(refuse(w, "prune", "--older-than", "6m"), "6mo");
    refuse(w, "prune", "--keep-last", "0");
    refuse(w, "prune", "--originals-only");
    succeed(w, "prune");
    query(w, "UPDATE runs SET is_accepted = 1 WHERE id = 2");
    succeed(w, "prune", "--keep-last", "3");
    assert_string_equal(run_ids(w), "2 5 6 7 8");
    succeed(w, "prune", "--keep-last", "1", "--originals-only");
    assert_string_equal(query(w, "SELECT run_id FROM sources ORDER BY 1"), "2\n7\n8");
    assert_string_equal(run_ids(w), "2 5 6 7 8");
    succeed(w, "verify");
}

static void merging_every_format_equals_importing_it(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other ?#%.db"), *direct = path_of(w, "direct.db");
    size_t count = 0;
    for (; sample_profiles[count]; count++)
        succeed(w, "import", sample_profiles[count], "--db", other, TIME, "--tag", "k=v",
                count % 2 ? "--no-source" : NULL);
    /* The other order, and half of them, so that the ids differ and some rows are shared. */
    for (size_t i = count; i-- > 0;) {
        succeed(w, "import", sample_profiles[i], "--db", direct, TIME, "--tag", "k=v",
                i % 2 ? "--no-source" : NULL);
        if (i % 4 < 2) {
            succeed(w, "import", sample_profiles[i], TIME, "--benchmark", "own");
            succeed(w, "import", sample_profiles[i], TIME, "--benchmark", "own", "--db", direct);
        }
    }
    struct span before = read_file(w, other);
    succeed(w, "merge", other);
    assert_contains(profdb(w, "merge", other, own(w)).err, "0 runs added");
    assert_true(span_equal(before, read_file(w, other)));
    assert_true(strcmp(contents_of(w, own(w)), contents_of(w, direct)) == 0);
    assert_string_equal(shared_rows(w, own(w)), shared_rows(w, direct));
    succeed(w, "verify");
}

static void merge_keeps_lines_whose_function_was_first_seen_elsewhere(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other.db");
    import_as(w, "1", "events: Ir\nfl=/old/m.c\nfn=main\n10 5\nfi=first.h\n3 1\n", TIME);
    import_as(w, "2", "events: Ir\nfl=/new/m.c\nfn=main\n20 6\nfi=second.h\n3 2\n", TIME, "--db", other);
    import_as(w, "3", "events: Ir\nfl=/old/m.c\nfn=main\n10 7\nfi=first.h\n3 3\n", TIME, "--db", other);
    rows_in(w, other, "UPDATE runs SET is_accepted = 1 WHERE id = 2");
    succeed(w, "merge", other);
    assert_string_equal(
        query(w, "SELECT run_id, file, line, value FROM sample_values JOIN stack_frames USING (run_id, "
                 "stack_id) ORDER BY 1, 3"),
        "1|first.h|3|1\n1|/old/m.c|10|5\n2|second.h|3|2\n2|/new/m.c|20|6\n3|first.h|3|3\n3|/old/m.c|10|7");
    assert_string_equal(query(w, "SELECT id FROM runs WHERE is_accepted"), "3");
}

/* Three frames of one function, at the lines first, first + 1 and first + 2, take turns down to the depth. */
static const char *deep_profile(struct world *w, int first, int depth)
{
    struct buffer json = {0};
    buffer_add_text(&json, "{'shared':{'frames':[");
    for (int i = 0; i < 3; i++)
        buffer_format(&json, "%s{'name':'f','line':%d}", i ? "," : "", first + i);
    buffer_add_text(&json, "]},'profiles':[{'unit':'none','weights':[1],'samples':[[0");
    for (int level = 1; level < depth; level++)
        buffer_format(&json, ",%d", level % 3);
    const char *text = json_text(w, "%s]]}]}", buffer_text(&json));
    buffer_free(&json);
    return text;
}

static void merge_rewrites_the_lines_of_a_deep_stack_as_an_import_would(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other.db"), *direct = path_of(w, "direct.db");
    import_as(w, "old", deep_profile(w, 10, 15000), NULL);
    import_as(w, "new", deep_profile(w, 20, 20000), "--db", other);
    succeed(w, "import", path_of(w, "old"), "--db", direct);
    succeed(w, "import", path_of(w, "new"), "--db", direct);
    succeed(w, "merge", other);
    const char *stacks = "SELECT lines FROM stacks ORDER BY id";
    assert_true(strcmp(query(w, stacks), rows_in(w, direct, stacks)) == 0);
    assert_string_equal(query(w, "SELECT substr(lines, 1, 6), substr(lines, -9) FROM stacks WHERE id = 2"),
                        "21,,,,|,22,21,20");
}

static void merge_takes_nothing_from_a_damaged_warehouse(void **state)
{
    struct world *w = *state;
    const char *other = path_of(w, "other.db");
    assert_contains(refuse(w, "merge", other), "other.db");
    assert_contains(refuse(w, "runs"), "there is no warehouse");
    add_run(w, "a", "2026-11-01");
    import_as(w, "b.folded", "x;y;z 1\n", "--db", other);
    rows_in(w, other, "UPDATE nodes SET parent_id = 3 WHERE id = 1");
    assert_contains(refuse(w, "merge", other), "other.db: this warehouse is damaged");
    assert_contains(refuse(w, "merge", path_of(w, "b.folded")), "b.folded");
    assert_string_equal(run_ids(w), "1");
}

static void reimport_restores_the_figures_and_keeps_all_else(void **state)
{
    struct world *w = *state;
    for (const char *const *path = sample_profiles; *path; path++)
        succeed(w, "import", *path, "--merge-threads");
    succeed(w, "import", write_file(w, "1", span_of("caf\xe9;a1 2\n")),
            write_file(w, "2", span_of("caf\xe9;a2 3\n")), "--combine", "--from", "folded", "--encoding",
            "latin1", "--value", "time:ms", "--rename", "a\\d=b", "--rename", "^b=\"c\"", "--strict",
            "--iterations", "4", "--commit", "abc", "--tag", "k=v");
    succeed(w, "tag", "17", "--set-name", "renamed", "--set-time", "2001-01-01");
    query(w, "UPDATE runs SET is_accepted = 1 WHERE id = 17");
    const char *before = contents_of(w, own(w)), *ids = run_ids(w), *shared = shared_rows(w, own(w));
    query(w, "UPDATE function_costs SET self = 0; DELETE FROM samples");
    assert_contains(profdb(w, "reimport").err, "17 runs read again");
    assert_true(strcmp(contents_of(w, own(w)), before) == 0);
    assert_string_equal(run_ids(w), ids);
    assert_string_equal(shared_rows(w, own(w)), shared);
    succeed(w, "verify");
}

static void reimport_leaves_a_run_that_it_cannot_read(void **state)
{
    struct world *w = *state;
    add_run(w, "a", "2026-11-01");
    add_run(w, "a", "2026-11-02");
    add_run(w, "a", "2026-11-03");
    query(w, "DELETE FROM sources WHERE run_id = 1; UPDATE sources SET data = x'00' WHERE run_id = 2");
    const char *before = contents_of(w, own(w)), *messages = refuse(w, "reimport");
    assert_contains(messages, "run 2 stays as it was");
    assert_contains(messages, "skipped 1 run with no original\n1 run read again");
    assert_string_equal(contents_of(w, own(w)), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tag_sets_removes_and_corrects),
        TEST(a_refused_tag_changes_nothing),
        TEST(removing_every_run_leaves_only_its_edits_and_gives_the_space_back),
        TEST(a_large_file_is_rewritten_once_a_tenth_of_it_is_free_or_by_prune_alone),
        TEST(rm_keeps_the_functions_that_only_call_whether_few_or_many),
        TEST(rm_spares_baselines_and_a_dry_run_spares_all),
        TEST(prune_removes_what_no_rule_keeps),
        TEST(merging_every_format_equals_importing_it),
        TEST(merge_keeps_lines_whose_function_was_first_seen_elsewhere),
        TEST(merge_rewrites_the_lines_of_a_deep_stack_as_an_import_would),
        TEST(merge_takes_nothing_from_a_damaged_warehouse),
        TEST(reimport_restores_the_figures_and_keeps_all_else),
        TEST(reimport_leaves_a_run_that_it_cannot_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
