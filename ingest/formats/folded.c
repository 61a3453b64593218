/* Folded stacks, the input of flamegraph.pl: "main;parse;read 12", one stack to a line, root first. */
#include "ingest/reader.h"

#include "ingest/formats/csv/csv.h"
#include "ingest/formats/place.h"
#include "ingest/input/json.h"
#include "schema/support/array.h"
#include "schema/support/interner.h"
#include "schema/support/limits.h"

/* A line that ends in two numbers. Only the end of the file tells whether the first is part of a name. */
struct undecided {
    uint32_t parent; /* in `prefixes`: the frames before the last, and their ';' */
    struct span leaf;
    struct value last;
};

struct austin_values {
    int64_t time, memory;
    bool is_idle;
};

enum { AUSTIN_TIME, AUSTIN_CPU, AUSTIN_ALLOCATED, AUSTIN_FREED, AUSTIN_METRICS };

struct folded {
    struct builder *out;
    struct interner frame_texts;
    ARRAY(struct frame) known; /* by number in frame_texts, less 1 */
    ARRAY(struct frame) frames;
    struct buffer previous; /* Files are mostly sorted, so a stack starts like the one before it. */
    ARRAY(size_t) ends;     /* where each of its frames ends, with the ';' */
    bool has_one_column;
    uint32_t metric;
    uint32_t austin_metrics[AUSTIN_METRICS];
    struct interner prefixes;
    ARRAY(struct undecided) undecided;
    struct arena leaves;
};

static struct span last_word(struct span text)
{
    size_t start = text.size;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    return span_tail(text, start ? start : text.size);
}

static size_t skip_digits(struct span *text)
{
    size_t count = 0;
    while (count < text->size && is_digit(text->data[count]))
        count++;
    *text = span_tail(*text, count);
    return count;
}

/* Takes a number from the end of the text: digits with an optional fraction and exponent, after white space.
 */
static bool chop_number(struct span *text, struct span *number)
{
    struct span word = last_word(*text), rest = word;
    if (!skip_digits(&rest))
        return false;
    if (span_skip(&rest, "."))
        skip_digits(&rest);
    if (span_skip(&rest, "e") || span_skip(&rest, "E")) {
        if (!span_skip(&rest, "+"))
            span_skip(&rest, "-");
        if (!skip_digits(&rest))
            return false;
    }
    if (rest.size)
        return false;
    *number = word;
    *text = span_trim_right(span_head(*text, text->size - word.size));
    return true;
}

/* The same for what `austin --full` writes: TIME,IDLE,MEMORY. */
static bool chop_austin_values(struct span *text, struct austin_values *out)
{
    struct span word = last_word(*text), time, memory;
    out->is_idle = span_split(word, ",1,", &time, &memory);
    if ((!out->is_idle && !span_split(word, ",0,", &time, &memory)) || !span_is_digits(time) ||
        !span_integer(time, &out->time) || !span_integer(memory, &out->memory) || out->memory == INT64_MIN)
        return false;
    *text = span_trim_right(span_head(*text, text->size - word.size));
    return true;
}

static bool has_value(struct span line)
{
    return chop_number(&line, &(struct span){0}) || chop_austin_values(&line, &(struct austin_values){0});
}

/* A root may start with '#', as Ruby's #<Class:Report> does, but not with "# ". */
static bool is_comment(struct span line)
{
    struct span rest = line;
    while (span_skip(&rest, "#"))
        continue;
    return !rest.size || (rest.size < line.size && (is_blank(rest.data[0]) || !has_value(line)));
}

static int folded_bid(struct span head)
{
    size_t lines = 0, usable = 0, with_frames = 0;
    if ((head.size && memchr(head.data, 0, head.size)) || csv_is_profile(head))
        return BID_NONE;
    for (struct span line; lines < 200 && span_next_line(&head, &line);) {
        if (is_comment(line = span_trim_right(line)))
            continue;
        lines++;
        if (has_value(line)) {
            usable++;
            with_frames += span_contains(line, ";");
        } else if (!head.size && lines == 1 && line.size > 500000 && span_contains(line, ";") &&
                   !span_starts(line, "{\"")) {
            return BID_LIKELY; /* One stack fills the head. */
        }
    }
    return usable * 2 < lines || !usable       ? BID_NONE
           : with_frames && usable * 2 > lines ? BID_LIKELY
                                               : BID_POSSIBLE;
}

