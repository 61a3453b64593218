/* What is stored about regressions: accepted runs, decisions on findings, and the findings that outlive their
 * runs. All work within the caller's transaction. */
#ifndef QUERY_SERIES_DECISIONS_H
#define QUERY_SERIES_DECISIONS_H

#include "query/series/series.h"

/* Makes the runs baselines, or no longer so. `changed` is how many were not so already. */
bool accept_as_baseline(struct query *q, const struct run_set *runs, bool is_accepted, int64_t *changed,
                        struct error *err);

/* After series_open: the `number` in series_findings of the FINDING that a user typed. */
bool finding_find(struct query *q, const char *text, int64_t *number, struct error *err);

#define DECISIONS "accepted|noise|investigating|open"

/* A NULL note or link keeps the last decision's, and an empty one removes it. */
struct decision {
    const char *status, *note, *link, *author;
};

bool finding_decide(struct query *q, int64_t number, const struct decision *decision, struct error *err);

/* Before runs are pruned: puts the findings that they help to date on record. */
bool findings_keep(struct query *q, const struct run_set *removed, struct error *err);

/* Before runs are removed for good: takes the findings that began with them off the record, and all of a
 * benchmark that has no others. */
bool findings_forget(struct query *q, const struct run_set *removed, struct error *err);

#endif
