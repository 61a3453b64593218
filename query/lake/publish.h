/* Adds to a lake of Parquet files what it lacks of a warehouse. docs/lake.md has its layout. */
#ifndef QUERY_LAKE_PUBLISH_H
#define QUERY_LAKE_PUBLISH_H

#include "query/query.h"

struct publish_request {
    const char *directory;
    const char *benchmark; /* NULL for all */
    void (*progress)(void *context, double done);
    void *context;
};

struct published {
    int64_t runs;     /* with their figures */
    int64_t edited;   /* runs that were there, and have been edited or removed */
    int64_t findings; /* new, changed or withdrawn */
    int64_t rounded;  /* of those runs, how many have a whole number that a double cannot hold */
};

/* It takes the warehouse's read lock only now and then. */
bool publish(struct query *q, const struct publish_request *request, struct published *out,
             struct error *err);

#endif
