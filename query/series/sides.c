#include "query/series/sides.h"

static const char shared_metric_sql[] = {
#include "query/series/shared_metric.sql.inc"
};
static const char sides_sql[] = {
#include "query/series/sides.sql.inc"
};
static const char weights_sql[] = {
#include "query/series/side_weights.sql.inc"
};
static const char means_sql[] = {
#include "query/series/side_means.sql.inc"
};

/* A scope over all the runs settles the metric's spelling and the finest unit, or says which run lacks it. */
static bool survey(struct query *q, const struct sides_request *r, struct scope *out, struct error *err)
{
    const struct run_set *new = &r->runs[NEW];
    struct scope_spec spec = {.metric = r->metric, .unit = r->unit};
    struct value shared;
    if (!runs_of_query(q, "SELECT value FROM json_each(:base) UNION SELECT value FROM json_each(:new)",
                       PARAMS({"base", value_text(r->runs[BASE].json)}, {"new", value_text(new->json)}),
                       &spec.runs, err) ||
        !sql_row(
            q->db, shared_metric_sql,
            PARAMS({"runs", value_text(spec.runs.json)}, {"new", value_integer(new->ids[new->count - 1])}),
            &q->arena, &shared, 1, err))
        return false;
    spec.metric = spec.metric ? spec.metric : shared.text;
    struct buffer *script = q->script;
    q->script = NULL;
    bool ok = scope_open(out, q, &spec, err);
    q->script = script;
    return ok;
}

bool sides_weigh(struct query *q, const struct sides_request *r, struct weighed_sides *out, struct error *err)
{
    enum { BASE_KEPT, NEW_KEPT, BASE_TOTAL, NEW_TOTAL, PER_ITERATION, SOME_ITERATIONS, COLUMNS };
    struct scope all;
    struct value row[COLUMNS];
    if (!survey(q, r, &all, err) || !query_run(q, series_start_sql, NULL, err) ||
        !query_run(q, sides_sql,
                   PARAMS({"base", value_text(r->runs[BASE].json)}, {"new", value_text(r->runs[NEW].json)},
                          {"min_change", value_real(r->min_change)}, {"metric", value_text(all.metric)},
                          {"unit", value_text(all.unit)}, {"kind", value_text(all.kind)},
                          {"is_memory", value_integer(all.is_memory)}),
                   err) ||
        !query_run(q, weights_sql, NULL, err) ||
        (r->filters.count && !series_prepare(q, NULL, &r->filters, err)) ||
        !sql_row(q->db, means_sql, NULL, NULL, row, COLUMNS, err))
        return false;
    *out = (struct weighed_sides){q,
                                  *r,
                                  strcmp(all.kind, "counted") == 0,
                                  all.hits != 0,
                                  row[PER_ITERATION].integer,
                                  row[SOME_ITERATIONS].integer,
                                  scope_has_true_paths(&all),
                                  {row[BASE_KEPT], row[NEW_KEPT]},
                                  {row[BASE_TOTAL], row[NEW_TOTAL]}};
    out->request.metric = all.metric;
    out->request.unit = all.unit;
    return true;
}

bool sides_compare(struct weighed_sides *sides, enum comparing what, int64_t limit, struct error *err)
{
    struct value row[4];
    if (!query_run(sides->q, "INSERT INTO series_log (judged) SELECT compare_sides(:what, :limit)",
                   PARAMS({"what", value_integer(what)},
                          {"limit", limit == ALL_ROWS ? value_null() : value_integer(limit)}),
                   err) ||
        !sql_row(sides->q->db, "SELECT scale, quantum, detectable, items FROM series_verdicts", NULL, NULL,
                 row, 4, err))
        return false;
    sides->scale = value_as_real(row[0]);
    sides->quantum = value_as_real(row[1]);
    sides->detectable = value_as_real(row[2]);
    sides->items = value_as_integer(row[3]);
    return true;
}

bool sides_open_run(const struct weighed_sides *sides, int64_t run, struct scope *out, struct error *err)
{
    const struct sides_request *r = &sides->request;
    struct scope_spec spec = {.metric = r->metric, .unit = r->unit, .filters = r->filters};
    return runs_of_ids(sides->q, &run, 1, &spec.runs, err) && scope_open(out, sides->q, &spec, err);
}

bool sides_open_mean(const struct weighed_sides *sides, enum side side, struct scope *out, struct error *err)
{
    const struct sides_request *r = &sides->request;
    struct scope_spec spec = {r->runs[side], r->metric, r->unit, r->filters,
                              .shares = side == NEW
                                            ? "SELECT run_id, share FROM series_shares WHERE is_new"
                                            : "SELECT run_id, share FROM series_shares WHERE NOT is_new"};
    return scope_open(out, sides->q, &spec, err);
}
