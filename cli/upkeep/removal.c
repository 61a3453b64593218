#include "cli/upkeep/removal.h"

#include "query/reports/reports.h"
#include "query/series/decisions.h"
#include "query/table/figures.h"
#include "schema/upkeep/run_edits.h"

static bool spare_baselines(struct call *call, struct run_set *runs, int64_t *spared, struct error *err)
{
    size_t before = runs->count;
    bool ok = call_flag(call, "force") ||
              runs_of_query(
                  &call->query,
                  "SELECT id FROM runs WHERE id IN (SELECT value FROM json_each(:runs)) AND NOT is_accepted",
                  PARAMS({"runs", value_text(runs->json)}), runs, err);
    *spared = (int64_t)(before - runs->count);
    return ok;
}

/* What is pruned did happen: its findings stay, and so does it in other warehouses. What is removed by name
 * should never have been there. */
static bool settle_records(struct call *call, const struct run_set *runs, enum removal what,
                           struct error *err)
{
    if (call->arguments.count)
        return findings_forget(&call->query, runs, err) &&
               run_edits_add(call->warehouse, runs->json, "removal", span_of(""), value_null(), err);
    return what == REMOVE_ORIGINALS || findings_keep(&call->query, runs, err);
}

static void describe(struct table *out, int64_t count, int64_t spared, enum removal what, bool is_dry)
{
    out->notes.count = 0;
    table_set_title(out, "%s %s%s.", is_dry ? "Would remove" : "Removed",
                    what == REMOVE_ORIGINALS ? "the originals of " : "", figure_plural(count, "run").text);
    table_add_flag(out, "dry_run", is_dry);
    table_add_fact(out, "spared", value_integer(spared));
}

static bool give_space_back(struct call *call, const struct table *out, struct error *err)
{
    bool is_only_job = !call->arguments.count && !call_option(call, "keep-last") &&
                       !call_option(call, "older-than") && !call_option(call, "keep-one-per");
    int64_t bytes_left;
    if (!shrink_warehouse(call->warehouse, is_only_job, &bytes_left, err))
        return fail(
            err,
            "new runs will reuse that space; with twice the file's size free, 'profdb prune' alone gives "
            "it back",
            "%s But the space was not given back: %s", out->title, err->message);
    if (bytes_left)
        console_say(call->console,
                    "new runs will reuse the %s that is free in the file; 'profdb prune' alone gives it back",
                    figure_cost(value_integer(bytes_left), "bytes").text);
    return true;
}

/* The journal holds every page that a transaction changes, so on a nearly full disk a few runs can go where
 * all cannot. The findings are put on record with the first of them. */
static bool remove_in_parts(struct call *call, const struct run_set *runs, enum removal what,
                            struct error *err)
{
    sqlite3 *db = call->warehouse;
    size_t done = 0;
    bool ok = true;
    for (size_t most = (runs->count + 1) / 2; ok && done < runs->count;) {
        size_t count = most < runs->count - done ? most : runs->count - done;
        struct run_set part;
        if (warehouse_end(db,
                          warehouse_begin(db, err) && (done || settle_records(call, runs, what, err)) &&
                              runs_of_ids(&call->query, runs->ids + done, count, &part, err) &&
                              spare_baselines(call, &part, &(int64_t){0}, err) &&
                              remove_runs(db, part.json, what, err),
                          err))
            done += count;
        else
            ok = err->lacks_room && (most = count / 2);
    }
    if (ok && warehouse_end(db, warehouse_begin(db, err) && remove_unused(db, err), err))
        return true;
    return done && fail(err, "new runs will reuse their space; free a little more, and prune again",
                        "%zu of %s pruned, and then: %s", done,
                        figure_plural((int64_t)runs->count, "run").text, err->message);
}

bool removal_run(struct call *call, bool (*choose)(struct call *call, struct run_set *out, struct error *err),
                 enum removal what, struct table *out, struct error *err)
{
    bool is_dry = call_flag(call, "dry-run") || call->query.script;
    struct run_set runs = {0};
    int64_t limit, spared = 0;
    if (!call_limit(call, &limit, err) || !call_open(call, is_dry ? WAREHOUSE_READ : WAREHOUSE_WRITE, err))
        return false;
    sqlite3 *db = call->warehouse;
    bool ok = (is_dry || warehouse_begin(db, err)) && choose(call, &runs, err) &&
              spare_baselines(call, &runs, &spared, err) &&
              report_runs(&call->query, &runs, NULL, limit, out, err) && table_load(out, err);
    describe(out, (int64_t)runs.count, spared, what, is_dry);
    ok = ok && table_check(out, err);
    bool may_split = ok && !call->arguments.count && runs.count; /* rm removes all or none. */
    ok = ok && (is_dry || (settle_records(call, &runs, what, err) && remove_runs(db, runs.json, what, err) &&
                           remove_unused(db, err)));
    if (!warehouse_end(db, ok, err) &&
        !(may_split && err->lacks_room && remove_in_parts(call, &runs, what, err)))
        return false;
    if (spared)
        console_say(call->console, "spared %s; --force removes baselines too",
                    figure_plural(spared, "accepted baseline").text);
    return is_dry || give_space_back(call, out, err);
}
