#include "query/runs/select.h"

#include "schema/support/array.h"

static bool fill(struct query *q, const char *json, struct run_set *out, struct error *err)
{
    sqlite3_stmt *statement = sql_prepare(
        q->db,
        "SELECT id, name FROM runs WHERE id IN (SELECT value FROM json_each(:ids)) ORDER BY taken_at, id",
        PARAMS({"ids", value_text(json)}), err);
    int64_t *ids = arena_array(&q->arena, strlen(json) / 2 + 1, sizeof *ids);
    struct buffer ordered = {0};
    bool ok = ids || fail_memory(err);
    *out = (struct run_set){.ids = ids, .label = "no runs"};
    buffer_add_char(&ordered, '[');
    while (ids && sql_next(statement, &ok, err)) {
        int64_t id = ids[out->count++] = sqlite3_column_int64(statement, 0);
        buffer_format(&ordered, "%s%lld", out->count > 1 ? "," : "", (long long)id);
        if (out->count == 1)
            out->label = arena_format(&q->arena, "run %lld (%.*s)", (long long)id,
                                      SPAN_SHOWN(value_as_span(sql_column(statement, 1))));
    }
    sqlite3_finalize(statement);
    buffer_add_char(&ordered, ']');
    if (ids && out->count > 1)
        out->label = arena_format(&q->arena, "%zu runs (%lld %s %lld)", out->count, (long long)ids[0],
                                  out->count == 2 ? "and" : "to", (long long)ids[out->count - 1]);
    out->json = ordered.failed ? NULL : arena_copy(&q->arena, buffer_span(&ordered));
    buffer_free(&ordered);
    return ok && ((out->json && out->label) || fail_memory(err));
}

bool runs_of_ids(struct query *q, const int64_t *ids, size_t count, struct run_set *out, struct error *err)
{
    struct buffer json = {0};
    buffer_add_char(&json, '[');
    for (size_t i = 0; i < count; i++)
        buffer_format(&json, "%s%lld", i ? "," : "", (long long)ids[i]);
    buffer_add_char(&json, ']');
    bool ok = (!json.failed || fail_memory(err)) && fill(q, buffer_text(&json), out, err);
    buffer_free(&json);
    return ok;
}

bool runs_of_query(struct query *q, const char *sql, const struct param *params, struct run_set *out,
                   struct error *err)
{
    ARRAY(int64_t) ids = {0};
    sqlite3_stmt *statement = sql_prepare(q->db, sql, params, err);
    bool ok = true;
    while (sql_next(statement, &ok, err))
        ok = array_add(&ids, sqlite3_column_int64(statement, 0)) || fail_memory(err);
    sqlite3_finalize(statement);
    ok = ok && runs_of_ids(q, ids.items, ids.count, out, err);
    free(ids.items);
    return ok;
}
