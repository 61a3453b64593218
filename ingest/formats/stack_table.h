/* For formats that give a stack as a frame and a link to its caller's stack. Only the stacks that are asked
 * for reach the builder, each of them once. */
#ifndef INGEST_FORMATS_STACK_TABLE_H
#define INGEST_FORMATS_STACK_TABLE_H

#include "ingest/builder.h"
#include "schema/support/array.h"

/* The reader sets the first two members. Rows count from 1, and the parents must not lead in a circle. */
struct stack_row {
    uint32_t parent;    /* 0 for a root */
    struct frame frame; /* With no function, the row stands for the same stack as its parent. */
    uint32_t node, stack;
    bool is_entered, has_lines;
};

/* All zeros is an empty table. The reader adds the rows, with a row 0 of zeros for the empty stack. */
struct stack_table {
    ARRAY(struct stack_row) rows;
    ARRAY(uint32_t) path;
    ARRAY(struct frame) frames;
};

/* The builder's stack for a row. False when memory runs out. */
bool stack_table_get(struct stack_table *table, uint32_t row, struct builder *out, uint32_t *stack);

void stack_table_free(struct stack_table *table);

#endif
