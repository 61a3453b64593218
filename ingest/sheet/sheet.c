#include "ingest/sheet/sheet.h"

#include "ingest/sheet/cells.h"
#include "schema/support/interner.h"
#include "schema/support/limits.h"

#include <csv.h>
#include <errno.h>

#define QUOTING "put a cell that holds the separator or a quote between quotes, and double the quotes inside"
#define HEADLESS "none of the first rows is a header with known columns"

enum { PEEKED_BYTES = 64 << 10, PEEKED_ROWS = 50 };

/* libcsv is fed a line at a time, so that each row knows its line. */
struct splitter {
    struct sheet *sheet;
    struct csv_parser parser;
    struct sheet_row row;
    size_t cells_seen; /* in this row; `row.count` leaves out empty ones at its end */
    bool is_in_row, is_out_of_memory;
};

static struct span unguarded(struct span cell)
{
    bool is_guarded =
        cell.size > 1 && cell.data[0] == '\'' && cell.data[1] && strchr("=+-@\t\r'", cell.data[1]);
    return span_tail(cell, is_guarded);
}

static void on_cell(void *bytes, size_t size, void *context)
{
    struct splitter *s = context;
    struct span cell = unguarded((struct span){bytes, size});
    cell = cell_trim(cell).size ? (struct span){arena_copy(&s->sheet->arena, cell), cell.size} : span_of("");
    s->is_out_of_memory |= !cell.data || !array_add(&s->sheet->cells, cell);
    s->cells_seen++;
    if (cell.size)
        s->row.count = s->cells_seen;
}

static void on_row(int ending, void *context)
{
    struct splitter *s = context;
    (void)ending;
    if (s->is_out_of_memory)
        return;
    s->sheet->cells.count = s->row.first + s->row.count;
    s->is_out_of_memory = s->row.count && !array_add(&s->sheet->rows, s->row);
    s->row = (struct sheet_row){s->row.line, s->sheet->cells.count};
    s->cells_seen = 0;
    s->is_in_row = false;
}

static void start_splitter(struct splitter *s, struct sheet *sheet, char separator)
{
    *s = (struct splitter){sheet};
    sheet->separator = separator;
    csv_init(&s->parser, 0);
    csv_set_delim(&s->parser, (unsigned char)separator);
    csv_set_blk_size(&s->parser, PEEKED_BYTES);
}

/* A stray quote within a line is part of the text. Once a quoted cell spans lines the rules are strict, or
 * one unclosed quote would swallow the rows up to the next. */
static bool split_line(struct splitter *s, struct span line, int64_t number, struct error *err)
{
    csv_set_opts(&s->parser, s->is_in_row ? CSV_STRICT | CSV_REPALL_NL : CSV_REPALL_NL);
    s->row.line = s->is_in_row ? s->row.line : number;
    bool ok = csv_parse(&s->parser, line.data, line.size, on_cell, on_row, s) == line.size;
    s->is_in_row = true;
    ok = ok && csv_parse(&s->parser, "\n", 1, on_cell, on_row, s) == 1;
    if (s->is_out_of_memory || (!ok && csv_error(&s->parser) != CSV_EPARSE))
        return fail_memory(err);
    return (ok && csv_get_buffer_size(&s->parser) <= LIMIT_LINE_BYTES + PEEKED_BYTES) ||
           fail_at(err, ((struct where){s->sheet->file, s->row.line, -1}), QUOTING, "a quote is not closed");
}

