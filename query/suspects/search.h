/* Which commit of a range to measure next, until one is left. */
#ifndef QUERY_SUSPECTS_SEARCH_H
#define QUERY_SUSPECTS_SEARCH_H

#include "query/suspects/range.h"
#include "schema/support/map.h"

#define NO_COMMIT SIZE_MAX

enum finding_in_commit { COMMIT_GOOD, COMMIT_BAD, COMMIT_SKIPPED };

/* Commits go by their index in the range, whose first is bad. */
struct commit_search {
    const struct range *range;
    struct map by_hash;
    struct searched_commit {
        bool is_left; /* It may be the guilty one. */
        bool is_tried, is_reached;
    } * commits;
    size_t tip; /* the oldest that is known to be bad */
};

/* False when memory runs out. Free it then too. */
bool search_start(struct commit_search *search, const struct range *range);
void search_free(struct commit_search *search);

/* NO_COMMIT if it is outside the range. */
size_t search_index(const struct commit_search *search, struct span hash);

/* The next of the two that settle a suspect: itself, and if it is bad its parent. NO_COMMIT once it is
 * settled. */
size_t search_try(struct commit_search *search, size_t suspect);

/* The one that halves what is left; NO_COMMIT if all have been tried. */
size_t search_halve(struct commit_search *search);

void search_learn(struct commit_search *search, size_t commit, enum finding_in_commit outcome);

/* How many may be guilty. More than one, at the end, means that some were skipped. */
size_t search_count_left(const struct commit_search *search);

#endif
