/* CSV and TSV: a header, then the rows of the first section. Both quote as RFC 4180 does. */
#include "cli/render/render.h"

/* A spreadsheet would run the text as a formula, or else would drop its first character. */
static bool needs_guard(struct span text)
{
    return text.size && text.data[0] && strchr("=+-@\t\r'", text.data[0]);
}

void render_add_field(struct buffer *out, struct span text, char separator, bool is_raw)
{
    bool is_quoted = text.size && (is_blank(text.data[0]) || is_blank(text.data[text.size - 1]));
    /* A semicolon is the separator in many countries' spreadsheets, where it would start another cell. */
    for (size_t i = 0; i < text.size && !is_quoted; i++)
        is_quoted = text.data[i] == separator || text.data[i] == '"' || text.data[i] == '\n' ||
                    text.data[i] == '\r' || (text.data[i] == ';' && separator == ',');
    buffer_add_text(out, is_quoted ? "\"" : "");
    buffer_add_text(out, !is_raw && needs_guard(text) ? "'" : "");
    for (struct span before; is_quoted && span_split(text, "\"", &before, &text);
         buffer_add_text(out, "\"\""))
        buffer_add(out, before);
    buffer_add(out, text);
    buffer_add_text(out, is_quoted ? "\"" : "");
}

/* A terminal would obey the control characters that a file just holds. */
static void add_text(struct buffer *out, struct span text, char separator,
                     const struct render_options *options)
{
    struct buffer harmless = {0};
    if (options->screen.is_terminal) {
        console_add_text(&harmless, text, true);
        text = buffer_span(&harmless);
    }
    render_add_field(out, text, separator, options->is_raw);
    out->failed |= harmless.failed;
    buffer_free(&harmless);
}

/* With no row, the header. */
static void add_line(struct buffer *out, const struct table *table, const struct value *row, char separator,
                     const struct render_options *options)
{
    bool is_first = true;
    for (size_t i = 0; i < table->columns.count; i++) {
        if (table->columns.items[i].flags & PEOPLE_ONLY)
            continue;
        struct value cell = row ? row[i] : value_text(table->columns.items[i].name);
        if (!is_first)
            buffer_add_char(out, separator);
        is_first = false;
        if (cell.type == VALUE_TEXT)
            add_text(out, value_as_span(cell), separator, options);
        for (size_t at = 0; cell.type == VALUE_BLOB && at < cell.size; at++)
            buffer_format(out, "%02x", (unsigned char)cell.text[at]);
        value_write_number(out, cell);
    }
    buffer_add_text(out, is_first ? "" : "\n");
}

static bool write_lines(struct table *table, char separator, const struct render_options *options, FILE *out,
                        struct error *err)
{
    struct buffer text = {0};
    const struct value *row = NULL;
    size_t at = 0;
    bool ok;
    do {
        add_line(&text, table, row, separator, options);
        ok = render_flush(&text, out, err);
    } while (ok && !ferror(out) && (row = table_next(table, &at, &ok, err)));
    buffer_free(&text);
    return ok;
}

static bool write_csv(struct table *table, const struct render_options *options, FILE *out, struct error *err)
{
    return write_lines(table, ',', options, out, err);
}

static bool write_tsv(struct table *table, const struct render_options *options, FILE *out, struct error *err)
{
    return write_lines(table, '\t', options, out, err);
}

const struct renderer csv_renderer = {"csv", false, write_csv};
const struct renderer tsv_renderer = {"tsv", false, write_tsv};
