#include "schema/remote/parcel.h"

#include "schema/support/text.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define MAGIC "profdb 1 "

enum { FIRST_LINE = sizeof MAGIC - 1 + 32 + 1 };

static void write_first_line(struct span rest, char line[static FIRST_LINE + 1])
{
    XXH128_hash_t hash = XXH3_128bits(rest.data, rest.size);
    snprintf(line, FIRST_LINE + 1, MAGIC "%016" PRIx64 "%016" PRIx64 "\n", hash.high64, hash.low64);
}

void parcel_wrap(struct buffer *out, struct parcel parcel)
{
    char line[FIRST_LINE + 1] = {0};
    size_t start = out->size;
    buffer_add_bytes(out, line, FIRST_LINE);
    buffer_add(out, parcel.header);
    buffer_add_char(out, '\n');
    buffer_add(out, parcel.payload);
    if (out->failed)
        return;
    write_first_line(span_tail(buffer_span(out), start + FIRST_LINE), line);
    memcpy(out->data + start, line, FIRST_LINE);
}

/* An escape can stand for bytes that are no UTF-8. */
static bool check_header(sqlite3 *db, struct span header, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(db, "SELECT key, atom, type FROM json_tree(:header)",
                                     PARAMS({"header", value_span(header)}), err);
    bool ok = true,
         is_sound = sql_next(rows, &ok, err) && span_is(value_as_span(sql_column(rows, 2)), "object");
    while (is_sound && sql_next(rows, &ok, err))
        is_sound = text_is_clean(value_as_span(sql_column(rows, 0))) &&
                   text_is_clean(value_as_span(sql_column(rows, 1)));
    /* json_valid() would not tell a lack of memory from malformed JSON. */
    bool is_malformed = !ok && sqlite3_errcode(db) == SQLITE_ERROR;
    sqlite3_finalize(rows);
    return (ok || is_malformed) && ((ok && is_sound && text_is_clean(header)) ||
                                    fail(err, PARCEL_HINT, "its second line is no JSON object in UTF-8"));
}

bool parcel_unwrap(sqlite3 *db, struct span file, struct parcel *out, struct error *err)
{
    char line[FIRST_LINE + 1];
    if (file.size < FIRST_LINE || !span_starts(file, MAGIC))
        return fail(err, PARCEL_HINT, "it does not start as a file of a remote does");
    struct span rest = span_tail(file, FIRST_LINE);
    write_first_line(rest, line);
    if (!span_starts(file, line))
        return fail(err, PARCEL_HINT, "it is damaged or cut off: its checksum does not match");
    if (!span_split(rest, "\n", &out->header, &out->payload) || out->header.size > INT32_MAX)
        return fail(err, PARCEL_HINT, "its second line has no end");
    return check_header(db, out->header, err);
}
