/* HTML: a page that needs no other file. It has no style attributes, which the server's policy forbids. */
#include "cli/render/html.h"

#include "cli/render/cell.h"
#include "cli/render/document.h"
#include "cli/render/markup.h"

enum { INDENT_PIXELS = 14, MOST_INDENTS = 60 }; /* as in page.js */

struct writing {
    struct buffer *out, text;
    struct view view;
    const struct linker *linker;
    const struct shown_column *tree; /* NULL if no column is one */
    int64_t *unshown;                /* for a tree, by row: how many of its children have no row */
};

/* Adds the URL between the two texts, if the place leads somewhere. */
static bool add_link(struct buffer *out, const struct linker *linker, struct link_place place,
                     const char *before, const char *after)
{
    struct span url = span_of(linker ? linker->url_of(&place, linker->context) : NULL);
    if (url.size) {
        buffer_add_text(out, before);
        markup_add_text(out, url);
        buffer_add_text(out, after);
    }
    return url.size > 0;
}

/* Adds `<a href="...">` if the place leads somewhere, and says whether it did. */
static bool open_link(struct buffer *out, const struct linker *linker, struct link_place place)
{
    return add_link(out, linker, place, "<a href=\"", "\">");
}

void html_add_cell_link(struct buffer *out, const struct linker *linker, const struct table *section,
                        const struct value *row, const char *column, const char *text)
{
    struct link_place place = {LINK_CELL, section, table_column(section, column), row};
    markup(out, place.column && open_link(out, linker, place) ? "%s</a>" : "%s", text);
}

void html_add_badge(struct buffer *out, struct span word)
{
    bool is_bad = span_starts(word, "regress") || span_is_among(word, "new failed");
    bool is_good = span_starts(word, "improve") || span_is_among(word, "ok fixed");
    bool is_quiet = span_is_among(word, "unchanged slower faster noise") || span_starts(word, "too few");
    markup(out, "<span class=\"badge %s\">%.*s</span>",
           is_bad     ? "bad"
           : is_good  ? "good"
           : is_quiet ? "quiet"
                      : "notice",
           SPAN_SHOWN(word));
}

void html_add_failure(struct buffer *out, const struct error *err)
{
    struct span message = span_of(err->message), excerpt = {0};
    span_split(message, "\n", &message, &excerpt);
    markup(out, "<div class=\"card failure\" role=\"alert\"><p><b>%.*s</b></p>", (int)message.size,
           message.data);
    if (excerpt.size)
        markup(out, "<pre tabindex=\"0\">%s</pre>", excerpt.data);
    markup(out, "<p class=\"quiet\">%s</p></div>\n", err->hint);
}

static bool has_bar(const struct shown_column *shown)
{
    return shown->column->type == COLUMN_BAR ||
           (strcmp(shown->title, "%") == 0 && shown->column->type != COLUMN_DELTA);
}

static const char *class_of(const struct shown_column *shown)
{
    if (shown->column->type == COLUMN_ID && strcmp(shown->column->name, "line") == 0)
        return "line";
    if (shown->is_number)
        return has_bar(shown) ? "number share" : "number";
    switch (shown->column->type) {
    case COLUMN_FUNCTION:
    case COLUMN_PATH:
        return "name";
    case COLUMN_FILE:
        return "file";
    case COLUMN_TIME:
    case COLUMN_VERDICT:
    case COLUMN_BAR:
        return "word";
    default:
        return strcmp(shown->column->name, "source") == 0 ? "code" : "text";
    }
}

static void add_bar(struct buffer *out, double fraction)
{
    markup(out, "<svg class=\"bar\" aria-hidden=\"true\"><rect width=\"%.1f%%\" height=\"100%%\"/></svg>",
           100 * fraction);
}

/* Each name of a path has its own link. */
static void add_frames(struct writing *w, const struct shown_column *shown, size_t row)
{
    struct link_place place = {LINK_FRAME, w->view.table, shown->column, table_row(w->view.table, row)};
    struct span rest = value_as_span(place.row[shown->cell]);
    for (bool has_more = true; has_more;) {
        place.frame = rest;
        has_more = span_split(rest, ";", &place.frame, &rest);
        w->text.size = 0;
        cell_add_path(&w->text, place.frame);
        bool is_link = place.frame.size && open_link(w->out, w->linker, place);
        markup_add_text(w->out, buffer_span(&w->text));
        buffer_add_text(w->out, is_link ? "</a>" : "");
        buffer_add_text(w->out, has_more ? ";<wbr>" : "");
    }
}

