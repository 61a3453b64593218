/* For tests of whole warehouses. */
#ifndef TESTS_SUPPORT_WAREHOUSE_H
#define TESTS_SUPPORT_WAREHOUSE_H

#include "tests/support/cli.h"

/* A small profile of each format that needs no other program. Ends with NULL. */
extern const char *const sample_profiles[];

/* All that the public views say of the runs in a file, without ids and in a fixed order. Two warehouses that
 * hold the same runs give the same text. */
const char *contents_of(struct world *w, const char *path);

/* rows_of, for a file. It has a connection without profdb's guards, so the SQL may do damage. */
const char *rows_in(struct world *w, const char *path, const char *sql);

/* Copies a file into the test's directory, and gives the new path. */
const char *copy_file(struct world *w, const char *from, const char *name);

/* Makes the test's warehouse the one that was released with that schema version, and gives its path. */
const char *unpack_version(struct world *w, int version);

#endif
