#include "cli/pictures/chart.h"

#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/table/figures.h"
#include "schema/units.h"

#include <math.h>

enum { HEIGHT = 130, SMALL_HEIGHT = 44, MOST_DOTS = 120 };

struct plot {
    struct buffer *out;
    const struct chart *chart;
    const struct table *table;
    const struct column *column;
    const char *unit;
    size_t count;
    int height;
    double low, high, step;
};

static struct value cell(const struct plot *p, size_t row, const char *name)
{
    return table_cell(p->table, table_row(p->table, row), name);
}

/* In the plot's unit. A run that lacks the function spent nothing on it. */
static double number_at(const struct plot *p, size_t row)
{
    struct value unit = cell(p, row, "unit");
    double factor = unit.type == VALUE_TEXT && p->column->type == COLUMN_COST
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
    if (p->column->type == COLUMN_COST && span_is(span_of(p->unit), "bytes") && rough >= 1024)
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

static void add_axes(const struct plot *p)
{
    for (int i = 0; i <= 8 && p->low + i * p->step < p->high + p->step / 2; i++) {
        double number = p->low + i * p->step, y = y_of(p, number);
        markup(p->out,
               "<line class=\"grid\" x2=\"100%%\" y1=\"%.1f\" y2=\"%.1f\"/><text x=\"-8\" y=\"%.1f\" "
               "text-anchor=\"end\">%s</text>",
               y, y, y + 4, without_zeros(figure_of(p, number)).text);
    }
    const size_t rows[] = {0, p->count - 1};
    for (size_t i = 0; i < (p->count > 1 ? 2 : 1); i++) {
        struct span day = value_as_span(cell(p, rows[i], "taken_at")), time;
        span_split(day, "T", &day, &time);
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

static void add_dot(const struct plot *p, size_t row, double radius)
{
    struct span commit = value_as_span(cell(p, row, "commit"));
    struct link_place place = {LINK_CELL, p->table, table_column(p->table, "run"), table_row(p->table, row)};
    bool is_link = html_open_link(p->out, p->chart->linker, place);
    markup(
        p->out, "<circle cx=\"%.2f%%\" cy=\"%.1f\" r=\"%.1f\"><title>%s\n%.*s\n%.*s%s%.*s</title></circle>",
        x_of(p, row), y_of(p, number_at(p, row)), radius, figure_of(p, number_at(p, row)).text,
        SPAN_SHOWN(value_as_span(cell(p, row, "name"))), SPAN_SHOWN(value_as_span(cell(p, row, "taken_at"))),
        commit.size ? "\ncommit " : "", SPAN_SHOWN(commit));
    buffer_add_text(p->out, is_link ? "</a>" : "");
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
    add_dot(p, row, 4);
    markup(p->out, "</g>");
}

void chart_add(struct buffer *out, const struct chart *chart)
{
    const struct table *table = chart->table;
    struct plot p = {out,
                     chart,
                     table,
                     table_column(table, chart->column),
                     table->unit,
                     table_row_count(table),
                     chart->is_small ? SMALL_HEIGHT : HEIGHT};
    if (!p.count || !p.column)
        return;
    p.unit = cell(&p, p.count - 1, "unit").type ? cell(&p, p.count - 1, "unit").text : p.unit;
    choose_axis(&p);
    markup(out, "<svg class=\"chart%s\" height=\"%d\" aria-label=\"%s in each run\">",
           chart->is_small ? " spark" : "", p.height, chart->column);
    if (!chart->is_small)
        add_axes(&p);
    add_line(&p);
    double labelled = INFINITY; /* Labels go to the later marks, where there is room. */
    for (size_t row = p.count; row-- > 0;) {
        struct span kind = value_as_span(cell(&p, row, "kind"));
        bool has_label = kind.size && !span_is(kind, "outlier") && labelled - x_of(&p, row) > 22;
        labelled = has_label ? x_of(&p, row) : labelled;
        if (kind.size)
            add_mark(&p, row, has_label);
        else if (row + 1 == p.count || (!chart->is_small && p.count <= MOST_DOTS))
            add_dot(&p, row, 2.5);
    }
    markup(out, "</svg>\n");
}
