#include "query/pictures/trend.h"

static const char trend_sql[] = {
#include "query/pictures/trend.sql.inc"
};

bool report_trend(struct query *q, const char *benchmark, const char *metric, int64_t limit,
                  struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"run", COLUMN_RUN},
        {"name", COLUMN_TEXT},
        {"commit", COLUMN_TEXT, UNLESS_EMPTY},
        {"taken_at", COLUMN_TIME, 0, "taken at"},
        {"metric", COLUMN_TEXT},
        {"unit", COLUMN_TEXT, DATA_ONLY},
        {"iterations", COLUMN_COUNT, UNLESS_EMPTY},
        {"total", COLUMN_COST},
        {0},
    };
    const struct param *params = PARAMS({"benchmark", value_text(benchmark)}, {"metric", value_text(metric)},
                                        {"limit", value_integer(limit)});
    table_add_columns(out, columns);
    return table_fill(out, q, trend_sql, params, limit, err) && table_check(out, err);
}
