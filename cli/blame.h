/* What the commands with --repo share. */
#ifndef CLI_BLAME_H
#define CLI_BLAME_H

#include "cli/measure.h"
#include "query/suspects/suspects.h"

extern const struct option repo_options[]; /* --repo, where it is needed, and --benchmark */

/* Opens --repo, which is by default here, and reads the finding that the first argument names. */
bool call_open_inquiry(struct call *call, struct inquiry *inquiry, struct accused *accused,
                       struct error *err);

/* For a report whose rows rest on git. */
bool call_refuse_sql(const struct call *call, struct error *err);

#endif
