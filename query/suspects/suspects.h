/* From a finding to the commits that may have caused it. docs/suspects.md has the method. */
#ifndef QUERY_SUSPECTS_SUSPECTS_H
#define QUERY_SUSPECTS_SUSPECTS_H

#include "query/source/tree.h"
#include "query/suspects/evidence.h"
#include "query/suspects/range.h"

/* It serves one finding after another, and keeps what it has read for the next with the same commits. It must
 * not move. */
struct inquiry {
    struct repo repo;
    struct interner names;
    struct range range;
    struct source_tree trees[SIDES];
    bool is_backward; /* The bad commit is the older, so the range is of those that it lacks. */
};

/* Free it after a failure too. */
bool inquiry_open(struct inquiry *inquiry, const char *directory, struct error *err);
void inquiry_free(struct inquiry *inquiry);

/* Columns: rank commit author date subject reason score; the likeliest first, and all of the range. Section
 * `lines` has those whose cost changed most: base new delta file line definition source. It leaves `range` as
 * the finding's, and replaces the tables of any series on the connection.
 * Facts: finding good_commit commit commits summary. */
bool report_suspects(struct query *q, struct inquiry *inquiry, const struct accused *accused, int64_t limit,
                     struct table *out, struct error *err);

/* Whether anything points to that row's commit. */
bool is_suspect(const struct table *suspects, size_t row);

/* Its texts live in the query's arena. */
struct branch_point {
    const char *runs;          /* for series_request's `earlier` */
    const char *name, *commit; /* of the latest that the branch descends from */
};

/* Fails if the commit descends from none of the benchmark's runs. */
bool runs_behind(struct query *q, const struct repo *repo, const char *benchmark, const char *commit,
                 struct branch_point *out, struct error *err);

#endif
