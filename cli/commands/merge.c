#include "schema/upkeep/merge.h"
#include "cli/call.h"
#include "ingest/store/verify_originals.h"
#include "query/table/figures.h"

#include <pthread.h>

/* The runs are verified on another thread while they are copied, and kept only if they are sound. */
struct inspection {
    sqlite3 *other, *copier;
    const char *path, *runs;
    bool is_sound;
    struct error error;
};

static void *inspect(void *context)
{
    struct inspection *i = context;
    struct error *err = &i->error;
    struct verification v = {i->other, i->runs};
    i->is_sound = sql_run(v.db, "BEGIN", NULL, err) &&
                  warehouse_end(v.db, verify_tables(&v, err) && verify_originals(&v, err), err) &&
                  (!v.problems.count ||
                   fail_at(err, where_file(i->path),
                           "nothing was taken from it; 'profdb verify --db FILE' lists its problems",
                           "this warehouse is damaged: %s", v.problems.items[0].text));
    if (!i->is_sound)
        sqlite3_interrupt(i->copier);
    verification_free(&v);
    return NULL;
}

static bool copy_if_sound(sqlite3 *db, sqlite3 *other, const char *path, const struct missing_runs *missing,
                          int64_t *added, struct error *err)
{
    struct inspection inspection = {other, db, path, missing->json};
    pthread_t thread;
    bool ok = warehouse_begin(db, err),
         inspects = ok && (ok = pthread_create(&thread, NULL, inspect, &inspection) == 0 || fail_memory(err));
    ok = ok && merge_copy(db, missing->json, added, err);
    if (inspects)
        pthread_join(thread, NULL);
    if (inspects && !inspection.is_sound) {
        *err = inspection.error;
        ok = false;
    }
    return warehouse_end(db, ok, err);
}

/* SQLite does not say which of a connection's files is damaged, and our error names the warehouse. */
static bool find_missing(struct call *call, sqlite3 *other, const char *path, struct missing_runs *missing,
                         struct error *err)
{
    struct inspection inspection = {other, call->warehouse, path, "[]"};
    if (merge_attach(call->warehouse, other, err) &&
        merge_find_missing(call->warehouse, &call->query.arena, missing, err))
        return true;
    inspect(&inspection);
    if (!inspection.is_sound)
        *err = inspection.error;
    return false;
}

static bool merge_from(struct call *call, sqlite3 *other, const char *path, struct error *err)
{
    struct missing_runs missing;
    int64_t added = 0;
    bool ok = call_open(call, WAREHOUSE_CREATE, err) && find_missing(call, other, path, &missing, err) &&
              (!(missing.count + missing.records) ||
               copy_if_sound(call->warehouse, other, path, &missing, &added, err)) &&
              merge_detach(call->warehouse, err);
    if (ok)
        console_say(call->console, "%s: %s added to %s, %s already there", path,
                    figure_plural(added, "run").text, call_warehouse_path(call),
                    figure_count(value_integer(missing.others + missing.count - added)).text);
    return ok;
}

static void say_waiting(void *context)
{
    const struct call *call = context;
    console_say(call->console, "profdb: waiting for another program to finish with a warehouse to be merged");
}

static bool merge(struct call *call, struct error *err)
{
    const struct wait_notice notice = {say_waiting, call};
    bool ok = true;
    for (size_t i = 0; ok && i < call->arguments.count; i++) {
        sqlite3 *other = warehouse_open(call->arguments.items[i], WAREHOUSE_UNTOUCHED, &notice, err);
        ok = other && merge_from(call, other, call->arguments.items[i], err);
        sqlite3_close_v2(other);
    }
    return ok;
}

const struct command merge_command = {
    .name = "merge",
    .arguments = "DB...",
    .summary = "bring in the runs of other warehouses",
    .details =
        "Copies each run that is not here yet, with its tags, its acceptance and its original, and gives it "
        "a new id. Settings and decisions come too. A run is here already if its uid is, or if its bytes, "
        "benchmark, name, time and commit are equal, so a merge can be repeated.\n"
        "Each DB is verified, is taken whole or not at all, and is never changed.",
    .examples = "profdb merge ci-1.db ci-2.db\nprofdb merge profiles.db --db backup.db",
    .run = merge,
};
