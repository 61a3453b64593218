#include "query/reports/reports.h"

static const char stacks_sql[] = {
#include "query/reports/stacks.sql.inc"
};
static const char backtraces_sql[] = {
#include "query/reports/backtraces.sql.inc"
};
static const char backtrace_rows_sql[] = {
#include "query/reports/backtrace_rows.sql.inc"
};
static const char backtrace_frames_sql[] = {
#include "query/reports/backtrace_frames.sql.inc"
};

static bool list_backtraces(struct scope *scope, const struct stacks_request *request,
                            const struct param *params, struct table *out, struct error *err)
{
    static const struct column frames[] = {
        {"self", COLUMN_COST, WITH_SHARE},
        {"stack_id", COLUMN_ID, 0, "stack"},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"line", COLUMN_ID, UNLESS_EMPTY},
        {"function_id", COLUMN_ID, UNSEEN},
        {0},
    };
    static const struct column rows[] = {
        {"id", COLUMN_ID},     {"parent_id", COLUMN_ID}, {"depth", COLUMN_ID},       {"path", COLUMN_PATH},
        {"self", COLUMN_COST}, {"stack_id", COLUMN_ID},  {"backtrace", COLUMN_TEXT}, {0},
    };
    struct query *q = scope->q;
    if (scope->is_graph)
        return fail(err, "'profdb function RUN FUNCTION' shows its lines and call sites",
                    "--backtrace: %s is a call graph, which has no backtraces", scope->runs.label);
    table_add_columns(out, request->is_for_people ? frames : rows);
    return use_places(scope, err) && query_run(q, backtraces_sql, params, err) &&
           sql_integer(q->db, "SELECT max(ranks) - max(rank) FROM backtraces", NULL, &out->omitted, err) &&
           table_stream(out, q, request->is_for_people ? backtrace_frames_sql : backtrace_rows_sql, params,
                        err);
}

bool report_stacks(struct scope *scope, const struct stacks_request *request, struct table *out,
                   struct error *err)
{
    static const struct column for_people[] = {
        {"self", COLUMN_COST, WITH_SHARE}, {"id", COLUMN_ID}, {"path", COLUMN_PATH}, {0}};
    static const struct column for_programs[] = {{"id", COLUMN_ID},     {"parent_id", COLUMN_ID},
                                                 {"depth", COLUMN_ID},  {"path", COLUMN_PATH},
                                                 {"self", COLUMN_COST}, {0}};
    const struct param *params =
        PARAMS({"separator", value_text(request->separator)}, {"limit", value_integer(request->limit)},
               {"is_rebuilt", value_integer(scope->is_rebuilt)});
    scope_describe(scope, "Stacks", true, out);
    if (!scope_use_tree(scope, err))
        return false;
    if (request->has_backtraces)
        return list_backtraces(scope, request, params, out, err);
    table_add_columns(out, request->is_for_people ? for_people : for_programs);
    return (request->limit == ALL_ROWS ||
            sql_integer(scope->q->db, "SELECT max(count(*) - :limit, 0) FROM scope_tree WHERE self <> 0",
                        params, &out->omitted, err)) &&
           table_stream(out, scope->q, stacks_sql, params, err);
}
