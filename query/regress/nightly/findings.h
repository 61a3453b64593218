/* The table that check and changes put their findings in, and read their rows from. */
#ifndef QUERY_REGRESS_NIGHTLY_FINDINGS_H
#define QUERY_REGRESS_NIGHTLY_FINDINGS_H

#include "query/regress/nightly/timeline.h"
#include "query/regress/statistics/hindsight.h"

struct entry {
    size_t column, via;
    const char *verdict, *shape;
    double base, new, change;
    int64_t run, other_run; /* 0 for none */
};

bool findings_start(struct query *q, struct error *err);

/* `words` may be NULL; its texts live in the query's arena. */
bool findings_add(struct timeline *t, const struct entry *entry, struct finding *words, struct error *err);

/* Gives the report a `metric` and a `unit` for as long as all its timelines agree, and the timeline's notes.
 */
void findings_describe(const struct timeline *t, bool is_first, struct table *out);

/* ---- Looking back (changes.c) ---- */

/* Opens a benchmark's whole timeline and replays it. Free both even after a failure. */
bool look_back(struct query *q, const struct history_request *request, const struct benchmark *benchmark,
               struct timeline *t, struct replay *replay, struct error *err);

/* Says of each change what kind it is, and adds it to the findings. */
bool add_changes(struct timeline *t, const struct replay *replay, struct changes *changes, struct error *err);

#endif
