/* The label sets and nodes that runs share. */
#include "ingest/store/writer.h"

bool write_label_sets(struct writer *w)
{
    const struct interner *sets = &w->profile->label_sets;
    int64_t last = 0;
    sqlite3_stmt *find = NULL;
    bool ok = (w->label_ids = writer_array(w, sets->strings.count + 1, sizeof(int64_t))) &&
              sql_integer(w->db, "SELECT max(id) FROM label_sets", NULL, &last, w->err) &&
              (find = sql_prepare(w->db, "SELECT id FROM label_sets WHERE labels = ?", NULL, w->err));
    batch_start(&w->batch, w->db, "label_sets (labels)", w->err);
    for (uint32_t i = 1; ok && !w->batch.failed && i <= sets->strings.count; i++) {
        struct value labels = value_span(interner_get(sets, i));
        if ((ok = writer_find(w, find, &labels, 1, &w->label_ids[i])) && !w->label_ids[i]) {
            w->label_ids[i] = ++last;
            batch_add(&w->batch, labels);
        }
    }
    sqlite3_finalize(find);
    return batch_finish(&w->batch) && ok;
}

static const char find_node_sql[] = {
#include "ingest/store/find_node.sql.inc"
};

/* Leaves `find` on the node's row, if it has one. That is often the row after its parent's, which spares a
 * search. */
static bool find_node(struct writer *w, sqlite3_stmt *find, const struct value key[static 2], int64_t *id)
{
    bool ok = true;
    if (sqlite3_stmt_busy(find) && sqlite3_column_int64(find, 0) == key[0].integer &&
        sql_next(find, &ok, w->err) && sqlite3_column_int64(find, 1) == key[0].integer &&
        sqlite3_column_int64(find, 2) == key[1].integer) {
        *id = sqlite3_column_int64(find, 0);
        return true;
    }
    return ok && writer_find(w, find, key, 2, id);
}

static void add_node(struct writer *w, size_t node, const struct value key[static 2])
{
    const struct profile *p = w->profile;
    bool has_line = w->call_lines && w->call_lines[node] != NO_LINE;
    batch_add(&w->batch, key[0], key[1], value_integer(p->tree.nodes.items[node].level),
              value_integer(p->recursion[node].outer_level), value_integer(p->recursion[node].first_edge),
              has_line ? value_integer(w->call_lines[node]) : value_null());
}

/* In the order in which the reader met them, so that the frames of a stack lie together. A new parent's
 * children need no look-up. */
bool write_nodes(struct writer *w)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    int64_t last = 0, *ids = w->node_ids = writer_array(w, p->tree.nodes.count, sizeof *ids);
    sqlite3_stmt *find = NULL;
    bool ok = ids && sql_integer(w->db, "SELECT max(id) FROM nodes", NULL, &last, w->err) &&
              (find = sql_prepare(w->db, find_node_sql, NULL, w->err));
    w->first_new_node = last + 1;
    batch_start(&w->batch, w->db, "nodes (parent_id, function_id, level, outer_level, first_edge, call_line)",
                w->err);
    for (size_t node = 1; ok && !w->batch.failed && node < p->tree.nodes.count; node++) {
        int64_t parent = ids[nodes[node].parent];
        const struct value key[] = {value_nonzero(parent),
                                    value_integer(w->function_ids[nodes[node].function])};
        if (!p->node_is_used[node] ||
            !(ok = parent >= w->first_new_node || find_node(w, find, key, &ids[node])))
            continue;
        if (!ids[node]) {
            ids[node] = ++last;
            add_node(w, node, key);
        } else if (w->call_lines) {
            struct value line = sql_column(find, 3);
            w->call_lines[node] = line.type == VALUE_INTEGER ? line.integer : NO_LINE;
        }
    }
    sqlite3_finalize(find);
    return batch_finish(&w->batch) && ok;
}
