/* The source that a report shows beside its lines: at the run's own commit in --repo, or else as it is on the
 * disk. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/call.h"
#include "query/source/tree.h"

/* Fills the column `source` of the report's sections, from their `file` and `line`. */
bool call_add_source(struct call *call, const struct run_set *runs, struct table *report, struct error *err);

#endif
