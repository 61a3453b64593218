/* A git repository of a made-up Python program, in the test's directory, and profiles of it. */
#ifndef TESTS_SUPPORT_REPOSITORY_H
#define TESTS_SUPPORT_REPOSITORY_H

#include "tests/support/nights.h"

#define REPO "--repo", path_of(w, "repo")

/* Runs git there, and gives its output without the last line feed. */
#define git(w, ...) run_git(w, (const char *const[]){__VA_ARGS__, NULL})
const char *run_git(struct world *w, const char *const *words);

/* These give the new commit's hash. The program has app/main.py with `main` and `serve`; app/text.py with a
 * constant LIMIT, `parse`, which uses it, and `join`; and tools/text.py with another `parse`. */
const char *start_repository(struct world *w);
const char *commit_all(struct world *w, const char *subject);
const char *commit_edit(struct world *w, const char *file, const char *old, const char *new,
                        const char *subject);

/* A few commits that change other code, some in app/text.py unless that is gone. */
void commit_decoys(struct world *w);

/* A line for write_night's `extra`. */
#define PARSE_COSTS(count)                                                                                   \
    "main (/ci/app/main.py:2);serve (/ci/app/main.py:5);parse (/ci/app/text.py:4) " count "\n"

/* Imports six nights of the commit `good` with the lines `before`, and one of HEAD with `after`. Gives the
 * one finding's id. */
const char *add_regression(struct world *w, const char *good, const char *before, const char *after);

#endif
