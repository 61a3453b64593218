#include "ingest/store/batch.h"

void batch_start(struct batch *batch, sqlite3 *db, const char *table, struct error *err)
{
    memset(batch, 0, offsetof(struct batch, values));
    batch->db = db;
    batch->table = table;
    batch->err = err;
}

static sqlite3_stmt *prepare(const struct batch *batch)
{
    /* OR FAIL spares SQLite a journal for the statement. Any failure rolls the whole run back. */
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT OR FAIL INTO %s VALUES (?", batch->table);
    for (size_t i = 1; i < batch->count; i++)
        buffer_add_text(&sql, i % batch->columns ? ",?" : "),(?");
    buffer_add_char(&sql, ')');
    sqlite3_stmt *statement = NULL;
    if (!sql.failed || fail_memory(batch->err))
        statement = sql_prepare(batch->db, buffer_text(&sql), NULL, batch->err);
    buffer_free(&sql);
    return statement;
}

static void flush(struct batch *batch)
{
    bool ok = batch->statement || (batch->statement = prepare(batch));
    for (size_t i = 0; ok && i < batch->count; i++)
        ok = sql_bind_value(batch->statement, (int)i + 1, batch->values[i]) == SQLITE_OK ||
             sql_fail(batch->db, batch->err);
    sql_next(batch->statement, &ok, batch->err);
    sqlite3_reset(batch->statement);
    arena_free(&batch->texts);
    batch->failed = !ok;
    batch->count = 0;
}

void batch_add_row(struct batch *batch, const struct value *row, size_t columns)
{
    batch->columns = columns;
    for (size_t i = 0; i < columns && !batch->failed; i++) {
        struct value *value = &batch->values[batch->count++];
        *value = row[i];
        if (value->type >= VALUE_TEXT && !(value->text = arena_copy(&batch->texts, value_as_span(row[i]))))
            batch->failed = !fail_memory(batch->err);
    }
    if (batch->count == columns * BATCH_ROWS && !batch->failed)
        flush(batch);
}

bool batch_finish(struct batch *batch)
{
    sqlite3_finalize(batch->statement);
    batch->statement = NULL;
    if (batch->count && !batch->failed)
        flush(batch);
    sqlite3_finalize(batch->statement);
    arena_free(&batch->texts);
    return !batch->failed;
}
