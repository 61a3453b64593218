/* One metric of a profile, added up by node, by function and by edge. */
#ifndef INGEST_PROFILE_ROLLUP_H
#define INGEST_PROFILE_ROLLUP_H

#include "ingest/profile/profile.h"

struct cost {
    union amount self, total;
};

struct function_cost {
    struct value self, calls;
    struct total total;
    bool is_present; /* It has cost or calls, or lies on a stack that has. */
};

struct edge_cost {
    uint32_t caller, callee; /* 0 if no stack of this metric has the edge */
    union amount cost;
    int64_t calls;
};

/* Each array is indexed by a handle. */
struct rollup {
    struct cost *nodes, *cnodes;
    bool *node_is_present;
    int64_t *node_calls; /* NULL unless a metric counts calls */
    struct function_cost *functions;
    struct edge_cost *edges; /* those of the stacks, numbered as in struct recursion */
};

/* Free the roll-up after a failure too. */
bool rollup_compute(struct rollup *out, const struct profile *profile, const struct metric *metric,
                    struct error *err);
void rollup_free(struct rollup *rollup);

/* The part of rollup_compute that gives the functions of a graph their totals: from their self costs, their
 * edges, and the totals that the reader gave. */
bool rollup_graph_totals(struct function_cost *functions, const struct profile *profile,
                         const struct metric *metric, struct error *err);

#endif
