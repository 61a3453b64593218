/* The questions to the series layer. docs/regressions.md says what they answer, and series.h what the figures
 * mean. A NULL `function` is the whole run, or a case. */
#ifndef QUERY_SERIES_REPORTS_H
#define QUERY_SERIES_REPORTS_H

#include "query/series/sides.h"
#include "query/source/repo.h"

struct diff_request {
    struct sides_request sides;
    const char *by;    /* function, path, line, file or module; NULL for function */
    struct repo *repo; /* NULL, or where the lines' source is */
    bool sorts_by_total;
    int64_t limit;
};

/* Columns: verdict base new delta change base_total new_total delta_total base_calls new_calls function file
 * module via moved; with `by`, that key stands for function, file and module. A section `spread` has any
 * changes of groups.
 * Facts: metric unit total base_total new_total scale detectable per_iteration exact regressions summary.
 * It leaves `has_regression` clear. */
bool report_diff(struct query *q, const struct diff_request *request, struct table *out, struct error *err);

/* The others read the series that series_open has judged. */

struct check_request {
    int64_t now; /* in seconds, for max-age */
    bool is_strict;
    struct query *files; /* as in the series' request */
    int64_t limit;
};

/* A row for each regression that stands, and for what else the last night showed.
 * Section `benchmarks`, with a row for each series: its `status` is ok, regressed, ongoing, stale, accepted,
 * "too few runs" or "too few samples".
 * Facts: regressions ongoing passed summary. */
bool report_check(struct query *q, const struct check_request *request, struct table *out, struct error *err);

/* Every change, outliers too, oldest first. */
bool report_changes(struct query *q, int64_t limit, struct table *out, struct error *err);

/* Every lasting change, newest first. `status` may be NULL. */
bool report_findings(struct query *q, const char *status, int64_t limit, struct table *out,
                     struct error *err);

/* These three have a row for each run, oldest first, with the columns run name commit taken_at self share
 * total calls kind. `kind` is that of a change that began there. */

/* This one chooses and judges the series itself. If it fails because no run has a cost for the name, it
 * leaves the fact `has_no_cost`. */
bool report_history(struct query *q, const struct series_request *request, const char *name, bool is_case,
                    int64_t limit, struct table *out, struct error *err);

/* Of what a row of series_findings is about, by its number. `self` is the cost that it judges. */
bool report_finding_history(struct query *q, int64_t number, int64_t limit, struct table *out,
                            struct error *err);

/* Of a series' whole runs. */
bool report_trend(struct query *q, int64_t series, int64_t limit, struct table *out, struct error *err);

/* Makes the table `findings` that users' queries read, from all series by their settings. */
bool findings_make_table(struct query *q, struct error *err);

#endif
