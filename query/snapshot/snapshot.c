#include "query/snapshot/snapshot.h"

#include "query/snapshot/loader.h"

static const char samples_sql[] = {
#include "query/snapshot/samples.sql.inc"
};
static const char labels_sql[] = {
#include "query/snapshot/labels.sql.inc"
};
static const char unshared_metrics_sql[] = {
#include "query/snapshot/unshared_metrics.sql.inc"
};

/* The columns of samples.sql. */
enum { RUN, STACK, LEAF, HEIR, LINES, VALUE, THREAD, LABEL_SET, POSITION };

struct taking {
    struct loader loader;
    struct snapshot_metric *metric;
    struct map stacks, label_sets, run_places;
    sqlite3_stmt *find_labels;
};

static void add_value(struct taking *t, snapshot_values *values, uint32_t number, struct value more)
{
    struct loader *loader = &t->loader;
    if (!value_is_number(more) || !loader_check(loader, number && array_extend(values, (size_t)number + 1)))
        return;
    t->metric->is_real |= more.type == VALUE_REAL;
    loader->ok =
        value_add(&values->items[number], more) ||
        fail(loader->err, "add up fewer runs, or choose a coarser --unit", "a sum does not fit in 64 bits");
}

static void add_sample(struct taking *t, struct snapshot_sample sample, struct value value)
{
    if (t->loader.ok && value_as_real(value) != 0)
        add_value(t, &t->metric->self,
                  interner_add(&t->loader.out->samples, (struct span){(const char *)&sample, sizeof sample}),
                  value);
}

static sqlite3_stmt *prepare(struct taking *t, const char *sql)
{
    return t->loader.ok ? sql_prepare(t->loader.scope.q->db, sql, NULL, t->loader.err) : NULL;
}

static bool next(struct taking *t, sqlite3_stmt *row)
{
    return sql_next(row, &t->loader.ok, t->loader.err);
}

/* ---- From the tree, which is quick and has no lines or threads ---- */

static void take_tree(struct taking *t)
{
    struct loader *loader = &t->loader;
    struct map nodes = {0};
    sqlite3_stmt *row = prepare(t, "SELECT id, parent_id, function_id, self FROM scope_tree ORDER BY id");
    while (next(t, row)) {
        uint32_t parent = map_get(&nodes, (uint64_t)sqlite3_column_int64(row, 1));
        uint32_t node = loader_child(loader, parent, loader_site(loader, sqlite3_column_int64(row, 2), 0, 0));
        loader_check(loader, node && map_put(&nodes, (uint64_t)sqlite3_column_int64(row, 0), node));
        add_sample(t, (struct snapshot_sample){node}, sql_column(row, 3));
    }
    sqlite3_finalize(row);
    map_free(&nodes);
    for (row = prepare(t, "SELECT value FROM scope_stackless"); next(t, row);)
        add_sample(t, (struct snapshot_sample){0}, sql_column(row, 0));
    sqlite3_finalize(row);
}

/* ---- From the samples ---- */

static uint32_t find_labels(struct taking *t, int64_t id)
{
    struct loader *loader = &t->loader;
    uint32_t start = map_get(&t->label_sets, (uint64_t)id);
    if (start || !id)
        return start;
    start = (uint32_t)loader->out->labels.count + 1;
    sqlite3_stmt *row = t->find_labels;
    for (bool is_found = loader_find(loader, row, id, 0); is_found; is_found = next(t, row)) {
        bool is_integer = sqlite3_column_type(row, 1) == SQLITE_INTEGER;
        struct snapshot_label label = {
            loader_text(loader, value_as_span(sql_column(row, 0))),
            is_integer ? 0 : loader_text(loader, span_of((const char *)sqlite3_column_text(row, 1))),
            is_integer ? sqlite3_column_int64(row, 1) : 0};
        loader_check(loader, !label.key || array_add(&loader->out->labels, label));
    }
    loader_check(loader, array_add(&loader->out->labels, (struct snapshot_label){0}) &&
                             map_put(&t->label_sets, (uint64_t)id, start));
    return start;
}

static uint32_t find_stack(struct taking *t, sqlite3_stmt *row, uint32_t run_place)
{
    uint64_t key = map_pair(run_place, (uint32_t)sqlite3_column_int64(row, STACK));
    uint32_t node = map_get(&t->stacks, key);
    int64_t heir = sqlite3_column_int64(row, HEIR);
    if (node || !heir)
        return node;
    node = loader_stack(&t->loader, sqlite3_column_int64(row, RUN), sqlite3_column_int64(row, LEAF), heir,
                        value_as_span(sql_column(row, LINES)));
    loader_check(&t->loader, node && map_put(&t->stacks, key, node));
    return node;
}

