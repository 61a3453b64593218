#include "cli/web/lease.h"

#include "query/query.h"
#include "schema/support/clock.h"

enum { STEPS_BETWEEN_LOOKS = 20000, PAUSE_MS = 10 };
/* A page is cheap to ask for again, so it ends before schema/courtesy.h would copy the warehouse for it. */
static const double seconds_between_looks = 0.05, seconds_of_grace = 1.5;

/* From a writer's first change on, and so before it needs the readers gone. */
static bool has_writer(sqlite3 *db)
{
    sqlite3_file *file = NULL;
    int is_reserved = 0;
    return sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK && file &&
           file->pMethods && file->pMethods->xCheckReservedLock(file, &is_reserved) == SQLITE_OK &&
           is_reserved;
}

static bool holds_up_writer(struct lease *lease, double now)
{
    if (now - lease->looked_at < seconds_between_looks)
        return false;
    lease->looked_at = now;
    if (!lease->db || sqlite3_txn_state(lease->db, "main") != SQLITE_TXN_READ || !has_writer(lease->db))
        lease->writer_since = 0;
    else if (lease->writer_since == 0)
        lease->writer_since = now;
    return lease->writer_since > 0 && now - lease->writer_since > seconds_of_grace;
}

bool lease_is_over(void *context)
{
    struct lease *lease = context;
    double now = clock_seconds();
    if (!lease->end)
        lease->end = lease->server->is_stopping                     ? LEASE_STOPPED
                     : lease->deadline > 0 && now > lease->deadline ? LEASE_LATE
                     : holds_up_writer(lease, now)                  ? LEASE_GAVE_WAY
                                                                    : LEASE_HOLDS;
    return lease->end != LEASE_HOLDS;
}

static int should_stop(void *lease)
{
    return lease_is_over(lease);
}

static bool gives_up(void *context)
{
    struct lease *lease = context;
    if (lease_is_over(lease) && lease->end == LEASE_LATE)
        lease->end = LEASE_LOCKED_OUT;
    return lease->end != LEASE_HOLDS;
}

bool lease_open(struct lease *lease, enum warehouse_mode mode, struct error *err)
{
    const char *path = lease->server->warehouse;
    lease->notice = (struct wait_notice){.context = lease, .gives_up = gives_up};
    lease->db = warehouse_open(path, mode, &lease->notice, err);
    if (!lease->db && !lease->end && mode == WAREHOUSE_UNTOUCHED) {
        /* Only a connection that may write can undo what a killed import left. */
        sqlite3_close_v2(warehouse_open(path, WAREHOUSE_READ, &lease->notice, err));
        lease->db = warehouse_open(path, mode, &lease->notice, err);
    }
    if (lease->db && query_add_functions(lease->db, err))
        sqlite3_progress_handler(lease->db, STEPS_BETWEEN_LOOKS, should_stop, lease);
    else
        lease_close(lease);
    return lease->db != NULL;
}

void lease_close(struct lease *lease)
{
    lease_unlock(lease);
    sqlite3_close_v2(lease->db);
    lease->db = NULL;
}

/* The connections of one process share one lock, and one that joins it is not told of a waiting writer. So
 * pages that overlap could keep that out for ever, unless they take turns while there is one. */
bool lease_lock(struct lease *lease, struct error *err)
{
    if (lease->is_reading)
        return true;
    for (; lease->server->readers > 0 && has_writer(lease->db); sqlite3_sleep(PAUSE_MS))
        if (gives_up(lease))
            return fail(err, NULL, "the warehouse is being written");
    lease->is_reading = true;
    lease->writer_since = 0;
    lease->server->readers++;
    return sql_run(lease->db, "BEGIN; PRAGMA schema_version", NULL, err);
}

void lease_unlock(struct lease *lease)
{
    struct error ignored;
    if (!lease->is_reading)
        return;
    warehouse_end(lease->db, !sqlite3_get_autocommit(lease->db), &ignored);
    lease->is_reading = false;
    lease->server->readers--;
}

void lease_explain(const struct lease *lease, struct error *err)
{
    double seconds = lease->server->most_seconds;
    if (lease->end == LEASE_LATE)
        (void)fail(err, "narrow it to one benchmark or run, or give 'profdb serve' a longer --time-limit",
                   "this page took longer than the limit of %g s", seconds);
    else if (lease->end == LEASE_LOCKED_OUT)
        (void)fail(err, "try again when it has finished",
                   "another program held the warehouse for longer than the limit of %g s", seconds);
    else if (lease->end == LEASE_GAVE_WAY)
        (void)fail(err, "try again when it has finished",
                   "this page gave way to a program that is writing the warehouse");
    else if (lease->end == LEASE_STOPPED)
        (void)fail(err, "start it again with 'profdb serve'", "the server is stopping");
}
