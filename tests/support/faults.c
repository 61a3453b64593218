#include "tests/support/faults.h"

#include "schema/support/files.h"
#include "tests/support/sharing.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Allocators and SQLite's file methods take no context. */
static struct {
    enum fault_kind kind;
    int64_t at, injected, room, sweeps;
    _Atomic int64_t done; /* A large run is synced by a second thread. */
    sqlite3_vfs vfs, *real;
} fault;

void fault_arm(enum fault_kind kind, int64_t n)
{
    fault.kind = kind;
    fault.at = n;
    fault.done = 0;
}

bool fault_disarm(void)
{
    bool has_struck = fault.at && fault.done >= fault.at;
    fault.injected += has_struck;
    fault.at = 0;
    return has_struck;
}

void fault_leave_room(int64_t bytes)
{
    fault.room = bytes;
}

int64_t faults_injected(void)
{
    return fault.injected;
}

bool fault_strikes(bool is_allocation)
{
    if (!fault.at || is_allocation != (fault.kind == FAULT_MEMORY) || ++fault.done != fault.at)
        return false;
    if (fault.kind == FAULT_KILL || fault.kind == FAULT_CTRL_C)
        raise(fault.kind == FAULT_KILL ? SIGKILL : SIGINT);
    return true;
}

/* It follows the real file in the room that SQLite gives. */
struct shim {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *real;
    bool is_warehouse;
};

static struct shim *shim_of(sqlite3_file *file)
{
    return (struct shim *)((char *)file + fault.real->szOsFile);
}

static int shim_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    bool strikes = fault_strikes(false);
    if ((fault.kind == FAULT_FULL_DISK && fault.at && fault.done >= fault.at) ||
        (fault.room && !shim_of(file)->is_warehouse && offset + size > fault.room))
        return SQLITE_FULL;
    /* A write that fails may have been done in part. */
    int status = shim_of(file)->real->xWrite(file, bytes, strikes ? size / 2 : size, offset);
    return strikes ? SQLITE_IOERR_WRITE : status;
}

static int shim_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    return fault_strikes(false) ? SQLITE_IOERR_TRUNCATE : shim_of(file)->real->xTruncate(file, size);
}

static int shim_sync(sqlite3_file *file, int flags)
{
    (void)file, (void)flags;
    return fault_strikes(false) ? SQLITE_IOERR_FSYNC : SQLITE_OK;
}

static int shim_delete(sqlite3_vfs *vfs, const char *name, int syncs)
{
    (void)vfs, (void)syncs;
    return fault_strikes(false) ? SQLITE_IOERR_DELETE : fault.real->xDelete(fault.real, name, 0);
}

static int shim_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given_flags)
{
    (void)vfs;
    int status = fault.real->xOpen(fault.real, name, file, flags, given_flags);
    if (status != SQLITE_OK)
        return status;
    struct shim *shim = shim_of(file);
    *shim = (struct shim){*file->pMethods, file->pMethods, flags & SQLITE_OPEN_MAIN_DB};
    shim->methods.xWrite = shim_write;
    shim->methods.xTruncate = shim_truncate;
    shim->methods.xSync = shim_sync;
    file->pMethods = &shim->methods;
    return status;
}

void faults_install(void)
{
    fault.real = sqlite3_vfs_find(NULL);
    fault.vfs = *fault.real;
    fault.vfs.zName = "faults";
    fault.vfs.szOsFile += (int)sizeof(struct shim);
    fault.vfs.xOpen = shim_open;
    fault.vfs.xDelete = shim_delete;
    sqlite3_vfs_register(&fault.vfs, 1);
}

/* $FAULT_STRIDE=N tries every Nth fault. Each sweep starts at another, so what commands share is still
 * covered. */
static int64_t next_fault(int64_t n)
{
    int64_t stride = 1;
    span_integer(span_of(getenv("FAULT_STRIDE")), &stride);
    stride = stride > 1 ? stride : 1;
    return n ? n + stride : 1 + fault.sweeps++ % stride;
}

struct sweep {
    enum fault_kind kind;
    const char *const *words;
    const char *path, *journal;
    struct span before, after;
    struct buffer between; /* the last other file that was found sound after a failure */
    const char *contents_before, *contents_after;
    struct outcome usual;
};

static bool run_killed(struct world *w, const struct sweep *s, int64_t n)
{
    int status;
    pid_t child = fork();
    if (child == 0) {
        signal(SIGINT, SIG_DFL);
        fault_arm(s->kind, n);
        _exit(run_profdb(w, "", s->words).status);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) ? WTERMSIG(status) == (s->kind == FAULT_KILL ? SIGKILL : SIGINT)
                                    : WEXITSTATUS(status) == s->usual.status);
    fault.injected += WIFSIGNALED(status);
    return WIFSIGNALED(status);
}

