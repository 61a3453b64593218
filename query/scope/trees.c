/* The views of a scope that only some reports need: its tree, and its cycles. */
#include "query/scope/scope.h"

static const char tree_of_one_sql[] = {
#include "query/scope/tree_of_one.sql.inc"
};
static const char tree_of_several_sql[] = {
#include "query/scope/tree_of_several.sql.inc"
};
static const char tree_of_graph_sql[] = {
#include "query/scope/tree_of_graph.sql.inc"
};
static const char samples_sql[] = {
#include "query/scope/samples.sql.inc"
};
static const char rebuilt_sql[] = {
#include "query/scope/rebuilt.sql.inc"
};
static const char invert_sql[] = {
#include "query/scope/invert.sql.inc"
};
static const char cycles_sql[] = {
#include "query/scope/cycles.sql.inc"
};

bool scope_use_tree(struct scope *scope, struct error *err)
{
    if (scope->has_tree)
        return true;
    const char *tree_sql = scope->is_graph          ? tree_of_graph_sql
                           : scope->runs.count == 1 ? tree_of_one_sql
                                                    : tree_of_several_sql;
    scope->has_tree = true;
    return query_run(scope->q, tree_sql, NULL, err) && query_run(scope->q, samples_sql, NULL, err);
}

bool scope_use_rebuilt_tree(struct scope *scope, struct error *err)
{
    bool is_first = !scope->is_rebuilt;
    scope->is_rebuilt = true;
    scope->has_cnodes = false;
    return !is_first || query_run(scope->q, rebuilt_sql,
                                  PARAMS({"is_estimate", value_integer(!scope_has_true_paths(scope))}), err);
}

bool scope_invert(struct scope *scope, struct value least, int64_t most_levels, struct error *err)
{
    return scope_use_tree(scope, err) &&
           query_run(scope->q, invert_sql,
                     PARAMS({"least", least}, {"most_levels", value_integer(most_levels)}), err) &&
           scope_use_rebuilt_tree(scope, err);
}

bool scope_use_cycles(struct scope *scope, struct error *err)
{
    return query_run(scope->q, cycles_sql, PARAMS({"is_estimate", value_integer(!scope_is_exact(scope))}),
                     err);
}

bool scope_mark_cycles(struct scope *scope, struct error *err)
{
    if (scope->is_graph && !scope->is_rebuilt)
        return scope_use_cycles(scope, err);
    return query_run(
        scope->q,
        "DROP TABLE IF EXISTS temp.scope_cycles;\nCREATE TEMP TABLE scope_cycles (function_id, cycle)", NULL,
        err);
}
