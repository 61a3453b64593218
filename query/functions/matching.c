/* What matches a function, a file or a path in one run with the same one in another. */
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
        hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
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

int add_matching_functions(sqlite3 *db)
{
    int flags = FUNCTION_FLAGS | SQLITE_DETERMINISTIC;
    int status = sqlite3_create_function(db, "item_id", -1, flags, NULL, item_id, NULL, NULL);
    return status == SQLITE_OK
               ? sqlite3_create_function(db, "module_key", 1, flags, NULL, module_key, NULL, NULL)
               : status;
}
