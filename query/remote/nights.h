/* Which of a remote's nights a warehouse pulls, and what stands in for the others. */
#ifndef QUERY_REMOTE_NIGHTS_H
#define QUERY_REMOTE_NIGHTS_H

#include "schema/remote/remote.h"

/* After the edits have come. `last` is 0 for all nights. The connection needs query_add_functions. */
bool nights_choose(struct remote *r, int64_t last, struct error *err);

/* Then this query gives the paths of the runs to read. */
extern const char nights_wanted_sql[];

/* After the runs have come: records the gaps, and the findings that were decided on or whose nights are
 * missing, in one transaction. */
bool nights_settle(struct remote *r, struct error *err);

#endif
