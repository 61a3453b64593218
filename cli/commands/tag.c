#include "cli/call.h"
#include "schema/support/timestamp.h"
#include "schema/upkeep/describe.h"

static bool read_correction(const struct call *call, struct correction *out,
                            char time_text[static TIMESTAMP_SIZE], struct error *err)
{
    struct timestamp time;
    *out = (struct correction){call_option(call, "set-name"), call_option(call, "set-benchmark"),
                               call_option(call, "set-commit"), call_option(call, "set-time")};
    if (call->arguments.count == 1 && !call_flag(call, "remove") && !out->name && !out->benchmark &&
        !out->commit && !out->taken_at)
        return fail(err, "add KEY=VALUE, --remove KEY or a --set option; 'profdb runs RUN' shows the tags",
                    "tag has nothing to change");
    if ((out->name && !*out->name) || (out->benchmark && !*out->benchmark))
        return fail(err, "give it a value, or leave it out; is a variable unset?", "--set-%s is empty",
                    out->name && !*out->name ? "name" : "benchmark");
    if (out->taken_at && !timestamp_parse(span_of(out->taken_at), DATE_ORDER_UNKNOWN, &time, err))
        return fail(err, "write it like 2026-11-01T02:00:00Z", "--set-time: %s", err->message);
    out->taken_at = out->taken_at ? timestamp_format(time.seconds, time_text) : NULL;
    return true;
}

static bool remove_tags(const struct call *call, const struct run_set *runs, struct error *err)
{
    for (struct option_values each = {call, "remove"}; option_next_value(&each);) {
        int64_t count;
        if (strchr(each.value, '='))
            return fail(err, "give the key alone, without its value", "--remove: '%s' is not a tag's key",
                        each.value);
        if (!describe_remove_tag(call->warehouse, runs->json, span_of(each.value), &count, err))
            return false;
        if (!count)
            console_say(call->console, "profdb: there was no tag '%s' on %s", each.value, runs->label);
    }
    return true;
}

static bool set_tags(const struct call *call, const struct run_set *runs, struct error *err)
{
    for (size_t i = 1; i < call->arguments.count; i++) {
        struct span key, value;
        if (!span_split(span_of(call->arguments.items[i]), "=", &key, &value) || !key.size)
            return fail(err, "write KEY=VALUE, such as branch=main; join several runs with commas",
                        "'%s' is not a tag", call->arguments.items[i]);
        if (!describe_set_tag(call->warehouse, runs->json, key, value, err))
            return false;
    }
    return true;
}

static bool tag(struct call *call, struct error *err)
{
    struct correction correction;
    struct run_set runs = {0};
    char time[TIMESTAMP_SIZE];
    if (!read_correction(call, &correction, time, err) || !call_open(call, WAREHOUSE_WRITE, err))
        return false;
    bool ok = warehouse_begin(call->warehouse, err) &&
              runs_select(&call->query, call->arguments.items[0], call_option(call, "benchmark"),
                          SELECT_TO_LIST, &runs, err) &&
              remove_tags(call, &runs, err) && set_tags(call, &runs, err) &&
              describe_correct(call->warehouse, runs.json, &correction, err);
    if (!warehouse_end(call->warehouse, ok, err))
        return false;
    console_say(call->console, "updated %s", runs.label);
    return true;
}

static const struct option options[] = {
    {"remove", "KEY", "remove this tag; may be repeated"},
    {"set-name", "NAME", "rename the runs"},
    {"set-benchmark", "B", "move the runs to this benchmark"},
    {"set-time", "TIME", "correct when they were recorded, in UTC unless it has a zone"},
    {"set-commit", "COMMIT", "correct their commit, or remove it if COMMIT is empty"},
    BENCHMARK_OPTION,
    {0},
};

const struct command tag_command = {
    .name = "tag",
    .arguments = "RUN [KEY=VALUE...]",
    .summary = "set or remove tags, or correct what a run is called",
    .details = "Changes every run that RUN names, all or none. Without --benchmark, 'latest' is the latest "
               "run of each benchmark.",
    .examples = "profdb tag 12 branch=main machine=ci-3\nprofdb tag 10..14 --remove machine\n"
                "profdb tag latest --benchmark default --set-benchmark server --set-commit 4f2a9c1",
    .options = {options},
    .run = tag,
};
