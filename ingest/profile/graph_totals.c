/* Totals in a call graph. A stack enters a cycle at most once and leaves it at most once, so only edges
 * inside a cycle can count a cost twice. Outside cycles a total is exact; inside, it has bounds. */
#include "ingest/profile/rollup.h"

#include "schema/support/graph.h"

struct flows {
    struct value leaving;  /* self, and calls that leave the function's cycle */
    struct value outgoing; /* self, and calls to any other function */
    struct value entering; /* calls from outside its cycle */
    struct value dearest;  /* the dearest edge in or out */
};

static struct value larger(struct value a, struct value b)
{
    bool are_integers = a.type == VALUE_INTEGER && b.type == VALUE_INTEGER;
    return (are_integers ? b.integer > a.integer : value_as_real(b) > value_as_real(a)) ? b : a;
}

static struct value smaller(struct value a, struct value b)
{
    bool are_integers = a.type == VALUE_INTEGER && b.type == VALUE_INTEGER;
    return (are_integers ? b.integer < a.integer : value_as_real(b) < value_as_real(a)) ? b : a;
}

static bool add_edges(struct flows *flows, const uint32_t *cycle, const struct profile *p,
                      const struct metric *m)
{
    bool ok = true;
    for (size_t i = 1; i < p->calls.count; i++) {
        uint32_t from = p->calls.items[i].caller, to = p->calls.items[i].callee;
        struct value cost = metric_call_cost(m, i);
        if (cost.type == VALUE_NULL || from == to)
            continue;
        ok &= value_add(&flows[from].outgoing, cost);
        if (cycle[from] != cycle[to])
            ok &= value_add(&flows[from].leaving, cost) && value_add(&flows[to].entering, cost);
        if (p->edge_meaning == EDGES_ONCE) {
            flows[from].dearest = larger(flows[from].dearest, cost);
            flows[to].dearest = larger(flows[to].dearest, cost);
        }
    }
    return ok;
}

static struct total bound(const struct flows *flows, struct value cycle_total, bool is_alone,
                          enum edge_meaning meaning)
{
    if (meaning == EDGES_COSTLESS)
        return (struct total){TOTAL_NONE};
    if (meaning == EDGES_ESTIMATED)
        return (struct total){TOTAL_ESTIMATE, flows->leaving};
    struct value most = smaller(cycle_total, flows->outgoing);
    struct value least = larger(larger(flows->leaving, flows->entering), flows->dearest);
    if (is_alone || value_as_real(least) >= value_as_real(most))
        return (struct total){TOTAL_EXACT, is_alone ? flows->leaving : most};
    return (struct total){TOTAL_RANGE, most, least};
}

bool rollup_graph_totals(struct function_cost *functions, const struct profile *p, const struct metric *m,
                         struct error *err)
{
    size_t count = p->functions.count;
    struct edge *edges = calloc(p->calls.count, sizeof *edges);
    for (size_t i = 1; edges && i < p->calls.count; i++)
        edges[i] = (struct edge){p->calls.items[i].caller, p->calls.items[i].callee};
    uint32_t *cycle = edges ? graph_components(count, edges, p->calls.count) : NULL;
    uint32_t *members = calloc(count, sizeof *members);
    struct value *cycle_totals = calloc(count, sizeof *cycle_totals);
    struct flows *flows = calloc(count, sizeof *flows);
    bool ok = (cycle && members && cycle_totals && flows) || fail_memory(err);

    for (size_t i = 1; ok && i < count; i++)
        flows[i].leaving = flows[i].outgoing = functions[i].self;
    ok = ok && (add_edges(flows, cycle, p, m) || fail_overflow(err, m));
    for (size_t i = 1; ok && i < count; i++) {
        members[cycle[i]]++;
        ok = value_add(&cycle_totals[cycle[i]], flows[i].leaving) || fail_overflow(err, m);
    }
    for (size_t i = 1; ok && i < count; i++)
        functions[i].total =
            bound(&flows[i], cycle_totals[cycle[i]], members[cycle[i]] == 1, p->edge_meaning);
    free(flows);
    free(cycle_totals);
    free(members);
    free(cycle);
    free(edges);
    return ok;
}
