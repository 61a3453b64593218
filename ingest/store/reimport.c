#include "ingest/store/reimport.h"

#include "ingest/store/original.h"
#include "ingest/store/store.h"
#include "ingest/store/stored_options.h"
#include "schema/upkeep/remove.h"
#include "schema/warehouse.h"

#include <inttypes.h>

struct loaded_run {
    struct stored_options stored;
    ARRAY(struct origin) origins;
    ARRAY(struct buffer) files;
    struct arena arena;
};

static bool load_files(struct loaded_run *r, sqlite3 *db, int64_t run, struct error *err)
{
    int64_t count;
    bool ok = original_count(db, run, &count, err);
    for (size_t i = 0; ok && (int64_t)i < count; i++) {
        const char *name;
        ok = (array_extend(&r->files, i + 1) || fail_memory(err)) &&
             original_name(db, run, (int64_t)i + 1, &r->arena, &name, err) &&
             original_load(db, run, (int64_t)i + 1, &r->files.items[i], err) &&
             (array_add(&r->origins, (struct origin){name, -1, buffer_span(&r->files.items[i])}) ||
              fail_memory(err));
    }
    return ok;
}

bool reimport_read(sqlite3 *db, int64_t run, struct profile **out, struct error *err)
{
    struct loaded_run r = {0};
    *out = NULL;
    bool ok =
        sql_run(db, "BEGIN", NULL, err) &&
        warehouse_end(db, stored_options_of_run(&r.stored, db, run, err) && load_files(&r, db, run, err),
                      err) &&
        (!r.origins.count ||
         profile_read(&(struct read_request){&r.stored.options, r.origins.items, r.origins.count}, out, err));
    for (size_t i = 0; i < r.files.count; i++)
        buffer_free(&r.files.items[i]);
    free(r.files.items);
    free(r.origins.items);
    stored_options_free(&r.stored);
    arena_free(&r.arena);
    return ok;
}

static bool replace(sqlite3 *db, int64_t run, const struct profile *profile, struct arena *arena,
                    struct error *err)
{
    enum { BENCHMARK, NAME, TAKEN_AT, COMMIT, ITERATIONS, IS_ACCEPTED, UID, COLUMNS };
    struct value old[COLUMNS];
    if (!sql_row(
            db,
            "SELECT benchmark, name, taken_at, commit_id, iterations, is_accepted, uid FROM runs WHERE id = "
            ":run AND checksum = :checksum",
            PARAMS({"run", value_integer(run)},
                   {"checksum", value_blob((struct span){profile->checksum, CHECKSUM_SIZE})}),
            arena, old, COLUMNS, err))
        return false;
    if (old[NAME].type == VALUE_NULL)
        return fail(err, "run 'profdb verify'",
                    "run %" PRId64 " has been removed meanwhile, or lacks some of its original files", run);
    const struct run_spec spec = {value_as_span(old[BENCHMARK]).data,
                                  value_as_span(old[NAME]).data,
                                  value_as_span(old[TAKEN_AT]).data,
                                  old[COMMIT].type ? value_as_span(old[COMMIT]).data : NULL,
                                  old[ITERATIONS],
                                  .id = run,
                                  .uid = value_as_span(old[UID]).data};
    char runs[32];
    snprintf(runs, sizeof runs, "[%" PRId64 "]", run);
    return remove_runs(db, runs, REMOVE_FIGURES | (profile->keeps_sources ? REMOVE_ORIGINALS : 0), err) &&
           store_profile(db, profile, &spec, DETAIL_ALL, &run, err) &&
           sql_run(db, "UPDATE runs SET is_accepted = :is_accepted WHERE id = :run",
                   PARAMS({"run", value_integer(run)}, {"is_accepted", old[IS_ACCEPTED]}), err);
}

bool reimport_within(sqlite3 *db, int64_t run, const struct profile *profile, struct error *err)
{
    struct arena arena = {0};
    bool ok = replace(db, run, profile, &arena, err);
    arena_free(&arena);
    return ok;
}

bool reimport_replace(sqlite3 *db, int64_t run, const struct profile *profile, struct error *err)
{
    return warehouse_begin(db, err) && warehouse_end(db, reimport_within(db, run, profile, err), err);
}
