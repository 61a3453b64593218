#include "tests/support/steps.h"

/* An automatic extension takes no context. */
static int64_t steps;

static int add_steps(unsigned event, void *context, void *statement, void *time)
{
    (void)event, (void)context, (void)time;
    steps += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, true);
    return 0;
}

static int watch_connection(sqlite3 *db, char **message, const sqlite3_api_routines *routines)
{
    (void)message, (void)routines;
    return sqlite3_trace_v2(db, SQLITE_TRACE_PROFILE, add_steps, NULL);
}

int64_t count_steps(struct world *w, const char *const *words)
{
    steps = 0;
    assert_int_equal(sqlite3_auto_extension((void (*)(void))watch_connection), SQLITE_OK);
    struct outcome outcome = run_profdb(w, "", words);
    sqlite3_cancel_auto_extension((void (*)(void))watch_connection);
    expect_success(outcome);
    assert_true(steps > 0);
    return steps;
}

const char *crowd_profile(struct world *w)
{
    struct buffer text = {0};
    for (int i = 0; i < CROWD; i++)
        buffer_format(&text, "crowd;part%d;member%d (file%d.py:1) 1\n", i % 10, i, i);
    const char *path = write_file(w, "crowd.folded", buffer_span(&text));
    buffer_free(&text);
    return path;
}

void check_unhindered(int64_t alone, int64_t crowded, const char *const *words)
{
    if (crowded < alone + CROWD)
        return;
    for (; *words; words++)
        print_error("%s ", *words);
    fail_test("takes %lld steps in place of %lld", (long long)crowded, (long long)alone);
}