static bool make_key(struct arena *arena, struct span title, struct span *out)
{
    char *key = arena_copy(arena, title);
    size_t size = 0;
    for (struct span rest = title; key && rest.size;) {
        char c = rest.data[0];
        bool is_gap =
            span_skip(&rest, "\xc2\xa0") || (rest = span_tail(rest, 1), is_blank(c) || c == '-' || c == '_');
        if (!is_gap)
            key[size++] = (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
        else if (size && key[size - 1] != '_')
            key[size++] = '_';
    }
    if (key)
        key[size] = 0;
    *out = (struct span){key, size};
    return key != NULL;
}

/* Most titles that a bid sees are no titles at all, and their first letter shows it. */
static bool is_known(struct sheet *sheet, struct span title, const struct sheet_kind *kind)
{
    struct span key = {0};
    for (const char *const *name = kind->known; title.size && *name; name++) {
        bool may_be = (title.data[0] | 0x20) == **name || title.data[0] == '-' || title.data[0] == '_';
        if (may_be && (key.data || make_key(&sheet->arena, title, &key)) && span_is(key, *name))
            return true;
    }
    return false;
}

/* 0 if the row is no header. A row with more known keys wins, then a wider one. */
static size_t header_score(struct sheet *sheet, size_t row, const struct sheet_kind *kind)
{
    size_t known = 0, filled = 0, count = sheet->rows.items[row].count;
    for (size_t column = 0; count >= kind->least_columns && column < count; column++)
        known += is_known(sheet, cell_trim(sheet_cell(sheet, row, column)), kind);
    for (size_t column = 0; known && column < count; column++) {
        struct span title = cell_trim(sheet_cell(sheet, row, column));
        if (cell_decimals(title))
            return 0;
        filled += title.size > 0;
    }
    return known && filled >= kind->least_columns ? known * PEEKED_BYTES + filled : 0;
}

/* Makes columns of a row, and drops it and those above it. */
static bool take_header(struct sheet *sheet, size_t row)
{
    sheet->title_rows = row;
    sheet->header_line = sheet->rows.items[row].line;
    for (size_t i = 0; i < sheet->rows.items[row].count; i++) {
        struct sheet_column column = {cell_trim(sheet_cell(sheet, row, i))};
        if (!make_key(&sheet->arena, column.title, &column.key) || !array_add(&sheet->columns, column))
            return false;
    }
    sheet->rows.count -= row + 1;
    memmove(sheet->rows.items, sheet->rows.items + row + 1, sheet->rows.count * sizeof *sheet->rows.items);
    return true;
}

/* Gives the score of the best header with this separator, which becomes the sheet's. */
static size_t peek_with(struct sheet *sheet, struct span head, char separator, const struct sheet_kind *kind)
{
    struct splitter s;
    struct error unused;
    size_t best_score = 0, best_row = 0;
    start_splitter(&s, sheet, separator);
    int64_t number = 1;
    for (struct span line; sheet->rows.count < PEEKED_ROWS && span_next_line(&head, &line); number++)
        if (!split_line(&s, line, number, &unused))
            break;
    csv_free(&s.parser);
    for (size_t row = 0; row < sheet->rows.count && !s.is_out_of_memory; row++) {
        size_t score = header_score(sheet, row, kind);
        if (score > best_score) {
            best_score = score;
            best_row = row;
        }
    }
    return best_score && take_header(sheet, best_row) ? best_score : 0;
}

bool sheet_peek(struct sheet *sheet, struct span head, const struct sheet_kind *kind)
{
    size_t best_score = 0;
    if (head.size > PEEKED_BYTES) {
        struct span cut_line;
        head.size = PEEKED_BYTES;
        span_split_last(head, "\n", &head, &cut_line);
    }
    if (!head.size || memchr(head.data, 0, head.size))
        return false;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        if (kind->least_columns > 1 && !memchr(head.data, *separator, head.size))
            continue;
        struct sheet tried = {0};
        size_t score = peek_with(&tried, head, *separator, kind);
        if (score > best_score) {
            struct sheet worse = *sheet;
            *sheet = tried;
            tried = worse;
            best_score = score;
        }
        sheet_free(&tried);
    }
    return best_score > 0;
}

static bool check_titles(const struct sheet *sheet, struct error *err)
{
    struct interner titles = {0};
    bool ok = sheet->columns.count <= LIMIT_CSV_COLUMNS ||
              fail_at(err, sheet_header_place(sheet), "remove those that are not needed",
                      "the number of columns is above the limit of %d", LIMIT_CSV_COLUMNS);
    for (size_t i = 0; ok && i < sheet->columns.count; i++) {
        const struct sheet_column *column = &sheet->columns.items[i];
        if (column->key.size && interner_find(&titles, column->key))
            ok = fail_at(err, sheet_header_place(sheet), "rename or remove one of them",
                         "two columns are called '%.*s'", SPAN_SHOWN(column->title));
        else
            ok = interner_add(&titles, column->key) || fail_memory(err);
    }
    interner_free(&titles);
    return ok;
}

