#include "schema/upkeep/merge.h"
#include "cli/call.h"
#include "ingest/store/verify_originals.h"
#include "query/table/figures.h"

static bool require_sound(sqlite3 *other, const char *path, const char *runs, struct error *err)
{
    struct verification v = {other, runs};
    bool ok = sql_run(other, "BEGIN", NULL, err) &&
              warehouse_end(other, verify_tables(&v, err) && verify_originals(&v, err), err) &&
              (!v.problems.count ||
               fail_at(err, where_file(path),
                       "nothing was taken from it; 'profdb verify --db FILE' lists its problems",
                       "this warehouse is damaged: %s", v.problems.items[0].text));
    verification_free(&v);
    return ok;
}

static bool merge_from(struct call *call, sqlite3 *other, const char *path, struct error *err)
{
    struct missing_runs missing;
    int64_t added = 0;
    bool ok =
        call_open(call, WAREHOUSE_CREATE, err) && merge_attach(call->warehouse, other, err) &&
        merge_find_missing(call->warehouse, &call->query.arena, &missing, err) &&
        (!missing.count || require_sound(other, path, missing.json, err)) &&
        (!(missing.count + missing.records) || merge_copy(call->warehouse, missing.json, &added, err)) &&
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
        "Each DB is verified first, is taken whole or not at all, and is never changed.",
    .examples = "profdb merge ci-1.db ci-2.db\nprofdb merge profiles.db --db backup.db",
    .run = merge,
};
