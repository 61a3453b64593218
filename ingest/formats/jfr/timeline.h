/* A recording's events, held until its end. An event can take 15 bytes in the file, and 100 on its way to the
 * warehouse. So past a number of them, equal events that are close in time are added up. */
#ifndef INGEST_FORMATS_JFR_TIMELINE_H
#define INGEST_FORMATS_JFR_TIMELINE_H

#include "schema/support/array.h"

#include <stdint.h>

enum { TIMELINE_EVENTS = 500000 };

struct timed_event {
    uint32_t kind, stack, thread, labels;
    int64_t time; /* nanoseconds since 1970, or 0 if unknown; of a sum, the earliest */
    int64_t value;
};

/* All zeros is an empty one. */
struct timeline {
    ARRAY(struct timed_event) events;
    size_t more_room; /* for a recording in which few events are equal */
    int shift;        /* Equal events are one if their times are equal but for so many bits; 0 if none are. */
};

/* False when memory runs out. */
bool timeline_add(struct timeline *t, struct timed_event event);

/* Treats the last events like the earlier ones. */
void timeline_finish(struct timeline *t);

#endif
