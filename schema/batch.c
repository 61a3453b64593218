#include "schema/batch.h"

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
    /* If another statement's failure has ended the transaction, these rows would be stored by themselves. */
    if (sqlite3_get_autocommit(batch->db)) {
        batch->failed = true;
        return;
    }
    bool is_new = !batch->statement, ok = !is_new || (batch->statement = prepare(batch));
    size_t count = is_new ? batch->count : batch->changed_count;
    for (size_t i = 0; ok && i < count; i++) {
        size_t slot = is_new ? i : batch->changed[i];
        ok = sql_bind_value(batch->statement, (int)slot + 1, batch->values[slot]) == SQLITE_OK ||
             sql_fail(batch->db, batch->err);
    }
    sql_next(batch->statement, &ok, batch->err);
    sqlite3_reset(batch->statement);
    arena_free(&batch->texts);
    batch->failed = !ok;
    batch->count = batch->changed_count = 0;
}

void batch_add_row(struct batch *batch, const struct value *row, size_t columns)
{
    if (batch->failed)
        return;
    size_t slot = batch->count, changed_count = batch->changed_count;
    for (const struct value *end = row + columns; row < end; row++, slot++) {
        struct value *value = &batch->values[slot];
        batch->changed[changed_count] = (uint16_t)slot;
        changed_count +=
            (row->type != value->type) | (row->integer != value->integer) | (row->type >= VALUE_TEXT);
        *value = *row;
        if (row->type >= VALUE_TEXT && !(value->text = arena_copy(&batch->texts, value_as_span(*row))))
            batch->failed = !fail_memory(batch->err);
    }
    batch->columns = columns;
    batch->count = slot;
    batch->changed_count = changed_count;
    if (slot == columns * BATCH_ROWS && !batch->failed)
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
