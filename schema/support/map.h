/* A hash table from 64-bit keys to 32-bit values other than 0. All zeros is an empty map. */
#ifndef SCHEMA_SUPPORT_MAP_H
#define SCHEMA_SUPPORT_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint32_t high, low, value; /* The key in halves, so that an entry takes 12 bytes. */
};

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static inline struct map_entry *map_probe(const struct map *map, uint64_t key)
{
    uint64_t hash = (key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t i = hash >> 32;; i++) {
        struct map_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->value || map_pair(entry->high, entry->low) == key)
            return entry;
    }
}

/* 0 if the key is absent. */
static inline uint32_t map_get(const struct map *map, uint64_t key)
{
    return map->capacity ? map_probe(map, key)->value : 0;
}

bool map_grow(struct map *map);

/* Where the key's value is, valid until the next call. It holds 0 if the key is new, and the caller then
 * stores the value. NULL when memory runs out. */
static inline uint32_t *map_slot(struct map *map, uint64_t key)
{
    if (map->count * 3 >= map->capacity * 2 && !map_grow(map))
        return NULL;
    struct map_entry *entry = map_probe(map, key);
    if (!entry->value) {
        *entry = (struct map_entry){(uint32_t)(key >> 32), (uint32_t)key, 0};
        map->count++;
    }
    return &entry->value;
}

static inline bool map_put(struct map *map, uint64_t key, uint32_t value)
{
    uint32_t *slot = map_slot(map, key);
    if (slot)
        *slot = value;
    return slot != NULL;
}

void map_free(struct map *map);

#endif
