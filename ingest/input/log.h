/* The lines of a program's output as a terminal shows them, from what a terminal's recorder or a CI job
 * keeps: with no colour codes, nothing that was written over, and no time before each. */
#ifndef INGEST_INPUT_LOG_H
#define INGEST_INPUT_LOG_H

#include "ingest/input/input.h"
#include "schema/support/buffer.h"

/* A part of the line, or a copy in `scratch`, which the caller checks and frees. */
struct span log_clean(struct span line, struct buffer *scratch);

/* Gives `take` each clean line, and puts the place in its error. `is_ended` is as input_line_ended. */
bool log_read(struct input *in,
              bool (*take)(void *context, struct span line, bool is_ended, struct error *err), void *context,
              struct error *err);

/* For bids: whether a line that contains `mark` passes the test once it is clean. */
bool log_has(struct span head, const char *mark, bool (*passes)(struct span line));

#endif
