#include "schema/sql.h"

#include "schema/script.h"

#include <stdio.h>

static const char *remedy(int status)
{
    if (status == SQLITE_READONLY_ROLLBACK)
        return "a writer was killed; 'profdb verify --db FILE', run by someone who may write the file, "
               "undoes its half-done work";
    switch (status & 0xff) {
    case SQLITE_FULL:
        return "check the free space on the disk and in $TMPDIR, and any limit on file size; what was stored "
               "before "
               "is intact";
    case SQLITE_IOERR:
        return "check the disk's free space and any limit on file size; what was stored before is intact";
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return "another program holds the warehouse; try again when it has finished";
    case SQLITE_READONLY:
    case SQLITE_PERM:
    case SQLITE_CANTOPEN:
        return "check that the directory exists, and the permissions of both it and the file";
    case SQLITE_NOTADB:
        return "--db names the warehouse, not a profile; choose another file";
    case SQLITE_INTERRUPT:
        return "narrow the question, or run it again";
    case SQLITE_TOOBIG:
        return "ask for less, with --limit, --max-level or a filter";
    default:
        return "run 'profdb verify'; if the warehouse is damaged, restore it from a backup";
    }
}

void sql_explain(sqlite3 *db, struct error *err)
{
    int code = sqlite3_errcode(db) & 0xff, system = db ? sqlite3_system_errno(db) : 0;
    if (code == SQLITE_NOMEM || sqlite3_extended_errcode(db) == SQLITE_IOERR_NOMEM) {
        (void)fail_memory(err);
        return;
    }
    const char *file = sqlite3_db_filename(db, "main"), *message = sqlite3_errmsg(db);
    struct where at = where_file(file && *file ? file : NULL);
    const char *hint = strstr(message, SQL_HINT_MARK);
    if (hint) { /* The message is one of our own, and keeps its lines. */
        snprintf(err->message, sizeof err->message, "%.*s", (int)(hint - message), message);
        error_hint(err, "%s", hint + strlen(SQL_HINT_MARK));
    } else if (strcmp(message, "integer overflow") == 0)
        error_set(err, at, "add up fewer runs, or choose a coarser --unit", "a sum does not fit in 64 bits");
    else if (system && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
        error_set(err, at, remedy(sqlite3_extended_errcode(db)), "%s: %s", message, strerror(system));
    else
        error_set(err, at, remedy(sqlite3_extended_errcode(db)), "%s", message);
    err->lacks_room = code == SQLITE_FULL;
}

void sql_result_error(sqlite3_context *context, const struct error *err)
{
    char message[sizeof *err + sizeof SQL_HINT_MARK];
    snprintf(message, sizeof message, "%s" SQL_HINT_MARK "%s", err->message, err->hint);
    sqlite3_result_error(context, message, -1);
}

bool sql_check_status(sqlite3 *db, int status, struct error *err)
{
    if (status == SQLITE_NOMEM || status == SQLITE_IOERR_NOMEM)
        return fail_memory(err);
    return status == SQLITE_OK || fail_at(err, where_file(sqlite3_db_filename(db, "main")), remedy(status),
                                          "%s", sqlite3_errstr(status));
}

int sql_bind_value(sqlite3_stmt *statement, int index, struct value value)
{
    switch (value.type) {
    case VALUE_INTEGER:
        return sqlite3_bind_int64(statement, index, value.integer);
    case VALUE_REAL:
        return sqlite3_bind_double(statement, index, value.real);
    case VALUE_TEXT:
        return sqlite3_bind_text64(statement, index, value.text, value.size, SQLITE_STATIC, SQLITE_UTF8);
    case VALUE_BLOB:
        return sqlite3_bind_blob64(statement, index, value.text, value.size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

bool sql_bind(sqlite3_stmt *statement, const struct param *params, struct error *err)
{
    sqlite3_reset(statement);
    for (int i = sqlite3_bind_parameter_count(statement); i > 0; i--) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        const struct param *param = params;
        if (!name)
            continue;
        while (param && param->name && strcmp(param->name, name + 1) != 0)
            param++;
        if (!param || !param->name)
            return fail(err, OWN_FAULT_HINT, "a statement was given no value for %s", name);
        if (sql_bind_value(statement, i, param->value) != SQLITE_OK)
            return sql_fail(sqlite3_db_handle(statement), err);
    }
    return true;
}

sqlite3_stmt *sql_prepare(sqlite3 *db, const char *sql, const struct param *params, struct error *err)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, NULL) != SQLITE_OK)
        sql_explain(db, err);
    else if (!params || sql_bind(statement, params, err))
        return statement;
    sqlite3_finalize(statement);
    return NULL;
}

bool sql_next(sqlite3_stmt *statement, bool *ok, struct error *err)
{
    *ok = *ok && statement;
    if (!*ok)
        return false;
    int status = sqlite3_step(statement);
    /* Giving a text its final NUL can run out of memory. Doing it here keeps that failure out
     * of sql_column. */
    for (int i = status == SQLITE_ROW ? sqlite3_column_count(statement) : 0; i-- > 0;)
        if (sqlite3_column_type(statement, i) == SQLITE_TEXT && !sqlite3_column_text(statement, i))
            return *ok = fail_memory(err);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        *ok = sql_fail(sqlite3_db_handle(statement), err);
    return status == SQLITE_ROW;
}

