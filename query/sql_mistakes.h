/* Errors in a user's SQL: the line, a mark under the place, and the name that was probably meant. */
#ifndef QUERY_SQL_MISTAKES_H
#define QUERY_SQL_MISTAKES_H

#include "schema/sql.h"

/* A statement within a text. */
struct sql_place {
    const char *file; /* may be NULL */
    const char *text, *start;
    const char *end; /* NULL if the statement could not be compiled */
};

/* Turns the connection's last failure into an error. */
void sql_explain_mistake(sqlite3 *db, struct sql_place place, struct error *err);

/* The same for a parameter with no value. `name` has its colon, and is NULL for a bare '?'. */
void sql_explain_parameter(const char *name, const struct param *given, struct sql_place place,
                           struct error *err);

/* Adds the place to an error's message. */
void sql_point_at(struct sql_place place, const char *at, struct error *err);

/* A query that gives the name, kind and owner of each table, column and function. */
extern const char known_names_sql[];

/* What follows any white space, comments and semicolons. */
const char *sql_skip_blanks(const char *text);

#endif
