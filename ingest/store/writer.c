#include "ingest/store/writer.h"

void *writer_array(struct writer *w, size_t count, size_t item_size)
{
    void *items = arena_array(&w->arena, count, item_size);
    if (!items)
        (void)fail_memory(w->err);
    return items;
}

bool writer_find(struct writer *w, sqlite3_stmt *statement, const struct value *key, int count, int64_t *id)
{
    sqlite3_reset(statement);
    for (int i = 0; i < count; i++)
        if (sql_bind_value(statement, i + 1, key[i]) != SQLITE_OK)
            return sql_fail(w->db, w->err);
    bool ok = true;
    *id = sql_next(statement, &ok, w->err) ? sqlite3_column_int64(statement, 0) : 0;
    return ok;
}

bool writer_path(struct writer *w, uint32_t path, int64_t *id)
{
    if (path && !w->path_ids[path]) {
        const struct param *params = PARAMS({"path", value_span(interner_get(&w->profile->paths, path))});
        if (!sql_integer(w->db, "SELECT id FROM paths WHERE path = :path", params, id, w->err) ||
            (!*id && !sql_run(w->db, "INSERT INTO paths (path) VALUES (:path)", params, w->err)))
            return false;
        w->path_ids[path] = *id ? *id : sqlite3_last_insert_rowid(w->db);
    }
    *id = w->path_ids[path];
    return true;
}

/* A radix sort, a byte of the id at a time. */
uint32_t *writer_order(struct writer *w, const int64_t *ids, size_t count)
{
    uint32_t *order = writer_array(w, count + 1, sizeof *order), *spare = calloc(count + 1, sizeof *spare);
    if (!order || (!spare && !fail_memory(w->err))) {
        free(spare);
        return NULL;
    }
    size_t used = 0;
    uint64_t bits = 0;
    bool is_sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        if (!ids[i])
            continue;
        is_sorted &= !used || ids[order[used - 1]] <= ids[i];
        order[used++] = i;
        bits |= (uint64_t)ids[i];
    }
    for (unsigned shift = 0; !is_sorted && shift < 64 && bits >> shift; shift += 8) {
        size_t start[257] = {0};
        for (size_t i = 0; i < used; i++)
            start[((uint64_t)ids[order[i]] >> shift & 0xff) + 1]++;
        for (size_t i = 1; i < 256; i++)
            start[i] += start[i - 1];
        for (size_t i = 0; i < used; i++)
            spare[start[(uint64_t)ids[order[i]] >> shift & 0xff]++] = order[i];
        memcpy(order, spare, used * sizeof *order);
    }
    free(spare);
    return order;
}
