/* demangle(name), and node_path(id [, separator]): the names from the root down to a node. */
#include "query/functions/functions.h"

#include "schema/names.h"

static const char caller_and_name_sql[] = {
#include "query/functions/caller_and_name.sql.inc"
};

static void demangle(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct value name = sql_argument(arguments[0]);
    if (name.type != VALUE_TEXT) {
        sqlite3_result_value(context, arguments[0]);
        return;
    }
    struct buffer text = {0};
    name_demangle(&text, value_as_span(name));
    give_text(context, &text, true);
}

/* The path is found from its leaf, so it is built backwards and turned round at the end. */
static void add_backwards(struct buffer *out, struct span text, bool hides_semicolons)
{
    while (text.size--)
        buffer_add_char(out,
                        (char)(hides_semicolons && text.data[text.size] == ';' ? ':' : text.data[text.size]));
}

static void turn_round(struct buffer *text)
{
    for (size_t i = 0; i < text->size / 2; i++) {
        char c = text->data[i];
        text->data[i] = text->data[text->size - 1 - i];
        text->data[text->size - 1 - i] = c;
    }
}

static void node_path(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct span separator = count > 1 ? value_as_span(sql_argument(arguments[1])) : span_of(";");
    struct error err;
    struct buffer path = {0};
    sqlite3_stmt *row = sql_prepare(sqlite3_context_db_handle(context), caller_and_name_sql, NULL, &err);
    bool ok = row != NULL, is_found = false;
    for (int64_t id = sqlite3_value_int64(arguments[0]); ok && id; is_found = true) {
        sqlite3_reset(row);
        sqlite3_bind_int64(row, 1, id);
        if (!sql_next(row, &ok, &err))
            break;
        add_backwards(&path, is_found ? separator : span_of(""), false);
        add_backwards(&path, value_as_span(sql_column(row, 1)), span_is(separator, ";"));
        id = sqlite3_column_int64(row, 0);
    }
    sqlite3_finalize(row);
    turn_round(&path);
    if (!ok)
        sqlite3_result_error(context, err.message, -1);
    else if (is_found)
        give_text(context, &path, true);
    buffer_free(&path);
}

int add_name_functions(sqlite3 *db)
{
    int status = sqlite3_create_function(db, "demangle", 1, FUNCTION_FLAGS | SQLITE_DETERMINISTIC, NULL,
                                         demangle, NULL, NULL);
    for (int count = 1; !status && count <= 2; count++)
        status = sqlite3_create_function(db, "node_path", count, FUNCTION_FLAGS, NULL, node_path, NULL, NULL);
    return status;
}
