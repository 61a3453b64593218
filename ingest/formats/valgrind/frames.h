/* Valgrind's description of an address: "0x4005: NAME (FILE:LINE)" or "0x4005: NAME (in MODULE)". */
#ifndef INGEST_FORMATS_VALGRIND_FRAMES_H
#define INGEST_FORMATS_VALGRIND_FRAMES_H

#include "ingest/builder.h"

struct valgrind_frame {
    struct frame frame;
    bool is_valgrinds; /* It is in the malloc that Valgrind puts in the place of the program's. */
};

/* `scratch` is marked as failed when memory runs out. */
struct valgrind_frame valgrind_frame(struct builder *out, struct span text, struct buffer *scratch);

#endif
