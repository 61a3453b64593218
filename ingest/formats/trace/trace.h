/* What a trace's events add up to. They come in any order, so nothing is counted before the last. */
#ifndef INGEST_FORMATS_TRACE_TRACE_H
#define INGEST_FORMATS_TRACE_TRACE_H

#include "ingest/formats/trace/slices.h"
#include "ingest/formats/v8/samples.h"
#include "schema/support/interner.h"

/* The members of an event that are kept as texts, whether they were strings or numbers. */
enum event_text {
    TEXT_PH,
    TEXT_NAME,
    TEXT_CAT,
    TEXT_PID,
    TEXT_TID,
    TEXT_ID,
    TEXT_ARG_NAME,
    TEXT_DETAIL,
    TEXT_PATH,
    EVENT_TEXTS
};

/* The event that is being read. */
struct event {
    struct buffer texts[EVENT_TEXTS];
    bool has_time, has_average;
    int64_t time, duration; /* in nanoseconds; a negative duration is none */
    /* Its part of a CPU profile. */
    struct v8_tree nodes;
    size_t first_sample, first_delta;
};

/* Set `out`, the `out` of the event's nodes, and its duration to -1. */
struct trace {
    struct builder *out;
    struct event event;
    uint32_t event_count;
    int64_t other_events;
    struct buffer key;
    struct interner names, thread_keys, profile_keys;
    ARRAY(struct trace_thread) threads;   /* by number in thread_keys */
    ARRAY(uint32_t) process_names;        /* from a pid to its name, both by number in `names` */
    ARRAY(struct trace_profile) profiles; /* by number in profile_keys */
    ARRAY(struct trace_chunk) chunks;
    ARRAY(int64_t) samples; /* of all chunks */
    ARRAY(double) deltas;
};

/* Takes in `event`, and clears it. */
bool trace_add_event(struct trace *t, struct error *err);

/* `has_costs` is whether there was a slice or a sample. */
bool trace_finish(struct trace *t, bool *has_costs, struct error *err);

void trace_free(struct trace *t);

#endif
