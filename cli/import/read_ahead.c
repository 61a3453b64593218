#include "cli/import/read_ahead.h"

#include <sys/stat.h>

enum { MOST_BYTES = 4 << 20 };

/* Closing the warehouse's file, if a directory holds it, would drop the locks that the other thread has on
 * it. */
static bool suits(const struct read_request *request, const char *warehouse)
{
    struct stat own = {0};
    stat(warehouse, &own);
    int64_t size = 0;
    for (size_t i = 0; i < request->count; i++) {
        struct stat status;
        if (request->origins[i].fd >= 0 || stat(request->origins[i].name, &status) != 0 ||
            !S_ISREG(status.st_mode) || (size += status.st_size) > MOST_BYTES ||
            (status.st_dev == own.st_dev && status.st_ino == own.st_ino))
            return false;
    }
    return true;
}

static void *read_files(void *context)
{
    struct read_ahead *ahead = context;
    ahead->ok = profile_read(&ahead->request, &ahead->profile, &ahead->error);
    return NULL;
}

void read_ahead_start(struct read_ahead *ahead, const struct read_request *request, const char *warehouse)
{
    *ahead = (struct read_ahead){.request = *request};
    ahead->request.progress = (struct progress){0};
    ahead->has_started =
        suits(request, warehouse) && pthread_create(&ahead->thread, NULL, read_files, ahead) == 0;
}

bool read_ahead_finish(struct read_ahead *ahead, struct profile **out, struct error *err)
{
    pthread_join(ahead->thread, NULL);
    ahead->has_started = false;
    *out = ahead->profile;
    if (!ahead->ok)
        *err = ahead->error;
    return ahead->ok;
}
