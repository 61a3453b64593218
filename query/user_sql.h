/* SQL that a user wrote: what it may do, how much it may take, and what to say when it fails. */
#ifndef QUERY_USER_SQL_H
#define QUERY_USER_SQL_H

#include "query/table/table.h"

enum sql_rights {
    RIGHTS_SELECT,    /* queries alone: no PRAGMA, transaction or temporary table */
    RIGHTS_TEMPORARY, /* also those, as long as they change no file */
    RIGHTS_WRITE,
};

/* Set the first group, and leave the rest zero. A limit of 0 is none. */
struct user_sql {
    sqlite3 *db;
    enum sql_rights rights;
    const struct param *params;     /* A parameter that is not among them is an error. */
    const char *file;               /* where the text is from, for messages; may be NULL */
    double most_seconds;            /* from user_sql_run on */
    int64_t most_bytes;             /* by which the whole process may grow meanwhile */
    int64_t most_rows;              /* A statement is stopped after these, with a note. */
    bool (*should_stop)(void);      /* asked every few milliseconds; may be NULL */
    bool (*is_over)(void *context); /* the same, with `context` */
    void *context;
    bool streams;    /* With ALL_ROWS, the last statement's rows stay pending in the table. */
    bool counts_all; /* It counts the rows beyond the limit to the end, however long that takes. */

    const char *text, *statement, *statement_end;
    const char *refusal; /* what the statement was not allowed to do */
    enum { STOP_NONE, STOP_ASKED, STOP_TIME, STOP_MEMORY } stop;
    double started, checked;
    int64_t first_bytes;
    int64_t steps;      /* since the last row within the limit */
    bool has_findings;  /* The last text made that table, which is stale by the next. */
    unsigned stand_ins; /* those of the last statement */
    int old_length_limit;
};

/* Runs each statement of the text, up to the first that fails. The first that gives rows fills the table, and
 * each later one a section, with the key rows_2, rows_3... `limit` is how many rows each keeps.
 * The connection stays guarded until user_sql_end, which must follow even a failure. Until then, `user` and
 * the text must stay where they are. */
bool user_sql_run(struct user_sql *user, const char *text, int64_t limit, struct table *out,
                  struct error *err);

/* After a failure while pending rows were fetched: if the statement was at fault, rewrites the error. */
void user_sql_explain(struct user_sql *user, struct error *err);

void user_sql_end(struct user_sql *user);

#endif
