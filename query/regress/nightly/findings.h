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

/* Gives the report a `metric` and a `unit` for as long as all its timelines agree, and the
 * timeline's notes. */
void findings_describe(const struct timeline *t, bool is_first, struct table *out);

/* ---- Looking back (changes.c) ---- */

/* A benchmark's whole timeline, replayed. */
struct look_back {
    struct timeline timeline;
    struct replay replay;
};

/* NULL on failure. look_back_close frees it, unless the request keeps it. */
struct look_back *look_back_open(struct query *q, const struct history_request *request,
                                 const struct benchmark *benchmark, struct error *err);
void look_back_close(const struct history_request *request, struct look_back *look);

/* Says of each change what kind it is, and adds it to the findings. */
bool add_changes(struct timeline *t, const struct replay *replay, struct changes *changes, struct error *err);

#endif
