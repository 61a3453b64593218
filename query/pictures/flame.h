/* The frames of a flame graph: the part of a call tree that is wide enough to see. */
#ifndef QUERY_PICTURES_FLAME_H
#define QUERY_PICTURES_FLAME_H

#include "query/pictures/sides.h"
#include "schema/support/call_tree.h"

enum { FLAME_MOST_FRAMES = 60000 }; /* of each side */

struct flame_request {
    struct picture_spec picture;
    double least_share; /* A narrower frame is left out; its cost stays in its parent's total. */
    bool is_inverted;
};

struct flame_cost {
    double self[PICTURE_SIDES], total[PICTURE_SIDES];
};

/* With a base, it is all the functions that have one key. */
struct flame_function {
    const char *name, *key;            /* `name` is as imported */
    const char *file, *module;         /* empty if unknown */
    int64_t leader;                    /* the id that stands for it on both sides */
    int64_t id;                        /* of one of them, on the new side if that has any */
    struct flame_cost cost;            /* in the whole scope */
    double least_total[PICTURE_SIDES]; /* below the total where that is only a bound */
    bool has_estimated_total, has_estimated_frames;
};

/* All zeros is empty. */
struct flame {
    struct sides sides;
    bool is_inverted;
    struct call_tree tree;                  /* Node 0 is everything. */
    ARRAY(struct flame_cost) costs;         /* by node */
    ARRAY(struct flame_function) functions; /* by the tree's numbers, from 1; some have no frame */
    struct arena arena;
};

bool flame_make(struct query *q, const struct flame_request *request, struct flame *out, struct error *err);
void flame_free(struct flame *flame);

#endif
