/* Reads a series from its tables into the form that the statistics take. */
#ifndef QUERY_SERIES_LOAD_H
#define QUERY_SERIES_LOAD_H

#include "query/series/identity.h"

struct loaded_run {
    int64_t id, night;
    struct value stored_id; /* NULL if its costs have been prepared */
    double weight;          /* of its costs in its night's */
};

struct loaded_night {
    size_t first_run;
    ARRAY(struct call_cost) calls;
    bool has_calls;
};

/* Set `identity.db` and `err`, and leave the rest zero. It serves one series after another, and must not
 * move. */
struct loader {
    struct identity identity;
    struct error *err;
    int64_t series;
    double must_see; /* a fraction; 0 if it is not set */
    struct nights nights;
    ARRAY(struct loaded_night) details; /* by night */
    ARRAY(struct loaded_run) runs;
    ARRAY(size_t) ends;        /* of each run's costs */
    ARRAY(uint32_t) functions; /* by cost: its number in `identity` */
    int64_t left_out;
    bool has_failed; /* Reading calls has, and `err` says why. */
    sqlite3_stmt *run_rows, *call_rows, *alias_rows;
};

/* The series of the benchmark, or all if that is NULL, as a statement for the caller to finalize. */
sqlite3_stmt *series_list(sqlite3 *db, struct value benchmark, struct error *err);

/* Moves on to the list's next series, and reads it. For `while (loader_next(...))`; a failure clears `ok`.
 * `for_sides` makes each run a night, with every function. */
bool loader_next(struct loader *loader, sqlite3_stmt *list, bool for_sides, bool *ok);

/* Fills series_aliases. */
bool loader_write_aliases(struct loader *loader);

/* The id of the function that stands for an item, in series_aliases too. */
static inline int64_t loader_leader(const struct loader *loader, uint32_t item)
{
    return loader->identity.functions.items[loader->identity.variants.items[item].function].id;
}

/* The same for a function's item. A function that the series lacks stands for itself. */
int64_t loader_leader_of(const struct loader *loader, int64_t id);

/* The id of the item's function that costs most on that night. False if the night has none. */
bool loader_function_on(const struct loader *loader, size_t night, uint32_t item, int64_t *id);

static inline const struct loaded_run *loader_first_run(const struct loader *loader, size_t night)
{
    return &loader->runs.items[loader->details.items[night].first_run];
}

/* For what the statistics return: sets the error unless reading calls has. */
static inline bool loader_check(struct loader *loader, bool ok)
{
    return ok || (!loader->has_failed && fail_memory(loader->err));
}

void loader_free(struct loader *loader);

#endif
