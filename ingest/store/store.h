/* From a profile in memory to a run in a warehouse. */
#ifndef INGEST_STORE_STORE_H
#define INGEST_STORE_STORE_H

#include "ingest/profile/profile.h"
#include "ingest/store/known.h"

struct tag {
    struct span key, value;
};

/* What the user says about a run. */
struct run_spec {
    const char *benchmark;
    const char *name;     /* NULL for the first file's base name */
    const char *taken_at; /* as stored; NULL for the profile's own */
    const char *commit;   /* may be NULL */
    struct value iterations;
    const struct tag *tags;
    size_t tag_count;
    int64_t id;      /* 0 for the next one */
    const char *uid; /* NULL for that of its bytes and the above */
};

/* How much of a profile is written. Less than all is only for a scratch warehouse. */
enum detail {
    DETAIL_ALL,
    DETAIL_TREE,      /* no stacks and no samples */
    DETAIL_FUNCTIONS, /* no nodes either: only the costs of functions and edges */
};

/* Writes a run, within the caller's transaction. */
bool store_profile(sqlite3 *db, const struct profile *profile, const struct run_spec *spec,
                   enum detail detail, int64_t *run, struct error *err);

/* The same in full detail. `known` carries ids from one run to the next, and may be NULL. After a rollback it
 * must be forgotten. */
bool store_known(sqlite3 *db, const struct profile *profile, const struct run_spec *spec,
                 struct known_rows *known, int64_t *run, struct error *err);

/* Adds a run and the edit that tells of it, within the caller's transaction. A run is not added again if its
 * uid is there, or if its bytes and benchmark are equal, and so are the name, time and commit that the spec
 * gives. */
bool store_if_new(sqlite3 *db, const struct profile *profile, const struct run_spec *spec,
                  struct known_rows *known, int64_t *run, bool *is_new, struct error *err);

#endif
