/* The runs of an import that share a transaction. Writing a small run's scattered pages to the disk takes
 * longer than inserting it, and its neighbours change the same pages. What is said of a run waits until it is
 * durable. */
#ifndef CLI_IMPORT_GROUP_H
#define CLI_IMPORT_GROUP_H

#include "cli/import/jobs.h"

/* All zeros but `call` has none. */
struct group {
    struct call *call;
    struct known_rows known;
    bool keeps_known; /* It pays only if another run follows. */
    size_t runs, added, rows;
    struct buffer news; /* a text for each run, each with its NUL */
    int64_t all_added, all_repeated;
};

/* Opens the transaction if need be. After a failure only group_free may follow. */
bool group_store(struct group *group, const struct job *job, const struct profile *profile, int64_t *run,
                 struct error *err);

/* Whether other writers and readers have waited long enough. */
bool group_is_full(const struct group *group);

/* Commits what there is, and tells of it. */
bool group_commit(struct group *group, struct error *err);

/* Undoes what is not committed. */
void group_free(struct group *group);

#endif
