#include "query/lake/partition.h"

#include "schema/support/interner.h"
#include "schema/support/text.h"

#include <inttypes.h>

/* A file's name has at most 255 bytes. */
enum { MOST_BYTES = 220, MONTH_SIZE = 7 };

/* Capitals are escaped for the file systems that ignore case. Beyond ASCII nothing is, since Spark would take
 * each byte for a character. */
static bool is_plain(uint32_t c)
{
    return c >= 0x80 || (c >= 'a' && c <= 'z') || is_digit((char)c) || c == '-' || c == '_' || c == '.';
}

static void add_escaped(struct buffer *out, struct span text)
{
    size_t start = out->size;
    /* DuckDB takes that word for no value, and Windows drops a final dot. */
    bool is_null = span_is(text, "null");
    for (struct span rest = text; rest.size;) {
        uint32_t c = 0;
        size_t size = text_decode(rest, &c);
        if (out->size - start >= MOST_BYTES) {
            buffer_format(out, "~%016" PRIx64, hash_bytes(text));
            return;
        }
        if (size && is_plain(c) && !is_null && !span_is(rest, "."))
            buffer_add(out, span_head(rest, size));
        else
            buffer_format(out, "%%%02X", (unsigned char)rest.data[0]);
        rest = span_tail(rest, size ? size : 1);
    }
}

static void partition_write(struct buffer *out, struct span benchmark, struct span taken_at)
{
    buffer_add_text(out, "benchmark=");
    add_escaped(out, benchmark);
    buffer_add_text(out, "/month=");
    add_escaped(out, span_head(taken_at, taken_at.size < MONTH_SIZE ? taken_at.size : MONTH_SIZE));
}

static void partition_of(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct buffer text = {0};
    (void)count;
    partition_write(&text, value_as_span(sql_argument(arguments[0])),
                    value_as_span(sql_argument(arguments[1])));
    if (text.failed)
        sqlite3_result_error_nomem(context);
    else
        sql_result(context, value_span(buffer_span(&text)));
    buffer_free(&text);
}

bool partition_add_function(sqlite3 *db, struct error *err)
{
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    return sql_check_status(
        db, sqlite3_create_function(db, "partition_of", 2, flags, NULL, partition_of, NULL, NULL), err);
}
