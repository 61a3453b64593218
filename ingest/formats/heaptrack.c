/* heaptrack's log of every allocation and release. A line is a letter and hexadecimal numbers. Strings,
 * addresses and traces count from 1, and kinds of allocation from 0, in the order of their lines. */
#include "ingest/reader.h"

#include "ingest/formats/heap.h"
#include "ingest/formats/pprof/conventions.h"
#include "ingest/formats/stack_table.h"
#include "schema/support/limits.h"

#include <inttypes.h>

enum { NEWEST_VERSION = 3, FIRST_WITH_SIZES = 3 };

/* What heaptrack_print never counts as leaked. */
static const char *const known_leaks[] = {"__nss_module_allocate", "__gconv_read_conf", "__new_exitfn",
                                          "tzset_internal",        "dl_open_worker",    "g_main_context_new",
                                          "g_thread_self"};

struct string {
    struct span text;
    bool is_suppressed;
};

struct address_frame {
    struct frame frame;
    uint32_t name, file, module; /* strings */
};

/* Its frames in `frames`, the innermost inlined function first. operator new has none. */
struct address {
    size_t first, count;
    bool is_suppressed;
};

struct trace {
    uint32_t address, parent, row;
    bool is_suppressed;
    int64_t allocations, temporaries, allocated, live;
    /* What was live at the peak of that number. It is noted at the first change after the peak. */
    int64_t at_peak, peak_number;
};

struct allocation {
    int64_t size;
    uint32_t trace;
};

struct heaptrack {
    struct input *in;
    struct builder *out;
    struct error *err;
    uint64_t version, page_bytes, most_pages, last_allocation;
    bool has_end;
    ARRAY(struct string) strings;
    ARRAY(struct address_frame) frames;
    ARRAY(struct address) addresses;
    ARRAY(struct trace) traces;
    ARRAY(struct allocation) allocations;
    ARRAY(struct span) patterns;
    int64_t allocated, live, peak, peak_number;
    struct stack_table stacks;
    struct arena arena;
    struct buffer text;
};

#define fail_log(h, ...)                                                                                     \
    fail_at((h)->err, input_where((h)->in), "the file is damaged; copy or record it again", __VA_ARGS__)

/* Takes a number and the blank after it. */
static bool take_hex(struct span *rest, uint64_t *out)
{
    enum { MOST_DIGITS = 16 };
    size_t size = 0;
    for (*out = 0; size < rest->size && is_hex_digit(rest->data[size]); size++)
        *out = *out << 4 | (uint64_t)(is_digit(rest->data[size]) ? rest->data[size] - '0'
                                                                 : (rest->data[size] | 32) - 'a' + 10);
    if (!size || size > MOST_DIGITS || (size < rest->size && rest->data[size] != ' '))
        return false;
    *rest = span_tail(*rest, size < rest->size ? size + 1 : size);
    return true;
}

static int heaptrack_bid(struct span head)
{
    struct span line;
    uint64_t version;
    return span_next_line(&head, &line) && span_skip(&line, "v ") && take_hex(&line, &version) &&
                   version >= 0x10000 && head.size > 1 && head.data[0] && strchr("XIxms", head.data[0]) &&
                   head.data[1] == ' '
               ? BID_CERTAIN
               : BID_NONE;
}

static bool take_number(struct heaptrack *h, struct span *rest, uint64_t *out)
{
    return take_hex(rest, out) || fail_log(h, "a hexadecimal number is missing");
}

/* One of `count` things that earlier lines have defined. */
static bool take_index(struct heaptrack *h, struct span *rest, size_t count, const char *what, uint32_t *out)
{
    uint64_t index;
    if (!take_number(h, rest, &index))
        return false;
    *out = (uint32_t)index;
    return (index < count && index < LIMIT_ROWS) ||
           fail_log(h, "the %s %" PRIx64 " is not defined", what, index);
}

