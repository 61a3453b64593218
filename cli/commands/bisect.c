#include "cli/bisect/bisection.h"
#include "cli/blame.h"
#include "ingest/store/stored_options.h"
#include "query/series/words.h"
#include "schema/support/timestamp.h"

#include <math.h>

enum { SUSPECTS_TRIED = 3 };

/* A commit that has less of the change than this is said to have only a part. */
#define MOST_OF_IT 0.8

static bool read_timeout(const struct call *call, double *out, struct error *err)
{
    int64_t seconds;
    if (!age_parse(span_of(call_option(call, "timeout")), &seconds))
        return call_real(call, "timeout", 0.001, out, err);
    *out = (double)seconds;
    return true;
}

static void add_rows(const struct bisection *b, struct table *out)
{
    static const char *const verdicts[] = {"good", "bad", "skipped"};
    static const struct column columns[] = {{"commit", COLUMN_COMMIT},
                                            {"cost", COLUMN_COST},
                                            {"verdict", COLUMN_TEXT},
                                            {"measurements", COLUMN_COUNT},
                                            {"subject", COLUMN_TEXT, UNLESS_EMPTY},
                                            {"remark", COLUMN_TEXT, BELOW | IN_LINES | UNLESS_EMPTY},
                                            {0}};
    table_add_columns(out, columns);
    for (const struct measured_commit *m = b->measured.items; m < array_end(&b->measured); m++) {
        size_t index = search_index(&b->search, span_of(m->hash));
        table_add_row(
            out,
            (struct value[]){
                value_text(m->hash),
                m->failure ? value_null() : trials_measured(&b->trials, trial_cost(&m->trial)),
                value_text(verdicts[m->outcome]), value_integer((int64_t)m->trial.count),
                value_text(index == NO_COMMIT ? NULL : b->search.range->commits.items[index].subject),
                value_text(m->is_close ? "too close to call, and taken as the nearer end" : m->failure)});
    }
}

static void name_candidates(const struct bisection *b, struct table *out)
{
    struct buffer hashes = {0};
    for (size_t i = b->search.range->commits.count; i-- > 0;)
        if (b->search.commits[i].is_left)
            buffer_format(&hashes, "%s%.8s", hashes.size ? ", " : "", b->search.range->commits.items[i].hash);
    set_summary(out, table_text(out, "The cause is one of %s, but the command fails at all but the last: %s.",
                                figure_plural((int64_t)search_count_left(&b->search), "commit").text,
                                buffer_text(&hashes)));
    out->failed |= hashes.failed;
    buffer_free(&hashes);
}

static void conclude(const struct bisection *b, struct table *out)
{
    const struct accused *a = b->trials.accused;
    const struct range_commit *tip = &b->search.range->commits.items[b->search.tip];
    struct span parents = span_of(tip->parents), first = {0};
    span_next_word(&parents, &first);
    const struct measured_commit *guilty = bisection_find(b, span_of(tip->hash)),
                                 *parent = bisection_find(b, first);
    bool is_alone = search_count_left(&b->search) == 1, has_parent = is_alone && parent && !parent->failure;
    const struct trials *t = &b->trials;
    double cost = trial_cost(&guilty->trial), before = has_parent ? trial_cost(&parent->trial) : 0;
    out->unit = table_text(out, "%s", trials_unit(t));
    table_add_fact(out, "finding", value_text(a->id));
    table_add_fact(out, "guilty", value_text(is_alone ? tip->hash : NULL));
    table_add_fact(out, "cost", is_alone ? trials_measured(t, cost) : value_null());
    table_add_fact(out, "parent_cost", has_parent ? trials_measured(t, before) : value_null());
    table_add_fact(out, "metric", value_text(trials_metric(t)));
    table_add_fact(out, "unit", value_text(trials_unit(t)));
    if (!is_alone) {
        name_candidates(b, out);
        return;
    }
    set_summary(
        out, table_text(out, "The guilty commit is %.8s, by %s: %s", tip->hash, tip->author, tip->subject));
    table_add_header(out, "There %s has %s%s%s.",
                     t->of_results && a->result.name ? a->result.name : accused_in_words(out, a),
                     trials_amount(t, cost).text, has_parent ? ", and at its parent " : "",
                     has_parent ? trials_amount(t, before).text : "");
    double share = (cost - before) /
                   (trial_cost(&b->measured.items[NEW].trial) - trial_cost(&b->measured.items[BASE].trial));
    if (has_parent && share < MOST_OF_IT)
        table_add_header(out,
                         "That is %s of the change between the two ends, so other commits may have the rest.",
                         figure_share(fmax(0, share)).text);
}

