#include "ingest/formats/firefox/stacks.h"

static double cell(const struct firefox_stacks *s, enum firefox_table table, enum firefox_column column,
                   size_t row)
{
    return firefox_cell(s->tables[table], column, row);
}

static bool has_column(const struct firefox_stacks *s, enum firefox_table table, enum firefox_column column)
{
    return s->tables[table] && s->tables[table]->columns[column].is_present;
}

/* A link that may be left out is then null or -1. */
static bool has_link(const struct firefox_stacks *s, enum firefox_table table, enum firefox_column column,
                     size_t row)
{
    double link = cell(s, table, column, row);
    return !isnan(link) && link != -1;
}

static bool follow(const struct firefox_stacks *s, enum firefox_table table, enum firefox_column column,
                   size_t row, size_t limit, size_t *target, struct error *err)
{
    return firefox_link(s->tables[table], table, column, row, limit, target, err);
}

static bool string_in(const struct firefox_stacks *s, enum firefox_table table, enum firefox_column column,
                      size_t row, struct span *text, struct error *err)
{
    size_t index;
    if (!follow(s, table, column, row, s->strings->count, &index, err))
        return false;
    *text = interner_get(&s->document->texts, s->strings->items[index]);
    return true;
}

/* The name of the source or resource that a function links to, if it does. */
static bool linked_name(const struct firefox_stacks *s, size_t function, enum firefox_column link,
                        enum firefox_table table, enum firefox_column name, struct span *text,
                        struct error *err)
{
    size_t row, count = s->tables[table] ? s->tables[table]->columns[name].count : 0;
    return !has_link(s, FIREFOX_FUNCTIONS, link, function) ||
           (follow(s, FIREFOX_FUNCTIONS, link, function, count, &row, err) &&
            (!has_link(s, table, name, row) || string_in(s, table, name, row, text, err)));
}

static uint32_t line_of(double cell)
{
    return cell >= 1 && cell <= UINT32_MAX ? (uint32_t)cell : 0;
}

static bool describe_processed(const struct firefox_stacks *s, size_t frame, struct function_spec *spec,
                               struct error *err)
{
    size_t row, library;
    if (!follow(s, FIREFOX_FRAMES, COLUMN_FUNCTION, frame, s->counts[FIREFOX_FUNCTIONS], &row, err) ||
        !string_in(s, FIREFOX_FUNCTIONS, COLUMN_NAME, row, &spec->name, err) ||
        (has_link(s, FIREFOX_FUNCTIONS, COLUMN_FILE_NAME, row) &&
         !string_in(s, FIREFOX_FUNCTIONS, COLUMN_FILE_NAME, row, &spec->file, err)) ||
        !linked_name(s, row, COLUMN_SOURCE, FIREFOX_SOURCES, COLUMN_SOURCE_NAME, &spec->file, err) ||
        !linked_name(s, row, COLUMN_RESOURCE, FIREFOX_RESOURCES, COLUMN_NAME, &spec->module, err))
        return false;
    spec->line = line_of(cell(s, FIREFOX_FUNCTIONS, COLUMN_FIRST_LINE, row));
    if (spec->module.size || !has_link(s, FIREFOX_FRAMES, COLUMN_LIBRARY, frame))
        return true;
    if (!follow(s, FIREFOX_FRAMES, COLUMN_LIBRARY, frame, s->process->libraries.count, &library, err))
        return false;
    spec->module = interner_get(&s->document->texts, s->process->libraries.items[library].name);
    return true;
}

