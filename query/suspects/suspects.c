#include "query/suspects/suspects.h"

#include "query/series/words.h"
#include "query/suspects/score.h"

enum { LINES_SHOWN = 10 };

bool inquiry_open(struct inquiry *inquiry, const char *directory, struct error *err)
{
    *inquiry = (struct inquiry){.range = {&inquiry->names}};
    return repo_open(&inquiry->repo, directory, err);
}

static void forget_commits(struct inquiry *inquiry)
{
    range_clear(&inquiry->range);
    tree_free(&inquiry->trees[BASE]);
    tree_free(&inquiry->trees[NEW]);
}

void inquiry_free(struct inquiry *inquiry)
{
    forget_commits(inquiry);
    interner_free(&inquiry->names);
    repo_free(&inquiry->repo);
}

static bool read_commits(struct inquiry *in, const struct accused *a, struct error *err)
{
    const char *hashes[SIDES];
    for (size_t side = 0; side < SIDES; side++) {
        if (!a->commits[side])
            return fail(err,
                        "import each run with --commit \"$(git rev-parse HEAD)\", and mend this one with "
                        "'profdb tag RUN --set-commit HASH'",
                        "the %s run, %s, has no commit", side == BASE ? "last good" : "first bad",
                        span_of(a->names[side]).data);
        if (!repo_commit(&in->repo, a->commits[side], &hashes[side], err))
            return false;
    }
    if (span_is(span_of(in->trees[BASE].commit), hashes[BASE]) &&
        span_is(span_of(in->trees[NEW].commit), hashes[NEW]))
        return true;
    forget_commits(in);
    bool ok = range_read(&in->range, &in->repo, hashes[BASE], hashes[NEW], true, err);
    in->is_backward = ok && !in->range.commits.count && strcmp(hashes[BASE], hashes[NEW]) != 0;
    ok = ok && (!in->is_backward || range_read(&in->range, &in->repo, hashes[NEW], hashes[BASE], true, err));
    for (size_t side = 0; ok && side < SIDES; side++)
        ok = tree_open_commit(&in->trees[side], &in->repo, hashes[side], &in->names, err);
    if (!ok)
        forget_commits(in);
    return ok;
}

/* Only the languages in which the clues lie are read. */
static bool outline_edits(struct inquiry *in, const struct clues *clues, struct error *err)
{
    bool ok = true;
    for (const struct clue *clue = clues->all.items; ok && clue < array_end(&clues->all); clue++) {
        const struct language *language = language_of(interner_get(&in->names, clue->path));
        ok = (clue->path && !language) || range_outline(&in->range, &in->repo, language, err);
    }
    return ok;
}

struct ranked {
    const struct range_commit *commit;
    double score;
    const char *reason;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(b->commit, a->commit);
}

static void add_ranks(const struct clues *clues, const char *subject, int64_t limit, struct table *out)
{
    static const struct column columns[] = {{"rank", COLUMN_ID},
                                            {"commit", COLUMN_COMMIT},
                                            {"author", COLUMN_TEXT},
                                            {"date", COLUMN_TIME, DATA_ONLY},
                                            {"subject", COLUMN_TEXT},
                                            {"reason", COLUMN_TEXT, BELOW},
                                            {"score", COLUMN_RATIO, DATA_ONLY},
                                            {0}};
    const struct range *r = clues->range;
    ARRAY(struct ranked) all = {0};
    struct buffer reason = {0};
    for (const struct range_commit *commit = r->commits.items; commit < array_end(&r->commits); commit++) {
        reason.size = 0;
        double score = score_commit(clues, commit, subject, &reason);
        out->failed |=
            !array_add(&all, (struct ranked){commit, score, table_text(out, "%s", buffer_text(&reason))});
    }
    array_sort(&all, compare_ranked);
    table_add_columns(out, columns);
    for (size_t i = 0; i < all.count && (int64_t)i < limit; i++) {
        const struct range_commit *c = all.items[i].commit;
        table_add_row(out,
                      (struct value[]){value_integer((int64_t)i + 1), value_text(c->hash),
                                       value_text(c->author), value_text(c->date), value_text(c->subject),
                                       value_text(all.items[i].reason), value_real(all.items[i].score)});
    }
    out->omitted = (int64_t)(all.count - table_row_count(out));
    out->failed |= reason.failed;
    buffer_free(&reason);
    free(all.items);
}

bool is_suspect(const struct table *suspects, size_t row)
{
    return row < table_row_count(suspects) &&
           (value_as_real(table_cell(suspects, table_row(suspects, row), "score")) >= LEAST_SCORE ||
            value_as_integer(table_fact(suspects, "commits")) == 1);
}

