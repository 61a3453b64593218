/* A run's samples and roll-ups, each table in the order of its key. */
#include "ingest/store/writer.h"

#include "ingest/profile/rollup.h"
#include "schema/chains.h"

/* Handles in the order of their rows; each list ends with 0. */
struct orders {
    uint32_t *samples, *nodes, *functions, *calls;
};

struct metric_writer {
    struct writer *w;
    const struct orders *orders;
    const struct metric *metric;
    struct value id;
    struct rollup rollup;
};

static bool write_samples(const struct metric_writer *mw)
{
    struct writer *w = mw->w;
    const struct profile *p = w->profile;
    writer_start_batch(w, "samples");
    for (const uint32_t *i = mw->orders->samples; *i; i++) {
        const struct sample *sample = &p->samples.items[*i];
        union amount cost = metric_cost(mw->metric, *i);
        if (cost.integer)
            batch_add(&w->batch, w->run, mw->id, value_integer(w->stack_ids[sample->stack]),
                      value_integer(p->positions[*i]), amount_value(cost, mw->metric->is_real),
                      value_nonzero(sample->thread), value_nonzero(w->label_ids[sample->labels]),
                      sample->has_time ? value_integer(sample->time) : value_null(),
                      sample->cnode ? value_integer(p->cnodes.items[sample->cnode].id) : value_null());
    }
    return batch_finish(&w->batch);
}

/* Whether the node needs no row, as it belongs to the chain of the node with the next id. */
static bool passes_on(const struct metric_writer *mw, uint32_t node, uint32_t next)
{
    const struct rollup *rollup = &mw->rollup;
    const int64_t *ids = mw->w->node_ids;
    return next && !rollup->nodes[node].self.integer && chain_may_go_on(ids[node], ids[next]) &&
           mw->w->profile->tree.nodes.items[next].parent == node && rollup->node_is_present[next] &&
           rollup->nodes[next].total.integer == rollup->nodes[node].total.integer &&
           !(rollup->node_calls && rollup->node_calls[node]);
}

static bool write_chain_costs(const struct metric_writer *mw)
{
    struct writer *w = mw->w;
    const struct rollup *rollup = &mw->rollup;
    bool is_real = mw->metric->is_real;
    int64_t above = 0;
    writer_start_batch(w, "chain_costs");
    for (const uint32_t *i = mw->orders->nodes; *i; i++) {
        if (passes_on(mw, i[0], i[1])) {
            above++;
        } else if (rollup->node_is_present[*i]) {
            batch_add(&w->batch, w->run, mw->id, value_integer(w->node_ids[*i]), value_integer(above),
                      amount_value(rollup->nodes[*i].self, is_real),
                      amount_value(rollup->nodes[*i].total, is_real),
                      rollup->node_calls ? value_integer(rollup->node_calls[*i]) : value_null());
            above = 0;
        }
    }
    return batch_finish(&w->batch);
}

static bool write_cnode_costs(const struct metric_writer *mw)
{
    struct writer *w = mw->w;
    const struct rollup *rollup = &mw->rollup;
    bool is_real = mw->metric->is_real;
    writer_start_batch(w, "cnode_costs");
    for (size_t i = 1; i < w->profile->cnodes.count; i++)
        batch_add(&w->batch, w->run, mw->id, value_integer(w->profile->cnodes.items[i].id),
                  amount_value(rollup->cnodes[i].self, is_real),
                  amount_value(rollup->cnodes[i].total, is_real));
    return batch_finish(&w->batch);
}

static bool write_function_costs(const struct metric_writer *mw)
{
    struct writer *w = mw->w;
    writer_start_batch(w, "function_costs");
    for (const uint32_t *i = mw->orders->functions; *i; i++) {
        const struct function_cost *cost = &mw->rollup.functions[*i];
        if (cost->is_present)
            batch_add(&w->batch, w->run, mw->id, value_integer(w->function_ids[*i]), cost->self,
                      cost->total.most, cost->total.kind == TOTAL_RANGE ? cost->total.least : value_null(),
                      value_integer(cost->total.kind), cost->calls);
    }
    return batch_finish(&w->batch);
}