static void add_content(struct writing *w, const struct shown_column *shown, size_t row)
{
    const struct table *table = w->view.table;
    struct link_place place = {LINK_CELL, table, shown->column, table_row(table, row)};
    w->text.size = 0;
    cell_add_text(&w->text, &w->view, shown, row);
    struct span text = buffer_span(&w->text), directory, base;
    if (!text.size)
        return;
    bool is_link = !shown->is_share && open_link(w->out, w->linker, place);
    if (shown->column->type == COLUMN_VERDICT) {
        html_add_badge(w->out, text);
    } else if (shown->column->type == COLUMN_FILE && span_split_last(text, "/", &directory, &base) &&
               span_contains(directory, "/")) {
        markup(w->out, "<span title=\"%s\">\xe2\x80\xa6/%.*s/%.*s</span>", buffer_text(&w->text),
               SPAN_SHOWN(span_base_name(directory)), SPAN_SHOWN(base));
    } else {
        markup_add_text(w->out, text);
    }
    buffer_add_text(w->out, is_link ? "</a>" : "");
}

/* In a page they stand in the function's cell, and so stay with their row when that is sorted. */
static void add_below(struct writing *w, size_t row)
{
    w->text.size = 0;
    view_add_below(&w->text, &w->view, row);
    for (struct span rest = buffer_span(&w->text), line; span_next(&rest, '\n', &line);) {
        markup(w->out, "<p class=\"note\">");
        markup_add_text(w->out, line);
        markup(w->out, "</p>");
    }
}

static void add_cell(struct writing *w, const struct shown_column *shown, size_t row)
{
    static const char *const tones[] = {"", " quiet", " bad", " good", " notice", ""};
    struct value cell = table_row(w->view.table, row)[shown->cell];
    size_t depth = view_depth(&w->view, row);
    markup(w->out, "<td class=\"%s%s\"", shown->is_tree ? "branch" : class_of(shown),
           tones[cell_tone(&w->view, shown, row)]);
    if (value_is_number(cell) && !w->tree)
        buffer_format(w->out, " data-value=\"%.17g\"", value_as_real(cell));
    markup(w->out, ">");
    if (shown->is_tree)
        markup(w->out, "<svg class=\"indent\" width=\"%zu\" height=\"1\"></svg>",
               (depth < MOST_INDENTS ? depth : MOST_INDENTS) * INDENT_PIXELS);
    if (w->linker && shown->column->type == COLUMN_PATH && strcmp(shown->column->name, "path") == 0)
        add_frames(w, shown, row);
    else if (shown->column->type != COLUMN_BAR)
        add_content(w, shown, row);
    if (value_is_number(cell) && has_bar(shown))
        add_bar(w->out, cell_fraction(&w->view, shown, row));
    if (shown->column->type == COLUMN_FUNCTION)
        add_below(w, row);
    markup(w->out, "</td>");
}

static bool find_unshown(struct writing *w)
{
    const struct table *table = w->view.table;
    size_t count = table_row_count(table), *open = calloc(count + 1, sizeof *open);
    bool ok = open && (w->unshown = calloc(count + 1, sizeof *w->unshown));
    for (size_t row = 0; ok && row < count; row++) {
        size_t depth = view_depth(&w->view, row);
        w->unshown[row] = value_as_integer(table_cell(table, table_row(table, row), "children"));
        open[depth] = row;
        if (depth)
            w->unshown[open[depth - 1]]--;
    }
    free(open);
    return ok;
}

static void start_tree_row(struct writing *w, size_t row)
{
    const struct table *table = w->view.table;
    const struct value *cells = table_row(table, row);
    markup(w->out, "<tr data-depth=\"%zu\" data-id=\"%lld\"", view_depth(&w->view, row),
           (long long)value_as_integer(table_cell(table, cells, "id")));
    if (w->unshown[row] > 0)
        add_link(w->out, w->linker, (struct link_place){LINK_CHILDREN, table, w->tree->column, cells},
                 " data-more=\"", "\"");
    markup(w->out, ">");
}

