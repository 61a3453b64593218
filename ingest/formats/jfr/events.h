/* Turns the events of a recording's chunks into samples. */
#ifndef INGEST_FORMATS_JFR_EVENTS_H
#define INGEST_FORMATS_JFR_EVENTS_H

#include "ingest/builder.h"
#include "ingest/formats/jfr/chunk.h"
#include "ingest/formats/jfr/timeline.h"

enum { JFR_EVENT_KINDS = 9 };

struct jfr_clock {
    int64_t start, start_ticks; /* the same instant, the first in nanoseconds since 1970 */
    double ticks_per_nanosecond;
};

/* What has been counted of one kind of event. */
struct jfr_tally {
    int64_t count, truncated;
    double sum;
};

/* Set `out`, and leave the rest zero. */
struct jfr_events {
    struct builder *out;
    struct jfr_tally tallies[JFR_EVENT_KINDS];
    struct timeline timeline;
    int64_t others;
    ARRAY(struct frame) frames;
    struct buffer texts[3];
};

/* Takes the body of an event's record, once the chunk's pools are known. */
void jfr_add_event(struct jfr_events *e, struct jfr_chunk *c, const struct jfr_clock *clock, uint64_t type_id,
                   struct span record);

/* After the file's last chunk. */
void jfr_events_finish(struct jfr_events *e);

void jfr_events_free(struct jfr_events *e);

#endif
