/* The reports on runs and scopes. Each fills an empty table with at most `limit` rows. */
#ifndef QUERY_REPORTS_REPORTS_H
#define QUERY_REPORTS_REPORTS_H

#include "query/scope/scope.h"

/* The newest of the runs, or else of the benchmark's, or else of all. Both may be NULL. */
bool report_runs(struct query *q, const struct run_set *runs, const char *benchmark, int64_t limit,
                 struct table *out, struct error *err);

#endif
