#include "cli/measure.h"
#include "query/series/decisions.h"

static bool triage(struct call *call, struct error *err)
{
    struct decision decision = {call_option(call, "as"), call_option(call, "note"), call_option(call, "link"),
                                call_author(call)};
    struct series_request request;
    struct value found[3] = {0};
    int64_t number;
    if (!decision.status)
        return fail(err, "add --as " DECISIONS, "triage needs a decision");
    if (!call_series_request(call, &request, err) || !call_open(call, WAREHOUSE_WRITE, err))
        return false;
    struct query *q = &call->query;
    bool ok = warehouse_begin(q->db, err) && series_open(q, &request, err) &&
              finding_find(q, call->arguments.items[0], &number, err) &&
              finding_decide(q, number, &decision, err) &&
              sql_row(q->db,
                      "SELECT id, coalesce(subject, 'the whole run') || ' in ' || benchmark, is_fixed FROM "
                      "series_findings WHERE number = :number",
                      PARAMS({"number", value_integer(number)}), &q->arena, found, 3, err);
    if (!warehouse_end(q->db, ok, err))
        return false;
    console_say(call->console, "%s (%s) is on record as %s%s", found[0].text, found[1].text, decision.status,
                found[2].integer && strcmp(decision.status, "noise") != 0
                    ? "; its cost has returned, so it shows as fixed"
                    : "");
    return true;
}

static const struct option options[] = {
    {"as", DECISIONS, "what was decided"},
    {"note", "TEXT", "why; it stays through later decisions unless it is given again"},
    {"link", "URL", "where to read more, such as an issue; it stays likewise"},
    BENCHMARK_OPTION,
    {0},
};

const struct command triage_command = {
    .name = "triage",
    .arguments = "FINDING",
    .summary = "record a decision about one finding",
    .details = "FINDING is an id from 'profdb check' or 'profdb findings', or enough of its start. "
               "'accepted' makes the new level that function's baseline. 'noise' keeps the nights from the "
               "finding's first to the latest out of it, so the cost raises a new alarm if it stays. "
               "'investigating' leaves it ongoing, and 'open' takes a decision back.",
    .examples = "profdb triage k3x9bq2m --as accepted --note 'The new checksum is worth it'\n"
                "profdb triage k3x --as investigating --link https://example.com/issues/812",
    .options = {options, author_options, SERIES_OPTIONS},
    .run = triage,
};
