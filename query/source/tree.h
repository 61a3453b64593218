/* The source files of one commit, or of a directory as it is now, by the paths that a profile has for them.
 * Those are a build's or a module's, or bare names, so they are matched by their ends. */
#ifndef QUERY_SOURCE_TREE_H
#define QUERY_SOURCE_TREE_H

#include "query/source/parts.h"
#include "query/source/repo.h"
#include "schema/support/map.h"

struct source_file {
    const char *path; /* within the tree */
    const struct language *language;
    struct buffer text;
    ARRAY(struct span) lines;
    struct source_parts parts;
};

struct tree_entry {
    struct span path, id;
    uint32_t namesake;        /* 1 + another entry with the same base name, or 0 */
    struct source_file *file; /* once it has been read */
};

/* All zeros is a tree with no files. */
struct source_tree {
    const struct repo *repo; /* NULL for a directory */
    const char *commit, *directory;
    struct interner *names; /* of the parts */
    struct buffer listing;
    ARRAY(struct tree_entry) entries;
    struct map by_name; /* from a hash of the base name; for a directory, of the path that was asked for */
    struct arena arena;
};

/* The repository and `names` must outlive the tree. Free it after a failure too. */
bool tree_open_commit(struct source_tree *tree, struct repo *repo, const char *commit, struct interner *names,
                      struct error *err);

/* Where `directory` lacks a file, or is NULL, the profile's own path is tried. */
void tree_open_directory(struct source_tree *tree, const char *directory, struct interner *names);

/* Succeeds with NULL if there is no such file. `key` is a function in it, which decides among namesakes. */
bool tree_find(struct source_tree *tree, struct span path, struct span key, const struct source_file **out,
               struct error *err);
void tree_free(struct source_tree *tree);

/* Trimmed, and empty if there is no such line. */
struct span source_line(const struct source_file *file, int64_t line);

/* As much of a line as a report shows. */
struct span source_excerpt(struct span line);

/* The definition of a profile's function: of those with its name the nearest to the line, which may be 0; or
 * else the one that holds the line. May be NULL. */
const struct source_part *source_definition(const struct source_tree *tree, const struct source_file *file,
                                            struct span key, int64_t line);

#endif
