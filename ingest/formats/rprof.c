/* The output of R's Rprof(): a header, then a line for each sample, with quoted names from leaf to root. */
#include "ingest/reader.h"

#include "schema/support/array.h"
#include "schema/support/limits.h"
#include "schema/support/map.h"

#define DAMAGED "the file is damaged; remove that line, or record it again"

struct header {
    struct span before; /* the sample that a killed process left unfinished, if another appended to it */
    int64_t interval;   /* microseconds */
    bool has_memory;
};

struct rprof {
    struct input *in;
    struct builder *out;
    struct error *err;
    uint32_t samples, time, alloc; /* the metrics */

    /* The segment: Rprof(append = TRUE) starts another. */
    int64_t interval, heap; /* `heap` is -1 before its first sample */
    struct map files;

    /* The sample. */
    ARRAY(struct frame) frames;
    struct frame next; /* holds the line reference that waits for its name */
    int64_t growth;
    bool is_in_name; /* A name went on past the end of the last line. */
    struct buffer name;
};

static bool parse_header(struct span line, struct header *out)
{
    struct span digits;
    line = span_trim_right(line);
    if (!line.size || !is_digit(line.data[line.size - 1]) ||
        !span_split_last(line, "sample.interval=", &line, &digits) || !span_is_digits(digits) ||
        !span_integer(digits, &out->interval))
        return false;
    span_chop(&line, "line profiling: ");
    span_chop(&line, "GC profiling: ");
    out->has_memory = span_chop(&line, "memory profiling: ");
    out->before = span_trim(line);
    return true;
}

static int rprof_bid(struct span head)
{
    struct span line;
    struct header header;
    head = span_trim_left(head);
    if (!span_next_line(&head, &line))
        return BID_NONE;
    return parse_header(line, &header) && !header.before.size ? BID_CERTAIN : BID_NONE;
}

static void drop_unfinished(struct rprof *r)
{
    builder_skip(r->out, "unfinished samples");
    r->is_in_name = false;
}

static void start_segment(struct rprof *r, const struct header *header)
{
    if (r->is_in_name || header->before.size)
        drop_unfinished(r);
    if (header->has_memory)
        r->alloc = builder_metric(r->out, (struct metric_spec){span_of("alloc"), span_of("bytes")});
    r->interval = header->interval;
    r->heap = -1;
    map_free(&r->files);
}

static bool define_file(struct rprof *r, struct span rest)
{
    struct span digits, path;
    int64_t number;
    if (!span_split(rest, ":", &digits, &path) || !span_integer(digits, &number))
        return fail_at(r->err, input_where(r->in), DAMAGED, "expected '#File NUMBER: PATH'");
    return map_put(&r->files, (uint64_t)number, builder_path(r->out, span_trim(path))) || fail_memory(r->err);
}

/* :SMALL:LARGE:NODES:COPIES: gives the size of the heap; the first two count in units of 8 bytes. */
static bool read_memory(struct rprof *r, struct span *rest)
{
    static const int64_t bytes[] = {8, 8, 1, 0};
    int64_t heap = 0, number;
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        struct span digits;
        if (!span_split(*rest, ":", &digits, rest) || !span_is_digits(digits))
            return fail_at(r->err, input_where(r->in), DAMAGED,
                           "expected four memory figures, as in :1:2:3:4:");
        if (!span_integer(digits, &number) || __builtin_mul_overflow(number, bytes[i], &number) ||
            __builtin_add_overflow(heap, number, &heap))
            return fail_at(r->err, input_where(r->in), DAMAGED, "the heap's size does not fit in 64 bits");
    }
    r->growth = r->heap >= 0 && heap > r->heap ? heap - r->heap : 0;
    r->heap = heap;
    return true;
}

static struct span take_digits(struct span *text)
{
    size_t size = 0;
    while (size < text->size && is_digit(text->data[size]))
        size++;
    struct span digits = span_head(*text, size);
    *text = span_tail(*text, size);
    return digits;
}

/* FILE#LINE, up to a space or the end. */
static bool take_reference(struct span *text, int64_t *file, int64_t *line)
{
    struct span rest = *text;
    if (!span_integer(take_digits(&rest), file) || !span_skip(&rest, "#") ||
        !span_integer(take_digits(&rest), line) || (rest.size && !is_blank(rest.data[0])))
        return false;
    *text = rest;
    return true;
}

