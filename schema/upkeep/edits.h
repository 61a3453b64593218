/* Adding to edit_log, within the caller's transaction. */
#ifndef SCHEMA_UPKEEP_EDITS_H
#define SCHEMA_UPKEEP_EDITS_H

#include "schema/sql.h"

/* The columns of that name. Any from `value` on may be NULL. What users typed is made clean. */
struct edit {
    const char *kind, *benchmark, *subject;
    const char *value, *note, *link, *last_uid, *last_at, *author;
};

/* It is made now, or just after the last edit of the same thing if that clock was ahead. */
bool edit_add(sqlite3 *db, const struct edit *edit, struct error *err);

#endif
