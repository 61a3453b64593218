#include "schema/support/graph.h"

#include <stdlib.h>

bool adjacency_build(struct adjacency *out, size_t vertex_count, const struct edge *edges, size_t edge_count)
{
    out->start = calloc(vertex_count + 2, sizeof *out->start);
    out->order = calloc(edge_count + 1, sizeof *out->order);
    if (!out->start || !out->order)
        return false;
    for (size_t i = 0; i < edge_count; i++)
        out->start[edges[i].from + 2]++;
    for (size_t v = 2; v <= vertex_count + 1; v++)
        out->start[v] += out->start[v - 1];
    for (uint32_t i = 0; i < edge_count; i++)
        out->order[out->start[edges[i].from + 1]++] = i;
    return true;
}

void adjacency_free(struct adjacency *adjacency)
{
    free(adjacency->start);
    free(adjacency->order);
}

/* Tarjan's algorithm. `caller` links the path of the search, and `below` the vertices without a component. */
struct visit {
    uint32_t index, low, next_edge, caller, below;
    bool is_open;
};

struct search {
    struct adjacency adjacency;
    const struct edge *edges;
    struct visit *visits;
    uint32_t *components;
    uint32_t visited, component_count, top;
};

static void enter(struct search *s, uint32_t vertex, uint32_t caller)
{
    s->visited++;
    s->visits[vertex] =
        (struct visit){s->visited, s->visited, s->adjacency.start[vertex], caller, s->top, true};
    s->top = vertex;
}

static void close_component(struct search *s, uint32_t root)
{
    for (bool done = false; !done; s->top = s->visits[s->top].below) {
        s->visits[s->top].is_open = false;
        s->components[s->top] = s->component_count;
        done = s->top == root;
    }
    s->component_count++;
}

static void search_from(struct search *s, uint32_t root)
{
    enter(s, root, root);
    for (uint32_t vertex = root;;) {
        struct visit *here = &s->visits[vertex];
        if (here->next_edge < s->adjacency.start[vertex + 1]) {
            uint32_t target = s->edges[s->adjacency.order[here->next_edge++]].to;
            if (!s->visits[target].index) {
                enter(s, target, vertex);
                vertex = target;
            } else if (s->visits[target].is_open && s->visits[target].index < here->low) {
                here->low = s->visits[target].index;
            }
            continue;
        }
        if (here->low == here->index)
            close_component(s, vertex);
        if (vertex == root)
            return;
        vertex = here->caller;
        if (here->low < s->visits[vertex].low)
            s->visits[vertex].low = here->low;
    }
}

uint32_t *graph_components(size_t vertex_count, const struct edge *edges, size_t edge_count)
{
    struct search s = {.edges = edges,
                       .visits = calloc(vertex_count + 1, sizeof *s.visits),
                       .components = calloc(vertex_count + 1, sizeof *s.components)};
    if (s.visits && s.components && adjacency_build(&s.adjacency, vertex_count, edges, edge_count)) {
        for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
            if (!s.visits[vertex].index)
                search_from(&s, vertex);
    } else {
        free(s.components);
        s.components = NULL;
    }
    adjacency_free(&s.adjacency);
    free(s.visits);
    return s.components;
}