static void take_samples(struct taking *t)
{
    struct loader *loader = &t->loader;
    bool keeps_order = (loader->parts & KEEP_ORDER) && loader->scope.is_ordered;
    /* A filter that goes by percentages makes other stacks in each metric. */
    if (loader->scope.is_rebuilt)
        map_free(&t->stacks);
    t->find_labels = prepare(t, labels_sql);
    loader->ok = loader->ok && t->find_labels;
    sqlite3_stmt *row = prepare(t, samples_sql);
    while (next(t, row)) {
        uint32_t run_place = map_get(&t->run_places, (uint64_t)sqlite3_column_int64(row, RUN));
        struct snapshot_sample sample = {
            .node = find_stack(t, row, run_place),
            .thread = loader->parts & KEEP_THREADS
                          ? loader_text(loader, value_as_span(sql_column(row, THREAD)))
                          : 0,
            .labels = loader->parts & KEEP_LABELS ? find_labels(t, sqlite3_column_int64(row, LABEL_SET)) : 0,
            .run = keeps_order ? run_place : 0,
            .position = keeps_order ? (uint32_t)sqlite3_column_int64(row, POSITION) : 0,
        };
        add_sample(t, sample, sql_column(row, VALUE));
    }
    sqlite3_finalize(row);
    sqlite3_finalize(t->find_labels);
}

static void take_edges(struct taking *t)
{
    struct loader *loader = &t->loader;
    sqlite3_stmt *row =
        prepare(t, "SELECT caller_id, line, file_id, callee_id, calls, cost FROM scope_edges");
    while (next(t, row)) {
        struct snapshot_edge edge = {loader_site(loader, sqlite3_column_int64(row, 0),
                                                 sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)),
                                     loader_function(loader, sqlite3_column_int64(row, 3))};
        uint32_t number = loader_check(
            loader, interner_add(&loader->out->edges, (struct span){(const char *)&edge, sizeof edge}));
        add_value(t, &t->metric->calls, number, sql_column(row, 4));
        add_value(t, &t->metric->cost, number, sql_column(row, 5));
    }
    sqlite3_finalize(row);
}

static bool take_metric(struct taking *t, struct query *q, const struct scope_spec *spec)
{
    struct loader *loader = &t->loader;
    const struct scope *scope = &loader->scope;
    struct snapshot *out = loader->out;
    if (!scope_open(&loader->scope, q, spec, loader->err) || !scope_use_tree(&loader->scope, loader->err) ||
        !loader_check(loader, array_add(&out->metrics, (struct snapshot_metric){scope->metric, scope->unit})))
        return false;
    t->metric = &out->metrics.items[out->metrics.count - 1];
    if (out->metrics.count == 1)
        out->scope = *scope;
    /* A graph's samples are single frames, which its estimated tree knows nothing of. */
    bool has_samples = !scope->is_graph || ((loader->parts & KEEP_EDGES) && !scope->is_rebuilt);
    loader->ok = loader_start(loader);
    if (has_samples && loader->parts)
        take_samples(t);
    else
        take_tree(t);
    if (loader->parts & KEEP_EDGES)
        take_edges(t);
    loader_finish(loader);
    return loader->ok;
}

bool snapshot_take(struct snapshot *out, struct query *q, struct scope_spec spec,
                   const struct metric_list *metrics, unsigned parts, struct error *err)
{
    struct taking t = {{.out = out, .parts = parts, .ok = true, .err = err}};
    bool ok =
        (call_tree_start(&out->tree) || fail_memory(err)) &&
        sql_integer(q->db, "SELECT unixepoch(taken_at) FROM runs WHERE id = :run",
                    PARAMS({"run", value_integer(spec.runs.ids[spec.runs.count - 1])}), &out->taken_at, err);
    for (size_t i = 0; ok && i < spec.runs.count; i++)
        ok = map_put(&t.run_places, (uint64_t)spec.runs.ids[i], (uint32_t)i + 1) || fail_memory(err);
    for (size_t i = 0; ok && i < metrics->count; i++) {
        spec.metric = metrics->names[i];
        ok = take_metric(&t, q, &spec);
    }
    struct map *maps[] = {&t.stacks,           &t.label_sets,         &t.run_places,
                          &t.loader.functions, &t.loader.first_lines, &t.loader.paths};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_free(maps[i]);
    free(t.loader.frames.items);
    buffer_free(&t.loader.name);
    return ok;
}

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->metrics.count; i++) {
        free(snapshot->metrics.items[i].self.items);
        free(snapshot->metrics.items[i].cost.items);
        free(snapshot->metrics.items[i].calls.items);
    }
    struct interner *interners[] = {&snapshot->texts, &snapshot->functions, &snapshot->sites,
                                    &snapshot->samples, &snapshot->edges};
    for (size_t i = 0; i < COUNT_OF(interners); i++)
        interner_free(interners[i]);
    call_tree_free(&snapshot->tree);
    free(snapshot->metrics.items);
    free(snapshot->labels.items);
}

bool snapshot_shared_metrics(struct query *q, const struct run_set *runs, struct metric_list *out,
                             const char **others, struct error *err)
{
    struct value unshared[2];
    struct metric_list all;
    if (!scope_metrics(q, runs, "all", &all, err) ||
        !sql_row(q->db, unshared_metrics_sql, PARAMS({"runs", value_text(runs->json)}), &q->arena, unshared,
                 2, err))
        return false;
    *others = unshared[1].type ? unshared[1].text : NULL;
    *out = (struct metric_list){all.names};
    for (size_t i = 0; i < all.count; i++) {
        int64_t is_unshared;
        if (!sql_integer(q->db, "SELECT :name IN (SELECT value FROM json_each(:names))",
                         PARAMS({"name", value_text(all.names[i])}, {"names", unshared[0]}), &is_unshared,
                         err))
            return false;
        if (!is_unshared)
            out->names[out->count++] = all.names[i];
    }
    return out->count || fail(err, "export them one by one", "%s have no metric in common", runs->label);
}
