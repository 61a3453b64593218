/* For limits and delays. The clock never steps back, and says nothing of the time of day. */
#ifndef SCHEMA_SUPPORT_CLOCK_H
#define SCHEMA_SUPPORT_CLOCK_H

#include <time.h>

static inline double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif
