/* The reports on runs and scopes. Each fills an empty table with at most `limit` rows. */
#ifndef QUERY_REPORTS_REPORTS_H
#define QUERY_REPORTS_REPORTS_H

#include "query/scope/scope.h"

/* The newest of the runs, or else of the benchmark's, or else of all. Both may be NULL. */
bool report_runs(struct query *q, const struct run_set *runs, const char *benchmark, int64_t limit,
                 struct table *out, struct error *err);

/* `run` is the RUN as typed, for the commands that it suggests. */
bool report_info(struct scope *scope, const char *run, struct table *out, struct error *err);

struct top_request {
    struct scope_spec spec; /* Its metric may be a list. */
    const char *by;         /* function, file, module, line, thread or rank */
    const char *sort;       /* self, total, calls or name */
    const char *min_pct;    /* as typed, or NULL */
    struct value min_value;
    bool per_call, is_for_people;
    int64_t first_rank, last_rank, limit;
};

bool report_top(struct query *q, const struct top_request *request, struct table *out, struct error *err);

struct tree_request {
    const char *root;    /* a node's id or a path, or NULL */
    const char *min_pct; /* as typed, or NULL */
    const char *separator;
    int64_t max_level; /* counted from the root that is shown */
    int64_t limit;
    bool is_drawn; /* as a tree, of which a limit keeps the heaviest nodes; otherwise it keeps the first */
    bool is_inverted, is_hot, is_for_people;
};

bool report_tree(struct scope *scope, const struct tree_request *request, struct table *out,
                 struct error *err);

struct stacks_request {
    const char *separator;
    bool has_backtraces, is_for_people;
    int64_t limit;
};

bool report_stacks(struct scope *scope, const struct stacks_request *request, struct table *out,
                   struct error *err);

struct calls_request {
    const char *function;
    bool wants_callers;
    const char *by;      /* function, site or module */
    const char *through; /* a JSON array of modules to look through, or NULL */
    int64_t limit;
};

bool report_calls(struct scope *scope, const struct calls_request *request, struct table *out,
                  struct error *err);

/* The function's costs, and the sections "callers", "callees" and "lines". The column `source` is
 * left NULL. */
bool report_function(struct scope *scope, const char *function, int64_t limit, struct table *out,
                     struct error *err);

bool report_cycles(struct scope *scope, int64_t limit, struct table *out, struct error *err);

/* ---- What the reports share ---- */

/* Defines the table scope_frames (see frames.sql), for the call sites in these functions and of them, or in
 * all functions if that is NULL. With `only_leaves` it has only the lines on which stacks end. */
bool use_frames(struct scope *scope, const char *functions, bool only_leaves, struct error *err);

/* Defines the view scope_places(run_id, function_id, file, line): where each run has each function. */
bool use_places(struct scope *scope, struct error *err);

/* Says what a cycle is, if any of the table's rows has a `cycle`. */
void note_cycles(struct table *table);

#endif
