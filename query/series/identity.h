/* Which functions of a series' runs are one and the same item.
 *
 * Those with the same key and file name always are. Those with the same key in different files are too,
 * unless some run has both: a profiler may give a function the file of a line that was inlined into it, and
 * files get renamed and split. Where a key has namesakes, a new file goes on from the one that it replaced.
 * If some run has no files at all, the key alone decides. */
#ifndef QUERY_SERIES_IDENTITY_H
#define QUERY_SERIES_IDENTITY_H

#include "query/series/statistics/nights.h"
#include "schema/sql.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

/* A row of `functions`. Its names are numbers in `texts`, and 0 where it has none. */
struct known_function {
    int64_t id;
    uint32_t key, file, module;
    enum owner owner;
    uint32_t series, variant; /* the last series that had it, and what it is there */
};

/* A key in a file. Its number is its item's, unless it has joined another. */
struct variant {
    uint32_t key, file;
    uint32_t next; /* of the same key */
    uint32_t item;
    uint32_t function; /* the first, in `functions` */
};

struct sighted_function {
    int64_t id;
    uint32_t function, variant;
};

enum { FUNCTIONS_AT_HAND = 1 << 15 };

/* Set `db`, and leave the rest zero. What it knows of functions serves one series after another. */
struct identity {
    sqlite3 *db;
    sqlite3_stmt *names, *onward;
    struct interner texts;
    struct map by_id;
    ARRAY(struct known_function) functions;
    uint32_t series;
    struct sighted_function
        *lately; /* A look-up for every cost of every night must be quicker than a hash table. */
    ARRAY(struct variant) variants;
    struct map by_key; /* the first variant of each */
    struct map files, modules;
    bool has_namesakes, is_by_key;
};

/* Starts a series, whose items it adds to `nights`. */
bool identity_start(struct identity *identity, struct nights *nights, struct error *err);

const struct sighted_function *identity_learn(struct identity *d, int64_t id, struct nights *nights,
                                              struct error *err);

/* The function gets a variant if the series has not had it. Valid until the next call; NULL on failure. */
static inline const struct sighted_function *identity_find(struct identity *identity, int64_t id,
                                                           struct nights *nights, struct error *err)
{
    const struct sighted_function *seen = &identity->lately[(uint64_t)id % FUNCTIONS_AT_HAND];
    return seen->id == id && seen->variant ? seen : identity_learn(identity, id, nights, err);
}

/* Once the costs are there, with variants for items, this joins the variants and gives the costs their items.
 * Run i has the costs from `ends[i - 1]` to before `ends[i]`. */
bool identity_settle(struct identity *identity, struct nights *nights, const size_t *ends, size_t runs);

/* The item of a function that is met afterwards. */
bool identity_item(struct identity *identity, int64_t id, struct nights *nights, uint32_t *item,
                   struct error *err);

/* The item with that key, preferably in that file; the file or the module of that name. 0 if there is
 * none. */
uint32_t identity_named(const struct identity *d, enum extent extent, struct span name, struct span file);

/* The columns of load_names.sql. */
enum { NAME_AS_IMPORTED, NAME_KEY, NAME_FILE, NAME_FILE_NAME, NAME_MODULE, NAMES };

/* The names are valid until the next call of any function here. */
bool identity_names(struct identity *identity, int64_t id, int64_t run, struct value out[static NAMES],
                    struct error *err);

void identity_free(struct identity *d);

#endif
