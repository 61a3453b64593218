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

uint32_t *writer_order(struct writer *w, const int64_t *ids, size_t count)
{
    uint32_t *order = writer_array(w, count + 1, sizeof *order), *end = order;
    for (uint32_t i = 1; order && i < count; i++)
        if (ids[i])
            *end++ = i;
    return order && writer_sort(w, ids, order) ? order : NULL;
}

/* A radix sort, a byte of the id at a time. */
bool writer_sort(struct writer *w, const int64_t *ids, uint32_t *order)
{
    size_t count = 0;
    uint64_t bits = 0;
    bool is_sorted = true;
    for (; order[count]; count++) {
        is_sorted &= !count || ids[order[count - 1]] <= ids[order[count]];
        bits |= (uint64_t)ids[order[count]];
    }
    if (is_sorted)
        return true;
    uint32_t *spare = calloc(count, sizeof *spare);
    if (!spare)
        return fail_memory(w->err);
    for (unsigned shift = 0; shift < 64 && bits >> shift; shift += 8) {
        size_t start[257] = {0};
        for (size_t i = 0; i < count; i++)
            start[((uint64_t)ids[order[i]] >> shift & 0xff) + 1]++;
        for (size_t i = 1; i < 256; i++)
            start[i] += start[i - 1];
        for (size_t i = 0; i < count; i++)
            spare[start[(uint64_t)ids[order[i]] >> shift & 0xff]++] = order[i];
        memcpy(order, spare, count * sizeof *order);
    }
    free(spare);
    return true;
}
