/* The bytes of a file, decompressed and converted to UTF-8. The original is hashed and packed on the way. */
#ifndef INGEST_INPUT_DECODER_H
#define INGEST_INPUT_DECODER_H

#include "schema/support/buffer.h"

/* How much is decoded at a time. The fuzzer's build has small blocks, which are quick to set up, and which
 * its inputs can cross. */
#ifndef INPUT_BLOCK_BYTES
#define INPUT_BLOCK_BYTES (1 << 20)
#endif

enum { CHECKSUM_SIZE = 16 };

/* An imported file, as the warehouse keeps it. */
struct source {
    char *name; /* its base name */
    int64_t size;
    char checksum[CHECKSUM_SIZE]; /* XXH3-128 */
    bool is_packed;               /* whether `data` is zstd of the file, or the file itself */
    struct buffer data;
};

void source_checksum(struct span bytes, char checksum[static CHECKSUM_SIZE]);
void source_free(struct source *source);

/* Where the bytes come from: the descriptor, which the caller closes, or else memory. */
struct origin {
    const char *name; /* for messages */
    int fd;           /* -1 for `bytes` */
    struct span bytes;
    const char *source_name; /* that the original is kept under, if it is not `name` */
};

struct decoder;

/* `encoding` may be NULL. Without `keep`, the source gets its size and checksum but no data. */
struct decoder *decoder_open(struct origin origin, const char *encoding, bool keep, struct error *err);

/* Gives fewer than `room` bytes only at the end. */
bool decoder_read(struct decoder *decoder, char *out, size_t room, size_t *size, struct error *err);

/* How many bytes of the original have been read. */
int64_t decoder_done(const struct decoder *decoder);

/* Packs a little of the original, for a caller with time to spare. False if nothing waits to be packed. */
bool decoder_catch_up(struct decoder *decoder);

/* These two alone may be called from another thread. The first ends the bytes early, also within a read.
 * After the second, the source is of no use. */
void decoder_abandon(struct decoder *decoder);
void decoder_keep_no_more(struct decoder *decoder);

/* Hands over the source, once everything has been read. */
bool decoder_take_source(struct decoder *decoder, struct source *out, struct error *err);

void decoder_close(struct decoder *decoder);

#endif
