/* What rm and prune share: choosing runs under the write lock, listing them, and removing them. */
#ifndef CLI_UPKEEP_REMOVAL_H
#define CLI_UPKEEP_REMOVAL_H

#include "cli/call.h"
#include "schema/upkeep/remove.h"

/* `choose` gives the runs, which may be none. Accepted baselines among them are spared, unless --force is
 * given.
 * --dry-run and --show-sql change nothing. */
bool removal_run(struct call *call, bool (*choose)(struct call *call, struct run_set *out, struct error *err),
                 enum removal what, struct table *out, struct error *err);

#endif
