/* One ProfilesData message in protobuf's encoding: its fields, and what its dictionary stands for. */
#ifndef INGEST_FORMATS_OTLP_MESSAGE_H
#define INGEST_FORMATS_OTLP_MESSAGE_H

#include "ingest/builder.h"
#include "ingest/formats/otlp/layout.h"
#include "schema/support/array.h"

#define OTLP_OLDER_HINT "record with a writer of opentelemetry-proto 1.8 or later"
#define OTLP_OLDER "a layout of OTLP profiles older than 1.8"

/* Set the first four members, and leave the rest zero. */
struct otlp_message {
    struct builder *out;
    struct error *err;
    struct where at; /* of `whole`; with no file if it was made from JSON, whose reader gives the place */
    struct span whole;
    ARRAY(struct span) tables[OTLP_FIELDS]; /* by the dictionary's field numbers */
    ARRAY(uint32_t) stacks;                 /* by index; the builder's */
    ARRAY(struct otlp_location) locations;  /* by index */
    ARRAY(struct frame) location_frames, frames;
    int64_t frame_count, nameless_count; /* in the stacks that were used */
    struct buffer text;
};

/* Each field's last value. Integers and times are in `numbers`, all else in `bytes`. */
struct otlp_fields {
    uint64_t numbers[OTLP_FIELDS];
    struct span bytes[OTLP_FIELDS];
    unsigned last; /* the number of the last field, or 0 */
};

static inline struct where otlp_where(const struct otlp_message *m, struct span part)
{
    return where_offset(m->at.file, m->at.offset + (part.data - m->whole.data));
}

/* `part` is a part of the message. */
#define otlp_fail(m, part, ...)                                                                              \
    fail_at((m)->err, otlp_where(m, part), "the file is cut off or damaged; copy or record it again",        \
            __VA_ARGS__)

/* Checks the wire types too. An absent field is 0, or empty. */
bool otlp_decode(const struct otlp_message *m, enum otlp_type type, struct span bytes,
                 struct otlp_fields *out);

/* Takes the next field of that number. False at the end of the message, and where it is malformed. */
bool otlp_next(struct span *rest, unsigned number, struct span *bytes);

/* The items of a repeated number, packed or not. Set the first two members. */
struct otlp_numbers {
    struct span rest;
    unsigned number;
    struct span packed; /* Something is left at the end only if it is malformed. */
};

bool otlp_next_integer(struct otlp_numbers *list, uint64_t *out);
bool otlp_next_time(struct otlp_numbers *list, uint64_t *out);

/* Call it before the following. */
bool otlp_read_dictionary(struct otlp_message *m);

/* An entry of a table; `user` is the message that has the index. */
bool otlp_entry(const struct otlp_message *m, unsigned table, uint64_t index, struct span user,
                struct span *out);
bool otlp_stack(struct otlp_message *m, uint64_t index, struct span user, uint32_t *out);

/* `type` is OTLP_ATTRIBUTE or OTLP_PAIR. A value that no label can hold is NULL. */
bool otlp_label(const struct otlp_message *m, enum otlp_type type, struct span bytes, struct label *out);

void otlp_message_free(struct otlp_message *m);

#endif
