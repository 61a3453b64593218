/* Turns the profiles in a file's messages into metrics and samples. */
#ifndef INGEST_FORMATS_OTLP_PROFILES_H
#define INGEST_FORMATS_OTLP_PROFILES_H

#include "ingest/formats/otlp/message.h"
#include "ingest/input/input.h"
#include "schema/support/interner.h"

/* What a file's messages share. Set `out`, and leave the rest zero. */
struct otlp {
    struct builder *out;
    size_t message_count;
    struct interner type_keys, metric_names;
    ARRAY(struct otlp_metric) metrics; /* by number in type_keys, less 1 */
    int64_t start;                     /* 0 while no time is known */
    int64_t frame_count, nameless_count;
    ARRAY(struct label) resource_labels, labels;
    struct buffer text;
};

/* `at` is as in struct otlp_message. */
bool otlp_add_message(struct otlp *o, struct span bytes, struct where at, struct error *err);

/* Adds each message of the input, which is JSON. */
bool otlp_add_json(struct otlp *o, struct input *in, struct error *err);

/* Whether the input may stop within a message, which is then skipped: the exporter may still be writing. */
bool otlp_may_stop(struct otlp *o);

/* After the last message. */
void otlp_finish(struct otlp *o);

void otlp_free(struct otlp *o);

#endif
