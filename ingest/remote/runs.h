/* A run's file in a remote: the edit that imported it, and its originals as the warehouse keeps them. */
#ifndef INGEST_REMOTE_RUNS_H
#define INGEST_REMOTE_RUNS_H

#include "schema/remote/remote.h"

/* Writes those that the remote lacks. A run whose original is missing or damaged is skipped. */
bool runs_send(struct remote *r, int64_t *count, struct error *err);

/* Reads the files whose paths a query gives, and stores their runs, many in a transaction. */
bool runs_receive(struct remote *r, const char *sql, int64_t *added, struct error *err);

#endif
