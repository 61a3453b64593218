#include "ingest/store/reimport.h"

#include "ingest/read.h"
#include "ingest/store/original.h"
#include "ingest/store/store.h"
#include "schema/upkeep/remove.h"
#include "schema/warehouse.h"

#include <inttypes.h>

static const char options_sql[] = {
#include "ingest/store/read_options.sql.inc"
};

struct loaded_run {
    struct read_options options;
    ARRAY(struct origin) origins;
    ARRAY(struct buffer) files;
    struct arena arena;
};

static bool take_option(struct read_options *options, struct span key, const char *value, struct arena *arena)
{
    const struct {
        const char *key, **text;
    } texts[] = {{"from", &options->from},
                 {"encoding", &options->encoding},
                 {"value", &options->value},
                 {"decimal", &options->decimal}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (span_is(key, texts[i].key))
            *texts[i].text = value;
    options->strict |= span_is(key, "strict");
    options->merge_threads |= span_is(key, "merge_threads");
    if (!span_is(key, "rename"))
        return true;
    const char **renames = arena_array(arena, options->rename_count + 1, sizeof *renames);
    for (size_t i = 0; renames && i <= options->rename_count; i++)
        renames[i] = i < options->rename_count ? options->renames[i] : value;
    options->renames = renames;
    options->rename_count++;
    return renames != NULL;
}

bool reimport_options(sqlite3 *db, int64_t run, struct arena *arena, struct read_options *out,
                      struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(db, options_sql, PARAMS({"run", value_integer(run)}), err);
    bool ok = true;
    *out = (struct read_options){0};
    while (sql_next(rows, &ok, err)) {
        const char *value = arena_copy(arena, value_as_span(sql_column(rows, 1)));
        ok =
            (value && take_option(out, value_as_span(sql_column(rows, 0)), value, arena)) || fail_memory(err);
    }
    sqlite3_finalize(rows);
    return ok;
}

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
        warehouse_end(
            db, reimport_options(db, run, &r.arena, &r.options, err) && load_files(&r, db, run, err), err) &&
        (!r.origins.count ||
         profile_read(&(struct read_request){&r.options, r.origins.items, r.origins.count}, out, err));
    for (size_t i = 0; i < r.files.count; i++)
        buffer_free(&r.files.items[i]);
    free(r.files.items);
    free(r.origins.items);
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
    return remove_runs(db, runs, REMOVE_FIGURES, err) &&
           store_profile(db, profile, &spec, DETAIL_ALL, &run, err) &&
           sql_run(db, "UPDATE runs SET is_accepted = :is_accepted WHERE id = :run",
                   PARAMS({"run", value_integer(run)}, {"is_accepted", old[IS_ACCEPTED]}), err);
}

bool reimport_replace(sqlite3 *db, int64_t run, const struct profile *profile, struct error *err)
{
    struct arena arena = {0};
    bool ok = warehouse_begin(db, err) && warehouse_end(db, replace(db, run, profile, &arena, err), err);
    arena_free(&arena);
    return ok;
}
