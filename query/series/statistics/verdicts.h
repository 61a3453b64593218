/* All that a series shows by its last night: the replay's steps, explained, and joined with what is on
 * record. */
#ifndef QUERY_SERIES_STATISTICS_VERDICTS_H
#define QUERY_SERIES_STATISTICS_VERDICTS_H

#include "query/series/statistics/explain.h"

/* A finding that is on record, because someone decided on it or because its runs were pruned. Its nights may
 * be gone, so each of these is the first night from that time on. */
struct record {
    struct subject subject; /* Its number is 0 if the series has no such thing. */
    size_t after_good, onset, until;
    size_t decided_end;   /* one past the nights that were accepted or called noise, or 0 */
    size_t anchor;        /* the night at whose speed the levels are */
    double before, after; /* the levels */
    bool has_onset;       /* That night is its own. */
    bool is_noise, is_fixed;
};

struct outcome {
    struct subject subject;
    enum verdict verdict;
    bool is_outlier, is_creep;
    bool is_live; /* The nights show it. If not, it is only on record, and only the last four are set. */
    size_t first, good, onset, until,
        last;                 /* nights: the first and last of the baseline, and as in struct step */
    double base, new, latest; /* as measured; `latest` is NAN if the cost has changed again since */
    double change, moved;     /* as shares */
    uint32_t via, largest;
    bool is_new; /* The last night is the first to show it as what it is. */
    bool is_fixed;
    double before, after; /* the levels, at the last night's speed */
    size_t record;        /* 1 + the index of its record, or 0 */
};

struct verdicts {
    ARRAY(struct outcome) all;
    bool has_too_few_runs;
    size_t baseline_runs;
    double scale;      /* the last night's speed against the usual; 0 if unknown */
    double base, new;  /* the whole run as measured, before and on the last night; for cases, their factor */
    double detectable; /* as in struct comparison */
    double longer;     /* how many times the samples would bring that down to `wanted`; 0 if none would */
};

/* Set the first three, and leave the rest zero. It must not move. */
struct judge {
    const struct nights *nights;
    const struct record *records;
    size_t record_count;
    struct grid grid;
    struct replay r;
    ARRAY(struct change) changes; /* by step */
    ARRAY(size_t) shown;          /* by step: the first night on which it was a regression, or 0 */
    struct verdicts out;
};

/* This is most of the work. It reads no calls, so any thread can do it. */
bool judge_early_nights(struct judge *judge);

/* Then this fills in `out`. */
bool judge_last_nights(struct judge *judge, double wanted);
void judge_free(struct judge *judge);

#endif
