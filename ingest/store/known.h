/* The shared rows that an import has met, so that its next runs need not look them up. All zeros
 * knows none. */
#ifndef INGEST_STORE_KNOWN_H
#define INGEST_STORE_KNOWN_H

#include "schema/kept.h"
#include "schema/support/call_tree.h"
#include "schema/support/interner.h"

/* In both, an id of 0 means that the row has yet to be looked up. */
struct function_row {
    int64_t id, line;
    uint32_t file, module; /* in `paths` */
};

struct node_row {
    int64_t id, call_line;
};

struct known_rows {
    struct kept_statements statements; /* that find and add rows */
    int64_t data_version;
    struct interner identities, paths;
    ARRAY(struct function_row) functions; /* by number in `identities` */
    struct call_tree tree;                /* Its functions are numbers in `identities` too. */
    ARRAY(struct node_row) nodes;         /* by node of `tree` */
    struct interner stack_keys;           /* a node's id and the lines */
    ARRAY(int64_t) stacks;                /* by number in `stack_keys` */
    size_t stack_bytes;
    struct buffer key;
    /* The nodes from this id on were added since anything was known. So a child or a stack of theirs that is
     * not known is new, and needs no look-up. 0 until the first run. */
    int64_t first_own_node;
};

/* Comes before each run. It forgets everything if another connection has written since the last, or if too
 * much is known. Whoever adds or removes shared rows in another way on this connection calls known_forget. */
bool known_refresh(struct known_rows *known, sqlite3 *db, struct error *err);

/* These give a number in `functions` and `nodes`, or 0 when memory runs out. */
uint32_t known_function(struct known_rows *known, int64_t identity);
uint32_t known_node(struct known_rows *known, uint32_t parent, uint32_t function);

/* Where the stack's id is kept, until the next call. NULL when memory runs out. */
int64_t *known_stack(struct known_rows *known, int64_t node, struct value lines);

/* It also comes before the connection is closed. */
void known_forget(struct known_rows *known);

#endif
