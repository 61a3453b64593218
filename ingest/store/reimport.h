/* Reading a run's originals again, with the options that it was imported with. */
#ifndef INGEST_STORE_REIMPORT_H
#define INGEST_STORE_REIMPORT_H

#include "ingest/profile/profile.h"
#include "schema/sql.h"

/* Succeeds with NULL if the run has kept no original. It holds no lock while it parses. */
bool reimport_read(sqlite3 *db, int64_t run, struct profile **out, struct error *err);

/* Puts the profile's figures in the place of the run's, in one transaction. All that the user said about the
 * run stays. Shared rows that fall out of use are left for remove_unused. */
bool reimport_replace(sqlite3 *db, int64_t run, const struct profile *profile, struct error *err);

/* The same within the caller's transaction. */
bool reimport_within(sqlite3 *db, int64_t run, const struct profile *profile, struct error *err);

#endif
