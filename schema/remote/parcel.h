/* What every file of a remote is: a line with a checksum of the rest, a line of JSON, and any bytes. */
#ifndef SCHEMA_REMOTE_PARCEL_H
#define SCHEMA_REMOTE_PARCEL_H

#include "schema/sql.h"

struct parcel {
    struct span header, payload;
};

/* Adds the file's bytes to `out`. */
void parcel_wrap(struct buffer *out, struct parcel parcel);

/* The header is then a JSON object in which every text is clean. The error has no place. */
bool parcel_unwrap(sqlite3 *db, struct span file, struct parcel *out, struct error *err);

#define PARCEL_HINT                                                                                          \
    "it was skipped; delete it from the remote, and 'profdb push' from a warehouse that has what it held"

#endif
