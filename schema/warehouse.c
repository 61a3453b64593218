#include "schema/warehouse.h"

#include "schema/migrations.h"

#include <errno.h>
#include <sys/stat.h>

static const char excerpt_sql[] = {
#include "schema/excerpt.sql.inc"
};

enum { PAUSE_MS = 10, TELL_AFTER_MS = 1000, GIVE_UP_AFTER_MS = 60 * 60 * 1000 };

static int wait_for_lock(void *context, int pauses)
{
    const struct wait_notice *notice = context;
    if (notice && pauses == TELL_AFTER_MS / PAUSE_MS)
        notice->tell(notice->context);
    sqlite3_sleep(PAUSE_MS);
    return pauses < GIVE_UP_AFTER_MS / PAUSE_MS;
}

/* The file may come from someone else, so its views and triggers get no say in the connection. */
static bool configure(sqlite3 *db, struct error *err)
{
    sqlite3_db_config(db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DDL, 0, NULL);
    return sql_run(db,
                   "PRAGMA cell_size_check = ON; PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
                   "PRAGMA cache_size = -65536",
                   NULL, err);
}

static sqlite3 *open_file(const char *path, int flags, const struct wait_notice *notice, struct error *err)
{
    sqlite3 *db = NULL;
    bool ok = sqlite3_open_v2(path, &db, flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, NULL) == SQLITE_OK;
    if (!ok) {
        sql_explain(db, err);
        error_locate(err, where_file(path));
    }
    ok = ok && sqlite3_busy_handler(db, wait_for_lock, (void *)notice) == SQLITE_OK && configure(db, err) &&
         schema_bring_up_to_date(db, &schema_history, flags & SQLITE_OPEN_CREATE, err);
    if (ok)
        return db;
    sqlite3_close_v2(db);
    return NULL;
}

sqlite3 *warehouse_open(const char *path, enum warehouse_mode mode, const struct wait_notice *notice,
                        struct error *err)
{
    struct stat status;
    if (mode != WAREHOUSE_CREATE && stat(path, &status) != 0 && errno == ENOENT) {
        error_set(err, where_file(path),
                  mode == WAREHOUSE_UNTOUCHED
                      ? "check the path"
                      : "'profdb import FILE' creates one; --db or $PROFDB names another",
                  "there is no warehouse here");
        return NULL;
    }
    /* SQLite gives "file:..." and ":memory:" meanings of their own, but not once they start with "./". */
    struct buffer plain = {0};
    buffer_format(&plain, "%s%s", path[0] == '/' ? "" : "./", path);
    sqlite3 *db = NULL;
    /* Readers too ask to write, as only then can they roll back what a killed writer left. SQLite falls back
     * to reading where the file does not permit more. */
    int flags = mode == WAREHOUSE_UNTOUCHED
                    ? SQLITE_OPEN_READONLY
                    : SQLITE_OPEN_READWRITE | (mode == WAREHOUSE_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (!plain.failed || fail_memory(err))
        db = open_file(buffer_text(&plain), flags, notice, err);
    buffer_free(&plain);
    return db;
}

sqlite3 *warehouse_open_scratch(struct error *err)
{
    return open_file(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL, err);
}

bool warehouse_copy_runs(sqlite3 *scratch, sqlite3 *stored, const char *runs, bool with_tree,
                         bool with_samples, struct error *err)
{
    const struct param *params =
        PARAMS({"path", value_text(sqlite3_db_filename(stored, "main"))}, {"runs", value_text(runs)},
               {"with_tree", value_integer(with_tree)}, {"with_samples", value_integer(with_samples)});
    return sql_run(scratch, "ATTACH :path AS stored; BEGIN", params, err) &&
           warehouse_end(scratch, sql_run(scratch, excerpt_sql, params, err), err) &&
           sql_run(scratch, "DETACH stored", NULL, err);
}

bool warehouse_begin(sqlite3 *db, struct error *err)
{
    return sql_run(db, "BEGIN IMMEDIATE", NULL, err);
}

bool warehouse_end(sqlite3 *db, bool ok, struct error *err)
{
    ok = ok && sql_run(db, "COMMIT", NULL, err);
    if (!sqlite3_get_autocommit(db))
        sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
    return ok;
}
