#include "query/suspects/search.h"

/* So many commits, evenly spaced, are weighed as the next. */
enum { MOST_WEIGHED = 32 };

bool search_start(struct commit_search *s, const struct range *range)
{
    *s = (struct commit_search){range, .commits = calloc(range->commits.count + 1, sizeof *s->commits)};
    bool ok = s->commits != NULL;
    for (size_t i = 0; ok && i < range->commits.count; i++) {
        s->commits[i] = (struct searched_commit){.is_left = true, .is_tried = i == 0};
        ok = map_put(&s->by_hash, hash_bytes(span_of(range->commits.items[i].hash)), (uint32_t)i + 1);
    }
    return ok;
}

void search_free(struct commit_search *s)
{
    free(s->commits);
    map_free(&s->by_hash);
}

size_t search_index(const struct commit_search *s, struct span hash)
{
    uint32_t number = map_get(&s->by_hash, hash_bytes(hash));
    return number ? number - 1 : NO_COMMIT;
}

/* Marks the commit and its ancestors, and counts those of them that are left. */
static size_t reach(struct commit_search *s, size_t commit)
{
    size_t count = 0;
    for (size_t i = 0; i < s->range->commits.count; i++)
        s->commits[i].is_reached = i == commit;
    for (size_t i = commit; i < s->range->commits.count; i++) {
        count += s->commits[i].is_reached && s->commits[i].is_left;
        for (struct span rest = span_of(s->range->commits.items[i].parents), hash;
             s->commits[i].is_reached && span_next_word(&rest, &hash);)
            if (search_index(s, hash) != NO_COMMIT)
                s->commits[search_index(s, hash)].is_reached = true;
    }
    return count;
}

static bool is_open(const struct commit_search *s, size_t commit)
{
    return commit != NO_COMMIT && s->commits[commit].is_left && !s->commits[commit].is_tried;
}

size_t search_try(struct commit_search *s, size_t suspect)
{
    if (suspect != s->tip)
        return is_open(s, suspect) ? suspect : NO_COMMIT;
    for (struct span rest = span_of(s->range->commits.items[suspect].parents), hash;
         span_next_word(&rest, &hash);)
        if (is_open(s, search_index(s, hash)))
            return search_index(s, hash);
    return NO_COMMIT;
}

size_t search_count_left(const struct commit_search *s)
{
    size_t count = 0;
    for (size_t i = 0; i < s->range->commits.count; i++)
        count += s->commits[i].is_left;
    return count;
}

size_t search_halve(struct commit_search *s)
{
    size_t left = search_count_left(s), best = NO_COMMIT, most = 0, open = 0;
    for (size_t i = 0; i < s->range->commits.count; i++) {
        if (!is_open(s, i) || open++ % (left / MOST_WEIGHED + 1))
            continue;
        size_t behind = reach(s, i), settled = behind < left - behind ? behind : left - behind;
        best = best == NO_COMMIT || settled > most ? i : best;
        most = settled > most ? settled : most;
    }
    return best;
}

void search_learn(struct commit_search *s, size_t commit, enum finding_in_commit outcome)
{
    s->commits[commit].is_tried = true;
    if (outcome == COMMIT_SKIPPED)
        return;
    reach(s, commit);
    for (size_t i = 0; i < s->range->commits.count; i++)
        s->commits[i].is_left &= s->commits[i].is_reached == (outcome == COMMIT_BAD);
    s->tip = outcome == COMMIT_BAD ? commit : s->tip;
}
