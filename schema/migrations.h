/* The schema's versions, and the way from each to the next. */
#ifndef SCHEMA_MIGRATIONS_H
#define SCHEMA_MIGRATIONS_H

#include "schema/sql.h"

struct schema_history {
    int version;
    /* Scripts that make an empty file into the current version. The list ends with NULL. */
    const char *const *creation;
    /* migrations[i] takes version i + 1 to version i + 2. A released script never changes. */
    const char *const *migrations;
};

extern const struct schema_history schema_history;

/* Does all that is needed in one transaction. An empty file is made a warehouse only if `may_create`. */
bool schema_bring_up_to_date(sqlite3 *db, const struct schema_history *history, bool may_create,
                             struct error *err);

#endif
