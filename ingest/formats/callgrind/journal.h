/* The cost lines of a run, packed into a few bytes each. They are held until the last file ends, because only
 * then is it known what each name stands for, and whether the blocks form a tree. They come back
 * last first. */
#ifndef INGEST_FORMATS_CALLGRIND_JOURNAL_H
#define INGEST_FORMATS_CALLGRIND_JOURNAL_H

#include "schema/support/buffer.h"
#include "schema/support/limits.h"

/* The rows that follow one `fn=` line. */
struct block {
    uint32_t symbol, part;
    size_t row_count;
};

/* The self cost of a source line, or the inclusive cost of the calls made from it. */
struct row {
    uint32_t callee; /* a symbol; 0 for a self cost */
    uint32_t file, line;
    int64_t calls;
    size_t cost_count; /* The columns after these are 0. */
    int64_t costs[LIMIT_METRICS];
};

/* A block is added after its rows. */
void journal_add_row(struct buffer *journal, const struct row *row);
void journal_add_block(struct buffer *journal, struct block block);

/* These take from the end of `rest`: a block, then each of its rows. False if no block is left. */
bool journal_take_block(struct span *rest, struct block *block);
void journal_take_row(struct span *rest, struct row *row);

#endif
