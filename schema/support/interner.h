/* Numbers distinct byte strings 1, 2, 3... and keeps a copy of each. All zeros is an empty interner. */
#ifndef SCHEMA_SUPPORT_INTERNER_H
#define SCHEMA_SUPPORT_INTERNER_H

#include "schema/support/arena.h"
#include "schema/support/array.h"

struct interner {
    ARRAY(struct span) strings;
    struct interner_slot *slots;
    size_t capacity;
    struct arena arena;
};

/* The string's number, or 0 when memory runs out. A new string gets the count of strings so far, plus 1. */
uint32_t interner_add(struct interner *interner, struct span text);

/* 0 if the string is absent. */
uint32_t interner_find(const struct interner *interner, struct span text);

/* The copy, which is aligned to 8 bytes and has a final NUL. Number 0 gives the empty string. */
static inline struct span interner_get(const struct interner *interner, uint32_t number)
{
    return number ? interner->strings.items[number - 1] : span_of("");
}

void interner_free(struct interner *interner);

/* XXH3, which is the same on every machine and in every version of the library. */
uint64_t hash_bytes(struct span bytes);

#endif