static int compare_lines(const void *left, const void *right)
{
    const struct clue_line *a = left, *b = right;
    return a->change != b->change ? COMPARE(b->change, a->change) : COMPARE(a->line, b->line);
}

/* It reorders the clues' lines. */
static bool add_lines(struct clues *clues, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"base", COLUMN_COST},   {"new", COLUMN_COST},
        {"delta", COLUMN_DELTA}, {"file", COLUMN_FILE},
        {"line", COLUMN_ID},     {"definition", COLUMN_TEXT, UNLESS_EMPTY, "in"},
        {"source", COLUMN_TEXT}, {0}};
    array_sort(&clues->lines, compare_lines);
    if (!clues->lines.count || clues->lines.items[0].change <= 0)
        return true;
    struct table *lines = table_add_section(out, "lines", "The lines whose cost changed most", err);
    if (lines)
        table_add_columns(lines, columns);
    for (size_t i = 0; lines && i < clues->lines.count && i < LINES_SHOWN && clues->lines.items[i].change > 0;
         i++) {
        const struct clue_line *line = &clues->lines.items[i];
        table_add_row(lines,
                      (struct value[]){cost_value(line->costs[BASE]), cost_value(line->costs[NEW]),
                                       cost_value(line->costs[NEW] - line->costs[BASE]),
                                       value_text(line->path), value_integer(line->line),
                                       line->part ? value_span(interner_get(clues->range->names, line->part))
                                                  : value_null(),
                                       value_span(source_excerpt(line->text))});
    }
    return lines != NULL;
}

static void describe(const struct inquiry *in, const struct accused *a, const char *subject,
                     struct table *out)
{
    const struct range *r = &in->range;
    const char *good = in->trees[BASE].commit, *bad = in->trees[NEW].commit,
               *count = table_text(out, "%s", figure_plural((int64_t)r->commits.count, "commit").text);
    table_add_fact(out, "finding", value_text(a->id));
    table_add_fact(out, "good_commit", value_text(good));
    table_add_fact(out, "commit", value_text(bad));
    table_add_fact(out, "commits", value_integer((int64_t)r->commits.count));
    table_add_fact(out, "unit", value_text(a->unit));
    if (!r->commits.count)
        set_summary(out, table_text(out,
                                    "Both nights ran commit %.8s, so the cause is not in the code: look at "
                                    "the machine, the input and the toolchain.",
                                    good));
    else if (is_suspect(out, 0))
        set_summary(
            out, table_text(out, "The %s the change in %s is %.8s: it %s.",
                            r->commits.count > 1 ? "likeliest cause of" : "only commit that can have caused",
                            subject, table_cell(out, table_row(out, 0), "commit").text,
                            table_cell(out, table_row(out, 0), "reason").text));
    else
        set_summary(
            out,
            table_text(out,
                       "Nothing in the profiles points to any of the %s; 'profdb bisect' can measure them.",
                       count));
    if (in->is_backward)
        table_add_header(
            out, "The first bad commit, %.8s, is older than the last good one, %.8s. It lacks these %s.", bad,
            good, count);
    else if (r->commits.count)
        table_add_header(out, "%s after %.8s (%s), up to %.8s (%s).", count, good,
                         span_of(a->names[BASE]).data, bad, span_of(a->names[NEW]).data);
    if (r->commits.count && !r->is_straight)
        table_add_header(out,
                         "%.8s does not descend from %.8s, as after a squash or a rebase. These commits "
                         "begin where the two part, and the cause may also be one that was dropped.",
                         bad, good);
    if (!a->runs[BASE].count || !a->runs[NEW].count)
        table_add_note(out, "There are no profiles of those nights, so the ranks rest on names alone.");
}

bool report_suspects(struct query *q, struct inquiry *in, const struct accused *a, int64_t limit,
                     struct table *out, struct error *err)
{
    struct evidence evidence = {0};
    struct clues clues = {&evidence, in->trees, &in->range};
    const char *subject = accused_in_words(out, a);
    out->unit = table_text(out, "%s", a->unit);
    bool ok = read_commits(in, a, err) && evidence_gather(q, a, &evidence, err) && clues_find(&clues, err) &&
              outline_edits(in, &clues, err);
    if (ok)
        add_ranks(&clues, subject, limit, out);
    ok = ok && table_check(out, err) && add_lines(&clues, out, err);
    if (ok)
        describe(in, a, subject, out);
    clues_free(&clues);
    evidence_free(&evidence);
    return ok && table_check(out, err);
}
