/* The files that a run was imported from, byte for byte. Each is checked against its size and checksum. */
#ifndef INGEST_STORE_ORIGINAL_H
#define INGEST_STORE_ORIGINAL_H

#include "schema/sql.h"

#include <stdio.h>

/* How many files the run has kept: 0 after --no-source, several after --combine. Parts count from 1. */
bool original_count(sqlite3 *db, int64_t run, int64_t *count, struct error *err);

/* The file's base name, in the arena. */
bool original_name(sqlite3 *db, int64_t run, int64_t part, struct arena *arena, const char **name,
                   struct error *err);

/* Writes the file as it is unpacked, so damage shows only after some has been written. The caller checks the
 * stream for write errors. */
bool original_write(sqlite3 *db, int64_t run, int64_t part, FILE *out, struct error *err);

/* Adds the whole file to the buffer. */
bool original_load(sqlite3 *db, int64_t run, int64_t part, struct buffer *out, struct error *err);

/* Whether the file is missing or damaged. False only if that could not be found out. */
bool original_check(sqlite3 *db, int64_t run, int64_t part, bool *is_bad, struct error *err);

/* Adds to the buffer the file of that size which packed bytes stand for, unless they are bad. False only if
 * memory runs out. */
bool original_unpack(struct span packed, int64_t size, struct buffer *out, bool *is_bad, struct error *err);

#endif
