#include "ingest/formats/perf/records.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A line is known by 128 bits of hash. Comparing its text would take a third of the parser's time. */
struct known_line {
    uint64_t other_half;
    struct record_frame frame;
};

/* Addresses differ from process to process, so the lines of a long recording never stop being new. */
enum { MOST_KNOWN_LINES = 250000 };

static bool find_thread(struct records *r, const struct perf_header *header)
{
    if (!header->comm.size && !header->tid.size)
        return true;
    r->key.size = 0;
    buffer_add(&r->key, header->tid);
    buffer_add_char(&r->key, ' ');
    buffer_add(&r->key, header->comm);
    uint32_t number = r->key.failed ? 0 : interner_add(&r->thread_keys, buffer_span(&r->key));
    if (!number || (number > r->threads.count &&
                    !array_add(&r->threads, builder_thread(r->out, header->comm, header->tid))))
        return false;
    r->sample.thread = r->threads.items[number - 1];
    return true;
}

static uint32_t add_metric(struct records *r, const struct perf_header *header)
{
    bool is_clock = span_starts(header->event, "cpu-clock") || span_starts(header->event, "task-clock");
    return builder_metric(r->out, (struct metric_spec){header->event,
                                                       span_of(is_clock && header->period.size ? "ns" : ""),
                                                       METRIC_SAMPLED, .is_default = !r->metrics.count});
}

static bool find_metric(struct records *r, const struct perf_header *header)
{
    if (!header->event.size)
        return true;
    uint32_t number = interner_add(&r->events, header->event);
    if (!number || (number > r->metrics.count && !array_add(&r->metrics, add_metric(r, header))))
        return false;
    r->metric = r->metrics.items[number - 1];
    return true;
}

static uint32_t labels_of(struct records *r, const struct perf_header *header)
{
    struct label labels[2];
    size_t count = 0;
    int64_t number;
    if (header->cpu.size && span_integer(header->cpu, &number))
        labels[count++] = (struct label){span_of("cpu"), value_integer(number)};
    if (header->pid.size && span_integer(header->pid, &number))
        labels[count++] = (struct label){span_of("pid"), value_integer(number)};
    return builder_labels(r->out, labels, count);
}

bool record_open(struct records *r, const struct perf_header *header, int64_t time, int64_t period)
{
    r->sample = (struct sample){.labels = labels_of(r, header)};
    r->metric = 0;
    r->period = period;
    r->chain.count = 0;
    if (header->time.size) {
        r->start = r->has_start ? r->start : time;
        r->has_start = true;
        r->sample.has_time = true;
        r->sample.time = time - r->start;
    }
    return find_thread(r, header) && find_metric(r, header);
}

/* An unknown symbol is named after its module. */
static bool find_function(struct records *r, struct record_frame *frame)
{
    uint32_t *function = map_slot(&r->functions, map_pair(frame->symbol, frame->module));
    if (!function)
        return false;
    if (!*function) {
        struct function_spec spec = {interner_get(&r->names, frame->symbol),
                                     .module = interner_get(&r->names, frame->module)};
        if (!spec.name.size) {
            r->key.size = 0;
            buffer_add_char(&r->key, '[');
            buffer_add(&r->key, spec.module.size ? span_base_name(spec.module) : span_of("unknown"));
            buffer_add_char(&r->key, ']');
            spec.name = buffer_span(&r->key);
        }
        *function = builder_function(r->out, spec);
    }
    frame->frame.function = *function;
    return !r->key.failed;
}

bool record_add_frame(struct records *r, struct span line, const struct perf_frame *frame)
{
    struct record_frame made = {frame->address, interner_add(&r->names, frame->symbol),
                                interner_add(&r->names, frame->module), .is_inlined = frame->is_inlined};
    if (!made.symbol || !made.module ||
        (frame->names_module && !frame->is_inlined && !find_function(r, &made)) ||
        !array_add(&r->chain, made))
        return false;
    if (!line.size)
        return true;
    if (r->lines.count == MOST_KNOWN_LINES) {
        map_free(&r->line_numbers);
        r->lines.count = 0;
    }
    XXH128_hash_t hash = XXH3_128bits(line.data, line.size);
    return array_add(&r->lines, (struct known_line){hash.high64, made}) &&
           map_put(&r->line_numbers, hash.low64, (uint32_t)r->lines.count);
}

const struct record_frame *record_known_frame(const struct records *r, struct span line)
{
    XXH128_hash_t hash = XXH3_128bits(line.data, line.size);
    uint32_t number = map_get(&r->line_numbers, hash.low64);
    const struct known_line *known = number ? &r->lines.items[number - 1] : NULL;
    return known && known->other_half == hash.high64 ? &known->frame : NULL;
}

void record_add_source(struct records *r, const struct perf_source *source)
{
    struct record_frame *last = &r->chain.items[r->chain.count - 1];
    last->frame.path = builder_path(r->out, source->file);
    last->frame.line = source->line;
    last->is_inlined |= source->is_inlined;
}

bool record_close(struct records *r)
{
    size_t count = r->chain.count;
    if (!array_reserve(&r->frames, count))
        return false;
    for (size_t i = count; i-- > 0;) {
        struct record_frame *frame = &r->chain.items[i];
        if (!frame->frame.function) {
            /* An inlined frame is in the module of the function that holds its address. */
            if (frame->is_inlined && i + 1 < count && frame[1].address == frame->address)
                frame->module = frame[1].module;
            if (!find_function(r, frame))
                return false;
        }
        r->frames.items[count - 1 - i] = frame->frame;
    }
    r->sample.stack = builder_stack(r->out, r->frames.items, count);
    uint32_t sample = builder_sample(r->out, r->sample);
    builder_add(r->out, sample, r->samples, value_integer(1));
    if (r->metric && r->metric != r->samples)
        builder_add(r->out, sample, r->metric, value_integer(r->period));
    r->chain.count = 0;
    return true;
}

void records_free(struct records *r)
{
    map_free(&r->line_numbers);
    interner_free(&r->names);
    interner_free(&r->thread_keys);
    interner_free(&r->events);
    map_free(&r->functions);
    buffer_free(&r->key);
    free(r->chain.items);
    free(r->lines.items);
    free(r->threads.items);
    free(r->metrics.items);
    free(r->frames.items);
}
