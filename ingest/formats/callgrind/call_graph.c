/* A dump as a call graph: self costs by line, call sites, and the totals that Valgrind's levels make exact.
 *
 * Valgrind names an activation of f that has another f below it f'2, so a plain f never contains itself. Its
 * self cost and its calls then add up to the cost of every stack that holds f, each counted once. */
#include "ingest/formats/callgrind/dump.h"

struct outermost {
    int64_t *totals; /* by routine, then by event; NULL if there are no levels */
    bool *is_unsure; /* by routine */
};

static bool all_parts_from(const struct dump *d, enum producer producer)
{
    for (size_t i = 0; i < d->parts.count; i++)
        if (d->parts.items[i].producer != producer)
            return false;
    return true;
}

static void add_outermost(const struct dump *d, struct outermost *sums, struct block block,
                          const struct row *row)
{
    const struct symbol *symbol = &d->symbols.items[block.symbol], *callee = &d->symbols.items[row->callee];
    if (!sums->totals || symbol->is_inner)
        return;
    /* Levels can be turned off for single functions. */
    sums->is_unsure[symbol->routine] |= callee->routine == symbol->routine && !callee->is_inner;
    for (size_t i = 0; i < row->cost_count; i++) {
        int64_t *total =
            &sums->totals[symbol->routine * d->events.count + dump_event(d, &d->parts.items[block.part], i)];
        sums->is_unsure[symbol->routine] |= __builtin_add_overflow(*total, row->costs[i], total);
    }
}

static void give_totals(const struct dump *d, struct builder *out, const struct outermost *sums)
{
    uint32_t unknown = interner_find(&d->texts, span_of(UNKNOWN_NAME));
    for (size_t i = 1; sums->totals && i < d->routines.count; i++) {
        if (sums->is_unsure[i] || d->routines.items[i].name == unknown)
            continue;
        for (size_t event = 1; event < d->events.count; event++)
            if (d->events.items[event].metric)
                builder_total(
                    out, d->routines.items[i].function, d->events.items[event].metric,
                    (struct total){TOTAL_EXACT, value_integer(sums->totals[i * d->events.count + event])});
    }
}

static void add_call(const struct dump *d, struct builder *out, const struct part *part, struct frame site,
                     const struct row *row)
{
    uint32_t call = builder_call(out, site.function, dump_function(d, row->callee), site.line, site.path);
    /* The two pprofs have only samples, and fill the count with 0 or with the cost. */
    if (part->producer != PRODUCER_GO_PPROF && part->producer != PRODUCER_GPERFTOOLS)
        builder_call_count(out, call, row->calls);
    for (size_t i = 0; i < part->column_count; i++)
        builder_call_cost(out, call, d->events.items[dump_event(d, part, i)].metric,
                          value_integer(i < row->cost_count ? row->costs[i] : 0));
}

static void add_rows(struct dump *d, struct builder *out, struct outermost *sums)
{
    struct span rest = buffer_span(&d->journal);
    struct row row;
    for (struct block block; !builder_failed(out) && journal_take_block(&rest, &block);) {
        const struct part *part = &d->parts.items[block.part];
        struct frame last = {0};
        uint32_t sample = 0;
        for (size_t i = 0; i < block.row_count; i++) {
            journal_take_row(&rest, &row);
            struct frame frame = dump_frame(d, out, block.symbol, &row);
            add_outermost(d, sums, block, &row);
            if (row.callee) {
                add_call(d, out, part, frame, &row);
            } else if (row.cost_count) {
                if (!sample || frame.line != last.line || frame.path != last.path)
                    sample =
                        builder_sample(out, (struct sample){builder_stack(out, &frame, 1), part->thread});
                last = frame;
                dump_add_costs(d, out, sample, part, &row);
            }
        }
    }
}

static enum edge_meaning edge_meaning(const struct dump *d, const struct builder *out)
{
    if (!d->has_calls)
        return EDGES_COSTLESS;
    /* Edges that --rename joins may lie on one stack, which then counts twice. */
    return all_parts_from(d, PRODUCER_PYPROF2CALLTREE) && !builder_options(out)->rename_count ? EDGES_ONCE
                                                                                              : EDGES_SUMMED;
}

bool dump_build_graph(struct dump *d, struct builder *out)
{
    struct outermost sums = {0};
    bool ok = true;
    if (d->has_levels && all_parts_from(d, PRODUCER_CALLGRIND)) {
        sums.totals = calloc(d->routines.count, d->events.count * sizeof *sums.totals);
        sums.is_unsure = calloc(d->routines.count, sizeof *sums.is_unsure);
        ok = sums.totals && sums.is_unsure;
    }
    if (ok) {
        builder_graph(out, edge_meaning(d, out));
        add_rows(d, out, &sums);
        give_totals(d, out, &sums);
    }
    free(sums.totals);
    free(sums.is_unsure);
    return ok;
}
