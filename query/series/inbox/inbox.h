/* What there is to attend to: the findings that wait for a decision, and the benchmarks that have stopped. It
 * is kept in temporary tables of its own, which outlast those of the series, and can be read again and again
 * with no lock on the warehouse. */
#ifndef QUERY_SERIES_INBOX_INBOX_H
#define QUERY_SERIES_INBOX_INBOX_H

#include "query/series/series.h"

/* After series_open with that request: replaces what is kept of its benchmark, or of all. It holds from `now`
 * until `valid_until`, when another benchmark is overdue. Both are in seconds. */
bool inbox_keep(struct query *q, const struct series_request *request, int64_t now, int64_t *valid_until,
                struct error *err);

/* `open` is all that waits for a decision, and `new` those of them that the last night showed. */
#define INBOX_VIEWS "open|new|investigating|accepted|noise|fixed|all"

struct inbox_request {
    const char *view;
    int64_t skip, limit;
};

/* A row for each finding; first those that wait for a decision, the largest first, and then the newest.
 * Section `notices` has what else `check` says of the last night, and `benchmarks` a row for each series,
 * those in trouble first. Its `points` latest runs are in the section `trends`, from the row `first_point`.
 * Facts: each view's count, and stopped benchmarks summary. */
bool report_inbox(struct query *q, const struct inbox_request *request, struct table *out, struct error *err);

/* One of those three sections. */
const struct table *inbox_section(const struct table *inbox, const char *key);

/* After series_open: the finding with that `number`, and then the functions that explain it. The columns are
 * those of report_inbox. */
bool report_finding(struct query *q, int64_t number, struct table *out, struct error *err);

/* After series_open: the whole runs of the series that a row of the section `benchmarks` stands for. */
bool report_inbox_trend(struct query *q, const struct table *benchmarks, const struct value *row,
                        struct table *out, struct error *err);

#endif
