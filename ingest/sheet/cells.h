/* What one cell of a spreadsheet means, in the spellings of its users' languages. */
#ifndef INGEST_SHEET_CELLS_H
#define INGEST_SHEET_CELLS_H

#include "schema/support/value.h"

/* As span_trim, and no-break spaces too. */
struct span cell_trim(struct span cell);

/* Empty, or a mark for a missing value such as NA. */
bool cell_is_missing(struct span cell);

/* The decimal mark. A set of them is their sum. */
enum decimal { DECIMAL_UNKNOWN, DECIMAL_POINT, DECIMAL_COMMA, DECIMAL_EITHER };

/* The marks with which the cell is a number: both for 1,234 and for 12, none for a text. */
enum decimal cell_decimals(struct span cell);

/* An integer unless it has a fraction or an exponent; a final '%' is passed over. False if the cell is not a
 * number with that mark, or is out of range. */
bool cell_number(struct span cell, enum decimal mark, struct value *out);

/* For ids and lines, which have no fraction: 1,000 and 1.000 are a thousand, and 3.0 is three. Else 0. */
bool cell_integer(struct span cell, int64_t *out);

#endif
