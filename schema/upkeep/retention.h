/* Which runs a rule of retention lets go. */
#ifndef SCHEMA_UPKEEP_RETENTION_H
#define SCHEMA_UPKEEP_RETENTION_H

#include "schema/support/timestamp.h"

/* A query for the ids of those runs. Its text names its parameters. */
extern const char retention_sql[];

/* The time that an age such as "90d" or "6 months" reaches back to from `now`, or else the date that the text
 * is. */
bool retention_cutoff(struct span text, int64_t now, char cutoff[static TIMESTAMP_SIZE], struct error *err);

#endif
