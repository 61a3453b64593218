#include "cli/render/gate.h"

#include "cli/render/cell.h"

bool gate_is_regression(const struct table *table, const struct value *row)
{
    return table_cell(table, row, "sentence").type;
}

bool gate_fails(const struct table *table, const struct value *row)
{
    return value_as_integer(table_cell(table, row, "fails"));
}

void gate_add_words(struct buffer *out, const struct table *table, const struct value *row, bool in_full)
{
    buffer_add(out, value_as_span(table_cell(table, row, "sentence")));
    for (size_t i = 0; in_full && i < table->columns.count; i++) {
        if (table->columns.items[i].flags & BELOW && row[i].size) {
            buffer_add_char(out, '\n');
            cell_add_below(out, &table->columns.items[i], value_as_span(row[i]));
        }
    }
}

void gate_add_series(struct buffer *out, const struct table *table, const struct value *row)
{
    struct span runner = value_as_span(table_cell(table, row, "runner"));
    buffer_format(out, "%s of %s%s%s", table_cell(table, row, "metric").text,
                  table_cell(table, row, "benchmark").text, runner.size ? " on " : "", runner.data);
}
