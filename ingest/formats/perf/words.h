/* The words of a line of `perf script`, and the columns that they take. */
#ifndef INGEST_FORMATS_PERF_WORDS_H
#define INGEST_FORMATS_PERF_WORDS_H

#include "schema/support/span.h"

/* The columns to which perf pads its fields. Nothing else tells an id from a period or an address. */
enum { CPU_WIDTH = 3, THREAD_WIDTH = 5, PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

static inline bool is_hex(struct span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (!is_hex_digit(word.data[i]))
            return false;
    return word.size && word.size <= ADDRESS_WIDTH;
}

static inline struct span text_before(struct span text, struct span word)
{
    return span_head(text, (size_t)(word.data - text.data));
}

static inline struct span text_after(struct span text, struct span word)
{
    return span_tail(text, text_before(text, word).size + word.size);
}

static inline struct span last_word(struct span text)
{
    text = span_trim_right(text);
    size_t start = text.size;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    return span_tail(text, start);
}

/* The columns from the word before, or from the start of the text, to the end of this one. */
static inline size_t width_of(struct span text, struct span word)
{
    return (size_t)(word.data - text.data) - span_trim_right(text_before(text, word)).size + word.size;
}

static inline bool consists_of(struct span word, const char *characters)
{
    for (size_t i = 0; i < word.size; i++)
        if (!word.data[i] || !strchr(characters, word.data[i]))
            return false;
    return word.size;
}

/* A number in a field of 16 columns: an instruction's or a datum's address, a weight, a latency. */
static inline bool is_wide_number(struct span text, struct span word)
{
    return is_hex(word) && (word.size == 1 || word.data[0] != '0') && width_of(text, word) >= ADDRESS_WIDTH;
}

#endif
