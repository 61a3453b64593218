/* The label sets and nodes that runs share. New ids are given out here, so that rows can be inserted in
 * batches. */
#include "ingest/store/writer.h"

bool write_label_sets(struct writer *w)
{
    const struct interner *sets = &w->profile->label_sets;
    int64_t last = 0;
    sqlite3_stmt *find = NULL;
    bool ok = (w->label_ids = writer_array(w, sets->strings.count + 1, sizeof(int64_t))) &&
              sql_integer(w->db, "SELECT max(id) FROM label_sets", NULL, &last, w->err) &&
              (find = sql_prepare(w->db, "SELECT id FROM label_sets WHERE labels = ?", NULL, w->err));
    batch_start(&w->batch, w->db, "label_sets", w->err);
    for (uint32_t i = 1; ok && !w->batch.failed && i <= sets->strings.count; i++) {
        struct value labels = value_span(interner_get(sets, i));
        if ((ok = writer_find(w, find, &labels, 1, &w->label_ids[i])) && !w->label_ids[i]) {
            w->label_ids[i] = ++last;
            batch_add(&w->batch, value_integer(last), labels);
        }
    }
    sqlite3_finalize(find);
    return batch_finish(&w->batch) && ok;
}

/* Breadth first, one node is far from the next in memory. */
static inline __attribute__((always_inline)) void prefetch_node(const struct writer *w, uint32_t node)
{
    __builtin_prefetch(&w->profile->tree.nodes.items[node]);
    __builtin_prefetch(&w->profile->node_is_used[node]);
    __builtin_prefetch(&w->profile->recursion[node]);
    __builtin_prefetch(&w->node_ids[node]);
}

/* Breadth first, so that new rows come in the order of both the table and its index. A new parent's children
 * need no look-up. */
bool write_nodes(struct writer *w)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    uint32_t *queue = calloc(p->tree.nodes.count, sizeof *queue);
    int64_t last = 0, *ids = w->node_ids = writer_array(w, p->tree.nodes.count, sizeof *ids);
    sqlite3_stmt *find = NULL;
    bool ok = ids && (queue || fail_memory(w->err)) &&
              sql_integer(w->db, "SELECT max(id) FROM nodes", NULL, &last, w->err) &&
              (find = sql_prepare(
                   w->db,
                   w->call_lines ? "SELECT id, call_line FROM nodes WHERE parent_id IS ? AND function_id = ?"
                                 : "SELECT id FROM nodes WHERE parent_id IS ? AND function_id = ?",
                   NULL, w->err));
    w->first_new_node = last + 1;
    batch_start(&w->batch, w->db, "nodes", w->err);
    for (size_t next = 0, end = 1; ok && !w->batch.failed && next < end; next++) {
        int64_t parent = ids[queue[next]];
        if (next + PREFETCH_DISTANCE < end)
            prefetch_node(w, nodes[queue[next + PREFETCH_DISTANCE]].first_child);
        for (uint32_t node = nodes[queue[next]].first_child; ok && node; node = nodes[node].next_sibling) {
            if (!p->node_is_used[node])
                continue;
            queue[end++] = node;
            const struct value key[] = {value_nonzero(parent),
                                        value_integer(w->function_ids[nodes[node].function])};
            if ((ok = parent >= w->first_new_node || writer_find(w, find, key, 2, &ids[node])) &&
                !ids[node]) {
                ids[node] = ++last;
                batch_add(&w->batch, value_integer(last), key[0], key[1], value_integer(nodes[node].level),
                          value_integer(p->recursion[node].outer_level),
                          value_integer(p->recursion[node].first_edge),
                          w->call_lines && w->call_lines[node] != NO_LINE ? value_integer(w->call_lines[node])
                                                                          : value_null());
            } else if (ok && w->call_lines) {
                w->call_lines[node] =
                    sqlite3_column_type(find, 1) == SQLITE_NULL ? NO_LINE : sqlite3_column_int64(find, 1);
            }
        }
    }
    sqlite3_finalize(find);
    free(queue);
    return batch_finish(&w->batch) && ok;
}
