/* Compares the night on which a change began with the one before, calls included. */
#include "query/regress/nightly/timeline.h"

/* Only one night stands on each side, so that no other change is taken for a part of this one. */
static bool compare_nights(struct timeline *t, struct explanation *memo, size_t before, size_t night,
                           struct error *err)
{
    explanation_free(memo);
    *memo = (struct explanation){before, night};
    if (!timeline_read(t, night, 1, err) || !timeline_read(t, before, 1, err) ||
        !timeline_read_links(t, night, NEW, &memo->links, err) ||
        !timeline_read_links(t, before, BASE, &memo->links, err) || !timeline_read(t, night, 1, err) ||
        !timeline_read(t, before, 1, err))
        return false;
    const struct observation runs[] = {t->nights.items[before].run, t->nights.items[night].run};
    return compare_sides(runs, (const size_t[]){1, 1}, t->columns.count, &t->rules, &memo->comparison) ||
           fail_memory(err);
}

bool timeline_explain(struct timeline *t, struct explanation *memo, struct question question,
                      struct answer *out, struct error *err)
{
    *out = (struct answer){0};
    if (question.column < FIRST_FUNCTION)
        return true;
    if ((memo->night != question.night || memo->before != question.before ||
         question.column >= memo->comparison.width) &&
        !compare_nights(t, memo, question.before, question.night, err))
        return false;
    struct contrast *c = &memo->comparison.columns[question.column];
    /* The longer history has already decided that there is a change. */
    if (c->verdict == VERDICT_UNCHANGED || !memo->is_explained) {
        c->verdict = verdict_of(question.direction);
        for (size_t i = 0; i < memo->comparison.width; i++) {
            struct contrast *other = &memo->comparison.columns[i];
            other->verdict = other->verdict == VERDICT_MOVED ? verdict_of(contrast_growth(other) > 0 ? 1 : -1)
                                                             : other->verdict;
        }
        if (!explain_changes(&memo->comparison, &memo->links))
            return fail_memory(err);
        memo->is_explained = true;
    }
    *out = (struct answer){c->verdict == VERDICT_MOVED, c->via};
    return true;
}

size_t night_before(const struct replay *replay, size_t night, size_t column)
{
    while (night > 1 && replay_mark(replay, night - 1, column) == MARK_OUTLIER)
        night--;
    return night - 1;
}

void explanation_free(struct explanation *memo)
{
    free(memo->comparison.columns);
    links_free(&memo->links);
}
