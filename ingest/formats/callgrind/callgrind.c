/* The callgrind format, as Valgrind, Xdebug and several converters write it. Each file is parsed into the
 * run's dump; the last one done, the dump becomes stacks if it is Xdebug's, and otherwise a call graph. */
#include "ingest/formats/callgrind/dump.h"

/* Configuration files have an `events:` line too, so a line of the body has to follow it. */
static int callgrind_bid(struct span head)
{
    static const char *const body_keys[] = {"fn=", "fl=", "fi=", "ob=", "totals: "};
    bool has_events = false;
    if (span_starts(head, "# callgrind format"))
        return BID_CERTAIN;
    char newline = span_contains(head, "\n") ? '\n' : '\r';
    for (struct span line; span_next(&head, newline, &line);) {
        if (!(line = span_trim_right(line)).size || line.data[0] == '#' || span_starts(line, "===="))
            continue;
        if (span_skip(&line, "creator:")) {
            if (producer_named(span_trim_left(line)) != PRODUCER_OTHER)
                return BID_CERTAIN;
            continue;
        }
        for (size_t i = 0; i < COUNT_OF(body_keys); i++)
            if (has_events && span_starts(line, body_keys[i]))
                return BID_CERTAIN;
        has_events |= span_starts(line, "events:");
        struct span key, value;
        if (!span_split(line, ":", &key, &value) || !key.size || is_blank(key.data[0]))
            return BID_NONE;
    }
    return BID_NONE;
}

static bool callgrind_read(struct input *in, struct builder *out, struct error *err)
{
    struct reader_state *state = builder_reader_state(out);
    if (!state->data)
        *state = (struct reader_state){dump_new(), dump_free};
    return state->data ? dump_parse(state->data, in, out, err) : fail_memory(err);
}

static bool callgrind_finish(struct builder *out, struct error *err)
{
    struct dump *dump = builder_reader_state(out)->data;
    bool forms_tree = false;
    if (!dump_resolve(dump, out) || !dump_forms_tree(dump, &forms_tree))
        return fail_memory(err);
    if (!forms_tree && dump->parts.count && dump->parts.items[0].producer == PRODUCER_XDEBUG)
        builder_warn(out, "Xdebug profiles whose calls do not nest, read as a graph");
    return (forms_tree ? dump_build_stacks(dump, out) : dump_build_graph(dump, out)) || fail_memory(err);
}

const struct reader callgrind_reader = {
    .name = "callgrind", .bid = callgrind_bid, .read = callgrind_read, .finish = callgrind_finish};
