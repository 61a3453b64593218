/* From a run's file to a profile in memory. It writes nothing, and starts no program. */
#ifndef INGEST_REMOTE_UNPACK_H
#define INGEST_REMOTE_UNPACK_H

#include "ingest/profile/profile.h"
#include "schema/remote/parcel.h"

/* The columns of run_edits. */
enum { EDIT_RUN_UID, EDIT_MADE_AT, EDIT_UID, EDIT_HOME, EDIT_KIND, EDIT_KEY, EDIT_VALUE, EDIT_COLUMNS };

struct unpacked_run {
    struct value edit[EDIT_COLUMNS];
    struct profile *profile; /* with its originals */
};

/* `db` has the remote's listing. The edit's texts go into the arena, and the profile is the caller's to free.
 * An error has no place. */
bool run_unpack(sqlite3 *db, const char *path, struct parcel parcel, struct arena *arena,
                struct unpacked_run *out, struct error *err);

#endif
