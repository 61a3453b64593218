#include "cli/pictures/chart.h"

#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/table/figures.h"
#include "schema/units.h"

#include <math.h>

enum { HEIGHT = 130, SMALL_HEIGHT = 44, MOST_DOTS = 120, MOST_CARDS = 24, LABEL_PERCENT = 22 };

struct plot {
    struct buffer *out;
    const struct chart *chart;
    const struct table *table;
    const struct column *column;
    const char *unit;
    size_t count;
    size_t *rows; /* the table's, by their places in the chart */
    int height;
    double low, high, step;
};

static struct value cell(const struct plot *p, size_t row, const char *name)
{
    return table_cell(p->table, table_row(p->table, p->rows[row]), name);
}

/* In the plot's unit. A run that lacks the function spent nothing on it. */
static double number_at(const struct plot *p, size_t row)
{
    struct value unit = cell(p, row, "unit");
    double factor = unit.type == VALUE_TEXT && p->column->type != COLUMN_SHARE
                        ? value_as_real(unit_factor(unit.text, p->unit, 0))
                        : 1;
    return value_as_real(cell(p, row, p->column->name)) * (factor != 0 ? factor : 1);
}

static struct figure figure_of(const struct plot *p, double number)
{
    return p->column->type == COLUMN_SHARE ? figure_share(number) : figure_cost(value_real(number), p->unit);
}

/* The axis holds 0, and ends on round numbers. */
static void choose_axis(struct plot *p)
{
    for (size_t row = 0; row < p->count; row++) {
        p->low = fmin(p->low, number_at(p, row));
        p->high = fmax(p->high, number_at(p, row));
    }
    double rough = p->high > p->low ? (p->high - p->low) / 4 : 1, base = 1;
    if (p->column->type != COLUMN_SHARE && span_is(span_of(p->unit), "bytes") && rough >= 1024)
        base = pow(1024, floor(log2(rough) / 10));
    double power = base * pow(10, floor(log10(rough / base)));
    p->step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    p->low = floor(p->low / p->step) * p->step;
    p->high = fmax(p->chart->is_small ? p->high : ceil(p->high / p->step) * p->step, p->low + p->step);
}

/* In percent of the width, and in pixels. */
static double x_of(const struct plot *p, size_t row)
{
    return p->count > 1 ? 100.0 * (double)row / (double)(p->count - 1) : 50;
}

static double y_of(const struct plot *p, double number)
{
    return p->height * (p->high - number) / (p->high - p->low);
}

/* The axis has round numbers: "2.00 s" is "2 s". */
static struct figure without_zeros(struct figure figure)
{
    char *point = strchr(figure.text, '.');
    char *end = point ? point + 1 + strspn(point + 1, "0") : NULL;
    if (end && !is_digit(*end))
        memmove(point, end, strlen(end) + 1);
    return figure;
}

/* There is no room for "15,000,000". */
static struct figure axis_figure(const struct plot *p, double number)
{
    struct figure figure = figure_of(p, number);
    size_t thousands = 0;
    if (!strchr(figure.text, ',') || strchr(figure.text, ' ') || p->column->type == COLUMN_SHARE ||
        p->high < 1e5)
        return without_zeros(figure);
    for (; fabs(number) >= 1000 && thousands < 6; thousands++)
        number /= 1000;
    snprintf(figure.text, sizeof figure.text, "%.3g%.1s", number, &" kMGTPE"[thousands]);
    return figure;
}

static void add_axes(const struct plot *p)
{
    for (int i = 0; i <= 8 && p->low + i * p->step < p->high + p->step / 2; i++) {
        double number = p->low + i * p->step, y = y_of(p, number);
        markup(p->out,
               "<line class=\"grid\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/><text x=\"-8\" y=\"%.1f\" "
               "text-anchor=\"end\">%s</text>",
               y, y, y + 4, axis_figure(p, number).text);
    }
    const size_t rows[] = {0, p->count - 1};
    for (size_t i = 0; i < (p->count > 1 ? 2 : 1); i++) {
        struct span day = figure_day(cell(p, rows[i], "taken_at"));
        markup(p->out, "<text x=\"%.1f%%\" y=\"%d\" text-anchor=\"%s\">%.*s</text>", x_of(p, rows[i]),
               p->height + 17,
               p->count == 1 ? "middle"
               : i           ? "end"
                             : "start",
               SPAN_SHOWN(day));
    }
}

static void add_points(const struct plot *p)
{
    for (size_t row = 0; row < p->count; row++)
        markup(p->out, " %.2f,%.1f", x_of(p, row), y_of(p, number_at(p, row)));
}

static void add_line(const struct plot *p)
{
    markup(p->out, "<svg viewBox=\"0 0 100 %d\" preserveAspectRatio=\"none\"><polygon points=\"%.1f,%.1f",
           p->height, x_of(p, 0), y_of(p, 0));
    add_points(p);
    markup(p->out, " %.1f,%.1f\"/><polyline points=\"", x_of(p, p->count - 1), y_of(p, 0));
    add_points(p);
    markup(p->out, "\"/></svg>");
}

/* A run takes the clicks on its own strip of the chart, so none can take its neighbour's. Only marks are
 * stops for the Tab key, since a year has too many runs. */
