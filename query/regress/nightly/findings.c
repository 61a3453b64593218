#include "query/regress/nightly/findings.h"

#include "query/table/figures.h"

#include <math.h>

static const char findings_sql[] = {
#include "query/regress/nightly/findings.sql.inc"
};

bool findings_start(struct query *q, struct error *err)
{
    return query_run(q, findings_sql, NULL, err);
}

/* A function with no self cost counts as absent. */
static struct value cost_value(double cost)
{
    return cost == 0                                    ? value_null()
           : cost == floor(cost) && fabs(cost) < 0x1p53 ? value_integer((int64_t)cost)
                                                        : value_real(cost);
}

bool findings_add(struct timeline *t, const struct entry *e, struct finding *words, struct error *err)
{
    struct value names[2], via[2];
    if (!timeline_name(t, e->column, names, err) || !timeline_name(t, e->via, via, err))
        return false;
    if (words)
        *words =
            (struct finding){names[0].text, via[0].text, cost_value(e->base), cost_value(e->new), e->change,
                             t->metric,     t->unit};
    return query_run(t->q,
                     "INSERT INTO findings VALUES (:benchmark, :run, :metric, :unit, :verdict, :shape, "
                     ":base, :new, :change,\n"
                     "                             :function, :file, :other_run, :via)",
                     PARAMS({"benchmark", value_text(t->spec.benchmark)}, {"run", value_nonzero(e->run)},
                            {"metric", value_text(t->metric)}, {"unit", value_text(t->unit)},
                            {"verdict", value_text(e->verdict)}, {"shape", value_text(e->shape)},
                            {"base", cost_value(e->base)}, {"new", cost_value(e->new)},
                            {"change", value_real(e->change)}, {"function", names[0]}, {"file", names[1]},
                            {"other_run", value_nonzero(e->other_run)}, {"via", via[0]}),
                     err);
}

static void agree_on(struct table *out, const char *key, const char *text, bool is_first)
{
    bool agrees = is_first || span_is(value_as_span(table_fact(out, key)), text);
    table_add_fact(out, key, value_text(agrees ? text : NULL));
}

void findings_describe(const struct timeline *t, bool is_first, struct table *out)
{
    agree_on(out, "metric", t->metric, is_first);
    agree_on(out, "unit", t->unit, is_first);
    if (t->doubt)
        table_add_note(out, "%s: %s", t->spec.benchmark, t->doubt);
    if (t->is_per_iteration)
        table_add_note(out, "%s: costs are per iteration.", t->spec.benchmark);
    else if (t->has_some_iterations)
        table_add_note(out, "%s: only some of the runs have --iterations, so all are compared as measured.",
                       t->spec.benchmark);
    if (t->left_out)
        table_add_note(out, "%s: left out %s in another unit or without --iterations.", t->spec.benchmark,
                       figure_plural((int64_t)t->left_out, "run").text);
}
