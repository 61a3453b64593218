/* The inbox, a finding and a benchmark, as the server and the nightly report both show them. */
#ifndef CLI_WEB_OVERVIEW_OVERVIEW_H
#define CLI_WEB_OVERVIEW_OVERVIEW_H

#include "cli/pictures/chart.h"
#include "cli/pictures/flame.h"
#include "query/series/inbox/inbox.h"
#include "query/suspects/suspects.h"

/* Set the first group, and leave the rest zero. */
struct overview {
    struct query *q;
    struct buffer *out;
    const struct linker *linker;
    int level; /* of the headings within a finding or a benchmark */
    /* Gives a flame graph its links, with the linker's context. May be NULL. */
    void (*link_frames)(void *context, const struct flame *flame, const struct picture_spec *spec,
                        struct flame_links *out);
    struct inquiry *inquiry; /* NULL for no suspects */
    struct series_request request;

    bool is_judged;     /* The connection has the tables of the series; */
    const char *judged; /* those of this benchmark, or of all. */
};

/* ---- overview.c ---- */

/* series_open for that benchmark, or for all if it is NULL, unless the tables are there. */
bool overview_judge(struct overview *o, const char *benchmark, struct error *err);

/* Judges what the request names, and gives report_inbox of that. */
bool overview_read_inbox(struct overview *o, const struct inbox_request *request, struct table *out,
                         struct error *err);

/* `search` may be NULL. */
bool overview_add_flame(struct overview *o, const struct flame_request *request, const char *search,
                        struct error *err);

/* ---- inbox.c: the parts of report_inbox ---- */

/* The rows from `first` to before `end`. */
void overview_add_findings(struct overview *o, const struct table *inbox, size_t first, size_t end);

/* The benchmarks that have stopped, and then what else the last night showed. */
void overview_add_notices(struct overview *o, const struct table *inbox);

/* A small card for each series. */
void overview_add_cards(struct overview *o, const struct table *inbox);

/* A finding's status, or its kind where that says more. */
void overview_add_status(struct buffer *out, const struct table *findings, const struct value *row);

/* A series' latest runs, by its row of the section `benchmarks`; none if it has no points. */
struct chart overview_recent_runs(const struct table *inbox, const struct value *series);

/* ---- finding.c ---- */

enum { MOST_PARTS = 3 };

/* What a finding's page takes from the series' tables. A comparison replaces those, so it is read first. Set
 * the first, and leave the rest zero. */
struct dossier {
    bool has_evidence;                      /* overview_add_evidence will follow. */
    struct table rows;                      /* report_finding */
    struct table histories[1 + MOST_PARTS]; /* of the first rows */
    struct accused accused;
};

/* `benchmark` may be NULL. */
bool dossier_read(struct overview *o, const char *benchmark, const char *id, struct dossier *out,
                  struct error *err);
void dossier_free(struct dossier *dossier);

/* These are a finding's page below its heading: the dates, the decision and the history; and then what takes
 * further queries, which is the result, the suspects and the flame graph. */
void overview_add_history(struct overview *o, const struct dossier *dossier);
bool overview_add_evidence(struct overview *o, const struct dossier *dossier, struct error *err);

/* ---- benchmark.c ---- */

/* So that a report of many benchmarks stays quick, and small enough to attach. */
enum benchmark_detail {
    BENCHMARK_WHOLE,
    BENCHMARK_COARSE, /* The trends are the inbox's, and narrow frames are merged. */
    BENCHMARK_BRIEF,  /* Nor is there a flame graph. */
};

/* The trend of each of its series, and what their latest runs hold. */
bool overview_add_benchmark(struct overview *o, const struct table *inbox, const char *benchmark,
                            enum benchmark_detail detail, struct error *err);

#endif
