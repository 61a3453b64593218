#include "query/series/series.h"

static const char describe_sql[] = {
#include "query/series/describe.sql.inc"
};
static const char only_metric_sql[] = {
#include "query/series/only_metric.sql.inc"
};

bool series_describe(struct query *q, struct table *out, struct error *err)
{
    struct value shared[2];
    sqlite3_stmt *row = sql_prepare(q->db, describe_sql, NULL, err);
    bool ok = row && sql_row(q->db, only_metric_sql, NULL, &q->arena, shared, 2, err);
    if (ok) {
        table_add_fact(out, "metric", shared[0]);
        table_add_fact(out, "unit", shared[1]);
    }
    while (sql_next(row, &ok, err))
        table_add_note(out, "%s", value_as_span(sql_column(row, 0)).data);
    sqlite3_finalize(row);
    return ok;
}
