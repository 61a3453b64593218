/* Running another program: git, rclone, duckdb, perf, dot. It gets a list of arguments, and never a shell. */
#ifndef SCHEMA_SUPPORT_PROGRAM_H
#define SCHEMA_SUPPORT_PROGRAM_H

#include "schema/support/buffer.h"

#include <sys/types.h>

struct program_call {
    const char *const *words;     /* the program, looked for on PATH, and its arguments; ends with NULL */
    const char *const *variables; /* NAME=VALUE sets one, and NAME alone removes it; NULL or ends with NULL */
    const char *directory;        /* where it runs; NULL for here */
    struct span input;            /* its standard input */
    const char *if_missing;       /* the remedy, should it not start */
    const char *if_failed;        /* the remedy, should it end with a status other than 0 */
};

/* A program that has started. */
struct program {
    const struct program_call *call;
    pid_t id;
    int output;   /* a pipe from its standard output */
    int messages; /* a file that takes its standard error, so that it never waits for us to read that */
    int status;   /* once it has ended: its exit status, 128 plus a signal's number, or -1 if it never ran */
};

/* The call must outlive the program. After success, read `output` and then call program_finish. */
bool program_start(const struct program_call *call, struct program *out, struct error *err);

/* Closes the pipe and waits. Fails unless the status is 0, with the end of its messages in the error. */
bool program_finish(struct program *program, struct error *err);

/* Both, with all its output added to `out`. `status` may be NULL. */
bool program_run(const struct program_call *call, struct buffer *out, int *status, struct error *err);

/* For a user's command, which may hang or leave children behind. */
struct program_limits {
    double seconds;            /* 0 for no limit */
    bool (*should_stop)(void); /* asked many times a second; may be NULL */
};

/* Runs it in a process group of its own, which is killed when it ends or passes a limit. Its output counts
 * among its messages. */
bool program_supervise(const struct program_call *call, struct program_limits limits, int *status,
                       struct error *err);

#endif
