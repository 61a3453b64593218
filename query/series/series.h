/* The one model of cost over time. It alone decides what a series is, what each run weighs, which functions
 * are the same one, and what the findings are. A question fills the temporary tables of start.sql, and
 * findings.sql's series_findings; the reports read those. SQL selects, groups and weighs, and calls the
 * statistics as functions.
 *
 * `base` and `new` are costs as measured: means over runs, per iteration if the series is, and NULL for
 * nothing. `change` is their difference once the machine's speed and any cost that only moved are taken out,
 * as a fraction of the run. */
#ifndef QUERY_SERIES_SERIES_H
#define QUERY_SERIES_SERIES_H

#include "query/scope/scope.h"

#define DEFAULT_MIN_CHANGE_PERCENT 0.5
enum { DEFAULT_WINDOW = 10 };

/* A series is short of samples if it would miss a growth of this much of the run. */
#define BLIND_ABOVE 0.1

/* All zeros is every series, by the stored settings. */
struct series_request {
    const char *benchmark;
    const char *options; /* settings that go before the stored ones, as a JSON object */
    const char *unit;
    struct filters filters;
    struct run_set judged; /* The runs of the last night; none for each series' latest. */
    struct query *files;   /* NULL, or where `judged` are if they are not stored. It needs `benchmark`. */
    const char *earlier;   /* NULL, or a JSON array: the only stored runs that may come before those files */
    bool skips_retired;
    bool only_baseline; /* The last night too must be of the baseline. */
};

/* Fills the tables up to `series`. */
bool series_choose(struct query *q, const struct series_request *request, struct error *err);

/* Then fills the rest. Rows may have been deleted from `series` in between. With filters, series_costs has
 * the last benchmark's. */
bool series_judge(struct query *q, const struct series_request *request, struct error *err);

static inline bool series_open(struct query *q, const struct series_request *request, struct error *err)
{
    return series_choose(q, request, err) && series_judge(q, request, err);
}

/* Gives a report its `metric` and `unit` if all series agree on them, and notes on how they were weighed. */
bool series_describe(struct query *q, struct table *out, struct error *err);

/* ---- Within the folder ---- */

extern const char series_start_sql[];

/* Fills series_costs and series_calls for the runs of a benchmark's series, or of all if it is NULL. */
bool series_prepare(struct query *q, const char *benchmark, const struct filters *filters, struct error *err);

/* Fills the table watched_costs with what each run of every series cost as a whole. */
bool series_trace_runs(struct query *q, struct error *err);

/* night_of, night_at, unit_factor, age_seconds, is_listed and night_in_words; judge_series; compare_sides.
 * SQLite's status. */
int add_series_functions(sqlite3 *db);
int add_judge_series(sqlite3 *db);
int add_compare_sides(sqlite3 *db);

#endif
