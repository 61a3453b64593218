#include "schema/support/array.h"

#include <stdint.h>
#include <string.h>

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = *capacity < 8 ? 8 : *capacity * 2;
    if (grown < wanted)
        grown = wanted;
    void *moved = grown <= SIZE_MAX / item_size ? realloc(items, grown * item_size) : NULL;
    if (!moved)
        return items;
    *capacity = grown;
    return moved;
}

bool array_zero(void *items, size_t *count, size_t wanted, size_t item_size)
{
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return true;
}
