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
    writer_start_batch(w, "label_sets (labels)");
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

/* Fills in a row that is not known yet from the warehouse, or adds it there as the one after `last`. */
static bool find_or_add(struct writer *w, size_t node, sqlite3_stmt *find, int64_t *last,
                        struct node_row *row)
{
    const struct call_node *n = &w->profile->tree.nodes.items[node];
    const struct recursion *recursion = &w->profile->recursion[node];
    const struct value key[] = {value_nonzero(w->node_ids[n->parent]),
                                value_integer(w->function_ids[n->function])};
    if (key[0].integer < w->known->first_own_node && !find_node(w, find, key, &row->id))
        return false;
    if (row->id) {
        struct value line = sql_column(find, 3);
        row->call_line = line.type == VALUE_INTEGER ? line.integer : NO_LINE;
        return true;
    }
    *row = (struct node_row){++*last, w->call_lines ? w->call_lines[node] : NO_LINE};
    batch_add(&w->batch, key[0], key[1], value_integer(n->level), value_integer(recursion->outer_level),
              value_integer(recursion->first_edge),
              row->call_line == NO_LINE ? value_null() : value_integer(row->call_line));
    return !w->batch.failed;
}

bool write_nodes(struct writer *w)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    int64_t last = 0;
    uint32_t *known = NULL; /* each node's number in w->known */
    sqlite3_stmt *find = NULL;
    bool ok = (w->node_ids = writer_array(w, p->tree.nodes.count, sizeof(int64_t))) &&
              (!w->keeps_nodes || (known = writer_array(w, p->tree.nodes.count, sizeof *known))) &&
              sql_integer(w->db, "SELECT max(id) FROM nodes", NULL, &last, w->err) &&
              (find = sql_prepare(w->db, find_node_sql, NULL, w->err));
    if (!w->known->first_own_node)
        w->known->first_own_node = last + 1;
    writer_start_batch(w, "nodes (parent_id, function_id, level, outer_level, first_edge, call_line)");
    for (size_t node = 1; ok && node < p->tree.nodes.count; node++) {
        if (known && !(known[node] = known_node(w->known, known[nodes[node].parent],
                                                w->known_functions[nodes[node].function]))) {
            ok = fail_memory(w->err);
            break;
        }
        struct node_row *row = known ? &w->known->nodes.items[known[node]] : &(struct node_row){0};
        ok = row->id || find_or_add(w, node, find, &last, row);
        w->node_ids[node] = row->id;
        if (w->call_lines)
            w->call_lines[node] = row->call_line;
    }
    sqlite3_finalize(find);
    return batch_finish(&w->batch) && ok;
}
