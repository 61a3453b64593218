/* Threads that ask questions. A default stack may be too small for the deepest query that SQLite accepts. */
#ifndef CLI_WEB_THREADS_H
#define CLI_WEB_THREADS_H

#include <pthread.h>
#include <stdbool.h>

static inline bool thread_start_large(pthread_t *thread, void *(*work)(void *), void *context)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    bool ok = pthread_attr_setstacksize(&attributes, 8 << 20) == 0 &&
              pthread_create(thread, &attributes, work, context) == 0;
    pthread_attr_destroy(&attributes);
    return ok;
}

#endif
