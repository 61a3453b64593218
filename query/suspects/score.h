/* How well a commit fits the clues, and why. */
#ifndef QUERY_SUSPECTS_SCORE_H
#define QUERY_SUSPECTS_SCORE_H

#include "query/suspects/clues.h"

/* A commit that changes the one function in which all the growth lies scores about 1. Below this nothing
 * points to it. */
#define LEAST_SCORE 0.02

/* The reason is added to `reason`. `subject` is what the finding is about, in words. */
double score_commit(const struct clues *clues, const struct range_commit *commit, const char *subject,
                    struct buffer *reason);

#endif
