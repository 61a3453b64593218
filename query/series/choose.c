/* Runs the scripts that lead from a request to its series, and from those to their findings. */
#include "query/series/series.h"

#include "query/suggest.h"
#include "schema/units.h"

const char series_start_sql[] = {
#include "query/series/start.sql.inc"
};
static const char rules_sql[] = {
#include "query/series/rules.sql.inc"
};
static const char nights_sql[] = {
#include "query/series/nights.sql.inc"
};
static const char metrics_sql[] = {
#include "query/series/metrics.sql.inc"
};
static const char series_sql[] = {
#include "query/series/series.sql.inc"
};
static const char settle_sql[] = {
#include "query/series/settle.sql.inc"
};
static const char baseline_sql[] = {
#include "query/series/baseline.sql.inc"
};
static const char loose_sql[] = {
#include "query/series/loose.sql.inc"
};
static const char unknown_metric_sql[] = {
#include "query/series/unknown_metric.sql.inc"
};
static const char small_subtrees_sql[] = {
#include "query/series/small_subtrees.sql.inc"
};
static const char joined_sql[] = {
#include "query/series/joined.sql.inc"
};
static const char findings_sql[] = {
#include "query/series/findings.sql.inc"
};

#define METRICS_AT_HAND                                                                                      \
    "SELECT DISTINCT name FROM series_nights CROSS JOIN run_metrics USING (run_id) JOIN metrics ON id = "    \
    "metric_id"

static bool check_metrics(struct query *q, const struct param *params, struct error *err)
{
    struct value unknown, known;
    if (!sql_row(q->db, unknown_metric_sql, params, &q->arena, &unknown, 1, err))
        return false;
    if (!unknown.type || !sql_row(q->db, "SELECT group_concat(name, ', ') FROM (" METRICS_AT_HAND ")", NULL,
                                  &q->arena, &known, 1, err))
        return !unknown.type;
    (void)fail(err, NULL, "--metric: the runs have no metric '%s'", unknown.text);
    error_hint(err, "there are: %s", value_as_span(known).data);
    return suggest(q, unknown.text, METRICS_AT_HAND, NULL, err);
}

static bool check_unit(struct query *q, const struct param *params, struct error *err)
{
    struct value found[3];
    return sql_row(q->db,
                   "SELECT metric, unit, :unit FROM series WHERE :unit NOT IN (SELECT unit FROM series)",
                   params, &q->arena, found, 3, err) &&
           (!found[0].type ||
            fail(err, "times convert to each other, and words to bytes if the profile gives a word's size",
                 "'%s' is in %s, which do not convert to %s", found[0].text, found[1].text, found[2].text));
}

static bool check_runner(struct query *files, struct error *err)
{
    struct value key;
    return sql_row(files->db,
                   "SELECT split_by FROM series_nights JOIN series_rules USING (benchmark) WHERE runner = ''",
                   NULL, &files->arena, &key, 1, err) &&
           (!key.type || fail(err, "say where it was recorded, as in --tag runner=large",
                              "the runs are split by '%s', and the profile has no such tag", key.text));
}

/* The files go through the same scripts in their own warehouse. Their metrics are then the ones to judge. */
static bool choose_files(struct query *q, const struct series_request *r, const struct param *params,
                         struct error *err)
{
    struct query *files = r->files;
    struct value metrics;
    return query_run(files, series_start_sql, NULL, err) &&
           sql_copy(q->db, "SELECT * FROM series_rules", files->db, "series_rules", err) &&
           query_run(files, nights_sql, params, err) && check_runner(files, err) &&
           query_run(files, metrics_sql, params, err) && check_metrics(files, params, err) &&
           query_run(files, series_sql, params, err) && series_prepare(files, NULL, &r->filters, err) &&
           query_run(files, loose_sql, NULL, err) &&
           sql_row(files->db, "SELECT group_concat(metric, ',') FROM series", NULL, &q->arena, &metrics, 1,
                   err) &&
           query_run(q, "UPDATE series_rules SET metrics = coalesce(:metrics, metrics)",
                     PARAMS({"metrics", metrics}), err);
}

