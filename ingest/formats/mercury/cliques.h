/* The shape of a deep profile. Recursion folds contexts into cycles. A clique is a strongly connected set of
 * contexts; one arc enters it, so the cliques form a tree. */
#ifndef INGEST_FORMATS_MERCURY_CLIQUES_H
#define INGEST_FORMATS_MERCURY_CLIQUES_H

#include "ingest/formats/mercury/deep.h"

struct deep_vertex {
    uint32_t arc;         /* by which the walk first came here; 0 for the root */
    uint32_t entry;       /* its clique's first context */
    uint32_t next_member; /* A clique's contexts are a list that starts at the entry. */
    /* For an entry, the cost of the clique and all below it. For another member, its own cost and that of
     * the cliques that it calls. */
    int64_t total[DEEP_COSTS];
};

struct deep_step {
    uint32_t context : 31;
    uint32_t is_return : 1;
};

struct deep_cliques {
    struct deep_vertex *vertices; /* by context */
    struct deep_step *steps;      /* A depth-first walk from the root, which enters each context once. */
    size_t step_count, clique_count;
};

/* The result lives in the profile's arena. */
bool deep_find_cliques(struct deep_cliques *out, struct deep_profile *deep, const char *file,
                       struct error *err);

#endif
