#include "query/table/table.h"

#include "schema/script.h"

#include <stdio.h>

static struct value keep(struct table *table, struct value value)
{
    if (value.type < VALUE_TEXT || (value.text = arena_copy(&table->arena, value_as_span(value))))
        return value;
    table->failed = true;
    return value_null();
}

__attribute__((format(printf, 2, 0))) static const char *keep_format(struct table *table, const char *format,
                                                                     va_list args)
{
    const char *text = arena_vformat(&table->arena, format, args);
    table->failed |= !text;
    return text ? text : "";
}

void add_breaks_spelled_out(struct buffer *out, struct span text)
{
    for (struct span before; span_split(text, "\n", &before, &text); buffer_add_text(out, SHOWN_LINE_BREAK))
        buffer_add(out, before);
    buffer_add(out, text);
}

const char *table_one_line(struct table *table, const char *text)
{
    struct buffer line = {0};
    add_breaks_spelled_out(&line, span_of(text));
    text = table_text(table, "%s", buffer_text(&line));
    table->failed |= line.failed;
    buffer_free(&line);
    return text;
}

const char *table_text(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = keep_format(table, format, args);
    va_end(args);
    return text;
}

void table_set_title(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    table->title = table_one_line(table, keep_format(table, format, args));
    va_end(args);
}

void table_add_header(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!array_add(&table->headers, table_one_line(table, keep_format(table, format, args))))
        table->failed = true;
    va_end(args);
}

void table_add_note(struct table *table, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!array_add(&table->notes, table_one_line(table, keep_format(table, format, args))))
        table->failed = true;
    va_end(args);
}

void table_add_columns(struct table *table, const struct column *columns)
{
    for (; columns->name; columns++)
        table->failed |= !array_add(&table->columns, *columns);
}

void table_add_row(struct table *table, const struct value *row)
{
    table->failed |= !array_reserve(&table->cells, table->cells.count + table->columns.count);
    for (size_t i = 0; !table->failed && i < table->columns.count; i++)
        table->cells.items[table->cells.count + i] = keep(table, row[i]);
    table->cells.count += table->failed ? 0 : table->columns.count;
}

static struct table_fact *find_fact(const struct table *table, const char *key)
{
    for (size_t i = 0; i < table->facts.count; i++)
        if (strcmp(table->facts.items[i].key, key) == 0)
            return &table->facts.items[i];
    return NULL;
}

static void set_fact(struct table *table, struct table_fact fact)
{
    struct table_fact *known = find_fact(table, fact.key);
    fact.key = table_text(table, "%s", fact.key);
    fact.value = keep(table, fact.value);
    if (known)
        *known = fact;
    else if (!array_add(&table->facts, fact))
        table->failed = true;
}

void table_add_fact(struct table *table, const char *key, struct value value)
{
    set_fact(table, (struct table_fact){key, value});
}

void table_add_flag(struct table *table, const char *key, bool value)
{
    set_fact(table, (struct table_fact){key, value_integer(value), true});
}

struct value table_fact(const struct table *table, const char *key)
{
    const struct table_fact *fact = find_fact(table, key);
    return fact ? fact->value : value_null();
}

struct table *table_add_section(struct table *table, const char *key, const char *title, struct error *err)
{
    struct table *section = calloc(1, sizeof *section), *last = table;
    if (!section) {
        (void)fail_memory(err);
        return NULL;
    }
    while (last->next)
        last = last->next;
    *section = (struct table){.key = key, .unit = table->unit, .total = table->total};
    table_set_title(section, "%s", title);
    return last->next = section;
}

static bool match_columns(struct table *table, struct error *err)
{
    int count = sqlite3_column_count(table->pending);
    bool are_given = table->columns.count > 0;
    for (int i = 0; i < count; i++) {
        const char *name = sqlite3_column_name(table->pending, i);
        if (!name || (!are_given && !array_add(&table->columns,
                                               (struct column){table_text(table, "%s", name), COLUMN_ANY})))
            return fail_memory(err);
    }
    if (!(table->sources = arena_array(&table->arena, table->columns.count + 1, sizeof *table->sources)))
        return fail_memory(err);
    for (size_t i = 0; i < table->columns.count; i++) {
        int source = are_given ? count - 1 : (int)i;
        while (are_given && source >= 0 &&
               strcmp(sqlite3_column_name(table->pending, source), table->columns.items[i].name) != 0)
            source--;
        if (source < 0 && !(table->columns.items[i].flags & SET_LATER))
            return fail(err, OWN_FAULT_HINT, "a statement lacks the column '%s'",
                        table->columns.items[i].name);
        table->sources[i] = source;
    }
    return table_check(table, err);
}

