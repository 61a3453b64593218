#include "schema/remote/edits.h"

#include "schema/upkeep/records.h"
#include "schema/upkeep/remove.h"
#include "schema/upkeep/run_edits.h"
#include "schema/warehouse.h"

static const char unsent_sql[] = {
#include "schema/remote/unsent_edits.sql.inc"
};
static const char unread_sql[] = {
#include "schema/remote/unread.sql.inc"
};
static const char arrive_sql[] = {
#include "schema/remote/arrive_edit.sql.inc"
};
const char check_run_edit_sql[] = {
#include "schema/remote/check_run_edit.sql.inc"
};
static const char take_sql[] = {
#include "schema/remote/take_edits.sql.inc"
};
static const char arrive_note_sql[] = {
#include "schema/remote/arrive_note.sql.inc"
};
static const char runs_to_remove_sql[] = {
#include "schema/remote/runs_to_remove.sql.inc"
};

enum { UID_DIGITS = 32 };

/* They are set aside first, so that no writer of the warehouse waits for the remote. */
bool edits_send(struct remote *r, int64_t *count, struct error *err)
{
    bool ok = sql_run(r->db, unsent_sql, PARAMS({"benchmark", r->benchmark}), err);
    sqlite3_stmt *rows = ok ? sql_prepare(r->db, "SELECT path, header FROM unsent_edits", NULL, err) : NULL;
    for (*count = 0; sql_next(rows, &ok, err); ++*count)
        ok = remote_write(r, value_as_span(sql_column(rows, 0)).data,
                          (struct parcel){value_as_span(sql_column(rows, 1))}, err);
    sqlite3_finalize(rows);
    return ok;
}

/* The object at a JSON path of the header, if there is one, must do as a row of kept_findings. */
static bool check_record(sqlite3 *db, struct span header, const char *path, struct error *err)
{
    struct arena arena = {0};
    struct value record;
    bool is_sound = true;
    bool ok = sql_row(db, "SELECT nullif(:header -> :path, 'null')",
                      PARAMS({"header", value_span(header)}, {"path", value_text(path)}), &arena, &record, 1,
                      err) &&
              (!record.type || (record_offer(db, value_as_span(record), &is_sound, err) &&
                                sql_run(db, "DELETE FROM offered_records", NULL, err)));
    arena_free(&arena);
    return ok &&
           (is_sound || fail(err, PARCEL_HINT, "its finding lacks a part, or has one of the wrong type"));
}

struct arrivals {
    sqlite3 *db;
    sqlite3_stmt *add_edit, *add_run_edit;
};

static bool try_insert(sqlite3_stmt *insert, const struct param *params, bool *is_taken, struct error *err)
{
    bool ok = sql_bind(insert, params, err) && sql_put(insert, NULL, 0, err);
    *is_taken = ok && sqlite3_changes(sqlite3_db_handle(insert));
    return ok;
}

static bool take_edit(void *context, const char *path, struct parcel parcel, struct error *err)
{
    const struct arrivals *a = context;
    const struct param *params =
        PARAMS({"header", value_span(parcel.header)},
               {"uid", value_span(span_head(span_base_name(span_of(path)), UID_DIGITS))});
    bool is_taken;
    return try_insert(a->add_run_edit, params, &is_taken, err) &&
           (is_taken || (check_record(a->db, parcel.header, "$.finding", err) &&
                         try_insert(a->add_edit, params, &is_taken, err))) &&
           (is_taken || fail(err, PARCEL_HINT, "this is no sound edit, or not the one that its name says"));
}

static bool take_note(void *context, const char *path, struct parcel parcel, struct error *err)
{
    const struct arrivals *a = context;
    return check_record(a->db, parcel.header, "$", err) &&
           sql_run(a->db, arrive_note_sql,
                   PARAMS({"header", value_span(parcel.header)}, {"path", value_text(path)}), err) &&
           (sqlite3_changes(a->db) || fail(err, PARCEL_HINT, "this is not the finding that its path says"));
}

static bool take_small_file(void *context, const char *path, struct parcel parcel, struct error *err)
{
    return (span_ends(span_of(path), ".edit") ? take_edit : take_note)(context, path, parcel, err);
}

static bool read_small_files(struct remote *r, struct error *err)
{
    struct buffer sql = {0};
    struct arrivals a = {r->db};
    struct remote_reader reader = {"edits", take_small_file, NULL, &a};
    buffer_format(&sql,
                  "INSERT INTO arrived_run_edits SELECT * FROM (%s) WHERE uid = :uid AND kind <> 'import'",
                  check_run_edit_sql);
    int64_t homes = 0;
    bool ok = (!sql.failed || fail_memory(err)) && (a.add_edit = sql_prepare(r->db, arrive_sql, NULL, err)) &&
              (a.add_run_edit = sql_prepare(r->db, buffer_text(&sql), NULL, err)) &&
              remote_read(r, unread_sql, &reader, err) && remote_list_homes(r, &homes, err) &&
              (!homes || remote_read(r, unread_sql, &reader, err));
    sqlite3_finalize(a.add_edit);
    sqlite3_finalize(a.add_run_edit);
    buffer_free(&sql);
    return ok;
}

static bool remove_the_removed(sqlite3 *db, int64_t *removed, struct error *err)
{
    struct arena arena = {0};
    struct value runs[2] = {0};
    bool ok =
        sql_row(db, runs_to_remove_sql, NULL, &arena, runs, 2, err) &&
        (!runs[0].integer || (remove_runs(db, runs[1].text, REMOVE_ALL, err) && remove_unused(db, err)));
    *removed = runs[0].integer;
    arena_free(&arena);
    return ok;
}

bool edits_receive(struct remote *r, int64_t *count, int64_t *removed, struct error *err)
{
    sqlite3 *db = r->db;
    return read_small_files(r, err) &&
           sql_integer(
               db,
               "SELECT count(*) FROM (SELECT uid FROM arrived_edits UNION SELECT uid FROM arrived_run_edits)",
               NULL, count, err) &&
           warehouse_begin(db, err) &&
           warehouse_end(db,
                         sql_run(db, take_sql, NULL, err) && remove_the_removed(db, removed, err) &&
                             run_edits_settle(db, err),
                         err);
}
