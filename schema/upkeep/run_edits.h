/* Adding to run_edits and acting on it, within the caller's transaction. */
#ifndef SCHEMA_UPKEEP_RUN_EDITS_H
#define SCHEMA_UPKEEP_RUN_EDITS_H

#include "schema/kept.h"

/* With no parameters, it adds the import of every run. */
extern const char add_imports_sql[];

/* For a run that has just been stored. If it has been here before, it gets back what was said about it. */
bool run_edits_add_import(struct kept_statements *kept, int64_t run, struct error *err);

/* An edit for each of the runs, a JSON array of ids. The caller makes the change itself. Texts must be
 * clean. */
bool run_edits_add(sqlite3 *db, const char *runs, const char *kind, struct span key, struct value value,
                   struct error *err);

/* Defines the temporary views and tables of edit_views.sql. */
bool edit_views_open(sqlite3 *db, struct error *err);

/* Gives the runs in edited_runs what their edits say, and empties that table. It removes no run. */
bool run_edits_settle(sqlite3 *db, struct error *err);

#endif
