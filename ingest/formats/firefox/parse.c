/* Parses both Firefox formats into one document. A processed table is an object of columns. A Gecko table has
 * rows under "data", and the columns' positions under "schema", which may come later. */
#include "ingest/formats/firefox/document.h"
#include "ingest/input/json.h"

enum place {
    PROCESSES = JSON_TOP + 1,
    META,
    START_TIME,
    GECKO_VERSION,
    PROCESSED_VERSION,
    INTERVAL,
    PRODUCT,
    CATEGORIES,
    CATEGORY,
    CATEGORY_NAME,
    SECTIONS,
    SECTION,
    NOTES,
    NOTE,
    NOTE_LABEL,
    NOTE_VALUE,
    LIBRARIES,
    LIBRARY,
    LIBRARY_NAME,
    LIBRARY_START,
    LIBRARY_END,
    THREADS,
    THREAD,
    SHARED,
    THREAD_NAME,
    PROCESS_NAME,
    TID,
    STRINGS,
    STRING,
    LENGTH,
    WEIGHT_TYPE,
    CELL,
    SCHEMA,
    ROWS,
    ROW,
    ROW_CELL,
    /* One of each of these for each table or column. */
    TABLE,
    COLUMN = TABLE + FIREFOX_TABLES,
    POSITION = COLUMN + FIREFOX_COLUMNS,
};

/* A child process, and the profile within a DevTools recording, are laid out like the whole file. */
static const struct json_rule fixed_rules[] = {
    {JSON_TOP, "meta", JSON_OBJECT, META},
    {JSON_TOP, "libs", JSON_ARRAY | JSON_TEXT, LIBRARIES},
    {JSON_TOP, "threads", JSON_ARRAY, THREADS},
    {JSON_TOP, "shared", JSON_OBJECT, SHARED},
    {JSON_TOP, "processes", JSON_ARRAY, PROCESSES},
    {JSON_TOP, "profile", JSON_OBJECT, JSON_TOP},
    {PROCESSES, NULL, JSON_OBJECT, JSON_TOP},
    {META, "startTime", JSON_NUMBER, START_TIME},
    {META, "version", JSON_NUMBER, GECKO_VERSION},
    {META, "preprocessedProfileVersion", JSON_NUMBER, PROCESSED_VERSION},
    {META, "interval", JSON_NUMBER, INTERVAL},
    {META, "product", JSON_TEXT, PRODUCT},
    {META, "categories", JSON_ARRAY, CATEGORIES},
    {META, "extra", JSON_ARRAY, SECTIONS},
    {CATEGORIES, NULL, JSON_OBJECT, CATEGORY},
    {CATEGORY, "name", JSON_TEXT, CATEGORY_NAME},
    {SECTIONS, NULL, JSON_OBJECT, SECTION},
    {SECTION, "entries", JSON_ARRAY, NOTES},
    {NOTES, NULL, JSON_OBJECT, NOTE},
    {NOTE, "label", JSON_ANY, NOTE_LABEL},
    {NOTE, "value", JSON_ANY, NOTE_VALUE},
    {LIBRARIES, NULL, JSON_OBJECT, LIBRARY},
    {LIBRARY, "name", JSON_TEXT, LIBRARY_NAME},
    {LIBRARY, "start", JSON_NUMBER, LIBRARY_START},
    {LIBRARY, "end", JSON_NUMBER, LIBRARY_END},
    {THREADS, NULL, JSON_OBJECT, THREAD},
    {THREAD, "name", JSON_TEXT, THREAD_NAME},
    {THREAD, "processName", JSON_TEXT, PROCESS_NAME},
    {THREAD, "tid", JSON_TEXT | JSON_NUMBER, TID},
    {THREAD, "stringArray", JSON_ARRAY, STRINGS},
    {THREAD, "stringTable", JSON_ARRAY, STRINGS},
    {SHARED, "stringArray", JSON_ARRAY, STRINGS},
    {STRINGS, NULL, JSON_TEXT | JSON_NULL, STRING},
    {ROWS, NULL, JSON_ARRAY, ROW},
    {ROW, NULL, JSON_ANY, ROW_CELL},
};

#define BIT(column) (UINT32_C(1) << COLUMN_##column)
#define SAMPLE_COLUMNS (BIT(STACK) | BIT(WEIGHT) | BIT(TIME) | BIT(TIME_DELTA))

static const uint32_t columns_of[] = {
    [FIREFOX_SAMPLES] = SAMPLE_COLUMNS | BIT(DURATION),
    [FIREFOX_JS_ALLOCATIONS] = SAMPLE_COLUMNS | BIT(DURATION),
    [FIREFOX_NATIVE_ALLOCATIONS] = SAMPLE_COLUMNS | BIT(DURATION),
    [FIREFOX_STACKS] = BIT(FRAME) | BIT(PREFIX) | BIT(PREFIX_OFFSET) | BIT(CATEGORY),
    [FIREFOX_FRAMES] = BIT(FUNCTION) | BIT(LINE) | BIT(LIBRARY) | BIT(CATEGORY),
    [FIREFOX_FUNCTIONS] = BIT(NAME) | BIT(FILE_NAME) | BIT(SOURCE) | BIT(FIRST_LINE) | BIT(RESOURCE),
    [FIREFOX_RESOURCES] = BIT(NAME),
    [FIREFOX_SOURCES] = BIT(SOURCE_NAME),
};

