#include "schema/warehouse.h"

#include "schema/courtesy.h"
#include "schema/migrations.h"
#include "schema/names.h"
#include "schema/outline.h"
#include "schema/support/files.h"
#include "schema/uid.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char excerpt_sql[] = {
#include "schema/excerpt.sql.inc"
};

enum { PAUSE_MS = 10, TELL_AFTER_MS = 1000, GIVE_UP_AFTER_MS = 60 * 60 * 1000 };

static int wait_for_lock(void *context, int pauses)
{
    const struct wait_notice *notice = context;
    if (notice && notice->gives_up && notice->gives_up(notice->context))
        return false;
    if (notice && notice->tell && pauses == TELL_AFTER_MS / PAUSE_MS)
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
    return sql_check_status(db, outline_add_function(db), err) &&
           sql_check_status(db, uid_add_functions(db), err) &&
           sql_check_status(db, name_add_function(db), err) &&
           sql_run(db,
                   "PRAGMA cell_size_check = ON; PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY;"
                   "PRAGMA cache_size = -65536",
                   NULL, err);
}

static sqlite3 *connect_to(const char *path, int flags, const struct wait_notice *notice, struct error *err)
{
    sqlite3 *db = NULL;
    bool ok = sqlite3_open_v2(path, &db, flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, NULL) == SQLITE_OK;
    if (!ok) {
        sql_explain(db, err);
        error_locate(err, where_file(path));
    }
    if (ok && sqlite3_busy_handler(db, wait_for_lock, (void *)notice) == SQLITE_OK &&
        courtesy_add(db, "main", err) && configure(db, err))
        return db;
    sqlite3_close_v2(db);
    return NULL;
}

static void remove_copy(void *directory)
{
    directory_remove(directory);
    free(directory);
}

static void do_nothing(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)context, (void)count, (void)arguments;
}

static bool copy_and_migrate(sqlite3 *old, const char *path, struct error *err)
{
    sqlite3 *copy = connect_to(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL, err);
    sqlite3_backup *backup = copy ? sqlite3_backup_init(copy, "main", old, "main") : NULL;
    int status = backup ? sqlite3_backup_step(backup, -1) : SQLITE_NOMEM;
    sqlite3_backup_finish(backup);
    bool ok = copy && (status == SQLITE_DONE || sql_check_status(copy, status, err)) &&
              schema_bring_up_to_date(copy, &schema_history, err);
    sqlite3_close_v2(copy);
    return ok;
}

/* An older warehouse that may not be written is read from a migrated copy, which goes with the connection:
 * SQLite tells of its end only by destroying a function's data. */
static sqlite3 *open_copy(sqlite3 *old, struct error *err)
{
    struct buffer path = {0};
    if (!directory_temporary(&path, err)) {
        buffer_free(&path);
        return NULL;
    }
    char *directory = strdup(buffer_text(&path));
    if (!directory)
        directory_remove(buffer_text(&path));
    buffer_format(&path, "/%s", span_base_name(span_of(sqlite3_db_filename(old, "main"))).data);
    bool ok =
        ((directory && !path.failed) || fail_memory(err)) && copy_and_migrate(old, buffer_text(&path), err);
    sqlite3 *db = ok ? connect_to(buffer_text(&path), SQLITE_OPEN_READONLY, NULL, err) : NULL;
    buffer_free(&path);
    if (!db && directory)
        remove_copy(directory);
    if (!db || sql_check_status(db,
                                sqlite3_create_function_v2(db, "is_copy", 0, SQLITE_UTF8, directory,
                                                           do_nothing, NULL, NULL, remove_copy),
                                err))
        return db;
    sqlite3_close_v2(db);
    return NULL;
}

/* The file may be writable in a directory that is not, and then there can be no journal. */
static bool cannot_be_written(sqlite3 *db)
{
    char directory[PATH_MAX];
    const char *path = sqlite3_db_filename(db, "main");
    snprintf(directory, sizeof directory, "%.*s", (int)(strlen(path) - span_base_name(span_of(path)).size),
             path);
    return sqlite3_db_readonly(db, "main") || access(directory, W_OK) != 0;
}

/* Only speed is at stake. So where the file is in use, read-only or on a full disk, a later command does it.
 */
static bool keep_statistics(sqlite3 *db, const struct wait_notice *notice, struct error *err)
{
    bool are_fixed, ok = schema_statistics_are_fixed(db, &are_fixed, err);
    if (ok && !are_fixed) {
        sqlite3_busy_handler(db, NULL, NULL);
        schema_fix_statistics(db, &(struct error){0});
        sqlite3_busy_handler(db, wait_for_lock, (void *)notice);
    }
    return ok;
}

static sqlite3 *open_file(const char *path, int flags, const struct wait_notice *notice, struct error *err)
{
    int64_t version = 0;
    sqlite3 *db = connect_to(path, flags, notice, err), *usable = NULL;
    if (!db || !schema_version(db, &schema_history, &version, err))
        usable = NULL;
    else if (version == 0 && !(flags & SQLITE_OPEN_CREATE))
        error_set(err, where_file(sqlite3_db_filename(db, "main")), "'profdb import FILE' adds the first run",
                  "the warehouse is empty");
    else if (version > 0 && version < schema_history.version && cannot_be_written(db))
        usable = open_copy(db, err);
    else if (version == schema_history.version ? keep_statistics(db, notice, err)
                                               : schema_bring_up_to_date(db, &schema_history, err))
        usable = db;
    if (usable != db)
        sqlite3_close_v2(db);
    return usable;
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
