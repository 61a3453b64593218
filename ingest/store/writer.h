/* What the files that write a run share. Each step is false on failure, with the error set. */
#ifndef INGEST_STORE_WRITER_H
#define INGEST_STORE_WRITER_H

#include "ingest/store/store.h"
#include "schema/batch.h"

#define NO_LINE INT64_MIN

struct writer {
    sqlite3 *db;
    const struct profile *profile;
    enum detail detail;
    struct value run;
    struct error *err;
    struct arena arena;
    /* The warehouse's id for each handle; 0 for what is not stored. */
    int64_t *metric_ids, *function_ids, *path_ids, *label_ids, *node_ids, *stack_ids;
    struct known_rows *known;
    uint32_t *known_functions; /* each function's number there */
    bool keeps_nodes;    /* whether they and stacks go there too, which pays only if another run follows */
    int64_t *call_lines; /* by node, as the warehouse has them; NULL if no stack has lines */
    struct batch batch;
};

static inline void writer_start_batch(struct writer *w, const char *table)
{
    batch_start(&w->batch, &w->known->statements, table, w->err);
}

/* Zeroed room that lasts as long as the writer. NULL with the error set. */
void *writer_array(struct writer *w, size_t count, size_t item_size);

/* Runs a prepared look-up with its numbered parameters. `*id` is its first column, or 0 if there is
 * no row. */
bool writer_find(struct writer *w, sqlite3_stmt *statement, const struct value *key, int count, int64_t *id);

/* A path's id, which is stored on first use. 0 for no path. */
bool writer_path(struct writer *w, uint32_t path, int64_t *id);

/* The handles from 1 up to `count` whose id is not 0, by rising id, and then a 0. NULL with the error set. */
uint32_t *writer_order(struct writer *w, const int64_t *ids, size_t count);

/* The rows that runs share: each is looked up, and added if it is new. A new row is inserted without its id,
 * which is faster: it is known to get the greatest so far, plus 1. */
bool write_functions(struct writer *w);
bool write_label_sets(struct writer *w);
bool write_nodes(struct writer *w);
bool write_stacks(struct writer *w);

/* Proposes a call line for each node: that of the first stack through it. It comes before write_nodes. */
bool find_call_lines(struct writer *w);

bool write_results(struct writer *w);

/* The run's samples and roll-ups. */
bool write_costs(struct writer *w);

#endif
