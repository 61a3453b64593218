/* A plain list of name, unit and value, in JSON or CSV. A name that comes again has another metric or, in the
 * same unit, another repetition. */
#include "ingest/formats/csv/csv.h"
#include "ingest/formats/results/fields.h"
#include "ingest/sheet/numbers.h"

static void tell(struct builder *out, struct span name, struct span unit, struct value value)
{
    uint32_t handle = builder_case(out, name, span_of(""));
    if (value.type == VALUE_NULL)
        builder_case_outcome(out, handle, CASE_SKIPPED, span_of("it has no value"));
    else
        builder_result(out, handle, builder_result_metric(out, span_of(""), unit, BETTER_BY_UNIT),
                       value_as_real(value), 0);
}

/* ---- As JSON ---- */

static const char hint[] = "each item is like {\"name\": \"parse\", \"unit\": \"ms\", \"value\": 12.5}";

enum place { ITEM = JSON_TOP + 1, NAME, UNIT, VALUE, PLACES };

static const struct json_rule rules[] = {{JSON_TOP, NULL, JSON_OBJECT, ITEM},
                                         {ITEM, "name", JSON_TEXT, NAME},
                                         {ITEM, "unit", JSON_TEXT, UNIT},
                                         {ITEM, "value", JSON_NUMBER | JSON_TEXT, VALUE}};

struct list {
    struct builder *out;
    struct field fields[PLACES];
    bool has_item;
};

/* A list that lacks a key is told so. */
static int json_bid(struct span head)
{
    int keys = json_has(head, "*.unit") + json_has(head, "*.value");
    return !keys || !json_has(head, "*.name") ? BID_NONE : keys == 2 ? BID_CERTAIN : BID_POSSIBLE + 1;
}

/* Scripts often quote the value. */
static bool take(void *context, int place, struct value value, struct error *err)
{
    struct span text = span_trim(value_as_span(value));
    double number;
    if (place == VALUE && value.type == VALUE_TEXT) {
        if (cell_is_missing(text))
            return true;
        if (!span_real(text, &number))
            return fail(err, hint, "the value '%.*s' is not a number", SPAN_SHOWN(text));
        value = value_real(number);
    }
    return field_set(&((struct list *)context)->fields[place], value, err);
}

static bool end(void *context, int place, struct error *err)
{
    struct list *l = context;
    if (place == JSON_TOP)
        return l->has_item || fail(err, hint, "the list is empty");
    struct span name = span_trim(field_text(&l->fields[NAME]));
    if (!name.size)
        return fail(err, hint, "the result that ends here has no \"name\"");
    if (!field_require(&l->fields[UNIT], "unit", hint, err))
        return false;
    tell(l->out, name, field_text(&l->fields[UNIT]), l->fields[VALUE].value);
    fields_clear(l->fields, PLACES);
    return l->has_item = true;
}

static bool json_list_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules), hint, place_pass, end, take};
    struct list l = {out};
    bool ok = json_read(in, &grammar, &l, err);
    fields_free(l.fields, PLACES);
    return ok;
}

const struct reader results_json_reader = {.name = "results-json", .bid = json_bid, .read = json_list_read};

/* ---- As CSV ---- */

static const char *const titles[] = {"name", "unit", "value", NULL};
static const struct sheet_kind list_sheet = {titles, 3,
                                             "start with a header that has 'name', 'unit' and 'value'"};

/* The first that the sheet lacks, or NULL. */
static const char *missing_title(const struct sheet *sheet)
{
    const char *const *title = titles;
    while (*title && sheet_column(sheet, *title) != NO_COLUMN)
        title++;
    return *title;
}

/* Above folded text, which "parse; ms; 12" would pass for. */
static int csv_bid(struct span head)
{
    struct sheet sheet = {0};
    bool is_list = sheet_peek(&sheet, head, &list_sheet) && !missing_title(&sheet) && !csv_is_profile(head);
    sheet_free(&sheet);
    return is_list ? BID_LIKELY + 1 : BID_NONE;
}

static bool read_rows(const struct sheet *sheet, struct builder *out, struct error *err)
{
    size_t names = sheet_column(sheet, "name"), units = sheet_column(sheet, "unit");
    struct number_column values = numbers_survey(sheet, sheet_column(sheet, "value"));
    if (values.texts)
        return sheet_fail(sheet, values.first_text, values.column, err,
                          "write a plain number or leave it empty; the unit has its own column",
                          "'%.*s' is not a number",
                          SPAN_SHOWN(sheet_cell(sheet, values.first_text, values.column)));
    if (!numbers_settle(&values, 1, builder_options(out)->decimal, err))
        return false;
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (!span_is_among(sheet->columns.items[i].key, "name unit value range extra"))
            builder_skip(out, "columns other than name, unit and value");
    for (size_t row = 0; row < sheet->rows.count && !builder_failed(out); row++) {
        struct span name = cell_trim(sheet_cell(sheet, row, names));
        struct span unit = cell_trim(sheet_cell(sheet, row, units));
        struct value value;
        if (!numbers_read(sheet, &values, row, &value, err))
            return false;
        if (!unit.size && value.type == VALUE_NULL)
            builder_skip(out, "rows with no unit and no value");
        else if (!name.size || !unit.size)
            return sheet_fail(sheet, row, name.size ? units : names, err,
                              "give each row a name and a unit, such as 'count'; remove a row of totals",
                              "the cell is empty");
        else
            tell(out, name, unit, value);
    }
    return values.numbers || fail_at(err, sheet_header_place(sheet), "add a row for each result",
                                     "no row below the header has a value");
}

static bool csv_list_read(struct input *in, struct builder *out, struct error *err)
{
    struct sheet sheet = {0};
    bool ok = sheet_read(&sheet, in, &list_sheet, err) &&
              (!missing_title(&sheet) || fail_at(err, sheet_header_place(&sheet), list_sheet.hint,
                                                 "no column is called '%s'", missing_title(&sheet))) &&
              read_rows(&sheet, out, err);
    sheet_free(&sheet);
    return ok;
}

const struct reader results_csv_reader = {.name = "results-csv", .bid = csv_bid, .read = csv_list_read};
