/* A Firefox profile in memory: the columns that matter, from the processed format or the Gecko format.
 * Tables may follow the samples that use them, so nothing is looked up until the file has ended. */
#ifndef INGEST_FORMATS_FIREFOX_DOCUMENT_H
#define INGEST_FORMATS_FIREFOX_DOCUMENT_H

#include "ingest/builder.h"
#include "ingest/input/input.h"
#include "schema/support/array.h"
#include "schema/support/interner.h"

#include <math.h>

/* Those before FIREFOX_STACKS hold samples. */
enum firefox_table {
    FIREFOX_SAMPLES,
    FIREFOX_JS_ALLOCATIONS,
    FIREFOX_NATIVE_ALLOCATIONS,
    FIREFOX_STACKS,
    FIREFOX_FRAMES,
    FIREFOX_FUNCTIONS,
    FIREFOX_RESOURCES,
    FIREFOX_SOURCES,
    FIREFOX_TABLES,
};

/* A key means the same in each table that has it. */
enum firefox_column {
    COLUMN_STACK,
    COLUMN_WEIGHT,
    COLUMN_DURATION,
    COLUMN_TIME,
    COLUMN_TIME_DELTA,
    COLUMN_FRAME,
    COLUMN_PREFIX,
    COLUMN_PREFIX_OFFSET,
    COLUMN_CATEGORY,
    COLUMN_FUNCTION,
    COLUMN_LOCATION,
    COLUMN_LINE,
    COLUMN_LIBRARY,
    COLUMN_NAME,
    COLUMN_FILE_NAME,
    COLUMN_SOURCE,
    COLUMN_FIRST_LINE,
    COLUMN_RESOURCE,
    COLUMN_SOURCE_NAME,
    FIREFOX_COLUMNS,
};

extern const char *const firefox_table_keys[FIREFOX_TABLES], *const firefox_column_keys[FIREFOX_COLUMNS];
extern const char firefox_hint[];

/* Null is NaN. */
struct firefox_cells {
    double *items;
    size_t count, capacity;
    bool is_present;
};

/* Texts are numbers in the document's `texts`. */
struct firefox_columns {
    struct firefox_cells columns[FIREFOX_COLUMNS];
    struct value length; /* as the file claims it */
    uint32_t weight_type;
};

struct firefox_strings {
    uint32_t *items;
    size_t count, capacity;
    bool is_present;
};

/* Also serves for `shared`, which holds the tables that a thread lacks. */
struct firefox_thread {
    struct firefox_columns *tables[FIREFOX_TABLES]; /* NULL if absent */
    struct firefox_strings strings;
    uint32_t name, process_name, tid;
    size_t process, index; /* the index among that process's threads */
};

struct firefox_library {
    double start, end;
    uint32_t name;
};

struct firefox_process {
    size_t parent, thread_count;
    double start_time; /* milliseconds since 1970, or 0 */
    ARRAY(struct firefox_library) libraries;
    ARRAY(uint32_t) categories;
};

/* Process 0 is the outermost. */
struct firefox_document {
    struct interner texts;
    ARRAY(struct firefox_process) processes;
    ARRAY(struct firefox_thread) threads;
    struct firefox_thread shared;
    struct value gecko_version, processed_version, interval;
    uint32_t product;
    ARRAY(struct firefox_note) notes;
};

/* An entry of Vernier's user metadata. */
struct firefox_note {
    uint32_t label, value;
};

bool firefox_parse(struct input *in, struct firefox_document *document, struct error *err);
void firefox_document_free(struct firefox_document *document);

/* NaN if the table, the column or the row is absent. */
static inline double firefox_cell(const struct firefox_columns *table, enum firefox_column column, size_t row)
{
    return table && row < table->columns[column].count ? table->columns[column].items[row] : NAN;
}

/* A table's rows are counted in `column`. Fails if its length or another column disagrees. */
bool firefox_count_rows(const struct firefox_columns *table, enum firefox_table which,
                        enum firefox_column column, size_t *count, struct error *err);

/* Reads a cell that must be a row number below `limit`. */
bool firefox_link(const struct firefox_columns *table, enum firefox_table which, enum firefox_column column,
                  size_t row, size_t limit, size_t *target, struct error *err);

/* The function that a Gecko frame's location describes. Its texts point into `location` or `scratch`. */
struct function_spec firefox_location(struct span location, struct buffer *scratch);

#endif
