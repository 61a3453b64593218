#include "schema/kept.h"

struct kept_statement {
    const void *key;
    size_t variant;
    sqlite3_stmt *statement;
};

sqlite3_stmt *kept_find(const struct kept_statements *kept, const void *key, size_t variant)
{
    for (size_t i = 0; i < kept->all.count; i++)
        if (kept->all.items[i].key == key && kept->all.items[i].variant == variant)
            return kept->all.items[i].statement;
    return NULL;
}

sqlite3_stmt *kept_add(struct kept_statements *kept, const void *key, size_t variant, const char *sql,
                       struct error *err)
{
    sqlite3_stmt *statement = sql_prepare(kept->db, sql, NULL, err);
    if (!statement || array_add(&kept->all, (struct kept_statement){key, variant, statement}))
        return statement;
    sqlite3_finalize(statement);
    (void)fail_memory(err);
    return NULL;
}

bool kept_run(struct kept_statements *kept, const char *sql, const struct param *params, int64_t *first,
              struct error *err)
{
    sqlite3_stmt *statement = kept_find(kept, sql, 0);
    bool ok =
        (statement || (statement = kept_add(kept, sql, 0, sql, err))) && sql_bind(statement, params, err);
    bool has_row = sql_next(statement, &ok, err);
    if (first)
        *first = has_row ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_reset(statement);
    return ok;
}

void kept_free(struct kept_statements *kept)
{
    for (size_t i = 0; i < kept->all.count; i++)
        sqlite3_finalize(kept->all.items[i].statement);
    free(kept->all.items);
    *kept = (struct kept_statements){kept->db};
}
