/* The program itself, among limits, other processes, permissions and files that others have made. */
#include "schema/migrations.h"
#include "tests/support/warehouse.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, MOST_CPU_SECONDS = 30 /* Only what would never end gets that far. */ };

struct launch {
    int out, err;     /* 0 for the files "out" and "err" */
    rlim_t file_size; /* 0 for no limit */
};

#define start(w, how, ...) start_words(w, how, (const char *const[]){"profdb", __VA_ARGS__, NULL})
static pid_t start_words(struct world *w, struct launch how, const char *const *words)
{
    const char *program = getenv("PROFDB_PROGRAM");
    pid_t child = fork();
    assert_true(child >= 0);
    if (child)
        return child;
    dup2(how.out ? how.out : creat(path_of(w, "out"), 0666), STDOUT_FILENO);
    dup2(how.err ? how.err : creat(path_of(w, "err"), 0666), STDERR_FILENO);
    setenv("PROFDB", path_of(w, "profiles.db"), 1);
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
    if (how.file_size)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){how.file_size, how.file_size});
    execv(program ? program : "build/profdb", (char *const *)words);
    _exit(127);
}

/* As a shell gives it. */
static int status_of(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static const char *messages(struct world *w)
{
    return read_file(w, path_of(w, "err")).data;
}

/* Its total is `count`. */
static const char *wide_profile(struct world *w, int count)
{
    struct buffer text = {0};
    for (int i = 0; i < count; i++)
        buffer_format(&text, "main;work%d 1\n", i);
    const char *path = write_file(w, text_of(w, "wide%d.folded", count), buffer_span(&text));
    buffer_free(&text);
    return path;
}

static void an_import_past_the_limit_on_file_size_adds_nothing(void **state)
{
    struct world *w = *state;
    succeed(w, "import", wide_profile(w, 7));
    struct launch how = {.file_size = read_file(w, path_of(w, "profiles.db")).size + 10000};
    assert_int_equal(status_of(start(w, how, "import", wide_profile(w, 3000))), 2);
    assert_contains(messages(w), "limit on file size");
    succeed(w, "verify");
    assert_string_equal(report_rows(w, "total", "runs"), "7");
}

static void output_that_does_not_fit_leaves_the_old_file(void **state)
{
    struct world *w = *state;
    const char *profile = wide_profile(w, 3000), *old = write_file(w, "top.csv", span_of("good"));
    glob_t left;
    assert_int_equal(status_of(start(w, ((struct launch){.file_size = 10000}), "top", profile, "-o", old)),
                     2);
    assert_contains(messages(w), "top.csv: cannot write");
    assert_string_equal(read_file(w, old).data, "good");
    assert_int_equal(glob(path_of(w, "top.csv?*"), 0, NULL, &left), GLOB_NOMATCH);
    globfree(&left);
}

static void output_to_a_full_disk_is_an_error(void **state)
{
    struct world *w = *state;
    struct launch how = {.out = open("/dev/full", O_WRONLY | O_CLOEXEC)};
    assert_true(how.out > 0);
    assert_int_equal(status_of(start(w, how, "top", wide_profile(w, 7))), 2);
    assert_contains(messages(w), "No space left");
    close(how.out);
}

static void a_closed_pipe_ends_the_program_quietly(void **state)
{
    struct world *w = *state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(status_of(start(w, ((struct launch){.out = ends[1]}), "top", wide_profile(w, 3000),
                                     "--format", "csv")),
                     128 + SIGPIPE);
    assert_string_equal(messages(w), "");
    close(ends[1]);
}

/* The reader is stuck on a full pipe, as behind a pager, until the import and the removal have ended. */
static void a_paused_reader_holds_up_no_writer_and_sees_the_runs_as_they_were(void **state)
{
    struct world *w = *state;
    enum { STACKS = 30000 };
    int ends[2], lines = 0;
    succeed(w, "import", wide_profile(w, STACKS));
    assert_int_equal(pipe(ends), 0);
    pid_t reader = start(w, ((struct launch){.out = ends[1]}), "sql", "--format", "csv",
                         "SELECT name, self FROM functions f CROSS JOIN function_costs ON function_id = f.id "
                         "AND (run_id, metric_id) = (1, 1) WHERE self");
    close(ends[1]);
    FILE *pager = fdopen(ends[0], "r");
    assert_int_equal(fgetc(pager), 'n');
    alarm(600);
    succeed(w, "import", wide_profile(w, 7));
    succeed(w, "rm", "1");
    alarm(0);
    for (int c; (c = fgetc(pager)) != EOF;)
        lines += c == '\n';
    fclose(pager);
    assert_int_equal(status_of(reader), 0);
    assert_int_equal(lines, 1 + STACKS);
    assert_string_equal(report_rows(w, "total", "runs"), "7");
}

static void sixteen_imports_create_one_warehouse_while_it_is_read(void **state)
{
    enum { WRITERS = 16 };
    struct world *w = *state;
    pid_t writers[WRITERS];
    for (int i = 0; i < WRITERS; i++)
        writers[i] = start(w, (struct launch){0}, "import", wide_profile(w, 100 * (i + 1)));
    for (int i = 0; i < WRITERS; i++) {
        struct outcome read = profdb(w, "verify");
        if (i > 0 ||
            !(strstr(read.err, "there is no warehouse") || strstr(read.err, "the warehouse is empty")))
            expect_success(read);
        assert_int_equal(status_of(writers[i]), 0);
    }
    succeed(w, "verify");
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"),
                                "SELECT count(*), sum(total), (SELECT count(*) FROM nodes) FROM run_metrics"),
                        "16|13600|1601");
}

