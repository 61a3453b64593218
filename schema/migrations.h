/* The schema's versions, and the way from each to the next. */
#ifndef SCHEMA_MIGRATIONS_H
#define SCHEMA_MIGRATIONS_H

#include "schema/sql.h"

struct schema_history {
    int version;
    /* Scripts that make an empty file into the current version. The list ends with NULL. */
    const char *const *creation;
    /* Such a list for each i, which takes version i + 1 to version i + 2. What a released one does never
     * changes. */
    const char *const *const *migrations;
};

extern const struct schema_history schema_history;

/* 0 for an empty file. Fails for another program's file, and for a newer warehouse. */
bool schema_version(sqlite3 *db, const struct schema_history *history, int64_t *version, struct error *err);

/* Creates or migrates, in one transaction. */
bool schema_bring_up_to_date(sqlite3 *db, const struct schema_history *history, struct error *err);

/* A user's ANALYZE or PRAGMA optimize replaces the planner's fixed statistics, and then a question about one
 * run can read every run. The second function puts them back. */
bool schema_statistics_are_fixed(sqlite3 *db, bool *are_fixed, struct error *err);
bool schema_fix_statistics(sqlite3 *db, struct error *err);

#endif