static void add_titles(struct writing *w)
{
    markup(w->out, "<thead><tr>");
    for (size_t i = 0; i < w->view.columns.count; i++) {
        const struct shown_column *shown = &w->view.columns.items[i];
        if (!*shown->title) {
            markup(w->out, "<td class=\"%s\"></td>", class_of(shown));
            continue;
        }
        markup(w->out, "<th class=\"%s\">", class_of(shown));
        bool is_link =
            open_link(w->out, w->linker, (struct link_place){LINK_HEADING, w->view.table, shown->column});
        markup(w->out, is_link ? "%s</a></th>" : "%s</th>", shown->title);
    }
    markup(w->out, "</tr></thead>\n");
}

static void add_table(struct writing *w)
{
    const struct table *table = w->view.table;
    bool has_names = false;
    for (size_t i = 0; i < w->view.columns.count; i++)
        has_names |= strcmp(class_of(&w->view.columns.items[i]), "name") == 0;
    /* Sorting the rows at hand would mislead if there are others. */
    markup(w->out, "<div class=\"rows\"><table class=\"%s%s\">\n",
           w->tree          ? "tree"
           : table->omitted ? ""
                            : "sortable",
           has_names ? " named" : "");
    if (w->view.has_titles)
        add_titles(w);
    markup(w->out, "<tbody>\n");
    for (size_t row = 0; row < table_row_count(table); row++) {
        if (w->tree)
            start_tree_row(w, row);
        else
            markup(w->out, "<tr>");
        for (size_t i = 0; i < w->view.columns.count; i++)
            add_cell(w, &w->view.columns.items[i], row);
        markup(w->out, "</tr>\n");
    }
    markup(w->out, "</tbody></table></div>\n");
}

static void add_omitted(struct writing *w)
{
    const struct table *table = w->view.table;
    struct figure rows = figure_plural(table->omitted, "more row");
    markup(w->out, "<p class=\"note\">");
    if (open_link(w->out, w->linker, (struct link_place){LINK_MORE_ROWS, table}))
        markup(w->out, "%s</a></p>\n", rows.text);
    else
        markup(w->out, "%s%s</p>\n", w->linker && table->omits_more ? "over " : "",
               w->linker ? rows.text : render_omitted(table).text);
}

bool html_add_rows(struct buffer *out, struct table *section, const struct linker *linker, struct error *err)
{
    struct writing w = {out, .linker = linker};
    bool ok = view_open(&w.view, section, false, err);
    for (size_t i = 0; i < w.view.columns.count; i++)
        w.tree = w.view.columns.items[i].is_tree ? &w.view.columns.items[i] : w.tree;
    ok = ok && (!w.tree || find_unshown(&w) || fail_memory(err));
    if (ok && w.view.columns.count)
        add_table(&w);
    if (section->omitted)
        add_omitted(&w);
    if (view_legend(&w.view))
        markup(out, "<p class=\"note\">%s</p>\n", view_legend(&w.view));
    for (size_t i = 0; i < section->notes.count; i++)
        markup(out, "<p class=\"note\">%s</p>\n", section->notes.items[i]);
    out->failed |= w.text.failed;
    buffer_free(&w.text);
    free(w.unshown);
    view_free(&w.view);
    return ok;
}

void html_add_heading(struct buffer *out, const struct table *section, int level)
{
    if (span_of(section->title).size)
        markup(out, "<h%d>%s</h%d>\n", level, section->title, level);
    document_add_headers(out, section);
}

bool html_add_sections(struct buffer *out, struct table *table, const struct linker *linker,
                       struct error *err)
{
    bool ok = html_add_rows(out, table, linker, err);
    for (struct table *section = table->next; ok && section; section = section->next) {
        html_add_heading(out, section, 2);
        ok = html_add_rows(out, section, linker, err);
    }
    return ok;
}

static bool write_html(struct table *table, const struct render_options *options, FILE *out,
                       struct error *err)
{
    (void)options;
    struct buffer page = {0};
    document_start(&page, span_of(table->title).size ? table->title : "profdb", NULL, 0);
    markup(&page, "<main>\n");
    html_add_heading(&page, table, 1);
    bool ok = html_add_sections(&page, table, NULL, err);
    markup(&page, "</main>\n");
    document_end(&page, NULL, 0);
    ok = ok && render_flush(&page, out, err);
    buffer_free(&page);
    return ok;
}

const struct renderer html_renderer = {"html", true, write_html};
