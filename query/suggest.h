/* The nearest match for a mistyped name, among the rows of a query. */
#ifndef QUERY_SUGGEST_H
#define QUERY_SUGGEST_H

#include "query/query.h"
#include "schema/support/text.h"

/* Offers each text of the query's first column. A failure of the query only means fewer offers. */
void suggest_among(struct query *q, struct nearest *nearest, const char *sql, const struct param *params);

/* Adds "did you mean...?" to an error that is already set. It is false, for `return suggest(...)`. */
static inline bool suggest(struct query *q, const char *typed, const char *sql, const struct param *params,
                           struct error *err)
{
    struct nearest nearest = {.typed = typed};
    suggest_among(q, &nearest, sql, params);
    nearest_hint(&nearest, err);
    return false;
}

#endif
