#include "ingest/formats/mercury/cliques.h"

#include "schema/support/graph.h"

/* `followed` counts each context's arcs that were tried. The way back is the arc that led to a context. */
static void walk(struct deep_cliques *c, const struct deep_profile *deep, uint32_t *followed)
{
    for (uint32_t at = deep->root; at;) {
        const struct deep_context *context = &deep->contexts[at];
        if (followed[at] == context->arc_count) {
            if (at != deep->root)
                c->steps[c->step_count++] = (struct deep_step){at & INT32_MAX, true};
            at = deep->arcs[c->vertices[at].arc].caller;
            continue;
        }
        uint32_t arc = deep->arc_lists.items[context->first_arc + followed[at]++],
                 callee = deep->arcs[arc].callee;
        if (callee && !c->vertices[callee].arc) {
            c->vertices[callee].arc = arc;
            c->steps[c->step_count++] = (struct deep_step){callee & INT32_MAX, false};
            at = callee;
        }
    }
}

/* `entries` is room for the entry of each component. */
static bool group(struct deep_cliques *c, const struct deep_profile *deep, uint32_t *entries)
{
    struct edge *edges = calloc((size_t)deep->arc_count + 1, sizeof *edges);
    for (uint32_t i = 1; edges && i <= deep->arc_count; i++)
        edges[i - 1] = (struct edge){deep->arcs[i].caller, deep->arcs[i].callee};
    uint32_t *components =
        edges ? graph_components((size_t)deep->context_count + 1, edges, deep->arc_count) : NULL;
    free(edges);
    if (!components)
        return false;
    c->vertices[deep->root].entry = deep->root;
    c->clique_count = 1;
    for (size_t i = 0; i < c->step_count; i++) {
        uint32_t context = c->steps[i].context, *entry = &entries[components[context]];
        if (c->steps[i].is_return)
            continue;
        if (*entry) {
            c->vertices[context].next_member = c->vertices[*entry].next_member;
            c->vertices[*entry].next_member = context;
        } else {
            *entry = context;
            c->clique_count++;
        }
        c->vertices[context].entry = *entry;
    }
    free(components);
    return true;
}

static void add_costs(int64_t *sums, const int64_t *more)
{
    for (size_t metric = 0; metric < DEEP_COSTS; metric++)
        sums[metric] += more[metric];
}

static void add_totals(struct deep_cliques *c, const struct deep_profile *deep)
{
    for (uint32_t i = 1; i <= deep->arc_count; i++)
        add_costs(c->vertices[deep->arcs[i].callee].total, deep->arcs[i].own);
    for (size_t i = 0; i < c->step_count; i++) {
        const struct deep_vertex *vertex = &c->vertices[c->steps[i].context];
        uint32_t above =
            vertex->entry == c->steps[i].context ? deep->arcs[vertex->arc].caller : vertex->entry;
        if (c->steps[i].is_return)
            add_costs(c->vertices[above].total, vertex->total);
    }
}

bool deep_find_cliques(struct deep_cliques *out, struct deep_profile *deep, const char *file,
                       struct error *err)
{
    size_t room = (size_t)deep->context_count + 1;
    *out = (struct deep_cliques){arena_array(&deep->arena, room, sizeof *out->vertices),
                                 arena_array(&deep->arena, 2 * room, sizeof *out->steps)};
    uint32_t *followed = arena_array(&deep->arena, room, sizeof *followed),
             *entries = arena_array(&deep->arena, room, sizeof *entries);
    if (!out->vertices || !out->steps || !followed || !entries)
        return fail_memory(err);
    walk(out, deep, followed);
    for (uint32_t i = 1; i <= deep->context_count; i++)
        if (i != deep->root && !out->vertices[i].arc)
            return fail_at(err, where_file(file), DEEP_DAMAGED,
                           "no calls lead from the root to dynamic procedure %u", i);
    if (!group(out, deep, entries))
        return fail_memory(err);
    add_totals(out, deep);
    return true;
}
