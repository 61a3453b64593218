/* For formats that write a frame as NAME (PLACE). */
#ifndef INGEST_FORMATS_PLACE_H
#define INGEST_FORMATS_PLACE_H

#include "schema/support/span.h"

/* The name and the place may hold parentheses, and if they do not balance the place starts at the first. */
static inline bool split_place(struct span text, struct span *name, struct span *place)
{
    size_t start = 0;
    int64_t depth = 0;
    if (!span_ends(text, ")"))
        return false;
    for (size_t i = text.size; i-- > 0;) {
        depth += (text.data[i] == ')') - (text.data[i] == '(');
        start = depth || start ? start : i;
    }
    text.size--;
    if (depth)
        return span_split(text, " (", name, place);
    *name = span_head(text, start);
    *place = span_tail(text, start + 1);
    return span_chop(name, " ");
}

#endif
