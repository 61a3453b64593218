/* Checks that a warehouse is sound, in time that grows with its size and not with the depth of its stacks. */
#ifndef SCHEMA_VERIFY_VERIFY_H
#define SCHEMA_VERIFY_VERIFY_H

#include "schema/sql.h"
#include "schema/support/array.h"

struct problem {
    int64_t run;       /* 0 for what runs share */
    const char *check; /* file, references, tree, runs, costs or originals */
    const char *text;
    int64_t count; /* how many rows have it */
};

/* Set the first three, and leave the rest zero. The caller holds a transaction. */
struct verification {
    sqlite3 *db;
    const char *runs;      /* a JSON array of the ids of those to check; NULL for all */
    struct buffer *script; /* may be NULL */
    ARRAY(struct problem) problems;
    bool is_unreadable; /* The file itself is damaged, so no further check means anything. */
    struct arena arena;
};

/* Everything but the originals. False only if the checks could not be made. */
bool verify_tables(struct verification *v, struct error *err);

/* Copies the texts. A problem with a count of 0 is none. */
bool verification_add(struct verification *v, struct problem problem, struct error *err);

void verification_free(struct verification *v);

#endif
