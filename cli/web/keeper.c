#include "cli/web/keeper.h"

#include "cli/web/threads.h"
#include "schema/support/clock.h"

#include <sys/stat.h>

enum { PAUSE_MS = 50 };

/* So many imports in a row are not each followed by a judging that the next must wait for. */
static const double seconds_of_quiet = 2;

/* What shows without a lock that the file has changed, or is another one. */
struct stamp {
    uint64_t device, inode, size, modified;
};

struct keeper {
    pthread_t thread;
    pthread_mutex_t mutex; /* over the next three */
    pthread_cond_t change;
    uint64_t asked, answered; /* how many looks at the warehouse were asked for, and made */
    bool is_taken;            /* The rest is its taker's. */

    struct lease lease;
    struct query query;
    struct stamp stamp;
    int64_t version, valid_until; /* The second is 0 while there is no inbox. */
    struct error failure;         /* why there is none */
};

static struct stamp stamp_of(const char *path)
{
    struct stat s;
    return stat(path, &s)
               ? (struct stamp){0}
               : (struct stamp){(uint64_t)s.st_dev, s.st_ino, (uint64_t)s.st_size, (uint64_t)s.st_mtime};
}

static bool stamps_differ(struct stamp a, struct stamp b)
{
    return memcmp(&a, &b, sizeof a) != 0;
}

/* With the mutex. It may return sooner. */
static void pause_for_change(struct keeper *k)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += PAUSE_MS * 1000000L;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_cond_timedwait(&k->change, &k->mutex, &until);
}

/* Drops the inbox if the warehouse is no longer the one that was judged. Nothing of an old file is kept. */
static bool connect_anew_if_changed(struct keeper *k, struct error *err)
{
    const struct server *server = k->lease.server;
    struct stamp stamp = stamp_of(server->warehouse);
    int64_t version;
    if (k->lease.db && !stamps_differ(stamp, k->stamp) &&
        sql_integer(k->lease.db, "PRAGMA data_version", NULL, &version, err) && version == k->version)
        return true;
    lease_close(&k->lease);
    k->valid_until = 0;
    k->stamp = stamp;
    bool ok = lease_open(&k->lease, server->can_write ? WAREHOUSE_WRITE : WAREHOUSE_UNTOUCHED, err);
    k->query.db = k->lease.db;
    return ok && sql_integer(k->lease.db, "PRAGMA data_version", NULL, &k->version, err);
}

/* A NULL benchmark is all. */
static void judge(struct keeper *k, const char *benchmark)
{
    const struct series_request request = {benchmark, .skips_retired = true};
    if (!lease_lock(&k->lease, &k->failure) || !series_open(&k->query, &request, &k->failure) ||
        !inbox_keep(&k->query, &request, time(NULL), &k->valid_until, &k->failure))
        k->valid_until = 0;
    lease_unlock(&k->lease);
    if (k->lease.db)
        sqlite3_db_release_memory(k->lease.db);
}

static void bring_up_to_date(struct keeper *k)
{
    do {
        k->lease.end = LEASE_HOLDS;
        if (!connect_anew_if_changed(k, &k->failure))
            k->valid_until = 0;
        else if (k->valid_until < time(NULL))
            judge(k, NULL);
    } while (k->lease.end == LEASE_GAVE_WAY);
    lease_explain(&k->lease, &k->failure);
}

static void give_back(struct keeper *k)
{
    arena_free(&k->query.arena);
    k->lease.deadline = 0;
    k->lease.end = LEASE_HOLDS;
    pthread_mutex_lock(&k->mutex);
    k->is_taken = false;
    pthread_cond_broadcast(&k->change);
    pthread_mutex_unlock(&k->mutex);
}

