/* `tree` and `nodes`: the same rows, drawn or listed. */
#include "query/reports/reports.h"

#include "query/filters/arguments.h"

static const char of_nodes_sql[] = {
#include "query/reports/tree/of_nodes.sql.inc"
};
static const char of_cnodes_sql[] = {
#include "query/reports/tree/of_cnodes.sql.inc"
};
static const char roots_sql[] = {
#include "query/reports/tree/roots.sql.inc"
};
static const char heaviest_sql[] = {
#include "query/reports/tree/heaviest.sql.inc"
};
static const char hot_sql[] = {
#include "query/reports/tree/hot.sql.inc"
};
static const char nodes_sql[] = {
#include "query/reports/tree/nodes.sql.inc"
};
static const char count_sql[] = {
#include "query/reports/tree/count.sql.inc"
};

static void add_columns(const struct scope *scope, const struct tree_request *request, struct table *out)
{
    static const struct column drawn[] = {
        {"id", COLUMN_ID, DATA_ONLY},           {"parent_id", COLUMN_ID, DATA_ONLY},
        {"level", COLUMN_ID, DATA_ONLY},        {"total", COLUMN_COST, WITH_SHARE | UNLESS_EMPTY},
        {"total_kind", COLUMN_TEXT, DATA_ONLY}, {"self", COLUMN_COST, WITH_SHARE},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},  {"function", COLUMN_FUNCTION, INDENTED},
        {"file", COLUMN_FILE, DATA_ONLY},       {"function_id", COLUMN_ID, UNSEEN},
        {"children", COLUMN_ID, UNSEEN},        {0},
    };
    const struct column listed[] = {
        {"id", COLUMN_ID},
        {"parent_id", COLUMN_ID, 0, "parent"},
        {"level", COLUMN_ID},
        {"function", COLUMN_FUNCTION},
        {"path", COLUMN_PATH},
        {"self", COLUMN_COST},
        {"total", COLUMN_COST, UNLESS_EMPTY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"file", COLUMN_FILE, DATA_ONLY},
        {"function_id", COLUMN_ID, UNSEEN},
        {0},
    };
    static const struct column cube[] = {
        {"cnode_id", COLUMN_ID, DATA_ONLY}, {"parent_cnode_id", COLUMN_ID, DATA_ONLY}, {0}};
    bool is_drawn = request->is_drawn && request->is_for_people;
    table_add_columns(out, is_drawn ? drawn : listed);
    if (scope->has_cnodes)
        table_add_columns(out, cube);
    if (!is_drawn && scope->is_folded)
        table_add_columns(out, (const struct column[]){{"total_kind", COLUMN_TEXT, DATA_ONLY}, {0}});
    if (is_drawn && request->is_inverted && table_column(out, "self"))
        table_column(out, "self")->flags = DATA_ONLY;
}

static bool check_root(struct scope *scope, const char *root, struct error *err)
{
    int64_t found = 1;
    if (root && !sql_integer(scope->q->db, "SELECT count(*) FROM listed_roots", NULL, &found, err))
        return false;
    return found || fail(err,
                         "give an id or a whole path from 'profdb nodes' with the same filters; to start at "
                         "a function, use --focus",
                         "--root: %s has no node '%s'", scope->runs.label, root);
}

/* Ids must not depend on what is shown, so with a root the tree is inverted whole. */
static bool use_tree(struct scope *scope, const struct tree_request *request, struct value least,
                     struct error *err)
{
    if (request->is_inverted && !scope_invert(scope, request->root ? value_null() : least,
                                              request->root ? INT64_MAX : request->max_level, err))
        return false;
    return (scope->has_cnodes || scope_use_tree(scope, err)) &&
           query_run(scope->q, scope->has_cnodes ? of_cnodes_sql : of_nodes_sql, NULL, err);
}

bool report_tree(struct scope *scope, const struct tree_request *request, struct table *out,
                 struct error *err)
{
    struct query *q = scope->q;
    struct value least = value_null(), root_id = value_integer(0);
    if (request->min_pct && !percent_parse("min-pct", request->min_pct, scope->total, &least, err))
        return false;
    if (!span_integer(span_of(request->root), &root_id.integer))
        root_id = value_null();
    if (!use_tree(scope, request, least, err))
        return false;
    bool is_limited = request->limit != ALL_ROWS,
         picks = request->is_hot || (request->is_drawn && is_limited);
    const struct param *params = PARAMS(
        {"root", value_text(request->root)}, {"root_id", root_id},
        {"separator", value_text(request->separator)}, {"least", least},
        {"max_level", value_integer(request->max_level)}, {"limit", value_integer(request->limit)},
        {"lists_all", value_integer(!picks)}, {"rows", value_integer(picks ? ALL_ROWS : request->limit)},
        {"has_totals", value_integer(scope->has_totals)}, {"is_folded", value_integer(scope->is_folded)},
        {"is_rebuilt", value_integer(scope->is_rebuilt)},
        {"has_paths", value_integer(!(request->is_drawn && request->is_for_people))},
        {"is_part", value_integer(request->root || least.type || request->max_level != INT64_MAX)},
        {"is_stored",
         value_integer(scope->runs.count == 1 && !scope_is_in_memory(scope) && !scope->has_cnodes)});

    scope_describe(scope,
                   request->is_hot        ? "Hot path"
                   : request->is_inverted ? "Inverted call tree"
                                          : "Call tree",
                   true, out);
    if (request->is_inverted)
        table_add_header(out, "The roots are where the cost was spent; below each are its callers.");
    add_columns(scope, request, out);
    if (!query_run(q, roots_sql, params, err) || !check_root(scope, request->root, err) ||
        (picks && !query_run(q, request->is_hot ? hot_sql : heaviest_sql, params, err)) ||
        !table_stream(out, q, nodes_sql, params, err))
        return false;
    if (!is_limited || request->is_hot)
        return true;
    int64_t count;
    if (!table_load(out, err) || !sql_integer(q->db, count_sql, params, &count, err))
        return false;
    out->omitted = count - (int64_t)table_row_count(out);
    return true;
}
