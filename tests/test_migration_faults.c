/* The migration of a real version 1 warehouse is stopped at every point at which SQLite changes a file. */
#include "tests/support/faults.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Says whether the fault struck. */
static bool migrate_with_fault(struct world *w, enum fault_kind kind, int64_t n)
{
    if (kind != FAULT_KILL) {
        fault_arm(kind, n);
        struct outcome outcome = profdb(w, "runs");
        bool has_struck = fault_disarm();
        if (outcome.status)
            assert_contains(expect_refusal(outcome), "disk");
        assert_true(has_struck || !outcome.status);
        return has_struck;
    }
    int status;
    pid_t child = fork();
    if (child == 0) {
        fault_arm(kind, n);
        _exit(profdb(w, "runs").status);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 0);
    return WIFSIGNALED(status);
}

static const char *migrated_state(struct world *w, const char *path)
{
    succeed(w, "verify");
    return text_of(w, "%s%s%s", contents_of(w, path), rows_in(w, path, "SELECT id, uid FROM runs"),
                   rows_in(w, path, "SELECT sql FROM sqlite_schema"));
}

/* What a fault leaves is given both to plain SQLite, which stands for release 1.0.0, and to profdb. */
static void sweep_migration(struct world *w, enum fault_kind kind)
{
    const char *path = unpack_version(w, 1), *journal = path_of(w, "profiles.db-journal");
    struct span old = read_file(w, path);
    const char *expected = migrated_state(w, path), *runs = succeed(w, "runs");
    int64_t n = 0, undone = 0;
    for (bool has_struck = true; has_struck;) {
        struct world attempt = *w;
        attempt.arena = (struct arena){0};
        write_file(&attempt, "profiles.db", old);
        has_struck = migrate_with_fault(&attempt, kind, ++n);
        const char *copy = copy_file(&attempt, path, "copy.db");
        if (access(journal, F_OK) == 0)
            copy_file(&attempt, journal, "copy.db-journal");
        bool is_undone = strcmp(rows_in(&attempt, copy, "PRAGMA user_version"), "1") == 0;
        if (is_undone ? !span_equal(read_file(&attempt, copy), old)
                      : strcmp(migrated_state(&attempt, path), expected) != 0)
            fail_test("fault %lld: the migration is half done", (long long)n);
        assert_string_equal(succeed(&attempt, "runs"), runs);
        undone += is_undone;
        unlink(path_of(&attempt, "copy.db-journal"));
        unlink(journal);
        arena_free(&attempt.arena);
    }
    print_message("%lld faults, %lld of which left version 1\n", (long long)n - 1, (long long)undone);
    assert_in_range(undone, 20, n - 1);
}

static void the_migration_survives_a_kill(void **state)
{
    sweep_migration(*state, FAULT_KILL);
}

static void the_migration_survives_a_full_disk(void **state)
{
    sweep_migration(*state, FAULT_FULL_DISK);
}

static void the_migration_survives_a_failed_write(void **state)
{
    sweep_migration(*state, FAULT_WRITE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_migration_survives_a_kill),
        TEST(the_migration_survives_a_full_disk),
        TEST(the_migration_survives_a_failed_write),
    };
    faults_install();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
