#include "cli/render/cell.h"

#include "query/table/figures.h"
#include "schema/names.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

struct branch {
    size_t depth, parent; /* A row at the top is its own parent. */
    int64_t level;
    bool has_later_sibling;
};

/* ---- Which columns ---- */

static ptrdiff_t find_cell(const struct table *table, const char *name, const char *suffix)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        struct span rest = span_of(table->columns.items[i].name);
        if (span_skip(&rest, name) && span_is(rest, suffix))
            return (ptrdiff_t)i;
    }
    return -1;
}

static struct value cell_at(const struct view *view, size_t row, ptrdiff_t cell)
{
    return cell < 0 ? value_null() : table_row(view->table, row)[cell];
}

static bool cell_is(const struct view *view, size_t row, ptrdiff_t cell, const char *text)
{
    return span_is(value_as_span(cell_at(view, row, cell)), text);
}

static struct value whole_of(const struct view *view, const struct column *column)
{
    return column->total.type ? column->total : view->table->total;
}

static bool holds_numbers(enum column_type type)
{
    return type >= COLUMN_RUN && type <= COLUMN_RATIO;
}

static bool show_column(struct view *view, size_t index)
{
    const struct column *column = &view->table->columns.items[index];
    bool is_cost = column->type == COLUMN_COST || column->type == COLUMN_DELTA;
    struct shown_column shown = {
        .column = column,
        .title = column->title ? column->title : column->name,
        .is_tree = column->flags & INDENTED,
        .cell = (ptrdiff_t)index,
        .kind = is_cost ? find_cell(view->table, column->name, "_kind") : -1,
        .least = is_cost ? find_cell(view->table, column->name, "_min") : -1,
        .unit = is_cost ? find_cell(view->table, "unit", "") : -1,
    };
    bool has_number = false, has_text = false;
    for (size_t row = 0; row < table_row_count(view->table); row++) {
        struct value cell = cell_at(view, row, shown.cell);
        has_number |= value_is_number(cell);
        has_text |= cell.type >= VALUE_TEXT;
        view->has_range |= cell.type && cell_is(view, row, shown.kind, "range");
        view->has_estimate |= cell.type && cell_is(view, row, shown.kind, "estimate");
    }
    if ((column->flags & UNLESS_EMPTY) && !has_number && !has_text)
        return true;
    if (column->type == COLUMN_BAR && !column->title)
        shown.title = "";
    shown.is_number = holds_numbers(column->type) || (column->type == COLUMN_ANY && has_number && !has_text);
    view->has_titles |= shown.title[0] != 0;
    if (!array_add(&view->columns, shown))
        return false;
    shown.is_share = true;
    shown.title = shown.title[0] ? "%" : "";
    return !(column->flags & WITH_SHARE) || value_as_real(whole_of(view, column)) == 0 ||
           array_add(&view->columns, shown);
}

/* A row's parent is the nearest row above it with a smaller level. */
static bool find_branches(struct view *view)
{
    size_t count = table_row_count(view->table);
    ptrdiff_t level = find_cell(view->table, "level", "");
    struct branch *branches = view->branches = calloc(count + 1, sizeof *branches);
    for (size_t row = 0; branches && row < count; row++) {
        struct branch *branch = &branches[row];
        *branch = (struct branch){.parent = row, .level = value_as_integer(cell_at(view, row, level))};
        size_t above = row ? row - 1 : 0, sibling = row;
        for (; branches[above].level >= branch->level && branches[above].depth;
             above = branches[above].parent)
            sibling = above;
        if (branches[above].level >= branch->level)
            continue;
        branch->parent = above;
        branch->depth = branches[above].depth + 1;
        branches[sibling].has_later_sibling = sibling != row;
    }
    return branches != NULL;
}

bool view_open(struct view *view, struct table *section, bool is_text, struct error *err)
{
    *view = (struct view){.table = section, .has_lines_below = is_text};
    for (size_t i = 0; i < section->columns.count; i++)
        view->has_lines_below |= section->columns.items[i].type == COLUMN_FUNCTION;
    if (section->pending && !table_load(section, err))
        return false;
    for (size_t i = 0; table_row_count(section) && i < section->columns.count; i++) {
        unsigned flags = section->columns.items[i].flags;
        if (flags & DATA_ONLY || (flags & BELOW && view->has_lines_below))
            continue;
        if (!show_column(view, i) || ((flags & INDENTED) && !view->branches && !find_branches(view)))
            return fail_memory(err);
    }
    return true;
}

void view_free(struct view *view)
{
    free(view->columns.items);
    free(view->branches);
}

