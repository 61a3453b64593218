/* A thread's stacks: follows the links from its stack table to frames, functions, files and strings. */
#ifndef INGEST_FORMATS_FIREFOX_STACKS_H
#define INGEST_FORMATS_FIREFOX_STACKS_H

#include "ingest/formats/firefox/document.h"
#include "ingest/formats/stack_table.h"

/* Set the first two members, and leave the rest zero. */
struct firefox_stacks {
    const struct firefox_document *document;
    struct builder *out;

    const struct firefox_process *process;
    const struct firefox_columns *tables[FIREFOX_TABLES];
    const struct firefox_strings *strings;
    size_t counts[FIREFOX_TABLES], counts_so_far[FIREFOX_TABLES];

    struct stack_table table;   /* Its row is the file's, plus 1. */
    ARRAY(uint32_t) categories; /* for each of those rows, the text of its category's name, or 0 */
    ARRAY(uint32_t) functions;  /* for each frame; 0 until it is met */
    struct buffer scratch;
};

/* Turns to a thread. The work is kept if that has the same tables as the one before. */
bool firefox_stacks_load(struct firefox_stacks *stacks, const struct firefox_thread *thread,
                         struct error *err);

void firefox_stacks_free(struct firefox_stacks *stacks);

/* For qsort. Libraries must be in this order if frames are given by their addresses. */
int firefox_compare_libraries(const void *left, const void *right);

#endif
