/* No sum of samples needs checking here: profile_complete has shown that none can overflow. */
#include "ingest/profile/rollup.h"

static void add_samples(struct rollup *out, const struct profile *p, const struct metric *m)
{
    const struct metric *calls = &p->metrics.items[p->calls_metric];
    for (size_t i = 1; i < p->samples.count; i++) {
        uint32_t node = p->stacks.items[p->samples.items[i].stack].node;
        union amount cost = metric_cost(m, i), count = metric_cost(calls, i);
        amount_add(&out->nodes[node].self, cost, m->is_real);
        amount_add(&out->cnodes[p->samples.items[i].cnode].self, cost, m->is_real);
        if (out->node_calls && !calls->is_real)
            out->node_calls[node] += count.integer;
        out->node_is_present[node] |= cost.integer || count.integer;
    }
}

static void add_trees(struct rollup *out, const struct profile *p, bool is_real)
{
    for (size_t i = p->tree.nodes.count - 1; i > 0; i--) {
        uint32_t parent = p->tree.nodes.items[i].parent;
        amount_add(&out->nodes[i].total, out->nodes[i].self, is_real);
        amount_add(&out->nodes[parent].total, out->nodes[i].total, is_real);
        out->node_is_present[parent] |= out->node_is_present[i];
    }
    for (size_t i = p->cnodes.count - 1; i > 0; i--) {
        amount_add(&out->cnodes[i].total, out->cnodes[i].self, is_real);
        amount_add(&out->cnodes[p->cnodes.items[i].parent].total, out->cnodes[i].total, is_real);
    }
}

static void add_functions(struct rollup *out, const struct profile *p, bool is_real)
{
    const struct call_node *nodes = p->tree.nodes.items;
    struct value zero = amount_value((union amount){0}, is_real);
    for (size_t i = 1; i < p->functions.count; i++)
        out->functions[i] = (struct function_cost){
            zero, out->node_calls ? value_integer(0) : value_null(), {TOTAL_EXACT, zero}};
    for (size_t i = 1; i < p->tree.nodes.count; i++) {
        if (!out->node_is_present[i])
            continue;
        struct function_cost *function = &out->functions[nodes[i].function];
        struct recursion recursion = p->recursion[i];
        int64_t calls = out->node_calls ? out->node_calls[i] : 0;
        function->is_present = true;
        function->calls.integer += calls;
        value_add(&function->self, amount_value(out->nodes[i].self, is_real));
        if (recursion.outer_level < 0)
            value_add(&function->total.most, amount_value(out->nodes[i].total, is_real));

        struct edge_cost *edge = &out->edges[recursion.edge];
        edge->caller = nodes[nodes[i].parent].function;
        edge->callee = nodes[i].function;
        edge->calls += calls;
        if (recursion.first_edge)
            amount_add(&edge->cost, out->nodes[i].total, is_real);
    }
}

/* What the reader said outright takes the place of what was worked out. */
static bool add_given(struct rollup *out, const struct profile *p, const struct metric *m, struct error *err)
{
    for (size_t i = 1; i < p->calls.count; i++) {
        const struct call_site *call = &p->calls.items[i];
        out->functions[call->caller].is_present = out->functions[call->callee].is_present = true;
        if (!out->node_calls && call->count.type &&
            !value_add(&out->functions[call->callee].calls, call->count))
            return fail_overflow(err, m);
    }
    for (size_t i = 1; i < p->functions.count; i++) {
        struct function_cost *function = &out->functions[i];
        if (!p->is_graph && i < m->totals.count && m->totals.items[i].is_given)
            function->total = m->totals.items[i].total;
        if (m->spec.lacks_totals)
            function->total = (struct total){TOTAL_NONE};
        function->is_present |= value_as_integer(function->calls) != 0 ||
                                (i < m->totals.count && value_as_real(m->totals.items[i].total.most) != 0);
    }
    return true;
}

bool rollup_compute(struct rollup *out, const struct profile *p, const struct metric *m, struct error *err)
{
    size_t nodes = p->tree.nodes.count;
    *out = (struct rollup){
        .nodes = calloc(nodes, sizeof *out->nodes),
        .cnodes = calloc(p->cnodes.count, sizeof *out->cnodes),
        .node_is_present = calloc(nodes, sizeof *out->node_is_present),
        .node_calls = p->calls_metric ? calloc(nodes, sizeof *out->node_calls) : NULL,
        .functions = calloc(p->functions.count, sizeof *out->functions),
        .edges = calloc(p->edge_count + 1, sizeof *out->edges),
    };
    if (!out->nodes || !out->cnodes || !out->node_is_present || (p->calls_metric && !out->node_calls) ||
        !out->functions || !out->edges)
        return fail_memory(err);
    add_samples(out, p, m);
    add_trees(out, p, m->is_real);
    add_functions(out, p, m->is_real);
    return (!p->is_graph || rollup_graph_totals(out->functions, p, m, err)) && add_given(out, p, m, err);
}

void rollup_free(struct rollup *rollup)
{
    free(rollup->nodes);
    free(rollup->cnodes);
    free(rollup->node_is_present);
    free(rollup->node_calls);
    free(rollup->functions);
    free(rollup->edges);
}