/* Some commands print when they made a change. */
static bool is_same_but_for_times(struct span a, struct span b)
{
    static const char shape[] = "0000-00-00 00:00:00";
    for (size_t i = 0; a.size == b.size && i < a.size; i++) {
        size_t fit = 0;
        while (shape[fit] && i + fit < a.size &&
               (shape[fit] == '0' ? isdigit((unsigned char)a.data[i + fit]) : a.data[i + fit] == shape[fit]))
            fit++;
        if (!shape[fit])
            i += fit - 1;
        else if (a.data[i] != b.data[i])
            return false;
    }
    return a.size == b.size;
}

static bool run_failing(struct world *w, const struct sweep *s, int64_t n, bool *has_succeeded)
{
    int64_t used = sqlite3_memory_used();
    fault_arm(s->kind, n);
    struct outcome got = run_profdb(w, "", s->words);
    bool has_struck = fault_disarm();
    *has_succeeded = got.status == s->usual.status;
    bool is_explained =
        strstr(got.err, "\nhint: ") && strstr(got.err, s->kind == FAULT_MEMORY ? "memory" : "disk");
    if (*has_succeeded ? !is_same_but_for_times((struct span){got.out, got.out_size},
                                                (struct span){s->usual.out, s->usual.out_size})
                       : got.status != 2 || !is_explained)
        fail_test("%s %s, fault %lld: exit status %d\n%s%.2000s", s->words[0], span_of(s->words[1]).data,
                  (long long)n, got.status, got.err, got.out);
    if (sqlite3_memory_used() != used)
        fail_test("%s, fault %lld: SQLite's memory was not given back", s->words[0], (long long)n);
    return has_struck;
}

/* Says whether the file has to be put back. A file with the very bytes of a sound one needs no
 * further check. */
static bool check_warehouse(struct world *w, struct sweep *s, int64_t n, bool has_succeeded)
{
    if (access(s->journal, F_OK) == 0)
        succeed(w, "runs");
    struct span now = read_file(w, s->path);
    if (span_equal(now, s->after) ||
        (!has_succeeded && (span_equal(now, s->before) || span_equal(now, buffer_span(&s->between)))))
        return !span_equal(now, s->before);
    struct outcome verified = profdb(w, "verify");
    if (verified.status != 0)
        fail_test("%s, fault %lld: %s%s", s->words[0], (long long)n, verified.err, verified.out);
    const char *contents = contents_of(w, s->path);
    if (strcmp(contents, s->contents_after) != 0 &&
        (has_succeeded || strcmp(contents, s->contents_before) != 0))
        fail_test("%s %s, fault %lld: the work is half done", s->words[0], span_of(s->words[1]).data,
                  (long long)n);
    s->between.size = 0;
    buffer_add(&s->between, now);
    return true;
}

void sweep_words(struct world *w, enum fault_kind kind, const char *const *words)
{
    struct sweep s = {kind, words, path_of(w, "profiles.db"), path_of(w, "profiles.db-journal")};
    s.before = read_file(w, s.path);
    s.contents_before = contents_of(w, s.path);
    s.usual = run_profdb(w, "", words);
    if (s.usual.status == 2)
        fail_test("%s", s.usual.err);
    succeed(w, "verify");
    s.after = read_file(w, s.path);
    s.contents_after = contents_of(w, s.path);
    write_file(w, "profiles.db", s.before);
    int64_t n = 0;
    for (bool has_struck = true; has_struck;) {
        struct world attempt = *w;
        bool has_succeeded = false;
        attempt.arena = (struct arena){0};
        has_struck = kind == FAULT_KILL || kind == FAULT_CTRL_C
                         ? run_killed(&attempt, &s, n = next_fault(n))
                         : run_failing(&attempt, &s, n = next_fault(n), &has_succeeded);
        if (check_warehouse(&attempt, &s, n, has_succeeded || !has_struck))
            write_file(&attempt, "profiles.db", s.before);
        unlink(s.journal);
        arena_free(&attempt.arena);
    }
    buffer_free(&s.between);
    assert_true(n > 1);
}