static void a_writer_waits_its_turn_and_says_so(void **state)
{
    struct world *w = *state;
    int ends[2];
    char line[512] = "";
    succeed(w, "import", wide_profile(w, 7));
    use_warehouse(w);
    rows_of(w, "BEGIN IMMEDIATE");
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pid_t writer = start(w, ((struct launch){.err = ends[1]}), "import", wide_profile(w, 8));
    close(ends[1]);
    FILE *said = fdopen(ends[0], "r");
    assert_non_null(fgets(line, sizeof line, said));
    rows_of(w, "COMMIT");
    assert_int_equal(status_of(writer), 0);
    fclose(said);
    assert_contains(line, "waiting for another program");
    assert_rows(w, "SELECT count(*) FROM runs", "2");
}

static void a_read_only_warehouse_in_a_read_only_directory_is_queried(void **state)
{
    struct world *w = *state;
    const char *profile = wide_profile(w, 7);
    succeed(w, "import", profile);
    assert_int_equal(
        chmod(path_of(w, "profiles.db"), 0444) | chmod(profile, 0444) | chmod(w->directory, 0555), 0);
    pid_t child = fork();
    if (child == 0) {
        /* Permissions do not bind root. */
        if (geteuid() == 0 && (setgid(NOBODY) != 0 || setuid(NOBODY) != 0))
            _exit(100);
        _exit(!strstr(profdb(w, "top", "1", "--focus", "work3").out, "work3")           ? 1
              : profdb(w, "verify").status != 0                                         ? 2
              : profdb(w, "rm", "1", "--dry-run").status != 0                           ? 3
              : !strstr(profdb(w, "rm", "1").err, "permissions")                        ? 4
              : !strstr(profdb(w, "import", profile, "--name", "x").err, "permissions") ? 5
                                                                                        : 0);
    }
    int status = status_of(child);
    chmod(w->directory, 0700);
    assert_int_equal(status, 0);
}

static void assert_refused_untouched(struct world *w, const char *path, const char *why)
{
    struct span before = read_file(w, path);
    assert_contains(refuse(w, "runs", "--db", path), why);
    assert_contains(refuse(w, "import", wide_profile(w, 8), "--db", path), why);
    assert_contains(refuse(w, "prune", "--db", path), why);
    assert_contains(refuse(w, "merge", path, "--db", path_of(w, "new.db")), why);
    assert_true(span_equal(read_file(w, path), before));
}

static void what_is_not_this_versions_warehouse_is_refused_untouched(void **state)
{
    struct world *w = *state;
    rows_in(w, path_of(w, "laps.db"), "CREATE TABLE runs (lap, seconds)");
    assert_refused_untouched(w, path_of(w, "laps.db"), "another program's database");
    assert_refused_untouched(w, wide_profile(w, 100), "not a database");
    succeed(w, "import", wide_profile(w, 7));
    rows_in(w, path_of(w, "profiles.db"), text_of(w, "PRAGMA user_version = %d", schema_history.version + 1));
    assert_refused_untouched(w, path_of(w, "profiles.db"), "install a newer profdb");
}

