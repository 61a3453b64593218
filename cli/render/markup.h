/* Writing HTML and SVG, in which users' text stays text. */
#ifndef CLI_RENDER_MARKUP_H
#define CLI_RENDER_MARKUP_H

#include "schema/support/buffer.h"

/* Adds text that is fit for an element or a quoted attribute, in HTML and XML alike. Control characters and
 * invalid bytes are spelled out; line feeds and tabs stay. */
void markup_add_text(struct buffer *out, struct span text);

/* Like buffer_format, but every string goes through markup_add_text, so only the format can hold tags. It
 * knows %s, %.*s, %d, %lld, %zu, %.1f, %.2f and %%. */
PRINTF_LIKE(2) void markup(struct buffer *out, const char *format, ...);

/* Adds a JSON string that cannot end the element around it. */
void markup_add_json(struct buffer *out, struct span text);

/* Adds the text as one part of a URL's query. */
void markup_add_url_part(struct buffer *out, struct span text);

#endif
