#include "schema/batch.h"

void batch_start(struct batch *batch, struct kept_statements *kept, const char *table, struct error *err)
{
    memset(batch, 0, offsetof(struct batch, values));
    batch->kept = kept;
    batch->table = table;
    batch->err = err;
}

static sqlite3_stmt *statement_for(const struct batch *batch, size_t rows)
{
    sqlite3_stmt *statement = kept_find(batch->kept, batch->table, rows);
    if (statement)
        return statement;
    /* OR FAIL spares SQLite a journal for the statement. Any failure rolls the whole run back. */
    struct buffer sql = {0};
    buffer_format(&sql, "INSERT OR FAIL INTO %s VALUES (?", batch->table);
    for (size_t i = 1; i < rows * batch->columns; i++)
        buffer_add_text(&sql, i % batch->columns ? ",?" : "),(?");
    buffer_add_char(&sql, ')');
    if (!sql.failed || fail_memory(batch->err))
        statement = kept_add(batch->kept, batch->table, rows, buffer_text(&sql), batch->err);
    buffer_free(&sql);
    return statement;
}

/* If another statement's failure has ended the transaction, rows would be stored by themselves. */
static bool may_write(struct batch *batch)
{
    batch->failed |= sqlite3_get_autocommit(batch->kept->db);
    return !batch->failed;
}

static void flush(struct batch *batch)
{
    bool is_new = !batch->statement, ok = !is_new || (batch->statement = statement_for(batch, BATCH_ROWS));
    size_t count = is_new ? batch->count : batch->changed_count;
    for (size_t i = 0; ok && i < count; i++) {
        size_t slot = is_new ? i : batch->changed[i];
        ok = sql_bind_value(batch->statement, (int)slot + 1, batch->values[slot]) == SQLITE_OK ||
             sql_fail(batch->kept->db, batch->err);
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
    if (slot == columns * BATCH_ROWS && may_write(batch))
        flush(batch);
}

/* The last rows go one by one, since a statement for just so many would take longer to prepare. */
bool batch_finish(struct batch *batch)
{
    if (batch->count && may_write(batch)) {
        sqlite3_stmt *one = statement_for(batch, 1);
        batch->failed = !one;
        for (size_t at = 0; at < batch->count && !batch->failed; at += batch->columns)
            batch->failed = !sql_put(one, batch->values + at, batch->columns, batch->err);
    }
    arena_free(&batch->texts);
    return !batch->failed;
}
