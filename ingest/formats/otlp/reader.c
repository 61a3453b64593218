/* OpenTelemetry's profiles: one protobuf message, JSON lines, or the frames of the Collector's file exporter.
 */
#include "ingest/reader.h"

#include "ingest/formats/otlp/profiles.h"
#include "ingest/input/json.h"

#include <stdio.h>

enum { FRAME_HEADER = 4 }; /* the message's size, big-endian */

/* There is no signature. pprof starts with the same two fields, but with other things in them. Blank lines of
 * text can pass for the first field, but text has no second. */
static bool starts_like_message(struct span head)
{
    uint64_t key, size;
    if (!span_contains(head, "\x12") || !protobuf_varint(&head, &key) || !protobuf_varint(&head, &size) ||
        size < 2 || head.size < 2)
        return false;
    if (key == (DATA_RESOURCES << 3 | WIRE_BYTES))
        return head.data[0] == 0x0a || head.data[0] == 0x12;
    return key == (DATA_DICTIONARY << 3 | WIRE_BYTES) && (head.data[0] == 0x0a || head.data[0] == 0x3a) &&
           !head.data[1];
}

static bool has_other_fields(struct span head)
{
    for (struct field field; protobuf_field(&head, &field);)
        if (field.number > DATA_DICTIONARY)
            return true;
    return false;
}

/* A message cannot start with so low a byte, nor can JSON. */
static bool is_framed(struct span head)
{
    return head.size > FRAME_HEADER && (uint8_t)head.data[0] < '\t';
}

/* The exporter compresses each frame by itself. */
static bool is_compressed(struct span frame)
{
    return span_starts(frame, "\x28\xb5\x2f\xfd");
}

static bool is_json(struct span head)
{
    return span_starts(span_trim_left(head), "{") && !starts_like_message(head);
}

static int otlp_bid(struct span head)
{
    if (json_has(head, "resourceProfiles"))
        return BID_CERTAIN;
    for (unsigned table = 1; table <= TABLE_STACKS; table++) {
        char path[64];
        snprintf(path, sizeof path, "dictionary.%s", otlp_layout[OTLP_DICTIONARY][table].key);
        if (json_has(head, path))
            return BID_CERTAIN;
    }
    bool fits = is_framed(head) ? starts_like_message(span_tail(head, FRAME_HEADER)) ||
                                      is_compressed(span_tail(head, FRAME_HEADER))
                                : starts_like_message(head) && !has_other_fields(head);
    return fits ? BID_LIKELY + 20 : BID_NONE;
}

static bool read_unframed(struct otlp *o, struct input *in, struct error *err)
{
    struct span whole;
    if (is_json(input_head(in)))
        return otlp_add_json(o, in, err);
    return input_all(in, &whole, err) &&
           otlp_add_message(o, whole, where_offset(input_where(in).file, 0), err);
}

static bool read_compressed(struct otlp *o, struct span frame, struct where at, struct error *err)
{
    struct input *in = input_open((struct origin){"the frame that starts here", -1, frame}, NULL, false, err);
    bool ok = in && read_unframed(o, in, err);
    input_close(in);
    if (!ok)
        error_locate(err, at);
    return ok;
}

static bool read_frames(struct otlp *o, struct input *in, struct error *err)
{
    for (struct where at = where_offset(input_where(in).file, 0);;) {
        struct span header, frame;
        uint64_t size = 0;
        if (!input_bytes(in, FRAME_HEADER, &header, err))
            return false;
        if (!header.size)
            return true;
        for (size_t i = 0; i < header.size; i++)
            size = size << 8 | (uint8_t)header.data[i];
        if (!input_bytes(in, size, &frame, err))
            return false;
        if (header.size < FRAME_HEADER || frame.size < size)
            return otlp_may_stop(o) ||
                   fail_at(err, at, "copy the file again once the exporter has written it",
                           "the first message is cut off");
        at.offset += FRAME_HEADER;
        if (!(is_compressed(frame) ? read_compressed : otlp_add_message)(o, frame, at, err))
            return false;
        at.offset += (int64_t)size;
    }
}

static bool otlp_read(struct input *in, struct builder *out, struct error *err)
{
    struct otlp o = {out};
    bool ok = (is_framed(input_head(in)) ? read_frames : read_unframed)(&o, in, err);
    if (ok)
        otlp_finish(&o);
    otlp_free(&o);
    return ok;
}

const struct reader otlp_reader = {.name = "otlp", .bid = otlp_bid, .read = otlp_read};
