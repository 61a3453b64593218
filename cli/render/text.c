/* Text: aligned columns that fit the terminal. */
#include "cli/render/cell.h"
#include "cli/render/render.h"
#include "cli/render/width.h"
#include "query/table/figures.h"

enum {
    GAP = 2,
    NAME_CAP = 100, /* These two hold where no screen sets a limit. */
    FILE_CAP = 60,
    LEAST_WIDTH = 12, /* A text is no use below this, and lines overflow instead. */
    GOOD_NAME_WIDTH = 32,
    LEAST_WRAPPED_WIDTH = 24, /* With less room, a wrapped text starts on a line of its own. */
    HANGING_INDENT = 4,
};

#define BOLD "1"

struct page {
    struct screen screen;
    struct view view;
    size_t *widths;      /* by shown column; 0 hides one */
    size_t guide_levels; /* for view_add_guides */
    size_t blanks;       /* owed before the next text of the line, so that none ends it */
    bool is_started;     /* Something has been written. */
    struct buffer text, raw, cell, guides, fitted;
};

static const char *colour_of(enum tone tone)
{
    static const char *const colours[] = {
        [TONE_QUIET] = "2", [TONE_BAD] = "31", [TONE_GOOD] = "32", [TONE_NOTICE] = "33", [TONE_BAR] = "36"};
    return colours[tone];
}

static void put(struct page *page, struct span text, const char *colour)
{
    if (!text.size)
        return;
    for (; page->blanks; page->blanks--)
        buffer_add_char(&page->text, ' ');
    bool is_coloured = colour && page->screen.has_colour;
    if (is_coloured)
        buffer_format(&page->text, "\x1b[%sm", colour);
    buffer_add(&page->text, text);
    buffer_add_text(&page->text, is_coloured ? "\x1b[0m" : "");
}

static void end_line(struct page *page)
{
    buffer_add_char(&page->text, '\n');
    page->blanks = 0;
    page->is_started = true;
}

static struct span harmless(struct page *page, struct span text, bool keeps_lines)
{
    page->cell.size = 0;
    console_add_text(&page->cell, text, keeps_lines);
    return span_trim_right(buffer_span(&page->cell));
}

static void put_paragraph(struct page *page, const char *text, const char *colour)
{
    page->fitted.size = 0;
    width_add_wrapped(&page->fitted, harmless(page, span_of(text), true), page->screen.width);
    put(page, buffer_span(&page->fitted), colour);
    end_line(page);
}

static struct span cell_text(struct page *page, const struct shown_column *shown, size_t row)
{
    page->raw.size = 0;
    cell_add_text(&page->raw, &page->view, shown, row);
    return harmless(page, buffer_span(&page->raw), false);
}

static struct span guides_text(struct page *page, const struct shown_column *shown, size_t row)
{
    page->guides.size = 0;
    if (shown->is_tree)
        view_add_guides(&page->guides, &page->view, row, page->guide_levels, " ");
    return buffer_span(&page->guides);
}

/* ---- The columns' widths ---- */

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t cap_of(const struct page *page, const struct shown_column *shown)
{
    enum column_type type = shown->column->type;
    return page->screen.width        ? SIZE_MAX
           : type == COLUMN_FUNCTION ? NAME_CAP
           : type == COLUMN_FILE     ? FILE_CAP
                                     : SIZE_MAX;
}

static size_t measure(struct page *page, const struct shown_column *shown)
{
    size_t width = width_of(harmless(page, span_of(shown->title), false));
    for (size_t row = 0; row < table_row_count(page->view.table); row++) {
        size_t own = smaller(width_of(cell_text(page, shown, row)), cap_of(page, shown)) +
                     width_of(guides_text(page, shown, row));
        width = own > width ? own : width;
    }
    return width;
}

/* A table with no titles is a list of facts or commands, which are no use cut. So its last text
 * is wrapped. */
static bool is_listed_text(const struct page *page, const struct shown_column *shown)
{
    return !page->view.has_titles && shown->column->type == COLUMN_TEXT;
}

