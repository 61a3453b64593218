/* From rows' ids to 32-bit values other than 0. Neighbouring ids lie together, unlike in a plain map, so
 * going through a million in order does not miss the cache each time. All zeros is empty. */
#ifndef SCHEMA_SUPPORT_ID_MAP_H
#define SCHEMA_SUPPORT_ID_MAP_H

#include "schema/support/array.h"
#include "schema/support/map.h"

enum { ID_BLOCK = 32 };

struct id_map {
    struct map blocks;
    ARRAY(uint32_t) values;
};

/* 0 if the id is absent. */
static inline uint32_t id_map_get(const struct id_map *map, int64_t id)
{
    size_t block = map_get(&map->blocks, (uint64_t)id / ID_BLOCK);
    return block ? map->values.items[(block - 1) * ID_BLOCK + (uint64_t)id % ID_BLOCK] : 0;
}

/* False when memory runs out. */
static inline bool id_map_put(struct id_map *map, int64_t id, uint32_t value)
{
    uint32_t *block = map_slot(&map->blocks, (uint64_t)id / ID_BLOCK);
    if (!block || (!*block && !array_extend(&map->values, map->values.count + ID_BLOCK)))
        return false;
    *block = *block ? *block : (uint32_t)(map->values.count / ID_BLOCK);
    map->values.items[(size_t)(*block - 1) * ID_BLOCK + (uint64_t)id % ID_BLOCK] = value;
    return true;
}

static inline void id_map_free(struct id_map *map)
{
    map_free(&map->blocks);
    free(map->values.items);
}

#endif
