/* Gives the steps of a replay their verdicts. */
#ifndef QUERY_SERIES_STATISTICS_EXPLAIN_H
#define QUERY_SERIES_STATISTICS_EXPLAIN_H

#include "query/series/statistics/contrast.h"
#include "query/series/statistics/replay.h"

/* Each side of a step is explained as the mean of up to so many nights. */
enum { MOST_NIGHTS_EXPLAINED = 5 };

static inline bool step_stands(const struct step *step)
{
    return step->standing <= STANDING_CONFIRMED;
}

/* `out` has a change for each step. This fills in those of the steps that stand and begin and end with the
 * one at `index`, on the nights that have been replayed. */
bool explain_steps(const struct replay *replay, size_t index, struct change *out);

#endif
