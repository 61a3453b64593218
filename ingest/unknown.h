/* Says what a file is, when it is no profile that can be read. */
#ifndef INGEST_UNKNOWN_H
#define INGEST_UNKNOWN_H

#include "ingest/input/input.h"

/* Fails for a file that is surely something else, such as an archive. For when no bid is likely. */
bool check_not_foreign(struct input *in, struct error *err);

/* For a file on which no reader bids. It may use the input up. */
bool fail_unknown(struct input *in, struct error *err);

#endif
