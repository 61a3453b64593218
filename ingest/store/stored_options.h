/* The options that a run was read with, from the JSON that is stored with it. */
#ifndef INGEST_STORE_STORED_OPTIONS_H
#define INGEST_STORE_STORED_OPTIONS_H

#include "ingest/read.h"
#include "schema/sql.h"

/* All zeros before it is loaded. */
struct stored_options {
    struct read_options options;
    ARRAY(const char *) renames;
    struct arena arena;
};

/* Free them after a failure too. */
bool stored_options_load(struct stored_options *out, sqlite3 *db, struct value json, struct error *err);
bool stored_options_of_run(struct stored_options *out, sqlite3 *db, int64_t run, struct error *err);
void stored_options_free(struct stored_options *options);

#endif
