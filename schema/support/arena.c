#include "schema/support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_BLOCK = 4096, LARGEST_BLOCK = 1 << 20, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *previous;
    size_t used, size;
    alignas(ALIGNMENT) char bytes[];
};

static void *take(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena_block *block = arena->last;
    if (!block || block->size - block->used < size) {
        size_t room = !block                            ? FIRST_BLOCK
                      : block->size < LARGEST_BLOCK / 2 ? block->size * 2
                                                        : LARGEST_BLOCK;
        if (room < size)
            room = size;
        if (!(block = malloc(sizeof *block + room)))
            return NULL;
        *block = (struct arena_block){.previous = arena->last, .size = room};
        arena->last = block;
    }
    block->used += size;
    return block->bytes + block->used - size;
}

void *arena_array(struct arena *arena, size_t count, size_t item_size)
{
    size_t size;
    void *items = __builtin_mul_overflow(count, item_size, &size) ? NULL : take(arena, size);
    return items ? memset(items, 0, size) : NULL;
}

char *arena_copy(struct arena *arena, struct span text)
{
    char *copy = take(arena, text.size + 1);
    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = 0;
    return copy;
}

char *arena_vformat(struct arena *arena, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = size < 0 ? NULL : take(arena, (size_t)size + 1);
    if (text)
        vsnprintf(text, (size_t)size + 1, format, args);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vformat(arena, format, args);
    va_end(args);
    return text;
}

void arena_free(struct arena *arena)
{
    while (arena->last) {
        struct arena_block *block = arena->last;
        arena->last = block->previous;
        free(block);
    }
}
