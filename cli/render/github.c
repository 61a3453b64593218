/* GitHub Actions' workflow commands, which become annotations. Every line is one, so no text can pass for
 * another. */
#include "cli/render/gate.h"

struct page {
    struct buffer text, raw, harmless;
};

/* Empties `raw`. */
static void add_escaped(struct page *page, bool is_property)
{
    page->harmless.size = 0;
    console_add_text(&page->harmless, buffer_span(&page->raw), true);
    page->raw.size = 0;
    for (const char *c = buffer_text(&page->harmless); *c; c++)
        if (strchr(is_property ? "%\n:," : "%\n", *c))
            buffer_format(&page->text, "%%%02X", (unsigned)*c);
        else
            buffer_add_char(&page->text, *c);
}

static void add_row(struct page *page, const struct table *table, const struct value *row)
{
    struct value path = table_cell_if_any(table, row, "path"), line = table_cell_if_any(table, row, "line");
    buffer_format(&page->text, "::%s %s", gate_fails(table, row) ? "error" : "warning",
                  path.type ? "file=" : "");
    buffer_add(&page->raw, value_as_span(path));
    add_escaped(page, true);
    if (path.type && line.type)
        buffer_format(&page->text, ",line=%lld", (long long)line.integer);
    buffer_add_text(&page->text, path.type ? ",title=" : "title=");
    gate_add_series(&page->raw, table, row);
    add_escaped(page, true);
    buffer_add_text(&page->text, "::");
    gate_add_words(&page->raw, table, row, true);
    add_escaped(page, false);
    buffer_add_char(&page->text, '\n');
}

static bool write_github(struct table *table, const struct render_options *options, FILE *out,
                         struct error *err)
{
    (void)options;
    struct page page = {0};
    for (size_t i = 0; i < table_row_count(table); i++)
        if (gate_is_regression(table, table_row(table, i)))
            add_row(&page, table, table_row(table, i));
    for (size_t i = 0; i < table_row_count(table->next); i++)
        if (table_cell(table->next, table_row(table->next, i), "sentence").type)
            add_row(&page, table->next, table_row(table->next, i));
    buffer_add_text(&page.text, "::notice title=profdb check::");
    buffer_add_text(&page.raw, table->title);
    for (size_t i = 0; i < table->headers.count; i++)
        buffer_format(&page.raw, "\n%s", table->headers.items[i]);
    add_escaped(&page, false);
    buffer_add_char(&page.text, '\n');
    page.text.failed |= page.raw.failed || page.harmless.failed;
    bool ok = render_flush(&page.text, out, err);
    buffer_free(&page.text);
    buffer_free(&page.raw);
    buffer_free(&page.harmless);
    return ok;
}

const struct renderer github_renderer = {"github", false, write_github};
