#include "ingest/remote/runs.h"

#include "ingest/remote/unpack.h"
#include "ingest/store/reimport.h"
#include "ingest/store/store.h"
#include "schema/upkeep/remove.h"
#include "schema/upkeep/run_edits.h"
#include "schema/warehouse.h"

static const char standing_sql[] = {
#include "ingest/remote/standing.sql.inc"
};

/* Runs are parsed first and then stored together, since a small one takes less time to write than to sync. */
enum { MOST_RUNS = 100, MOST_BYTES = 4 << 20 };

struct receiving {
    sqlite3 *db;
    sqlite3_stmt *add_edit, *standing;
    struct unpacked_run runs[MOST_RUNS];
    size_t count, bytes;
    struct arena arena;
    struct known_rows known;
    bool has_replaced;
    int64_t added;
};

static bool take_run(void *context, const char *path, struct parcel parcel, struct error *err)
{
    struct receiving *in = context;
    if (!run_unpack(in->db, path, parcel, &in->arena, &in->runs[in->count], err))
        return false;
    in->count++;
    in->bytes += parcel.payload.size;
    return true;
}

static const char *copy_of(struct receiving *in, int column, bool *ok, struct error *err)
{
    struct value text = sql_column(in->standing, column);
    const char *copy = text.type ? arena_copy(&in->arena, value_as_span(text)) : NULL;
    *ok = *ok && (copy || !text.type || fail_memory(err));
    return copy;
}

/* What else the import says is left to run_edits_settle. */
static bool store_run(struct receiving *in, const struct unpacked_run *run, struct error *err)
{
    enum { HOLDS, ID, DIFFERS, NAME, TAKEN_AT, COMMIT };
    const struct param *params = PARAMS({"run_uid", run->edit[EDIT_RUN_UID]}, {"uid", run->edit[EDIT_UID]});
    bool ok = sql_put(in->add_edit, run->edit, EDIT_COLUMNS, err) &&
              sql_run(in->db, "INSERT OR IGNORE INTO edited_runs VALUES (:run_uid)", params, err) &&
              sql_bind(in->standing, params, err);
    if (!sql_next(in->standing, &ok, err) || !sqlite3_column_int(in->standing, HOLDS))
        return ok;
    int64_t id = sqlite3_column_int64(in->standing, ID);
    bool differs = sqlite3_column_int(in->standing, DIFFERS);
    struct run_spec spec = {run->edit[EDIT_HOME].text, .uid = run->edit[EDIT_RUN_UID].text};
    spec.name = copy_of(in, NAME, &ok, err);
    spec.taken_at = copy_of(in, TAKEN_AT, &ok, err);
    spec.commit = copy_of(in, COMMIT, &ok, err);
    sqlite3_reset(in->standing);
    in->added += !id;
    in->has_replaced |= differs;
    if (differs)
        known_forget(&in->known);
    return ok && (id ? !differs || reimport_within(in->db, id, run->profile, err)
                     : store_known(in->db, run->profile, &spec, &in->known, &id, err));
}

static void forget_runs(struct receiving *in)
{
    for (size_t i = 0; i < in->count; i++)
        profile_free(in->runs[i].profile);
    in->count = in->bytes = 0;
    arena_free(&in->arena);
}

static bool store_runs(struct receiving *in, struct error *err)
{
    if (!in->count)
        return true;
    bool ok = warehouse_begin(in->db, err);
    for (size_t i = 0; ok && i < in->count; i++) {
        ok = store_run(in, &in->runs[i], err);
        sqlite3_reset(in->standing);
    }
    ok = warehouse_end(
        in->db, ok && run_edits_settle(in->db, err) && (!in->has_replaced || remove_unused(in->db, err)),
        err);
    if (in->has_replaced)
        known_forget(&in->known);
    in->has_replaced = false;
    forget_runs(in);
    return ok;
}

static bool store_if_full(void *context, struct error *err)
{
    struct receiving *in = context;
    return (in->count < MOST_RUNS && in->bytes < MOST_BYTES) || store_runs(in, err);
}

bool runs_receive(struct remote *r, const char *sql, int64_t *added, struct error *err)
{
    struct receiving in = {r->db};
    bool ok = (in.add_edit = sql_prepare(
                   in.db, "INSERT OR IGNORE INTO main.run_edits VALUES (?, ?, ?, ?, ?, ?, ?)", NULL, err)) &&
              (in.standing = sql_prepare(in.db, standing_sql, NULL, err)) &&
              remote_read(r, sql, &(struct remote_reader){"runs", take_run, store_if_full, &in}, err) &&
              store_runs(&in, err);
    *added = in.added;
    sqlite3_finalize(in.add_edit);
    sqlite3_finalize(in.standing);
    forget_runs(&in);
    known_forget(&in.known);
    return ok;
}