static bool check_range(const struct inquiry *inquiry, const struct table *suspects, struct error *err)
{
    return inquiry->is_backward ? fail(err, "'profdb suspects' lists the commits that it lacks",
                                       "the first bad commit is older than the last good one")
                                : inquiry->range.commits.count ||
                                      fail(err, "there is nothing to bisect", "%s", suspects->title);
}

static bool search(struct call *call, struct inquiry *inquiry, const struct accused *accused,
                   const struct table *suspects, struct table *out, struct error *err)
{
    const char *first[SUSPECTS_TRIED],
        **command = arena_array(&call->query.arena, call->arguments.count, sizeof *command);
    size_t count = 0;
    for (; count < SUSPECTS_TRIED && is_suspect(suspects, count); count++)
        first[count] = table_cell(suspects, table_row(suspects, count), "commit").text;
    for (size_t i = 1; command && i < call->arguments.count; i++)
        command[i - 1] = call->arguments.items[i];
    struct stored_options stored = {0};
    struct query scratch = {0};
    struct bisection b = {call, command, &stored.options, .trials = {&scratch, accused}};
    bool ok =
        (command || fail_memory(err)) && read_timeout(call, &b.timeout, err) &&
        stored_options_of_run(&stored, call->warehouse,
                              accused->result.metric ? accused->result.like_run : accused->like_run, err) &&
        call_unlock(call, err) && (scratch.db = warehouse_open_scratch(err)) &&
        query_add_functions(scratch.db, err) &&
        bisection_run(&b, &inquiry->repo, &inquiry->range, first, count, err);
    if (ok) {
        add_rows(&b, out);
        conclude(&b, out);
    }
    bisection_free(&b);
    stored_options_free(&stored);
    sqlite3_close(scratch.db);
    arena_free(&scratch.arena);
    return ok;
}

static bool bisect(struct call *call, struct table *out, struct error *err)
{
    struct inquiry inquiry = {0};
    struct accused accused;
    struct table suspects = {0};
    bool ok = call_open_inquiry(call, &inquiry, &accused, err) &&
              report_suspects(&call->query, &inquiry, &accused, SUSPECTS_TRIED, &suspects, err) &&
              check_range(&inquiry, &suspects, err) && search(call, &inquiry, &accused, &suspects, out, err);
    table_free(&suspects);
    inquiry_free(&inquiry);
    return ok;
}

static const struct option options[] = {
    {"timeout", "AGE",
     "skip a commit at which the command takes longer, such as 90s or 20m (default: ten times its longest "
     "run)"},
    {0},
};

const struct command bisect_command = {
    .name = "bisect",
    .arguments = "FINDING COMMAND...",
    .summary = "prove which commit caused a finding, by measuring commits",
    .details = "COMMAND, which goes after --, is run in a temporary checkout of one commit after another. It "
               "must build, do the benchmark's work, and write a profile or results to the file "
               "$PROFDB_OUTPUT. The two ends are measured first, then the likeliest suspects, and then the "
               "range is halved. A measurement that is too close to call is repeated, and a commit at which "
               "the command fails or hangs is skipped. Your checkout and the warehouse stay as they are.",
    .examples = "profdb bisect k3x9bq2m --repo . -- sh -c 'make && ./bench --profile \"$PROFDB_OUTPUT\"'",
    .options = {options, repo_options, SERIES_OPTIONS},
    .report = bisect,
};