int firefox_compare_libraries(const void *left, const void *right)
{
    const struct firefox_library *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

static int compare_address(const void *key, const void *item)
{
    const struct firefox_library *library = item;
    double address = *(const double *)key;
    return address < library->start ? -1 : address >= library->end;
}

/* The address ends in a NUL. */
static struct span library_at(const struct firefox_stacks *s, struct span address)
{
    double number = (double)strtoull(address.data, NULL, 16);
    size_t count = s->process->libraries.count;
    const struct firefox_library *library =
        count ? bsearch(&number, s->process->libraries.items, count, sizeof *library, compare_address) : NULL;
    return interner_get(&s->document->texts, library ? library->name : 0);
}

static bool describe_gecko(struct firefox_stacks *s, size_t frame, struct function_spec *spec,
                           struct error *err)
{
    enum { FIRST_WITHOUT_ENTRY_PREFIX = 14 };
    struct span location;
    if (!string_in(s, FIREFOX_FRAMES, COLUMN_LOCATION, frame, &location, err))
        return false;
    if (value_as_real(s->document->gecko_version) < FIRST_WITHOUT_ENTRY_PREFIX)
        span_skip(&location, "AutoEntryScript ");
    *spec = span_starts(location, "0x") ? (struct function_spec){location, .module = library_at(s, location)}
                                        : firefox_location(location, &s->scratch);
    return !s->scratch.failed || fail_memory(err);
}

static bool is_gecko(const struct firefox_stacks *s)
{
    return has_column(s, FIREFOX_FRAMES, COLUMN_LOCATION);
}

static bool find_frame(struct firefox_stacks *s, size_t row, struct frame *frame, struct error *err)
{
    uint32_t *function = &s->functions.items[row];
    if (!*function) {
        struct function_spec spec = {0};
        if (!(is_gecko(s) ? describe_gecko(s, row, &spec, err) : describe_processed(s, row, &spec, err)))
            return false;
        if (span_starts(spec.name, "0x"))
            builder_warn(s->out, "frames named only by an address (profiler.firefox.com can add the names)");
        *function = builder_function(s->out, spec);
    }
    *frame = (struct frame){*function, line_of(cell(s, FIREFOX_FRAMES, COLUMN_LINE, row))};
    return true;
}

/* The parent's row plus 1, or 0 for a root. Parents come before their children, so there is no circle. */
static bool find_parent(const struct firefox_stacks *s, size_t row, uint32_t *parent, struct error *err)
{
    size_t link;
    *parent = 0;
    if (has_column(s, FIREFOX_STACKS, COLUMN_PREFIX_OFFSET)) {
        if (!follow(s, FIREFOX_STACKS, COLUMN_PREFIX_OFFSET, row, row + 1, &link, err))
            return false;
        *parent = link ? (uint32_t)(row - link + 1) : 0;
    } else if (!has_column(s, FIREFOX_STACKS, COLUMN_PREFIX)) {
        return fail(err, firefox_hint, "stackTable has neither \"prefix\" nor \"prefixOffset\"");
    } else if (!isnan(cell(s, FIREFOX_STACKS, COLUMN_PREFIX, row))) {
        if (!follow(s, FIREFOX_STACKS, COLUMN_PREFIX, row, row, &link, err))
            return false;
        *parent = (uint32_t)link + 1;
    }
    return true;
}

/* The stack's own category, else its frame's, else its caller's. */
static uint32_t find_category(const struct firefox_stacks *s, size_t row, size_t frame, uint32_t parent)
{
    double category = cell(s, FIREFOX_STACKS, COLUMN_CATEGORY, row);
    if (isnan(category))
        category = cell(s, FIREFOX_FRAMES, COLUMN_CATEGORY, frame);
    return category >= 0 && category < (double)s->process->categories.count
               ? s->process->categories.items[(size_t)category]
               : s->categories.items[parent];
}

static bool count_rows(struct firefox_stacks *s, enum firefox_table table, enum firefox_column column,
                       struct error *err)
{
    bool ok = firefox_count_rows(s->tables[table], table, column, &s->counts[table], err);
    s->counts_so_far[table] += s->counts[table];
    return ok;
}

static bool fill(struct firefox_stacks *s, struct error *err)
{
    if (!count_rows(s, FIREFOX_STACKS, COLUMN_FRAME, err) ||
        !count_rows(s, FIREFOX_FRAMES, is_gecko(s) ? COLUMN_LOCATION : COLUMN_FUNCTION, err) ||
        !count_rows(s, FIREFOX_FUNCTIONS, COLUMN_NAME, err))
        return false;
    size_t count = s->counts[FIREFOX_STACKS];
    s->table.rows.count = s->categories.count = s->functions.count = 0;
    if (!array_extend(&s->table.rows, count + 1) || !array_extend(&s->categories, count + 1) ||
        !array_extend(&s->functions, s->counts[FIREFOX_FRAMES]))
        return fail_memory(err);
    for (size_t row = 0, frame; row < count; row++) {
        struct stack_row *made = &s->table.rows.items[row + 1];
        if (!follow(s, FIREFOX_STACKS, COLUMN_FRAME, row, s->counts[FIREFOX_FRAMES], &frame, err) ||
            !find_frame(s, frame, &made->frame, err) || !find_parent(s, row, &made->parent, err))
            return false;
        s->categories.items[row + 1] = find_category(s, row, frame, made->parent);
    }
    return true;
}

bool firefox_stacks_load(struct firefox_stacks *s, const struct firefox_thread *thread, struct error *err)
{
    const struct firefox_thread *shared = &s->document->shared;
    const struct firefox_process *process = &s->document->processes.items[thread->process];
    const struct firefox_strings *strings = thread->strings.is_present ? &thread->strings : &shared->strings;
    bool is_same = s->process == process && s->strings == strings;
    s->process = process;
    s->strings = strings;
    for (int which = FIREFOX_STACKS; which < FIREFOX_TABLES; which++) {
        const struct firefox_columns *table =
            thread->tables[which] ? thread->tables[which] : shared->tables[which];
        is_same &= s->tables[which] == table;
        s->tables[which] = table;
    }
    return is_same || fill(s, err);
}

void firefox_stacks_free(struct firefox_stacks *s)
{
    stack_table_free(&s->table);
    free(s->categories.items);
    free(s->functions.items);
    buffer_free(&s->scratch);
}