/* Nothing is escaped, so a quote ends a name only if what follows it can follow a name. */
static bool take_name(struct span *text, struct span *name)
{
    int64_t file, line;
    for (struct span rest = *text, part; span_split(rest, "\"", &part, &rest);) {
        struct span after = rest;
        if (span_trim_left(rest).size &&
            !(span_skip(&after, " ") && (span_starts(after, "\"") || take_reference(&after, &file, &line))))
            continue;
        *name = span_head(*text, text->size - rest.size - 1);
        *text = rest;
        return true;
    }
    return false;
}

/* Reads a name, or as much of it as this line has. */
static bool read_name(struct rprof *r, struct span *rest)
{
    struct span name = *rest;
    bool goes_on = !take_name(rest, &name);
    if (goes_on || r->is_in_name) {
        r->name.size = r->is_in_name ? r->name.size : 0;
        buffer_add(&r->name, name);
        buffer_add_text(&r->name, goes_on ? "\n" : "");
        name = buffer_span(&r->name);
        if (r->name.failed)
            return fail_memory(r->err);
    }
    if ((r->is_in_name = goes_on))
        rest->size = 0;
    if (goes_on && name.size <= LIMIT_NAME_BYTES)
        return true;
    r->next.function = builder_function(r->out, (struct function_spec){name});
    if (r->frames.count <= LIMIT_STACK_DEPTH && !array_add(&r->frames, r->next))
        return fail_memory(r->err);
    r->next = (struct frame){0};
    return true;
}

/* A line with no name was taken at top level. As in summaryRprof, it is in no figure. */
static void add_sample(struct rprof *r)
{
    struct frame *frames = r->frames.items;
    size_t count = r->frames.count;
    if (!count)
        return;
    for (size_t i = 0; i < count / 2; i++) {
        struct frame leafward = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = leafward;
    }
    uint32_t sample = builder_sample(r->out, (struct sample){builder_stack(r->out, frames, count)});
    builder_add(r->out, sample, r->samples, value_integer(1));
    builder_add(r->out, sample, r->time, value_integer(r->interval));
    if (r->alloc)
        builder_add(r->out, sample, r->alloc, value_integer(r->growth));
}

static bool read_frames(struct rprof *r, struct span rest)
{
    int64_t file, line;
    if (r->is_in_name && !read_name(r, &rest))
        return false;
    while ((rest = span_trim_left(rest)).size) {
        if (take_reference(&rest, &file, &line))
            r->next = (struct frame){0, frame_line(line), map_get(&r->files, (uint64_t)file)};
        else if (!span_skip(&rest, "\""))
            return fail_at(r->err, input_where(r->in), DAMAGED, "expected a quoted name, not '%.*s'",
                           SPAN_SHOWN(rest));
        else if (!read_name(r, &rest))
            return false;
    }
    if (!r->is_in_name)
        add_sample(r);
    return true;
}

static bool read_line(struct rprof *r, struct span line)
{
    struct header header;
    if (parse_header(line, &header)) {
        start_segment(r, &header);
        return true;
    }
    if (!r->is_in_name && !span_trim(line).size)
        return true;
    if (r->interval < 0)
        return fail_at(r->err, input_where(r->in),
                       "the first line of Rprof's output ends in sample.interval=N", "the header is missing");
    if (!input_line_ended(r->in)) {
        drop_unfinished(r); /* It is the root end that is lost, so the stack would be wrong. */
        return true;
    }
    if (r->is_in_name)
        return read_frames(r, line);
    if (span_skip(&line, "#File "))
        return define_file(r, line);
    r->frames.count = 0;
    r->next = (struct frame){0};
    r->growth = 0;
    return (!span_skip(&line, ":") || read_memory(r, &line)) && read_frames(r, line);
}

static bool rprof_read(struct input *in, struct builder *out, struct error *err)
{
    struct rprof r = {in, out, err, .interval = -1};
    bool ok = true;
    r.samples = builder_metric(out, (struct metric_spec){span_of("samples")});
    r.time = builder_metric(out, (struct metric_spec){span_of("time"), span_of("microseconds")});
    builder_keep_order(out);
    for (struct span line; ok && input_line(in, &line);)
        ok = read_line(&r, line);
    if (ok && r.is_in_name)
        drop_unfinished(&r);
    if (ok && r.interval < 0)
        ok = fail_at(err, input_where(in), "check that Rprof() was called", "the file is empty");
    map_free(&r.files);
    buffer_free(&r.name);
    free(r.frames.items);
    return ok;
}

const struct reader rprof_reader = {.name = "rprof", .bid = rprof_bid, .read = rprof_read};
