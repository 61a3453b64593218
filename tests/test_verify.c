#include "tests/support/warehouse.h"

#include <stdlib.h>

static const char *make_warehouse(struct world *w)
{
    import_as(w, "a.folded", "main;f;g;f;g 5\nmain;f 2\nidle 1\n", "--tag", "k=v");
    succeed(w, "import", "fixtures/cube/heat-base.cube.gz");
    import_as(w, "c.callgrind",
              "events: Ir\nfl=m.c\nfn=main\n1 5\nfi=inline.h\n2 1\ncfn=a\ncalls=1 1\n2 7\nfn=a\n1 7\n", NULL);
    succeed(w, "import", "--combine", write_file(w, "d1.folded", span_of("main;x 0.1\n")),
            write_file(w, "d2.folded", span_of("main;y 0.2\n")));
    return path_of(w, "profiles.db");
}

static void a_warehouse_with_every_format_is_sound(void **state)
{
    struct world *w = *state;
    for (const char *const *path = sample_profiles; *path; path++)
        succeed(w, "import", *path);
    assert_contains(succeed(w, "verify"), "is sound");
}

static void each_kind_of_damage_is_reported(void **state)
{
    static const struct {
        const char *damage, *problem;
    } cases[] = {
        {"DELETE FROM functions WHERE name = 'idle'", "a row of nodes refers to a missing row of functions"},
        {"DELETE FROM runs WHERE id = 1", "a row of run_tags refers to a missing row of runs"},
        {"DELETE FROM stacks WHERE id = 1",
         "1|references|a sample has a stack, thread or cnode that is missing"},
        {"DELETE FROM threads", "2|references|a sample has a stack, thread"},
        {"UPDATE samples SET cnode_id = 9999 WHERE run_id = 2", "2|references|a sample has a stack, thread"},
        {"UPDATE calls SET file_id = 99 WHERE run_id = 3",
         "3|references|a call is in a file that is missing"},
        {"UPDATE calls SET metric_id = 99 WHERE run_id = 3", "3|references|costs are stored for a metric"},
        {"UPDATE stacks SET lines = '1@99,' WHERE lines LIKE '%@%'", "a stack's lines"},
        {"UPDATE stacks SET lines = '1,2,3,4,5,6,7,' WHERE id = 1", "a stack's lines"},
        {"UPDATE stacks SET lines = '\"@,' WHERE id = 1", "a stack's lines"},
        {"UPDATE nodes SET parent_id = id WHERE id = 1", "not below a root"},
        {"UPDATE nodes SET level = 7 WHERE level = 4", "not below a root"},
        {"UPDATE nodes SET outer_level = -1", "outer_level or first_edge"},
        {"UPDATE nodes SET first_edge = 1", "outer_level or first_edge"},
        {"INSERT INTO nodes SELECT NULL, parent_id, function_id, 0, -1, 1, NULL FROM nodes WHERE id = 1",
         "two nodes"},
        {"UPDATE cnodes SET parent_id = id WHERE position = 2", "2|tree|a cnode does not follow its parent"},
        {"UPDATE run_metrics SET is_default = 0 WHERE run_id = 3",
         "3|runs|the run does not have one default metric"},
        {"UPDATE runs SET taken_at = 'Monday' WHERE id = 2", "2|runs|the run's time"},
        {"UPDATE run_edits SET value = substr(value, 2)", "NULL|runs|the record of an import"},
        {"UPDATE run_metrics SET total = total + 1 WHERE run_id = 1", "1|costs|samples: the run's total"},
        {"UPDATE samples SET value = value * 1.001 WHERE run_id = 4", "4|costs|samples: the run's total"},
        {"UPDATE chain_costs SET self = 3 WHERE run_id = 1 AND self = 2", "1|costs|samples: a node's cost"},
        {"UPDATE chain_costs SET total = 6 WHERE run_id = 1 AND total = 5", "a node's cost"},
        {"DELETE FROM chain_costs WHERE run_id = 1 AND self = 1", "a node's cost"},
        {"UPDATE chain_costs SET above = 1 WHERE run_id = 1 AND self = 1", "a node's cost"},
        {"UPDATE chain_costs SET above = 99 WHERE run_id = 1 AND self = 1", "a node's cost"},
        {"UPDATE chain_costs SET total = 'x' WHERE run_id = 1 AND self = 1", "a node's cost"},
        {"UPDATE stacks SET node_id = 9999 WHERE id = 1", "a stack is at no node"},
        {"UPDATE samples SET label_set_id = 9 WHERE run_id = 1", "1|references|a sample has"},
        {"UPDATE calls SET callee_id = 9999 WHERE run_id = 3",
         "3|references|a cost is of a function that is missing"},
        {"UPDATE run_outlines SET costs = x'' WHERE run_id = 1", "1|costs|samples: the run's outline"},
        {"UPDATE cnode_costs SET total = total + 1", "a cnode's cost"},
        {"UPDATE function_costs SET total = 12 WHERE run_id = 1 AND self = 2",
         "1|costs|samples: a function's cost"},
        {"UPDATE function_costs SET self = 8 WHERE run_id = 3 AND self = 7", "3|costs|Ir: a function's cost"},
        {"UPDATE calls SET cost = 10 WHERE run_id = 1 AND cost = 5", "1|costs|samples: a call's cost"},
        {"UPDATE sources SET data = substr(data, 1, length(data) - 5) WHERE run_id = 1",
         "1|originals|an original file"},
        {"UPDATE sources SET data = zeroblob(size) WHERE run_id = 2", "2|originals|an original file"},
        {"DELETE FROM sources WHERE part = 2", "4|originals|the original files are not those"},
        {"PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '(name)', '(format)') "
         "WHERE name = 'runs_by_name'",
         "NULL|file|row 1 missing from index runs_by_name"},
    };
    struct world *w = *state;
    const char *sound = make_warehouse(w);
    assert_string_equal(report_rows(w, "problem", "verify"), "");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *damaged = copy_file(w, sound, "damaged.db");
        rows_in(w, damaged, cases[i].damage);
        struct outcome outcome = profdb(w, "verify", "--db", damaged, "--format", "json");
        if (outcome.status != 2)
            fail_test("not noticed: %s", cases[i].damage);
        expect_refusal(outcome);
        assert_contains(pick(w, outcome.out, "run check problem"), cases[i].problem);
    }
}

