/* A place for files that are written once and never change: a directory, or whatever rclone reaches. Paths
 * within it have slashes between their parts, and none of those starts with a dot. */
#ifndef SCHEMA_OBJECTS_OBJECTS_H
#define SCHEMA_OBJECTS_OBJECTS_H

#include "schema/support/buffer.h"

/* What the place is for. It holds a file of the name "profdb-NAME" with the layout's version. */
struct objects_kind {
    const char *name;
    int version;
    const char *if_absent; /* the remedy, should there be none */
};

struct objects {
    const char *address; /* as the user gave it */
    bool uses_rclone;
    char marker[32];
    struct buffer stage; /* rclone's files pass through this temporary directory */
    size_t staged_files, staged_bytes;
    struct buffer shown;
};

/* Whether it is NAME:PATH, with the colon before any slash. */
bool objects_need_rclone(const char *address);

/* With `may_create`, a place that is missing or empty becomes one of that kind. Close it after a failure
 * too. */
bool objects_open(struct objects *out, const char *address, const struct objects_kind *kind, bool may_create,
                  struct error *err);

/* Adds the path of each file under a folder, with a NUL after it. "" is the whole place, less the file that
 * marks it. A folder that is not there has no files. */
bool objects_list(struct objects *o, const char *folder, struct buffer *out, struct error *err);

/* Makes some files ready to be read, in the place of the last ones. `paths` has a line for each. */
bool objects_fetch(struct objects *o, struct span paths, struct error *err);
bool objects_read(struct objects *o, const char *path, struct buffer *out, struct error *err);

/* Nobody sees a file before it is whole, and it is sure to be there only after objects_flush. Nothing may be
 * fetched in between. A file that is there already must mean the same, since either may stay. */
bool objects_write(struct objects *o, const char *path, struct span bytes, struct error *err);
bool objects_flush(struct objects *o, struct error *err);

/* A file's place, for a message. It is valid until the next call. */
struct where objects_where(struct objects *o, const char *path);

void objects_close(struct objects *o);

#endif
