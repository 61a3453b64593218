/* The state of the benchmarks, for the nightly report and the server's first pages. It lays out what check,
 * changes, history, top and flame report. */
#ifndef CLI_WEB_OVERVIEW_H
#define CLI_WEB_OVERVIEW_H

#include "cli/call.h"
#include "cli/pictures/flame.h"
#include "cli/render/render.h"
#include "query/series/reports.h"
#include "query/table/figures.h"

/* Set any of the first five, and leave the rest zero. */
struct overview {
    struct call *call; /* with the options of `report` */
    struct buffer *out;
    const struct linker *linker;           /* NULL in a file, whose links stay within the page */
    const struct flame_links *flame_links; /* may be NULL */
    struct run_set judged;                 /* none for the latest run of every benchmark */
    struct series_request request;
    struct table check; /* Its next section has a row for each benchmark. */
};

/* Judges the benchmarks. table_free(&overview->check) may follow a failure. */
bool overview_open(struct overview *overview, struct error *err);

/* A headline, then each finding as a sentence. */
void overview_add_findings(struct overview *overview);

/* A small card for each benchmark. */
bool overview_add_cards(struct overview *overview, struct error *err);

/* A benchmark's trend, its changed functions' histories, its top functions and its flame graph. `status` is
 * its row. */
bool overview_add_benchmark(struct overview *overview, const struct value *status, struct error *err);

/* ---- For its two halves ---- */

/* How many of a benchmark's latest runs are shown, and so read. */
int64_t overview_runs_shown(const struct overview *overview);

/* The id of the element about a benchmark, or about a function of it. */
struct figure overview_anchor(struct value benchmark, struct value function);

/* A row's function, as a link to its history if `is_link`. */
void overview_add_function(struct overview *overview, const struct table *table, const struct value *row,
                           bool is_link);

#endif
