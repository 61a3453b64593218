/* The call tree of V8's CPU and heap profiles, whether its nodes are nested or listed with links. */
#ifndef INGEST_FORMATS_V8_TREE_H
#define INGEST_FORMATS_V8_TREE_H

#include "ingest/formats/stack_table.h"
#include "ingest/input/json.h"
#include "schema/support/map.h"

/* The places that the tree handles. A reader numbers its own from V8_PLACES. */
enum v8_place {
    V8_NODE = JSON_TOP + 1,
    V8_ID,
    V8_PARENT,
    V8_CHILDREN,
    V8_FRAME,
    V8_NAME,
    V8_URL,
    V8_LINE,
    V8_COLUMN,
    V8_COST,
    V8_PLACES,
};

/* clang-format off */

/* The rules for the members of a frame, which stand in the object at `within`. */
#define V8_FRAME_RULES(within) \
    {within, "functionName", JSON_TEXT, V8_NAME}, \
    {within, "url", JSON_TEXT, V8_URL}, \
    {within, "lineNumber", JSON_INTEGER, V8_LINE}, \
    {within, "columnNumber", JSON_INTEGER, V8_COLUMN}

#define V8_CPU_NODE_RULES \
    {V8_NODE, "id", JSON_INTEGER, V8_ID}, \
    {V8_NODE, "callFrame", JSON_OBJECT, V8_FRAME}, \
    {V8_NODE, "hitCount", JSON_INTEGER, V8_COST}, \
    {V8_NODE, "children", JSON_ARRAY, V8_CHILDREN}, \
    {V8_NODE, "parent", JSON_INTEGER, V8_PARENT}, \
    {V8_CHILDREN, NULL, JSON_OBJECT | JSON_INTEGER, V8_NODE}, \
    V8_FRAME_RULES(V8_FRAME), \
    V8_FRAME_RULES(V8_NODE)

/* The inspector answers {"profile": ...}, and over a socket {"result": {"profile": ...}}. */
#define V8_WRAPPER_RULES \
    {JSON_TOP, "profile", JSON_ANY, JSON_TOP}, \
    {JSON_TOP, "result", JSON_ANY, JSON_TOP}

/* clang-format on */

/* json_has, also within those wrappers. */
bool v8_has(struct span head, const char *path);

struct v8_node {
    int64_t id, cost; /* The cost is the node's hitCount or selfSize. */
    bool is_lost;     /* One of its ancestors is missing. */
};

/* Set the first two members, and leave the rest zero. Nodes and stacks share their row numbers. */
struct v8_tree {
    struct builder *out;
    bool may_lack_nodes; /* as in a trace, whose buffer drops chunks */
    ARRAY(struct v8_node) nodes;
    struct stack_table stacks;
    ARRAY(struct v8_open_node) open;
    struct buffer texts; /* of the open nodes */
    ARRAY(struct v8_link) links;
    ARRAY(uint32_t) small_id_rows; /* By id. V8 numbers its nodes densely; other writers need not. */
    struct map other_rows;
};

extern const char v8_hint[];

/* For a json_grammar whose context starts with the tree. They do nothing at other places. */
bool v8_tree_begin(void *context, int place, struct error *err);
bool v8_tree_end(void *context, int place, struct error *err);
bool v8_tree_take(void *context, int place, struct value value, struct error *err);

/* Leaves `from` empty. Its nodes are dropped if `to` is NULL. False when memory runs out. */
bool v8_tree_move(struct v8_tree *from, struct v8_tree *to);

/* Follows the ids and checks that they make a tree, once all is read. */
bool v8_tree_link(struct v8_tree *tree, struct error *err);

/* 0 if no node has the id. */
uint32_t v8_tree_row(const struct v8_tree *tree, int64_t id);

/* Adds each node's own cost as a sample. */
bool v8_tree_add_costs(struct v8_tree *tree, uint32_t thread, uint32_t metric, struct error *err);

void v8_tree_free(struct v8_tree *tree);

#endif
