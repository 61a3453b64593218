/* A speedscope file in memory. Its frames may come last, so stacks are a tree of frame numbers. */
#ifndef INGEST_FORMATS_SPEEDSCOPE_DOCUMENT_H
#define INGEST_FORMATS_SPEEDSCOPE_DOCUMENT_H

#include "ingest/builder.h"
#include "schema/support/call_tree.h"
#include "schema/support/interner.h"

/* Texts are numbers in the document's `texts`. */
struct speedscope_frame {
    uint32_t name, file, line;
};

/* Sample i is on the tree's node nodes[i] and weighs weights[i]. In an evented profile it is the gap between
 * two events, and begins at times[i]. */
struct speedscope_profile {
    uint32_t name, unit;
    bool is_sampled, is_evented;
    ARRAY(uint32_t) nodes;
    ARRAY(struct value) weights;
    ARRAY(double) times;
};

struct speedscope_document {
    struct interner texts;
    ARRAY(struct speedscope_frame) frames;
    ARRAY(struct speedscope_profile) profiles;
    struct call_tree tree; /* Its functions are speedscope_step()s. */
    uint32_t exporter;
};

/* A frame's line means one thing in a sample and another in an event, so the tree tells the two apart. */
static inline uint32_t speedscope_step(uint32_t frame, bool is_event)
{
    return (frame + 1) << 1 | is_event;
}

static inline uint32_t speedscope_step_frame(uint32_t step)
{
    return (step >> 1) - 1;
}

static inline bool speedscope_step_is_event(uint32_t step)
{
    return step & 1;
}

/* Tells the builder of a document whose frame numbers have been checked. False when memory runs out. */
bool speedscope_build(const struct speedscope_document *document, struct builder *out);

#endif