static void a_file_that_is_cut_off_is_reported(void **state)
{
    struct world *w = *state;
    struct span whole = read_file(w, make_warehouse(w));
    assert_contains(refuse(w, "verify", "--db", write_file(w, "cut.db", span_head(whole, whole.size / 2))),
                    "cut.db");
}

static void a_merge_names_the_file_that_is_damaged(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "main;f 2\n", NULL);
    const char *path = path_of(w, "profiles.db");
    size_t page = strtoul(rows_in(w, path,
                                  "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size"
                                  " WHERE name = 'runs'"),
                          NULL, 10);
    struct buffer bytes = {0};
    buffer_add(&bytes, read_file(w, path));
    if (bytes.data)
        bytes.data[page] = 0; /* A page's first byte is its kind, and 0 is none. */
    const char *damaged = write_file(w, "damaged.db", buffer_span(&bytes));
    buffer_free(&bytes);
    assert_contains(refuse(w, "merge", damaged), "damaged.db");
}

/* One refers to a run that is gone, and the other to a column that SQLite refuses as a key. */
static void a_users_own_tables_are_no_damage(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "main;f 2\n", NULL);
    const char *path = path_of(w, "profiles.db"), *backup = path_of(w, "backup.db");
    rows_in(w, path,
            "CREATE TABLE notes (run_id REFERENCES runs); INSERT INTO notes VALUES (7);"
            "CREATE TABLE owners (name REFERENCES runs (name))");
    assert_contains(succeed(w, "verify"), "is sound");
    succeed(w, "merge", path, "--db", backup);
    assert_string_equal(rows_in(w, backup, "SELECT name FROM runs"), "a.folded");
}

static void the_references_of_every_table_are_checked(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "main;f 2\n", NULL);
    const char *script = succeed(w, "verify", "--show-sql");
    struct span names = span_of(rows_in(
        w, path_of(w, "profiles.db"),
        "SELECT DISTINCT quote(t.name) FROM sqlite_schema t, pragma_foreign_key_list(t.name)"
        " WHERE t.name NOT IN ('nodes', 'stacks', 'samples', 'chain_costs', 'function_costs', 'calls')"
        " UNION ALL SELECT ''"));
    assert_contains(names.data, "'run_tags'");
    for (struct span name; span_split(names, "\n", &name, &names);)
        assert_contains(script, text_of(w, "%.*s", (int)name.size, name.data));
}

/* Walking up from each sample would take 200 million steps here. */
static void a_deep_stack_with_a_sample_at_every_level_is_verified(void **state)
{
    struct world *w = *state;
    struct buffer json = {0};
    enum { DEPTH = 20000 };
    buffer_add_text(&json, "{\"startTime\":0,\"endTime\":1,\"nodes\":[");
    for (int id = 1; id <= DEPTH; id++)
        buffer_format(
            &json, "%s{\"id\":%d,\"callFrame\":{\"functionName\":\"f%d\"},\"hitCount\":1,\"children\":[%s]}",
            id > 1 ? "," : "", id, id % 3, id < DEPTH ? text_of(w, "%d", id + 1) : "");
    buffer_add_text(&json, "]}");
    import_as(w, "deep.cpuprofile", buffer_text(&json), NULL);
    buffer_free(&json);
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "SELECT count(*) >= 19999 FROM stacks"), "1");
    succeed(w, "verify");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_warehouse_with_every_format_is_sound),
        TEST(each_kind_of_damage_is_reported),
        TEST(a_file_that_is_cut_off_is_reported),
        TEST(a_merge_names_the_file_that_is_damaged),
        TEST(a_users_own_tables_are_no_damage),
        TEST(the_references_of_every_table_are_checked),
        TEST(a_deep_stack_with_a_sample_at_every_level_is_verified),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
