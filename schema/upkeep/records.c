#include "schema/upkeep/records.h"

#include "schema/support/text.h"

static const char offer_sql[] = {
#include "schema/upkeep/offer_record.sql.inc"
};
static const char take_sql[] = {
#include "schema/upkeep/take_records.sql.inc"
};

void record_write(struct buffer *out, sqlite3_stmt *row, int first)
{
    for (int i = first; i < sqlite3_column_count(row); i++) {
        const char *name = sqlite3_column_name(row, i);
        struct value value = sql_column(row, i);
        out->failed |= !name;
        buffer_add_char(out, i == first ? '{' : ',');
        text_add_json(out, span_of(name));
        buffer_add_char(out, ':');
        if (value_is_number(value))
            value_write_number(out, value);
        else if (value.type)
            text_add_json(out, value_as_span(value));
        else
            buffer_add_text(out, "null");
    }
    buffer_add_char(out, '}');
}

bool record_offer(sqlite3 *db, struct span record, bool *is_sound, struct error *err)
{
    bool ok = sql_run(db, offer_sql, PARAMS({"record", value_span(record)}), err);
    *is_sound = ok && sqlite3_changes(db);
    return ok;
}

bool records_take(sqlite3 *db, struct error *err)
{
    return sql_run(db, take_sql, NULL, err);
}
