#include "ingest/remote/unpack.h"

#include "ingest/store/original.h"
#include "ingest/store/stored_options.h"
#include "schema/remote/edits.h"
#include "schema/support/limits.h"

static const char is_named_sql[] = {
#include "ingest/remote/is_named.sql.inc"
};
static const char files_sql[] = {
#include "ingest/remote/files.sql.inc"
};

struct original {
    struct span stored;
    struct buffer unpacked;
    bool is_packed;
};

struct unpacking {
    sqlite3 *db;
    struct stored_options options;
    ARRAY(struct original) originals;
    ARRAY(struct origin) origins;
    struct arena arena;
};

static bool check_edit(sqlite3 *db, const char *path, struct span header, struct arena *arena,
                       struct value *edit, struct error *err)
{
    int64_t is_named;
    return sql_row(db, check_run_edit_sql, PARAMS({"header", value_span(header)}), arena, edit, EDIT_COLUMNS,
                   err) &&
           sql_integer(db, is_named_sql,
                       PARAMS({"path", value_text(path)}, {"home", edit[EDIT_HOME]},
                              {"run_uid", edit[EDIT_RUN_UID]}, {"made_at", edit[EDIT_MADE_AT]},
                              {"uid", edit[EDIT_UID]}, {"kind", edit[EDIT_KIND]},
                              {"value", edit[EDIT_VALUE]}),
                       &is_named, err) &&
           (is_named || fail(err, PARCEL_HINT, "this is no sound import, or not the one that its path says"));
}

static bool add_original(struct unpacking *u, sqlite3_stmt *row, struct span *payload, struct error *err)
{
    enum { NAME, SIZE, IS_PACKED, BYTES };
    int64_t size = sqlite3_column_int64(row, SIZE), bytes = sqlite3_column_int64(row, BYTES);
    const char *name = arena_copy(&u->arena, value_as_span(sql_column(row, NAME)));
    if (!name || !array_extend(&u->originals, u->originals.count + 1))
        return fail_memory(err);
    if (bytes <= 0 || (uint64_t)bytes > payload->size || size < 0 || size > LIMIT_STREAM_BYTES)
        return fail(err, PARCEL_HINT, "it gives a size that its original does not have");
    struct original *o = &u->originals.items[u->originals.count - 1];
    *o = (struct original){span_head(*payload, (size_t)bytes),
                           .is_packed = sqlite3_column_int(row, IS_PACKED)};
    *payload = span_tail(*payload, (size_t)bytes);
    bool is_bad = false;
    if (o->is_packed && !original_unpack(o->stored, size, &o->unpacked, &is_bad, err))
        return false;
    if (is_bad)
        return fail(err, PARCEL_HINT, "its original cannot be unpacked");
    return array_add(&u->origins,
                     (struct origin){name, -1, o->is_packed ? buffer_span(&o->unpacked) : o->stored}) ||
           fail_memory(err);
}

static bool find_originals(struct unpacking *u, struct parcel parcel, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(u->db, files_sql, PARAMS({"header", value_span(parcel.header)}), err);
    bool ok = true;
    while (sql_next(rows, &ok, err))
        ok = add_original(u, rows, &parcel.payload, err);
    sqlite3_finalize(rows);
    return ok && ((u->origins.count && !parcel.payload.size) ||
                  fail(err, PARCEL_HINT, "it does not list its originals"));
}

/* An option that was passed over would give other figures in silence. */
static bool check_profile(sqlite3 *db, const struct profile *p, struct value import, struct error *err)
{
    struct value is_same[2];
    return sql_row(
               db,
               "SELECT :import ->> 'checksum' = lower(hex(:checksum)), :import -> 'options' = json(:options)",
               PARAMS({"import", import}, {"checksum", value_blob((struct span){p->checksum, CHECKSUM_SIZE})},
                      {"options", value_text(p->options)}),
               NULL, is_same, 2, err) &&
           (is_same[0].integer || fail(err, PARCEL_HINT, "its original is not the one that was imported")) &&
           (is_same[1].integer ||
            fail(err, "it was skipped; install the profdb that pushed it, or a newer one",
                 "it was imported with an option that this profdb does not know"));
}

/* They are packed already. */
static bool keep_originals(const struct unpacking *u, struct profile *p, struct error *err)
{
    p->keeps_sources = true;
    for (size_t i = 0; i < p->sources.count; i++) {
        struct source *source = &p->sources.items[i];
        source->is_packed = u->originals.items[i].is_packed;
        buffer_add(&source->data, u->originals.items[i].stored);
        if (source->data.failed)
            return fail_memory(err);
    }
    return true;
}

static bool read_profile(struct unpacking *u, struct value import, struct profile **out, struct error *err)
{
    struct value options;
    if (!sql_row(u->db, "SELECT :import -> 'options'", PARAMS({"import", import}), &u->arena, &options, 1,
                 err) ||
        !stored_options_load(&u->options, u->db, options, err))
        return false;
    struct read_request request = {&u->options.options, u->origins.items, u->origins.count,
                                   .forbids_programs = true};
    if (profile_read(&request, out, err))
        return true;
    return fail(err,
                "it was skipped; install the profdb that pushed it or a newer one, or 'profdb rm' the run "
                "there and push",
                "its original cannot be read: %s", err->message);
}

bool run_unpack(sqlite3 *db, const char *path, struct parcel parcel, struct arena *arena,
                struct unpacked_run *out, struct error *err)
{
    struct unpacking u = {db};
    out->profile = NULL;
    bool ok = check_edit(db, path, parcel.header, arena, out->edit, err) && find_originals(&u, parcel, err) &&
              read_profile(&u, out->edit[EDIT_VALUE], &out->profile, err) &&
              check_profile(db, out->profile, out->edit[EDIT_VALUE], err) &&
              keep_originals(&u, out->profile, err);
    if (!ok)
        profile_free(out->profile);
    for (size_t i = 0; i < u.originals.count; i++)
        buffer_free(&u.originals.items[i].unpacked);
    free(u.originals.items);
    free(u.origins.items);
    stored_options_free(&u.options);
    arena_free(&u.arena);
    return ok;
}
