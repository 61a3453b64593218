/* Memory that is freed all at once. All zeros is an empty arena. Functions give NULL when memory runs out. */
#ifndef SCHEMA_SUPPORT_ARENA_H
#define SCHEMA_SUPPORT_ARENA_H

#include "schema/support/error.h"
#include "schema/support/span.h"

#include <stdarg.h>

struct arena {
    struct arena_block *last;
};

/* Zeroed room for `count` items. */
void *arena_array(struct arena *arena, size_t count, size_t item_size);

/* Copies, with a final NUL. */
char *arena_copy(struct arena *arena, struct span text);
PRINTF_LIKE(2) char *arena_format(struct arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_vformat(struct arena *arena, const char *format,
                                                          va_list args);

void arena_free(struct arena *arena);

#endif
