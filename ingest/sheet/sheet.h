/* A CSV file as spreadsheets save it: with any usual separator, a title above the header, and empty rows. */
#ifndef INGEST_SHEET_SHEET_H
#define INGEST_SHEET_SHEET_H

#include "ingest/input/input.h"
#include "schema/support/arena.h"
#include "schema/support/array.h"

#define NO_COLUMN SIZE_MAX

struct sheet_column {
    struct span title; /* as written, without padding; may be empty */
    struct span key;   /* the title in lower case, with '_' between its words */
};

struct sheet_row {
    int64_t line;
    size_t first, count; /* in `cells` */
};

/* Cells and keys have a final NUL. */
struct sheet {
    const char *file;
    char separator;
    int64_t header_line;
    size_t title_rows; /* how many rows stood above the header, empty ones apart */
    ARRAY(struct sheet_column) columns;
    ARRAY(struct sheet_row) rows; /* below the header; none is empty, or longer than the header */
    ARRAY(struct span) cells;
    struct arena arena;
};

/* The header is the row near the top that has most of the `known` keys, and at least
 * `least_columns` cells. */
struct sheet_kind {
    const char *const *known; /* ends with NULL */
    size_t least_columns;
    const char *hint; /* for a file with no such row */
};

/* `sheet` starts as all zeros, and is to be freed whatever the outcome. */
bool sheet_read(struct sheet *sheet, struct input *in, const struct sheet_kind *kind, struct error *err);

/* The same for the first rows of a file that may be anything; rows may be too long. False without
 * a header. */
bool sheet_peek(struct sheet *sheet, struct span head, const struct sheet_kind *kind);

void sheet_free(struct sheet *sheet);

/* The column with the first of these keys that occurs, or NO_COLUMN. `keys` ends with NULL. */
size_t sheet_find(const struct sheet *sheet, const char *const *keys);
#define sheet_column(sheet, ...) sheet_find(sheet, (const char *const[]){__VA_ARGS__, NULL})

/* Without the apostrophe that guards against formulas. Empty for NO_COLUMN, and past the end of a row. */
static inline struct span sheet_cell(const struct sheet *sheet, size_t row, size_t column)
{
    const struct sheet_row *cells = &sheet->rows.items[row];
    return column < cells->count ? sheet->cells.items[cells->first + column] : span_of("");
}

static inline struct where sheet_header_place(const struct sheet *sheet)
{
    return (struct where){sheet->file, sheet->header_line, -1};
}

/* Puts the file, the line and the column's title before the error's message. Returns false. */
bool sheet_locate(const struct sheet *sheet, size_t row, size_t column, struct error *err);

#define sheet_fail(sheet, row, column, err, ...)                                                             \
    (error_set(err, where_file(0), __VA_ARGS__), sheet_locate(sheet, row, column, err), error_false())

#endif
