#include "schema/migrations.h"

#include "schema/outline.h"
#include "schema/upkeep/run_edits.h"
#include "schema/warehouse.h"

#include <inttypes.h>
#include <stdio.h>

enum { APPLICATION_ID = 0x50524f46 }; /* "PROF" */

static const char schema_sql[] = {
#include "schema/schema.sql.inc"
};
static const char views_sql[] = {
#include "schema/views.sql.inc"
};
static const char statistics_sql[] = {
#include "schema/statistics.sql.inc"
};
static const char statistics_are_fixed_sql[] = {
#include "schema/statistics_are_fixed.sql.inc"
};
static const char records_sql[] = {
#include "schema/records.sql.inc"
};
static const char results_sql[] = {
#include "schema/results.sql.inc"
};
static const char migrate_1_sql[] = {
#include "schema/migrate_1_runs.sql.inc"
};
static const char sharing_sql[] = {
#include "schema/sharing.sql.inc"
};
static const char migrate_1_edits_sql[] = {
#include "schema/migrate_1_edits.sql.inc"
};
static const char migrate_1_keys_sql[] = {
#include "schema/migrate_1_keys.sql.inc"
};
static const char impostors_sql[] = {
#include "schema/impostors.sql.inc"
};
static const char *const creation[] = {schema_sql, records_sql,    results_sql, sharing_sql,
                                       views_sql,  statistics_sql, NULL};
static const char *const from_1[] = {
    migrate_1_sql,    records_sql,     results_sql,         sharing_sql,        views_sql, statistics_sql,
    outline_runs_sql, add_imports_sql, migrate_1_edits_sql, migrate_1_keys_sql, NULL};
static const char *const *const migrations[] = {from_1};

const struct schema_history schema_history = {.version = 2, .creation = creation, .migrations = migrations};

/* A view under the name of one of our tables, or of SQLite's own, could run for ever. */
static bool check_tables(sqlite3 *db, struct error *err)
{
    int64_t impostors;
    return sql_integer(db, impostors_sql,
                       PARAMS({"schema", value_text(schema_sql)}, {"records", value_text(records_sql)},
                              {"results", value_text(results_sql)}, {"sharing", value_text(sharing_sql)}),
                       &impostors, err) &&
           (!impostors ||
            fail_at(err, where_file(sqlite3_db_filename(db, "main")),
                    "choose another file with --db; this one was left untouched",
                    "this is not a profdb warehouse: something else stands in the place of a table"));
}

static bool read_version(sqlite3 *db, int newest, int64_t *version, struct error *err)
{
    struct value found[3];
    if (!sql_row(db,
                 "SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema)"
                 " FROM pragma_application_id, pragma_user_version",
                 NULL, NULL, found, 3, err))
        return false;
    struct where at = where_file(sqlite3_db_filename(db, "main"));
    *version = found[1].integer;
    bool is_empty = !found[0].integer && !*version && !found[2].integer;
    if (!is_empty && (found[0].integer != APPLICATION_ID || *version < 1))
        return fail_at(err, at, "choose another file with --db; this one was left untouched",
                       "this is another program's database, not a profdb warehouse");
    if (*version > newest)
        return fail_at(err, at, "install a newer profdb; the file was left untouched",
                       "the warehouse has schema version %" PRId64 ", and this profdb reads up to %d",
                       *version, newest);
    return true;
}

static bool run_scripts(sqlite3 *db, const char *const *scripts, struct error *err)
{
    const struct param *every_run = PARAMS({"run"}, {"first_run"}, {"last_run"});
    for (; *scripts; scripts++)
        if (!sql_run(db, *scripts, every_run, err))
            return false;
    return true;
}

static bool upgrade(sqlite3 *db, const struct schema_history *history, struct error *err)
{
    int64_t version; /* Read again under the lock: another process may have done the work. */
    bool ok = read_version(db, history->version, &version, err);
    if (!ok || version == history->version)
        return ok;
    ok = version > 0 || run_scripts(db, history->creation, err);
    for (; ok && version > 0 && version < history->version; version++)
        ok = run_scripts(db, history->migrations[version - 1], err);
    char stamp[100];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
             history->version);
    return ok && sql_run(db, stamp, NULL, err);
}

bool schema_version(sqlite3 *db, const struct schema_history *history, int64_t *version, struct error *err)
{
    return check_tables(db, err) && read_version(db, history->version, version, err);
}

bool schema_bring_up_to_date(sqlite3 *db, const struct schema_history *history, struct error *err)
{
    return warehouse_begin(db, err) && warehouse_end(db, upgrade(db, history, err), err);
}

bool schema_statistics_are_fixed(sqlite3 *db, bool *are_fixed, struct error *err)
{
    int64_t found = 0;
    bool ok = sqlite3_table_column_metadata(db, "main", "sqlite_stat1", NULL, NULL, NULL, NULL, NULL, NULL) ==
                  SQLITE_ERROR ||
              sql_integer(db, statistics_are_fixed_sql, NULL, &found, err);
    *are_fixed = found;
    return ok;
}

bool schema_fix_statistics(sqlite3 *db, struct error *err)
{
    return warehouse_begin(db, err) && warehouse_end(db, sql_run(db, statistics_sql, NULL, err), err);
}
