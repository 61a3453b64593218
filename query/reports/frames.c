/* Lines, which the call tree leaves out. */
#include "query/reports/reports.h"

static const char places_sql[] = {
#include "query/reports/places.sql.inc"
};
static const char frames_sql[] = {
#include "query/reports/frames.sql.inc"
};

bool use_places(struct scope *scope, struct error *err)
{
    return query_run(scope->q, places_sql, NULL, err);
}

bool use_frames(struct scope *scope, const char *functions, bool only_leaves, struct error *err)
{
    if (!scope_has_samples(scope))
        return fail(err, "leave the filters out", "%s is a call graph, whose lines cannot be filtered",
                    scope->runs.label);
    return scope_use_tree(scope, err) && use_places(scope, err) &&
           query_run(scope->q, frames_sql,
                     PARAMS({"functions", value_text(functions)}, {"only_leaves", value_integer(only_leaves)},
                            {"is_rebuilt", value_integer(scope->is_rebuilt)}),
                     err);
}
