#include "schema/support/interner.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct interner_slot {
    uint32_t hash, number;
};

uint64_t hash_bytes(struct span bytes)
{
    return XXH3_64bits(bytes.data ? bytes.data : "", bytes.size);
}

static struct interner_slot *probe(const struct interner *interner, struct span text, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct interner_slot *slot = &interner->slots[i & (interner->capacity - 1)];
        if (!slot->number || (slot->hash == hash && span_equal(interner_get(interner, slot->number), text)))
            return slot;
    }
}

static bool grow(struct interner *interner)
{
    size_t capacity = interner->capacity ? interner->capacity * 2 : 64;
    struct interner_slot *slots = capacity > UINT32_MAX ? NULL : calloc(capacity, sizeof *slots);
    if (!slots)
        return false;
    for (size_t old = 0; old < interner->capacity; old++) {
        struct interner_slot slot = interner->slots[old];
        size_t i = slot.hash;
        while (slot.number && slots[i & (capacity - 1)].number)
            i++;
        if (slot.number)
            slots[i & (capacity - 1)] = slot;
    }
    free(interner->slots);
    interner->slots = slots;
    interner->capacity = capacity;
    return true;
}

uint32_t interner_add(struct interner *interner, struct span text)
{
    if (interner->strings.count * 2 >= interner->capacity && !grow(interner))
        return 0;
    uint32_t hash = (uint32_t)hash_bytes(text);
    struct interner_slot *slot = probe(interner, text, hash);
    if (!slot->number) {
        struct span copy = {arena_copy(&interner->arena, text), text.size};
        if (!copy.data || !array_add(&interner->strings, copy))
            return 0;
        *slot = (struct interner_slot){hash, (uint32_t)interner->strings.count};
    }
    return slot->number;
}

uint32_t interner_find(const struct interner *interner, struct span text)
{
    return interner->capacity ? probe(interner, text, (uint32_t)hash_bytes(text))->number : 0;
}

void interner_free(struct interner *interner)
{
    free(interner->strings.items);
    free(interner->slots);
    arena_free(&interner->arena);
    *interner = (struct interner){0};
}
