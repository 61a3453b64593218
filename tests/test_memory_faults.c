/* Each allocation of a command fails in turn, ours and SQLite's alike. Leaks show under AddressSanitizer.
 * Whichever of its own allocations fails within one call to SQLite, we see the same failure. So of a call
 * that makes many, only some are tried, unless $EVERY_FAULT is set, which takes many times as long. */
#include "cli/cli.h"
#include "tests/support/faults.h"
#include "tests/support/nights.h"

#include <errno.h>

static struct {
    bool is_in_command, is_compiling, tries_all;
    int64_t made_in_call;
    sqlite3_mem_methods real;
} memory;

static bool fails(void)
{
    bool strikes = memory.is_in_command && fault_strikes(true);
    errno = strikes ? ENOMEM : errno;
    return strikes;
}

static bool fails_in_sqlite(void)
{
    int64_t made = memory.made_in_call++;
    bool is_tried = memory.is_compiling ? made == 0 : (made & (made - 1)) == 0;
    return (is_tried || memory.tries_all) && fails();
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chooses these names. */
#define WRAP(type, name, parameters)                                                                         \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters;                                                                           \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return fails() ? NULL : __real_malloc(size);
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails() ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, (void *old, size_t size))
{
    return fails() ? NULL : __real_realloc(old, size);
}

WRAP(char *, strdup, (const char *text))
{
    return fails() ? NULL : __real_strdup(text);
}

WRAP(char *, strndup, (const char *text, size_t size))
{
    return fails() ? NULL : __real_strndup(text, size);
}

WRAP(int, sqlite3_prepare_v2,
     (sqlite3 * db, const char *sql, int size, sqlite3_stmt **out, const char **rest))
{
    memory.is_compiling = true;
    memory.made_in_call = 0;
    int status = __real_sqlite3_prepare_v2(db, sql, size, out, rest);
    memory.is_compiling = false;
    memory.made_in_call = 0;
    return status;
}

WRAP(int, sqlite3_step, (sqlite3_stmt * statement))
{
    int status = __real_sqlite3_step(statement);
    memory.made_in_call = 0;
    return status;
}

WRAP(int, cli_main, (size_t count, const char *const *words, const struct console *console))
{
    memory.is_in_command = true;
    memory.made_in_call = 0;
    int status = __real_cli_main(count, words, console);
    memory.is_in_command = false;
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */

static void *sqlite_malloc(int size)
{
    return fails_in_sqlite() ? NULL : memory.real.xMalloc(size);
}

static void *sqlite_realloc(void *old, int size)
{
    return fails_in_sqlite() ? NULL : memory.real.xRealloc(old, size);
}

static void install_allocator(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &memory.real);
    sqlite3_mem_methods failing = memory.real;
    failing.xMalloc = sqlite_malloc;
    failing.xRealloc = sqlite_realloc;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &failing);
    memory.tries_all = getenv("EVERY_FAULT") != NULL;
}

static void an_import_of_any_format_survives_a_failed_allocation(void **state)
{
    struct world *w = *state;
    import_as(w, "first.folded", "main;work 7\n", NULL);
    for (const char *const *path = sample_profiles; *path; path++)
        sweep_faults(w, FAULT_MEMORY, "import", *path);
    /* These store nothing that the others do not, so only their readers are swept. */
    static const char *const others[] = {"fixtures/dhat/pool.dhat.json",
                                         "fixtures/heaptrack/pool.gz",
                                         "fixtures/jfr/shop.jfr.gz",
                                         "fixtures/massif/pool.massif.gz",
                                         "fixtures/otlp/asprof-v19-locks.otlp",
                                         "fixtures/stackprof/graph.dump",
                                         "fixtures/trace-events/tsc-killed.json.gz"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        sweep_faults(w, FAULT_MEMORY, "top", others[i]);
}

static void an_import_of_any_results_survives_a_failed_allocation(void **state)
{
    static const char *const files[] = {"go/trouble.txt",         "go/unbuilt.jsonl",
                                        "google/aggregates.json", "jmh/gc.json",
                                        "pytest/data.json",       "hyperfine/scan.json",
                                        "cargo/libtest.txt",      "cargo/criterion-terminal.txt",
                                        "cargo/messages.jsonl",   "cargo/raw.csv",
                                        "list/list.json",         "list/list.csv"};
    struct world *w = *state;
    import_as(w, "first.folded", "main;work 7\n", NULL);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        sweep_faults(w, FAULT_MEMORY, "import", text_of(w, "fixtures/results/%s", files[i]));
}

static void every_change_survives_a_failed_allocation(void **state)
{
    sweep_upkeep(*state, FAULT_MEMORY);
}

static void push_and_pull_survive_a_failed_allocation(void **state)
{
    sweep_sharing(*state, FAULT_MEMORY);
}

static void a_report_is_whole_or_refused_when_an_allocation_fails(void **state)
{
    static const char *const reports[][12] = {
        {"runs"},
        {"verify"},
        {"info", "1"},
        {"top", "1,2", "--focus", "a", "--format", "json"},
        {"tree", "1", "--regex", "--hide", "^b", "--collapse-recursion"},
        {"nodes", "3", "--format", "csv"},
        {"stacks", "1", "--omit", "idle", "--max-depth", "3", "--format", "markdown"},
        {"callers", "1", "a", "--merge-pct", "20"},
        {"cycles", "3"},
        {"top", "1", "--by", "line", "--sort", "total"},
        {"diff", "1", "2"},
        {"check", "2"},
        {"check", "--benchmark", "counts", "--hide", "g"},
        {"changes", "--benchmark", "counts"},
        {"findings"},
        {"settings"},
        {"history", "a", "--benchmark", "default"},
        {"flame", "1"},
        {"graph", "1", "--format", "dot"},
        {"export", "1", "--to", "pprof"},
        {"export", "1", "--to", "otlp"},
        {"sql", "SELECT function, self FROM flat_profile"},
        {"sql", "SELECT b.path FROM call_tree a LEFT JOIN call_tree b USING (path) WHERE a.path LIKE '%b%'"},
        {"sql", "SELECT caller FROM call_edges WHERE callee = 'a'", "--format", "csv"},
        {"diff", "1", "2", "--by", "path", "--sort", "total"},
    };
    struct world *w = *state;
    import_as(w, "1.folded", "main;a;b;a 5\nmain;b;b 3\nidle 1\n", "--time", "2026-11-01");
    import_as(w, "2.folded", "main;a;b;a 500\nmain;c 3\n", "--time", "2026-11-02");
    import_as(w, "3", "events: Ir\nfn=main\n1 5\ncfn=a\ncalls=1 1\n1 7\nfn=a\n1 7\ncfn=a\ncalls=1 1\n1 2\n",
              "--benchmark", "graph");
    add_counts(w, 1, "f=100 g=50");
    add_counts(w, 2, "f=200 g=50");
    succeed(w, "tag", "c1,c2", "--set-benchmark", "counts");
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        sweep_words(w, FAULT_MEMORY, reports[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_import_of_any_format_survives_a_failed_allocation),
        TEST(an_import_of_any_results_survives_a_failed_allocation),
        TEST(every_change_survives_a_failed_allocation),
        TEST(push_and_pull_survive_a_failed_allocation),
        TEST(a_report_is_whole_or_refused_when_an_allocation_fails),
    };
    install_allocator();
    faults_install();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    print_message("%lld faults injected\n", (long long)faults_injected());
    return failed;
}
