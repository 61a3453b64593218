#include "ingest/formats/csv/table.h"

#include "ingest/formats/csv/titles.h"
#include "ingest/input/json.h"
#include "schema/units.h"

#include <math.h>

static bool may_hold_costs(const struct cost_table *t, size_t column)
{
    const size_t taken[] = {t->id,   t->parent, t->function, t->stack,
                            t->file, t->module, t->thread,   t->metric};
    struct span key = t->sheet.columns.items[column].key;
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (column == taken[i])
            return false;
    return !title_is_total(key) && !span_ends(key, "_id") && !span_starts(key, "unnamed:") &&
           !is_one_of(key, "", "#", "index", "id", "pid", "tid", "rank", "level", "depth", "line", "path",
                      "commit");
}

/* "12 ms" */
static bool is_quantity(struct span cell)
{
    size_t size = cell.size;
    while (size && !is_digit(cell.data[size - 1]))
        size--;
    struct span unit = cell_trim(span_tail(cell, size));
    return cell_decimals(span_head(cell, size)) &&
           (is_known_unit(unit) || is_one_of(unit, "B", "kB", "KiB", "MB", "MiB", "GB", "GiB", "k", "M"));
}

/* A column that is mostly numbers counts, so that its other cells are reported and not passed over. */
static bool find_costs(struct cost_table *t)
{
    const struct sheet *sheet = &t->sheet;
    for (size_t column = 0; column < sheet->columns.count; column++) {
        if (!may_hold_costs(t, column))
            continue;
        struct number_column found = numbers_survey(sheet, column);
        bool counts = !sheet->rows.count || (found.numbers && found.numbers >= found.texts) ||
                      (found.texts && is_quantity(sheet_cell(sheet, found.first_text, column)));
        if (counts && !array_add(&t->costs, found))
            return fail_memory(t->err);
        if (!counts && found.numbers)
            builder_skip(t->out, "columns with more texts than numbers");
    }
    if (!t->costs.count)
        return fail_at(
            t->err, sheet_header_place(sheet),
            "add a column of self costs, such as 'samples' or 'time (ms)'; ids and totals do not count",
            "no column holds costs");
    return (array_extend(&t->metrics, t->costs.count) && array_extend(&t->totals, t->costs.count)) ||
           fail_memory(t->err);
}

static const struct sheet_column *column_of(const struct cost_table *t, const struct number_column *numbers)
{
    return &t->sheet.columns.items[numbers->column];
}

/* NULL if the units do not convert. A unit that only one title names holds for both. */
static struct value factor_between(const struct sheet_column *from, const struct sheet_column *to)
{
    struct metric_spec a = {0}, b = {0};
    title_split(from->title, &a);
    title_split(to->title, &b);
    /* The spelling of a known unit has a final NUL. */
    return a.unit.size && b.unit.size ? unit_factor(unit_spelling(a.unit).data, unit_spelling(b.unit).data, 0)
                                      : value_integer(1);
}

/* The self column whose title is like that of the totals, or else the only one that says "self". */
static size_t find_partner(const struct cost_table *t, const struct number_column *totals)
{
    size_t marked = NO_COLUMN, marked_count = 0;
    for (size_t i = 0; i < t->metrics.count; i++) {
        const struct sheet_column *own = column_of(t, &t->costs.items[i]);
        if (t->costs.items[i].is_percent || span_contains(own->key, "%") || t->totals.items[i].place ||
            !factor_between(column_of(t, totals), own).type)
            continue;
        if (titles_match(own->key, column_of(t, totals)->key))
            return i;
        marked = title_is_self(own->key) ? i : marked;
        marked_count += title_is_self(own->key);
    }
    return marked_count == 1 && (titles_match(column_of(t, totals)->key, span_of("")) ||
                                 titles_match(column_of(t, &t->costs.items[marked])->key, span_of("")))
               ? marked
               : NO_COLUMN;
}

/* Only a flat list needs its totals. gprof's "cumulative seconds" is a running sum, and profdb's own
 * total_min a lower bound. */
static bool find_totals(struct cost_table *t)
{
    const struct sheet *sheet = &t->sheet;
    for (size_t column = 0; t->stack == NO_COLUMN && !cost_table_is_tree(t) && column < sheet->columns.count;
         column++) {
        const struct sheet_column *own = &sheet->columns.items[column];
        if (!title_is_total(own->key) || span_contains(own->key, "%") ||
            is_one_of(own->key, "total_min", "cumulative_seconds"))
            continue;
        struct number_column totals = numbers_survey(sheet, column);
        if (!totals.numbers || totals.is_percent)
            continue;
        size_t partner = totals.texts ? NO_COLUMN : find_partner(t, &totals);
        if (partner == NO_COLUMN) {
            builder_warn(
                t->out,
                totals.texts
                    ? "columns of totals that are left out for having texts in them"
                    : "columns of totals that are left out, as no title of self costs is like theirs");
            continue;
        }
        t->totals.items[partner] = (struct total_column){
            t->costs.count, factor_between(own, column_of(t, &t->costs.items[partner]))};
        if (!array_add(&t->costs, totals))
            return fail_memory(t->err);
    }
    return true;
}

