/* The questions behind a page's menus and links. Texts and sets live in the query's arena. */
#ifndef QUERY_BROWSE_BROWSE_H
#define QUERY_BROWSE_BROWSE_H

#include "query/runs/select.h"
#include "query/table/table.h"

/* By name. Columns: benchmark run name taken_at, of its latest run; has_profiles has_results is_newest. */
bool report_benchmarks(struct query *q, struct table *out, struct error *err);

/* The runs before and after one that are of its benchmark and its kind, newest first. With `others`, only
 * those that share a metric with them. Columns: run name commit taken_at step; `step` is -1 for the one
 * before it, 0 for itself and 1 for the one after. */
bool report_runs_near(struct query *q, int64_t run, const struct run_set *others, struct table *out,
                      struct error *err);

/* What a run is, and what it can be asked. */
struct run_traits {
    const char *name, *benchmark;
    bool is_results, is_graph, has_threads, has_ranks;
    int64_t partner; /* a profile's results, or the first profile of results; else 0 */
};

bool run_traits_read(struct query *q, int64_t run, struct run_traits *out, struct error *err);

/* The metrics that all the runs have, the last one's default first; or with no runs, those of the benchmark's
 * latest profile and results. Columns: metric is_default of_results. */
bool report_metrics_at_hand(struct query *q, const struct run_set *runs, const char *benchmark,
                            struct table *out, struct error *err);

/* Each may be NULL. */
struct run_search {
    const char *words;         /* Each must be in the id, name, benchmark, commit, time, format or a tag. */
    const char *since, *until; /* days, both included */
    const char *kind;          /* profiles or results */
    const char *benchmark;
    const struct run_set *among;
};

/* The set may be empty. */
bool runs_search(struct query *q, const struct run_search *search, struct run_set *out, struct error *err);

/* The tables and views that a query is most likely to want. Columns: name columns. */
bool report_public_columns(struct query *q, struct table *out, struct error *err);

/* ---- Functions (functions.c) ---- */

/* Set `q`, and leave the rest zero. Free it before the connection is closed. */
struct function_namer {
    struct query *q;
    sqlite3_stmt *statement;
};

/* The shortest FUNCTION that names only this one in the runs (a JSON array): its key, KEY@FILE or KEY@#ID. A
 * comparison takes the namesakes in a file as one, and with `as_compared` so does this. NULL if it is none.
 */
bool function_name(struct function_namer *namer, int64_t id, const char *runs, bool as_compared,
                   const char **out, struct error *err);
void function_namer_free(struct function_namer *namer);

/* The id of the run's one function with that name, and with that file and line unless they are NULL; else 0.
 */
bool function_in_run(struct query *q, int64_t run, struct value name, struct value file, struct value line,
                     int64_t *out, struct error *err);

/* Whether a FUNCTION, or with `is_case` a case, names something in the warehouse, whatever it costs. */
bool name_is_known(struct query *q, const char *text, bool is_case, bool *out, struct error *err);

/* The open scope's functions whose ids are in that JSON array. Columns: self total calls function file line.
 */
bool report_namesakes(struct query *q, const char *functions, struct table *out, struct error *err);

#endif
