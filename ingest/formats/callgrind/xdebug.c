/* Xdebug's stacks. It writes a block for each call as that returns: the self cost, then the calls that it
 * made. Read backwards, each block is therefore followed by those of its callees, the last callee first. */
#include "ingest/formats/callgrind/dump.h"

#include "schema/support/call_tree.h"

/* Each stack stores a line for every frame, so runaway recursion would take space by the square of
 * its depth. */
enum { DEEPEST_WITH_LINES = 1000 };

/* The builder's handles for a node of `paths`. */
struct handles {
    uint32_t node, sample;
};

struct rebuilder {
    struct dump *dump;
    struct builder *out;
    struct interner frames;
    struct call_tree paths; /* Its "functions" are numbers in `frames`. */
    ARRAY(struct handles) handles;
    ARRAY(uint32_t) callers; /* For each block that is still to come, the path that called it. */
    uint32_t calls_metric;
};

bool dump_forms_tree(const struct dump *d, bool *forms_tree)
{
    ARRAY(uint32_t) awaited = {0}; /* names */
    struct span rest = buffer_span(&d->journal);
    struct row row;
    bool ok = true, fits = true;
    for (struct block block; ok && fits && journal_take_block(&rest, &block);) {
        const struct part *part = &d->parts.items[block.part];
        fits = part->producer == PRODUCER_XDEBUG && !part->thread &&
               (!awaited.count || awaited.items[--awaited.count] == d->symbols.items[block.symbol].name);
        size_t first = awaited.count;
        ok = array_extend(&awaited, first + block.row_count - 1);
        for (size_t i = block.row_count; ok && fits && i-- > 0;) {
            journal_take_row(&rest, &row);
            fits = i ? row.callee && row.calls == 1 : !row.callee;
            if (i)
                awaited.items[first + i - 1] = d->symbols.items[row.callee].name;
        }
    }
    *forms_tree = fits && !awaited.count && d->parts.count;
    free(awaited.items);
    return ok;
}

/* 0 when memory runs out. */
static uint32_t extend_path(struct rebuilder *r, uint32_t parent, struct frame frame)
{
    uint32_t number = interner_add(&r->frames, (struct span){(const char *)&frame, sizeof frame});
    uint32_t path = number ? call_tree_child(&r->paths, parent, number) : 0;
    if (path < r->handles.count)
        return path;
    uint32_t node = builder_node(r->out, r->handles.items[parent].node, frame.function);
    return array_add(&r->handles, (struct handles){node}) ? path : 0;
}

static uint32_t stack_of(const struct rebuilder *r, uint32_t path)
{
    const struct call_node *nodes = r->paths.nodes.items;
    size_t depth = (size_t)nodes[path].level + 1;
    struct frame frames[DEEPEST_WITH_LINES];
    if (depth > DEEPEST_WITH_LINES)
        return builder_node_stack(r->out, r->handles.items[path].node);
    for (size_t i = depth; i-- > 0; path = nodes[path].parent)
        memcpy(&frames[i], interner_get(&r->frames, nodes[path].function).data, sizeof *frames);
    return builder_stack(r->out, frames, depth);
}

static void add_self(struct rebuilder *r, uint32_t path, struct block block, const struct row *row)
{
    uint32_t *sample = &r->handles.items[path].sample;
    if (!*sample)
        *sample = builder_sample(r->out, (struct sample){stack_of(r, path)});
    dump_add_costs(r->dump, r->out, *sample, &r->dump->parts.items[block.part], row);
    builder_add(r->out, *sample, r->calls_metric, value_integer(1));
}

static bool add_block(struct rebuilder *r, struct span *rest, struct block block)
{
    uint32_t caller = r->callers.count ? r->callers.items[--r->callers.count] : 0;
    size_t first = r->callers.count;
    struct row row;
    if (!array_extend(&r->callers, first + block.row_count - 1))
        return false;
    for (size_t i = block.row_count; i-- > 0;) {
        journal_take_row(rest, &row);
        uint32_t path = extend_path(r, caller, dump_frame(r->dump, r->out, block.symbol, &row));
        if (!path)
            return false;
        if (i)
            r->callers.items[first + i - 1] = path;
        else
            add_self(r, path, block, &row);
    }
    return true;
}

bool dump_build_stacks(struct dump *d, struct builder *out)
{
    struct rebuilder r = {d, out};
    struct span rest = buffer_span(&d->journal);
    r.calls_metric = builder_metric(
        out, (struct metric_spec){span_of("calls"), .kind = METRIC_COUNTED, .counts_calls = true});
    bool ok = call_tree_start(&r.paths) && array_extend(&r.handles, 1);
    for (struct block block; ok && !builder_failed(out) && journal_take_block(&rest, &block);)
        ok = add_block(&r, &rest, block);
    interner_free(&r.frames);
    call_tree_free(&r.paths);
    free(r.handles.items);
    free(r.callers.items);
    return ok;
}