const char *view_legend(const struct view *view)
{
#define RANGE_LEGEND "A–B: the profile only shows that the cost lies in this range."
#define ESTIMATE_LEGEND "~ marks an estimate."
    if (view->has_range)
        return view->has_estimate ? RANGE_LEGEND " " ESTIMATE_LEGEND : RANGE_LEGEND;
    return view->has_estimate ? ESTIMATE_LEGEND : NULL;
}

void cell_add_below(struct buffer *out, const struct column *column, struct span text)
{
    if (column->flags & IN_LINES)
        buffer_add(out, text);
    else
        add_breaks_spelled_out(out, text);
}

void view_add_below(struct buffer *out, const struct view *view, size_t row)
{
    for (size_t i = 0; view->has_lines_below && i < view->table->columns.count; i++) {
        struct span text = value_as_span(cell_at(view, row, (ptrdiff_t)i));
        if (view->table->columns.items[i].flags & BELOW && text.size) {
            cell_add_below(out, &view->table->columns.items[i], text);
            buffer_add_char(out, '\n');
        }
    }
}

/* ---- Trees ---- */

size_t view_depth(const struct view *view, size_t row)
{
    return view->branches ? view->branches[row].depth : 0;
}

void view_add_guides(struct buffer *out, const struct view *view, size_t row, size_t most_levels,
                     const char *blank)
{
    size_t depth = view_depth(view, row), at = row;
    if (!depth)
        return;
    size_t count = (depth - 1) % (most_levels < MOST_GUIDE_LEVELS ? most_levels : MOST_GUIDE_LEVELS) + 1;
    bool goes_on[MOST_GUIDE_LEVELS];
    for (size_t i = 0; i < count; i++, at = view->branches[at].parent)
        goes_on[i] = view->branches[at].has_later_sibling;
    if (count < depth)
        buffer_format(out, "[%lld]%s", (long long)view->branches[at].level, blank);
    while (count--) {
        buffer_add_text(out, count ? (goes_on[count] ? "│" : blank) : goes_on[0] ? "├" : "└");
        buffer_add_text(out, blank);
    }
}

/* ---- Cells ---- */

static struct figure cost_figure(const struct view *view, const struct shown_column *shown, size_t row,
                                 struct value cost)
{
    const struct column *column = shown->column;
    if (shown->is_share) {
        double share = share_of(cost, whole_of(view, column));
        if (column->type == COLUMN_DELTA)
            return figure_change(share);
        /* A profiler's rounding can put a part a hair above the whole. Negative costs can put it
         * far above. */
        return share > 1.05 ? (struct figure){">100%"} : figure_share(fmin(share, 1));
    }
    char own[32];
    struct span unit = value_as_span(cell_at(view, row, shown->unit));
    snprintf(own, sizeof own, "%.*s", SPAN_SHOWN(unit));
    const char *name = unit.size ? own : column->unit ? column->unit : view->table->unit;
    return column->type == COLUMN_DELTA ? figure_delta(cost, name) : figure_cost(cost, name);
}

/* "1.20–1.50 s": a unit that both ends have is written once. */
static void add_range_start(struct buffer *out, struct span least, struct span most)
{
    struct span number, unit, other_number, other_unit;
    if (span_split(least, " ", &number, &unit) && span_split(most, " ", &other_number, &other_unit) &&
        span_equal(unit, other_unit))
        least = number;
    span_chop(&least, "%");
    buffer_add(out, least);
    buffer_add_text(out, "–");
}

static void add_cost(struct buffer *out, const struct view *view, const struct shown_column *shown,
                     size_t row)
{
    struct figure most = cost_figure(view, shown, row, cell_at(view, row, shown->cell));
    if (cell_is(view, row, shown->kind, "estimate")) {
        buffer_add_char(out, '~');
    } else if (cell_is(view, row, shown->kind, "range")) {
        struct figure least = cost_figure(view, shown, row, cell_at(view, row, shown->least));
        if (strcmp(least.text, most.text) != 0)
            add_range_start(out, span_of(least.text), span_of(most.text));
    }
    buffer_add_text(out, most.text);
}

