#include "cli/call.h"
#include "query/reports/reports.h"

static bool list_stacks(struct call *call, struct table *out, struct error *err)
{
    struct stacks_request request = {call_option_or(call, "separator", ";"), call_flag(call, "backtrace"),
                                     call->is_for_people};
    struct scope scope;
    return call_limit(call, &request.limit, err) &&
           call_open_scope(call, request.has_backtraces ? DETAIL_ALL : DETAIL_TREE, &scope, err) &&
           report_stacks(&scope, &request, out, err);
}

static const struct option options[] = {
    {"backtrace", NULL, "give each frame's file and line, leaf first"},
    {"separator", "S", "what joins the names of a path (default: ;)"},
    {0},
};

const struct command stacks_command = {
    .name = "stacks",
    .arguments = "RUN",
    .summary = "list whole stacks, heaviest first",
    .details = "A stack's id is its leaf's node. With --backtrace, stacks that differ only in their lines "
               "stay apart, and each has the stack_id of the view stack_frames.",
    .examples =
        "profdb stacks latest --select malloc\nprofdb stacks profile.vernier.json --backtrace --limit 3",
    .options = {options, SCOPE_OPTIONS},
    .report = list_stacks,
};
