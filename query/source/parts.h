/* The definitions in a source file, found by its indentation. That needs no parser for each language, and is
 * not misled by macros or by code that does not compile. */
#ifndef QUERY_SOURCE_PARTS_H
#define QUERY_SOURCE_PARTS_H

#include "query/source/language.h"
#include "schema/support/interner.h"

enum part_kind {
    PART_FUNCTION,
    PART_MACRO,
    PART_DATA,
    PART_TYPE, /* also a module or a namespace */
};

struct source_part {
    uint32_t name;        /* in the interner; 0 if it has none */
    uint32_t first, last; /* lines, from 1 */
    uint32_t parent;      /* 1 + the index of the part around it, or 0 */
    enum part_kind kind;
};

/* In the order in which they start. All zeros is none; free `items`. */
struct source_parts {
    struct source_part *items;
    size_t count, capacity;
};

/* False when memory runs out. */
bool parts_find(const struct language *language, struct span text, struct interner *names,
                struct source_parts *out);

/* The innermost part with a name that holds the line, or NULL. */
const struct source_part *parts_at(const struct source_parts *parts, int64_t line);

#endif
