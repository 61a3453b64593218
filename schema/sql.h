/* Running SQL with bound values. Every failure becomes an error that names the warehouse and a remedy. */
#ifndef SCHEMA_SQL_H
#define SCHEMA_SQL_H

#include "schema/support/arena.h"
#include "schema/support/value.h"

#include <sqlite3.h>

/* A statement's :name. One that the statement does not use is ignored, so a list can serve several. One that
 * it uses and is not given is an error; {"name"} gives it NULL. */
struct param {
    const char *name; /* without the colon */
    struct value value;
};

/* PARAMS({"run", value_integer(id)}, {"name", value_text(name)}). NULL stands for no parameters. */
#define PARAMS(...) ((const struct param[]){__VA_ARGS__, {0}})

/* Turns the connection's last failure into an error. */
void sql_explain(sqlite3 *db, struct error *err);
#define sql_fail(db, err) (sql_explain(db, err), error_false())

/* The message of one of our SQL functions may go on with this and its remedy. */
#define SQL_HINT_MARK "\nhint: "

/* Makes an SQL function fail with the error. */
void sql_result_error(sqlite3_context *context, const struct error *err);

/* The same as sql_explain, for a call that leaves no failure with the connection. True if its status is
 * SQLITE_OK. */
bool sql_check_status(sqlite3 *db, int status, struct error *err);

/* Texts are bound without a copy, so they must outlive the statement's use of them. */
int sql_bind_value(sqlite3_stmt *statement, int index, struct value value);
bool sql_bind(sqlite3_stmt *statement, const struct param *params, struct error *err);

/* One statement, bound unless `params` is NULL. NULL on failure. */
sqlite3_stmt *sql_prepare(sqlite3 *db, const char *sql, const struct param *params, struct error *err);

/* For `while (sql_next(statement, &ok, err))`: true if there is a row. A failure clears `ok`. It does nothing
 * if `ok` is clear already, and clears it if the statement is NULL. */
bool sql_next(sqlite3_stmt *statement, bool *ok, struct error *err);

/* A text is valid until the statement moves on. */
struct value sql_column(sqlite3_stmt *statement, int column);
struct value sql_argument(sqlite3_value *argument);
void sql_result(sqlite3_context *context, struct value value);

/* Runs every statement of the text, and ignores their rows. If `script` is not NULL, each is added to it with
 * its values written out. */
bool sql_run_noted(sqlite3 *db, const char *sql, const struct param *params, struct buffer *script,
                   struct error *err);

static inline bool sql_run(sqlite3 *db, const char *sql, const struct param *params, struct error *err)
{
    return sql_run_noted(db, sql, params, NULL, err);
}

/* The first `count` columns of the first row, or NULLs if there is no row. Texts are copied into the arena,
 * which may be NULL if there are none. */
bool sql_row(sqlite3 *db, const char *sql, const struct param *params, struct arena *arena, struct value *out,
             int count, struct error *err);

/* Runs a prepared statement that gives no rows, with the values as its parameters ?1, ?2... */
bool sql_put(sqlite3_stmt *statement, const struct value *values, size_t count, struct error *err);

/* Puts each row of a query on one connection into a table of another, which has the same columns. It replaces
 * a row with the same key. */
bool sql_copy(sqlite3 *from, const char *query, sqlite3 *to, const char *table, struct error *err);

/* The first column of the first row; 0 if that is NULL or there is no row. */
bool sql_integer(sqlite3 *db, const char *sql, const struct param *params, int64_t *out, struct error *err);

#endif