struct value sql_argument(sqlite3_value *argument)
{
    int type = sqlite3_value_type(argument);
    if (type == SQLITE_INTEGER)
        return value_integer(sqlite3_value_int64(argument));
    if (type == SQLITE_FLOAT)
        return value_real(sqlite3_value_double(argument));
    if (type == SQLITE_NULL)
        return value_null();
    const void *bytes = type == SQLITE_TEXT ? sqlite3_value_text(argument) : sqlite3_value_blob(argument);
    struct span span = {bytes, bytes ? (size_t)sqlite3_value_bytes(argument) : 0};
    return type == SQLITE_TEXT ? value_span(span) : value_blob(span);
}

struct value sql_column(sqlite3_stmt *statement, int column)
{
    /* A column's value is unprotected, which matters only to connections that threads share. Ours are not. */
    return sql_argument(sqlite3_column_value(statement, column));
}

void sql_result(sqlite3_context *context, struct value value)
{
    if (value.type == VALUE_INTEGER)
        sqlite3_result_int64(context, value.integer);
    else if (value.type == VALUE_REAL)
        sqlite3_result_double(context, value.real);
    else if (value.type == VALUE_TEXT)
        sqlite3_result_text64(context, value.text, value.size, SQLITE_TRANSIENT, SQLITE_UTF8);
    else if (value.type == VALUE_BLOB)
        sqlite3_result_blob64(context, value.text, value.size, SQLITE_TRANSIENT);
    else
        sqlite3_result_null(context);
}

bool sql_run_noted(sqlite3 *db, const char *sql, const struct param *params, struct buffer *script,
                   struct error *err)
{
    bool ok = true;
    while (ok && *sql) {
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(db, sql, -1, &statement, &sql) != SQLITE_OK)
            return sql_fail(db, err);
        if (!statement)
            continue;
        if ((ok = sql_bind(statement, params, err)))
            script_add(script, statement, params);
        while (sql_next(statement, &ok, err))
            continue;
        sqlite3_finalize(statement);
    }
    return ok;
}

bool sql_row(sqlite3 *db, const char *sql, const struct param *params, struct arena *arena, struct value *out,
             int count, struct error *err)
{
    sqlite3_stmt *statement = sql_prepare(db, sql, params ? params : PARAMS({0}), err);
    bool ok = true, found = sql_next(statement, &ok, err);
    for (int i = 0; i < count; i++) {
        out[i] = found ? sql_column(statement, i) : value_null();
        if (out[i].type >= VALUE_TEXT && !arena)
            out[i] = value_null();
        if (out[i].type >= VALUE_TEXT && !(out[i].text = arena_copy(arena, value_as_span(out[i]))))
            ok = fail_memory(err);
    }
    sqlite3_finalize(statement);
    return ok;
}

bool sql_integer(sqlite3 *db, const char *sql, const struct param *params, int64_t *out, struct error *err)
{
    struct value value;
    bool ok = sql_row(db, sql, params, NULL, &value, 1, err);
    *out = value_as_integer(value);
    return ok;
}

static bool put_bound(sqlite3_stmt *statement, int status, struct error *err)
{
    bool ok = (status == SQLITE_OK && sqlite3_step(statement) == SQLITE_DONE) ||
              sql_fail(sqlite3_db_handle(statement), err);
    sqlite3_reset(statement);
    return ok;
}

bool sql_put(sqlite3_stmt *statement, const struct value *values, size_t count, struct error *err)
{
    int status = SQLITE_OK;
    for (size_t i = 0; status == SQLITE_OK && i < count; i++)
        status = sql_bind_value(statement, (int)i + 1, values[i]);
    return put_bound(statement, status, err);
}

bool sql_copy(sqlite3 *from, const char *query, sqlite3 *to, const char *table, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(from, query, NULL, err), *insert = NULL;
    struct buffer sql = {0};
    buffer_format(&sql, "REPLACE INTO %s VALUES (?", table);
    for (int i = 1; i < sqlite3_column_count(rows); i++)
        buffer_add_text(&sql, ", ?");
    buffer_add_char(&sql, ')');
    bool ok =
        rows && (!sql.failed || fail_memory(err)) && (insert = sql_prepare(to, buffer_text(&sql), NULL, err));
    while (sql_next(rows, &ok, err)) {
        int status = SQLITE_OK;
        for (int i = 0; status == SQLITE_OK && i < sqlite3_column_count(rows); i++)
            status = sql_bind_value(insert, i + 1, sql_column(rows, i));
        ok = put_bound(insert, status, err);
    }
    sqlite3_finalize(insert);
    sqlite3_finalize(rows);
    buffer_free(&sql);
    return ok;
}
