/* A sheet that holds a profile: which column means what, and the costs of a row. */
#ifndef INGEST_FORMATS_CSV_TABLE_H
#define INGEST_FORMATS_CSV_TABLE_H

#include "ingest/builder.h"
#include "ingest/sheet/numbers.h"
#include "schema/support/interner.h"

/* The keys of the columns that give a profile its shape, CupyBe's among them, best first. */
#define ID_KEYS "id", "cnode_id", "node_id"
#define PARENT_KEYS "parent_id", "parent_cnode_id", "parent"
#define FUNCTION_KEYS "function", "function_name"
#define STACK_KEYS "stack", "path", "call_stack", "callstack", "call_path"

struct total_column {
    size_t place;        /* in `costs`; 0 if there is none */
    struct value factor; /* to the unit of the self values */
};

/* Set `out` and `err`, and leave the rest zero. */
struct cost_table {
    struct builder *out;
    struct error *err;
    struct sheet sheet;
    size_t id, parent, function, stack, file, module, line, thread; /* columns, or NO_COLUMN */
    size_t metric, unit; /* With these, `self` holds a different metric in each row. */
    size_t total_kind;

    ARRAY(struct number_column) costs; /* the self values, and then the totals that belong to one */
    ARRAY(uint32_t) metrics;           /* for each of the self values; 0 for that which the rows name */
    ARRAY(struct total_column) totals; /* likewise */
    struct interner thread_names;
    ARRAY(uint32_t) threads;
};

static inline bool cost_table_is_tree(const struct cost_table *t)
{
    return t->id != NO_COLUMN && t->parent != NO_COLUMN && t->function != NO_COLUMN;
}

/* Finds the columns of `sheet` and declares the metrics. */
bool cost_table_start(struct cost_table *t);

/* Whether the row has anything in the column of any metric. Rows without are notes. */
bool cost_table_has_costs(const struct cost_table *t, size_t row);

uint32_t cost_table_function(struct cost_table *t, size_t row);

/* Adds the row's self values to a stack. If `function` is not 0, the row's total is that function's. */
bool cost_table_add(struct cost_table *t, size_t row, uint32_t stack, uint32_t function);

void cost_table_free(struct cost_table *t);

/* Reads the shape that has ids and parents. */
bool csv_read_tree(struct cost_table *t);

#endif
