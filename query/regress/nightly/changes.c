/* Where each function's cost changed, over a benchmark's whole history. */
#include "query/regress/nightly/findings.h"

#include "query/table/figures.h"

static const char changes_sql[] = {
#include "query/regress/nightly/changes.sql.inc"
};

static bool replay_all(struct query *q, const struct history_request *request,
                       const struct benchmark *benchmark, struct timeline *t, struct replay *replay,
                       struct error *err)
{
    struct timeline_spec spec = {benchmark->name, .ends_at_latest = request->runs != NULL,
                                 .earlier = request->runs, .measure = request->measure,
                                 .window = request->window};

    if (!runs_of_ids(q, &benchmark->latest, 1, &spec.latest, err) || !timeline_open(t, q, &spec, err))
        return false;
    /* Accepting a run changes what check fails on, not what happened. */
    for (size_t i = 0; i < t->nights.count; i++)
        t->nights.items[i].run.is_accepted = false;
    return timeline_replay(t, 0, t->nights.count, -1, replay, err);
}

struct look_back *look_back_open(struct query *q, const struct history_request *request,
                                 const struct benchmark *benchmark, struct error *err)
{
    if (request->kept && *request->kept)
        return *request->kept;
    struct look_back *look = calloc(1, sizeof *look);
    if (!(look || fail_memory(err)) ||
        !replay_all(q, request, benchmark, &look->timeline, &look->replay, err)) {
        look_back_free(look);
        return NULL;
    }
    if (request->kept)
        *request->kept = look;
    return look;
}

void look_back_close(const struct history_request *request, struct look_back *look)
{
    if (!request->kept)
        look_back_free(look);
}

void look_back_free(struct look_back *look)
{
    if (!look)
        return;
    timeline_free_replay(&look->replay);
    timeline_free(&look->timeline);
    free(look);
}

static int compare_nights(const void *left, const void *right)
{
    const struct change *a = left, *b = right;
    return a->night != b->night ? COMPARE(a->night, b->night) : COMPARE(a->column, b->column);
}

static bool add_change(struct timeline *t, const struct replay *replay, const struct change *c,
                       struct explanation *memo, struct error *err)
{
    struct answer answer = {0};
    if (c->shape != SHAPE_OUTLIER &&
        !timeline_explain(t, memo,
                          (struct question){night_before(replay, c->night, c->column), c->until, c->column,
                                            c->size > 0 ? 1 : -1},
                          &answer, err))
        return false;
    struct entry entry = {
        c->column,
        answer.via,
        c->shape == SHAPE_OUTLIER                   ? "outlier"
        : answer.is_moved && c->shape == SHAPE_STEP ? "moved"
        : c->size > 0                               ? "regression"
                                                    : "improvement",
        c->shape == SHAPE_OUTLIER ? NULL
        : c->shape == SHAPE_CREEP ? "creep"
                                  : "step",
        c->base,
        c->new,
        c->size,
        timeline_first_member(t, c->night)->run,
        c->shape == SHAPE_CREEP ? timeline_first_member(t, c->until)->run : 0,
    };
    return findings_add(t, &entry, NULL, err);
}

bool add_changes(struct timeline *t, const struct replay *replay, struct changes *changes, struct error *err)
{
    struct explanation memo = {0};
    bool ok = true;
    array_sort(&changes->all, compare_nights);
    for (size_t i = 0; ok && i < changes->all.count; i++)
        ok = add_change(t, replay, &changes->all.items[i], &memo, err);
    explanation_free(&memo);
    return ok;
}

static bool search_benchmark(struct query *q, const struct history_request *request,
                             const struct benchmarks *benchmarks, size_t index, int64_t *runs,
                             struct table *out, struct error *err)
{
    struct look_back *look = look_back_open(q, request, &benchmarks->all.items[index], err);
    if (!look)
        return false;
    struct changes changes = {0};
    bool ok = true;
    for (size_t column = 0; ok && column < look->replay.series.width; column++)
        ok = find_changes(&look->replay, column, &changes) || fail_memory(err);
    ok = ok && add_changes(&look->timeline, &look->replay, &changes, err);
    if (ok)
        findings_describe(&look->timeline, index == 0, out);
    *runs += (int64_t)look->timeline.members.count;
    free(changes.all.items);
    look_back_close(request, look);
    return ok;
}

