/* What a page is of, and all that its menus offer. It is read before the page is made, so a page that fails
 * still has them. Its texts live as long as the visit. */
#ifndef CLI_WEB_SUBJECT_H
#define CLI_WEB_SUBJECT_H

#include "query/browse/browse.h"
#include "query/series/statistics/side.h"

/* All zeros is no runs. */
struct subject_side {
    struct run_set runs;
    const char *term;         /* as a link names them: an id, which is the same run tomorrow, or as typed */
    const char *exact;        /* as the command line names them */
    struct run_traits traits; /* of the latest */
    struct table near;        /* report_runs_near */
    int64_t earlier, later;   /* 0 for none, and for several runs */
};

struct page_subject {
    const char *benchmark; /* may be NULL */
    struct subject_side sides[SIDES];
    struct table benchmarks, metrics; /* report_benchmarks and report_metrics_at_hand */
};

struct visit;

/* Finds the visit's subject. A page with runs gets the latest if the address names none. After a failure the
 * subject has what was found by then. */
bool subject_find(struct visit *visit, struct error *err);

/* The subject's row of `benchmarks`, or NULL. */
const struct value *subject_benchmark_row(const struct page_subject *subject);

void subject_free(struct page_subject *subject);

#endif
