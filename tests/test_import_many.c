/* An import of several files parses ahead and remembers ids. Neither shows in what is stored. */
#include "tests/support/warehouse.h"

#include "ingest/read.h"
#include "tests/support/store.h"

#define NIGHT(number) "fixtures/nightly/night-" #number ".pb.gz"

static void files_imported_together_give_the_rows_that_they_give_one_by_one(void **state)
{
    struct world *w = *state;
    const char *apart = path_of(w, "apart.db");
    const char *const tables[] = {"functions", "nodes", "stacks", "samples", "run_functions", "run_modules"};
    succeed(w, "import", NIGHT(01));
    succeed(w, "import", NIGHT(02), NIGHT(20), NIGHT(21));
    for (const char *const *path = (const char *const[]){NIGHT(01), NIGHT(02), NIGHT(20), NIGHT(21), NULL};
         *path; path++)
        succeed(w, "import", *path, "--db", apart);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const char *sql = text_of(w, "SELECT * FROM %s", tables[i]);
        assert_string_equal(rows_in(w, path_of(w, "profiles.db"), sql), rows_in(w, apart, sql));
    }
}

static void files_are_added_and_reported_in_order_around_a_bad_one(void **state)
{
    struct world *w = *state;
    struct outcome outcome =
        profdb(w, "import", write_file(w, "c", span_of("main;c 1\n")), write_file(w, "bad", span_of("")),
               write_file(w, "a", span_of("main;a 2\n")));
    assert_int_equal(outcome.status, 2);
    const char *first = strstr(outcome.err, "run 1 of"), *bad = strstr(outcome.err, "bad: the file is empty");
    assert_true(first && bad && first < bad && strstr(bad, "run 2 of"));
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "SELECT id, name FROM runs ORDER BY id"),
                        "1|c\n2|a");
}

static void a_graph_whose_sums_overflow_costs_no_other_file(void **state)
{
    struct world *w = *state;
    const char *graph = "events: Ir\nfn=a\n1 1\ncfn=b\ncalls=1 1\n1 9000000000000000000\n"
                        "cfn=c\ncalls=1 1\n1 9000000000000000000\n";
    struct outcome outcome =
        profdb(w, "import", write_file(w, "c", span_of("main;c 1\n")), write_file(w, "graph", span_of(graph)),
               write_file(w, "a", span_of("main;a 2\n")));
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "64 bits");
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "SELECT name FROM runs ORDER BY id"), "c\na");
}

static void store_text(struct world *w, const char *text, struct known_rows *known)
{
    struct origin origin = {"text", -1, span_of(text)};
    struct profile *profile;
    int64_t run;
    assert_true(
        profile_read(&(struct read_request){&(struct read_options){0}, &origin, 1}, &profile, &w->err));
    assert_true(store_once(w->db, profile, &(struct run_spec){"default"}, known, &run, &(bool){0}, &w->err));
    profile_free(profile);
}

static void ids_are_forgotten_once_another_process_has_written(void **state)
{
    struct world *w = *state;
    struct known_rows known = {0};
    import_as(w, "first", "start 1\n", "--name", "first");
    use_warehouse(w);
    store_text(w, "main;work 1\n", &known);
    rows_in(w, path_of(w, "profiles.db"), "DELETE FROM nodes WHERE id > 1");
    rows_in(w, path_of(w, "profiles.db"), "DELETE FROM functions WHERE id > 1");
    store_text(w, "main;work 2\n", &known);
    known_forget(&known);
    assert_rows(w, "SELECT path, total FROM call_tree WHERE run_id = 3", "main|2\nmain;work|2");
}

static void a_run_counts_its_distinct_frames(void **state)
{
    struct world *w = *state;
    import_text(
        w, "a (m.py:1);b (m.py:5) 1\na (m.py:2);b (m.py:5) 1\na (m.py:1);b (m.py:5);b (m.py:6) 1\nc;c 1\n");
    import_file(w, NIGHT(01));
    import_file(w, NIGHT(02));
    /* a:1, a:2, b:5, b:6 and c. */
    assert_rows(w, "SELECT value FROM run_facts WHERE run_id = 1 AND key = 'frames'", "5");
    assert_rows(w, "SELECT value FROM run_facts WHERE run_id = 3 AND key = 'frames'",
                rows_of(w, "SELECT count(*) FROM (SELECT DISTINCT function_id, file, line FROM stack_frames "
                           "WHERE run_id = 3)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(files_imported_together_give_the_rows_that_they_give_one_by_one),
        TEST(files_are_added_and_reported_in_order_around_a_bad_one),
        TEST(a_graph_whose_sums_overflow_costs_no_other_file),
        TEST(ids_are_forgotten_once_another_process_has_written),
        TEST(a_run_counts_its_distinct_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
