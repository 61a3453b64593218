/* profdb callers and profdb callees. */
#include "cli/call.h"
#include "query/reports/reports.h"
#include "schema/support/text.h"

static bool list_calls(struct call *call, bool wants_callers, struct table *out, struct error *err)
{
    struct calls_request request = {call->arguments.items[1], wants_callers,
                                    call_option_or(call, "by", "function")};
    struct buffer modules = {0};
    for (struct option_values each = {call, "through"}; option_next_value(&each);) {
        buffer_add_char(&modules, modules.size ? ',' : '[');
        text_add_json(&modules, span_of(each.value));
    }
    if (modules.size) {
        buffer_add_char(&modules, ']');
        request.through = buffer_text(&modules);
    }
    enum detail detail = call_option_is(call, "by", "site") ? DETAIL_ALL
                         : request.through                  ? DETAIL_TREE
                                                            : DETAIL_FUNCTIONS;
    struct scope scope;
    bool ok = (!modules.failed || fail_memory(err)) && call_limit(call, &request.limit, err) &&
              call_open_scope(call, detail, &scope, err) && report_calls(&scope, &request, out, err);
    buffer_free(&modules);
    return ok;
}

static bool list_callers(struct call *call, struct table *out, struct error *err)
{
    return list_calls(call, true, out, err);
}

static bool list_callees(struct call *call, struct table *out, struct error *err)
{
    return list_calls(call, false, out, err);
}

static const struct option options[] = {
    {"by", "function|site|module", "what to group by (default: function)"},
    {"through", "MODULE", "look through the functions of this module or file; may be repeated"},
    {0},
};

static const char details[] = "A row's cost is the callee's total on those calls. FUNCTION is a name, a key "
                              "or NAME@FILE; namesakes are added up.";

const struct command callers_command = {
    .name = "callers",
    .arguments = "RUN FUNCTION",
    .summary = "list what calls a function",
    .details = details,
    .examples =
        "profdb callers latest malloc\nprofdb callers latest malloc --by site --through libstdc++.so.6",
    .options = {options, SCOPE_OPTIONS},
    .report = list_callers,
};

const struct command callees_command = {
    .name = "callees",
    .arguments = "RUN FUNCTION",
    .summary = "list what a function calls",
    .details = details,
    .examples = "profdb callees latest main\nprofdb callees latest __init__@parser.py --by site",
    .options = {options, SCOPE_OPTIONS},
    .report = list_callees,
};
