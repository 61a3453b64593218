/* Fitting text to a terminal's columns. The text has been through console_add_text. */
#ifndef CLI_RENDER_WIDTH_H
#define CLI_RENDER_WIDTH_H

#include "schema/support/buffer.h"

size_t width_of(struct span text);

/* Adds the text, with "…" for as much of its middle, or its front, as makes it fit. */
void width_add_shortened(struct buffer *out, struct span text, size_t width, bool cuts_front);

/* Adds the text, with line feeds in the place of some blanks. A width of 0 is no limit. Lines that start with
 * a blank stay whole, for they hold commands to copy. */
void width_add_wrapped(struct buffer *out, struct span text, size_t width);

#endif
