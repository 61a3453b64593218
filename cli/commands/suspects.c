#include "cli/blame.h"

static bool list_suspects(struct call *call, struct table *out, struct error *err)
{
    struct inquiry inquiry = {0};
    struct accused accused;
    int64_t limit;
    bool ok = call_limit(call, &limit, err) && call_open_inquiry(call, &inquiry, &accused, err) &&
              report_suspects(&call->query, &inquiry, &accused, limit, out, err);
    inquiry_free(&inquiry);
    return ok;
}

const struct command suspects_command = {
    .name = "suspects",
    .arguments = "FINDING",
    .summary = "rank the commits that may have caused a finding",
    .details = "Lists the commits after the last good night's, up to the first bad night's, the likeliest "
               "first. It gives each line's cost to the function that holds it at that night's commit, and "
               "sees which commits touch those functions, their callers, or the macros and types that they "
               "use. Messages count for nothing. It runs git, and only reads.",
    .examples = "profdb suspects k3x9bq2m --repo ~/src/app",
    .options = {repo_options, SERIES_OPTIONS},
    .report = list_suspects,
};
