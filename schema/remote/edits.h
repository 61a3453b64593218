/* The small files of a remote: edits, and on the way in also the notes on findings. */
#ifndef SCHEMA_REMOTE_EDITS_H
#define SCHEMA_REMOTE_EDITS_H

#include "schema/remote/remote.h"

/* A query for the header :header of an edit of a run, as a row of run_edits. It has none if that is
 * unsound. */
extern const char check_run_edit_sql[];

bool edits_send(struct remote *r, int64_t *count, struct error *err);

/* Reads those that are new here, and then takes them in one transaction, in which it removes what they say
 * is removed. */
bool edits_receive(struct remote *r, int64_t *count, int64_t *removed, struct error *err);

#endif
