#include "query/suspects/score.h"

#include "query/table/figures.h"

#include <math.h>

/* What each kind of clue is worth. A commit that moves cost from one definition to another has a small net
 * change, but is still likelier than one that touches neither. */
#define FOR_NET_CHANGE 0.6
#define FOR_ANY_CHANGE 0.2
#define FOR_HEAT 0.2
#define FOR_LINES 0.8
#define FOR_CALLER 1.1
#define FOR_MACRO_OR_TYPE 0.7
#define FOR_CALLEE 0.25
#define FOR_BUILD 0.04
#define FOR_BUILD_IN_LIBRARIES 0.45
#define FOR_SAME_FILE 0.01

/* The more of a definition's lines a commit edits, the likelier it is to have made its change. One line
 * counts for the first of these, and so many lines for half of the rest. */
#define FOR_ONE_LINE 0.55
#define HALFWAY_LINES 10.0

/* A merge has the changes of its branch's commits, which say more. */
#define FOR_A_MERGE 0.6

enum ground { BY_COST, BY_CALLER, BY_MENTION, BY_BUILD, BY_FILE, GROUNDS };

/* The weightiest thing of one ground that the commit touches. */
struct touch {
    double weight;
    const struct clue *clue;
    uint32_t name, path;
    enum part_kind kind;
};

struct tally {
    const struct clues *clues;
    struct map seen; /* by clue or line: how often it has been met */
    double net, scores[GROUNDS], in_lines;
    struct touch best[GROUNDS];
    size_t lines_nearby, clues_touched;
    bool has_code, failed;
};

/* How often it has been met before. */
static uint32_t meet(struct tally *t, const void *thing)
{
    uint32_t *slot = map_slot(&t->seen, (uintptr_t)thing);
    t->failed |= !slot;
    return slot ? (*slot)++ : 0;
}

static double worth_of_lines(double count)
{
    return count > 0 ? FOR_ONE_LINE + (1 - FOR_ONE_LINE) * (count - 1) / (count - 1 + HALFWAY_LINES) : 0;
}

static void offer(struct tally *t, enum ground ground, struct touch touch)
{
    t->best[ground] = touch.weight > t->best[ground].weight ? touch : t->best[ground];
}

static const struct clue *clue_of(const struct clues *c, uint32_t path, uint32_t name)
{
    const struct clue *clue = clue_at(c, path, name);
    return clue || !name ? clue : clue_at(c, 0, name);
}

static void add_line(struct tally *t, uint32_t path, const struct edited_line *line)
{
    const struct clue *clue = clue_of(t->clues, path, line->part);
    const struct clue_line *costly = clue ? clue_line_of(t->clues, line->part, line->text) : NULL;
    if (costly && !meet(t, costly))
        t->in_lines += costly->change;
    if (clue) {
        double before = meet(t, clue), more = worth_of_lines(before + 1) - worth_of_lines(before);
        double weight = FOR_ANY_CHANGE * fmax(0, clue->change) + FOR_HEAT * clue->heat;
        t->net += more * clue->change;
        t->scores[BY_COST] += more * weight;
        t->scores[BY_CALLER] += more * FOR_CALLER * fmax(0, clue->as_caller);
        t->clues_touched += before == 0 && clue->heat > 0;
        offer(t, BY_COST,
              (struct touch){weight + FOR_NET_CHANGE * fmax(0, clue->change), clue, clue->name, path});
        offer(t, BY_CALLER, (struct touch){clue->as_caller, clue, clue->name, path});
    } else {
        double worth = line->kind == PART_FUNCTION ? FOR_CALLEE : FOR_MACRO_OR_TYPE;
        offer(t, BY_MENTION,
              (struct touch){worth * clue_mention(t->clues, line->part), NULL, line->part, path, line->kind});
        offer(t, BY_MENTION,
              (struct touch){worth * clue_mention(t->clues, line->type), NULL, line->type, path, PART_TYPE});
    }
}

