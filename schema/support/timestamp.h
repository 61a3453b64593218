/* Dates and times as people write them, and as the warehouse stores them: 2026-11-01T02:00:00Z. */
#ifndef SCHEMA_SUPPORT_TIMESTAMP_H
#define SCHEMA_SUPPORT_TIMESTAMP_H

#include "schema/support/error.h"
#include "schema/support/span.h"

/* How to read 03/04/2026. With DATE_ORDER_UNKNOWN it is an error. */
enum date_order { DATE_ORDER_UNKNOWN, DATE_ORDER_DMY, DATE_ORDER_MDY };

struct timestamp {
    int64_t seconds; /* since 1970, in UTC */
    int32_t nanoseconds;
    bool has_time; /* false for a date alone */
};

/* A time without a zone is UTC. The error quotes the text; the caller adds the place. */
bool timestamp_parse(struct span text, enum date_order order, struct timestamp *out, struct error *err);

/* A number and a unit of time, from seconds to years: 90m, 36h, 2 days, 6mo. False if the text is none. */
bool age_parse(struct span text, int64_t *seconds);
#define AGE_EXAMPLES "36h, 2d, 3w, 6mo or 1y"

enum { TIMESTAMP_SIZE = 21 };

/* Returns `text`. Years are kept within 0 to 9999, so that the texts sort as the times do. */
const char *timestamp_format(int64_t seconds, char text[static TIMESTAMP_SIZE]);

#endif
