/* The thread syncs the file through a connection of its own, which takes no lock. Closing a plain descriptor
 * would drop the writer's locks. */
#include "ingest/store/write_behind.h"

static void *sync_file(void *context)
{
    struct write_behind *behind = context;
    sqlite3_file *file = NULL;
    sqlite3_file_control(behind->second, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    behind->status = file->pMethods->xSync(file, SQLITE_SYNC_NORMAL | SQLITE_SYNC_DATAONLY);
    return NULL;
}

bool write_behind_start(struct write_behind *behind, sqlite3 *db, struct error *err)
{
    const char *path = sqlite3_db_filename(db, "main");
    if (!span_of(path).size)
        return true;
    if (!sql_check_status(db, sqlite3_db_cacheflush(db), err))
        return false;
    if (sqlite3_open_v2(path, &behind->second, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        return sql_fail(behind->second, err);
    behind->has_thread = pthread_create(&behind->thread, NULL, sync_file, behind) == 0;
    return behind->has_thread || fail_memory(err);
}

bool write_behind_end(struct write_behind *behind, bool ok, struct error *err)
{
    if (behind->has_thread)
        pthread_join(behind->thread, NULL);
    ok = ok && sql_check_status(behind->second, behind->status, err);
    sqlite3_close(behind->second);
    return ok;
}
