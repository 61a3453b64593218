/* The costs of runs that cannot be read as they are stored: each goes through a scope, with the filters. */
#include "query/series/series.h"

static const char prepare_sql[] = {
#include "query/series/prepare.sql.inc"
};
static const char profile_runs_sql[] = {
#include "query/series/profile_runs.sql.inc"
};

static const char clear_sql[] =
    "DELETE FROM series_costs WHERE run_id > 0;\nDELETE FROM series_calls WHERE run_id > 0";

static bool prepare_run(struct query *q, const struct value *row, const struct filters *filters,
                        struct scope *scope, struct error *err)
{
    enum { SERIES, RUN, METRIC, UNIT };
    struct scope_spec spec = {.metric = row[METRIC].text, .unit = row[UNIT].text, .filters = *filters};
    return runs_of_ids(q, &row[RUN].integer, 1, &spec.runs, err) && scope_open(scope, q, &spec, err) &&
           query_run(q, prepare_sql,
                     PARAMS({"series", row[SERIES]}, {"run", row[RUN]}, {"kept", scope->kept},
                            {"basis", scope->total}),
                     err);
}

bool series_prepare(struct query *q, const char *benchmark, const struct filters *filters, struct error *err)
{
    /* The list is made first, since a scope drops tables, which no statement may be reading meanwhile. */
    struct table runs = {0};
    struct query unnoted = {q->db};
    struct scope scope = {0};
    bool is_doubted = true;
    bool ok = query_run(q, clear_sql, NULL, err) &&
              table_fill(&runs, &unnoted, profile_runs_sql, PARAMS({"benchmark", value_text(benchmark)}),
                         ALL_ROWS, err);
    for (size_t i = 0; ok && i < table_row_count(&runs); i++) {
        ok = prepare_run(q, table_row(&runs, i), filters, &scope, err);
        is_doubted &= scope.doubt != NULL;
    }
    table_free(&runs);
    return ok && (!is_doubted || !scope.doubt ||
                  sql_run(q->db, "INSERT INTO series_log (doubt) VALUES (:doubt)",
                          PARAMS({"doubt", value_text(scope.doubt)}), err));
}
