/* The nightly gate: judges each benchmark, and says what came of it. */
#include "query/regress/nightly/gate.h"

#include "query/table/figures.h"

static const char check_sql[] = {
#include "query/regress/nightly/check.sql.inc"
};

struct check {
    struct query *q;
    const struct check_request *request;
    struct table *out, *statuses;
    struct run_set earlier;
    struct tally regressed, ongoing;
    int64_t judged, stale, blind;
    const char *first_stale, *first_blind; /* in words */
    bool has_slowdown;
};

static void merge(struct tally *all, const struct tally *one)
{
    int64_t count = all->count + one->count;
    if (one->count && (!all->count || one->largest.change > all->largest.change))
        *all = *one;
    all->count = count;
}

static struct figure age_in_words(int64_t seconds)
{
    return seconds / 86400 > 1  ? figure_plural(seconds / 86400, "day")
           : seconds / 3600 > 1 ? figure_plural(seconds / 3600, "hour")
                                : figure_plural(seconds / 60, "minute");
}

static bool check_age(struct check *c, const char *benchmark, bool *is_stale, struct error *err)
{
    int64_t latest = 0;
    if (c->request->max_age &&
        !sql_integer(c->q->db, "SELECT unixepoch(max(taken_at)) FROM runs WHERE benchmark = :benchmark",
                     PARAMS({"benchmark", value_text(benchmark)}), &latest, err))
        return false;
    *is_stale = c->request->max_age && c->request->now - latest > c->request->max_age;
    if (*is_stale && !c->stale++)
        c->first_stale = table_text(c->out, "The latest run of %s is %s old, which is past --max-age.",
                                    benchmark, age_in_words(c->request->now - latest).text);
    return true;
}

static const char *blindness_in_words(struct check *c, const struct timeline *t, const struct judgement *j)
{
    const char *reach = j->detectable >= 1
                            ? "No change could have shown."
                            : table_text(c->out, "A small function must grow by about %s of the run to show.",
                                         figure_share(j->detectable).text);
    if (!j->has_too_few_runs)
        return table_text(c->out, "Too few samples in %s to see much: record for longer. %s",
                          t->spec.benchmark, reach);
    size_t needed = t->rules.is_exact                     ? 1
                    : t->spec.window < LEAST_EARLIER_RUNS ? t->spec.window
                                                          : LEAST_EARLIER_RUNS;
    return table_text(c->out, "Too few runs to judge %s: it has %s, and needs %zu. %s", t->spec.benchmark,
                      figure_plural((int64_t)j->baseline_runs, "earlier run").text, needed, reach);
}

static bool add_status(struct check *c, const struct timeline *t, const struct judgement *j,
                       struct error *err)
{
    const struct run_set *runs = &t->spec.latest;
    struct value run = value_integer(runs->ids[runs->count - 1]), about[2];
    bool is_stale, is_blind = j->has_too_few_runs || j->detectable > BLIND_ABOVE;
    if (!check_age(c, t->spec.benchmark, &is_stale, err) ||
        !sql_row((t->spec.files ? t->spec.files : c->q)->db,
                 "SELECT name, taken_at FROM runs WHERE id = :run", PARAMS({"run", run}), &c->q->arena, about,
                 2, err))
        return false;
    const char *status = j->regressed.count                                     ? "regressed"
                         : is_stale                                             ? "stale"
                         : t->nights.items[t->nights.count - 1].run.is_accepted ? "accepted"
                         : j->ongoing.count                                     ? "ongoing"
                         : j->has_too_few_runs                                  ? "too few runs"
                         : is_blind                                             ? "too few samples"
                                                                                : "ok";
    if (span_starts(span_of(status), "too few") && !c->blind++)
        c->first_blind = blindness_in_words(c, t, j);
    table_add_row(c->statuses,
                  (struct value[]){value_text(t->spec.benchmark), t->spec.files ? value_null() : run,
                                   about[0], about[1], value_text(t->metric), value_text(status),
                                   value_integer((int64_t)j->baseline_runs),
                                   j->scale > 0 && t->rules.is_scaled ? value_real(j->scale) : value_null(),
                                   value_real(j->detectable)});
    return true;
}

static bool check_runs(struct check *c, const char *benchmark, struct run_set runs, struct error *err)
{
    const struct check_request *r = c->request;
    struct timeline_spec spec = {benchmark,     runs,     r->files,
                                 r->iterations, true,     r->baseline ? &c->earlier : NULL,
                                 r->measure,    r->window};
    struct timeline t;
    struct judgement j;
    bool ok = timeline_open(&t, c->q, &spec, err) && judge_last_night(&t, r->max_slowdown, &j, err) &&
              add_status(c, &t, &j, err);
    if (ok) {
        merge(&c->regressed, &j.regressed);
        merge(&c->ongoing, &j.ongoing);
        c->has_slowdown |= j.has_slowdown;
        findings_describe(&t, c->judged++ == 0, c->out);
    }
    timeline_free(&t);
    return ok;
}

