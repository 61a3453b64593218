#include "schema/migrations.h"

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
static const char *const creation[] = {schema_sql, views_sql, statistics_sql, NULL};

const struct schema_history schema_history = {.version = 1, .creation = creation};

/* A view under the name of one of our tables, or of SQLite's own, could run for ever. */
static bool check_tables(sqlite3 *db, struct error *err)
{
    int64_t impostors;
    return sql_integer(db,
                       "SELECT count(*) FROM sqlite_schema WHERE lower(type) IN ('table', 'view') AND (name "
                       "LIKE 'pragma!_%' ESCAPE '!'"
                       " OR (sql NOT LIKE 'CREATE TABLE %' AND instr(:schema, 'CREATE TABLE ' || lower(name) "
                       "|| ' (')))",
                       PARAMS({"schema", value_text(schema_sql)}), &impostors, err) &&
           (!impostors ||
            fail_at(err, where_file(sqlite3_db_filename(db, "main")),
                    "choose another file with --db; this one was left untouched",
                    "this is not a profdb warehouse: something else stands in the place of a table"));
}

/* 0 for an empty file. Fails for another program's file, and for a newer warehouse. */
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

static bool upgrade(sqlite3 *db, const struct schema_history *history, struct error *err)
{
    int64_t version; /* Read again under the lock: another process may have done the work. */
    bool ok = read_version(db, history->version, &version, err);
    if (!ok || version == history->version)
        return ok;
    for (const char *const *script = history->creation; ok && version == 0 && *script; script++)
        ok = sql_run(db, *script, NULL, err);
    for (; ok && version > 0 && version < history->version; version++)
        ok = sql_run(db, history->migrations[version - 1], NULL, err);
    char stamp[100];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
             history->version);
    return ok && sql_run(db, stamp, NULL, err);
}

bool schema_bring_up_to_date(sqlite3 *db, const struct schema_history *history, bool may_create,
                             struct error *err)
{
    int64_t version;
    if (!check_tables(db, err) || !read_version(db, history->version, &version, err))
        return false;
    if (version == history->version)
        return true;
    if (version == 0 && !may_create)
        return fail_at(err, where_file(sqlite3_db_filename(db, "main")),
                       "'profdb import FILE' adds the first run", "the warehouse is empty");
    if (version > 0 && sqlite3_db_readonly(db, "main"))
        return fail_at(err, where_file(sqlite3_db_filename(db, "main")),
                       "run 'profdb verify --db FILE' on it, or on a copy that may be written",
                       "the warehouse has schema version %" PRId64 ", and must be brought up to date first",
                       version);
    return warehouse_begin(db, err) && warehouse_end(db, upgrade(db, history, err), err);
}
