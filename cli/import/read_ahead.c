#include "cli/import/read_ahead.h"

#include <sys/stat.h>
#include <time.h>

enum { MOST_BYTES = 4 << 20 };

/* Closing the warehouse's file, if a directory holds it, would drop the locks that the other thread has on
 * it. */
static bool suits(const struct read_request *request, const char *warehouse, int64_t *size)
{
    struct stat own = {0};
    stat(warehouse, &own);
    for (size_t i = 0; i < request->count; i++) {
        struct stat status;
        if (request->origins[i].fd >= 0 || stat(request->origins[i].name, &status) != 0 ||
            !S_ISREG(status.st_mode) || (*size += status.st_size) > MOST_BYTES ||
            (status.st_dev == own.st_dev && status.st_ino == own.st_ino))
            return false;
    }
    return true;
}

static void *read_files(void *context)
{
    struct early_read *read = context;
    read->ok = profile_read(&read->request, &read->profile, &read->error);
    pthread_mutex_lock(&read->lock);
    read->has_ended = true;
    pthread_cond_signal(&read->ending);
    pthread_mutex_unlock(&read->lock);
    return NULL;
}

bool read_ahead_start(struct read_ahead *ahead, const struct read_request *request, const char *warehouse)
{
    int64_t bytes = ahead->bytes;
    if (ahead->count == READ_AHEAD_RUNS || !suits(request, warehouse, &bytes))
        return false;
    struct early_read *read = &ahead->reads[(ahead->first + ahead->count) % READ_AHEAD_RUNS];
    *read = (struct early_read){.request = *request,
                                .bytes = bytes - ahead->bytes,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .ending = PTHREAD_COND_INITIALIZER};
    read->request.progress = (struct progress){0};
    if (pthread_create(&read->thread, NULL, read_files, read) != 0)
        return false;
    ahead->bytes = bytes;
    ahead->count++;
    return true;
}

bool read_ahead_is_near(struct read_ahead *ahead)
{
    struct early_read *read = &ahead->reads[ahead->first];
    struct timespec until;
    if (!ahead->count)
        return false;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_mutex_lock(&read->lock);
    while (!read->has_ended && pthread_cond_timedwait(&read->ending, &read->lock, &until) == 0)
        continue;
    bool has_ended = read->has_ended;
    pthread_mutex_unlock(&read->lock);
    return has_ended;
}

bool read_ahead_finish(struct read_ahead *ahead, struct profile **out, struct error *err)
{
    struct early_read *read = &ahead->reads[ahead->first];
    pthread_join(read->thread, NULL);
    pthread_cond_destroy(&read->ending);
    pthread_mutex_destroy(&read->lock);
    ahead->first = (ahead->first + 1) % READ_AHEAD_RUNS;
    ahead->count--;
    ahead->bytes -= read->bytes;
    *out = read->profile;
    if (!read->ok)
        *err = read->error;
    return read->ok;
}

void read_ahead_drop(struct read_ahead *ahead)
{
    while (ahead->count) {
        struct profile *profile;
        read_ahead_finish(ahead, &profile, &(struct error){0});
        profile_free(profile);
    }
}