static bool check_benchmarks(struct check *c, struct error *err)
{
    const struct check_request *r = c->request;
    struct benchmarks benchmarks = {0};
    bool ok = list_benchmarks(c->q, r->benchmark, r->runs.count ? NULL : r->measure.metric, &benchmarks, err);
    for (size_t i = 0; ok && i < benchmarks.all.count; i++) {
        const struct benchmark *b = &benchmarks.all.items[i];
        struct run_set runs;
        ok = r->runs.count ? runs_of_query(c->q,
                                           "SELECT r.id FROM json_each(:runs) CROSS JOIN runs r ON r.id = "
                                           "value WHERE benchmark = :benchmark",
                                           PARAMS({"runs", value_text(r->runs.json)},
                                                  {"benchmark", value_text(b->name)}),
                                           &runs, err)
                           : runs_of_ids(c->q, &b->latest, 1, &runs, err);
        ok = ok && (!runs.count || check_runs(c, b->name, runs, err));
    }
    if (ok && benchmarks.without_metric)
        table_add_note(c->out, "Left out %s without the metric '%s'.",
                       figure_plural(benchmarks.without_metric, "benchmark").text, r->measure.metric);
    free(benchmarks.all.items);
    return ok;
}

static const char *tally_in_words(struct check *c, const struct tally *tally, const char *noun)
{
    return table_text(c->out, "%s%s%s%s: %s%s.", figure_plural(tally->count, noun).text,
                      tally->count > 1 ? ", the largest" : "", c->judged > 1 ? " in " : "",
                      c->judged > 1 ? tally->benchmark : "", finding_in_words(c->out, &tally->largest),
                      tally == &c->ongoing ? table_text(c->out, ", since run %lld", (long long)tally->since)
                                           : "");
}

static const char *summary(struct check *c)
{
    if (c->regressed.count)
        return tally_in_words(c, &c->regressed, "new regression");
    if (c->stale)
        return c->first_stale;
    if (c->ongoing.count)
        return table_text(c->out, "No new regression. %s",
                          tally_in_words(c, &c->ongoing, "ongoing regression"));
    if (c->blind == c->judged)
        return c->first_blind;
    return c->judged > 1 ? table_text(c->out, "No regression in %s.",
                                      figure_plural(c->judged - c->blind, "benchmark").text)
                         : "No regression.";
}

static void conclude(struct check *c)
{
    struct table *out = c->out;
    const char *sentence = summary(c);
    out->has_regression = c->regressed.count || c->stale || (c->request->is_strict && c->ongoing.count);
    set_summary(out, sentence);
    table_add_fact(out, "regressions", value_integer(c->regressed.count));
    table_add_fact(out, "ongoing", value_integer(c->ongoing.count));
    table_add_flag(out, "passed", !out->has_regression);
    if (c->stale && sentence != c->first_stale)
        table_add_header(out, "%s", c->first_stale);
    if (c->blind && sentence != c->first_blind)
        table_add_header(out, "%s", c->first_blind);
    if (table_row_count(out))
        table_add_note(out,
                       "Costs are self costs; 'of run' is the change with the machine's speed taken out.");
    if (c->has_slowdown)
        table_add_note(out,
                       "A slower whole run may be a slower machine, so it fails only past --max-slowdown.");
    if ((c->regressed.count || c->ongoing.count) && !c->request->files)
        table_add_note(out, "If a cost is intended, 'profdb accept RUN' makes that run the new baseline.");
}

static void add_columns(struct check *c)
{
    unsigned benchmark = c->judged > 1 ? 0 : DATA_ONLY;
    const struct column columns[] = {
        {"benchmark", COLUMN_TEXT, benchmark},
        {"run", COLUMN_RUN, DATA_ONLY},
        {"metric", COLUMN_TEXT, DATA_ONLY},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"finding", COLUMN_VERDICT, PEOPLE_ONLY, "verdict"},
        {"verdict", COLUMN_VERDICT, DATA_ONLY},
        {"base", COLUMN_COST},
        {"new", COLUMN_COST},
        {"change", COLUMN_CHANGE, 0, "of run"},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, DATA_ONLY},
        {"since", COLUMN_RUN, UNLESS_EMPTY, "since run"},
        {"via", COLUMN_PATH, UNLESS_EMPTY},
        {0},
    };
    table_add_columns(c->out, columns);
}

bool report_check(struct query *q, const struct check_request *request, struct table *out, struct error *err)
{
    static const struct column statuses[] = {
        {"benchmark", COLUMN_TEXT},
        {"run", COLUMN_RUN, UNLESS_EMPTY},
        {"name", COLUMN_TEXT},
        {"taken_at", COLUMN_TIME, DATA_ONLY},
        {"metric", COLUMN_TEXT},
        {"status", COLUMN_TEXT},
        {"baseline_runs", COLUMN_COUNT, 0, "earlier runs"},
        {"scale", COLUMN_RATIO, UNLESS_EMPTY, "machine"},
        {"detectable", COLUMN_SHARE, 0, "can see"},
        {0},
    };
    struct check c = {q, request, out, table_add_section(out, "benchmarks", "What was judged", err)};
    if (!c.statuses)
        return false;
    table_add_columns(c.statuses, statuses);
    if (!findings_start(q, err) ||
        (request->baseline &&
         !runs_select(q, request->baseline, request->benchmark, SELECT_TO_LIST, &c.earlier, err)) ||
        !(request->files ? runs_check_benchmark(q, request->benchmark, err) &&
                               check_runs(&c, request->benchmark, request->runs, err)
                         : check_benchmarks(&c, err)))
        return false;
    add_columns(&c);
    if (!table_fill(out, q, check_sql, NULL, request->limit, err))
        return false;
    conclude(&c);
    return true;
}