/* The next pending row, which stands just past the last of the cells and owns no text. */
static struct value *fetch(struct table *table, bool *ok, struct error *err)
{
    if (!table->pending)
        return NULL;
    *ok = *ok &&
          (array_reserve(&table->cells, table->cells.count + table->columns.count + 1) || fail_memory(err));
    if (!sql_next(table->pending, ok, err)) {
        sqlite3_finalize(table->pending);
        table->pending = NULL;
        return NULL;
    }
    struct value *row = table->cells.items + table->cells.count;
    for (size_t i = 0; i < table->columns.count; i++)
        row[i] = table->sources[i] < 0 ? value_null() : sql_column(table->pending, table->sources[i]);
    return row;
}

static bool load(struct table *table, int64_t limit, struct error *err)
{
    bool ok = true;
    for (struct value *row; (int64_t)table_row_count(table) < limit && (row = fetch(table, &ok, err));) {
        for (size_t i = 0; i < table->columns.count; i++)
            row[i] = keep(table, row[i]);
        table->cells.count += table->columns.count;
        ok = table_check(table, err);
    }
    while (table->pending && sql_next(table->pending, &ok, err))
        table->omitted++;
    sqlite3_finalize(table->pending);
    table->pending = NULL;
    return ok;
}

bool table_load(struct table *table, struct error *err)
{
    return load(table, ALL_ROWS, err);
}

bool table_take(struct table *table, sqlite3_stmt *statement, struct error *err)
{
    table->pending = statement;
    return statement && match_columns(table, err);
}

/* The statement may have further columns, so the script picks the table's. */
static void note_query(const struct table *table, const struct param *params, int64_t limit,
                       struct buffer *script)
{
    const char *separator = "SELECT ";
    for (size_t i = 0; i < table->columns.count; i++) {
        if (table->columns.items[i].flags & PEOPLE_ONLY)
            continue;
        buffer_format(script, "%s%s\"%s\"", separator, table->sources[i] < 0 ? "NULL AS " : "",
                      table->columns.items[i].name);
        separator = ", ";
    }
    buffer_add_text(script, " FROM (\n");
    script_add_text(script, table->pending, params);
    buffer_format(script, limit == ALL_ROWS ? "\n);\n\n" : "\n) LIMIT %lld;\n\n", (long long)limit);
}

static bool start(struct table *table, struct query *q, const char *sql, const struct param *params,
                  int64_t limit, struct error *err)
{
    bool ok = table_take(table, sql_prepare(q->db, sql, params ? params : PARAMS({0}), err), err);
    if (ok && q->script)
        note_query(table, params, limit, q->script);
    return ok;
}

bool table_stream(struct table *table, struct query *q, const char *sql, const struct param *params,
                  struct error *err)
{
    return start(table, q, sql, params, ALL_ROWS, err);
}

bool table_fill(struct table *table, struct query *q, const char *sql, const struct param *params,
                int64_t limit, struct error *err)
{
    return start(table, q, sql, params, limit, err) && load(table, limit, err);
}

const struct value *table_next(struct table *table, size_t *at, bool *ok, struct error *err)
{
    return *at < table_row_count(table) ? table_row(table, (*at)++) : fetch(table, ok, err);
}

struct column *table_column(const struct table *table, const char *name)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (strcmp(table->columns.items[i].name, name) == 0)
            return &table->columns.items[i];
    return NULL;
}

struct value table_cell_if_any(const struct table *table, const struct value *row, const char *name)
{
    const struct column *column = table_column(table, name);
    return column ? row[column - table->columns.items] : value_null();
}

/* Its callers have no error to fill, so the table keeps the name, although they only read it. */
static const struct column *needed_column(const struct table *table, const char *name)
{
    const struct column *column = table_column(table, name);
    if (!column)
        snprintf((char *)table->mistyped, sizeof table->mistyped, "%s", name);
    return column;
}

struct value table_cell(const struct table *table, const struct value *row, const char *name)
{
    const struct column *column = needed_column(table, name);
    return column ? row[column - table->columns.items] : value_null();
}

bool table_check(const struct table *table, struct error *err)
{
    for (; table; table = table->next) {
        if (table->failed)
            return fail_memory(err);
        if (table->mistyped[0])
            return fail(err, OWN_FAULT_HINT, "a report lacks the column '%s'", table->mistyped);
    }
    return true;
}

void table_free(struct table *table)
{
    struct table first = *table;
    *table = (struct table){0};
    for (struct table *section = &first, *next; section; section = next) {
        next = section->next;
        sqlite3_finalize(section->pending);
        free(section->columns.items);
        free(section->cells.items);
        free(section->facts.items);
        free(section->headers.items);
        free(section->notes.items);
        arena_free(&section->arena);
        if (section != &first)
            free(section);
    }
}

void table_set(const struct table *table, struct value *row, const char *name, struct value value)
{
    const struct column *column = needed_column(table, name);
    if (column)
        row[column - table->columns.items] = value;
}
