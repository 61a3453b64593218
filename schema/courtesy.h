/* Keeps a long read from holding up a writer, who under SQLite's rollback journal must wait for every reader.
 * Once a writer has waited a little, the reader goes on with a temporary copy of the file, and gives up its
 * lock. It sees the same bytes until its transaction ends, and never knows: it may be busy, or stuck on a
 * pager. */
#ifndef SCHEMA_COURTESY_H
#define SCHEMA_COURTESY_H

#include "schema/sql.h"

/* For the file that `db` has as `schema`, until that is closed. It comes before the transaction. */
bool courtesy_add(sqlite3 *db, const char *schema, struct error *err);

#endif
