/* The part of a call graph that is worth drawing: the costliest functions, and the calls among them. */
#ifndef QUERY_PICTURES_CALL_GRAPH_H
#define QUERY_PICTURES_CALL_GRAPH_H

#include "query/pictures/sides.h"

/* All zeros is empty. A cost is NULL on a side that lacks the function or the call. */
struct drawn_graph {
    struct sides sides;
    /* node function function_id file_name is_namesake self total total_min total_kind calls base_self
     * base_total cycle cycle_size cycle_total cycle_total_kind; a cycle's members are together */
    struct table nodes;
    struct table edges; /* caller callee calls cost base_cost */
    struct table
        bridges; /* caller callee, for a node that is called only through functions that are left out */
};

/* drawn_graph_free may follow a failure. */
bool drawn_graph_make(struct query *q, const struct picture_spec *spec, int64_t most_nodes,
                      struct drawn_graph *out, struct error *err);
void drawn_graph_free(struct drawn_graph *graph);

#endif
