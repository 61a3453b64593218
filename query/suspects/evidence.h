/* What the profiles of the last good night and the first bad one say about a finding. */
#ifndef QUERY_SUSPECTS_EVIDENCE_H
#define QUERY_SUSPECTS_EVIDENCE_H

#include "query/series/sides.h"

/* A finding, by the columns of accused.sql. Its texts live in the query's arena, and are NULL if it has
 * none. */
struct accused {
    const char *id, *scope, *subject, *function, *file, *file_name, *metric, *unit, *via;
    const char *commits[SIDES], *names[SIDES]; /* of the two nights */
    double levels[SIDES];                      /* its cost before and after, at one speed */
    struct run_set runs[SIDES];                /* the profiles; none if they are gone */
    int64_t like_run;                          /* the series' last, whose options of import hold for it */
    /* If it is a finding in results, the above is of the profiles that go with them, and this is its own. */
    struct accused_result {
        const char *name, *package, *metric, *unit; /* With no name it is all the cases. */
        int64_t like_run;
    } result;
};

/* After series_open, by its `number` in series_findings. */
bool accused_read(struct query *q, int64_t number, struct accused *out, struct error *err);

/* What it is about. The text lives as long as the table. */
const char *accused_in_words(struct table *table, const struct accused *accused);

/* Costs are as measured, per iteration if the runs are. */
struct witness {
    const char *key, *files[SIDES], *module;
    int64_t lines[SIDES];             /* where it is defined, or 0 */
    double self[SIDES], calls[SIDES]; /* the calls from others */
    bool is_seed;                     /* The finding's cost lies in it. */
    size_t first[2];                  /* 1 + its first call as a caller, and as a callee */
};

struct witnessed_call {
    size_t ends[2], next[2]; /* the caller and the callee; and as in `first` */
    enum side side;
    const char *file;
    int64_t line;
    double cost, calls;
};

struct witnessed_line {
    size_t function;
    enum side side;
    const char *file;
    int64_t line;
    double cost;
};

struct evidence {
    ARRAY(struct witness) functions;
    ARRAY(struct witnessed_call) calls;
    ARRAY(struct witnessed_line) lines; /* of the seeds, whose self costs they add up to */
    double weights[SIDES]; /* They make a seed's cost a share of the change, which is 1 for a fall too. */
    double scale;          /* as in struct weighed_sides */
    struct arena arena;
};

/* It replaces the tables of any series on that connection. Without runs, the evidence is the finding's own
 * function. Free it after a failure too. */
bool evidence_gather(struct query *q, const struct accused *accused, struct evidence *out, struct error *err);
void evidence_free(struct evidence *evidence);

#endif
