/* What `check` adds to its rows: each regression's history, its suspects, and its place in the source. */
#ifndef CLI_GATE_DETAILS_H
#define CLI_GATE_DETAILS_H

#include "cli/blame.h"

/* Set `call`, `table` and `path`, and leave the rest zero. */
struct gate_details {
    struct call *call;
    struct table *table;
    const char *path; /* of the profile that is judged without being stored, or NULL */
    struct inquiry inquiry;
    bool has_repo;
    const char *head;
};

/* Opens any --repo, and for a path narrows the request to the runs that the checkout descends from. What git
 * cannot tell becomes a remark in the report, and is no failure. */
void details_start(struct gate_details *details, struct series_request *request);

/* Once the table has its rows. */
bool details_add(struct gate_details *details, struct error *err);
void details_free(struct gate_details *details);

#endif