static bool read_version(struct heaptrack *h, struct span rest)
{
    uint64_t release;
    if (h->version)
        return fail_at(h->err, input_where(h->in),
                       "keep them in separate files, and import those with --combine",
                       "a second recording follows the first");
    if (!take_number(h, &rest, &release))
        return false;
    if (take_hex(&rest, &h->version) && h->version && h->version <= NEWEST_VERSION)
        return true;
    return fail_at(h->err, input_where(h->in), "import the stacks that 'heaptrack_print -F FILE' writes",
                   "only the versions 1 to %d of heaptrack's format are read", NEWEST_VERSION);
}

static bool read_string(struct heaptrack *h, struct span text)
{
    uint64_t size = text.size;
    if (h->version >= FIRST_WITH_SIZES &&
        (!take_hex(&text, &size) || size > text.size || span_trim(span_tail(text, size)).size))
        return fail_log(h, "a string does not have the size that stands before it");
    text.size = size;
    struct string string = {{arena_copy(&h->arena, text), text.size}};
    return (string.text.data && array_add(&h->strings, string)) || fail_memory(h->err);
}

static struct span string_at(const struct heaptrack *h, uint32_t index)
{
    return h->strings.items[index].text;
}

/* ADDRESS MODULE [FUNCTION [FILE LINE [FUNCTION FILE LINE]...]] */
static bool read_address(struct heaptrack *h, struct span rest)
{
    struct address address = {h->frames.count};
    uint32_t module;
    uint64_t number;
    if (!take_number(h, &rest, &number) || !take_index(h, &rest, h->strings.count, "string", &module))
        return false;
    do {
        struct address_frame made = {.module = module};
        number = 0;
        if ((rest.size && !take_index(h, &rest, h->strings.count, "string", &made.name)) ||
            (rest.size && !(take_index(h, &rest, h->strings.count, "string", &made.file) &&
                            take_number(h, &rest, &number))))
            return false;
        struct function_spec spec = {string_at(h, made.name), string_at(h, made.file), string_at(h, module)};
        if (!spec.name.size)
            spec.name = pprof_name_after(spec.module, &h->text);
        made.frame = (struct frame){builder_function(h->out, spec), frame_line((int64_t)number)};
        if (h->text.failed || !array_add(&h->frames, made))
            return fail_memory(h->err);
        address.count++;
    } while (rest.size);
    /* As in heaptrack_print, the cost is that of whoever said `new`. */
    struct span name = string_at(h, h->frames.items[address.first].name);
    if (span_skip(&name, "operator new") &&
        (span_skip(&name, "[]"), span_is(name, "(unsigned long)") || span_is(name, "(unsigned int)")))
        address.count = 0;
    return array_add(&h->addresses, address) || fail_memory(h->err);
}

static bool read_trace(struct heaptrack *h, struct span rest)
{
    struct trace trace = {0};
    return take_index(h, &rest, h->addresses.count, "address", &trace.address) &&
           take_index(h, &rest, h->traces.count, "trace", &trace.parent) &&
           (array_add(&h->traces, trace) || fail_memory(h->err));
}

static bool read_allocation(struct heaptrack *h, struct span rest)
{
    struct allocation made;
    uint64_t size;
    if (!take_number(h, &rest, &size) || !take_index(h, &rest, h->traces.count, "trace", &made.trace))
        return false;
    made.size = size > INT64_MAX ? INT64_MAX : (int64_t)size;
    return array_add(&h->allocations, made) || fail_memory(h->err);
}

/* An allocation is temporary if the next event releases one of its size and trace. heaptrack_print has 0 both
 * for the first kind and for none, and its figure is the one that users know. */
static bool read_event(struct heaptrack *h, struct span rest, bool is_release)
{
    uint32_t index;
    if (!take_index(h, &rest, h->allocations.count, "allocation", &index))
        return false;
    int64_t size = h->allocations.items[index].size;
    struct trace *trace = &h->traces.items[h->allocations.items[index].trace];
    if (trace->peak_number != h->peak_number)
        trace->at_peak = trace->live;
    trace->peak_number = h->peak_number;
    if (is_release && size > trace->live)
        return fail_log(h, "more is released than was allocated");
    if (!is_release && __builtin_add_overflow(h->allocated, size, &h->allocated))
        return fail_log(h, "the sum of the allocations does not fit in 64 bits");
    trace->live += is_release ? -size : size;
    h->live += is_release ? -size : size;
    trace->allocated += is_release ? 0 : size;
    trace->allocations += !is_release;
    trace->temporaries += is_release && index == h->last_allocation;
    h->last_allocation = is_release ? 0 : index;
    h->peak_number += h->live > h->peak;
    h->peak = h->live > h->peak ? h->live : h->peak;
    return true;
}

