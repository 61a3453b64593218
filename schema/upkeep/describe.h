/* Changing what the user said about runs, with an edit for each change. `runs` is a JSON array of ids. These
 * work in the caller's transaction. */
#ifndef SCHEMA_UPKEEP_DESCRIBE_H
#define SCHEMA_UPKEEP_DESCRIBE_H

#include "schema/sql.h"

bool describe_set_tag(sqlite3 *db, const char *runs, struct span key, struct span value, struct error *err);

/* `*count` is how many of the runs had the tag. */
bool describe_remove_tag(sqlite3 *db, const char *runs, struct span key, int64_t *count, struct error *err);

/* NULL leaves one as it is. An empty commit removes it. */
struct correction {
    const char *name, *benchmark, *commit;
    const char *taken_at; /* as stored */
};

bool describe_correct(sqlite3 *db, const char *runs, const struct correction *correction, struct error *err);

#endif