static struct frame parse_frame(struct builder *out, struct span text)
{
    struct span name, place, file, digits;
    int64_t line;
    if (text.size > 4 && span_starts(span_tail(text, text.size - 4), "_[") && span_ends(text, "]") &&
        text.data[text.size - 2] && strchr("kjiw01", text.data[text.size - 2]))
        text.size -= 4;
    if (split_place(text, &name, &place) && name.size && span_split_last(place, ":", &file, &digits) &&
        span_is_digits(digits) && span_integer(digits, &line) && line <= UINT32_MAX)
        return (struct frame){builder_function(out, (struct function_spec){name, file}), (uint32_t)line};
    return (struct frame){builder_function(out, (struct function_spec){text})};
}

static size_t shared_length(struct span a, struct span b)
{
    size_t size = a.size < b.size ? a.size : b.size, shared = 0;
    enum { STEP = 64 };
    while (shared + STEP <= size && memcmp(a.data + shared, b.data + shared, STEP) == 0)
        shared += STEP;
    while (shared < size && a.data[shared] == b.data[shared])
        shared++;
    return shared;
}

static bool parse_stack(struct folded *f, struct span stack, uint32_t *sample)
{
    size_t shared = shared_length(stack, buffer_span(&f->previous));
    while (f->ends.count && f->ends.items[f->ends.count - 1] > shared)
        f->ends.count--;
    f->frames.count = f->ends.count;
    if (!buffer_reserve(&f->previous, stack.size))
        return false;
    f->previous.size = shared;
    buffer_add(&f->previous, span_tail(stack, shared));

    struct span rest = span_tail(stack, f->ends.count ? f->ends.items[f->ends.count - 1] : 0);
    for (struct span text; f->frames.count <= LIMIT_STACK_DEPTH && span_next(&rest, ';', &text);) {
        if (!text.size)
            continue;
        uint32_t number = interner_add(&f->frame_texts, text);
        if (!number || (number > f->known.count && !array_add(&f->known, parse_frame(f->out, text))) ||
            !array_add(&f->frames, f->known.items[number - 1]) ||
            !array_add(&f->ends, (size_t)(text.data - stack.data) + text.size + 1))
            return false;
    }
    *sample =
        builder_sample(f->out, (struct sample){builder_stack(f->out, f->frames.items, f->frames.count)});
    return !f->previous.failed;
}

static uint32_t add_metric(struct folded *f, const char *name, bool is_default)
{
    struct span own_name = span_of(builder_options(f->out)->value), unit = span_of("");
    span_split(own_name, ":", &own_name, &unit);
    return builder_metric(f->out, (struct metric_spec){name            ? span_of(name)
                                                       : own_name.size ? own_name
                                                                       : span_of("samples"),
                                                       unit, METRIC_SAMPLED, is_default});
}

static bool parse_value(struct span number, struct where at, struct value *out, struct error *err)
{
    if (!span_chop(&number, ".0"))
        span_chop(&number, ".");
    if (!value_parse_number(number, out))
        return fail_at(err, at, "record it in a coarser unit", "%.*s does not fit in 64 bits",
                       SPAN_SHOWN(number));
    if (out->type == VALUE_REAL && (span_contains(number, "e") || span_contains(number, "E")))
        *out = json_number(out->real); /* awk writes a large count as 1e+07. */
    return true;
}