/* The program's own, in the syntax of LeakSanitizer. */
static bool add_pattern(struct heaptrack *h, struct span text)
{
    struct span kept = {arena_copy(&h->arena, text), text.size};
    if (h->patterns.count == LIMIT_SUPPRESSIONS)
        return fail_at(h->err, input_where(h->in), "build the program with fewer of them",
                       "the number of suppressions is above the limit of %d", LIMIT_SUPPRESSIONS);
    return (kept.data && array_add(&h->patterns, kept)) || fail_memory(h->err);
}

static bool read_line(struct heaptrack *h, struct span line)
{
    struct span rest = span_tail(line, line.size < 2 ? line.size : 2);
    uint64_t number;
    rest = span_starts(line, "s") ? rest : span_trim_right(rest);
    if (!span_trim(line).size || line.data[0] == '#') {
        h->has_end |= span_starts(line, "# ips:");
        return true;
    }
    if (!h->version && line.data[0] != 'v')
        return fail_at(h->err, input_where(h->in), "record with heaptrack 1.0 or later",
                       "the file does not start with heaptrack's version");
    switch (line.size == 1 || line.data[1] == ' ' ? line.data[0] : 0) {
    case '+':
    case '-':
        return read_event(h, rest, line.data[0] == '-');
    case 't':
        return read_trace(h, rest);
    case 'a':
        return read_allocation(h, rest);
    case 'i':
        return read_address(h, rest);
    case 's':
        return read_string(h, rest);
    case 'v':
        return read_version(h, rest);
    case 'S':
        return !span_skip(&rest, "leak:") || !rest.size || add_pattern(h, rest);
    case 'X':
        builder_fact(h->out, "command", value_span(rest));
        return true;
    case 'I':
        return take_number(h, &rest, &h->page_bytes);
    case 'R':
        if (!take_number(h, &rest, &number))
            return false;
        h->most_pages = number > h->most_pages ? number : h->most_pages;
        return true;
    case 'c': /* the time */
    case 'A': /* heaptrack was attached to a running program */
        return true;
    case 'x':
    case 'm':
        return fail_at(h->err, input_where(h->in),
                       "record without --raw, or run the heaptrack_interpret command that heaptrack printed",
                       "this is heaptrack's raw log, which has no names yet");
    default:
        builder_skip(h->out, "lines of an unknown kind");
        return true;
    }
}

/* ---- Adding up ---- */

/* A pattern is found anywhere in the text, unless it starts with ^ or ends with $. * stands for anything. */
static bool matches(struct span pattern, struct span text, struct buffer *piece)
{
    bool is_at_start = span_skip(&pattern, "^"),
         is_at_end = span_chop(&pattern, "$") && !span_ends(pattern, "*");
    for (struct span part, before; span_next(&pattern, '*', &part); is_at_start = false) {
        piece->size = 0;
        buffer_add(piece, part);
        if (part.size &&
            (!span_split(text, buffer_text(piece), &before, &text) || (is_at_start && before.size)))
            return false;
    }
    return !is_at_end || !text.size;
}

/* A leak is suppressed if a pattern fits any function, file or module on its stack. */
static void find_suppressed(struct heaptrack *h)
{
    struct string *strings = h->strings.items;
    for (size_t i = 1; i < h->strings.count; i++)
        for (size_t k = 0; strings[i].text.size && !strings[i].is_suppressed && k < h->patterns.count; k++)
            strings[i].is_suppressed = matches(h->patterns.items[k], strings[i].text, &h->text);
    for (struct address *address = h->addresses.items; address < array_end(&h->addresses); address++) {
        for (size_t i = 0; i < address->count; i++) {
            const struct address_frame *f = &h->frames.items[address->first + i];
            address->is_suppressed |= strings[f->name].is_suppressed || strings[f->file].is_suppressed ||
                                      strings[f->module].is_suppressed;
        }
    }
}

