#include "query/remote/notes.h"

#include "query/series/series.h"
#include "schema/upkeep/records.h"
#include "schema/warehouse.h"

static const char notes_sql[] = {
#include "query/remote/notes.sql.inc"
};
static const char note_files_sql[] = {
#include "query/remote/note_files.sql.inc"
};

/* The columns of the query below. Those from FIRST_OF_NOTE on are the note. */
enum { PATH, IS_WITHDRAWN, FIRST_OF_NOTE = 6 };

static bool find_notes(struct query *q, struct remote *r, struct error *err)
{
    struct series_request request = {r->benchmark.type ? buffer_text(&r->clean_name) : NULL,
                                     .only_baseline = true};
    return remote_survey(r, err) && series_open(q, &request, err) &&
           sql_run(q->db, notes_sql, PARAMS({"benchmark", r->benchmark}), err);
}

bool notes_send(struct query *q, struct remote *r, int64_t *count, struct error *err)
{
    *count = 0;
    if (!sql_run(q->db, "BEGIN", NULL, err) || !warehouse_end(q->db, find_notes(q, r, err), err))
        return fail(err, err->hint, "the runs and edits were pushed, but not the findings: %s", err->message);
    sqlite3_stmt *rows = sql_prepare(q->db, note_files_sql, NULL, err);
    struct buffer note = {0};
    bool ok = true;
    for (; sql_next(rows, &ok, err); ++*count) {
        note.size = 0;
        if (sqlite3_column_int(rows, IS_WITHDRAWN))
            buffer_add_text(&note, "{}");
        else
            record_write(&note, rows, FIRST_OF_NOTE);
        ok = (!note.failed || fail_memory(err)) && remote_write(r, value_as_span(sql_column(rows, PATH)).data,
                                                                (struct parcel){buffer_span(&note)}, err);
    }
    sqlite3_finalize(rows);
    buffer_free(&note);
    return ok;
}
