/* Profiles in CSV. The header tells the shape: a tree, whole stacks, or a flat list of functions. */
#include "ingest/formats/csv/csv.h"

#include "ingest/formats/csv/table.h"
#include "ingest/reader.h"

static const char *const shape_keys[] = {FUNCTION_KEYS, STACK_KEYS, NULL};
static const struct sheet_kind profile_sheet = {
    shape_keys, 2, "start with a header that has a 'function' or 'stack' column, and one for each metric"};

/* Folded text such as "path;open 12" passes for a header, but the next line does not end in a lone number. */
static bool has_figures(const struct sheet *sheet)
{
    size_t last = sheet->columns.count - 1;
    struct span title = sheet->columns.items[last].title;
    if (is_digit(title.data[title.size - 1]))
        return sheet->rows.count && sheet->rows.items[0].count == last + 1 &&
               cell_decimals(sheet_cell(sheet, 0, last));
    for (size_t row = 0; row < sheet->rows.count; row++)
        for (size_t column = 0; column <= last; column++)
            if (cell_decimals(sheet_cell(sheet, row, column)))
                return true;
    return !sheet->rows.count || sheet->rows.items[0].count == sheet->columns.count;
}

bool csv_is_profile(struct span head)
{
    struct sheet sheet = {0};
    bool is_profile = sheet_peek(&sheet, head, &profile_sheet) && has_figures(&sheet);
    sheet_free(&sheet);
    return is_profile;
}

/* Below BID_LIKELY, since a directory of profiles often holds tables that are about them. */
static int csv_bid(struct span head)
{
    return csv_is_profile(head) ? BID_LIKELY - 10 : BID_NONE;
}

/* People type "main; work". A name that starts with a space keeps it, unless all do. */
static bool pads_frames(const struct cost_table *t)
{
    for (size_t row = 0; row < t->sheet.rows.count; row++) {
        struct span rest = sheet_cell(&t->sheet, row, t->stack), frame;
        while (span_next(&rest, ';', &frame))
            if (rest.size && rest.data[0] != ' ')
                return false;
    }
    return true;
}

static uint32_t make_stack(struct builder *out, struct span frames, bool is_padded)
{
    uint32_t node = 0;
    for (struct span name; span_next(&frames, ';', &name);) {
        name = is_padded ? span_trim(name) : name;
        if (name.size)
            node = builder_node(out, node, builder_function(out, (struct function_spec){name}));
    }
    return builder_node_stack(out, node);
}

static bool read_rows(struct cost_table *t)
{
    bool has_stacks = t->stack != NO_COLUMN, is_padded = has_stacks && pads_frames(t), ok = true;
    if (!has_stacks)
        builder_graph(t->out, EDGES_COSTLESS);
    for (size_t row = 0; ok && row < t->sheet.rows.count && !builder_failed(t->out); row++) {
        if (!cost_table_has_costs(t, row)) {
            builder_skip(t->out, "rows with no value");
        } else if (has_stacks || !sheet_cell(&t->sheet, row, t->function).size) {
            ok = cost_table_add(t, row, make_stack(t->out, sheet_cell(&t->sheet, row, t->stack), is_padded),
                                0);
        } else {
            struct frame frame = {cost_table_function(t, row)};
            ok = cost_table_add(t, row, builder_stack(t->out, &frame, 1), frame.function);
        }
    }
    return ok;
}

static bool csv_read(struct input *in, struct builder *out, struct error *err)
{
    struct cost_table t = {out, err};
    bool ok = sheet_read(&t.sheet, in, &profile_sheet, err) && cost_table_start(&t);
    ok = ok && (cost_table_is_tree(&t) ? csv_read_tree(&t) : read_rows(&t));
    cost_table_free(&t);
    return ok;
}

const struct reader csv_reader = {.name = "csv", .bid = csv_bid, .read = csv_read};