/* Adds the lines that were held back, with one column or with two. */
static bool decide(struct folded *f, bool has_one_column, struct where at, struct error *err)
{
    struct buffer text = {0};
    uint32_t before = has_one_column ? 0 : add_metric(f, "before", false), sample = 0;
    bool ok = true;
    f->has_one_column = has_one_column;
    f->metric = add_metric(f, has_one_column ? NULL : "after", true);
    for (size_t i = 0; ok && i < f->undecided.count; i++) {
        const struct undecided *line = &f->undecided.items[i];
        text.size = 0;
        buffer_add(&text, interner_get(&f->prefixes, line->parent));
        buffer_add(&text, line->leaf);
        struct span stack = buffer_span(&text), number;
        struct value first = value_null();
        ok = (has_one_column || !chop_number(&stack, &number) || parse_value(number, at, &first, err)) &&
             ((!text.failed && parse_stack(f, stack, &sample)) || fail_memory(err));
        if (ok) {
            builder_add(f->out, sample, before, first);
            builder_add(f->out, sample, f->metric, line->last);
        }
    }
    buffer_free(&text);
    return ok;
}

static bool hold_back(struct folded *f, struct span stack, struct value last)
{
    struct span prefix, leaf = stack;
    span_split_last(stack, ";", &prefix, &leaf);
    struct undecided line = {interner_add(&f->prefixes, span_head(stack, stack.size - leaf.size)),
                             {arena_copy(&f->leaves, leaf), leaf.size},
                             last};
    return line.parent && line.leaf.data && array_add(&f->undecided, line);
}

static bool add_austin_line(struct folded *f, struct span stack, struct austin_values line)
{
    static const char *const names[AUSTIN_METRICS] = {"time", "cpu", "allocated", "freed"};
    const int64_t values[AUSTIN_METRICS] = {line.time, line.is_idle ? 0 : line.time,
                                            line.memory > 0 ? line.memory : 0,
                                            line.memory < 0 ? -line.memory : 0};
    uint32_t sample;
    if (!parse_stack(f, stack, &sample))
        return false;
    for (int i = 0; i < AUSTIN_METRICS; i++) {
        if (!f->austin_metrics[i])
            f->austin_metrics[i] =
                builder_metric(f->out, (struct metric_spec){span_of(names[i]),
                                                            span_of(i < AUSTIN_ALLOCATED ? "us" : "bytes")});
        builder_add(f->out, sample, f->austin_metrics[i], value_integer(values[i]));
    }
    return true;
}

static bool read_line(struct folded *f, struct span stack, struct where at, struct error *err)
{
    struct span number;
    struct value value;
    uint32_t sample;
    struct austin_values austin;
    if (!chop_number(&stack, &number)) {
        if (chop_austin_values(&stack, &austin))
            return add_austin_line(f, stack, austin) || fail_memory(err);
        builder_skip(f->out, "lines with no value");
        return true;
    }
    if (!parse_value(number, at, &value, err))
        return false;
    struct span shorter = stack;
    if (!f->has_one_column && chop_number(&shorter, &number))
        return hold_back(f, stack, value) || fail_memory(err);
    if (!f->has_one_column && !decide(f, true, at, err))
        return false;
    if (!parse_stack(f, stack, &sample))
        return fail_memory(err);
    builder_add(f->out, sample, f->metric, value);
    return true;
}

static bool folded_read(struct input *in, struct builder *out, struct error *err)
{
    struct folded f = {.out = out};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);)
        ok = is_comment(line = span_trim_right(line)) || read_line(&f, line, input_where(in), err);
    if (ok && !f.has_one_column && !f.undecided.count && !f.austin_metrics[AUSTIN_TIME])
        ok = fail_at(err, input_where(in), "a line looks like 'main;work 12'", "no line ends in a value");
    /* --value names one column, so it also says that there is only one. */
    ok = ok && (f.has_one_column || !f.undecided.count ||
                decide(&f, builder_options(out)->value != NULL, input_where(in), err));
    interner_free(&f.frame_texts);
    interner_free(&f.prefixes);
    arena_free(&f.leaves);
    buffer_free(&f.previous);
    free(f.known.items);
    free(f.frames.items);
    free(f.ends.items);
    free(f.undecided.items);
    return ok;
}

const struct reader folded_reader = {.name = "folded", .bid = folded_bid, .read = folded_read};
