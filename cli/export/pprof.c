/* pprof's profile.proto, gzipped. A site is a location, and a module a mapping. */
#include "cli/export/export.h"

#include "ingest/input/protobuf.h"

#define ZLIB_CONST
#include <zlib.h>

enum profile_field {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING_TABLE,
    TIME_NANOS = 9,
    DEFAULT_SAMPLE_TYPE = 14
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_UNIT };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_LINE };
enum { BLOCK_BYTES = 1 << 16, GZIP_WINDOW = 15 + 16 };

struct encoder {
    struct export_job *job;
    z_stream gzip;
    struct buffer message, part; /* a field of the profile, and one of that field */
    struct map functions;        /* from a function and a file to an id: inlined code has a file of its own */
    struct map modules;
    double *carries; /* by metric */
};

static bool compress_text(struct encoder *e, int flush)
{
    struct buffer *text = &e->job->text;
    if (text->failed)
        return fail_memory(e->job->err);
    if (flush == Z_NO_FLUSH && text->size < BLOCK_BYTES)
        return true;
    Bytef block[BLOCK_BYTES];
    e->gzip.next_in = (const Bytef *)text->data;
    e->gzip.avail_in = (uInt)text->size;
    do {
        e->gzip.next_out = block;
        e->gzip.avail_out = sizeof block;
        deflate(&e->gzip, flush);
        fwrite(block, 1, sizeof block - e->gzip.avail_out, e->job->out);
    } while (!e->gzip.avail_out);
    text->size = 0;
    return true;
}

static bool write_message(struct encoder *e, enum profile_field field)
{
    protobuf_add_inner(&e->job->text, field, &e->message);
    return compress_text(e, Z_NO_FLUSH);
}

/* The string table is "", the snapshot's texts, "thread", and each metric's name and unit. */
static uint64_t thread_key(const struct snapshot *s)
{
    return s->texts.strings.count + 1;
}

static bool write_header(struct encoder *e)
{
    const struct snapshot *s = e->job->snapshot;
    struct buffer *text = &e->job->text;
    bool ok = true;
    for (size_t i = 0; ok && i < s->metrics.count; i++) {
        protobuf_add_number(&e->message, TYPE_NAME, thread_key(s) + 1 + 2 * i);
        protobuf_add_number(&e->message, TYPE_UNIT, thread_key(s) + 2 + 2 * i);
        ok = write_message(e, SAMPLE_TYPE);
    }
    for (uint32_t i = 0; ok && i <= s->texts.strings.count; i++) {
        protobuf_add_bytes(text, STRING_TABLE, snapshot_text(s, i));
        ok = compress_text(e, Z_NO_FLUSH);
    }
    protobuf_add_bytes(text, STRING_TABLE, span_of("thread"));
    for (size_t i = 0; i < s->metrics.count; i++) {
        protobuf_add_bytes(text, STRING_TABLE, span_of(s->metrics.items[i].name));
        protobuf_add_bytes(text, STRING_TABLE, span_of(export_whole_unit(&s->metrics.items[i])));
    }
    int64_t time;
    if (!__builtin_mul_overflow(s->taken_at, 1000000000, &time))
        protobuf_add_number(text, TIME_NANOS, (uint64_t)time);
    protobuf_add_number(text, DEFAULT_SAMPLE_TYPE, thread_key(s) + 1);
    return ok;
}

/* A mapping's id is its name's number. */
static bool write_mapping(struct encoder *e, uint32_t module)
{
    if (!module || map_get(&e->modules, module))
        return true;
    protobuf_add_number(&e->message, MAPPING_ID, module);
    protobuf_add_number(&e->message, MAPPING_FILE, module);
    protobuf_add_number(&e->message, MAPPING_HAS_FUNCTIONS, 1);
    return (map_put(&e->modules, module, 1) || fail_memory(e->job->err)) && write_message(e, MAPPING);
}

