/* Everything under a directory, depth first and in order of name. Names that start with a dot are left out.
 */
#ifndef SCHEMA_SUPPORT_WALK_H
#define SCHEMA_SUPPORT_WALK_H

#include "schema/support/error.h"

#include <stddef.h>

struct walk_entry {
    const char *path; /* starts with the root; lasts until the visit returns */
    size_t depth;     /* 0 for the root */
    int failure;      /* the error number, if it cannot be looked at or listed */
    bool is_file;     /* a regular one */
};

struct walk {
    const char *root;   /* may be a link in any case */
    bool follows_links; /* but not one that leads back to a directory above it */
    /* Gets all but the directories that can be listed. False ends the walk, which then fails. */
    bool (*visit)(void *context, const struct walk_entry *entry, struct error *err);
    void *context;
};

bool walk_directory(const struct walk *walk, struct error *err);

#endif
