/* Criterion's samples, from cargo-criterion's messages or from a raw.csv. A sample is a repetition, and is
 * given as the sum over its iterations. cargo.c reads the text that Criterion prints. */
#include "ingest/formats/results/fields.h"
#include "ingest/input/log.h"
#include "ingest/sheet/numbers.h"

struct batch {
    double sum, iterations, work; /* `work` is of one iteration, or 0 */
    struct span unit, work_unit;
};

static bool tell_batch(struct builder *out, uint32_t handle, struct batch b, const char *hint,
                       struct error *err)
{
    if (!(b.iterations >= 1 && b.iterations <= 0x1p62))
        return fail(err, hint, "a sample has %g iterations", b.iterations);
    double each = b.sum / b.iterations;
    builder_result(out, handle, builder_result_metric(out, span_of(""), b.unit, BETTER_LOWER), each,
                   (int64_t)b.iterations);
    const char *rate = span_is(b.work_unit, "bytes")      ? "bytes/ns"
                       : span_is(b.work_unit, "bits")     ? "bits/ns"
                       : span_is(b.work_unit, "elements") ? "elements/ns"
                                                          : NULL;
    if (rate && each > 0 && span_is(b.unit, "ns"))
        builder_result(out, handle, builder_result_metric(out, span_of(""), span_of(rate), BETTER_BY_UNIT),
                       b.work / each, (int64_t)b.iterations);
    return true;
}

/* ---- cargo-criterion's messages, one on each line ---- */

static const char json_hint[] = "import the whole output of 'cargo criterion --message-format=json'";

enum place {
    REASON = JSON_TOP + 1,
    ID,
    UNIT,
    COUNTS,
    COUNT,
    SUMS,
    SUM,
    WORKS,
    WORK,
    AMOUNT,
    WORK_UNIT,
    PLACES
};

static const struct json_rule rules[] = {
    {JSON_TOP, "reason", JSON_TEXT, REASON}, {JSON_TOP, "id", JSON_TEXT, ID},
    {JSON_TOP, "unit", JSON_TEXT, UNIT},     {JSON_TOP, "iteration_count", JSON_ARRAY, COUNTS},
    {COUNTS, NULL, JSON_INTEGER, COUNT},     {JSON_TOP, "measured_values", JSON_ARRAY, SUMS},
    {SUMS, NULL, JSON_NUMBER, SUM},          {JSON_TOP, "throughput", JSON_ARRAY, WORKS},
    {WORKS, NULL, JSON_OBJECT, WORK},        {WORK, "per_iteration", JSON_NUMBER, AMOUNT},
    {WORK, "unit", JSON_TEXT, WORK_UNIT},
};

struct messages {
    struct builder *out;
    struct json *json;
    struct field fields[PLACES];
    bool has_case;
};

static bool is_message(struct span line)
{
    return json_has(line, "reason") && json_has(line, "iteration_count");
}

static int json_bid(struct span head)
{
    return log_has(head, "\"benchmark-complete\"", is_message) ? BID_CERTAIN : BID_NONE;
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct field *field = &((struct messages *)context)->fields[place];
    return place == COUNT || place == SUM ? field_add(field, value_as_real(value), err)
                                          : field_set(field, value, err);
}

static bool tell_message(struct messages *m, struct error *err)
{
    const struct field *f = m->fields;
    if (!field_require(&f[ID], "id", json_hint, err) || !field_require(&f[UNIT], "unit", json_hint, err))
        return false;
    if (!f[SUM].numbers.count || f[SUM].numbers.count != f[COUNT].numbers.count)
        return fail(err, json_hint, "there are %zu \"measured_values\", and %zu in \"iteration_count\"",
                    f[SUM].numbers.count, f[COUNT].numbers.count);
    uint32_t handle = builder_case(m->out, field_text(&f[ID]), span_of(""));
    bool ok = m->has_case = true;
    for (size_t i = 0; ok && i < f[SUM].numbers.count; i++) {
        struct batch batch = {f[SUM].numbers.items[i], f[COUNT].numbers.items[i],
                              value_as_real(f[AMOUNT].value), field_text(&f[UNIT]),
                              field_text(&f[WORK_UNIT])};
        ok = tell_batch(m->out, handle, batch, json_hint, err);
    }
    return ok;
}

static bool end(void *context, int place, struct error *err)
{
    struct messages *m = context;
    if (place != JSON_TOP)
        return true;
    bool is_result =
        span_is(field_text(&m->fields[REASON]), "benchmark-complete") || m->fields[SUM].numbers.count;
    bool ok = !is_result || tell_message(m, err);
    fields_clear(m->fields, PLACES);
    return ok;
}

/* The benchmarks' own output may stand between the messages, and before one on its line. */
static bool take_line(void *context, struct span line, bool is_ended, struct error *err)
{
    struct messages *m = context;
    struct span before, after;
    (void)err;
    if (span_split(line, "{\"reason\"", &before, &after))
        return json_tell_line(m->json, span_tail(line, before.size));
    bool is_part = span_contains(line, "\"measured_values\"") || (!is_ended && span_starts(line, "{"));
    return !is_part || json_tell_line(m->json, line);
}

