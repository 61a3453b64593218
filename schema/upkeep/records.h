/* The rows of kept_findings on their way between warehouses. */
#ifndef SCHEMA_UPKEEP_RECORDS_H
#define SCHEMA_UPKEEP_RECORDS_H

#include "schema/sql.h"

/* Adds the row's columns from `first` on, as a JSON object. Unlike SQLite's, it keeps every digit. */
void record_write(struct buffer *out, sqlite3_stmt *row, int first);

/* These two need edit_views_open. The first adds such an object to offered_records, if it is sound. The
 * second puts all those on record that are newer than what is, within the caller's transaction. */
bool record_offer(sqlite3 *db, struct span record, bool *is_sound, struct error *err);
bool records_take(sqlite3 *db, struct error *err);

#endif