static bool repeats_header(const struct sheet *sheet, size_t row)
{
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (!span_equal(cell_trim(sheet_cell(sheet, row, i)), sheet->columns.items[i].title))
            return false;
    return true;
}

static bool check_rows(struct sheet *sheet, struct error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct sheet_row row = sheet->rows.items[i];
        if (row.count > sheet->columns.count)
            return fail_at(err, ((struct where){sheet->file, row.line, -1}),
                           "give each column a title, and put a cell that holds the separator between quotes",
                           "the row has %zu cells, but the header has %zu", row.count, sheet->columns.count);
        if (!repeats_header(sheet, i))
            sheet->rows.items[kept++] = row;
    }
    sheet->rows.count = kept;
    return true;
}

static bool split_all(struct splitter *s, struct input *in, struct error *err)
{
    int64_t bytes = 0;
    for (struct span line; input_line(in, &line);) {
        if ((bytes += (int64_t)line.size + 1) > LIMIT_LOADED_BYTES)
            return fail_at(err, input_where(in), "split the file", "its size is above the limit of %d MiB",
                           (int)(LIMIT_LOADED_BYTES >> 20));
        if (!split_line(s, line, input_where(in).line, err))
            return false;
    }
    return !input_failed(in, err) &&
           (!s->is_in_row || fail_at(err, ((struct where){s->sheet->file, s->row.line, -1}), QUOTING,
                                     "a quote is not closed"));
}

static bool fail_headless(struct input *in, const struct sheet_kind *kind, struct error *err)
{
    struct span head = input_head(in);
    if (span_starts(head, "PK\3\4") || span_starts(head, "\xd0\xcf\x11\xe0"))
        return fail_at(err, input_where(in), "save it as CSV", "this is a workbook or an archive, not CSV");
    if (head.size && memchr(head.data, 0, head.size))
        return fail_at(err, input_where(in),
                       "save it as UTF-8 text, or name its encoding, as in --encoding UTF-16LE",
                       "this is not text: it has a NUL byte");
    return fail_at(err, input_where(in), kind->hint, HEADLESS);
}

bool sheet_read(struct sheet *sheet, struct input *in, const struct sheet_kind *kind, struct error *err)
{
    struct sheet start = {0};
    struct splitter s;
    errno = 0;
    if (!sheet_peek(&start, input_head(in), kind))
        return errno == ENOMEM ? fail_memory(err) : fail_headless(in, kind, err);
    sheet->file = input_where(in).file;
    start_splitter(&s, sheet, start.separator);
    size_t header = start.title_rows;
    sheet_free(&start);
    bool ok = split_all(&s, in, err);
    csv_free(&s.parser);
    if (!ok)
        return false;
    /* A header that was longer than the peek may be none after all. */
    errno = 0;
    if (header >= sheet->rows.count || !header_score(sheet, header, kind))
        return errno == ENOMEM ? fail_memory(err)
                               : fail_at(err, where_file(sheet->file), kind->hint, HEADLESS);
    return (take_header(sheet, header) || fail_memory(err)) && check_titles(sheet, err) &&
           check_rows(sheet, err);
}

void sheet_free(struct sheet *sheet)
{
    free(sheet->columns.items);
    free(sheet->rows.items);
    free(sheet->cells.items);
    arena_free(&sheet->arena);
    *sheet = (struct sheet){0};
}

size_t sheet_find(const struct sheet *sheet, const char *const *keys)
{
    for (; *keys; keys++)
        for (size_t i = 0; i < sheet->columns.count; i++)
            if (span_is(sheet->columns.items[i].key, *keys))
                return i;
    return NO_COLUMN;
}

bool sheet_locate(const struct sheet *sheet, size_t row, size_t column, struct error *err)
{
    error_set(err, (struct where){sheet->file, sheet->rows.items[row].line, -1}, err->hint,
              "column '%.*s': %s", SPAN_SHOWN(sheet->columns.items[column].title), err->message);
    return false;
}
