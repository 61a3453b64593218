#include "ingest/sheet/numbers.h"

struct number_column numbers_survey(const struct sheet *sheet, size_t column)
{
    struct number_column found = {column};
    for (size_t row = 0; row < sheet->rows.count; row++) {
        struct span cell = sheet_cell(sheet, row, column);
        enum decimal marks = cell_decimals(cell);
        if (marks) {
            found.numbers++;
            found.is_percent |= span_ends(cell_trim(cell), "%");
            found.mark = found.mark || marks == DECIMAL_EITHER ? found.mark : marks;
        } else if (!cell_is_missing(cell) && !found.texts++) {
            found.first_text = row;
        }
    }
    return found;
}

bool numbers_settle(struct number_column *columns, size_t count, const char *option, struct error *err)
{
    enum decimal given = span_is_caseless(span_of(option), "point")   ? DECIMAL_POINT
                         : span_is_caseless(span_of(option), "comma") ? DECIMAL_COMMA
                                                                      : DECIMAL_UNKNOWN;
    if (option && !given)
        return fail(err, "write --decimal point or --decimal comma", "--decimal: '%s' is not a decimal mark",
                    option);
    enum decimal seen = DECIMAL_UNKNOWN;
    for (size_t i = 0; i < count; i++)
        seen |= columns[i].mark;
    for (size_t i = 0; i < count; i++)
        columns[i].mark = given ? given : columns[i].mark ? columns[i].mark : seen % DECIMAL_EITHER;
    return true;
}

bool numbers_read(const struct sheet *sheet, const struct number_column *column, size_t row,
                  struct value *out, struct error *err)
{
    struct span cell = sheet_cell(sheet, row, column->column);
    enum decimal marks = cell_decimals(cell), mark = column->mark;
    *out = value_null();
    if (!marks)
        return cell_is_missing(cell) ||
               sheet_fail(
                   sheet, row, column->column, err,
                   "write a plain number or leave it empty; a unit goes in the title, as in 'time (ms)'",
                   "'%.*s' is not a number", SPAN_SHOWN(cell));
    /* Between commas, 1.234 is what every program writes; where commas are decimal, ';' is the separator. */
    if (!mark && (span_contains(cell, ",") || (span_contains(cell, ".") && sheet->separator != ',')))
        return sheet_fail(sheet, row, column->column, err,
                          "say which with --decimal point or --decimal comma",
                          "'%.*s' may have a decimal mark or a thousands separator", SPAN_SHOWN(cell));
    mark = mark ? mark : DECIMAL_POINT;
    if (!(marks & mark))
        return sheet_fail(sheet, row, column->column, err,
                          "use one decimal mark in the whole column, and name that one with --decimal",
                          "'%.*s' is not a number with a decimal %s", SPAN_SHOWN(cell),
                          mark == DECIMAL_POINT ? "point" : "comma");
    if (column->is_percent && !span_ends(cell_trim(cell), "%") && !span_is(cell, "0"))
        return sheet_fail(sheet, row, column->column, err, "give all the cells of the column one format",
                          "'%.*s' stands among percentages", SPAN_SHOWN(cell));
    return cell_number(cell, mark, out) ||
           sheet_fail(sheet, row, column->column, err, "record it in a coarser unit",
                      "%.*s does not fit in 64 bits", SPAN_SHOWN(cell));
}
