/* The notes on findings that a warehouse leaves in a remote, for those that pull only the last nights. */
#ifndef QUERY_REMOTE_NOTES_H
#define QUERY_REMOTE_NOTES_H

#include "query/query.h"
#include "schema/remote/remote.h"

/* Judges the series by their stored settings, and writes what the remote's notes do not say yet. */
bool notes_send(struct query *q, struct remote *r, int64_t *count, struct error *err);

#endif
