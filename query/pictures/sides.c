#include "query/pictures/sides.h"

#include "query/regress/regress.h"
#include "query/table/figures.h"

#include <math.h>

/* With fewer, as where folded stacks have round numbers, sampling error would explain every change away. */
#define FEWEST_HITS 500.0

static void describe_base(struct sides *sides, const struct scope *base, bool is_estimate, bool has_means)
{
    struct table *about = &sides->about;
    table_add_header(about, "Against %s: %s%s.%s%s", base->runs.label,
                     figure_amount(base->whole, base->unit, base->metric).text,
                     base->runs.count > 1 ? " in all" : "",
                     sides->is_per_iteration ? " Costs are per iteration."
                     : has_means             ? " Costs are means over each side's runs."
                                             : "",
                     is_estimate ? " The base's costs are an estimate." : "");
    if (fabs(sides->scale - 1) >= 0.02)
        table_add_header(about, "Colours leave out the %s that the functions have in common.",
                         figure_change(sides->scale - 1).text);
}

static bool compare(struct sides *sides, struct query *q, const struct picture_spec *spec, struct error *err)
{
    const struct scope_spec *shown = &spec->shown;
    struct diff_request request = {spec->base,
                                   shown->runs,
                                   {shown->metric, shown->unit, shown->filters, DEFAULT_MIN_CHANGE},
                                   .limit = 1};
    struct table diff = {0};
    sides->has_base = spec->base.count > 0;
    bool ok = !sides->has_base || report_diff(q, &request, &diff, err);
    double scale = value_as_real(table_fact(&diff, "scale"));
    sides->scale = scale > 0 ? scale : 1;
    sides->is_per_iteration = value_as_integer(table_fact(&diff, "per_iteration"));
    table_free(&diff);
    return ok;
}

static bool weigh(struct sides *sides, const struct scope *scope, enum picture_side side, struct error *err)
{
    struct value parts = value_integer(sides->has_base ? (int64_t)scope->runs.count : 1);
    if (sides->is_per_iteration &&
        !sql_row(scope->q->db, "SELECT total(iterations) FROM scope_runs JOIN runs ON id = run_id", NULL,
                 NULL, &parts, 1, err))
        return false;
    double weight = sides->weight[side] = 1 / value_as_real(parts);
    sides->whole[side] = value_as_real(scope->total) * weight;
    sides->kept[side] = value_as_real(scope->kept) * weight;
    if (scope->hits > 0)
        sides->hit = fmax(sides->hit, value_as_real(scope->whole) / fmax(scope->hits, FEWEST_HITS) * weight);
    return true;
}

bool sides_open(struct sides *sides, struct query *q, const struct picture_spec *spec, enum picture_side side,
                const char *title, bool shows_paths, struct scope *out, struct error *err)
{
    struct scope_spec chosen = spec->shown;
    if (side == SIDE_BASE)
        chosen = (struct scope_spec){spec->base, sides->metric, sides->about.unit, chosen.filters};
    if ((!sides->metric && !compare(sides, q, spec, err)) || !scope_open(out, q, &chosen, err) ||
        (shows_paths && !scope_use_tree(out, err)))
        return false;
    if (sides->weight[side] != 0)
        return true;
    sides->metric = out->metric;
    if (!weigh(sides, out, side, err))
        return false;
    if (side == SIDE_NEW)
        scope_describe(out, title, shows_paths, &sides->about);
    else
        describe_base(sides, out, shows_paths ? out->is_graph : !scope_is_exact(out),
                      spec->base.count + spec->shown.runs.count > 2);
    return table_check(&sides->about, err);
}

double sides_heat(const struct sides *sides, const double cost[PICTURE_SIDES])
{
    double now = cost[SIDE_NEW], before = cost[SIDE_BASE] * sides->scale, delta = now - before;
    if (delta == 0)
        return 0;
    double errors = sides->hit > 0 ? fabs(delta) / sqrt(sides->hit * (fabs(now) + fabs(before))) : INFINITY;
    double trust = fmin(1, fmax(0, (errors - 1.5) / 2.5));
    return copysign(trust * sqrt(fmin(1, fabs(delta) / fmax(fabs(now), fabs(before)))), delta);
}
