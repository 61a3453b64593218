/* What a report is about: some runs added up, in one metric and unit, after the filters. Opening a scope
 * defines these temporary views, so that one report serves every case. A connection has one scope at a time;
 * a comparison copies what it needs from each side in turn.
 *
 *   scope_flat     function_id, function, key, file, module, line, file_name,
 *                  self, total, total_min, total_kind, calls
 *   scope_edges    caller_id, callee_id, line, file_id, calls, cost        (a row for each call site and run)
 *   scope_names    function_id, function, key, file, module, line, file_name    (to join by function_id)
 *   scope_tree     id, parent_id, function_id, level, outer_level, first_edge, self, total, calls
 *   scope_samples  run_id, position, stack_id, node_id, value, thread_id, label_set_id, time
 *   scope_stackless  value                             (a table: the cost of samples with no stack, if any)
 *
 * The last three need scope_use_tree. scope_tree is quick to search by id and by parent_id; a parent's id is
 * below its children's. A sample's node_id is in scope_tree, or NULL; its stack_id is the stack before any
 * filter. Function 0 is <Other>, which filters make and scope_names lacks: LEFT JOIN it. */
#ifndef QUERY_SCOPE_SCOPE_H
#define QUERY_SCOPE_SCOPE_H

#include "query/filters/filter.h"
#include "query/runs/select.h"
#include "query/table/figures.h"
#include "query/table/table.h"

struct scope_spec {
    struct run_set runs;
    const char *metric; /* NULL for the default one of the latest run */
    const char *unit;   /* NULL for the finest among the runs */
    struct filters filters;
    bool may_keep_unit; /* A metric that does not convert to `unit` keeps its own, and is no error. */
    const char *shares; /* NULL, or a query for `run_id, share`: what each run's costs are multiplied by */
};

/* Its texts live in the query's arena. */
struct scope {
    struct query *q;
    struct run_set runs;
    const char *metric, *unit;
    const char *kind; /* sampled, timed or counted */
    bool is_memory, has_totals;
    bool is_graph;   /* Some run has no stacks, so the tree is an estimate. */
    bool is_folded;  /* Some run has stacks whose recursion is folded, and so only bounds for some totals. */
    bool is_ordered; /* Every run's samples are in time order. */
    bool has_cnodes; /* It is one CUBE run, with no filter. */
    bool is_filtered, is_normalized, has_tree, is_rebuilt, has_sample_table;
    struct value whole;      /* the cost before the filters */
    struct value kept;       /* the cost after them */
    struct value total;      /* what percentages are of: one of those two */
    double hits;             /* how many samples `whole` stands for; 0 if the metric is not sampled */
    const char *filter_text; /* the filters as written */
    const char *emptied_by;  /* the filter that left nothing, or NULL */
    const char *doubt;       /* a name in a filter that fits no function, or NULL */
};

bool scope_open(struct scope *scope, struct query *q, const struct scope_spec *spec, struct error *err);

/* Defines scope_tree, scope_samples and scope_stackless, if the filters have not. For a graph the tree is an
 * estimate of bounded size, with every function's self cost exact. */
bool scope_use_tree(struct scope *scope, struct error *err);

/* Makes the views show the tree that rebuild_tree has just made. */
bool scope_use_rebuilt_tree(struct scope *scope, struct error *err);

/* Turns scope_tree upside down: the functions in which samples were taken are its roots, and their callers
 * lie below. What lies below a node of less than `least`, or below level `most_levels`, is added to that
 * node. */
bool scope_invert(struct scope *scope, struct value least, int64_t most_levels, struct error *err);

/* Defines the table scope_cycles(function_id, cycle, cycle_total, cycle_total_kind), with a row for each
 * member of a cycle. Cycles are numbered from 1 by falling size. */
bool scope_use_cycles(struct scope *scope, struct error *err);

/* The same for a graph with no filter, and otherwise with no rows: with stacks, a cycle changes no figure. */
bool scope_mark_cycles(struct scope *scope, struct error *err);

/* The cost before the filters, for a title: "2.54 s of cpu". */
struct figure scope_amount(const struct scope *scope);

/* Whether the costs of the tree are as measured. */
static inline bool scope_has_true_paths(const struct scope *scope)
{
    return !scope->is_graph && !scope->is_folded;
}

/* Whether those of functions and edges are. */
static inline bool scope_is_exact(const struct scope *scope)
{
    return scope_has_true_paths(scope) || !scope->is_rebuilt;
}

/* Whether the costs can still be traced to lines and threads. */
static inline bool scope_has_samples(const struct scope *scope)
{
    return !(scope->is_graph && scope->is_rebuilt);
}

/* Whether scope_tree is rebuilt_tree, and not the stored nodes. */
static inline bool scope_is_in_memory(const struct scope *scope)
{
    return scope->is_rebuilt || scope->is_graph;
}

/* Gives a report its unit, total, facts, and the lines that say what it is of. `shows_paths` if it reads the
 * tree. */
void scope_describe(const struct scope *scope, const char *title, bool shows_paths, struct table *table);

/* The metrics that --metric names: one, a list with commas, "all", or NULL for the default. */
struct metric_list {
    const char **names;
    size_t count;
};

bool scope_metrics(struct query *q, const struct run_set *runs, const char *text, struct metric_list *out,
                   struct error *err);

/* The functions that a FUNCTION names (a name, a key, or NAME@FILE), among those of the scope. */
struct function_set {
    const char *json; /* their ids */
    const char *name;
    int64_t count; /* Above 1 they are namesakes, which a report adds up and says so. */
};

bool scope_find_function(const struct scope *scope, const char *text, struct function_set *out,
                         struct error *err);

#endif
