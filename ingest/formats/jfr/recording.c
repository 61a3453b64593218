/* A .jfr file, as the JDK and async-profiler write it: chunks end to end, of which one is in memory at a
 * time. */
#include "ingest/reader.h"

#include "ingest/formats/jfr/events.h"

/* Where the header has what. Its numbers are big-endian. */
enum {
    AT_MAJOR = 4,
    AT_SIZE = 8,
    AT_CHECKPOINT = 16,
    AT_METADATA = 24,
    AT_START = 32,
    AT_START_TICKS = 48,
    AT_TICKS_PER_SECOND = 56,
    AT_STATE = 64,
    AT_FLAGS = 66,
    HEADER_BYTES = 68,
};

enum { RECORD_METADATA, RECORD_CHECKPOINT };
enum { KNOWN_MAJOR = 2, FLAG_VARINTS = 1 };

static const char magic[] = "FLR"; /* with its NUL */

struct recording {
    struct input *in;
    struct error *err;
    struct jfr_events events;
    char header[HEADER_BYTES];
    size_t header_size; /* less than HEADER_BYTES only at the end of the file */
    int64_t offset;     /* of the header */
    bool has_chunks;
};

static int jfr_data_bid(struct span head)
{
    return head.size >= sizeof magic && memcmp(head.data, magic, sizeof magic) == 0 ? BID_CERTAIN : BID_NONE;
}

static uint64_t header_number(const struct recording *r, size_t at, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (uint8_t)r->header[at + i];
    return number;
}

/* Takes the next record's body and type. */
static bool next_record(struct jfr_chunk *c, struct span *rest, uint64_t *type, struct span *body)
{
    if (!rest->size || c->failed)
        return false;
    struct span after = *rest;
    uint64_t size = jfr_varint(c, &after);
    *type = jfr_varint(c, &after);
    size_t used = rest->size - after.size;
    if (c->failed || size < used || size > rest->size)
        return jfr_fail(c, rest->data, "a record has a size that it cannot have");
    *body = span_head(after, (size_t)size - used);
    *rest = span_tail(*rest, (size_t)size);
    return true;
}

/* The record that the header points to. */
static bool find_record(const struct recording *r, struct jfr_chunk *c, size_t at, uint64_t wanted,
                        struct span *body)
{
    uint64_t place = header_number(r, at, 8) - HEADER_BYTES, type;
    struct span rest = span_tail(c->body, place < c->body.size ? (size_t)place : c->body.size);
    if (next_record(c, &rest, &type, body) && type == wanted)
        return true;
    return fail_at(r->err, where_offset(c->file, r->offset + (int64_t)at),
                   "the recording is damaged; copy or record it again", "the header does not point to the %s",
                   wanted == RECORD_METADATA ? "metadata" : "constants");
}

/* Events come before the constants that they use, so the records are walked twice. */
static bool read_body(struct recording *r, struct span body)
{
    struct jfr_chunk c = {input_where(r->in).file, r->offset + HEADER_BYTES, body, r->err};
    struct jfr_clock clock = {(int64_t)header_number(r, AT_START, 8),
                              (int64_t)header_number(r, AT_START_TICKS, 8),
                              (double)header_number(r, AT_TICKS_PER_SECOND, 8) / 1e9};
    struct span record = {0};
    uint64_t type;
    bool ok = find_record(r, &c, AT_CHECKPOINT, RECORD_CHECKPOINT, &record) &&
              find_record(r, &c, AT_METADATA, RECORD_METADATA, &record) && jfr_read_metadata(&c, record);
    for (struct span rest = body; ok && next_record(&c, &rest, &type, &record);)
        ok = type != RECORD_CHECKPOINT || jfr_read_checkpoint(&c, record);
    for (struct span rest = body;
         ok && !builder_failed(r->events.out) && next_record(&c, &rest, &type, &record);)
        if (type > RECORD_CHECKPOINT)
            jfr_add_event(&r->events, &c, &clock, type, record);
    jfr_chunk_free(&c);
    return ok && !c.failed;
}