static void choose_kind(const struct cost_table *t, struct metric_spec *spec)
{
    spec->counts_calls = is_one_of(spec->name, "calls", "ncalls", "visits");
    if (spec->counts_calls)
        spec->kind = METRIC_COUNTED;
    else if ((is_time_unit(spec->unit) || span_contains(spec->name, "time")) &&
             sheet_column(&t->sheet, "samples") == NO_COLUMN)
        spec->kind = METRIC_TIMED;
}

/* Capitals in a header mean nothing, unless it is otherwise in lower case, as in "stack,Ir". */
static bool fold_case(struct cost_table *t, struct span *name)
{
    const struct sheet_column *shape =
        &t->sheet.columns.items[t->function != NO_COLUMN ? t->function : t->stack];
    if (span_equal(shape->title, shape->key) &&
        !is_one_of(*name, "samples", "time", "self", "calls", "count"))
        return true;
    char *lower = arena_copy(&t->sheet.arena, *name);
    for (size_t i = 0; lower && i < name->size; i++)
        lower[i] = (char)(lower[i] >= 'A' && lower[i] <= 'Z' ? lower[i] - 'A' + 'a' : lower[i]);
    name->data = lower;
    return lower || fail_memory(t->err);
}

static bool is_self(const struct cost_table *t, size_t index)
{
    return span_is(t->sheet.columns.items[t->costs.items[index].column].key, "self");
}

static uint32_t row_metric(struct cost_table *t, size_t row)
{
    struct metric_spec spec = {cell_trim(sheet_cell(&t->sheet, row, t->metric)),
                               cell_trim(sheet_cell(&t->sheet, row, t->unit))};
    choose_kind(t, &spec);
    return builder_metric(t->out, spec);
}

static bool is_side_figure(const struct cost_table *t, size_t index)
{
    const struct number_column *costs = &t->costs.items[index];
    return costs->is_percent ||
           is_one_of(t->sheet.columns.items[costs->column].key, "calls", "ncalls", "visits");
}

/* Unless one is called time, the default is the first that is declared, so shares and numbers of calls come
 * last. --value names the first. */
static bool declare_metrics(struct cost_table *t, bool are_side_figures, struct span *own_name)
{
    for (size_t i = 0; i < t->metrics.count; i++) {
        if (is_side_figure(t, i) != are_side_figures || (t->metric != NO_COLUMN && is_self(t, i)))
            continue;
        struct metric_spec spec = {.unit = span_of(t->costs.items[i].is_percent ? "percent" : "")};
        title_split(t->sheet.columns.items[t->costs.items[i].column].title, &spec);
        if (!fold_case(t, &spec.name))
            return false;
        if (own_name->size && !span_split(*own_name, ":", &spec.name, &spec.unit))
            spec.name = *own_name;
        spec.is_default = own_name->size;
        own_name->size = 0;
        choose_kind(t, &spec);
        t->metrics.items[i] = builder_metric(t->out, spec);
        for (size_t other = 0; other < t->metrics.count && !builder_failed(t->out); other++)
            if (other != i && t->metrics.items[other] == t->metrics.items[i])
                return fail_at(t->err, sheet_header_place(&t->sheet), "rename or remove one of them",
                               "two columns are called '%.*s'", SPAN_SHOWN(spec.name));
    }
    return true;
}

/* A last row named "Total" that holds the sum of the others is a spreadsheet's, not a function's. */
static bool drop_sum_row(struct cost_table *t)
{
    struct sheet *sheet = &t->sheet;
    size_t last = sheet->rows.count;
    while (last && !cost_table_has_costs(t, last - 1))
        last--;
    bool is_named = false;
    for (size_t column = 0; last > 1 && column < sheet->columns.count; column++) {
        struct span cell = cell_trim(sheet_cell(sheet, last - 1, column));
        span_chop(&cell, ":");
        is_named |= is_one_of(cell, "total", "totals", "grand total", "sum");
    }
    for (size_t i = 0; is_named && i < t->metrics.count; i++) {
        struct value cost = value_null();
        double above = 0;
        for (size_t row = 0; row < last; row++) {
            above += value_as_real(cost);
            if (!numbers_read(sheet, &t->costs.items[i], row, &cost, t->err))
                return false;
        }
        if (above != 0 && fabs(value_as_real(cost) - above) <= fabs(above) * 1e-3) {
            builder_warn(t->out, "last rows taken for the sum of the others");
            sheet->rows.count = last - 1;
            break;
        }
    }
    return true;
}