static bool join_files(struct query *q, const struct series_request *r, struct error *err)
{
    static const char *const tables[][2] = {
        {"SELECT * FROM series_nights", "series_nights"}, {"SELECT * FROM series_runs", "series_runs"},
        {"SELECT * FROM series_costs", "series_costs"},   {"SELECT * FROM series_calls", "series_calls"},
        {"SELECT * FROM series_loose", "series_loose"},   {"SELECT * FROM series", "series"}};
    bool ok = query_run(q,
                        "DELETE FROM series_runs\n"
                        "WHERE :earlier NOT NULL AND run_id NOT IN (SELECT value FROM json_each(:earlier))",
                        PARAMS({"earlier", value_text(r->earlier)}), err);
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++)
        ok = sql_copy(r->files->db, tables[i][0], q->db, tables[i][1], err);
    return ok;
}

static bool narrow_to_baselines(struct query *q, const struct series_request *r, struct error *err)
{
    for (struct value baseline = value_text("");;) {
        struct run_set runs;
        if (!sql_row(q->db, "SELECT min(baseline) FROM series_rules WHERE baseline > :last",
                     PARAMS({"last", baseline}), &q->arena, &baseline, 1, err))
            return false;
        if (!baseline.type)
            return true;
        if (!runs_select(q, baseline.text, r->benchmark, SELECT_TO_LIST, &runs, err))
            return fail_within(err, "baseline: ");
        if (!query_run(q, baseline_sql,
                       PARAMS({"baseline", baseline}, {"runs", value_text(runs.json)},
                              {"only_baseline", value_integer(r->only_baseline)}),
                       err))
            return false;
    }
}

bool series_choose(struct query *q, const struct series_request *r, struct error *err)
{
    int64_t as_measured = 0;
    if (!runs_check_benchmark(q, r->benchmark, err) ||
        (r->files &&
         !sql_integer(r->files->db, "SELECT min(iterations IS NULL) FROM runs WHERE shape <> 'results'", NULL,
                      &as_measured, err)))
        return false;
    const struct param *params = PARAMS(
        {"benchmark", value_text(r->benchmark)}, {"options", value_text(r->options)},
        {"min_change", value_real(DEFAULT_MIN_CHANGE_PERCENT)}, {"window", value_integer(DEFAULT_WINDOW)},
        {"skips_retired", value_integer(r->skips_retired && !r->benchmark)},
        {"judged", value_text(r->files ? NULL : r->judged.json)},
        {"has_judged", value_integer(r->judged.count > 0)},
        {"unit", r->unit ? value_span(unit_spelling(span_of(r->unit))) : value_null()},
        {"as_measured", value_integer(as_measured)});
    return query_run(q, series_start_sql, NULL, err) && query_run(q, rules_sql, params, err) &&
           (!r->files || choose_files(q, r, params, err)) && query_run(q, nights_sql, params, err) &&
           query_run(q, metrics_sql, params, err) && (r->files || check_metrics(q, params, err)) &&
           query_run(q, series_sql, params, err) && (!r->files || join_files(q, r, err)) &&
           query_run(q, settle_sql, params, err) && check_unit(q, params, err) &&
           narrow_to_baselines(q, r, err);
}

static bool judge(struct query *q, const struct series_request *r, const char *benchmark, struct error *err)
{
    return query_run(
        q, "INSERT INTO series_log (judged) SELECT judge_series(:benchmark, :is_filtered)",
        PARAMS({"benchmark", value_text(benchmark)}, {"is_filtered", value_integer(r->filters.count > 0)}),
        err);
}

/* Filtered costs are kept in memory, so they are made for one benchmark at a time. */
static bool judge_filtered(struct query *q, const struct series_request *r, struct error *err)
{
    for (struct value name = value_null();;) {
        if (!sql_row(q->db, "SELECT min(benchmark) FROM series WHERE (benchmark > :last) IS NOT FALSE",
                     PARAMS({"last", name}), &q->arena, &name, 1, err))
            return false;
        if (!name.type)
            return true;
        if (!series_prepare(q, name.text, &r->filters, err) || !judge(q, r, name.text, err))
            return false;
    }
}

bool series_judge(struct query *q, const struct series_request *r, struct error *err)
{
    return (r->filters.count ? judge_filtered(q, r, err)
                             : judge(q, r, NULL, err) && query_run(q, small_subtrees_sql, NULL, err)) &&
           query_run(q, findings_sql, NULL, err) && query_run(q, joined_sql, NULL, err);
}
