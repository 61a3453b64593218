/* profdb tree and profdb nodes. */
#include "cli/call.h"
#include "query/reports/reports.h"

static bool list_tree(struct call *call, bool is_drawn, struct table *out, struct error *err)
{
    struct tree_request request = {
        .root = call_option(call, "root"),
        .min_pct = call_option(call, "min-pct"),
        .separator = call_option_or(call, "separator", ";"),
        .max_level = INT64_MAX,
        .is_drawn = is_drawn,
        .is_inverted = call_flag(call, "invert"),
        .is_hot = call_flag(call, "hot"),
        .is_for_people = call->is_for_people,
    };
    struct scope scope;
    return call_limit(call, &request.limit, err) &&
           call_integer(call, "max-level", 0, &request.max_level, err) &&
           call_open_scope(call, DETAIL_TREE, &scope, err) && report_tree(&scope, &request, out, err);
}

static bool list_nodes(struct call *call, struct table *out, struct error *err)
{
    return list_tree(call, false, out, err);
}

static bool draw_tree(struct call *call, struct table *out, struct error *err)
{
    static const char *const figures[] = {"total", "self", "calls", "id"};
    if (!list_tree(call, true, out, err))
        return false;
    for (size_t i = 0; call->is_for_people && call_flag(call, "show") && i < COUNT_OF(figures); i++) {
        struct column *column = table_column(out, figures[i]);
        if (column)
            column->flags =
                call_has_value(call, "show", figures[i]) ? column->flags & ~(unsigned)DATA_ONLY : DATA_ONLY;
    }
    return true;
}

static const struct option part_options[] = {
    {"root", "X", "start at the node with this id or whole path"},
    {"max-level", "N", "go N levels below the root, which is level 0"},
    {"min-pct", "P", "leave out the nodes whose total is below P%"},
    {"separator", "S", "what joins the names of a path (default: ;)"},
    {0},
};

static const struct option tree_options[] = {
    {"hot", NULL, "follow the heavy path to where the cost spreads out"},
    {"invert", NULL, "start from the leaves, with their callers below"},
    {"show", "total|self|calls|id", "what people see beside each node; may be repeated"},
    {0},
};

const struct command tree_command = {
    .name = "tree",
    .arguments = "RUN",
    .summary = "draw the call tree with its costs",
    .details = "A limit keeps the heaviest nodes. The hot path follows a callee for as long as it has over "
               "half of its caller's total, and ends with the callees of that node.",
    .examples = "profdb tree latest --min-pct 2 --limit 0\nprofdb tree latest --hot\nprofdb tree "
                "profile.cubex --metric visits --show id --show self --max-level 2",
    .options = {tree_options, part_options, SCOPE_OPTIONS},
    .report = draw_tree,
};

const struct command nodes_command = {
    .name = "nodes",
    .arguments = "RUN",
    .summary = "list the call tree as a table, depth first",
    .details = "Each row has a node's id, its parent's, its level and its full path. For one CUBE run with "
               "no filter, the ids are the cnode ids.",
    .examples =
        "profdb nodes latest --format csv\nprofdb nodes profile.cubex --separator / --root 12 --max-level 1",
    .options = {part_options, SCOPE_OPTIONS},
    .report = list_nodes,
};
