/* The `key: value` lines of a callgrind file. They may stand anywhere. */
#include "ingest/formats/callgrind/parser.h"

static void start_part(struct parser *p)
{
    parser_end_block(p);
    p->part_is_listed = false;
}

/* 0 when memory runs out. */
static uint32_t find_event(struct dump *d, struct span name)
{
    uint32_t event = interner_add(&d->event_names, name);
    return event && array_extend(&d->events, (size_t)event + 1) ? event : 0;
}

static bool add_column(struct parser *p, struct span name)
{
    struct dump *d = p->dump;
    if (p->part.column_count == LIMIT_METRICS)
        return fail_at(p->err, input_where(p->in), "record fewer at a time",
                       "the number of events is above the limit of %d", LIMIT_METRICS);
    uint32_t event = find_event(d, name);
    if (!event || !array_add(&d->columns, event))
        return fail_memory(p->err);
    for (size_t i = 0; i < p->part.column_count; i++)
        if (dump_event(d, &p->part, i) == event)
            return fail_parse(p, "the event '%.*s' is listed twice", SPAN_SHOWN(name));
    d->events.items[event].producer = p->part.producer;
    p->part.column_count++;
    return true;
}

static bool read_events(struct parser *p, struct span names)
{
    start_part(p);
    p->part.first_column = p->dump->columns.count;
    p->part.column_count = 0;
    p->has_summary = p->has_totals = false;
    for (struct span name; span_next_word(&names, &name);) {
        if (!p->has_creator && !p->part.column_count)
            p->part.producer = producer_of_event(name, p->has_command);
        if (!add_column(p, name))
            return false;
    }
    return p->part.column_count || fail_parse(p, "the 'events:' line names no event");
}

/* "NAME : label". A derived event, "NAME = formula", is no column, so its label is never looked up. */
static bool read_event_label(struct parser *p, struct span text)
{
    struct span name, label;
    if (!span_split(text, ":", &name, &label))
        return true;
    uint32_t event = find_event(p->dump, span_trim(name));
    return (event &&
            (p->dump->events.items[event].label = interner_add(&p->dump->texts, span_trim(label)))) ||
           fail_memory(p->err);
}

static bool read_positions(struct parser *p, struct span names)
{
    p->address_count = 0;
    p->has_lines = false;
    p->line = 0;
    for (struct span name; span_next_word(&names, &name);) {
        bool is_address = span_is(name, "instr") || span_is(name, "bb");
        if (p->has_lines || (!is_address && !span_is(name, "line")))
            return fail_parse(p,
                              "the positions should be of 'instr bb line', in that order, but '%.*s' is not",
                              SPAN_SHOWN(name));
        p->address_count += is_address;
        p->has_lines = !is_address;
    }
    return p->address_count || p->has_lines || fail_parse(p, "the 'positions:' line names no position");
}

/* A thread's number comes again in each of its parts, and in each other process. */
static bool read_thread(struct parser *p, struct span number)
{
    struct dump *d = p->dump;
    int64_t key[] = {p->process, 0};
    if (!span_integer(number, &key[1]))
        return fail_parse(p, "'%.*s' is not a thread's number", SPAN_SHOWN(number));
    uint32_t known = interner_add(&d->thread_keys, (struct span){(const char *)key, sizeof key});
    if (!known || !array_extend(&d->threads, (size_t)known + 1))
        return fail_memory(p->err);
    if (!d->threads.items[known])
        d->threads.items[known] = builder_thread(p->out, span_of(""), number);
    start_part(p);
    p->part.thread = d->threads.items[known];
    return true;
}

/* Only the caches' sizes say something about the whole run; other descriptions are of one part. */
static void read_description(struct parser *p, struct span text)
{
    static const char *const caches[] = {"I1 cache", "D1 cache", "L2 cache", "LL cache"};
    struct span name, value;
    if (!span_split(text, ":", &name, &value) || !value.size)
        return;
    for (size_t i = 0; i < COUNT_OF(caches); i++)
        if (span_is(name, caches[i]))
            builder_fact(p->out, caches[i], value_span(span_trim(value)));
}

bool parser_header(struct parser *p, struct span key, struct span value)
{
    if (span_is(key, "events"))
        return read_events(p, value);
    if (span_is(key, "event"))
        return read_event_label(p, value);
    if (span_is(key, "positions"))
        return read_positions(p, value);
    if (span_is(key, "thread"))
        return read_thread(p, value);
    if (span_is(key, "creator")) {
        start_part(p);
        p->has_creator = true;
        p->part.producer = producer_named(value);
        builder_fact(p->out, "creator", value_span(value));
    } else if (span_is(key, "cmd")) {
        p->has_command = true;
        builder_fact(p->out, "command", value_span(value));
    } else if (span_is(key, "pid")) {
        if (span_integer(value, &p->process))
            builder_fact(p->out, "pid", value_integer(p->process));
    } else if (span_is(key, "desc")) {
        read_description(p, value);
    } else if (span_is(key, "summary")) {
        p->has_summary = true;
    } else if (span_is(key, "totals") || span_is(key, "part")) {
        p->has_totals = span_is(key, "totals");
    } else if (!span_is(key, "version")) {
        builder_skip(p->out, "lines with an unknown key");
    }
    return true;
}
