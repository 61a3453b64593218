/* From a filter's argument to the values that its SQL takes. */
#ifndef QUERY_FILTERS_ARGUMENTS_H
#define QUERY_FILTERS_ARGUMENTS_H

#include "query/filters/filter.h"
#include "schema/support/arena.h"
#include "schema/support/value.h"

enum filter_argument {
    ARGUMENT_NONE,
    ARGUMENT_FUNCTIONS, /* These are matched in SQL, and give no values. */
    ARGUMENT_THREADS,   /* a JSON array of all the names */
    ARGUMENT_NUMBER,
    ARGUMENT_PERCENT,   /* the least cost that is that much of the whole */
    ARGUMENT_LABEL,     /* its key and value */
    ARGUMENT_SECONDS,   /* both ends, in nanoseconds */
    ARGUMENT_POSITIONS, /* both ends */
};

struct filter_values {
    struct value first, second;
    bool does_nothing;
};

/* `filters` are adjacent ones of one kind. An error names the option. */
bool filter_parse(enum filter_argument argument, const struct filter *filters, size_t count,
                  struct value whole, struct arena *arena, struct filter_values *out, struct error *err);

/* The least cost that is `text` percent of the whole: exactly, if the whole is an integer. */
bool percent_parse(const char *option, const char *text, struct value whole, struct value *least,
                   struct error *err);

/* "A:B", from 1 and with both ends included. Either end may be left out. */
bool positions_parse(const char *option, const char *text, int64_t *first, int64_t *last, struct error *err);

#endif
