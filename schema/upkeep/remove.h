/* Taking runs out of a warehouse. `runs` is a JSON array of ids. All but the last work in the caller's
 * transaction. */
#ifndef SCHEMA_UPKEEP_REMOVE_H
#define SCHEMA_UPKEEP_REMOVE_H

#include "schema/sql.h"

enum removal {
    REMOVE_ORIGINALS = 1, /* the imported files */
    REMOVE_FIGURES = 2,   /* what was read from them, and the run's own row */
    REMOVE_TAGS = 4,
    REMOVE_ALL = REMOVE_ORIGINALS | REMOVE_FIGURES | REMOVE_TAGS,
};

bool remove_runs(sqlite3 *db, const char *runs, enum removal what, struct error *err);

/* Removes the shared rows that no run uses. It reads every run's samples. */
bool remove_unused(sqlite3 *db, struct error *err);

/* Gives free pages back to the file system, in a transaction of its own. Temporary tables do not survive it.
 * That rewrites the file, so a large one keeps them, as `*bytes_left`, until they are a tenth of it. */
bool shrink_warehouse(sqlite3 *db, bool at_any_cost, int64_t *bytes_left, struct error *err);

#endif