static void add_dot(const struct plot *p, size_t row, bool is_mark)
{
    struct span commit = value_as_span(cell(p, row, "commit"));
    struct link_place place = {LINK_CELL, p->table, table_column(p->table, "run"),
                               table_row(p->table, p->rows[row])};
    const struct linker *linker = p->chart->linker;
    struct span url = span_of(linker ? linker->url_of(&place, linker->context) : NULL);
    double x = x_of(p, row), half = p->count > 1 ? 50 / (double)(p->count - 1) : 50, left = fmax(0, x - half);
    if (url.size)
        markup(p->out, is_mark ? "<a href=\"%s\">" : "<a href=\"%s\" tabindex=\"-1\">", url.data);
    else
        markup(p->out, "<g>");
    markup(p->out, "<title>%s\n%s\n%s%s%.*s</title>", figure_of(p, number_at(p, row)).text,
           cell(p, row, "name").text, cell(p, row, "taken_at").text, commit.size ? "\ncommit " : "",
           SPAN_SHOWN(commit));
    markup(
        p->out,
        "<rect x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"/><circle cx=\"%.2f%%\" cy=\"%.1f\" r=\"%s\"/>",
        left, fmin(100, x + half) - left, x, y_of(p, number_at(p, row)), is_mark ? "4" : "2.5");
    markup(p->out, url.size ? "</a>" : "</g>");
}

static void add_mark(const struct plot *p, size_t row, bool has_label)
{
    struct span kind = value_as_span(cell(p, row, "kind")), commit = value_as_span(cell(p, row, "commit"));
    bool is_step = !span_is(kind, "outlier");
    double x = x_of(p, row);
    markup(p->out, "<g class=\"mark %s\">",
           span_starts(kind, "regress")   ? "bad"
           : span_starts(kind, "improve") ? "good"
                                          : "notice");
    if (is_step)
        markup(p->out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y1=\"-6\" y2=\"%d\"/>", x, x, p->height);
    if (is_step && has_label) {
        markup(p->out, "<text x=\"%.2f%%\" y=\"-11\" text-anchor=\"%s\">run %lld", x,
               x > 80   ? "end"
               : x < 20 ? "start"
                        : "middle",
               (long long)value_as_integer(cell(p, row, "run")));
        if (commit.size)
            markup(p->out, " \xc2\xb7 %.*s", SPAN_SHOWN(commit_shortened(commit)));
        markup(p->out, "</text>");
    }
    add_dot(p, row, true);
    markup(p->out, "</g>");
}

/* Labels go to the chart's own finding, and then to the later marks, where there is room. */
static void add_marks(const struct plot *p)
{
    double own = INFINITY, labelled = INFINITY;
    for (size_t row = 0; p->chart->finding && row < p->count; row++)
        own = span_is(value_as_span(cell(p, row, "finding")), p->chart->finding) ? x_of(p, row) : own;
    for (size_t row = p->count; row-- > 0;) {
        struct span kind = value_as_span(cell(p, row, "kind"));
        double x = x_of(p, row);
        bool has_label = kind.size && !span_is(kind, "outlier") &&
                         (x == own || (labelled - x > LABEL_PERCENT && fabs(own - x) > LABEL_PERCENT));
        labelled = has_label ? x : labelled;
        if (kind.size)
            add_mark(p, row, has_label);
    }
}

static void add_plot(struct plot *p)
{
    const struct chart *chart = p->chart;
    p->unit = cell(p, p->count - 1, "unit").type ? cell(p, p->count - 1, "unit").text : p->unit;
    choose_axis(p);
    markup(p->out, "<svg class=\"chart%s\" height=\"%d\" role=\"%s\" aria-label=\"%s in each run\">",
           chart->is_small        ? " spark"
           : p->count > MOST_DOTS ? " dense"
                                  : "",
           p->height, chart->is_small ? "img" : "group", chart->column);
    if (!chart->is_small)
        add_axes(p);
    add_line(p);
    for (size_t row = 0; !chart->is_small && row < p->count; row++)
        if (!cell(p, row, "kind").type)
            add_dot(p, row, false);
    add_marks(p);
    markup(p->out, "</svg>\n");
}

static bool are_of_one_series(const struct table *table, size_t a, size_t b)
{
    static const char *const names[] = {"metric", "runner"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!span_equal(value_as_span(table_cell(table, table_row(table, a), names[i])),
                        value_as_span(table_cell(table, table_row(table, b), names[i]))))
            return false;
    return true;
}

void chart_add(struct buffer *out, const struct chart *chart)
{
    const struct table *table = chart->table;
    size_t end = chart->count ? chart->first + chart->count : table_row_count(table);
    struct plot p = {out,
                     chart,
                     table,
                     table_column(table, chart->column),
                     table->unit,
                     .rows = calloc(end - chart->first + 1, sizeof *p.rows),
                     .height = chart->is_small ? SMALL_HEIGHT : HEIGHT};
    out->failed |= !p.rows;
    for (size_t row = chart->first; p.rows && row < end; row++)
        if (are_of_one_series(table, chart->first, row))
            p.rows[p.count++] = row;
    if (p.count && p.column)
        add_plot(&p);
    free(p.rows);
}

void chart_add_cards(struct buffer *out, const struct chart *chart, const char *title)
{
    const struct table *table = chart->table;
    struct chart one = *chart;
    size_t firsts[MOST_CARDS], count = 0;
    for (size_t row = 0; row < table_row_count(table) && count < MOST_CARDS; row++) {
        size_t known = 0;
        while (known < count && !are_of_one_series(table, firsts[known], row))
            known++;
        if (known == count)
            firsts[count++] = row;
    }
    for (size_t i = 0; i < count; i++) {
        const struct value *row = table_row(table, one.first = firsts[i]);
        markup(
            out,
            "<figure class=\"card\"><figcaption><b>%s</b> <span class=\"quiet\">%s%s %s</span></figcaption>",
            title, table_cell(table, row, "metric").text,
            table_cell(table, row, "iterations").type ? " per iteration" : "",
            table_cell(table, row, "runner").text);
        chart_add(out, &one);
        markup(out, "</figure>\n");
    }
}
