/* Directed graphs whose vertices count from 0. */
#ifndef SCHEMA_SUPPORT_GRAPH_H
#define SCHEMA_SUPPORT_GRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct edge {
    uint32_t from, to;
};

/* The edges that leave vertex v are edges[order[i]], for i from start[v] up to start[v + 1]. */
struct adjacency {
    uint32_t *start, *order;
};

bool adjacency_build(struct adjacency *out, size_t vertex_count, const struct edge *edges, size_t edge_count);
void adjacency_free(struct adjacency *adjacency);

/* For each vertex, the number of its strongly connected component. Numbers are below vertex_count, and no
 * edge leads to a higher one. The caller frees the array; NULL when memory runs out. */
uint32_t *graph_components(size_t vertex_count, const struct edge *edges, size_t edge_count);

#endif