static bool messages_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules),    json_hint, place_pass, end,
                                                take,  .is_sequence = true};
    struct messages m = {out};
    struct where file = where_file(input_where(in).file);
    bool ok = ((m.json = json_open(&grammar, &m, err)) || fail_memory(err)) &&
              log_read(in, take_line, &m, err) &&
              (m.has_case || fail_at(err, file, json_hint, "no line is the message of a benchmark"));
    json_close(m.json);
    fields_free(m.fields, PLACES);
    return ok;
}

const struct reader criterion_json_reader = {
    .name = "criterion-json", .bid = json_bid, .read = messages_read};

/* ---- raw.csv ---- */

enum column {
    MEASURED,
    ITERATIONS,
    WORK_DONE,
    NUMBERS,
    GROUP = NUMBERS,
    FUNCTION,
    INPUT,
    MEASURE,
    WORK_TYPE,
    COLUMNS
};

static const char *const titles[COLUMNS + 1] = {
    "sample_measured_value", "iteration_count", "throughput_num", "group", "function", "value", "unit",
    "throughput_type"};
static const struct sheet_kind raw_sheet = {titles, NUMBERS,
                                            "import target/criterion/NAME/new/raw.csv as Criterion wrote it"};

/* Above a profile in CSV, which has a 'function' too. Below BID_LIKELY, since a directory has each file
 * twice: in new/ and in base/. */
static int csv_bid(struct span head)
{
    struct sheet sheet = {0};
    bool is_raw = sheet_peek(&sheet, head, &raw_sheet) && sheet_column(&sheet, titles[MEASURED]) != NO_COLUMN;
    sheet_free(&sheet);
    return is_raw ? BID_LIKELY - 1 : BID_NONE;
}

static bool read_row(const struct sheet *sheet, size_t row, const size_t *columns,
                     const struct number_column *numbers, struct buffer *name, struct builder *out,
                     struct error *err)
{
    struct value values[NUMBERS];
    for (size_t i = 0; i < NUMBERS; i++) {
        if (!numbers_read(sheet, &numbers[i], row, &values[i], err))
            return false;
        if (i != WORK_DONE && values[i].type == VALUE_NULL)
            return sheet_fail(sheet, row, columns[i], err, raw_sheet.hint, "the cell is empty");
    }
    if (!sheet_cell(sheet, row, columns[MEASURE]).size)
        return sheet_fail(sheet, row, columns[MEASURE], err, raw_sheet.hint, "the cell is empty");
    name->size = 0;
    for (size_t i = GROUP; i <= INPUT; i++) {
        struct span part = sheet_cell(sheet, row, columns[i]);
        buffer_add_text(name, name->size && part.size ? "/" : "");
        buffer_add(name, part);
    }
    if (name->failed)
        return fail_memory(err);
    struct batch batch = {value_as_real(values[MEASURED]), value_as_real(values[ITERATIONS]),
                          value_as_real(values[WORK_DONE]), sheet_cell(sheet, row, columns[MEASURE]),
                          sheet_cell(sheet, row, columns[WORK_TYPE])};
    return tell_batch(out, builder_case(out, buffer_span(name), span_of("")), batch, raw_sheet.hint, err) ||
           sheet_locate(sheet, row, columns[ITERATIONS], err);
}

static bool read_rows(const struct sheet *sheet, struct builder *out, struct error *err)
{
    size_t columns[COLUMNS];
    struct number_column numbers[NUMBERS];
    for (size_t i = 0; i < COLUMNS; i++)
        if ((columns[i] = sheet_column(sheet, titles[i])) == NO_COLUMN)
            return fail_at(err, sheet_header_place(sheet), raw_sheet.hint, "no column is called '%s'",
                           titles[i]);
    for (size_t i = 0; i < NUMBERS; i++)
        numbers[i] = numbers_survey(sheet, columns[i]);
    struct buffer name = {0};
    bool ok = numbers_settle(numbers, NUMBERS, builder_options(out)->decimal, err) &&
              (sheet->rows.count ||
               fail_at(err, sheet_header_place(sheet), raw_sheet.hint, "no sample follows the header"));
    for (size_t row = 0; ok && row < sheet->rows.count; row++)
        ok = read_row(sheet, row, columns, numbers, &name, out, err);
    buffer_free(&name);
    return ok;
}

/* Criterion ends every line, and a last number that was cut would give a wrong time. */
static bool csv_read(struct input *in, struct builder *out, struct error *err)
{
    struct sheet sheet = {0};
    bool ok = sheet_read(&sheet, in, &raw_sheet, err) &&
              (input_line_ended(in) ||
               fail_at(err, input_where(in), raw_sheet.hint, "the file ends within a line")) &&
              read_rows(&sheet, out, err);
    sheet_free(&sheet);
    return ok;
}

const struct reader criterion_csv_reader = {.name = "criterion-csv", .bid = csv_bid, .read = csv_read};