static void *keep(void *context)
{
    struct keeper *k = context;
    const struct server *server = k->lease.server;
    struct stamp seen = {0};
    double seen_at = 0;
    pthread_mutex_lock(&k->mutex);
    while (!server->is_stopping) {
        struct stamp stamp = stamp_of(server->warehouse);
        seen_at = stamps_differ(stamp, seen) ? clock_seconds() : seen_at;
        seen = stamp;
        if (k->is_taken ||
            !(k->asked > k->answered || (k->valid_until && k->valid_until < time(NULL)) ||
              (stamps_differ(stamp, k->stamp) && clock_seconds() - seen_at > seconds_of_quiet))) {
            pause_for_change(k);
            continue;
        }
        uint64_t asked = k->asked;
        k->is_taken = true;
        pthread_mutex_unlock(&k->mutex);
        bring_up_to_date(k);
        arena_free(&k->query.arena);
        pthread_mutex_lock(&k->mutex);
        k->answered = asked;
        k->is_taken = false;
        pthread_cond_broadcast(&k->change);
    }
    pthread_mutex_unlock(&k->mutex);
    return NULL;
}

bool keeper_start(struct server *server, struct error *err)
{
    struct keeper *k = server->keeper = calloc(1, sizeof *k);
    if (!k)
        return fail_memory(err);
    *k = (struct keeper){.mutex = PTHREAD_MUTEX_INITIALIZER,
                         .change = PTHREAD_COND_INITIALIZER,
                         .asked = 1,
                         .lease = {server}};
    if (thread_start_large(&k->thread, keep, k))
        return true;
    free(k);
    server->keeper = NULL;
    return fail_memory(err);
}

void keeper_stop(struct server *server)
{
    struct keeper *k = server->keeper;
    if (!k)
        return;
    pthread_cond_broadcast(&k->change);
    pthread_join(k->thread, NULL);
    lease_close(&k->lease);
    pthread_mutex_destroy(&k->mutex);
    pthread_cond_destroy(&k->change);
    free(k);
    server->keeper = NULL;
}

/* With `wants_look`, only once the thread has looked at the warehouse. */
static bool take(struct lease *caller, bool wants_look, struct error *err)
{
    struct keeper *k = caller->server->keeper;
    pthread_mutex_lock(&k->mutex);
    uint64_t turn = wants_look ? ++k->asked : 0;
    pthread_cond_broadcast(&k->change);
    while ((k->is_taken || k->answered < turn) && !lease_is_over(caller))
        pause_for_change(k);
    bool is_mine = !k->is_taken && k->answered >= turn;
    k->is_taken |= is_mine;
    pthread_mutex_unlock(&k->mutex);
    return is_mine || fail(err, "try again in a moment", "the benchmarks are still being judged");
}

bool keeper_report(struct lease *caller, const struct inbox_request *request, struct table *out,
                   struct error *err)
{
    struct keeper *k = caller->server->keeper;
    /* A decision in between may have found the warehouse changed, and dropped the inbox with no failure. */
    for (bool is_dropped = true; is_dropped;) {
        if (!take(caller, true, err))
            return false;
        if ((is_dropped = !k->valid_until && !*k->failure.message))
            give_back(k);
    }
    if (!k->valid_until)
        *err = k->failure;
    bool ok = k->valid_until && report_inbox(&k->query, request, out, err);
    give_back(k);
    return ok;
}

/* The keeper's own connection writes it, since only then does it know that nothing else has changed. */
bool keeper_decide(struct lease *caller, const struct series_request *request, const char *finding,
                   const struct decision *decision, struct error *err)
{
    struct keeper *k = caller->server->keeper;
    struct query *q = &k->query;
    struct table found = {0};
    int64_t number;
    if (!take(caller, false, err))
        return false;
    k->lease.deadline = caller->deadline;
    bool ok =
        connect_anew_if_changed(k, err) &&
        warehouse_end(q->db,
                      warehouse_begin(q->db, err) && series_open(q, request, err) &&
                          finding_find(q, finding, &number, err) && report_finding(q, number, &found, err) &&
                          finding_decide(q, number, decision, err),
                      err);
    caller->end = ok ? caller->end : k->lease.end;
    if (ok && k->valid_until) {
        k->stamp = stamp_of(caller->server->warehouse);
        judge(k, table_cell(&found, table_row(&found, 0), "benchmark").text);
    }
    *k->failure.message = '\0';
    table_free(&found);
    give_back(k);
    return ok;
}