/* A trace's parent comes before it. */
static bool enter_trace(struct heaptrack *h, struct trace *trace)
{
    const struct address *address = &h->addresses.items[trace->address];
    trace->row = h->traces.items[trace->parent].row;
    trace->is_suppressed = address->is_suppressed || h->traces.items[trace->parent].is_suppressed;
    for (size_t i = address->count; i-- > 0;) {
        if (h->stacks.rows.count > LIMIT_ROWS)
            return fail(h->err, "record a shorter run", "the number of call paths is above the limit of %d",
                        LIMIT_ROWS);
        if (!array_add(&h->stacks.rows,
                       (struct stack_row){trace->row, h->frames.items[address->first + i].frame}))
            return fail_memory(h->err);
        trace->row = (uint32_t)h->stacks.rows.count - 1;
    }
    return true;
}

static bool add_up(struct heaptrack *h)
{
    static const char *const names[] = {HEAP_ALLOCATED, HEAP_ALLOCATIONS, HEAP_PEAK, HEAP_LEAKED,
                                        "temporary_objects"};
    uint32_t metrics[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        metrics[i] = heap_metric(h->out, names[i]);
    find_suppressed(h);
    int64_t suppressed = 0, resident;
    for (struct trace *t = h->traces.items; t < array_end(&h->traces); t++) {
        struct sample sample = {0};
        if (!enter_trace(h, t))
            return false;
        if (!t->allocations)
            continue;
        if (h->text.failed || !stack_table_get(&h->stacks, t->row, h->out, &sample.stack))
            return fail_memory(h->err);
        const int64_t values[] = {t->allocated, t->allocations,
                                  t->peak_number == h->peak_number ? t->at_peak : t->live,
                                  t->is_suppressed ? 0 : t->live, t->temporaries};
        uint32_t handle = builder_sample(h->out, sample);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            builder_add(h->out, handle, metrics[i], value_integer(values[i]));
        suppressed += t->is_suppressed ? t->live : 0;
    }
    if (suppressed)
        builder_fact(h->out, "suppressed_leak_bytes", value_integer(suppressed));
    if (!__builtin_mul_overflow(h->most_pages, h->page_bytes, &resident) && resident)
        builder_fact(h->out, "peak_resident_bytes", value_integer(resident));
    if (!h->has_end)
        builder_warn(h->out, "recordings that are cut off, whose leaks are all that was still in use");
    return true;
}

static bool heaptrack_read(struct input *in, struct builder *out, struct error *err)
{
    struct heaptrack h = {in, out, err};
    bool ok = (array_add(&h.strings, (struct string){span_of("")}) && array_extend(&h.addresses, 1) &&
               array_extend(&h.traces, 1) && array_extend(&h.stacks.rows, 1)) ||
              fail_memory(err);
    for (size_t i = 0; ok && i < COUNT_OF(known_leaks); i++)
        ok = add_pattern(&h, span_of(known_leaks[i]));
    for (struct span line; ok && input_line(in, &line);) {
        if (input_line_ended(in) || span_starts(line, "#"))
            ok = read_line(&h, line);
        else
            builder_skip(out, "last lines that are cut off");
    }
    if (ok && !(ok = add_up(&h)))
        error_locate(err, where_file(input_where(in).file));
    void *arrays[] = {h.strings.items, h.frames.items,      h.addresses.items,
                      h.traces.items,  h.allocations.items, h.patterns.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    stack_table_free(&h.stacks);
    arena_free(&h.arena);
    buffer_free(&h.text);
    return ok;
}

const struct reader heaptrack_reader = {.name = "heaptrack", .bid = heaptrack_bid, .read = heaptrack_read};
