/* What matches a function, a file or a path in one run with the same one in another, or with what a user
 * typed. */
#include "query/functions/functions.h"

#include "schema/names.h"
#include "schema/support/interner.h"

/* item_id(a, b, ...): a 64-bit hash of integers and texts. */
static void item_id(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) {
        struct value part = sql_argument(arguments[i]);
        uint64_t bits = part.type == VALUE_INTEGER ? (uint64_t)part.integer : hash_bytes(value_as_span(part));
        hash = item_hash(hash, bits);
    }
    sqlite3_result_int64(context, (int64_t)hash);
}

static void module_key(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct buffer key = {0};
    name_module_key(&key, value_as_span(sql_argument(arguments[0])));
    if (key.failed)
        sqlite3_result_error_nomem(context);
    else if (key.size)
        sqlite3_result_text64(context, key.data, key.size, SQLITE_TRANSIENT, SQLITE_UTF8);
    buffer_free(&key);
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* Whether `end` is the last parts of the path, with either kind of slash. */
static bool path_ends(struct span path, struct span end)
{
    if (!end.size || end.size > path.size)
        return false;
    const char *tail = path.data + path.size - end.size;
    for (size_t i = 0; i < end.size; i++)
        if (tail[i] != end.data[i] && !(is_slash(tail[i]) && is_slash(end.data[i])))
            return false;
    return end.size == path.size || is_slash(tail[-1]);
}

/* is_name_at(text, name, path, id): whether the text is NAME@FILE or NAME@#ID for that function. */
static void is_name_at(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct span text = value_as_span(sql_argument(arguments[0])),
                name = value_as_span(sql_argument(arguments[1]));
    bool is_named =
        text.size > name.size && text.data[name.size] == '@' && span_equal(span_head(text, name.size), name);
    struct span place = is_named ? span_tail(text, name.size + 1) : span_of(""), digits = place;
    int64_t id;
    sqlite3_result_int(context, path_ends(value_as_span(sql_argument(arguments[2])), place) ||
                                    (span_skip(&digits, "#") && span_integer(digits, &id) &&
                                     id == sqlite3_value_int64(arguments[3])));
}

/* stop_with(message, hint): fails the statement. */
static void stop_with(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct error err;
    error_set(&err, where_file(NULL), value_as_span(sql_argument(arguments[1])).data, "%s",
              value_as_span(sql_argument(arguments[0])).data);
    sql_result_error(context, &err);
}

int add_matching_functions(sqlite3 *db)
{
    static const struct sql_function functions[] = {{"item_id", -1, item_id},
                                                    {"module_key", 1, module_key},
                                                    {"is_name_at", 4, is_name_at},
                                                    {"stop_with", 2, stop_with},
                                                    {0}};
    return add_functions(db, functions, NULL);
}