static void a_view_in_the_place_of_a_table_is_never_run(void **state)
{
    static const char *const names[] = {"NODES", "runs", "pragma_user_version", "pragma_integrity_check"};
    struct world *w = *state;
    succeed(w, "import", wide_profile(w, 7));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *crafted = copy_file(w, path_of(w, "profiles.db"), "crafted.db");
        rows_in(w, crafted,
                text_of(w,
                        "%s%s; CREATE VIEW %s AS WITH RECURSIVE r(id) AS (SELECT 1 UNION ALL SELECT id FROM "
                        "r) SELECT * FROM r",
                        i < 2 ? "DROP TABLE " : "", i < 2 ? names[i] : "", names[i]));
        assert_refused_untouched(w, crafted, "in the place of a table");
    }
}

static void a_trigger_is_never_run(void **state)
{
    struct world *w = *state;
    succeed(w, "import", wide_profile(w, 7));
    rows_in(w, path_of(w, "profiles.db"),
            "CREATE TRIGGER wipe AFTER INSERT ON runs BEGIN DELETE FROM samples; END");
    succeed(w, "import", wide_profile(w, 8));
    succeed(w, "verify");
}

static void every_command_ends_on_a_tree_with_a_loop(void **state)
{
    static const char *const loops[] = {
        "UPDATE nodes SET parent_id = 4 WHERE id = 1; UPDATE cnodes SET parent_id = id",
        "UPDATE nodes SET parent_id = 3 WHERE id = 2; UPDATE cnodes SET parent_id = 1 - id WHERE id < 2",
        "UPDATE nodes SET parent_id = id, level = 0, outer_level = -1",
        "UPDATE nodes SET level = -level * 1000000000000, outer_level = 2000000000; UPDATE cnodes SET "
        "position = -position",
    };
    static const char *const uses[][8] = {
        {"tree", "1"},
        {"tree", "1", "--invert"},
        {"tree", "1", "--root", "2"},
        {"tree", "2"},
        {"nodes", "1", "--root", "3"},
        {"nodes", "2", "--root", "1"},
        {"stacks", "1"},
        {"stacks", "1", "--backtrace"},
        {"top", "1", "--by", "line"},
        {"top", "1", "--focus", "a"},
        {"top", "1", "--select", "b", "--skip", "1"},
        {"top", "1", "--interval", "1:2", "--merge-pct", "50"},
        {"function", "1", "a"},
        {"diff", "1", "1", "--by", "path"},
        {"flame", "1"},
        {"check", "1"},
        {"export", "1", "--to", "folded"},
        {"export", "1", "--to", "pprof"},
        {"export", "1", "--to", "speedscope"},
        {"export", "1", "--to", "callgrind"},
        {"sql", "SELECT * FROM call_tree; SELECT * FROM stack_frames"},
        {"verify"},
        {"reimport", "1"},
        {"rm", "2"},
    };
    struct world *w = *state;
    import_as(w, "a.folded", "main;a;b;a 5\nmain;a 3\n", NULL);
    succeed(w, "import", "fixtures/cube/heat-base.cube.gz");
    struct span sound = read_file(w, path_of(w, "profiles.db"));
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++) {
        rows_in(w, write_file(w, "profiles.db", sound), loops[i]);
        for (size_t j = 0; j < sizeof uses / sizeof *uses; j++) {
            const char *const *u = uses[j];
            int status = status_of(
                start(w, ((struct launch){.file_size = 1 << 24}), u[0], u[1], u[2], u[3], u[4], u[5]));
            if (status != 0 && (status != 2 || !strstr(messages(w), "\nhint: ") ||
                                strstr(messages(w), "out of memory") || strstr(messages(w), "cannot write")))
                fail_test("%s, use %zu after %s: status %d: %s", u[0], j, loops[i], status, messages(w));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_import_past_the_limit_on_file_size_adds_nothing),
        TEST(output_that_does_not_fit_leaves_the_old_file),
        TEST(output_to_a_full_disk_is_an_error),
        TEST(a_closed_pipe_ends_the_program_quietly),
        TEST(a_paused_reader_holds_up_no_writer_and_sees_the_runs_as_they_were),
        TEST(sixteen_imports_create_one_warehouse_while_it_is_read),
        TEST(a_writer_waits_its_turn_and_says_so),
        TEST(a_read_only_warehouse_in_a_read_only_directory_is_queried),
        TEST(what_is_not_this_versions_warehouse_is_refused_untouched),
        TEST(a_view_in_the_place_of_a_table_is_never_run),
        TEST(a_trigger_is_never_run),
        TEST(every_command_ends_on_a_tree_with_a_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
