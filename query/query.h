/* A connection that questions are asked on. Its statements can be noted, for --show-sql. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "schema/sql.h"

struct query {
    sqlite3 *db;           /* with query_add_functions; the caller closes it */
    struct buffer *script; /* may be NULL */
    struct arena arena;    /* for run sets, scopes and whatever else lasts as long as the question */
};

/* Registers profdb's SQL functions and table-valued functions on a connection. */
bool query_add_functions(sqlite3 *db, struct error *err);

/* sql_run and sql_prepare, noted. Use them for all that the rows depend on, and the plain ones for the rest:
 * the script must give a report's rows, and no others, when it is run. */
bool query_run(struct query *q, const char *sql, const struct param *params, struct error *err);
sqlite3_stmt *query_prepare(struct query *q, const char *sql, const struct param *params, struct error *err);

#endif
