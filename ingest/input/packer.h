/* Packs an original file with zstd. That can be slower than parsing it, so bytes wait in a backlog until
 * there is time for them. Functions are false when memory runs out. */
#ifndef INGEST_INPUT_PACKER_H
#define INGEST_INPUT_PACKER_H

#include "schema/support/buffer.h"

struct packer;

/* The packed bytes are added to `out`. A small file is worth a slower level. NULL when memory runs out. */
struct packer *packer_new(struct buffer *out, bool is_small);

/* Copies the bytes. It packs only if the backlog is full. */
bool packer_add(struct packer *packer, struct span bytes);

/* Packs a little of the backlog. False if there is none left to pack; a failure shows in the next call of
 * another function. */
bool packer_catch_up(struct packer *packer);

bool packer_finish(struct packer *packer);
void packer_free(struct packer *packer);

#endif