void sweep_upkeep(struct world *w, enum fault_kind kind)
{
    const char *other = path_of(w, "other.db");
    struct buffer wide = {0}; /* Wide enough to free pages when it goes. */
    for (int i = 0; i < 6; i++)
        buffer_format(&wide, "main;f%0900d 1\n", i);
    import_as(w, "old.folded", buffer_text(&wide), "--time", "2026-11-01", "--rename", "^main$=start");
    buffer_free(&wide);
    import_as(w, "new.folded", "main;a;b 5\nmain;a 2\n", "--time", "2026-11-02", "--tag", "k=v");
    import_as(w, "other", "events: Ir\nfl=m.c\nfn=main\n1 5\nfi=i.h\n2 1\ncfn=a\ncalls=1 1\n2 7\nfn=a\n1 7\n",
              "--db", other);
    sweep_faults(w, kind, "import", path_of(w, "other"), "--tag", "k=v");
    sweep_faults(w, kind, "tag", "@all", "a=b", "--remove", "k", "--set-commit", "abc");
    sweep_faults(w, kind, "rm", "2");
    sweep_faults(w, kind, "prune", "--keep-last", "1");
    sweep_faults(w, kind, "merge", other);
    sweep_faults(w, kind, "reimport");
    sweep_faults(w, kind, "settings", "window=5", "ignore=b");
}

static void share_counts(struct world *w, const char *other)
{
    add_counts(w, 1, "f=100");
    add_counts(w, 2, "f=100");
    succeed(w, "push", REMOTE);
    succeed(w, "pull", REMOTE, "--db", other);
    add_counts(w, 3, "f=200");
    add_counts(w, 4, "f=200");
    add_counts(w, 5, "f=200");
    succeed(w, "rm", "c1");
    succeed(w, "tag", "c2", "k=v");
    succeed(w, "triage", report_rows(w, "id", "findings"), "--as", "investigating");
    succeed(w, "push", REMOTE);
}

/* Says whether the fault struck. */
static bool run_faulty(struct world *w, const struct sweep *s, int64_t n)
{
    return s->kind == FAULT_KILL || s->kind == FAULT_CTRL_C ? run_killed(w, s, n)
                                                            : run_failing(w, s, n, &(bool){0});
}

static void sweep_pull(struct world *w, struct sweep *s)
{
    succeed(w, "pull", REMOTE, "--last", "1");
    const char *state = state_of(w, "profiles");
    int64_t n = 0;
    for (bool has_struck = true; has_struck;) {
        struct world attempt = *w;
        attempt.arena = (struct arena){0};
        write_file(&attempt, "profiles.db", s->before);
        has_struck = run_faulty(&attempt, s, n = next_fault(n));
        /* Most faults leave what the one before did. */
        struct span now = read_file(&attempt, s->path);
        if (access(s->journal, F_OK) == 0 || !span_equal(now, buffer_span(&s->between))) {
            s->between.size = 0;
            buffer_add(&s->between, now);
            succeed(&attempt, "verify");
            expect_success(run_profdb(&attempt, "", s->words));
            if (strcmp(state_of(&attempt, "profiles"), state) != 0)
                fail_test("pull, fault %lld: running it again does not finish it", (long long)n);
        }
        unlink(s->journal);
        arena_free(&attempt.arena);
    }
    buffer_free(&s->between);
    assert_true(n > 10);
}

/* Every file that a push has left must be one that it writes without a fault. */
static void sweep_push(struct world *w, struct sweep *s)
{
    const char *pattern = "{*/*/*,*/*/*/*}.*", *sound = path_of(w, "sound");
    directory_remove(REMOTE);
    succeed(w, "push", REMOTE);
    const char *all = remote_files(w, pattern);
    assert_int_equal(rename(REMOTE, sound), 0);
    int64_t n = 0;
    for (bool has_struck = true; has_struck;) {
        struct world attempt = *w;
        bool has_succeeded;
        attempt.arena = (struct arena){0};
        has_struck = run_failing(&attempt, s, n = next_fault(n), &has_succeeded);
        const char *written = remote_files(&attempt, pattern);
        assert_true(!has_succeeded || strcmp(written, all) == 0);
        for (struct span rest = span_of(written), path; span_next_line(&rest, &path);) {
            const char *own = arena_copy(&attempt.arena, path);
            assert_true(
                span_equal(read_file(&attempt, own),
                           read_file(&attempt, text_of(&attempt, "%s%s", sound, own + strlen(s->words[1])))));
        }
        directory_remove(s->words[1]);
        arena_free(&attempt.arena);
    }
    assert_true(n > 10);
}

void sweep_sharing(struct world *w, enum fault_kind kind)
{
    struct sweep s = {kind, (const char *const[]){"pull", REMOTE, "--last", "1", NULL},
                      path_of(w, "profiles.db"), path_of(w, "profiles.db-journal")};
    share_counts(w, path_of(w, "other.db"));
    s.before = read_file(w, copy_file(w, path_of(w, "other.db"), "profiles.db"));
    sweep_pull(w, &s);
    s.words = (const char *const[]){"push", REMOTE, NULL};
    if (kind == FAULT_MEMORY) /* It writes nothing through SQLite. */
        sweep_push(w, &s);
}
