/* Measures commits until one is proven guilty. */
#ifndef CLI_BISECT_BISECTION_H
#define CLI_BISECT_BISECTION_H

#include "cli/bisect/workplace.h"
#include "cli/call.h"
#include "query/suspects/search.h"
#include "query/suspects/trials.h"

struct measured_commit {
    const char *hash;
    struct trial trial;
    enum finding_in_commit outcome;
    bool is_close;       /* It stayed too close to call, and went to the nearer end. */
    const char *failure; /* why it was skipped */
};

/* Set the members down to `trials`, and leave the rest zero. */
struct bisection {
    struct call *call;
    const char *const *command;
    const struct read_options *options;
    double timeout; /* in seconds; 0 to go by how long the two ends take */
    struct trials trials;
    struct workplace place;
    struct commit_search search;
    ARRAY(struct measured_commit) measured; /* the good end, the bad one, and the others in order */
    double longest;
};

/* `suspects` are the commits to try first. In the end the search's tip is bad, and its first parent has been
 * tried. */
bool bisection_run(struct bisection *bisection, const struct repo *repo, const struct range *range,
                   const char *const *suspects, size_t count, struct error *err);

/* NULL if it has not been tried. */
struct measured_commit *bisection_find(const struct bisection *bisection, struct span hash);

void bisection_free(struct bisection *bisection);

#endif
