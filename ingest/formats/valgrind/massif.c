/* Valgrind's massif: snapshots of the heap's size. Some have a tree, which leads from the allocating
 * functions to their callers. The profile is the tree of the peak. */
#include "ingest/reader.h"

#include "ingest/formats/heap.h"
#include "ingest/formats/valgrind/frames.h"
#include "schema/support/interner.h"
#include "schema/support/limits.h"

struct node {
    int64_t own;     /* its bytes, less those of its children */
    uint32_t parent; /* its place in `nodes` */
    uint32_t text;   /* in `texts` */
};

/* Node 0 is the root, which stands for malloc and its like. */
struct snapshot {
    int64_t heap, overhead, stacks;
    bool is_peak;
    ARRAY(struct node) nodes;
};

struct open_node {
    uint32_t node;
    int64_t children_left;
};

struct massif {
    struct input *in;
    struct builder *out;
    struct error *err;
    struct snapshot current, chosen;
    bool is_inside, awaits_tree, has_snapshots;
    int64_t largest_heap;
    ARRAY(struct open_node) open;
    struct interner texts;
};

#define fail_massif(m, ...)                                                                                  \
    fail_at((m)->err, input_where((m)->in), "the file is damaged or cut off; copy or record it again",       \
            __VA_ARGS__)

static int massif_bid(struct span head)
{
    return span_starts(head, "desc:") && span_contains(head, "time_unit: ") && span_contains(head, "cmd: ")
               ? BID_CERTAIN
               : BID_NONE;
}

/* Massif marks a peak only where memory is released, so a program that never does so has none. */
static bool is_better(const struct snapshot *a, const struct snapshot *b)
{
    return a->is_peak != b->is_peak             ? a->is_peak
           : !a->nodes.count != !b->nodes.count ? a->nodes.count > 0
                                                : a->heap > b->heap;
}

static void end_snapshot(struct massif *m)
{
    struct snapshot ended = m->current;
    m->largest_heap = ended.heap > m->largest_heap ? ended.heap : m->largest_heap;
    if (is_better(&ended, &m->chosen)) {
        m->current.nodes = m->chosen.nodes;
        m->chosen = ended;
    }
    m->current.nodes.count = 0;
    m->is_inside = m->awaits_tree = false;
    m->has_snapshots = true;
}

/* "nCHILDREN: BYTES DESCRIPTION" */
static bool read_node(struct massif *m, struct span line)
{
    struct span rest = span_trim_left(line), children, bytes;
    struct open_node open = {(uint32_t)m->current.nodes.count};
    struct node node = {0};
    if (!span_skip(&rest, "n") || !span_split(rest, ":", &children, &rest) || !span_is_digits(children) ||
        !span_integer(children, &open.children_left) || !span_next_word(&rest, &bytes) ||
        !span_is_digits(bytes) || !span_integer(bytes, &node.own))
        return fail_massif(m, "'%.*s' is not the line of a tree that should come here", SPAN_SHOWN(line));
    rest = span_trim(rest);
    if (!m->open.count && span_contains(rest, " : "))
        return fail_at(m->err, input_where(m->in),
                       "give --xtree-memory-file a name that ends in .kcg, and import that",
                       "this is Valgrind's execution tree, whose snapshots are different metrics");
    if (m->open.count > LIMIT_STACK_DEPTH || m->current.nodes.count > LIMIT_ROWS)
        return fail_at(m->err, input_where(m->in), "record with a smaller --depth",
                       "a tree is above the limit of %d levels or %d nodes", LIMIT_STACK_DEPTH, LIMIT_ROWS);
    if (m->open.count) {
        node.parent = m->open.items[m->open.count - 1].node;
        m->open.items[m->open.count - 1].children_left--;
        if ((m->current.nodes.items[node.parent].own -= node.own) < 0)
            return fail_massif(m, "the lines of a tree have more bytes than the one above them");
    }
    if (span_starts(rest, "in ") && span_contains(rest, " below "))
        rest = span_of("<below threshold>");
    if (!(node.text = interner_add(&m->texts, rest)) || !array_add(&m->current.nodes, node) ||
        !array_add(&m->open, open))
        return fail_memory(m->err);
    while (m->open.count && !m->open.items[m->open.count - 1].children_left)
        m->open.count--;
    if (!m->open.count)
        end_snapshot(m);
    return true;
}

