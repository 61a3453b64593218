/* Numbers are written seven bits to a byte, lowest first. Every byte but a number's first has its high bit
 * set, so that they can be read backwards. */
#include "ingest/formats/callgrind/journal.h"

enum { NUMBER_BYTES = 10, ROW_NUMBERS = 5, BLOCK_NUMBERS = 3 };

static void put(struct buffer *journal, uint64_t number)
{
    char *end = journal->data + journal->size;
    *end++ = (char)(number & 0x7f);
    while (number >>= 7)
        *end++ = (char)(number | 0x80);
    journal->size = (size_t)(end - journal->data);
}

static uint64_t take(struct span *rest)
{
    uint64_t number = 0;
    for (unsigned byte = 0x80; byte & 0x80;) {
        byte = (unsigned char)rest->data[--rest->size];
        number = number << 7 | (byte & 0x7f);
    }
    return number;
}

void journal_add_row(struct buffer *journal, const struct row *row)
{
    if (!buffer_reserve(journal, (row->cost_count + ROW_NUMBERS) * NUMBER_BYTES))
        return;
    for (size_t i = 0; i < row->cost_count; i++)
        put(journal, (uint64_t)row->costs[i]);
    put(journal, row->cost_count);
    put(journal, row->line);
    put(journal, row->file);
    if (row->callee)
        put(journal, (uint64_t)row->calls);
    put(journal, row->callee);
}

void journal_take_row(struct span *rest, struct row *row)
{
    row->callee = (uint32_t)take(rest);
    row->calls = row->callee ? (int64_t)take(rest) : 0;
    row->file = (uint32_t)take(rest);
    row->line = (uint32_t)take(rest);
    row->cost_count = take(rest);
    for (size_t i = row->cost_count; i-- > 0;)
        row->costs[i] = (int64_t)take(rest);
}

void journal_add_block(struct buffer *journal, struct block block)
{
    if (!buffer_reserve(journal, (size_t)BLOCK_NUMBERS * NUMBER_BYTES))
        return;
    put(journal, block.row_count);
    put(journal, block.part);
    put(journal, block.symbol);
}

bool journal_take_block(struct span *rest, struct block *block)
{
    if (!rest->size)
        return false;
    block->symbol = (uint32_t)take(rest);
    block->part = (uint32_t)take(rest);
    block->row_count = take(rest);
    return true;
}
