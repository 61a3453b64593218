/* The units of metrics: their spellings, and conversion between them. */
#ifndef SCHEMA_UNITS_H
#define SCHEMA_UNITS_H

#include "schema/support/value.h"

/* The standard spelling of `ms`, `sec`, `occ` and the like. Any other unit stays as it is. */
struct span unit_spelling(struct span unit);

/* How many nanoseconds the unit is, or 0 if it is not a unit of time. */
int64_t unit_nanoseconds(const char *unit);

/* What to multiply by to get from one unit to the other: an integer where it can be, NULL if there is no
 * way. `word_bytes` converts between words and bytes, and is 0 if unknown. */
struct value unit_factor(const char *from, const char *to, int64_t word_bytes);

#endif