static bool is_wrapped(const struct page *page, const struct shown_column *shown)
{
    return is_listed_text(page, shown) && shown == &page->view.columns.items[page->view.columns.count - 1];
}

/* How much of the room a column gets, against the others that can shrink; 0 if it cannot. */
static size_t weight_of(const struct page *page, const struct shown_column *shown)
{
    enum column_type type = shown->column->type;
    if (shown->is_number || type == COLUMN_TIME || type == COLUMN_VERDICT || type == COLUMN_BAR)
        return 0;
    if (is_listed_text(page, shown) && !is_wrapped(page, shown))
        return page->screen.width;
    return shown->is_tree || type == COLUMN_PATH ? 4 : type == COLUMN_FILE ? 1 : 2;
}

static size_t width_at(const struct page *page, size_t column, size_t ration)
{
    size_t weight = weight_of(page, &page->view.columns.items[column]), share = weight * ration;
    return weight ? smaller(page->widths[column], share > LEAST_WIDTH ? share : LEAST_WIDTH)
                  : page->widths[column];
}

static bool fits(const struct page *page, size_t ration)
{
    size_t sum = 0;
    for (size_t i = 0; i < page->view.columns.count; i++)
        sum += page->widths[i] ? width_at(page, i, ration) + GAP : 0;
    return sum <= page->screen.width + GAP;
}

/* Bars go first; then the widest texts give way, until the line fits. */
static void fit_to_screen(struct page *page)
{
    size_t count = page->view.columns.count, ration = 0, used = 0;
    for (size_t i = 0; i < count; i++)
        if (page->view.columns.items[i].column->type == COLUMN_BAR && !fits(page, GOOD_NAME_WIDTH / 2))
            page->widths[i] = 0;
    for (size_t step = (size_t)1 << 24; step; step /= 2)
        ration += fits(page, ration + step) ? step : 0;
    for (size_t i = 0; i < count; i++)
        used += page->widths[i] ? width_at(page, i, ration) + GAP : 0;
    size_t spare = used < page->screen.width + GAP ? page->screen.width + GAP - used : 0;
    for (size_t i = 0; i < count; i++) {
        size_t width = width_at(page, i, ration), more = smaller(spare, page->widths[i] - width);
        bool is_cut = width + more < page->widths[i];
        page->widths[i] = width + more;
        spare -= more;
        if (page->view.columns.items[i].is_tree && is_cut)
            page->guide_levels = page->widths[i] > GOOD_NAME_WIDTH + 8
                                     ? (page->widths[i] - GOOD_NAME_WIDTH) / 2
                                 : page->widths[i] / 2 >= LEAST_WIDTH ? 4
                                                                      : 1;
    }
}

/* ---- Drawing ---- */

static void put_cell(struct page *page, size_t column, struct span guides, struct span text,
                     const char *colour)
{
    const struct shown_column *shown = &page->view.columns.items[column];
    size_t width = page->widths[column], indent = width_of(guides),
           room = width > indent ? width - indent : 1;
    page->fitted.size = 0;
    width_add_shortened(&page->fitted, text, smaller(room, cap_of(page, shown)),
                        shown->column->type == COLUMN_FILE);
    size_t padding = room - width_of(buffer_span(&page->fitted));
    page->blanks += shown->is_number ? padding : 0;
    put(page, text.size ? guides : span_trim_right(guides), colour_of(TONE_QUIET));
    page->blanks += !text.size && guides.size;
    put(page, buffer_span(&page->fitted), colour);
    page->blanks += GAP + (shown->is_number ? 0 : padding);
}

static void put_titles(struct page *page)
{
    for (size_t i = 0; i < page->view.columns.count; i++)
        if (page->widths[i])
            put_cell(page, i, span_of(""), harmless(page, span_of(page->view.columns.items[i].title), false),
                     BOLD);
    end_line(page);
}

static void put_wrapped(struct page *page, struct span text, size_t indent, size_t width)
{
    if (width < LEAST_WRAPPED_WIDTH && width_of(text) > width && page->screen.width > LEAST_WRAPPED_WIDTH) {
        end_line(page);
        page->blanks = indent = HANGING_INDENT;
        width = page->screen.width - indent;
    }
    page->fitted.size = 0;
    width_add_wrapped(&page->fitted, text, width);
    struct span rest = buffer_span(&page->fitted);
    for (struct span line; span_next(&rest, '\n', &line);) {
        put(page, line, NULL);
        if (rest.size) {
            end_line(page);
            page->blanks = indent;
        }
    }
}

