/* The names in a remote, as docs/remote-format.md lays them down. layout.sql makes and takes apart those of
 * files. */
#ifndef SCHEMA_REMOTE_LAYOUT_H
#define SCHEMA_REMOTE_LAYOUT_H

#include "schema/sql.h"

enum { LAYOUT_VERSION = 1, FOLDER_SIZE = 80 };

/* The folder of a benchmark, whose name must be clean. That of "" holds the settings for all. Returns
 * `folder`. */
const char *layout_folder(struct span benchmark, char folder[static FOLDER_SIZE]);

/* "run", "edit" or "finding", with the path's folder and its last part; or NULL for a foreign file. */
const char *layout_kind(struct span path, struct span *folder, struct span *name);

/* Gives the connection folder_of(benchmark), night_mark(commit, results, uid), and the temporary tables and
 * views of layout.sql. */
bool layout_open(sqlite3 *db, struct error *err);

#endif
