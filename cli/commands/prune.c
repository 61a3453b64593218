#include "cli/upkeep/removal.h"
#include "schema/upkeep/retention.h"

#include <time.h>

static bool choose(struct call *call, struct run_set *out, struct error *err)
{
    const char *age = call_option(call, "older-than"), *period = call_option(call, "keep-one-per"),
               *benchmark = call_option(call, "benchmark");
    bool originals_only = call_flag(call, "originals-only");
    char cutoff[TIMESTAMP_SIZE];
    int64_t keep_last = 0;
    if (!call_integer(call, "keep-last", 1, &keep_last, err) ||
        (age && !retention_cutoff(span_of(age), time(NULL), cutoff, err)) ||
        !runs_check_benchmark(&call->query, benchmark, err))
        return false;
    if (!keep_last && !age && !period && (originals_only || benchmark))
        return fail(err, "add --keep-last, --older-than or --keep-one-per; --older-than 0d takes every run",
                    "prune needs a rule");
    return runs_of_query(&call->query, retention_sql,
                         PARAMS({"benchmark", value_text(benchmark)}, {"keep_last", value_nonzero(keep_last)},
                                {"cutoff", value_text(age ? cutoff : NULL)}, {"period", value_text(period)},
                                {"originals_only", value_integer(originals_only)}),
                         out, err);
}

static bool prune(struct call *call, struct table *out, struct error *err)
{
    return removal_run(call, choose, call_flag(call, "originals-only") ? REMOVE_ORIGINALS : REMOVE_ALL, out,
                       err);
}

static const struct option options[] = {
    {"keep-last", "N", "keep the newest N runs of each benchmark"},
    {"older-than", "AGE",
     "keep the runs that are younger than 90d, 12w, 6mo, 2y or the like, or from a date on"},
    {"keep-one-per", "day|week|month", "keep each benchmark's last run of every such period"},
    {"originals-only", NULL, "remove only the runs' original files, and keep their figures"},
    {"benchmark", "B", "prune this benchmark only"},
    {"dry-run", NULL, "list the runs, and change nothing"},
    {"force", NULL, "remove accepted baselines too"},
    {0},
};

const struct command prune_command = {
    .name = "prune",
    .summary = "thin out old runs",
    .details =
        "A run is removed only if none of the given rules keeps it, and it is not an accepted baseline. "
        "Then whatever no run uses is removed, and the file is made smaller; a large file only once a tenth "
        "of it is free. With no rule, only that is done, however little is free.",
    .examples = "profdb prune --keep-last 100 --dry-run\nprofdb prune --older-than 90d --keep-one-per week\n"
                "profdb prune --older-than 1y --originals-only",
    .options = {options},
    .report = prune,
};
