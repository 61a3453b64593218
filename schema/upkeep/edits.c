#include "schema/upkeep/edits.h"

#include "schema/support/array.h"
#include "schema/support/text.h"
#include "schema/upkeep/records.h"

static const char add_sql[] = {
#include "schema/upkeep/add_edit.sql.inc"
};

static bool add(sqlite3 *db, const struct edit *e, const char *finding, struct error *err)
{
    const char *const texts[][2] = {{"kind", e->kind},         {"benchmark", e->benchmark},
                                    {"subject", e->subject},   {"value", e->value},
                                    {"note", e->note},         {"link", e->link},
                                    {"last_uid", e->last_uid}, {"last_at", e->last_at},
                                    {"author", e->author},     {"finding", finding}};
    struct buffer clean[COUNT_OF(texts)] = {0};
    struct param params[COUNT_OF(texts) + 1] = {0};
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        text_add_clean(&clean[i], span_of(texts[i][1]));
        params[i] =
            (struct param){texts[i][0], texts[i][1] ? value_span(buffer_span(&clean[i])) : value_null()};
        ok = ok && (!clean[i].failed || fail_memory(err));
    }
    ok = ok && sql_run(db, add_sql, params, err);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_free(&clean[i]);
    return ok;
}

/* A decision means nothing without its finding, so it carries that wherever it goes. */
bool edit_add(sqlite3 *db, const struct edit *e, struct error *err)
{
    struct buffer finding = {0};
    sqlite3_stmt *row =
        sql_prepare(db, "SELECT * FROM kept_findings WHERE id = :id AND :kind = 'triage'",
                    PARAMS({"id", value_text(e->subject)}, {"kind", value_text(e->kind)}), err);
    bool ok = true;
    if (sql_next(row, &ok, err))
        record_write(&finding, row, 0);
    sqlite3_finalize(row);
    ok = ok && (!finding.failed || fail_memory(err)) &&
         add(db, e, finding.size ? buffer_text(&finding) : NULL, err);
    buffer_free(&finding);
    return ok;
}
