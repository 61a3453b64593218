#include "query/suspects/trials.h"

#include "query/series/statistics/noise.h"

#include <math.h>

static const char result_sql[] = {
#include "query/suspects/result.sql.inc"
};
static const char cost_sql[] = {
#include "query/suspects/cost.sql.inc"
};

/* Until repetitions show otherwise a cost is taken to vary by this much, which counts as so many of them. */
#define NOISE_AT_FIRST 0.05
#define FREEDOM_AT_FIRST 2.0

#define ENDS_APART 4.0
#define LEAST_EXACT_CHANGE 1e-4
#define SURE_ODDS 1000.0
#define FITS_WITHIN 3.0
#define ENOUGH_IF_IT_FITS_NEITHER 3

/* Of the case, or the geometric mean of all. */
static bool read_result(struct trials *t, int64_t run, double *cost, struct error *err)
{
    const struct accused_result *r = &t->accused->result;
    struct value found[2];
    if (!sql_row(t->q->db, result_sql,
                 PARAMS({"run", value_integer(run)}, {"name", value_text(r->name)},
                        {"package", value_text(r->package)}, {"metric", value_text(r->metric)},
                        {"unit", value_text(r->unit)}),
                 NULL, found, 2, err))
        return false;
    t->is_rate = value_as_integer(found[1]);
    *cost = t->is_rate ? 1 / value_as_real(found[0]) : value_as_real(found[0]);
    return (found[0].type && isfinite(*cost)) ||
           fail(err, "make the command run that benchmark", "the results have no %s for %s", r->metric,
                r->name ? r->name : "any case");
}

struct value trials_measured(const struct trials *t, double cost)
{
    return value_real(t->is_rate ? 1 / cost : cost);
}

struct figure trials_amount(const struct trials *t, double cost)
{
    return figure_amount(trials_measured(t, cost), trials_unit(t), trials_metric(t));
}

static bool measure(struct trials *t, int64_t run, double *cost, double *quantum, struct error *err)
{
    const struct accused *a = t->accused;
    struct sides_request request = {.metric = a->metric, .unit = a->unit};
    struct weighed_sides sides;
    struct scope scope;
    struct value found;
    int64_t of_results;
    if (!sql_integer(t->q->db, "SELECT shape = 'results' FROM runs WHERE id = :run",
                     PARAMS({"run", value_integer(run)}), &of_results, err))
        return false;
    t->of_results = run == t->first_run ? of_results : t->of_results;
    if (t->of_results != of_results || (of_results ? !a->result.metric : a->result.metric && !a->function))
        return fail(err,
                    of_results ? "write a profile to $PROFDB_OUTPUT"
                               : "write the benchmark's results to $PROFDB_OUTPUT",
                    "the command wrote %s, which cannot show this finding",
                    of_results ? "results" : "a profile");
    *quantum = 0;
    if (of_results)
        return read_result(t, run, cost, err);
    if (!runs_of_ids(t->q, &t->first_run, 1, &request.runs[BASE], err) ||
        !runs_of_ids(t->q, &run, 1, &request.runs[NEW], err) || !sides_weigh(t->q, &request, &sides, err) ||
        !sides_compare(&sides, COMPARE_NOTHING, ALL_ROWS, err) || !sides_open_run(&sides, run, &scope, err) ||
        !sql_row(t->q->db, cost_sql,
                 PARAMS({"scope", value_text(a->scope)}, {"subject", value_text(a->subject)},
                        {"file_name", value_text(a->file_name)}),
                 NULL, &found, 1, err))
        return false;
    double scale = span_is(span_of(a->scope), "run") ? 1 : sides.scale;
    t->is_exact = sides.is_counted;
    *cost = value_as_real(found) / scale;
    *quantum = sides.quantum / scale;
    return true;
}

static double scatter_of(const struct trial *trial)
{
    double mean = trial->count > 0 ? trial_cost(trial) : 0;
    /* What sampling explains is known already. */
    return mean == 0 ? 0
                     : fmax(0, trial->squares - mean * trial->sum -
                                   (trial->count - 1) * fabs(mean) * trial->quanta / trial->count) /
                           (mean * mean);
}

bool trial_add(struct trials *t, struct trial *trial, int64_t run, struct error *err)
{
    double cost, quantum;
    bool is_first = !t->first_run;
    t->first_run = is_first ? run : t->first_run;
    if (!measure(t, run, &cost, &quantum, err)) {
        t->first_run = is_first ? 0 : t->first_run;
        return false;
    }
    t->scatter -= scatter_of(trial);
    t->freedom += trial->count > 0;
    *trial = (struct trial){trial->sum + cost, trial->squares + cost * cost, trial->quanta + quantum,
                            trial->count + 1};
    t->scatter += scatter_of(trial);
    return true;
}

static struct level level_of(const struct trial *trial)
{
    return (struct level){trial_cost(trial), trial->quanta / (trial->count * trial->count), trial->count};
}

static double deviate(const struct trials *t, const struct trial *from, const struct trial *to)
{
    return deviate_between(level_of(from), level_of(to),
                           (NOISE_AT_FIRST * NOISE_AT_FIRST * FREEDOM_AT_FIRST + t->scatter) /
                               (FREEDOM_AT_FIRST + t->freedom));
}

bool trials_differ(const struct trials *t, const struct trial ends[static SIDES])
{
    double sign = t->accused->levels[NEW] < t->accused->levels[BASE] ? -1 : 1;
    return t->is_exact ? sign * (trial_cost(&ends[NEW]) - trial_cost(&ends[BASE])) >
                             LEAST_EXACT_CHANGE * fabs(trial_cost(&ends[BASE]))
                       : ends[BASE].count > 1 && ends[NEW].count > 1 &&
                             sign * deviate(t, &ends[BASE], &ends[NEW]) >= ENDS_APART;
}

enum side trial_side(const struct trials *t, const struct trial ends[static SIDES], const struct trial *trial,
                     bool *is_sure)
{
    double squares[SIDES];
    for (size_t side = 0; side < SIDES; side++)
        squares[side] = pow(
            t->is_exact ? trial_cost(trial) - trial_cost(&ends[side]) : deviate(t, &ends[side], trial), 2);
    /* One that fits neither end may have been disturbed. */
    bool fits = fmin(squares[BASE], squares[NEW]) <= FITS_WITHIN * FITS_WITHIN ||
                trial->count >= ENOUGH_IF_IT_FITS_NEITHER;
    *is_sure = t->is_exact || (fits && fabs(squares[BASE] - squares[NEW]) / 2 >= log(SURE_ODDS));
    return squares[NEW] < squares[BASE] ? NEW : BASE;
}
