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

/* An event's own metric, and the one that it shares with the same event on other kinds of core. */
struct event_metrics {
    uint32_t own, shared;
};

/* A processor with several kinds of core counts cycles:P as cpu_core/cycles/P and cpu_atom/cycles/P. Neither
 * stands for the program, so their sum is a metric too, under the name that it has on other machines. */
static bool name_across_cores(struct span event, struct buffer *out)
{
    struct span unit, name, modifiers;
    out->size = 0;
    if (!span_split(event, "/", &unit, &name) || !span_split_last(name, "/", &name, &modifiers) ||
        !name.size ||
        !(span_starts(unit, "cpu_") || span_starts(unit, "armv") || span_starts(unit, "apple_")))
        return false;
    buffer_add(out, name);
    buffer_add_text(out, modifiers.size ? ":" : "");
    buffer_add(out, modifiers);
    return true;
}

static struct event_metrics add_metrics(struct records *r, const struct perf_header *header)
{
    bool is_clock = span_starts(header->event, "cpu-clock") || span_starts(header->event, "task-clock");
    struct metric_spec spec = {.unit = span_of(is_clock && header->period.size ? "ns" : ""),
                               .is_default = !r->metrics.count};
    struct event_metrics made = {0};
    if (name_across_cores(header->event, &r->key)) {
        spec.name = buffer_span(&r->key);
        made.shared = builder_metric(r->out, spec);
    }
    spec.name = header->event;
    made.own = builder_metric(r->out, spec);
    return made;
}

static bool find_metrics(struct records *r, const struct perf_header *header)
{
    r->event = header->event.size ? interner_add(&r->events, header->event) : 0;
    if (r->event > r->metrics.count)
        return array_add(&r->metrics, add_metrics(r, header)) && !r->key.failed;
    return r->event || !header->event.size;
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
    r->sample = (struct sample){.thread = builder_known_thread(r->out, header->comm, header->tid),
                                .labels = labels_of(r, header)};
    r->period = period;
    r->chain.count = 0;
    if (header->time.size) {
        r->start = r->has_start ? r->start : time;
        r->has_start = true;
        r->sample.has_time = true;
        r->sample.time = time - r->start;
    }
    return find_metrics(r, header);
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
    struct event_metrics metrics = r->event ? r->metrics.items[r->event - 1] : (struct event_metrics){0};
    if (metrics.own && metrics.own != r->samples)
        builder_add(r->out, sample, metrics.own, value_integer(r->period));
    if (metrics.shared && metrics.shared != r->samples)
        builder_add(r->out, sample, metrics.shared, value_integer(r->period));
    r->chain.count = 0;
    return true;
}

void records_free(struct records *r)
{
    map_free(&r->line_numbers);
    interner_free(&r->names);
    interner_free(&r->events);
    map_free(&r->functions);
    buffer_free(&r->key);
    free(r->chain.items);
    free(r->lines.items);
    free(r->metrics.items);
    free(r->frames.items);
}
