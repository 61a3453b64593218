/* Statements that stay prepared from one run of an import to the next. To prepare them all would take an
 * eighth of the time that a small run takes to store. */
#ifndef SCHEMA_KEPT_H
#define SCHEMA_KEPT_H

#include "schema/sql.h"
#include "schema/support/array.h"

/* Set `db`, and leave the rest zero. */
struct kept_statements {
    sqlite3 *db;
    ARRAY(struct kept_statement) all;
};

/* The statement that is kept under the address `key` and the number `variant`, or else NULL. */
sqlite3_stmt *kept_find(const struct kept_statements *kept, const void *key, size_t variant);

/* Prepares one, and keeps it. Whoever steps it resets it. NULL on failure. */
sqlite3_stmt *kept_add(struct kept_statements *kept, const void *key, size_t variant, const char *sql,
                       struct error *err);

/* Runs one statement, whose text is a constant. `first` may be NULL; it gets the first column of the first
 * row, or 0 if there is no row. */
bool kept_run(struct kept_statements *kept, const char *sql, const struct param *params, int64_t *first,
              struct error *err);

/* It comes before the connection is closed. */
void kept_free(struct kept_statements *kept);

#endif
