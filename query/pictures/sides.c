#include "query/pictures/sides.h"

#include "query/table/figures.h"

#include <math.h>

/* With fewer, as where folded stacks have round numbers, sampling error would explain every change away. */
#define FEWEST_HITS 500.0

static void describe_base(struct sides *sides, const struct scope *base, bool is_estimate)
{
    struct table *about = &sides->about;
    const struct run_set *runs = sides->weighed.request.runs;
    table_add_header(about, "Against %s: %s.%s%s", base->runs.label,
                     figure_amount(base->whole, base->unit, base->metric).text,
                     sides->weighed.is_per_iteration          ? " Costs are per iteration."
                     : runs[BASE].count + runs[NEW].count > 2 ? " Costs are means over each side's runs."
                                                              : "",
                     is_estimate ? " The base's costs are an estimate." : "");
    if (fabs(sides->scale - 1) >= 0.02)
        table_add_header(about, "Colours leave out the %s that the functions have in common.",
                         figure_change(sides->scale - 1).text);
}

static bool compare(struct sides *sides, struct query *q, const struct picture_spec *spec, struct error *err)
{
    const struct scope_spec *shown = &spec->shown;
    struct sides_request request = {{spec->base, shown->runs},
                                    shown->metric,
                                    shown->unit,
                                    shown->filters,
                                    DEFAULT_MIN_CHANGE_PERCENT / 100};
    sides->has_base = spec->base.count > 0;
    sides->scale = 1;
    if (!sides->has_base)
        return true;
    if (!sides_weigh(q, &request, &sides->weighed, err) ||
        !sides_compare(&sides->weighed, COMPARE_NOTHING, ALL_ROWS, err))
        return false;
    sides->scale = sides->weighed.scale;
    return true;
}

bool sides_open(struct sides *sides, struct query *q, const struct picture_spec *spec, enum picture_side side,
                const char *title, bool shows_paths, struct scope *out, struct error *err)
{
    if ((!sides->metric && !compare(sides, q, spec, err)) ||
        !(sides->has_base ? sides_open_mean(&sides->weighed, side == SIDE_NEW ? NEW : BASE, out, err)
                          : scope_open(out, q, &spec->shown, err)) ||
        (shows_paths && !scope_use_tree(out, err)))
        return false;
    if (sides->is_open[side])
        return true;
    sides->is_open[side] = true;
    sides->metric = out->metric;
    sides->whole[side] = value_as_real(out->total);
    sides->kept[side] = value_as_real(out->kept);
    sides->hit =
        fmax(sides->hit, fmin(sides->weighed.quantum, fabs(value_as_real(out->whole)) / FEWEST_HITS));
    if (side == SIDE_NEW)
        scope_describe(out, title, shows_paths, &sides->about);
    else
        describe_base(sides, out, shows_paths ? !scope_has_true_paths(out) : !scope_is_exact(out));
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
