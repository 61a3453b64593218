/* The rows that runs share. New ids are given out here, so that rows can be inserted in batches. */
#include "ingest/store/writer.h"

#include "schema/names.h"

static struct value path_value(const struct profile *p, uint32_t path)
{
    return path ? value_span(interner_get(&p->paths, path)) : value_null();
}

static void add_function(struct writer *w, const struct function *f, int64_t id, struct buffer *key)
{
    struct value file = path_value(w->profile, f->file);
    key->size = 0;
    name_key(key, f->name);
    batch_add(&w->batch, value_integer(id), value_span(f->name), file, path_value(w->profile, f->module),
              value_nonzero(f->line),
              f->file ? value_span(span_base_name(value_as_span(file))) : value_null(),
              span_equal(buffer_span(key), f->name) ? value_null() : value_span(buffer_span(key)),
              value_integer(f->identity));
}

/* Whether the row that `find` stands on has the function where this run has it. */
static bool is_in_place(const struct profile *p, const struct function *f, sqlite3_stmt *find)
{
    return span_equal(value_as_span(sql_column(find, 1)), interner_get(&p->paths, f->file)) &&
           span_equal(value_as_span(sql_column(find, 2)), interner_get(&p->paths, f->module)) &&
           sqlite3_column_int64(find, 3) == f->line;
}

static bool write_moves(struct writer *w, const int64_t *moved_ids)
{
    const uint32_t *order = writer_order(w, moved_ids, w->profile->functions.count);
    bool ok = order != NULL;
    batch_start(&w->batch, w->db, "run_functions", w->err);
    for (; ok && *order; order++) {
        const struct function *f = &w->profile->functions.items[*order];
        int64_t file, module;
        if ((ok = writer_path(w, f->file, &file) && writer_path(w, f->module, &module)))
            batch_add(&w->batch, w->run, value_integer(moved_ids[*order]), value_nonzero(file),
                      value_nonzero(module), value_nonzero(f->line));
    }
    return batch_finish(&w->batch) && ok;
}

bool write_functions(struct writer *w)
{
    const struct profile *p = w->profile;
    int64_t last = 0, *moved_ids = writer_array(w, p->functions.count, sizeof *moved_ids);
    struct buffer key = {0};
    sqlite3_stmt *find = NULL;
    bool ok = moved_ids && (w->function_ids = writer_array(w, p->functions.count, sizeof(int64_t))) &&
              sql_integer(w->db, "SELECT max(id) FROM functions", NULL, &last, w->err) &&
              (find = sql_prepare(w->db, "SELECT id, file, module, line FROM functions WHERE identity = ?",
                                  NULL, w->err));
    bool is_first = last == 0;
    batch_start(&w->batch, w->db, "functions", w->err);
    for (size_t i = 1; ok && !w->batch.failed && i < p->functions.count; i++) {
        const struct function *f = &p->functions.items[i];
        int64_t *id = &w->function_ids[i];
        if (!f->is_used ||
            !(is_first || (ok = writer_find(w, find, (struct value[]){value_integer(f->identity)}, 1, id))))
            continue;
        if (!*id)
            add_function(w, f, *id = ++last, &key);
        else if (!is_in_place(p, f, find))
            moved_ids[i] = *id;
    }
    sqlite3_finalize(find);
    ok = batch_finish(&w->batch) && ok && (!key.failed || fail_memory(w->err)) && write_moves(w, moved_ids);
    buffer_free(&key);
    return ok;
}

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
              (find = sql_prepare(w->db, "SELECT id FROM nodes WHERE parent_id IS ? AND function_id = ?",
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
                          value_integer(p->recursion[node].first_edge));
            }
        }
    }
    sqlite3_finalize(find);
    free(queue);
    return batch_finish(&w->batch) && ok;
}

/* A stack's `lines` column, which schema.sql describes. */
static bool lines_value(struct writer *w, const struct stack *stack, struct buffer *text, struct value *value)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    *value = value_null();
    if (!stack->lines)
        return true;
    struct span rest = interner_get(&p->stack_lines, stack->lines);
    text->size = 0;
    for (uint32_t node = stack_lines_next(&rest); node; node = nodes[node].parent) {
        uint32_t line = stack_lines_next(&rest), path = stack_lines_next(&rest);
        int64_t path_id = 0;
        if (path && !writer_path(w, path, &path_id))
            return false;
        if (path)
            buffer_format(text, "%u@%lld", line, (long long)path_id);
        else if (line)
            buffer_add_integer(text, line - p->functions.items[nodes[node].function].line);
        buffer_add_char(text, ',');
    }
    *value = value_span(buffer_span(text));
    return !text->failed || fail_memory(w->err);
}

bool write_stacks(struct writer *w)
{
    const struct profile *p = w->profile;
    int64_t last = 0, *ids = w->stack_ids = writer_array(w, p->stacks.count, sizeof *ids);
    /* At first each stack that is used has its node's id, by which the stacks are ordered. */
    for (size_t i = 1; ids && i < p->samples.count; i++)
        if (p->positions[i])
            ids[p->samples.items[i].stack] = w->node_ids[p->stacks.items[p->samples.items[i].stack].node];
    const uint32_t *order = ids ? writer_order(w, ids, p->stacks.count) : NULL;
    struct buffer lines = {0};
    sqlite3_stmt *find = NULL;
    bool ok =
        order && sql_integer(w->db, "SELECT max(id) FROM stacks", NULL, &last, w->err) &&
        (find = sql_prepare(w->db, "SELECT id FROM stacks WHERE node_id = ? AND lines IS ?", NULL, w->err));
    batch_start(&w->batch, w->db, "stacks", w->err);
    for (; ok && !w->batch.failed && *order; order++) {
        struct value key[2] = {value_integer(ids[*order])};
        int64_t id = 0;
        ok = lines_value(w, &p->stacks.items[*order], &lines, &key[1]) &&
             (ids[*order] >= w->first_new_node || writer_find(w, find, key, 2, &id));
        if (ok && !id) {
            id = ++last;
            batch_add(&w->batch, value_integer(id), key[0], key[1]);
        }
        ids[*order] = id;
    }
    sqlite3_finalize(find);
    buffer_free(&lines);
    return batch_finish(&w->batch) && ok;
}
