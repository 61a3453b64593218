#include "cli/import/group.h"

#include "ingest/profile/building.h"
#include "query/table/figures.h"

/* About a second's work. */
enum { MOST_RUNS = 250, MOST_ROWS = 2000000 };

static void tell_added(struct buffer *news, const struct job *job, const struct profile *profile, int64_t run)
{
    const struct metric *metric = &profile->metrics.items[profile->default_metric];
    struct buffer notes = {0};
    for (size_t i = 0; i < profile->facts.count; i++) {
        const struct fact *fact = &profile->facts.items[i];
        if (strcmp(fact->kind, "fact") != 0)
            buffer_format(&notes, "; %s: %s (%s)", fact->kind, fact->key, figure_count(fact->value).text);
    }
    int64_t outcomes[CASE_FAILED + 1] = {0};
    for (size_t i = 1; i < profile->cases.count; i++)
        outcomes[profile->cases.items[i].outcome]++;
    for (enum case_outcome outcome = CASE_FAILED; outcome > CASE_OK; outcome--)
        if (outcomes[outcome])
            buffer_format(&notes, "; %lld %s", (long long)outcomes[outcome],
                          outcome == CASE_FAILED ? "failed" : "skipped");
    buffer_format(news, "run %lld of %s: %s%s (%s, %s)%s", (long long)run, job->spec.benchmark,
                  job->origins[0].name, job->count > 1 ? " and others" : "", profile->format,
                  profile_is_results(profile)
                      ? figure_plural((int64_t)profile->cases.count - 1, "case").text
                      : figure_amount(metric->total, metric->spec.unit.data, metric->spec.name.data).text,
                  buffer_text(&notes));
    buffer_free(&notes);
}

bool group_store(struct group *group, const struct job *job, const struct profile *profile, int64_t *run,
                 struct error *err)
{
    struct call *call = group->call;
    bool is_new;
    if ((!group->runs++ &&
         !(call_open(call, WAREHOUSE_CREATE, err) && warehouse_begin(call->warehouse, err))) ||
        !store_if_new(call->warehouse, profile, &job->spec, group->keeps_known ? &group->known : NULL, run,
                      &is_new, err))
        return false;
    if (is_new)
        tell_added(&group->news, job, profile, *run);
    else
        buffer_format(&group->news, "nothing added: %s is already run %lld of %s", job->origins[0].name,
                      (long long)*run, job->spec.benchmark);
    buffer_add_char(&group->news, '\0');
    group->added += is_new;
    group->rows +=
        profile->tree.nodes.count + profile->samples.count + profile->calls.count + profile->cases.count;
    return !group->news.failed || fail_memory(err);
}

bool group_is_full(const struct group *group)
{
    return group->runs >= MOST_RUNS || group->rows >= MOST_ROWS;
}

bool group_commit(struct group *group, struct error *err)
{
    if (group->runs && !warehouse_end(group->call->warehouse, true, err))
        return false;
    for (size_t at = 0; at < group->news.size; at += strlen(group->news.data + at) + 1)
        console_say(group->call->console, "%s", group->news.data + at);
    group->all_added += (int64_t)group->added;
    group->all_repeated += (int64_t)(group->runs - group->added);
    group->runs = group->added = group->rows = group->news.size = 0;
    return true;
}

void group_free(struct group *group)
{
    if (group->call->warehouse)
        warehouse_end(group->call->warehouse, false, &(struct error){0});
    known_forget(&group->known);
    buffer_free(&group->news);
}
