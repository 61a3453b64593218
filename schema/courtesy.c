/* The file's methods are wrapped, and a thread watches for writers. */
#include "schema/courtesy.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

/* Most reads end within the patience, and need no copy. */
enum { LOOK_EVERY_MS = 200, PATIENCE_MS = 2000, BLOCK_BYTES = 1 << 16 };

struct courtesy {
    sqlite3_io_methods methods; /* It comes first, so the file leads here. */
    const sqlite3_io_methods *real;
    sqlite3_file *file, *copy;
    sqlite3_vfs *vfs;
    pthread_t watcher;
    pthread_mutex_t mutex; /* for all that follows, and for both files */
    pthread_cond_t closing;
    bool is_closing, has_given_way;
    int lock;        /* as SQLite believes */
    int waited_ms;   /* by a writer, for this read */
    int copy_status; /* What reading gives, if the copy could not be made. */
};

static struct courtesy *enter(sqlite3_file *file)
{
    struct courtesy *c = (struct courtesy *)file->pMethods;
    pthread_mutex_lock(&c->mutex);
    return c;
}

static int leave(struct courtesy *c, int status)
{
    pthread_mutex_unlock(&c->mutex);
    return status;
}

static int make_copy(struct courtesy *c)
{
    char block[BLOCK_BYTES];
    sqlite3_int64 size = 0;
    int status = c->vfs->xOpen(c->vfs, NULL, c->copy,
                               SQLITE_OPEN_TEMP_DB | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE |
                                   SQLITE_OPEN_EXCLUSIVE | SQLITE_OPEN_DELETEONCLOSE,
                               NULL);
    status = status ? status : c->real->xFileSize(c->file, &size);
    for (sqlite3_int64 at = 0; !status && at < size; at += BLOCK_BYTES) {
        int count = size - at < BLOCK_BYTES ? (int)(size - at) : BLOCK_BYTES;
        status = c->real->xRead(c->file, block, count, at);
        status = status ? status : c->copy->pMethods->xWrite(c->copy, block, count, at);
    }
    return status;
}

static void drop_copy(struct courtesy *c)
{
    if (c->copy->pMethods)
        c->copy->pMethods->xClose(c->copy);
    c->copy->pMethods = NULL;
}

/* The writer comes first, even if there is no room for the copy and the read must fail. */
static void give_way(struct courtesy *c)
{
    c->copy_status = make_copy(c) ? SQLITE_FULL : SQLITE_OK;
    if (c->copy_status)
        drop_copy(c);
    c->has_given_way = true;
    c->real->xUnlock(c->file, SQLITE_LOCK_NONE);
}

static void *watch(void *context)
{
    struct courtesy *c = context;
    pthread_mutex_lock(&c->mutex);
    while (!c->is_closing) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_nsec += LOOK_EVERY_MS * 1000000L;
        until = (struct timespec){until.tv_sec + until.tv_nsec / 1000000000, until.tv_nsec % 1000000000};
        pthread_cond_timedwait(&c->closing, &c->mutex, &until);
        int has_writer = false;
        if (c->lock == SQLITE_LOCK_SHARED && !c->has_given_way)
            c->real->xCheckReservedLock(c->file, &has_writer);
        c->waited_ms = has_writer ? c->waited_ms + LOOK_EVERY_MS : 0;
        if (c->waited_ms >= PATIENCE_MS)
            give_way(c);
    }
    pthread_mutex_unlock(&c->mutex);
    return NULL;
}

static int courteous_read(sqlite3_file *file, void *bytes, int count, sqlite3_int64 at)
{
    struct courtesy *c = enter(file);
    return leave(c, !c->has_given_way ? c->real->xRead(file, bytes, count, at)
                    : c->copy_status  ? c->copy_status
                                      : c->copy->pMethods->xRead(c->copy, bytes, count, at));
}

static int courteous_size(sqlite3_file *file, sqlite3_int64 *size)
{
    struct courtesy *c = enter(file);
    return leave(c, !c->has_given_way ? c->real->xFileSize(file, size)
                    : c->copy_status  ? c->copy_status
                                      : c->copy->pMethods->xFileSize(c->copy, size));
}

/* What was read from a copy is out of date, so nothing may be written on its strength. */
static int courteous_lock(sqlite3_file *file, int lock)
{
    struct courtesy *c = enter(file);
    int status = c->has_given_way ? SQLITE_BUSY : c->real->xLock(file, lock);
    c->lock = !status && lock > c->lock ? lock : c->lock;
    return leave(c, status);
}

static int courteous_unlock(sqlite3_file *file, int lock)
{
    struct courtesy *c = enter(file);
    int status = c->has_given_way ? SQLITE_OK : c->real->xUnlock(file, lock);
    c->lock = lock < c->lock ? lock : c->lock;
    if (lock == SQLITE_LOCK_NONE) {
        drop_copy(c);
        c->has_given_way = false;
        c->waited_ms = 0;
    }
    return leave(c, status);
}

static int courteous_has_writer(sqlite3_file *file, int *has_writer)
{
    struct courtesy *c = enter(file);
    return leave(c, c->real->xCheckReservedLock(file, has_writer));
}

static void courtesy_free(struct courtesy *c)
{
    free(c->copy);
    free(c);
}

static int courteous_close(sqlite3_file *file)
{
    struct courtesy *c = enter(file);
    c->is_closing = true;
    pthread_cond_signal(&c->closing);
    leave(c, SQLITE_OK);
    pthread_join(c->watcher, NULL);
    pthread_cond_destroy(&c->closing);
    pthread_mutex_destroy(&c->mutex);
    drop_copy(c);
    file->pMethods = c->real;
    courtesy_free(c);
    return file->pMethods->xClose(file);
}

/* Signals stay with the threads that expect them. */
static bool start_watcher(struct courtesy *c)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool ok = pthread_create(&c->watcher, NULL, watch, c) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return ok;
}

bool courtesy_add(sqlite3 *db, const char *schema, struct error *err)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(db, schema, SQLITE_FCNTL_FILE_POINTER, &file);
    if (!file || !file->pMethods) /* It is in memory. */
        return true;
    struct courtesy *c = malloc(sizeof *c);
    if (!c)
        return fail_memory(err);
    *c = (struct courtesy){*file->pMethods,
                           file->pMethods,
                           file,
                           .vfs = sqlite3_vfs_find(NULL),
                           .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .closing = PTHREAD_COND_INITIALIZER};
    c->methods.iVersion = c->methods.iVersion < 2 ? 1 : 2; /* Version 3 could map the file into memory. */
    c->methods.xRead = courteous_read;
    c->methods.xFileSize = courteous_size;
    c->methods.xLock = courteous_lock;
    c->methods.xUnlock = courteous_unlock;
    c->methods.xCheckReservedLock = courteous_has_writer;
    c->methods.xClose = courteous_close;
    if (!(c->copy = calloc(1, (size_t)c->vfs->szOsFile)) || !start_watcher(c)) {
        courtesy_free(c);
        return fail_memory(err);
    }
    file->pMethods = &c->methods;
    return true;
}
