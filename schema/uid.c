#include "schema/uid.h"

#include "schema/sql.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Each part follows its length, so that no two lists run together. A number counts as its text. */
static bool hash_parts(sqlite3_context *context, int count, sqlite3_value **arguments, XXH128_hash_t *out)
{
    struct buffer all = {0};
    for (int i = 0; i < count; i++) {
        bool is_null = sqlite3_value_type(arguments[i]) == SQLITE_NULL;
        const char *bytes = sqlite3_value_blob(arguments[i]);
        int size = sqlite3_value_bytes(arguments[i]);
        all.failed |= size && !bytes;
        buffer_format(&all, "%d:", is_null ? -1 : size);
        buffer_add_bytes(&all, bytes, bytes ? (size_t)size : 0);
    }
    bool ok = !all.failed;
    *out = XXH3_128bits(buffer_span(&all).data, all.size);
    buffer_free(&all);
    if (!ok)
        sqlite3_result_error_nomem(context);
    return ok;
}

static void uid_of(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    XXH128_hash_t hash;
    char text[33];
    if (!hash_parts(context, count, arguments, &hash))
        return;
    snprintf(text, sizeof text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    sql_result(context, value_text(text));
}

/* It has no vowels, so it spells no word, and starts with a letter, so no spreadsheet takes it for a
 * number. */
static void short_id_of(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    static const char signs[] = "bcdfghjkmnpqrstvwxz23456789";
    enum { LETTERS = 19, LENGTH = 8 };
    XXH128_hash_t hash;
    char text[LENGTH + 1] = {0};
    if (!hash_parts(context, count, arguments, &hash))
        return;
    for (size_t i = 0; i < LENGTH; i++) {
        uint64_t choices = i ? sizeof signs - 1 : LETTERS;
        text[i] = signs[hash.low64 % choices];
        hash.low64 /= choices;
    }
    sql_result(context, value_text(text));
}

int uid_add_functions(sqlite3 *db)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    int status = sqlite3_create_function(db, "uid_of", -1, flags, NULL, uid_of, NULL, NULL);
    return status ? status
                  : sqlite3_create_function(db, "short_id_of", -1, flags, NULL, short_id_of, NULL, NULL);
}
