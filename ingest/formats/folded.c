/* Folded stacks, the input of flamegraph.pl: "main;parse;read 12", one stack to a line, root first. */
#include "ingest/reader.h"

#include "ingest/formats/csv/csv.h"
#include "schema/support/array.h"
#include "schema/support/interner.h"
#include "schema/support/limits.h"

/* A line that ends in two numbers. Only the end of the file tells whether the first is part of a name. */
struct undecided {
    uint32_t parent; /* in `prefixes`: the frames before the last, and their ';' */
    struct span leaf;
    struct value last;
};

struct folded {
    struct builder *out;
    struct interner frame_texts;
    ARRAY(struct frame) known; /* by number in frame_texts, less 1 */
    ARRAY(struct frame) frames;
    struct buffer previous; /* Files are mostly sorted, so a stack starts like the one before it. */
    ARRAY(size_t) ends;     /* where each of its frames ends, with the ';' */
    bool has_one_column;
    uint32_t metric;
    struct interner prefixes;
    ARRAY(struct undecided) undecided;
    struct arena leaves;
};

static bool is_comment(struct span line)
{
    return !line.size || line.data[0] == '#';
}

/* Takes a number from the end of the text: digits with an optional fraction, after white space. */
static bool chop_number(struct span *text, struct span *number)
{
    size_t start = text->size, points = 0;
    while (start && (is_digit(text->data[start - 1]) || text->data[start - 1] == '.'))
        points += text->data[--start] == '.';
    if (start == text->size || !start || points > 1 || !is_digit(text->data[start]) ||
        !is_blank(text->data[start - 1]))
        return false;
    *number = span_tail(*text, start);
    *text = span_trim_right(span_head(*text, start));
    return true;
}

static int folded_bid(struct span head)
{
    size_t lines = 0, usable = 0, with_frames = 0;
    if ((head.size && memchr(head.data, 0, head.size)) || csv_is_profile(head))
        return BID_NONE;
    for (struct span line, number; lines < 200 && span_next_line(&head, &line);) {
        if (is_comment(line = span_trim_right(line)))
            continue;
        lines++;
        if (chop_number(&line, &number)) {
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
    if (span_split_last(text, " (", &name, &place) && name.size && span_chop(&place, ")") &&
        span_split_last(place, ":", &file, &digits) && span_is_digits(digits) &&
        span_integer(digits, &line) && line <= UINT32_MAX && !span_contains(file, "(") &&
        !span_contains(file, ")"))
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
    return value_parse_number(number, out) || fail_at(err, at, "record it in a coarser unit",
                                                      "%.*s does not fit in 64 bits", SPAN_SHOWN(number));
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

static bool read_line(struct folded *f, struct span stack, struct where at, struct error *err)
{
    struct span number;
    struct value value;
    uint32_t sample;
    if (!chop_number(&stack, &number)) {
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
    if (ok && !f.has_one_column && !f.undecided.count)
        ok = fail_at(err, input_where(in), "a line looks like 'main;work 12'", "no line ends in a value");
    /* --value names one column, so it also says that there is only one. */
    ok = ok && (f.has_one_column || decide(&f, builder_options(out)->value != NULL, input_where(in), err));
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