/* async-profiler fills the header in when it stops. */
static bool has_offsets(const struct recording *r)
{
    return r->header_size == HEADER_BYTES && header_number(r, AT_CHECKPOINT, 8) &&
           header_number(r, AT_METADATA, 8);
}

static bool check_header(const struct recording *r)
{
    struct where at = where_offset(input_where(r->in).file, r->offset);
    uint64_t major = header_number(r, AT_MAJOR, 2);
    if (major != KNOWN_MAJOR)
        return fail_at(r->err, at, "record with OpenJDK 8u262, 11 or later, or with async-profiler",
                       "this is version %d of the flight recorder's format, and only %d is read", (int)major,
                       KNOWN_MAJOR);
    if (!has_offsets(r))
        return true;
    if (!(header_number(r, AT_FLAGS, 2) & FLAG_VARINTS))
        return fail_at(r->err, at, "import what 'jfr print --json --stack-depth 2048' makes of it",
                       "a recording without compressed integers is not read");
    if ((int64_t)header_number(r, AT_TICKS_PER_SECOND, 8) < 1 || header_number(r, AT_SIZE, 8) < HEADER_BYTES)
        return fail_at(r->err, at, "the recording is damaged; copy or record it again",
                       "the header has a size or a rate of ticks that it cannot have");
    return true;
}

/* The constants are written last, so nothing in such a chunk has a name. */
static bool lose_chunk(struct recording *r)
{
    if (!r->has_chunks)
        return fail_at(r->err, where_offset(input_where(r->in).file, r->offset),
                       "stop the recording before you copy it, with 'jcmd PID JFR.stop' or 'asprof stop PID'",
                       "the recording was not finished, or is cut off");
    builder_skip(r->events.out, "chunks that were not finished, or are cut off");
    return true;
}

static bool read_chunk(struct recording *r)
{
    struct span body = {0};
    bool ok = r->header_size < HEADER_BYTES || check_header(r);
    bool is_whole = has_offsets(r);
    uint64_t size = header_number(r, AT_SIZE, 8) - HEADER_BYTES;
    if (!ok || (is_whole && !input_bytes(r->in, size, &body, r->err)))
        return false;
    is_whole &= body.size == size;
    if (is_whole && r->header[AT_STATE])
        builder_warn(r->events.out, "chunks that were still being written, which may lack their last second");
    ok = is_whole ? read_body(r, body) : lose_chunk(r);
    r->has_chunks = true;
    r->offset += (int64_t)(r->header_size + body.size);
    r->header_size = 0;
    return ok;
}

/* Fills the header from the next place that starts like one. A JVM that is killed leaves other bytes. */
static bool find_header(struct recording *r)
{
    for (bool has_skipped = false;; has_skipped = true) {
        struct span more;
        if (!input_bytes(r->in, HEADER_BYTES - r->header_size, &more, r->err))
            return false;
        memcpy(r->header + r->header_size, more.data, more.size);
        r->header_size += more.size;
        size_t start = 0;
        for (size_t left = r->header_size;
             left && memcmp(r->header + start, magic, left < sizeof magic ? left : sizeof magic) != 0; left--)
            start++;
        if (!start)
            return true;
        if (!has_skipped)
            builder_skip(r->events.out, "stretches of bytes outside any chunk");
        r->offset += (int64_t)start;
        r->header_size -= start;
        memmove(r->header, r->header + start, r->header_size);
    }
}

static bool jfr_data_read(struct input *in, struct builder *out, struct error *err)
{
    struct recording r = {in, err, {out}};
    bool ok = jfr_data_bid(input_head(in)) ||
              fail_at(err, input_where(in), "leave out --from, or name the format that it has",
                      "this does not start as a flight recording does");
    while (ok && (ok = find_header(&r)) && r.header_size)
        ok = read_chunk(&r);
    if (ok)
        jfr_events_finish(&r.events);
    jfr_events_free(&r.events);
    return ok;
}

const struct reader jfr_data_reader = {.name = "jfr-data", .bid = jfr_data_bid, .read = jfr_data_read};
