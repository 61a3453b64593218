#include "query/suggest.h"

void suggest_among(struct query *q, struct nearest *nearest, const char *sql, const struct param *params)
{
    struct error ignored;
    sqlite3_stmt *statement = sql_prepare(q->db, sql, params, &ignored);
    for (bool ok = true; sql_next(statement, &ok, &ignored);)
        nearest_offer(nearest, value_as_span(sql_column(statement, 0)));
    sqlite3_finalize(statement);
}