static const uint32_t gecko_columns =
    BIT(STACK) | BIT(TIME) | BIT(FRAME) | BIT(PREFIX) | BIT(LOCATION) | BIT(LINE) | BIT(CATEGORY);

/* Adds the rules for each table and column to the fixed ones, and gives their number. */
static size_t list_rules(struct json_rule rules[static JSON_MOST_RULES])
{
    memcpy(rules, fixed_rules, sizeof fixed_rules);
    struct json_rule *end = rules + COUNT_OF(fixed_rules);
    for (int table = 0; table < FIREFOX_TABLES; table++) {
        *end++ = (struct json_rule){THREAD, firefox_table_keys[table], JSON_OBJECT, TABLE + table};
        *end++ = (struct json_rule){SHARED, firefox_table_keys[table], JSON_OBJECT, TABLE + table};
        *end++ = (struct json_rule){TABLE + table, "length", JSON_INTEGER, LENGTH};
        *end++ = (struct json_rule){TABLE + table, "weightType", JSON_TEXT, WEIGHT_TYPE};
        *end++ = (struct json_rule){TABLE + table, "schema", JSON_OBJECT, SCHEMA};
        *end++ = (struct json_rule){TABLE + table, "data", JSON_ARRAY, ROWS};
        for (int column = 0; column < FIREFOX_COLUMNS; column++)
            if (columns_of[table] >> column & 1)
                *end++ = (struct json_rule){TABLE + table, firefox_column_keys[column], JSON_ARRAY,
                                            COLUMN + column};
    }
    for (int column = 0; column < FIREFOX_COLUMNS; column++) {
        *end++ = (struct json_rule){COLUMN + column, NULL, JSON_NUMBER | JSON_NULL, CELL};
        if (gecko_columns >> column & 1)
            *end++ = (struct json_rule){SCHEMA, firefox_column_keys[column], JSON_INTEGER, POSITION + column};
    }
    return (size_t)(end - rules);
}

struct parser {
    struct firefox_document *document;
    size_t process;
    struct firefox_thread *thread;
    struct firefox_columns *table;
    struct firefox_cells *column;
    bool has_threads;

    /* The Gecko table that is open. A cell that is neither a number nor null is infinite. */
    struct value positions[FIREFOX_COLUMNS];
    ARRAY(double) cells;
    ARRAY(size_t) row_ends;

    struct buffer scratch;
};

#define LAST(array) ((array).items[(array).count - 1])

static struct firefox_process *process_of(const struct parser *p)
{
    return &p->document->processes.items[p->process];
}

static bool begin_process(struct parser *p)
{
    if (!array_add(&p->document->processes, (struct firefox_process){.parent = p->process}))
        return false;
    p->process = p->document->processes.count - 1;
    return true;
}

static bool begin_thread(struct parser *p)
{
    struct firefox_thread thread = {.process = p->process, .index = process_of(p)->thread_count++};
    if (!array_add(&p->document->threads, thread))
        return false;
    p->thread = &LAST(p->document->threads);
    return true;
}

static bool begin_table(struct parser *p, int table)
{
    struct firefox_columns **kept = &p->thread->tables[table];
    memset(p->positions, 0, sizeof p->positions);
    p->cells.count = p->row_ends.count = 0;
    p->table = *kept = *kept ? *kept : calloc(1, sizeof **kept);
    return p->table != NULL;
}

/* False when memory runs out. */
static bool enter(struct parser *p, int place)
{
    if (place >= COLUMN) {
        p->column = &p->table->columns[place - COLUMN];
        return p->column->is_present = true;
    }
    switch (place) {
    case JSON_TOP:
        return begin_process(p);
    case CATEGORY:
        return array_add(&process_of(p)->categories, 0);
    case NOTE:
        return array_add(&p->document->notes, (struct firefox_note){0});
    case LIBRARY:
        return array_add(&process_of(p)->libraries, (struct firefox_library){0});
    case THREADS:
        return p->has_threads = true;
    case THREAD:
        return begin_thread(p);
    case SHARED:
        p->thread = &p->document->shared;
        return true;
    case STRINGS:
        return p->thread->strings.is_present = true;
    case ROW_CELL:
        return array_add(&p->cells, INFINITY);
    default:
        return place < TABLE || begin_table(p, place - TABLE);
    }
}

static bool begin(void *context, int place, struct error *err)
{
    const struct parser *p = context;
    if ((place == SHARED && p->process) || (place == STRINGS && p->thread->strings.is_present))
        return fail(err, firefox_hint, "this is a second table of strings, or a child process's \"shared\"");
    return enter(context, place) || fail_memory(err);
}