static bool write_location(struct encoder *e, uint32_t number)
{
    const struct snapshot_site *site = snapshot_site(e->job->snapshot, number);
    const struct snapshot_function *function = snapshot_function(e->job->snapshot, site->function);
    uint32_t *id = map_slot(&e->functions, map_pair(site->function, site->file));
    if (!id)
        return fail_memory(e->job->err);
    if (!*id) {
        protobuf_add_number(&e->message, FUNCTION_ID, *id = (uint32_t)e->functions.count);
        protobuf_add_number(&e->message, FUNCTION_NAME, function->name);
        protobuf_add_number(&e->message, FUNCTION_SYSTEM_NAME, function->name);
        protobuf_add_number(&e->message, FUNCTION_FILE, site->file);
        protobuf_add_number(&e->message, FUNCTION_LINE, site->file == function->file ? function->line : 0);
        protobuf_add_inner(&e->job->text, FUNCTION, &e->message);
    }
    if (!write_mapping(e, function->module))
        return false;
    protobuf_add_number(&e->message, LOCATION_ID, number);
    protobuf_add_number(&e->message, LOCATION_MAPPING, function->module);
    protobuf_add_number(&e->part, LINE_FUNCTION, *id);
    protobuf_add_number(&e->part, LINE_NUMBER, site->line);
    protobuf_add_inner(&e->message, LOCATION_LINE, &e->part);
    return write_message(e, LOCATION);
}

static void add_label(struct encoder *e, uint64_t key, uint32_t text, int64_t number)
{
    protobuf_add_number(&e->part, LABEL_KEY, key);
    protobuf_add_number(&e->part, LABEL_TEXT, text);
    protobuf_add_number(&e->part, LABEL_NUMBER, (uint64_t)number);
    /* pprof drops a label whose number is 0, such as the first rank's, unless it has a unit. */
    protobuf_add_number(&e->part, LABEL_UNIT, text || number ? 0 : key);
    protobuf_add_inner(&e->message, SAMPLE_LABEL, &e->part);
}

static bool write_sample(struct encoder *e, uint32_t number)
{
    const struct snapshot *s = e->job->snapshot;
    const struct snapshot_sample *sample = snapshot_sample(s, number);
    for (uint32_t node = sample->node; node; node = s->tree.nodes.items[node].parent)
        protobuf_add_varint(&e->part, s->tree.nodes.items[node].function);
    protobuf_add_inner(&e->message, SAMPLE_LOCATIONS, &e->part);
    for (size_t i = 0; i < s->metrics.count; i++) {
        const struct snapshot_metric *metric = &s->metrics.items[i];
        int64_t value;
        if (!export_whole_value(e->job, metric, snapshot_value(&metric->self, number), &e->carries[i],
                                &value))
            return false;
        protobuf_add_varint(&e->part, (uint64_t)value);
    }
    protobuf_add_inner(&e->message, SAMPLE_VALUES, &e->part);
    if (sample->thread)
        add_label(e, thread_key(s), sample->thread, 0);
    for (size_t i = sample->labels; i && s->labels.items[i - 1].key; i++)
        add_label(e, s->labels.items[i - 1].key, s->labels.items[i - 1].text, s->labels.items[i - 1].number);
    return write_message(e, SAMPLE);
}

static bool write_pprof(struct export_job *job)
{
    const struct snapshot *s = job->snapshot;
    struct encoder e = {job, .carries = calloc(s->metrics.count, sizeof *e.carries)};
    bool ok = (e.carries && deflateInit2(&e.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
                                         MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK) ||
              fail_memory(job->err);
    ok = ok && write_header(&e);
    for (uint32_t i = 1; ok && i <= s->sites.strings.count; i++)
        ok = write_location(&e, i);
    for (uint32_t i = 1; ok && !ferror(job->out) && i <= s->samples.strings.count; i++)
        ok = write_sample(&e, i);
    ok = ok && compress_text(&e, Z_FINISH);
    deflateEnd(&e.gzip);
    buffer_free(&e.message);
    buffer_free(&e.part);
    map_free(&e.functions);
    map_free(&e.modules);
    free(e.carries);
    return ok;
}

const struct exporter pprof_exporter = {
    .name = "pprof",
    .parts = KEEP_PLACES | KEEP_THREADS | KEEP_LABELS,
    .is_binary = true,
    .write = write_pprof,
};