bool cost_table_start(struct cost_table *t)
{
    const struct sheet *sheet = &t->sheet;
    struct span own_name = span_of(builder_options(t->out)->value);
    t->id = sheet_column(sheet, ID_KEYS);
    t->parent = sheet_column(sheet, PARENT_KEYS);
    t->function = sheet_column(sheet, FUNCTION_KEYS);
    t->stack = sheet_column(sheet, STACK_KEYS);
    t->file = sheet_column(sheet, "file", "filename", "file_name");
    t->module = sheet_column(sheet, "module");
    t->line = sheet_column(sheet, "line");
    t->thread = sheet_column(sheet, "thread", "thread_id", "tid");
    t->metric = sheet_column(sheet, "self") == NO_COLUMN ? NO_COLUMN : sheet_column(sheet, "metric");
    t->unit = sheet_column(sheet, "unit");
    t->total_kind = sheet_column(sheet, "total_kind");
    if (!find_costs(t) || !find_totals(t) ||
        !numbers_settle(t->costs.items, t->costs.count, builder_options(t->out)->decimal, t->err))
        return false;
    if (t->metric != NO_COLUMN && sheet->rows.count)
        row_metric(t, 0);
    return declare_metrics(t, false, &own_name) && declare_metrics(t, true, &own_name) && drop_sum_row(t);
}

bool cost_table_has_costs(const struct cost_table *t, size_t row)
{
    for (size_t i = 0; i < t->metrics.count; i++)
        if (sheet_cell(&t->sheet, row, t->costs.items[i].column).size)
            return true;
    return false;
}

uint32_t cost_table_function(struct cost_table *t, size_t row)
{
    const struct sheet *sheet = &t->sheet;
    struct function_spec spec = {sheet_cell(sheet, row, t->function),
                                 cell_trim(sheet_cell(sheet, row, t->file)),
                                 cell_trim(sheet_cell(sheet, row, t->module))};
    cell_integer(sheet_cell(sheet, row, t->line), &spec.line);
    return builder_function(t->out, spec);
}

static bool find_thread(struct cost_table *t, size_t row, uint32_t *out)
{
    struct span name = cell_trim(sheet_cell(&t->sheet, row, t->thread)), none = span_of("");
    if (!name.size)
        return true;
    uint32_t number = interner_add(&t->thread_names, name);
    bool is_id = span_is_digits(name);
    if (!number ||
        (number > t->threads.count &&
         !array_add(&t->threads, builder_thread(t->out, is_id ? none : name, is_id ? name : none))))
        return fail_memory(t->err);
    *out = t->threads.items[number - 1];
    return true;
}

static bool add_total(struct cost_table *t, size_t row, struct total_column column, uint32_t function,
                      uint32_t metric)
{
    struct span kind = cell_trim(sheet_cell(&t->sheet, row, t->total_kind));
    struct total total = {is_one_of(kind, "", "exact") ? TOTAL_EXACT : TOTAL_ESTIMATE};
    if (!numbers_read(&t->sheet, &t->costs.items[column.place], row, &total.most, t->err))
        return false;
    if (value_is_number(total.most) && value_as_real(column.factor) != 1)
        total.most = json_number(value_as_real(total.most) * value_as_real(column.factor));
    if (value_is_number(total.most))
        builder_total(t->out, function, metric, total);
    return true;
}

bool cost_table_add(struct cost_table *t, size_t row, uint32_t stack, uint32_t function)
{
    struct sample made = {stack};
    if (!find_thread(t, row, &made.thread))
        return false;
    if (!sheet_cell(&t->sheet, row, t->function).size && !sheet_cell(&t->sheet, row, t->stack).size)
        builder_warn(t->out, "rows that name no function");
    uint32_t sample = builder_sample(t->out, made);
    /* Where rows name their metric, the other columns are repeated for each. */
    bool is_repeat = !span_equal(sheet_cell(&t->sheet, row, t->metric), sheet_cell(&t->sheet, 0, t->metric));
    for (size_t i = 0; i < t->metrics.count; i++) {
        struct value cost;
        if (!numbers_read(&t->sheet, &t->costs.items[i], row, &cost, t->err))
            return false;
        if (cost.type == VALUE_REAL && is_side_figure(t, i) && !t->costs.items[i].is_percent)
            cost = json_number(cost.real); /* Calls are whole, also as 20.0 or 2e1. */
        if (!value_is_number(cost) && !is_side_figure(t, i))
            builder_warn(t->out, "missing numbers, taken as 0");
        uint32_t metric = t->metrics.items[i] ? t->metrics.items[i] : row_metric(t, row);
        if (is_repeat && t->metrics.items[i])
            continue;
        builder_add(t->out, sample, metric, cost);
        if (function && t->totals.items[i].place && !add_total(t, row, t->totals.items[i], function, metric))
            return false;
    }
    return true;
}

void cost_table_free(struct cost_table *t)
{
    sheet_free(&t->sheet);
    interner_free(&t->thread_names);
    free(t->costs.items);
    free(t->metrics.items);
    free(t->totals.items);
    free(t->threads.items);
}