static void put_row(struct page *page, size_t row)
{
    for (size_t i = 0, indent = 0; i < page->view.columns.count; i++) {
        const struct shown_column *shown = &page->view.columns.items[i];
        if (!page->widths[i])
            continue;
        struct span text = cell_text(page, shown, row);
        if (is_wrapped(page, shown))
            put_wrapped(page, text, indent, page->widths[i]);
        else
            put_cell(page, i, guides_text(page, shown, row), text,
                     colour_of(cell_tone(&page->view, shown, row)));
        indent += page->widths[i] + GAP;
    }
    end_line(page);
}

static void put_below(struct page *page, size_t row)
{
    size_t width =
        page->screen.width > LEAST_WRAPPED_WIDTH + HANGING_INDENT ? page->screen.width - HANGING_INDENT : 0;
    page->raw.size = 0;
    view_add_below(&page->raw, &page->view, row);
    for (struct span rest = buffer_span(&page->raw), line; span_next(&rest, '\n', &line); end_line(page)) {
        page->blanks = HANGING_INDENT;
        put_wrapped(page, harmless(page, line, false), HANGING_INDENT, width);
    }
}

static bool flush(struct page *page, FILE *out, struct error *err)
{
    page->text.failed |= page->raw.failed || page->cell.failed || page->guides.failed || page->fitted.failed;
    return render_flush(&page->text, out, err);
}

static bool write_rows(struct page *page, FILE *out, struct error *err)
{
    if (!(page->widths = calloc(page->view.columns.count, sizeof *page->widths)))
        return fail_memory(err);
    page->guide_levels = MOST_GUIDE_LEVELS;
    for (size_t i = 0; i < page->view.columns.count; i++)
        page->widths[i] = measure(page, &page->view.columns.items[i]);
    if (page->screen.width)
        fit_to_screen(page);
    if (page->view.has_titles)
        put_titles(page);
    bool ok = true;
    for (size_t row = 0; ok && !ferror(out) && row < table_row_count(page->view.table); row++) {
        put_row(page, row);
        put_below(page, row);
        ok = flush(page, out, err);
    }
    free(page->widths);
    return ok;
}

static bool write_section(struct page *page, bool is_first, FILE *out, struct error *err)
{
    const struct table *table = page->view.table;
    const char *legend = view_legend(&page->view);
    bool has_title = span_of(table->title).size, has_rows = page->view.columns.count > 0;
    if (page->is_started && (has_title || table->headers.count || has_rows || table->notes.count))
        end_line(page);
    if (has_title)
        put_paragraph(page, table->title, BOLD);
    for (size_t i = 0; i < table->headers.count; i++)
        put_paragraph(page, table->headers.items[i], NULL);
    if (has_rows && (table->headers.count || (has_title && is_first)))
        end_line(page);
    if (has_rows && !write_rows(page, out, err))
        return false;
    if (table->omitted)
        put_paragraph(page, render_omitted(table).text, colour_of(TONE_QUIET));
    if (has_rows && (legend || table->notes.count))
        end_line(page);
    if (legend)
        put_paragraph(page, legend, NULL);
    for (size_t i = 0; i < table->notes.count; i++)
        put_paragraph(page, table->notes.items[i], NULL);
    return flush(page, out, err);
}

static bool write_text(struct table *table, const struct render_options *options, FILE *out,
                       struct error *err)
{
    struct page page = {.screen = options->screen};
    bool ok = true;
    for (struct table *section = table; ok && section; section = section->next) {
        ok = view_open(&page.view, section, true, err) && write_section(&page, section == table, out, err);
        view_free(&page.view);
    }
    struct buffer *buffers[] = {&page.text, &page.raw, &page.cell, &page.guides, &page.fitted};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    return ok;
}

const struct renderer text_renderer = {"text", true, write_text};
