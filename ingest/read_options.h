/* The options that decide how a file is read. They are stored with the run, for `reimport`. */
#ifndef INGEST_READ_OPTIONS_H
#define INGEST_READ_OPTIONS_H

#include "schema/support/arena.h"
#include "schema/support/buffer.h"

/* All zeros is the default. The texts belong to the caller, and are NULL unless given. */
struct read_options {
    const char *from;           /* the reader's name */
    const char *encoding;       /* iconv's name for it */
    const char *value;          /* NAME[:UNIT]: what a folded file's numbers are */
    const char *decimal;        /* "point" or "comma", for numbers in CSV */
    const char *better;         /* "higher" or "lower", each perhaps after METRIC=, with commas between */
    const char *const *renames; /* each REGEX=TEXT */
    size_t rename_count;
    bool strict, merge_threads;
};

/* As a JSON object. */
void read_options_write(struct buffer *out, const struct read_options *options);

#endif
