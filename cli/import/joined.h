/* --results and --case, for the commands that read a profile together with its benchmark's results. */
#ifndef CLI_IMPORT_JOINED_H
#define CLI_IMPORT_JOINED_H

#include "cli/call.h"

extern const struct option join_options[];

/* Reads --results; succeeds with NULL if it was not given. */
bool joined_read(struct call *call, bool keeps_sources, struct profile **out, struct error *err);

/* Gives the profile's spec its iterations, unless it has them, and the tags that tie it. Nothing need be
 * stored yet. */
bool joined_tie(struct call *call, const struct profile *profile, const struct profile *results,
                struct run_spec *spec, struct error *err);

/* Completes those tags once the results are a run of `db`. */
bool joined_point_to(struct call *call, sqlite3 *db, int64_t results, const struct run_spec *spec,
                     struct error *err);

#endif
