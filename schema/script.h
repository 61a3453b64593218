/* Statements as text with their values written out, for --show-sql. */
#ifndef SCHEMA_SCRIPT_H
#define SCHEMA_SCRIPT_H

#include "schema/sql.h"

/* Adds a statement, without its semicolon. Unlike sqlite3_expanded_sql, it keeps every digit of a real
 * number. */
void script_add_text(struct buffer *script, sqlite3_stmt *statement, const struct param *params);

/* The same as a whole statement of the script, which may be NULL. */
void script_add(struct buffer *script, sqlite3_stmt *statement, const struct param *params);

#endif
