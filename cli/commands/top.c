#include "cli/call.h"

static bool rank(struct call *call, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"self", COLUMN_COST, WITH_SHARE},
        {"total", COLUMN_COST, WITH_SHARE},
        {"total_min", COLUMN_COST, DATA_ONLY},
        {"total_kind", COLUMN_TEXT, DATA_ONLY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"module", COLUMN_FILE, DATA_ONLY},
        {0},
    };
    struct scope scope;
    int64_t limit;
    if (!call_limit(call, &limit, err) || !call_open_scope(call, DETAIL_FUNCTIONS, &scope, err))
        return false;
    scope_describe(&scope, "Functions", false, out);
    table_add_columns(out, columns);
    return table_fill(out, scope.q, "SELECT * FROM scope_flat ORDER BY self DESC, function", NULL, limit,
                      err);
}

const struct command top_command = {
    .name = "top",
    .arguments = "RUN",
    .summary = "rank functions by cost",
    .examples = "profdb top latest",
    .options = {SCOPE_OPTIONS},
    .report = rank,
};