/* A number is kept as its digits. */
static bool keep_text(struct parser *p, struct value value, uint32_t *number)
{
    p->scratch.size = 0;
    value_write_number(&p->scratch, value);
    *number = interner_add(&p->document->texts,
                           value_is_number(value) ? buffer_span(&p->scratch) : value_as_span(value));
    return *number && !p->scratch.failed;
}

static uint32_t *text_for(struct parser *p, int place)
{
    switch (place) {
    case PRODUCT:
        return &p->document->product;
    case CATEGORY_NAME:
        return &LAST(process_of(p)->categories);
    case NOTE_LABEL:
        return &LAST(p->document->notes).label;
    case NOTE_VALUE:
        return &LAST(p->document->notes).value;
    case LIBRARY_NAME:
        return &LAST(process_of(p)->libraries).name;
    case THREAD_NAME:
        return &p->thread->name;
    case PROCESS_NAME:
        return &p->thread->process_name;
    case TID:
        return &p->thread->tid;
    case WEIGHT_TYPE:
        return &p->table->weight_type;
    default:
        return NULL;
    }
}

static void keep_number(struct parser *p, int place, struct value value)
{
    if (place >= POSITION)
        p->positions[place - POSITION] = value;
    else if (place == LENGTH)
        p->table->length = value;
    else if (place == GECKO_VERSION)
        p->document->gecko_version = value;
    else if (place == PROCESSED_VERSION)
        p->document->processed_version = value;
    else if (place == INTERVAL)
        p->document->interval = value;
    else if (place == START_TIME)
        process_of(p)->start_time = value_as_real(value);
    else if (place == LIBRARY_START)
        LAST(process_of(p)->libraries).start = value_as_real(value);
    else if (place == LIBRARY_END)
        LAST(process_of(p)->libraries).end = value_as_real(value);
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct parser *p = context;
    double cell = value_is_number(value) ? value_as_real(value) : value.type == VALUE_NULL ? NAN : INFINITY;
    uint32_t string, *text;
    bool ok = true;
    if (place == CELL)
        ok = array_add(p->column, cell);
    else if (place == ROW_CELL)
        ok = array_add(&p->cells, cell);
    else if (place == STRING)
        ok = keep_text(p, value, &string) && array_add(&p->thread->strings, string);
    else if ((text = text_for(p, place)))
        ok = keep_text(p, value, text);
    else
        keep_number(p, place, value);
    return ok || fail_memory(err);
}

/* Rows may be shorter than the schema. */
static bool make_column(struct parser *p, int table, int column, struct error *err)
{
    struct firefox_cells *cells = &p->table->columns[column];
    int64_t position = p->positions[column].integer;
    if (position < 0)
        return fail(err, firefox_hint, "%s.schema.%s is negative", firefox_table_keys[table],
                    firefox_column_keys[column]);
    if (!array_reserve(cells, p->row_ends.count))
        return fail_memory(err);
    for (size_t row = 0, start = 0; row < p->row_ends.count; start = p->row_ends.items[row++]) {
        bool has_cell = (uint64_t)position < p->row_ends.items[row] - start;
        if (isinf(cells->items[row] = has_cell ? p->cells.items[start + (size_t)position] : NAN))
            return fail(err, firefox_hint, "the %s in %s.data[%zu] should be a number",
                        firefox_column_keys[column], firefox_table_keys[table], row);
    }
    cells->count = p->row_ends.count;
    return cells->is_present = true;
}

static bool end_table(struct parser *p, int table, struct error *err)
{
    bool has_schema = false;
    for (int column = 0; column < FIREFOX_COLUMNS; column++)
        if (p->positions[column].type && !(has_schema = make_column(p, table, column, err)))
            return false;
    return has_schema || !p->row_ends.count ||
           fail(err, firefox_hint, "%s has \"data\", but no \"schema\" for it", firefox_table_keys[table]);
}

static bool end(void *context, int place, struct error *err)
{
    struct parser *p = context;
    if (place == ROW)
        return array_add(&p->row_ends, p->cells.count) || fail_memory(err);
    if (place >= TABLE && place < COLUMN)
        return end_table(p, place - TABLE, err);
    if (place != JSON_TOP)
        return true;
    if (!p->process && !p->has_threads)
        return fail(err, firefox_hint, "there are no \"threads\"");
    p->process = process_of(p)->parent;
    return true;
}

bool firefox_parse(struct input *in, struct firefox_document *document, struct error *err)
{
    struct json_rule rules[JSON_MOST_RULES];
    struct json_grammar grammar = {rules, list_rules(rules), firefox_hint, begin, end, take};
    struct parser p = {document};
    bool ok = json_read(in, &grammar, &p, err);
    free(p.cells.items);
    free(p.row_ends.items);
    buffer_free(&p.scratch);
    return ok;
}