static void add_bar(struct buffer *out, double fraction)
{
    static const char *const parts[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    long eighths = lround(fraction * BAR_WIDTH * 8);
    for (; eighths >= 8; eighths -= 8)
        buffer_add_text(out, "█");
    buffer_add_text(out, parts[eighths]);
}

static bool is_in_symbol(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c == '.';
}

/* Symbols are told by their characters, since the separator is the user's choice. */
void cell_add_path(struct buffer *out, struct span path)
{
    while (path.size) {
        size_t size = 1;
        while (size < path.size && is_in_symbol(path.data[size]) == is_in_symbol(path.data[0]))
            size++;
        name_demangle(out, span_head(path, size));
        path = span_tail(path, size);
    }
}

static void add_text(struct buffer *out, enum column_type type, struct span text)
{
    struct span day, time;
    if (type == COLUMN_FUNCTION)
        name_demangle(out, text);
    else if (type == COLUMN_PATH)
        cell_add_path(out, text);
    else if (type == COLUMN_COMMIT)
        buffer_add(out, commit_shortened(text));
    else if (type == COLUMN_TIME && span_split(text, "T", &day, &time) && span_chop(&time, "Z"))
        buffer_format(out, "%.*s %.*s", SPAN_SHOWN(day), SPAN_SHOWN(time));
    else
        buffer_add(out, text);
}

static void add_blob(struct buffer *out, struct span bytes)
{
    if (bytes.size > 32) {
        buffer_format(out, "(%s)", figure_plural((int64_t)bytes.size, "byte").text);
        return;
    }
    buffer_add_text(out, "x'");
    for (size_t i = 0; i < bytes.size; i++)
        buffer_format(out, "%02x", (unsigned char)bytes.data[i]);
    buffer_add_char(out, '\'');
}

static void add_number(struct buffer *out, const struct view *view, const struct shown_column *shown,
                       size_t row)
{
    struct value cell = cell_at(view, row, shown->cell);
    switch (shown->column->type) {
    case COLUMN_COST:
    case COLUMN_DELTA:
        add_cost(out, view, shown, row);
        break;
    case COLUMN_COUNT:
        buffer_add_text(out,
                        shown->is_share ? cost_figure(view, shown, row, cell).text : figure_count(cell).text);
        break;
    case COLUMN_SHARE:
        buffer_add_text(out, figure_share(value_as_real(cell)).text);
        break;
    case COLUMN_CHANGE:
        buffer_add_text(out, figure_change(value_as_real(cell)).text);
        break;
    case COLUMN_RATIO:
        if (fabs(value_as_real(cell)) < 100)
            buffer_format(out, "%.2f×", value_as_real(cell));
        else
            buffer_format(out, "%s×", figure_count(cell).text);
        break;
    case COLUMN_BAR:
        add_bar(out, cell_fraction(view, shown, row));
        break;
    default:
        if (cell.type == VALUE_REAL)
            buffer_format(out, "%.15g", cell.real);
        else
            buffer_add_integer(out, cell.integer);
    }
}

void cell_add_text(struct buffer *out, const struct view *view, const struct shown_column *shown, size_t row)
{
    struct value cell = cell_at(view, row, shown->cell);
    enum column_type type = shown->column->type;
    if (value_is_number(cell))
        add_number(out, view, shown, row);
    else if (cell.type == VALUE_TEXT && !shown->is_share)
        add_text(out, type, value_as_span(cell));
    else if (cell.type == VALUE_BLOB)
        add_blob(out, value_as_span(cell));
    else if (type == COLUMN_FUNCTION &&
             table_cell_if_any(view->table, table_row(view->table, row), "case").type)
        buffer_add(out, value_as_span(table_cell(view->table, table_row(view->table, row), "case")));
    else
        buffer_add_text(out, type == COLUMN_FUNCTION ? "(whole run)" : type == COLUMN_ANY ? "NULL" : "");
}

double cell_fraction(const struct view *view, const struct shown_column *shown, size_t row)
{
    struct value cell = cell_at(view, row, shown->cell);
    double fraction = shown->is_share ? share_of(cell, whole_of(view, shown->column)) : value_as_real(cell);
    return fmin(fabs(fraction), 1);
}

static enum tone verdict_tone(struct span verdict)
{
    if (span_starts(verdict, "regress"))
        return TONE_BAD;
    if (span_starts(verdict, "improve"))
        return TONE_GOOD;
    return span_is(verdict, "unchanged") ? TONE_QUIET : TONE_NOTICE;
}

enum tone cell_tone(const struct view *view, const struct shown_column *shown, size_t row)
{
    struct value cell = cell_at(view, row, shown->cell);
    double number = value_as_real(cell);
    if (cell.type == VALUE_NULL)
        return shown->column->type == COLUMN_ANY ? TONE_QUIET : TONE_PLAIN;
    switch (shown->column->type) {
    case COLUMN_VERDICT:
        return verdict_tone(value_as_span(cell));
    case COLUMN_DELTA:
    case COLUMN_CHANGE:
        return number > 0 ? TONE_BAD : number < 0 ? TONE_GOOD : TONE_QUIET;
    case COLUMN_BAR:
        return TONE_BAR;
    case COLUMN_FILE:
        return TONE_QUIET;
    default:
        return shown->is_share || (shown->column->type == COLUMN_COST && number == 0) ? TONE_QUIET
                                                                                      : TONE_PLAIN;
    }
}
