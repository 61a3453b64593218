/* Functions' names as pictures show them. */
#ifndef CLI_PICTURES_LABELS_H
#define CLI_PICTURES_LABELS_H

#include "schema/support/buffer.h"

/* The name demangled, with control characters spelled out, and its middle left out if it has more than
 * `most` characters. It replaces what `room` held. */
struct span label_of(struct buffer *room, const char *name, size_t most);

#endif
