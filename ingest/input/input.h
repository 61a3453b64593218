/* What a reader reads: decoded bytes with no byte order mark, as lines, in blocks, or whole. Past the first
 * block, a second thread decodes ahead of the reader. */
#ifndef INGEST_INPUT_INPUT_H
#define INGEST_INPUT_INPUT_H

#include "ingest/input/decoder.h"

struct input;

/* The arguments are those of decoder_open. */
struct input *input_open(struct origin origin, const char *encoding, bool keep, struct error *err);

/* The first megabyte, cut anywhere. Valid until something else is read. */
struct span input_head(const struct input *in);

/* The next line without its ending, or the next block of any size; valid until the next call. The two can be
 * mixed. False at the end and on a failure, which input_finish tells apart. */
bool input_line(struct input *in, struct span *line);
bool input_block(struct input *in, struct span *block);

/* The next `size` bytes, or fewer at the end; valid until the next call. Memory is set aside in proportion to
 * the bytes that are there. False on a failure. */
bool input_bytes(struct input *in, uint64_t size, struct span *bytes, struct error *err);

/* For a reader whose lines are so short that finding their ends first would double its work: the whole lines
 * that are at hand, each with its LF, which may be none. Looking takes nothing; input_pass takes `line_count`
 * of them, which fill `size` bytes. */
struct span input_lines_ahead(const struct input *in);
void input_pass(struct input *in, size_t size, int64_t line_count);

/* Whether the last line had an ending. In most formats, one without was cut off. */
bool input_line_ended(const struct input *in);

/* All that is left, valid until the input is closed. */
bool input_all(struct input *in, struct span *all, struct error *err);

/* The file, with the number of the last line read if there is one. */
struct where input_where(const struct input *in);

/* Makes the input end at once, as if it had failed with `why`. */
void input_stop(struct input *in, const struct error *why);

/* Whether the input has failed, and why. That explains any fault that its reader found afterwards. */
bool input_failed(const struct input *in, struct error *err);

/* Passes over what is left, and reports any failure. */
bool input_finish(struct input *in, struct error *err);

/* Ends the second thread, so that the descriptor can be closed before the end has been read. */
void input_abandon(struct input *in);

/* For an input whose original will not be taken: what is read from here on is not packed. */
void input_keep_no_more(struct input *in);

/* Hands over the original, after input_finish. Until then the second thread goes on packing it. */
bool input_take_source(struct input *in, struct source *out, struct error *err);

/* Told, on the reader's thread, how many bytes of the original have been read. */
struct progress {
    void (*tell)(void *context, const char *name, int64_t done);
    void *context;
};

void input_watch(struct input *in, struct progress progress);

void input_close(struct input *in);

#endif
