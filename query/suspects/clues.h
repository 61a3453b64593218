/* The evidence, put in terms of the source: which definitions, lines and names a guilty commit would have
 * touched. Each line's cost goes to the definition that holds the line at that night's own commit, so what
 * the compiler has inlined is told apart again. Every figure is a share of the finding's change. */
#ifndef QUERY_SUSPECTS_CLUES_H
#define QUERY_SUSPECTS_CLUES_H

#include "query/source/tree.h"
#include "query/suspects/evidence.h"
#include "query/suspects/range.h"

/* A definition, or with no name a whole file. With no path it is any of that name. */
struct clue {
    uint32_t path, name;
    double change, heat; /* `heat` is its share of the cost itself, not of the change */
    double as_caller;    /* how much of the change came through its calls */
    bool is_seen[SIDES], calls_more;
};

/* Lines are the same on both nights if they have the same text, in a definition of the same name. */
struct clue_line {
    const char *path;
    int64_t line; /* on the bad night, unless it is gone */
    uint32_t part;
    struct span text;
    double costs[SIDES]; /* as measured */
    double change;
};

/* Set the first three, and leave the rest zero. */
struct clues {
    const struct evidence *evidence;
    struct source_tree *trees; /* of each side */
    const struct range *range;
    ARRAY(struct clue) all;
    ARRAY(struct clue_line) lines;
    struct map by_place, by_text;
    ARRAY(double) mentions; /* by name: how much of the change lies in code that uses it */
    double in_libraries;    /* how much lies outside the repository */
    bool have_calls_changed;
};

bool clues_find(struct clues *clues, struct error *err);
void clues_free(struct clues *clues);

/* These give NULL if there is none. */
const struct clue *clue_at(const struct clues *clues, uint32_t path, uint32_t name);
const struct clue_line *clue_line_of(const struct clues *clues, uint32_t part, uint64_t text);

static inline double clue_mention(const struct clues *clues, uint32_t name)
{
    return name < clues->mentions.count ? clues->mentions.items[name] : 0;
}

#endif
