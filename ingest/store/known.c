#include "ingest/store/known.h"

enum { MOST_NODES = 1 << 20, MOST_FUNCTIONS = 1 << 17, MOST_STACK_BYTES = 32 << 20, BYTES_A_STACK = 48 };

bool known_refresh(struct known_rows *known, sqlite3 *db, struct error *err)
{
    int64_t version;
    if (!sql_integer(db, "PRAGMA data_version", NULL, &version, err))
        return false;
    if (version != known->data_version || known->nodes.count > MOST_NODES ||
        known->functions.count > MOST_FUNCTIONS || known->stack_bytes > MOST_STACK_BYTES)
        known_forget(known);
    known->data_version = version;
    known->statements.db = db;
    return known->tree.nodes.count || call_tree_start(&known->tree) || fail_memory(err);
}

uint32_t known_function(struct known_rows *known, int64_t identity)
{
    uint32_t number =
        interner_add(&known->identities, (struct span){(const char *)&identity, sizeof identity});
    return number && array_extend(&known->functions, (size_t)number + 1) ? number : 0;
}

uint32_t known_node(struct known_rows *known, uint32_t parent, uint32_t function)
{
    uint32_t number = call_tree_child(&known->tree, parent, function);
    return number && array_extend(&known->nodes, (size_t)number + 1) ? number : 0;
}

int64_t *known_stack(struct known_rows *known, int64_t node, struct value lines)
{
    struct buffer *key = &known->key;
    node = lines.type ? node : -node; /* No lines are not the same as the usual ones, which are "". */
    key->size = 0;
    buffer_add_bytes(key, &node, sizeof node);
    buffer_add(key, value_as_span(lines));
    uint32_t number = key->failed ? 0 : interner_add(&known->stack_keys, buffer_span(key));
    known->stack_bytes += number >= known->stacks.count ? key->size + BYTES_A_STACK : 0;
    return number && array_extend(&known->stacks, (size_t)number + 1) ? &known->stacks.items[number] : NULL;
}

void known_forget(struct known_rows *known)
{
    kept_free(&known->statements);
    interner_free(&known->identities);
    interner_free(&known->paths);
    call_tree_free(&known->tree);
    free(known->functions.items);
    free(known->nodes.items);
    interner_free(&known->stack_keys);
    free(known->stacks.items);
    buffer_free(&known->key);
    *known = (struct known_rows){0};
}
