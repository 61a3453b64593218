#include "query/series/paths.h"

static const char put_path_sql[] = {
#include "query/series/put_path.sql.inc"
};

static double weighed(const struct path_run *run, union amount cost)
{
    return value_as_real(amount_value(cost, run->tree.head->is_real)) * value_as_real(run->per_work);
}

/* ---- Reading ---- */

static bool number_nodes(struct paths *p, struct path_run *run, struct map *numbers)
{
    const struct packed_tree *tree = &run->tree;
    uint64_t *keys = calloc((size_t)tree->head->functions + 1, sizeof *keys);
    bool ok = keys && (run->items = calloc((size_t)tree->head->nodes + 1, sizeof *run->items));
    for (uint32_t i = 0; ok && i < tree->head->functions; i++)
        keys[i + 1] =
            item_hash(item_hash(0, (uint64_t)loader_leader_of(p->loader, tree->function_ids[i])), 1);
    for (uint32_t i = 1; ok && i < tree->head->nodes; i++) {
        uint64_t parent = (uint64_t)p->ids.items[run->items[tree->nodes[i].parent]],
                 id = item_hash(item_hash(0, parent), keys[tree->nodes[i].function]);
        uint32_t *slot = map_slot(numbers, id);
        if (slot && !*slot && array_add(&p->ids, (int64_t)id))
            *slot = (uint32_t)p->ids.count - 1;
        ok = slot && (run->items[i] = *slot);
    }
    free(keys);
    return ok;
}

static bool add_costs(struct paths *p, const struct path_run *run, struct night *night)
{
    struct nights *n = &p->nights;
    night->first = n->costs.count;
    for (uint32_t i = 0; i < run->tree.head->costs; i++) {
        double self = weighed(run, run->tree.costs[i].self);
        if (!array_add(&n->costs, (struct cost){run->items[run->tree.costs[i].node], 0, self, self}))
            return false;
    }
    night->end = n->costs.count;
    return true;
}

static bool read_links(void *context, size_t index, const struct call_cost **out, size_t *count)
{
    struct paths *p = context;
    const struct path_run *run = &p->runs.items[index];
    struct node_cost *costs = packed_tree_costs(&run->tree);
    bool ok = costs != NULL;
    p->calls.count = 0;
    for (uint32_t i = 1; ok && i < run->tree.head->nodes; i++) {
        uint32_t parent = run->tree.nodes[i].parent;
        ok = !parent || array_add(&p->calls, (struct call_cost){run->items[parent], run->items[i],
                                                                weighed(run, costs[i].total)});
    }
    free(costs);
    *out = p->calls.items;
    *count = p->calls.count;
    return ok;
}

static bool read_run(struct paths *p, sqlite3_stmt *row, struct map *numbers)
{
    enum { IS_NEW, PER_WORK, TREE };
    struct error *err = p->loader->err;
    struct night night = p->loader->nights.all.items[p->runs.count];
    struct value per_work = sql_column(row, PER_WORK);
    if (!array_add(&p->runs,
                   (struct path_run){.is_new = value_integer(sqlite3_column_int(row, IS_NEW)),
                                     .per_work = value_is_number(per_work) ? per_work : value_integer(1)}))
        return fail_memory(err);
    struct path_run *run = &p->runs.items[p->runs.count - 1];
    return packed_tree_read(value_as_span(sql_column(row, TREE)), &run->tree, err) &&
           ((number_nodes(p, run, numbers) && add_costs(p, run, &night) &&
             array_add(&p->nights.all, night)) ||
            fail_memory(err));
}

bool paths_read(struct paths *p, struct loader *loader)
{
    struct error *err = loader->err;
    size_t runs = loader->nights.all.count;
    struct map numbers = {0};
    *p = (struct paths){loader, {loader->nights.rules, .read_calls = read_links, .context = p}};
    bool ok = array_extend(&p->ids, 1) || fail_memory(err);
    sqlite3_stmt *row =
        ok ? sql_prepare(loader->identity.db, "SELECT is_new, per_work, tree FROM diff_trees ORDER BY run",
                         NULL, err)
           : NULL;
    while (p->runs.count < runs && sql_next(row, &ok, err))
        ok = read_run(p, row, &numbers);
    sqlite3_finalize(row);
    map_free(&numbers);
    return ok &&
           (p->runs.count == runs || fail(err, "run the command again", "the runs have just been removed")) &&
           (array_extend(&p->nights.items, p->ids.count) || fail_memory(err));
}

bool paths_add_totals(const struct paths *p, size_t index, double weight, double *sums)
{
    const struct path_run *run = &p->runs.items[index];
    struct node_cost *costs = packed_tree_costs(&run->tree);
    if (!costs)
        return fail_memory(p->loader->err);
    for (uint32_t i = 1; i < run->tree.head->nodes; i++)
        sums[run->items[i]] += weighed(run, costs[i].total) * weight;
    free(costs);
    return true;
}

/* ---- Writing ---- */

static bool write_run(const struct paths *p, size_t index, const bool *is_marked, sqlite3_stmt *put)
{
    const struct path_run *run = &p->runs.items[index];
    const struct packed_tree *tree = &run->tree;
    struct node_cost *costs = packed_tree_costs(tree);
    bool ok = costs || fail_memory(p->loader->err);
    for (uint32_t i = 1; ok && i < tree->head->nodes; i++) {
        if (!is_marked[run->items[i]])
            continue;
        const struct value row[] = {value_integer((int64_t)index),
                                    run->is_new,
                                    run->per_work,
                                    value_integer(i),
                                    value_nonzero(tree->nodes[i].parent),
                                    value_integer(p->ids.items[run->items[i]]),
                                    value_integer(tree->function_ids[tree->nodes[i].function - 1]),
                                    amount_value(costs[i].self, tree->head->is_real),
                                    amount_value(costs[i].total, tree->head->is_real),
                                    tree->head->has_calls ? value_integer(costs[i].calls) : value_null()};
        ok = sql_put(put, row, COUNT_OF(row), p->loader->err);
    }
    free(costs);
    return ok;
}

bool paths_write(const struct paths *p, bool *is_marked)
{
    /* A path has the same ancestors in every run, so one pass marks them all. */
    for (const struct path_run *run = p->runs.items; run < array_end(&p->runs); run++)
        for (uint32_t i = run->tree.head->nodes; i-- > 1;)
            is_marked[run->items[run->tree.nodes[i].parent]] |= is_marked[run->items[i]];
    sqlite3_stmt *put = sql_prepare(p->loader->identity.db, put_path_sql, NULL, p->loader->err);
    bool ok = put != NULL;
    for (size_t i = 0; ok && i < p->runs.count; i++)
        ok = write_run(p, i, is_marked, put);
    sqlite3_finalize(put);
    return ok;
}

void paths_free(struct paths *p)
{
    for (size_t i = 0; i < p->runs.count; i++) {
        free(p->runs.items[i].tree.head);
        free(p->runs.items[i].items);
    }
    free(p->runs.items);
    free(p->ids.items);
    free(p->calls.items);
    free(p->nights.all.items);
    free(p->nights.costs.items);
    free(p->nights.items.items);
}
