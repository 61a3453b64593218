/* Parses one run's files on another thread, while the run before it is written. */
#ifndef CLI_IMPORT_READ_AHEAD_H
#define CLI_IMPORT_READ_AHEAD_H

#include "ingest/read.h"

#include <pthread.h>

struct read_ahead {
    bool has_started;
    pthread_t thread;
    struct read_request request;
    bool ok;
    struct profile *profile;
    struct error error;
};

/* Starts only for small regular files, which bounds the memory and the wait, and needs no progress bar. */
void read_ahead_start(struct read_ahead *ahead, const struct read_request *request, const char *warehouse);

/* Waits for what has started, and gives what profile_read gave. */
bool read_ahead_finish(struct read_ahead *ahead, struct profile **out, struct error *err);

#endif
