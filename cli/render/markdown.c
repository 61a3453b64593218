/* Markdown with tables, as GitHub and GitLab read it: ready to paste as a comment. */
#include "cli/render/cell.h"
#include "cli/render/render.h"
#include "cli/render/width.h"

#include <ctype.h>

enum { NAME_CAP = 120 };

#define NO_BREAK_SPACE "\xc2\xa0"

struct page {
    struct view view;
    bool is_started;
    struct buffer text, raw, harmless;
};

static bool is_alphanumeric(struct span text, size_t at)
{
    return at < text.size && isalnum((unsigned char)text.data[at]);
}

static void add_escaped(struct buffer *out, struct span text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        bool is_inside_word = c == '_' && is_alphanumeric(text, i - 1) && is_alphanumeric(text, i + 1);
        if (c == '<' || c == '>' || c == '&')
            buffer_add_text(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
        else if (strchr("\\`*_[]|~$#", c) && !is_inside_word)
            buffer_format(out, "\\%c", c);
        else
            buffer_add_char(out, c);
    }
}

static void add_code(struct buffer *out, struct span text, bool is_in_table)
{
    /* Parsers disagree on whether a bar after two backslashes ends a cell. */
    if (!text.size || (is_in_table && span_contains(text, "\\|"))) {
        add_escaped(out, text);
        return;
    }
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    for (size_t i = 0; i <= longest; i++)
        buffer_add_char(out, '`');
    buffer_add_text(out, longest ? " " : "");
    for (struct span before; is_in_table && span_split(text, "|", &before, &text);
         buffer_add_text(out, "\\|"))
        buffer_add(out, before);
    buffer_add(out, text);
    buffer_add_text(out, longest ? " " : "");
    for (size_t i = 0; i <= longest; i++)
        buffer_add_char(out, '`');
}

/* A forge turns these into a mention, a reference or a link even when they are escaped, but not in code. */
static bool would_link(struct span word)
{
    for (size_t i = 0; i + 1 < word.size; i++)
        if (word.data[i] == '@' ||
            ((word.data[i] == '#' || word.data[i] == '!') && is_digit(word.data[i + 1])))
            return true;
    return span_contains(word, "://") || span_contains(word, "www.");
}

static void add_prose(struct buffer *out, struct span text, bool is_in_table)
{
    const char *separator = "";
    for (struct span word; span_next_word(&text, &word); separator = " ") {
        buffer_add_text(out, separator);
        if (would_link(word))
            add_code(out, word, is_in_table);
        else
            add_escaped(out, word);
    }
}

static struct span harmless(struct page *page, struct span text, bool keeps_lines)
{
    page->harmless.size = 0;
    console_add_text(&page->harmless, text, keeps_lines);
    return span_of(buffer_text(&page->harmless));
}

static void start_block(struct page *page)
{
    buffer_add_text(&page->text, page->is_started ? "\n" : "");
    page->is_started = true;
}

/* Escapes what would make the line a list's item or a rule, and gives the rest. */
static struct span add_line_start(struct buffer *out, struct span line)
{
    size_t digits = 0;
    while (digits < line.size && is_digit(line.data[digits]))
        digits++;
    if (digits == line.size || !strchr(digits ? ".)" : "-+=", line.data[digits]) ||
        is_alphanumeric(line, digits + 1))
        return line;
    buffer_add(out, span_head(line, digits));
    buffer_add_char(out, '\\');
    buffer_add_char(out, line.data[digits]);
    buffer_add_text(out, span_starts(span_tail(line, digits + 1), " ") ? " " : "");
    return span_tail(line, digits + 1);
}

/* A line that starts with a blank is a command to copy. */
static void add_paragraphs(struct page *page, const char *text)
{
    struct span rest = harmless(page, span_of(text), true);
    for (struct span line; span_next(&rest, '\n', &line);) {
        if (!span_trim(line).size)
            continue;
        start_block(page);
        if (span_starts(line, " "))
            add_code(&page->text, span_trim(line), false);
        else
            add_prose(&page->text, add_line_start(&page->text, line), false);
        buffer_add_char(&page->text, '\n');
    }
}