static void add_file(struct tally *t, const struct edited_file *file)
{
    const struct clues *c = t->clues;
    uint32_t path = range_path(c->range, file->path);
    enum build_role role = build_role_of(interner_get(c->range->names, file->path));
    double outside =
        role == BUILD_DEPENDENCIES && !c->have_calls_changed ? fmax(0, fmin(1, c->in_libraries)) : 0;
    if (role)
        offer(t, BY_BUILD, (struct touch){FOR_BUILD + FOR_BUILD_IN_LIBRARIES * outside, .path = file->path});
    for (size_t i = file->first; i < file->end; i++)
        add_line(t, path, &c->range->lines.items[i]);
    size_t at = 0, lines = file->end - file->first;
    while (lines && at < c->all.count && !(c->all.items[at].path == path && c->all.items[at].heat > 0))
        at++;
    if (lines && at < c->all.count) {
        t->lines_nearby += lines;
        offer(t, BY_FILE, (struct touch){(double)lines, .path = file->path});
    }
    t->has_code |= lines > 0;
}

/* A line that is replaced counts once. */
static struct figure count_lines(const struct range *r, const struct range_commit *commit,
                                 const struct touch *touch, bool is_whole_file)
{
    int64_t counts[2] = {0};
    for (const struct edited_file *file = r->files.items + commit->first; file < r->files.items + commit->end;
         file++)
        for (size_t i = file->first; range_path(r, file->path) == range_path(r, touch->path) && i < file->end;
             i++)
            counts[r->lines.items[i].is_added] += is_whole_file || r->lines.items[i].part == touch->name;
    return figure_plural(counts[0] > counts[1] ? counts[0] : counts[1], "line");
}

static void explain(const struct tally *t, const struct range_commit *commit, enum ground ground,
                    const char *subject, struct buffer *out)
{
    static const char *const kinds[] = {"", "the macro ", "the value ", "the type "};
    const struct range *r = t->clues->range;
    const struct touch *touch = &t->best[ground];
    const char *path = interner_get(r->names, touch->path).data,
               *name = touch->name ? interner_get(r->names, touch->name).data : path;
    if (ground == BY_BUILD) {
        buffer_format(out, "changes the %s in %s",
                      build_role_of(span_of(path)) == BUILD_SETTINGS ? "build settings" : "dependencies",
                      path);
    } else if (ground == BY_MENTION) {
        buffer_format(out, "changes %s%s, which %s %s", kinds[touch->kind], name, subject,
                      touch->kind == PART_FUNCTION ? "calls" : "uses");
    } else {
        buffer_format(out, "changes %s %s %s", count_lines(r, commit, touch, ground == BY_FILE).text,
                      ground == BY_FILE ? "elsewhere in" : "of", name);
    }
    if (ground == BY_CALLER)
        buffer_format(out,
                      touch->clue->calls_more ? ", whose calls towards %s changed in number"
                                              : ", through which %s is called",
                      subject);
    if (ground == BY_COST && touch->clue->change < 0.995)
        buffer_format(out, ", which has %s of the change", figure_share(fmax(0, touch->clue->change)).text);
    if (ground == BY_COST && t->clues_touched > 1)
        buffer_format(out, ", and %s with some of the cost",
                      figure_plural((int64_t)t->clues_touched - 1, "more function").text);
}

double score_commit(const struct clues *c, const struct range_commit *commit, const char *subject,
                    struct buffer *reason)
{
    struct tally t = {c};
    for (size_t i = commit->first; i < commit->end; i++)
        add_file(&t, &c->range->files.items[i]);
    t.scores[BY_COST] += FOR_NET_CHANGE * fmax(0, t.net) + FOR_LINES * fmax(0, t.in_lines);
    t.scores[BY_MENTION] = t.best[BY_MENTION].weight;
    t.scores[BY_BUILD] = t.best[BY_BUILD].weight;
    t.scores[BY_FILE] = FOR_SAME_FILE * (double)t.lines_nearby / ((double)t.lines_nearby + 20);
    bool is_merge = strchr(commit->parents, ' ');
    enum ground first = BY_COST;
    double score = 0;
    for (enum ground ground = BY_COST; ground < GROUNDS; ground++) {
        score += t.scores[ground];
        first = t.scores[ground] > t.scores[first] ? ground : first;
    }
    buffer_add_text(reason, is_merge ? "is a merge that " : "");
    if (score > 0 && t.best[first].weight > 0)
        explain(&t, commit, first, subject, reason);
    else
        buffer_add_text(reason,
                        t.has_code ? "changes no code that the profiles point to" : "changes no code");
    reason->failed |= t.failed;
    map_free(&t.seen);
    return score * (is_merge ? FOR_A_MERGE : 1);
}
