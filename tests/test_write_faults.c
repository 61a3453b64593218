/* A write fails or the process dies, at every point at which SQLite changes a file. */
#include "schema/migrations.h"
#include "schema/warehouse.h"
#include "tests/support/faults.h"

#include <sys/wait.h>
#include <unistd.h>

static void an_import_of_any_format_survives_a_failed_write(void **state)
{
    struct world *w = *state;
    import_as(w, "first.folded", "main;work 7\n", NULL);
    for (const char *const *path = sample_profiles; *path; path++)
        sweep_faults(w, FAULT_WRITE, "import", *path);
}

static void a_run_that_is_synced_on_the_way_survives_a_failed_write_and_a_kill(void **state)
{
    struct world *w = *state;
    struct buffer deep = {0};
    for (int i = 0; i < 7000; i++)
        buffer_add_text(&deep, "f;");
    buffer_add_text(&deep, "g 1\n");
    const char *path = write_file(w, "deep.folded", buffer_span(&deep));
    buffer_free(&deep);
    import_as(w, "first.folded", "main;work 7\n", NULL);
    sweep_faults(w, FAULT_WRITE, "import", path);
    sweep_faults(w, FAULT_KILL, "import", path);
}

static void a_failed_flush_gets_the_remedy_for_its_cause(void **state)
{
    struct world *w = *state;
    assert_true(sql_check_status(w->db, SQLITE_OK, &w->err));
    assert_false(sql_check_status(w->db, SQLITE_IOERR_FSYNC, &w->err));
    assert_contains(w->err.hint, "free space");
    assert_false(sql_check_status(w->db, SQLITE_BUSY, &w->err));
    assert_contains(w->err.hint, "another program holds the warehouse");
    assert_false(sql_check_status(w->db, SQLITE_NOMEM, &w->err));
    assert_contains(w->err.message, "memory");
}

static void every_change_survives_a_failed_write(void **state)
{
    sweep_upkeep(*state, FAULT_WRITE);
}

static void every_change_survives_a_full_disk(void **state)
{
    sweep_upkeep(*state, FAULT_FULL_DISK);
}

static void prune_works_with_little_room_and_rm_stays_all_or_none(void **state)
{
    struct world *w = *state;
    succeed(w, "import", "fixtures/nightly");
    fault_leave_room((int64_t)read_file(w, path_of(w, "profiles.db")).size / 8);
    assert_contains(refuse(w, "rm", "1..22"), "full");
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "SELECT count(*) FROM runs"), "24");
    profdb(w, "prune", "--keep-last", "2");
    fault_leave_room(0);
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), "SELECT id FROM runs ORDER BY id"), "23\n24");
    succeed(w, "verify");
}

static void every_change_survives_a_kill(void **state)
{
    sweep_upkeep(*state, FAULT_KILL);
}

static void every_change_survives_ctrl_c(void **state)
{
    sweep_upkeep(*state, FAULT_CTRL_C);
}

static void a_pull_survives_a_failed_write(void **state)
{
    sweep_sharing(*state, FAULT_WRITE);
}

static void a_pull_survives_a_kill(void **state)
{
    sweep_sharing(*state, FAULT_KILL);
}

/* Whether the process died before the action's end. */
static bool is_killed(struct world *w, int64_t n, bool (*action)(struct world *w))
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        fault_arm(FAULT_KILL, n);
        _exit(!action(w));
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) || WEXITSTATUS(status) == 0);
    return WIFSIGNALED(status);
}

static bool import_first(struct world *w)
{
    return profdb(w, "import", path_of(w, "first.folded")).status == 0;
}

static void the_import_after_a_killed_first_one_just_works(void **state)
{
    struct world *w = *state;
    int64_t n = 1;
    write_file(w, "first.folded", span_of("main;work 7\n"));
    for (; is_killed(w, n, import_first); n++) {
        assert_true(import_first(w));
        succeed(w, "verify");
        assert_string_equal(report_rows(w, "id total", "runs"), "1|7");
        unlink(path_of(w, "profiles.db"));
    }
    assert_true(n > 20);
}

/* Two steps beyond today's schema, whatever its version. */
static bool migrate_with(struct world *w, const char *last_step)
{
    const char *const **steps = arena_array(&w->arena, (size_t)schema_history.version + 1, sizeof *steps);
    steps[schema_history.version - 1] =
        (const char *[]){"ALTER TABLE runs ADD COLUMN steps", "UPDATE runs SET steps = 'one'", NULL};
    steps[schema_history.version] = (const char *[]){last_step, NULL};
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path_of(w, "profiles.db"), &db), SQLITE_OK);
    bool ok = schema_bring_up_to_date(db, &(struct schema_history){schema_history.version + 2, NULL, steps},
                                      &w->err);
    sqlite3_close(db);
    return ok;
}

static bool migrate(struct world *w)
{
    return migrate_with(w, "UPDATE runs SET steps = steps || ' two'; UPDATE samples SET value = value * 2");
}

static void assert_migrated_once(struct world *w)
{
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"),
                                "SELECT steps, value, user_version FROM runs, samples, pragma_user_version"),
                        text_of(w, "one two|14|%d", schema_history.version + 2));
}

static void migrations_run_in_order_and_once(void **state)
{
    struct world *w = *state;
    import_as(w, "first.folded", "main;work 7\n", NULL);
    struct span before = read_file(w, path_of(w, "profiles.db"));
    assert_false(migrate_with(w, "UPDATE no_such_table SET x = 1"));
    assert_true(span_equal(read_file(w, path_of(w, "profiles.db")), before));
    assert_true(migrate(w));
    assert_true(migrate(w));
    assert_migrated_once(w);
}

static void an_interrupted_migration_leaves_the_old_version(void **state)
{
    struct world *w = *state;
    import_as(w, "first.folded", "main;work 7\n", NULL);
    struct span before = read_file(w, path_of(w, "profiles.db"));
    for (enum fault_kind kind = FAULT_WRITE; kind <= FAULT_KILL; kind++) {
        int64_t n = 1;
        for (;; n++) {
            write_file(w, "profiles.db", before);
            fault_arm(kind, kind == FAULT_KILL ? 0 : n);
            bool is_interrupted = kind == FAULT_KILL ? is_killed(w, n, migrate) : !migrate(w);
            if (!fault_disarm() && !is_interrupted)
                break;
            if (is_interrupted)
                succeed(w, "verify");
            assert_true(migrate(w));
            assert_migrated_once(w);
        }
        assert_true(n > 10);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_import_of_any_format_survives_a_failed_write),
        TEST(a_run_that_is_synced_on_the_way_survives_a_failed_write_and_a_kill),
        TEST(a_failed_flush_gets_the_remedy_for_its_cause),
        TEST(every_change_survives_a_failed_write),
        TEST(every_change_survives_a_full_disk),
        TEST(prune_works_with_little_room_and_rm_stays_all_or_none),
        TEST(every_change_survives_a_kill),
        TEST(every_change_survives_ctrl_c),
        TEST(a_pull_survives_a_failed_write),
        TEST(a_pull_survives_a_kill),
        TEST(the_import_after_a_killed_first_one_just_works),
        TEST(migrations_run_in_order_and_once),
        TEST(an_interrupted_migration_leaves_the_old_version),
    };
    faults_install();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%lld faults injected\n", (long long)faults_injected());
    return failed;
}