static bool write_given_calls(const struct metric_writer *mw)
{
    struct writer *w = mw->w;
    bool ok = true;
    writer_start_batch(w, "calls");
    for (const uint32_t *i = mw->orders->calls; ok && *i; i++) {
        const struct call_site *call = &w->profile->calls.items[*i];
        int64_t file;
        if ((ok = writer_path(w, call->path, &file)))
            batch_add(&w->batch, w->run, mw->id, value_integer(w->function_ids[call->caller]),
                      value_integer(w->function_ids[call->callee]), value_integer(call->line),
                      value_integer(file), call->count, metric_call_cost(mw->metric, *i));
    }
    return batch_finish(&w->batch) && ok;
}

static bool write_stack_calls(const struct metric_writer *mw)
{
    struct writer *w = mw->w;
    writer_start_batch(w, "calls");
    for (const uint32_t *i = mw->orders->calls; *i; i++) {
        const struct edge_cost *edge = &mw->rollup.edges[*i];
        if (edge->callee)
            batch_add(&w->batch, w->run, mw->id, value_integer(w->function_ids[edge->caller]),
                      value_integer(w->function_ids[edge->callee]), value_integer(0), value_integer(0),
                      mw->rollup.node_calls ? value_integer(edge->calls) : value_null(),
                      mw->metric->spec.lacks_totals ? value_null()
                                                    : amount_value(edge->cost, mw->metric->is_real));
    }
    return batch_finish(&w->batch);
}

/* The keys here only order the inserts, so it does no harm if an id has more than 31 bits. */
static int64_t sort_key(int64_t major, int64_t minor)
{
    return (int64_t)((uint64_t)major << 32 | (uint32_t)minor);
}

static uint32_t *order_samples(struct writer *w)
{
    const struct profile *p = w->profile;
    int64_t *keys = calloc(p->samples.count, sizeof *keys);
    for (size_t i = 1; keys && i < p->samples.count; i++)
        keys[i] = p->positions[i] ? sort_key(w->stack_ids[p->samples.items[i].stack], p->positions[i]) : 0;
    uint32_t *order = keys || fail_memory(w->err) ? writer_order(w, keys, p->samples.count) : NULL;
    free(keys);
    return order;
}

static uint32_t *order_calls(struct writer *w)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    const int64_t *ids = w->function_ids;
    size_t count = p->calls.count > 1 ? p->calls.count : p->edge_count + 1;
    int64_t *keys = calloc(count, sizeof *keys);
    for (size_t i = 1; keys && i < p->calls.count; i++)
        keys[i] = sort_key(ids[p->calls.items[i].caller], ids[p->calls.items[i].callee]);
    for (size_t i = 1; keys && p->calls.count == 1 && i < p->tree.nodes.count; i++)
        keys[p->recursion[i].edge] = sort_key(ids[nodes[nodes[i].parent].function], ids[nodes[i].function]);
    uint32_t *order = keys || fail_memory(w->err) ? writer_order(w, keys, count) : NULL;
    free(keys);
    return order;
}

bool write_costs(struct writer *w)
{
    const struct profile *p = w->profile;
    bool has_samples = w->detail == DETAIL_ALL, has_tree = w->detail != DETAIL_FUNCTIONS && !p->is_graph;
    struct orders orders = {0};
    const uint32_t *metrics = writer_order(w, w->metric_ids, p->metrics.count);
    bool ok = metrics && (orders.functions = writer_order(w, w->function_ids, p->functions.count)) &&
              (orders.calls = order_calls(w)) && (!has_samples || (orders.samples = order_samples(w))) &&
              (!has_tree || (orders.nodes = writer_order(w, w->node_ids, p->tree.nodes.count)));
    for (; ok && *metrics; metrics++) {
        struct metric_writer mw = {w, &orders, &p->metrics.items[*metrics],
                                   value_integer(w->metric_ids[*metrics])};
        if (mw.metric->stored != *metrics)
            continue;
        ok = rollup_compute(&mw.rollup, p, mw.metric, w->err) && (!has_samples || write_samples(&mw)) &&
             (!has_tree || (write_chain_costs(&mw) && write_cnode_costs(&mw))) && write_function_costs(&mw) &&
             (p->calls.count > 1 ? write_given_calls(&mw) : write_stack_calls(&mw));
        rollup_free(&mw.rollup);
    }
    return ok;
}