static void add_cell(struct page *page, const struct shown_column *shown, size_t row, bool is_in_table)
{
    enum column_type type = shown->column->type;
    bool is_name = type == COLUMN_FUNCTION || type == COLUMN_FILE;
    page->raw.size = 0;
    cell_add_text(&page->raw, &page->view, shown, row);
    struct span text = harmless(page, buffer_span(&page->raw), false);
    if (!is_name && type != COLUMN_PATH && !shown->is_tree) {
        bool is_alarm = type == COLUMN_VERDICT && cell_tone(&page->view, shown, row) == TONE_BAD;
        buffer_add_text(&page->text, is_alarm ? "**" : "");
        add_prose(&page->text, text, true);
        buffer_add_text(&page->text, is_alarm ? "**" : "");
        return;
    }
    page->raw.size = 0;
    if (shown->is_tree)
        view_add_guides(&page->raw, &page->view, row, MOST_GUIDE_LEVELS / 2, NO_BREAK_SPACE);
    width_add_shortened(&page->raw, text, is_name ? NAME_CAP : SIZE_MAX, type == COLUMN_FILE);
    add_code(&page->text, buffer_span(&page->raw), is_in_table);
}

static bool flush(struct page *page, FILE *out, struct error *err)
{
    page->text.failed |= page->raw.failed || page->harmless.failed;
    return render_flush(&page->text, out, err);
}

static bool write_rows(struct page *page, FILE *out, struct error *err)
{
    const struct shown_column *columns = page->view.columns.items;
    size_t count = page->view.columns.count;
    start_block(page);
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(&page->text, i ? " | " : "| ");
        add_prose(&page->text, harmless(page, span_of(columns[i].title), false), true);
    }
    buffer_add_text(&page->text, " |\n|");
    for (size_t i = 0; i < count; i++)
        buffer_add_text(&page->text, columns[i].is_number ? "---:|" : "---|");
    buffer_add_char(&page->text, '\n');
    bool ok = true;
    for (size_t row = 0; ok && !ferror(out) && row < table_row_count(page->view.table); row++) {
        for (size_t i = 0; i < count; i++) {
            buffer_add_text(&page->text, i ? " | " : "| ");
            add_cell(page, &columns[i], row, true);
        }
        buffer_add_text(&page->text, " |\n");
        ok = flush(page, out, err);
    }
    return ok;
}

/* A table has no room for them, so each row's stand after it, under the row's function. */
static void add_below(struct page *page, size_t row)
{
    struct buffer lines = {0};
    view_add_below(&lines, &page->view, row);
    for (size_t i = 0; lines.size && i < page->view.columns.count; i++) {
        if (page->view.columns.items[i].column->type != COLUMN_FUNCTION)
            continue;
        start_block(page);
        add_cell(page, &page->view.columns.items[i], row, false);
        buffer_add_text(&page->text, "\n\n");
    }
    for (struct span rest = buffer_span(&lines), line; span_next(&rest, '\n', &line);) {
        buffer_add_text(&page->text, "- ");
        line = harmless(page, line, false);
        if (span_starts(line, " "))
            add_code(&page->text, span_trim(line), false);
        else
            add_prose(&page->text, add_line_start(&page->text, line), false);
        buffer_add_char(&page->text, '\n');
    }
    page->text.failed |= lines.failed;
    buffer_free(&lines);
}

static bool write_section(struct page *page, const char *heading, FILE *out, struct error *err)
{
    const struct table *table = page->view.table;
    if (span_of(table->title).size) {
        start_block(page);
        buffer_add_text(&page->text, heading);
        add_prose(&page->text, harmless(page, span_of(table->title), false), false);
        buffer_add_char(&page->text, '\n');
    }
    for (size_t i = 0; i < table->headers.count; i++)
        add_paragraphs(page, table->headers.items[i]);
    if (page->view.columns.count && !write_rows(page, out, err))
        return false;
    for (size_t row = 0; row < table_row_count(table); row++)
        add_below(page, row);
    if (table->omitted)
        add_paragraphs(page, render_omitted(table).text);
    add_paragraphs(page, view_legend(&page->view));
    for (size_t i = 0; i < table->notes.count; i++)
        add_paragraphs(page, table->notes.items[i]);
    return flush(page, out, err);
}

static bool write_markdown(struct table *table, const struct render_options *options, FILE *out,
                           struct error *err)
{
    (void)options;
    struct page page = {0};
    bool ok = true;
    for (struct table *section = table; ok && section; section = section->next) {
        ok = view_open(&page.view, section, false, err) &&
             write_section(&page, section == table ? "### " : "#### ", out, err);
        view_free(&page.view);
    }
    buffer_free(&page.text);
    buffer_free(&page.raw);
    buffer_free(&page.harmless);
    return ok;
}

const struct renderer markdown_renderer = {"markdown", true, write_markdown};
