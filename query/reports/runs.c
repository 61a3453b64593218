#include "query/reports/reports.h"

static const char runs_sql[] = {
#include "query/reports/runs.sql.inc"
};

bool report_runs(struct query *q, const struct run_set *runs, const char *benchmark, int64_t limit,
                 struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"id", COLUMN_RUN},
        {"name", COLUMN_TEXT},
        {"benchmark", COLUMN_TEXT},
        {"commit", COLUMN_COMMIT, UNLESS_EMPTY},
        {"taken_at", COLUMN_TIME, 0, "taken at"},
        {"format", COLUMN_TEXT},
        {"metric", COLUMN_TEXT},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"total", COLUMN_COST},
        {"iterations", COLUMN_COUNT, UNLESS_EMPTY},
        {"tags", COLUMN_TEXT, UNLESS_EMPTY},
        {"baseline", COLUMN_TEXT, UNLESS_EMPTY},
        {"uid", COLUMN_TEXT, DATA_ONLY},
        {0},
    };
    const struct param *params =
        PARAMS({"runs", value_text(runs ? runs->json : NULL)}, {"benchmark", value_text(benchmark)},
               {"limit", value_integer(limit)});
    int64_t count = runs ? (int64_t)runs->count : 0;
    table_add_columns(out, columns);
    if (!table_fill(out, q, runs_sql, params, limit, err) ||
        (!runs &&
         !sql_integer(q->db, "SELECT count(*) FROM runs WHERE :benchmark IS NULL OR benchmark = :benchmark",
                      params, &count, err)))
        return false;
    out->omitted = count - (int64_t)table_row_count(out);
    if (!count)
        table_add_note(out, "There are no runs. 'profdb import FILE' adds one.");
    return true;
}
