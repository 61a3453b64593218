/* Reports on benchmark results. docs/results.md says what they mean. */
#ifndef QUERY_RESULTS_RESULTS_H
#define QUERY_RESULTS_RESULTS_H

#include "query/runs/select.h"
#include "query/series/statistics/side.h"
#include "query/table/table.h"

/* Each of the texts may be NULL. */
struct results_request {
    const char *benchmark, *case_name, *metric, *unit;
    int64_t limit;
};

/* Of the runs, or of all if there are none in the set; oldest first. With one run it has the section `facts`.
 * Columns: benchmark case metric unit value repetitions name commit taken_at package outcome message run. */
bool report_results(struct query *q, const struct run_set *runs, const struct results_request *request,
                    struct table *out, struct error *err);

/* The repetitions of all the runs of a side are one sample.
 * Columns: case metric unit base new delta change p_value verdict, and each side's interval and repetitions.
 * Section `means` has each metric's geometric means. Facts: regressions summary. */
bool report_results_diff(struct query *q, const struct run_set sides[static SIDES],
                         const struct results_request *request, double min_change, struct table *out,
                         struct error *err);

/* Fails, with the nearest name, unless some case has that name. NULL passes. */
bool cases_check_name(struct query *q, const char *name, struct error *err);

/* How many of the runs hold results. */
bool runs_count_results(struct query *q, const struct run_set *runs, int64_t *out, struct error *err);

/* is_case_named, and the aggregates of ranks.h. Gives SQLite's status. */
int add_results_functions(sqlite3 *db);

#endif
