/* A git repository, which is only ever read: nothing is fetched, and nothing checked out. */
#ifndef QUERY_SOURCE_REPO_H
#define QUERY_SOURCE_REPO_H

#include "schema/support/arena.h"
#include "schema/support/program.h"

#include <stdio.h>

struct repo {
    const char *directory; /* as the user gave it */
    bool is_shallow;
    struct arena arena;
};

/* Free it after a failure too. */
bool repo_open(struct repo *repo, const char *directory, struct error *err);
void repo_free(struct repo *repo);

/* GIT("ls-tree", commit): the words after `git`. */
#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Adds the output to `out`. `status` may be NULL. */
bool git_run(const char *directory, const char *const *words, struct buffer *out, int *status,
             struct error *err);

/* For output that may be too long to keep: `read` gets it as a stream. */
bool git_stream(const char *directory, const char *const *words, struct span input,
                bool (*read)(FILE *stream, void *context, struct error *err), void *context,
                struct error *err);

/* The variables by which git would take another repository for the one that it is in. Ends with NULL. */
extern const char *const git_variables[];

/* The full hash of a commit, which lasts as long as the repository. */
bool repo_commit(struct repo *repo, const char *name, const char **out, struct error *err);

/* For a shallow clone that lacks what is needed. It is false. */
bool repo_fail_shallow(const struct repo *repo, const char *commit, struct error *err);

/* Hands each blob to `take`, in order. `ids` has one to a line. One that is absent, or too large to be
 * source, is empty. */
bool repo_read_blobs(const struct repo *repo, struct span ids,
                     bool (*take)(void *context, size_t index, struct span text), void *context,
                     struct error *err);

enum { LARGEST_SOURCE = 64 << 20 };

#endif