static bool conclude(struct query *q, const struct benchmarks *benchmarks, int64_t runs, struct table *out,
                     struct error *err)
{
    enum { ALL, REGRESSIONS, IMPROVEMENTS, ODD_RUNS, WHOLE_RUNS, COUNTS };
    struct value n[COUNTS];
    if (!sql_row(q->db,
                 "SELECT count(*), count(function) FILTER (WHERE verdict = 'regression'),\n"
                 "       count(function) FILTER (WHERE verdict = 'improvement'),\n"
                 "       count(DISTINCT run) FILTER (WHERE verdict = 'outlier'),\n"
                 "       count(*) FILTER (WHERE function IS NULL AND verdict <> 'outlier') FROM findings",
                 NULL, NULL, n, COUNTS, err))
        return false;
    const char *place = table_text(out, "%s of %s", figure_plural(runs, "run").text,
                                   benchmarks->all.count == 1
                                       ? benchmarks->all.items[0].name
                                       : figure_plural((int64_t)benchmarks->all.count, "benchmark").text);
    set_summary(out, n[ALL].integer
                         ? table_text(out, "In %s, functions had %s and %s; %s stood out alone.", place,
                                      figure_plural(n[REGRESSIONS].integer, "regression").text,
                                      figure_plural(n[IMPROVEMENTS].integer, "improvement").text,
                                      figure_plural(n[ODD_RUNS].integer, "run").text)
                         : table_text(out, "No change shows in %s.", place));
    out->omitted = n[ALL].integer - (int64_t)table_row_count(out);
    if (n[ALL].integer)
        table_add_note(out,
                       "Costs are self costs; 'of run' is the change with the machine's speed taken out.");
    if (n[WHOLE_RUNS].integer)
        table_add_note(
            out,
            "The whole run's cost is as measured, so in a time it can also be the machine that changed.");
    return true;
}

bool report_changes(struct query *q, const struct history_request *request, struct table *out,
                    struct error *err)
{
    struct benchmarks benchmarks = {0};
    int64_t runs = 0;
    bool ok = list_benchmarks(q, request->benchmark, request->measure.metric, &benchmarks, err) &&
              findings_start(q, err);
    for (size_t i = 0; ok && i < benchmarks.all.count; i++)
        ok = search_benchmark(q, request, &benchmarks, i, &runs, out, err);
    const struct column columns[] = {
        {"benchmark", COLUMN_TEXT, benchmarks.all.count > 1 ? 0 : DATA_ONLY},
        {"run", COLUMN_RUN},
        {"name", COLUMN_TEXT},
        {"commit", COLUMN_TEXT, UNLESS_EMPTY},
        {"taken_at", COLUMN_TIME, DATA_ONLY},
        {"metric", COLUMN_TEXT, DATA_ONLY},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"finding", COLUMN_VERDICT, PEOPLE_ONLY, "kind"},
        {"kind", COLUMN_VERDICT, DATA_ONLY},
        {"shape", COLUMN_TEXT, DATA_ONLY},
        {"base", COLUMN_COST},
        {"new", COLUMN_COST},
        {"change", COLUMN_CHANGE, 0, "of run"},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, DATA_ONLY},
        {"until", COLUMN_RUN, UNLESS_EMPTY, "until run"},
        {"via", COLUMN_PATH, DATA_ONLY},
        {0},
    };
    table_add_columns(out, columns);
    ok = ok &&
         table_fill(out, q, changes_sql,
                    PARAMS({"limit", value_integer(request->limit)},
                           {"is_whole", value_integer(request->limit == ALL_ROWS)}),
                    ALL_ROWS, err) &&
         conclude(q, &benchmarks, runs, out, err);
    free(benchmarks.all.items);
    return ok;
}
