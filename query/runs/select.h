/* From the RUN that a user types to the stored runs that it names. docs/commands.md gives the forms. */
#ifndef QUERY_RUNS_SELECT_H
#define QUERY_RUNS_SELECT_H

#include "query/query.h"

/* It lives in the query's arena. */
struct run_set {
    const int64_t *ids; /* by time, then id */
    size_t count;
    const char *json;  /* the same as a JSON array, for `run_id IN (SELECT value FROM json_each(:runs))` */
    const char *label; /* for people: "run 12 (night-12.pb.gz)", "3 runs (10 to 12)" */
};

/* Where a term fits both profiles and results, the first and the last of these pass over the other kind. */
enum selecting {
    SELECT_TO_COMBINE, /* Profiles will be added up or compared, so a term must not fit several benchmarks. */
    SELECT_TO_JUDGE,   /* The same for runs of any kind. */
    SELECT_TO_LIST,    /* `latest` is each benchmark's latest, and so on. */
    SELECT_RESULTS,    /* The same for results. */
};

/* Never gives an empty set. `benchmark` may be NULL. */
bool runs_select(struct query *q, const char *text, const char *benchmark, enum selecting purpose,
                 struct run_set *out, struct error *err);

/* The set of the runs whose ids a query gives in its first column. It may be empty. */
bool runs_of_query(struct query *q, const char *sql, const struct param *params, struct run_set *out,
                   struct error *err);

/* The same for a list of ids. */
bool runs_of_ids(struct query *q, const int64_t *ids, size_t count, struct run_set *out, struct error *err);

/* Fails, with the nearest name, unless some run belongs to the benchmark. NULL passes. */
bool runs_check_benchmark(struct query *q, const char *benchmark, struct error *err);

/* The commit of the last of the runs, or NULL. If it `is_needed` to find their source, all must have the
 * same. */
bool runs_commit(struct query *q, const struct run_set *runs, bool is_needed, const char **out,
                 struct error *err);

#endif
