#include "ingest/formats/firefox/document.h"

#include "schema/support/limits.h"

#include <inttypes.h>

const char firefox_hint[] =
    "have the profiler write the file again, and check that profiler.firefox.com opens it";

const char *const firefox_table_keys[] = {
    [FIREFOX_SAMPLES] = "samples",
    [FIREFOX_JS_ALLOCATIONS] = "jsAllocations",
    [FIREFOX_NATIVE_ALLOCATIONS] = "nativeAllocations",
    [FIREFOX_STACKS] = "stackTable",
    [FIREFOX_FRAMES] = "frameTable",
    [FIREFOX_FUNCTIONS] = "funcTable",
    [FIREFOX_RESOURCES] = "resourceTable",
    [FIREFOX_SOURCES] = "sources",
};

const char *const firefox_column_keys[] = {
    [COLUMN_STACK] = "stack",           [COLUMN_WEIGHT] = "weight",
    [COLUMN_DURATION] = "duration",     [COLUMN_TIME] = "time",
    [COLUMN_TIME_DELTA] = "timeDeltas", [COLUMN_FRAME] = "frame",
    [COLUMN_PREFIX] = "prefix",         [COLUMN_PREFIX_OFFSET] = "prefixOffset",
    [COLUMN_CATEGORY] = "category",     [COLUMN_FUNCTION] = "func",
    [COLUMN_LOCATION] = "location",     [COLUMN_LINE] = "line",
    [COLUMN_LIBRARY] = "lib",           [COLUMN_NAME] = "name",
    [COLUMN_FILE_NAME] = "fileName",    [COLUMN_SOURCE] = "source",
    [COLUMN_FIRST_LINE] = "lineNumber", [COLUMN_RESOURCE] = "resource",
    [COLUMN_SOURCE_NAME] = "filename",
};

static void free_thread(struct firefox_thread *thread)
{
    for (int table = 0; table < FIREFOX_TABLES; table++) {
        for (int column = 0; thread->tables[table] && column < FIREFOX_COLUMNS; column++)
            free(thread->tables[table]->columns[column].items);
        free(thread->tables[table]);
    }
    free(thread->strings.items);
}

void firefox_document_free(struct firefox_document *document)
{
    for (size_t i = 0; i < document->threads.count; i++)
        free_thread(&document->threads.items[i]);
    for (size_t i = 0; i < document->processes.count; i++) {
        free(document->processes.items[i].libraries.items);
        free(document->processes.items[i].categories.items);
    }
    free_thread(&document->shared);
    free(document->threads.items);
    free(document->processes.items);
    free(document->notes.items);
    interner_free(&document->texts);
}

bool firefox_count_rows(const struct firefox_columns *table, enum firefox_table which,
                        enum firefox_column column, size_t *count, struct error *err)
{
    const char *table_key = firefox_table_keys[which], *key = firefox_column_keys[column];
    *count = table ? table->columns[column].count : 0;
    if (!table)
        return true;
    if (*count > LIMIT_ROWS)
        return fail(err, "record a shorter profile", "%s is above the limit of %d rows", table_key,
                    LIMIT_ROWS);
    if (table->length.type && (uint64_t)table->length.integer != *count)
        return fail(err, firefox_hint, "%s.length is %" PRId64 ", but %s.%s has %zu items", table_key,
                    table->length.integer, table_key, key, *count);
    for (int other = 0; other < FIREFOX_COLUMNS; other++) {
        const struct firefox_cells *cells = &table->columns[other];
        bool decides_figures = other == COLUMN_WEIGHT || other == COLUMN_DURATION || other == COLUMN_PREFIX ||
                               other == COLUMN_PREFIX_OFFSET;
        if (cells->count > *count || (cells->is_present && decides_figures && cells->count < *count))
            return fail(err, firefox_hint, "%s.%s has %zu items, but %s.%s has %zu", table_key,
                        firefox_column_keys[other], cells->count, table_key, key, *count);
    }
    return true;
}

bool firefox_link(const struct firefox_columns *table, enum firefox_table which, enum firefox_column column,
                  size_t row, size_t limit, size_t *target, struct error *err)
{
    double cell = firefox_cell(table, column, row);
    const char *table_key = firefox_table_keys[which], *key = firefox_column_keys[column];
    if (isnan(cell))
        return fail(err, firefox_hint, "%s.%s[%zu] is null or missing", table_key, key, row);
    if (cell < 0 || cell >= (double)limit || (double)(size_t)cell != cell)
        return fail(err, firefox_hint,
                    "%s.%s[%zu] is %.15g, but should be a whole number from 0 and below %zu", table_key, key,
                    row, cell, limit);
    *target = (size_t)cell;
    return true;
}
