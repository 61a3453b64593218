/* Copying runs from another warehouse, which is only read. */
#ifndef SCHEMA_UPKEEP_MERGE_H
#define SCHEMA_UPKEEP_MERGE_H

#include "schema/sql.h"

/* Attaches the file that `other` has open, as `other`. */
bool merge_attach(sqlite3 *db, sqlite3 *other, struct error *err);
bool merge_detach(sqlite3 *db, struct error *err);

/* The runs that are only in the other warehouse. Runs match by uid, or by bytes, benchmark, name, time and
 * commit. */
struct missing_runs {
    const char *json; /* their ids there */
    int64_t count, others;
    int64_t records; /* how many edits and kept findings are only there */
};

bool merge_find_missing(sqlite3 *db, struct arena *arena, struct missing_runs *out, struct error *err);

/* Copies those of the runs that are still missing, and the records, within the caller's transaction. It ends
 * on any input, but only what verify finds sound may be committed. */
bool merge_copy(sqlite3 *db, const char *runs, int64_t *added, struct error *err);

#endif
