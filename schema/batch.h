/* Inserts rows many to a statement, which is several times faster than one by one. */
#ifndef SCHEMA_BATCH_H
#define SCHEMA_BATCH_H

#include "schema/kept.h"

enum { BATCH_ROWS = 64, BATCH_MOST_COLUMNS = 14 };

struct batch {
    struct kept_statements *kept;
    const char *table;
    size_t columns, count, changed_count;
    sqlite3_stmt *statement; /* for BATCH_ROWS rows, once it has been bound */
    struct arena texts;
    struct error *err;
    bool failed;
    struct value values[BATCH_ROWS * BATCH_MOST_COLUMNS];
    /* The other values are still bound from the last batch. */
    uint16_t changed[BATCH_ROWS * BATCH_MOST_COLUMNS];
};

/* `table` is what follows INSERT INTO, and is a constant. The caller holds a transaction. */
void batch_start(struct batch *batch, struct kept_statements *kept, const char *table, struct error *err);

/* Adds a row of values, whose texts are copied. After a failure it does nothing. */
#define batch_add(batch, ...)                                                                                \
    batch_add_row(batch, (const struct value[]){__VA_ARGS__},                                                \
                  sizeof((const struct value[]){__VA_ARGS__}) / sizeof(struct value))
void batch_add_row(struct batch *batch, const struct value *row, size_t columns);

/* Writes what is left, and releases the batch. False if anything failed. */
bool batch_finish(struct batch *batch);

#endif
