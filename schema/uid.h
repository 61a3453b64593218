/* Names that are the same in every warehouse, because they are hashes of what they name. They are stored and
 * printed, so a change to these rules needs a migration.
 *
 *   uid_of(a, ...)       32 hexadecimal digits. A run's is of its checksum, benchmark, name, time and commit.
 *   short_id_of(a, ...)  8 letters and digits, for people to type. */
#ifndef SCHEMA_UID_H
#define SCHEMA_UID_H

#include <sqlite3.h>

/* Gives SQLite's status. */
int uid_add_functions(sqlite3 *db);

#endif
