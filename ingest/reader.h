/* A format's reader: one file in ingest/formats/, and one line in ingest/registry.c. */
#ifndef INGEST_READER_H
#define INGEST_READER_H

#include "ingest/builder.h"
#include "ingest/input/converter.h"

/* The highest bid wins. A file found in a directory is skipped below BID_LIKELY. */
enum { BID_NONE = 0, BID_POSSIBLE = 10, BID_LIKELY = 50, BID_CERTAIN = 100 };

struct reader {
    const char *name; /* for --from, and runs.format */
    /* Sees the first megabyte, cut anywhere. */
    int (*bid)(struct span head);
    /* Called for each of a run's files. The caller finishes the input afterwards. */
    bool (*read)(struct input *in, struct builder *out, struct error *err);
    /* May be NULL. Called once after the last file, for a format whose files make sense only together. */
    bool (*finish)(struct builder *out, struct error *err);
    /* May be NULL. A file that gets a bid goes through this program, and `read` is given what that prints. */
    const struct converter *converter;
};

/* Ends with NULL. */
extern const struct reader *const readers[];

/* The reader that bids highest, with its bid; or NULL. */
const struct reader *reader_highest(struct span head, int *bid);

/* The reader that bids highest and at least `least_bid`, or NULL. */
const struct reader *reader_recognise(struct span head, int least_bid);

/* NULL with an error that lists the names. */
const struct reader *reader_named(const char *name, struct error *err);

/* What a reader keeps from one file of a run to the next. The builder calls `release` when it is freed. */
struct reader_state {
    void *data;
    void (*release)(void *data);
};

struct reader_state *builder_reader_state(struct builder *b);

#endif
