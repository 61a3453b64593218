/* The commits after one up to another, and the lines that each changed. */
#ifndef QUERY_SUSPECTS_RANGE_H
#define QUERY_SUSPECTS_RANGE_H

#include "query/source/parts.h"
#include "query/source/repo.h"

/* A line of code that was added or removed. The last three are set once its file has been outlined. */
struct edited_line {
    uint64_t text; /* line_hash */
    uint32_t number;
    bool is_added;
    enum part_kind kind;
    uint32_t part; /* the name of the definition that holds it, or 0 */
    uint32_t type; /* that of the type which it is a field of, or 0 */
};

struct edited_file {
    uint32_t path; /* in `names` */
    const struct language *language;
    struct span blobs[2]; /* the ids before and after */
    size_t first, end;    /* its lines; none unless it is source */
    bool is_outlined;
};

struct range_commit {
    const char *hash, *parents, *author, *date, *subject;
    size_t first, end; /* its files; for a merge, against its first parent */
};

/* Set `names`, and leave the rest zero. */
struct range {
    struct interner *names;
    const char *from, *to;
    ARRAY(struct range_commit) commits; /* each before its parents */
    ARRAY(struct edited_file) files;
    ARRAY(struct edited_line) lines;
    ARRAY(uint32_t) renamed; /* by path: what it was last called, or 0 */
    bool is_straight;        /* `to` descends from `from`. */
    struct arena arena;
};

enum { MOST_COMMITS = 20000 };

/* Both are full hashes. Without `with_edits` it has only the commits. Free it after a failure too. */
bool range_read(struct range *range, const struct repo *repo, const char *from, const char *to,
                bool with_edits, struct error *err);

/* The part of that which parses what `git log` prints. `context` is the range, with its `from` set. */
bool range_take_log(FILE *stream, void *context, struct error *err);

/* Finds the definitions that were edited in the files of that language, or in all if it is NULL. */
bool range_outline(struct range *range, const struct repo *repo, const struct language *language,
                   struct error *err);

/* Frees all but `names`. */
void range_clear(struct range *range);

/* The path under which a file is known through all its renames. */
static inline uint32_t range_path(const struct range *range, uint32_t path)
{
    return path < range->renamed.count && range->renamed.items[path] ? range->renamed.items[path] : path;
}

/* Blanks count for nothing in it. */
uint64_t line_hash(struct span line);

#endif
