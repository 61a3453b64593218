/* Totals in a call graph. A stack enters a cycle at most once and leaves it at most once, so only edges
 * inside a cycle can count a cost twice. Outside cycles a total is exact; inside, it has bounds.
 * docs/cycles.md gives the reasoning. */
#include "ingest/profile/rollup.h"

#include "schema/support/graph.h"

struct flows {
    struct value leaving;  /* self, and calls that leave the function's cycle */
    struct value outgoing; /* self, and calls to any other function */
    struct value entering; /* calls from outside its cycle */
    struct value dearest;  /* the dearest edge in or out, where an edge counts a stack once */
    bool calls_others;
};

/* A function outside cycles is a component by itself. */
struct component {
    struct value total;
    uint32_t size;
};

struct totalling {
    const struct profile *profile;
    const struct metric *metric;
    uint32_t *component_of;
    struct component *components;
    struct flows *flows;
    bool has_negative_costs; /* Then a part can exceed the whole, and no bound holds. */
};

static bool is_above(struct value a, struct value b)
{
    bool are_integers = a.type == VALUE_INTEGER && b.type == VALUE_INTEGER;
    return are_integers ? a.integer > b.integer : value_as_real(a) > value_as_real(b);
}

static struct value larger(struct value a, struct value b)
{
    return is_above(b, a) ? b : a;
}

static struct value smaller(struct value a, struct value b)
{
    return is_above(a, b) ? b : a;
}

static uint32_t *find_components(const struct profile *p)
{
    struct edge *edges = calloc(p->calls.count, sizeof *edges);
    for (size_t i = 1; edges && i < p->calls.count; i++)
        edges[i] = (struct edge){p->calls.items[i].caller, p->calls.items[i].callee};
    uint32_t *components = edges ? graph_components(p->functions.count, edges, p->calls.count) : NULL;
    free(edges);
    return components;
}

/* False if a sum overflows. */
static bool add_call(struct totalling *t, const struct call_site *call, struct value cost)
{
    struct flows *from = &t->flows[call->caller], *to = &t->flows[call->callee];
    from->calls_others |= from != to;
    if (from == to || cost.type == VALUE_NULL)
        return true;
    t->has_negative_costs |= value_as_real(cost) < 0;
    if (t->profile->edge_meaning == EDGES_ONCE) {
        from->dearest = larger(from->dearest, cost);
        to->dearest = larger(to->dearest, cost);
    }
    return value_add(&from->outgoing, cost) &&
           (t->component_of[call->caller] == t->component_of[call->callee] ||
            (value_add(&from->leaving, cost) && value_add(&to->entering, cost)));
}

/* False if a sum overflows. */
static bool add_flows(struct totalling *t, const struct function_cost *functions)
{
    const struct profile *p = t->profile;
    bool ok = true;
    for (size_t i = 1; i < p->functions.count; i++)
        t->flows[i].leaving = t->flows[i].outgoing = functions[i].self;
    for (size_t i = 1; i < t->metric->costs.count; i++)
        t->has_negative_costs |=
            value_as_real(amount_value(metric_cost(t->metric, i), t->metric->is_real)) < 0;
    for (size_t i = 1; ok && i < p->calls.count; i++)
        ok = add_call(t, &p->calls.items[i], metric_call_cost(t->metric, i));
    for (size_t i = 1; ok && i < p->functions.count; i++) {
        struct component *component = &t->components[t->component_of[i]];
        component->size++;
        ok = value_add(&component->total, t->flows[i].leaving);
    }
    return ok;
}

static struct total total_from_edges(const struct totalling *t, size_t function)
{
    const struct flows *flows = &t->flows[function];
    const struct component *component = &t->components[t->component_of[function]];
    enum edge_meaning meaning = t->profile->edge_meaning;
    if (meaning == EDGES_COSTLESS)
        return (struct total){TOTAL_NONE};
    if (component->size == 1)
        return (struct total){
            meaning == EDGES_ESTIMATED && flows->calls_others ? TOTAL_ESTIMATE : TOTAL_EXACT, flows->leaving};
    if (t->has_negative_costs)
        return (struct total){TOTAL_ESTIMATE, flows->leaving};
    struct value least = larger(larger(flows->leaving, flows->entering), flows->dearest);
    if (meaning == EDGES_ESTIMATED)
        return (struct total){TOTAL_ESTIMATE, least};
    struct value most = smaller(component->total, flows->outgoing);
    /* Bounds cross where a converter has rounded, or a profiler has lost a function. */
    if (is_above(least, most))
        return (struct total){TOTAL_ESTIMATE, most};
    return is_above(most, least) ? (struct total){TOTAL_RANGE, most, least}
                                 : (struct total){TOTAL_EXACT, most};
}

/* A figure above the run's total shows that the file does not balance, so what is left of it is
 * an estimate. */
static struct total within_run(const struct totalling *t, struct total total)
{
    struct value whole = t->metric->total;
    if (t->has_negative_costs || total.kind == TOTAL_NONE || !is_above(total.most, whole))
        return total;
    if (total.kind == TOTAL_RANGE && is_above(whole, total.least))
        return (struct total){TOTAL_RANGE, whole, total.least};
    return (struct total){TOTAL_ESTIMATE, whole};
}

/* A total that the profiler measured by itself stands as written. One that a reader added up from summed
 * edges cannot be right if the edges rule it out, as when Valgrind kept no levels for one function. */
static struct total choose_total(const struct totalling *t, size_t function)
{
    const struct metric *m = t->metric;
    struct total own = total_from_edges(t, function);
    if (function >= m->totals.count || !m->totals.items[function].is_given)
        return within_run(t, own);
    struct total given = m->totals.items[function].total;
    if (t->profile->edge_meaning != EDGES_SUMMED || m->is_real)
        return given.kind == TOTAL_EXACT ? given : within_run(t, given);
    bool is_possible = !is_above(given.most, own.most) &&
                       !is_above(own.kind == TOTAL_RANGE ? own.least : own.most, given.most);
    return within_run(t, is_possible ? given : own);
}

bool rollup_graph_totals(struct function_cost *functions, const struct profile *p, const struct metric *m,
                         struct error *err)
{
    size_t count = p->functions.count;
    struct totalling t = {p, m, find_components(p), calloc(count, sizeof *t.components),
                          calloc(count, sizeof *t.flows)};
    bool ok = ((t.component_of && t.components && t.flows) || fail_memory(err)) &&
              (add_flows(&t, functions) || fail_overflow(err, m));
    for (size_t i = 1; ok && i < count; i++)
        functions[i].total = choose_total(&t, i);
    free(t.flows);
    free(t.components);
    free(t.component_of);
    return ok;
}
