/* A growable array of any type. All zeros is an empty array; free(array.items) releases it. */
#ifndef SCHEMA_SUPPORT_ARRAY_H
#define SCHEMA_SUPPORT_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* These take a pointer to the array. They are false when memory runs out, and leave it as it was. */
#define array_reserve(array, wanted)                                                                         \
    ((wanted) <= (array)->capacity ||                                                                        \
     ((array)->items = array_grow((array)->items, &(array)->capacity, wanted, sizeof *(array)->items),       \
      (wanted) <= (array)->capacity))
#define array_add(array, ...)                                                                                \
    (array_reserve(array, (array)->count + 1) &&                                                             \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

/* Lengthens the array to at least `wanted` items; the new ones are zero. */
#define array_extend(array, wanted)                                                                          \
    ((wanted) <= (array)->count ||                                                                           \
     (array_reserve(array, wanted) &&                                                                        \
      array_zero((array)->items, &(array)->count, wanted, sizeof *(array)->items)))

#define array_sort(array, compare)                                                                           \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

/* For comparison functions: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
bool array_zero(void *items, size_t *count, size_t wanted, size_t item_size);

/* For a loop by pointer. An empty array may have no memory, and C does not allow even 0 to be added to NULL.
 */
#define array_end(array) ((array)->items ? (array)->items + (array)->count : NULL)

#endif
