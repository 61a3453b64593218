/* A report: typed rows, and what a reader needs to understand them. Any renderer can show it. */
#ifndef QUERY_TABLE_TABLE_H
#define QUERY_TABLE_TABLE_H

#include "query/query.h"
#include "schema/support/array.h"

enum column_type {
    COLUMN_TEXT,
    COLUMN_FUNCTION, /* a name as imported, which people see demangled; NULL is the `case`, or the run */
    COLUMN_FILE,     /* a file or module, whose end matters most */
    COLUMN_PATH,     /* functions' names, joined */
    COLUMN_RUN,      /* a run's id */
    COLUMN_ID,       /* any other number that is no quantity: an id, a level, a line */
    COLUMN_COUNT,
    COLUMN_COST,    /* in the unit of the row's `unit` cell, else of the column, else of the table */
    COLUMN_DELTA,   /* a change of cost, with its sign */
    COLUMN_SHARE,   /* a fraction, which people see as a percentage */
    COLUMN_CHANGE,  /* the same with its sign: 0.05 is +5% */
    COLUMN_RATIO,   /* 1.25 times */
    COLUMN_TIME,    /* ISO 8601 */
    COLUMN_VERDICT, /* a verdict, or a kind of change */
    COLUMN_BAR,     /* a fraction, drawn as a bar; for people only */
    COLUMN_COMMIT,  /* people see only the start of a hash */
    COLUMN_ANY,     /* whatever a user's query gives */
};

enum column_flag {
    DATA_ONLY = 1,    /* Not in text, Markdown or HTML. */
    PEOPLE_ONLY = 2,  /* Not in CSV, TSV or JSON. */
    UNSEEN = 3,       /* Both: it is for the code that reads the table. */
    WITH_SHARE = 4,   /* People also see the cost as a percentage of the total. */
    UNLESS_EMPTY = 8, /* People do not see the column if every cell is NULL. */
    INDENTED = 16,    /* People see it as a tree, by the row's `level` cell. The rows are depth first. */
    BELOW = 32, /* People see it as a line below the row; outside text, below its function if it has one. */
    SET_LATER = 64, /* The statement need not have it. It is NULL until table_set fills it. */
    IN_LINES = 128, /* With BELOW: its line breaks are its own, and stay. */
};

/* People see a cost X marked by the row's `X_kind` cell, if there is one: a range from `X_min`, or an
 * estimate. */
struct column {
    const char *name; /* the key for programs, and the statement's name for it */
    enum column_type type;
    unsigned flags;
    const char *title;  /* for people; NULL for the name */
    const char *unit;   /* NULL for the table's */
    struct value total; /* what shares are of; NULL for the table's */
};

/* Something about the report as a whole. It is a key of the JSON object; people read the title and notes. */
struct table_fact {
    const char *key;
    struct value value;
    bool is_flag; /* true or false */
};

struct table {
    const char *title; /* one line: what this is of, or the sentence that says what happened */
    const char *key;   /* of a further section's rows in JSON */
    const char *unit;
    struct value total;
    ARRAY(struct column) columns;
    ARRAY(struct value) cells; /* row by row */
    int64_t omitted;           /* how many rows the limit left out */
    bool omits_more;           /* than that: they were not counted to the end */
    ARRAY(struct table_fact) facts;
    ARRAY(const char *) headers, notes; /* lines for people, above and below the rows */
    size_t chart_lines;                 /* So many of the last headers are a chart in characters. */
    struct table *next;                 /* a further section, which this one owns; CSV and TSV leave it out */
    bool has_regression;                /* The command exits with 1. */
    struct arena arena;
    bool failed;           /* Memory ran out while it was made; table_check reports that. */
    char mistyped[32];     /* a column that was asked for and is not there */
    sqlite3_stmt *pending; /* rows that have not been fetched */
    int *sources;          /* the statement's column for each column */
};

/* How many rows a report gives. */
#define ALL_ROWS INT64_MAX

/* All zeros is an empty table. Texts are copied, except a column's, which must outlive the table.
 * A list of columns ends with one that has no name. */
void table_add_columns(struct table *table, const struct column *columns);
void table_add_row(struct table *table, const struct value *row);
void table_add_fact(struct table *table, const char *key, struct value value);
void table_add_flag(struct table *table, const char *key, bool value);
PRINTF_LIKE(2) void table_set_title(struct table *table, const char *format, ...);
PRINTF_LIKE(2) void table_add_header(struct table *table, const char *format, ...);
PRINTF_LIKE(2) void table_add_note(struct table *table, const char *format, ...);

/* A text that lives as long as the table; empty if memory ran out. */
PRINTF_LIKE(2) const char *table_text(struct table *table, const char *format, ...);

/* These spell out line breaks, since one in a name would pass for the start of another line of the report. */
void add_breaks_spelled_out(struct buffer *out, struct span text);
const char *table_one_line(struct table *table, const char *text);

/* Adds a section at the end, with the table's unit and total. NULL with the error set. */
struct table *table_add_section(struct table *table, const char *key, const char *title, struct error *err);

/* Adds a query's rows until the table has `limit`, and counts the others as omitted. Each column takes the
 * statement's column of the same name, which must be there. A table with no columns gets the statement's. */
bool table_fill(struct table *table, struct query *q, const char *sql, const struct param *params,
                int64_t limit, struct error *err);

/* The same for all the rows, which stay pending, so that a renderer can write any number in little memory. */
bool table_stream(struct table *table, struct query *q, const char *sql, const struct param *params,
                  struct error *err);

/* The same for a statement, which the table takes over. It may be NULL, after a failure. */
bool table_take(struct table *table, sqlite3_stmt *statement, struct error *err);

/* Fetches any pending rows. */
bool table_load(struct table *table, struct error *err);

/* For `for (size_t at = 0; (row = table_next(table, &at, &ok, err));)`: the rows, pending ones too, each
 * valid until the next. A failure clears `ok`. */
const struct value *table_next(struct table *table, size_t *at, bool *ok, struct error *err);

static inline size_t table_row_count(const struct table *table)
{
    return table->columns.count ? table->cells.count / table->columns.count : 0;
}

static inline struct value *table_row(const struct table *table, size_t row)
{
    return table->cells.items + row * table->columns.count;
}

/* The column of that name, or NULL. */
struct column *table_column(const struct table *table, const char *name);

/* The table must have the column, or table_check fails from then on. A text that is set must live as
 * long as the table. */
struct value table_cell(const struct table *table, const struct value *row, const char *name);
void table_set(const struct table *table, struct value *row, const char *name, struct value value);

/* For code that serves tables with different columns: NULL if this one lacks it. */
struct value table_cell_if_any(const struct table *table, const struct value *row, const char *name);

/* NULL if there is no such fact. */
struct value table_fact(const struct table *table, const char *key);

bool table_check(const struct table *table, struct error *err);
void table_free(struct table *table);

#endif
