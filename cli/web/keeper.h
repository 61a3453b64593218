/* Keeps the inbox of all benchmarks, since judging them takes seconds. A thread judges them when the server
 * starts, and again whenever the warehouse has changed. */
#ifndef CLI_WEB_KEEPER_H
#define CLI_WEB_KEEPER_H

#include "cli/web/lease.h"
#include "query/series/decisions.h"
#include "query/series/inbox/inbox.h"

bool keeper_start(struct server *server, struct error *err);

/* The server must be stopping, and no visit be left. */
void keeper_stop(struct server *server);

/* These wait for as long as the caller's lease holds, which must have no lock meanwhile. */

/* The inbox is of the warehouse as it is when this is called, or later. */
bool keeper_report(struct lease *caller, const struct inbox_request *request, struct table *out,
                   struct error *err);

/* Records a decision on a FINDING of those series. Only its benchmark is then judged again. */
bool keeper_decide(struct lease *caller, const struct series_request *request, const char *finding,
                   const struct decision *decision, struct error *err);

#endif
