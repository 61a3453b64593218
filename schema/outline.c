#include "schema/outline.h"

#include <math.h>

const char outline_runs_sql[] = {
#include "schema/add_outlines.sql.inc"
};

enum { FUNCTION_ID, SELF, TOTAL, CALLS, WHOLE, IS_EXACT, ARGUMENTS };

struct packing {
    struct buffer bytes;
    int64_t last;
};

static void add_varint(struct buffer *out, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        buffer_add_char(out, (char)(number | 0x80));
    buffer_add_char(out, (char)number);
}

static void add_number(struct buffer *out, sqlite3_value *number, bool is_real)
{
    double real = sqlite3_value_double(number);
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    for (int shift = 0; is_real && shift < 64; shift += 8)
        buffer_add_char(out, (char)(bits >> shift));
    if (!is_real)
        add_varint(out, (uint64_t)sqlite3_value_int64(number));
}

static void add_function(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct packing *p = sqlite3_aggregate_context(context, sizeof *p);
    if (!p)
        return;
    double self = sqlite3_value_double(arguments[SELF]), total = sqlite3_value_double(arguments[TOTAL]),
           least = OUTLINE_SHARE * (sqlite3_value_int(arguments[IS_EXACT]) ? 1 : 2) *
                   fabs(sqlite3_value_double(arguments[WHOLE]));
    bool has_total =
        sqlite3_value_type(arguments[TOTAL]) != SQLITE_NULL && total != self && fabs(total - self) >= least;
    if (self == 0 && !has_total && least > 0)
        return;
    bool is_real = sqlite3_value_type(arguments[SELF]) == SQLITE_FLOAT ||
                   sqlite3_value_type(arguments[TOTAL]) == SQLITE_FLOAT;
    bool has_calls = sqlite3_value_int64(arguments[CALLS]) != 0;
    int64_t id = sqlite3_value_int64(arguments[FUNCTION_ID]);
    uint64_t step = (uint64_t)id - (uint64_t)p->last;
    add_varint(&p->bytes, (id < p->last ? ~step << 1 | 1 : step << 1) << OUTLINE_FLAG_BITS |
                              (self != 0 ? OUTLINE_SELF : 0U) | (has_total ? OUTLINE_TOTAL : 0U) |
                              (has_calls ? OUTLINE_CALLS : 0U) | (is_real ? OUTLINE_REAL : 0U));
    p->last = id;
    if (self != 0)
        add_number(&p->bytes, arguments[SELF], is_real);
    if (has_total)
        add_number(&p->bytes, arguments[TOTAL], is_real);
    if (has_calls)
        add_number(&p->bytes, arguments[CALLS], false);
}

static void finish(sqlite3_context *context)
{
    struct packing *p = sqlite3_aggregate_context(context, sizeof *p);
    if (!p || p->bytes.failed)
        sqlite3_result_error_nomem(context);
    else
        sql_result(context, value_blob(buffer_span(&p->bytes)));
    if (p)
        buffer_free(&p->bytes);
}

uint64_t outline_take_long(struct span *rest, bool is_fixed)
{
    const unsigned char *bytes = (const unsigned char *)rest->data;
    uint64_t number = 0;
    size_t size = 0;
    for (bool has_more = true; has_more && size < rest->size && size < (is_fixed ? 8 : 10); size++) {
        number |= is_fixed ? (uint64_t)bytes[size] << 8 * size : (uint64_t)(bytes[size] & 0x7f) << 7 * size;
        has_more = is_fixed || bytes[size] & 0x80;
    }
    *rest = span_tail(*rest, size);
    return number;
}

int outline_add_function(sqlite3 *db)
{
    return sqlite3_create_function(db, "outline_of", ARGUMENTS, SQLITE_UTF8, NULL, NULL, add_function,
                                   finish);
}
