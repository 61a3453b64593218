#include "schema/support/map.h"

#include <stdlib.h>

bool map_grow(struct map *map)
{
    struct map grown = {.capacity = map->capacity ? map->capacity * 2 : 64};
    if (!(grown.entries = calloc(grown.capacity, sizeof *grown.entries)))
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        struct map_entry entry = map->entries[i];
        if (entry.value) {
            *map_probe(&grown, map_pair(entry.high, entry.low)) = entry;
            grown.count++;
        }
    }
    free(map->entries);
    *map = grown;
    return true;
}

void map_free(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}
