/* A temporary clone in which a user's command builds and measures one commit after another. It borrows the
 * objects of the user's repository, which does not even get a record of it. */
#ifndef CLI_BISECT_WORKPLACE_H
#define CLI_BISECT_WORKPLACE_H

#include "query/source/repo.h"

#include <signal.h>

struct workplace {
    const char *top, *tree, *directory,
        *output;        /* `directory` is within the tree as --repo is within its own */
    const char *commit; /* the one that is checked out, or NULL */
    sigset_t signals_before;
    bool has_blocked;
    struct arena arena;
};

/* From here until workplace_close, the signals that end a program wait, so that it can clean up first. Close
 * it after a failure too. */
bool workplace_open(struct workplace *place, const struct repo *repo, struct error *err);
void workplace_close(struct workplace *place);

bool workplace_is_interrupted(void);

/* Removes all that git does not know of, unless the commit is there already. */
bool workplace_check_out(struct workplace *place, const char *commit, struct error *err);

/* Succeeds if the command does, within `seconds` unless that is 0, and has written `output`. */
bool workplace_run(struct workplace *place, const char *const *command, double seconds, struct error *err);

#endif
