#include "cli/blame.h"

#include "query/series/decisions.h"

const struct option repo_options[] = {
    {"repo", "DIR", "a clone of the project, with its history (default: the current directory)"},
    BENCHMARK_OPTION,
    {0},
};

bool call_refuse_sql(const struct call *call, struct error *err)
{
    return !call->query.script ||
           fail(err, "leave --show-sql out", "these rows come from git too, so no SQL gives them");
}

bool call_open_inquiry(struct call *call, struct inquiry *inquiry, struct accused *accused, struct error *err)
{
    int64_t number;
    return call_refuse_sql(call, err) && inquiry_open(inquiry, call_option_or(call, "repo", "."), err) &&
           call_open_series(call, err) &&
           finding_find(&call->query, call->arguments.items[0], &number, err) &&
           accused_read(&call->query, number, accused, err);
}
