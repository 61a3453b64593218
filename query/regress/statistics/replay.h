/* A benchmark's nights, each judged against those before it, as a nightly job would have. No verdict is ever
 * stored: replaying them is what tells a new regression from one that goes on. */
#ifndef QUERY_REGRESS_STATISTICS_REPLAY_H
#define QUERY_REGRESS_STATISTICS_REPLAY_H

#include "query/regress/statistics/compare.h"
#include "schema/support/array.h"

struct series {
    const struct observation *nights; /* oldest first; at least one */
    size_t count, width, window;
    struct rules rules;
    double max_slowdown; /* Unless negative, it decides on a scaled whole run in the place of the noise. */
    size_t unlisted;     /* How many more functions the runs have. They too count as tests. */
};

/* A function's cost left its level. Levels are at the speed of the first night. */
struct step {
    size_t column;
    size_t night, onset; /* when it showed, and when it began */
    int direction;
    bool is_outlier; /* The next night it was back. */
    struct level before, after;
    struct noise noise;
    double total;    /* the usual cost of the whole run, before it */
    size_t previous; /* 1 + the index of the column's last step that was no outlier; or 0 */
};

enum mark { MARK_NONE, MARK_NEW_LEVEL, MARK_OUTLIER };

struct replay {
    struct series series;
    ARRAY(struct step) steps; /* by night */
    size_t *latest;           /* by column, as `previous` */
    unsigned char *marks;     /* by night, then column */
    double *factors;          /* each night's speed */
    struct contrast *last;    /* by column: the last night against its baseline, without a verdict */
    double detectable;        /* on the last night, as in struct comparison */
    double *spreads;          /* each night's, as in struct speed */
    struct level *room;
};

/* False if memory ran out. Free the replay either way. */
bool replay_series(const struct series *series, struct replay *out);

/* The column's step before this one, or its latest if this is NULL. Outliers are passed over. */
const struct step *replay_step_before(const struct replay *replay, size_t column, const struct step *step);

/* Whether the step is a rise that has been neither undone nor accepted by the last night. */
bool replay_is_open(const struct replay *replay, const struct step *step);

/* The column's cost on one night, at the speed of the first. */
struct level replay_cost(const struct replay *replay, size_t night, size_t column);

/* The mean of the costs as measured, over the nights from `first` to before `end` that are no outliers. */
double replay_measured(const struct replay *replay, size_t column, size_t first, size_t end);

/* The first night of the column's level before `night`, or of the window if that is later. */
size_t replay_level_start(const struct replay *replay, size_t column, size_t night);

static inline enum mark replay_mark(const struct replay *replay, size_t night, size_t column)
{
    return replay->marks[night * replay->series.width + column];
}

void replay_free(struct replay *replay);

#endif
