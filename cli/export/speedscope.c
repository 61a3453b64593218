/* speedscope's JSON: a sampled profile for each thread, in time order where the runs have one. */
#include "cli/export/export.h"
#include "schema/support/text.h"

#define KNOWN_UNITS "seconds milliseconds microseconds nanoseconds bytes" /* those of its schema */

struct document {
    struct export_job *job;
    uint32_t *order;        /* the samples by thread, then time */
    ARRAY(uint32_t) frames; /* of one stack, leaf first */
};

static int compare_samples(const void *left, const void *right, void *snapshot)
{
    uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    const struct snapshot_sample *a = snapshot_sample(snapshot, first),
                                 *b = snapshot_sample(snapshot, second);
    int order = span_compare(snapshot_text(snapshot, a->thread), snapshot_text(snapshot, b->thread));
    order = order ? order : COMPARE(map_pair(a->run, a->position), map_pair(b->run, b->position));
    return order ? order : COMPARE(first, second);
}

/* A frame is a function: speedscope would draw each line of one as a box of its own. */
static bool write_frames(struct export_job *job)
{
    const struct snapshot *s = job->snapshot;
    bool ok = true;
    for (uint32_t i = 1; ok && i <= s->functions.strings.count; i++) {
        const struct snapshot_function *function = snapshot_function(s, i);
        buffer_add_text(&job->text, i > 1 ? ",\n{\"name\":" : "\n{\"name\":");
        text_add_json(&job->text, snapshot_text(s, function->name));
        if (function->file) {
            buffer_add_text(&job->text, ",\"file\":");
            text_add_json(&job->text, snapshot_text(s, function->file));
        }
        if (function->line)
            buffer_format(&job->text, ",\"line\":%u", function->line);
        buffer_add_char(&job->text, '}');
        ok = export_flush(job);
    }
    return ok;
}

static bool write_stack(struct document *d, uint32_t node)
{
    const struct snapshot *s = d->job->snapshot;
    struct buffer *text = &d->job->text;
    for (d->frames.count = 0; node; node = s->tree.nodes.items[node].parent)
        if (!array_add(&d->frames, snapshot_site(s, s->tree.nodes.items[node].function)->function - 1))
            return fail_memory(d->job->err);
    buffer_add_char(text, '[');
    for (size_t i = d->frames.count; i-- > 0;) {
        buffer_add_integer(text, d->frames.items[i]);
        buffer_add_text(text, i ? "," : "");
    }
    buffer_add_char(text, ']');
    return export_flush(d->job);
}

/* Of the samples from `first` up to `end` in the order. */
static bool write_profile(struct document *d, struct span name, size_t first, size_t end)
{
    const struct snapshot *s = d->job->snapshot;
    const struct snapshot_metric *metric = &s->metrics.items[0];
    struct buffer *text = &d->job->text;
    struct value sum = value_integer(0);
    bool ok = true, is_known = span_is_among(span_of(metric->unit), KNOWN_UNITS);
    buffer_format(text,
                  "\n{\"type\":\"sampled\",\"unit\":\"%s\",\"name\":", is_known ? metric->unit : "none");
    text_add_json(text, name);
    buffer_add_text(text, ",\"samples\":[");
    for (size_t i = first; ok && !ferror(d->job->out) && i < end; i++) {
        buffer_add_text(text, i > first ? ",\n" : "\n");
        ok = write_stack(d, snapshot_sample(s, d->order[i])->node);
    }
    buffer_add_text(text, "],\n\"weights\":[");
    for (size_t i = first; ok && i < end; i++) {
        struct value weight = snapshot_value(&metric->self, d->order[i]);
        buffer_add_text(text, i > first ? "," : "");
        value_write_number(text, weight);
        ok = (value_add(&sum, weight) || fail(d->job->err, "add up fewer runs, or choose a coarser --unit",
                                              "a sum does not fit in 64 bits")) &&
             export_flush(d->job);
    }
    buffer_add_text(text, "],\"startValue\":0,\"endValue\":");
    value_write_number(text, sum);
    buffer_add_char(text, '}');
    return ok;
}

/* There is one even if there are no samples, or speedscope would refuse the file. */
static bool write_profiles(struct document *d)
{
    const struct snapshot *s = d->job->snapshot;
    size_t count = 0, first = 0;
    for (size_t i = 0; i < s->samples.strings.count; i++)
        if (export_is_positive(d->job, snapshot_value(&s->metrics.items[0].self, d->order[i])))
            d->order[count++] = d->order[i];
    do {
        uint32_t thread = count ? snapshot_sample(s, d->order[first])->thread : 0;
        size_t end = first;
        while (end < count && snapshot_sample(s, d->order[end])->thread == thread)
            end++;
        buffer_add_text(&d->job->text, first ? "," : "");
        if (!write_profile(d, thread ? snapshot_text(s, thread) : span_of(s->metrics.items[0].name), first,
                           end))
            return false;
        first = end;
    } while (first < count);
    return true;
}

static bool write_speedscope(struct export_job *job)
{
    struct document d = {job, export_sorted(job, job->snapshot->samples.strings.count, compare_samples)};
    buffer_add_text(&job->text, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                                "\"exporter\":\"profdb@" PROFDB_VERSION "\",\"name\":");
    text_add_json(&job->text, span_of(job->snapshot->scope.runs.label));
    buffer_add_text(&job->text, ",\"shared\":{\"frames\":[");
    bool ok = d.order && write_frames(job);
    buffer_add_text(&job->text, "]},\n\"profiles\":[");
    ok = ok && write_profiles(&d);
    buffer_add_text(&job->text, "]}\n");
    free(d.order);
    free(d.frames.items);
    return ok && export_flush(job);
}

const struct exporter speedscope_exporter = {
    .name = "speedscope",
    .parts = KEEP_PLACES | KEEP_THREADS | KEEP_ORDER,
    .holds_one_metric = true,
    .write = write_speedscope,
};