static bool read_setting(struct massif *m, struct span key, struct span value)
{
    int64_t *size = span_is(key, "mem_heap_B")         ? &m->current.heap
                    : span_is(key, "mem_heap_extra_B") ? &m->current.overhead
                    : span_is(key, "mem_stacks_B")     ? &m->current.stacks
                                                       : NULL;
    if (span_is(key, "snapshot") == m->is_inside)
        return fail_massif(m, m->is_inside ? "the snapshot before this has no heap_tree"
                                           : "this line is in no snapshot");
    m->is_inside = true;
    if (size && !(span_is_digits(value) && span_integer(value, size)))
        return fail_massif(m, "'%.*s' is not a number of bytes", SPAN_SHOWN(value));
    if (!span_is(key, "heap_tree"))
        return true;
    m->current.is_peak = span_is(value, "peak");
    m->awaits_tree = m->current.is_peak || span_is(value, "detailed");
    if (span_is(value, "empty"))
        end_snapshot(m);
    return m->awaits_tree || !m->is_inside ||
           fail_massif(m, "'%.*s' is no kind of heap_tree", SPAN_SHOWN(value));
}

static bool read_line(struct massif *m, struct span line)
{
    struct span key, value;
    if (!(line = span_trim_right(line)).size || line.data[0] == '#')
        return true;
    if (m->awaits_tree)
        return input_line_ended(m->in) || span_ends(line, ")") ? read_node(m, line)
                                                               : fail_massif(m, "the last line is cut off");
    if (span_starts(line, "desc:") && m->has_snapshots)
        return fail_at(m->err, input_where(m->in),
                       "keep them in separate files, and import those with --combine",
                       "a second recording follows the first");
    if (span_skip(&line, "cmd:"))
        builder_fact(m->out, "command", value_span(span_trim(line)));
    else if (span_starts(line, "desc:") || span_starts(line, "time_unit:"))
        return true;
    else
        return span_split(line, "=", &key, &value)
                   ? read_setting(m, key, value)
                   : fail_massif(m, "'%.*s' is not a line of massif's", SPAN_SHOWN(line));
    return true;
}

/* From a node, the way up the tree is the way from caller to callee. */
static bool add_tree(struct massif *m, uint32_t metric)
{
    const struct node *nodes = m->chosen.nodes.items;
    struct frame *known = calloc(m->texts.strings.count + 1, sizeof *known); /* by text */
    ARRAY(struct frame) frames = {0};
    struct buffer scratch = {0};
    bool ok = known != NULL;
    for (uint32_t i = 0; ok && i < m->chosen.nodes.count; i++) {
        if (i && !known[nodes[i].text].function)
            known[nodes[i].text] =
                valgrind_frame(m->out, interner_get(&m->texts, nodes[i].text), &scratch).frame;
        frames.count = 0;
        for (uint32_t node = i; ok && node && nodes[i].own; node = nodes[node].parent)
            ok = array_add(&frames, known[nodes[node].text]);
        builder_add(
            m->out,
            builder_sample(m->out, (struct sample){builder_stack(m->out, frames.items, frames.count)}),
            metric, value_integer(nodes[i].own));
    }
    ok = ok && !scratch.failed;
    free(known);
    free(frames.items);
    buffer_free(&scratch);
    return ok || fail_memory(m->err);
}

static bool add_peak(struct massif *m)
{
    enum { INACCURACY = 100 }; /* Massif's own peak may be short by one part in so many. */
    uint32_t metric = heap_metric(m->out, HEAP_PEAK);
    if (m->is_inside || !m->has_snapshots)
        return fail_massif(m, "the file ends %s snapshot", m->is_inside ? "inside a" : "before its first");
    if (m->largest_heap - m->chosen.heap > m->largest_heap / INACCURACY)
        builder_warn(
            m->out,
            "files with a larger snapshot than the one that has stacks (record with --detailed-freq=1)");
    builder_fact(m->out, "peak_overhead_bytes", value_integer(m->chosen.overhead));
    if (m->chosen.stacks)
        builder_fact(m->out, "peak_stack_bytes", value_integer(m->chosen.stacks));
    builder_fact(m->out, "last_heap_bytes", value_integer(m->current.heap));
    if (!m->chosen.nodes.count)
        builder_add(m->out, builder_sample(m->out, (struct sample){0}), metric,
                    value_integer(m->chosen.heap));
    return add_tree(m, metric);
}

static bool massif_read(struct input *in, struct builder *out, struct error *err)
{
    struct massif m = {in, out, err};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);)
        ok = read_line(&m, line);
    ok = ok && add_peak(&m);
    free(m.current.nodes.items);
    free(m.chosen.nodes.items);
    free(m.open.items);
    interner_free(&m.texts);
    return ok;
}

const struct reader massif_reader = {.name = "massif", .bid = massif_bid, .read = massif_read};
