/* What push and pull share: an open remote that shows its progress and says what it skips. */
#ifndef CLI_UPKEEP_TRANSFER_H
#define CLI_UPKEEP_TRANSFER_H

#include "cli/call.h"
#include "cli/progress.h"
#include "query/table/figures.h"
#include "schema/remote/remote.h"

/* It must not move. */
struct transfer {
    struct call *call;
    struct remote remote;
    struct progress_bar bar;
};

/* Opens the call's REMOTE, for its --benchmark. End it after a failure too. */
bool transfer_start(struct transfer *out, struct call *call, bool may_create, struct error *err);

/* Anything that was skipped makes the exit status 2. */
void transfer_end(struct transfer *t);

/* ", 3 skipped", or nothing for none. */
struct figure transfer_aside(int64_t count, const char *what);

#define REMOTE_HELP                                                                                          \
    "REMOTE is a directory, or NAME:PATH for anything that the rclone program reaches, such as S3, GCS, "    \
    "Azure or SFTP."

#endif
