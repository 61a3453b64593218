/* The texts of call_tree's column `path`, from node to text and back. Nodes and names are read from the
 * warehouse once, as they are needed. Each function gives SQLite's status. */
#ifndef QUERY_STAND_INS_NODE_PATHS_H
#define QUERY_STAND_INS_NODE_PATHS_H

#include "schema/sql.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

struct known_node {
    int64_t parent; /* 0 for a root */
    uint32_t name;  /* in `names`; 0 if there is no such node */
    uint32_t level;
};

struct named_child {
    int64_t id;
    uint32_t namesake; /* 1 + the next child of the same node that has the same name */
};

/* Set `db`, and leave the rest zero. */
struct node_cache {
    sqlite3 *db;
    sqlite3_stmt *block_rows, *child_rows, *name_row;
    struct interner names; /* as they stand in a path */
    struct map by_function;
    struct map blocks; /* of neighbouring ids: 1 + the block's place in `nodes` */
    ARRAY(struct known_node) nodes;
    struct map parents; /* numbers the nodes whose children have been read */
    struct map by_name; /* from such a number and a name to 1 + the first child */
    ARRAY(struct named_child) children;
};

void node_cache_free(struct node_cache *cache);

struct path_step {
    int64_t id;
    size_t end;      /* of its name in the text */
    uint32_t pieces; /* a bit for each piece that it or an ancestor has */
};

/* One path after another. A path costs only as much as differs from the one before. All zeros is a start. */
struct path_walk {
    struct buffer text;
    ARRAY(struct path_step) steps;
    ARRAY(int64_t) missing;
    struct interner pieces;     /* patterns, each of which some name in a path must match */
    ARRAY(uint64_t) name_marks; /* by name: 0 if unknown, else 1 + twice the bits of its pieces */
    ARRAY(int64_t) found;
};

/* Makes `text` the node's path. */
int path_walk_to(struct path_walk *walk, struct node_cache *cache, int64_t id);

/* Makes `found` the nodes that have this path: namesakes give several. */
int path_walk_find(struct path_walk *walk, struct node_cache *cache, struct span path);

/* Takes a pattern of LIKE or of GLOB that paths will have to match, in the place of any before. */
int path_walk_expect(struct path_walk *walk, struct span pattern);

/* False only if the current path cannot match that pattern. */
bool path_walk_may_match(const struct path_walk *walk);

void path_walk_free(struct path_walk *walk);

#endif
