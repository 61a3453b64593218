/* What the parts of `publish` share. */
#ifndef QUERY_LAKE_LAKE_H
#define QUERY_LAKE_LAKE_H

#include "query/lake/workshop.h"
#include "schema/objects/objects.h"

struct lake {
    sqlite3 *db; /* Its temporary table lake_files has a row for each file: its lake_table and its name. */
    struct objects objects;
    struct workshop workshop;
};

/* Makes it if it is missing. Close it after a failure too. */
bool lake_open(struct lake *out, sqlite3 *db, const char *directory, struct error *err);

/* Adds the start of a script for DuckDB: the macro `staged`, and the view lake_TABLE for each of two tables.
 * One that has no file yet gets a view without rows, of the columns that are given. */
struct lake_view {
    const char *table, *columns;
};

bool lake_start_script(struct lake *lake, const struct lake_view views[static 2], struct buffer *script,
                       struct error *err);

/* Writes a query's rows as CSV to a file of the workshop. */
bool lake_stage(struct lake *lake, const char *name, const char *sql, const struct param *params,
                struct error *err);

/* Copies a file of the workshop into a table. `part` is NULL for a table without partitions. */
bool lake_add_file(struct lake *lake, const char *made, const char *table, const char *part, const char *name,
                   struct error *err);

void lake_close(struct lake *lake);

#endif
