/* The files below a directory that other people write too. No link in it is followed, so nothing there can
 * lead a reader or a writer out of it. `shown` is what an error calls the file. */
#ifndef SCHEMA_OBJECTS_DIRECTORY_H
#define SCHEMA_OBJECTS_DIRECTORY_H

#include "schema/support/buffer.h"

/* With any parents that are missing. */
bool directory_make(const char *root, struct error *err);

/* Adds the path from `root` of everything but directories, each with a NUL after it. A root that is missing
 * has nothing. */
bool directory_list(const char *root, struct buffer *out, struct error *err);

/* False only if it is sure that there is no such name. */
bool directory_has(const char *root, const char *name);

bool directory_read(const char *root, const char *path, const char *shown, struct buffer *out,
                    struct error *err);

/* Writes under a name with a dot before it, and then renames. A durable file is synced first. */
bool directory_write(const char *root, const char *path, const char *shown, struct span bytes,
                     bool is_durable, struct error *err);

#endif
