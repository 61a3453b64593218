/* Columns of numbers. Whether 1,234 is about one or about a thousand is decided for a whole column. */
#ifndef INGEST_SHEET_NUMBERS_H
#define INGEST_SHEET_NUMBERS_H

#include "ingest/sheet/cells.h"
#include "ingest/sheet/sheet.h"

struct number_column {
    size_t column;
    size_t numbers, texts; /* how many cells are; missing values are neither */
    size_t first_text;     /* its row */
    enum decimal mark;     /* of the first number that has only one reading */
    bool is_percent;
};

struct number_column numbers_survey(const struct sheet *sheet, size_t column);

/* Settles the mark of each column: it is `option` ("point", "comma" or NULL), else the column's own, else
 * that on which the other columns agree. */
bool numbers_settle(struct number_column *columns, size_t count, const char *option, struct error *err);

/* NULL for a missing value. Fails for a text, and for a number whose mark matters but is not settled. */
bool numbers_read(const struct sheet *sheet, const struct number_column *column, size_t row,
                  struct value *out, struct error *err);

#endif
