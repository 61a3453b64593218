/* UTF-8, JSON strings, and the nearest match for a mistyped name. */
#ifndef SCHEMA_SUPPORT_TEXT_H
#define SCHEMA_SUPPORT_TEXT_H

#include "schema/support/buffer.h"

/* The bytes that the first character takes, or 0 if it is not valid UTF-8. `code_point` may be NULL. */
size_t text_decode(struct span text, uint32_t *code_point);

/* Whether the text is valid UTF-8 without a NUL: the only text that a warehouse stores. */
bool text_is_clean(struct span text);

/* Adds the text, with each byte that is not clean written as \xNN. */
void text_add_clean(struct buffer *out, struct span text);

/* Adds the clean text as a JSON string, with its quotes. */
void text_add_json(struct buffer *out, struct span text);

/* Set `typed`, leave the rest zero, and offer each candidate. `best` stays empty if none is near. */
struct nearest {
    const char *typed;
    char best[256];
    size_t distance;
};

void nearest_offer(struct nearest *nearest, struct span candidate);

/* Makes the error's hint "did you mean 'X'?", followed by the hint that it had. Does nothing without
 * a match. */
void nearest_hint(const struct nearest *nearest, struct error *err);

#endif
