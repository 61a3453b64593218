/* Parses the next runs' files on other threads, while the run before them is written. */
#ifndef CLI_IMPORT_READ_AHEAD_H
#define CLI_IMPORT_READ_AHEAD_H

#include "ingest/read.h"

#include <pthread.h>

enum { READ_AHEAD_RUNS = 4 };

struct early_read {
    pthread_t thread;
    struct read_request request;
    int64_t bytes;
    pthread_mutex_t lock; /* for `has_ended` */
    pthread_cond_t ending;
    bool has_ended, ok;
    struct profile *profile;
    struct error error;
};

/* A queue. All zeros is empty. */
struct read_ahead {
    struct early_read reads[READ_AHEAD_RUNS];
    size_t first, count;
    int64_t bytes;
};

/* False if it does not start. It does only for regular files that are small together, which bounds the memory
 * and needs no progress bar. */
bool read_ahead_start(struct read_ahead *ahead, const struct read_request *request, const char *warehouse);

/* Whether one has started, and the first ends within a second. A small file can take long, as with perf.data.
 */
bool read_ahead_is_near(struct read_ahead *ahead);

/* Waits for the first that has started, and gives what profile_read gave. */
bool read_ahead_finish(struct read_ahead *ahead, struct profile **out, struct error *err);

/* Waits for all, and drops them. */
void read_ahead_drop(struct read_ahead *ahead);

#endif
