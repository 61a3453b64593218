/* A temporary directory in which the duckdb program turns CSV into Parquet. The lake is `lake` there, and
 * every other name is ours, so a script holds no text of a user's. */
#ifndef QUERY_LAKE_WORKSHOP_H
#define QUERY_LAKE_WORKSHOP_H

#include "schema/sql.h"

/* Adds a statement's rows as CSV, in which only NULL is empty. */
bool csv_add_rows(struct buffer *out, sqlite3_stmt *rows, struct error *err);

struct workshop {
    struct buffer directory;
};

/* Close it after a failure too. */
bool workshop_open(struct workshop *out, const char *lake, struct error *err);

bool workshop_put(struct workshop *w, const char *name, struct span bytes, struct error *err);

/* Adds what the script prints to `out`: a line for each row, with '|' between the columns. */
bool workshop_run(struct workshop *w, struct span script, struct buffer *out, struct error *err);

bool workshop_get(struct workshop *w, const char *name, struct buffer *out, struct error *err);

void workshop_close(struct workshop *w);

#endif
