#include "ingest/sheet/cells.h"

#include "schema/support/array.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"

enum { NUMBER_BYTES = 400 };

struct span cell_trim(struct span cell)
{
    do
        cell = span_trim(cell);
    while (span_skip(&cell, NO_BREAK_SPACE) || span_chop(&cell, NO_BREAK_SPACE) ||
           span_skip(&cell, NARROW_SPACE) || span_chop(&cell, NARROW_SPACE));
    return cell;
}

bool cell_is_missing(struct span cell)
{
    static const char *const marks[] = {"", "-", "\xe2\x80\x93", "NA", "N/A", "<NA>", "NaN", "NULL", "None"};
    cell = cell_trim(cell);
    if (cell.size && is_digit(cell.data[0]))
        return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_is_caseless(cell, marks[i]))
            return true;
    return false;
}

/* A number in C's spelling. It is never longer than the cell. */
struct plain {
    char text[NUMBER_BYTES];
    size_t size;
};

static size_t copy_digits(struct span *rest, struct plain *out)
{
    size_t count = 0;
    for (; count < rest->size && is_digit(rest->data[count]); count++)
        out->text[out->size++] = rest->data[count];
    *rest = span_tail(*rest, count);
    return count;
}

static bool skip_group_mark(struct span *rest, enum decimal mark)
{
    return span_skip(rest, mark == DECIMAL_POINT ? "," : ".") || span_skip(rest, " ") ||
           span_skip(rest, "'") || span_skip(rest, NO_BREAK_SPACE) || span_skip(rest, NARROW_SPACE) ||
           span_skip(rest, "\xe2\x80\x89") || span_skip(rest, "\xe2\x80\x99");
}

/* Groups have three digits, but in India all except the last have two. */
static bool copy_whole_part(struct span *rest, enum decimal mark, struct plain *out)
{
    bool starts_with_zero = span_starts(*rest, "0"), allows_pairs = mark == DECIMAL_POINT;
    size_t first = copy_digits(rest, out), last = 3;
    while (rest->size && skip_group_mark(rest, mark)) {
        if (!first || first > 3 || starts_with_zero || (last != 3 && !(last == 2 && allows_pairs)))
            return false;
        last = copy_digits(rest, out);
    }
    return last == 3;
}

static bool respell(struct span rest, enum decimal mark, struct plain *out)
{
    rest = cell_trim(rest);
    out->size = 0;
    if (rest.size >= NUMBER_BYTES)
        return false;
    if (span_chop(&rest, "%"))
        rest = cell_trim(rest);
    bool is_bracketed = span_starts(rest, "(") && span_chop(&rest, ")") && span_skip(&rest, "(");
    if (is_bracketed || span_skip(&rest, "-") || span_skip(&rest, "\xe2\x88\x92"))
        out->text[out->size++] = '-';
    else
        span_skip(&rest, "+");
    size_t start = out->size;
    if (!copy_whole_part(&rest, mark, out))
        return false;
    size_t whole = out->size, fraction = 0;
    if (span_skip(&rest, mark == DECIMAL_POINT ? "." : ",")) {
        out->text[out->size++] = '.';
        fraction = copy_digits(&rest, out);
        while (whole > start && out->size > whole && strchr("0.", out->text[out->size - 1]))
            out->size--;
    }
    if (whole == start && !fraction)
        return false;
    if (span_skip(&rest, "e") || span_skip(&rest, "E")) {
        out->text[out->size++] = 'e';
        if (!span_skip(&rest, "+") && span_skip(&rest, "-"))
            out->text[out->size++] = '-';
        return copy_digits(&rest, out) && !rest.size;
    }
    return !rest.size;
}

enum decimal cell_decimals(struct span cell)
{
    struct plain unused;
    if (span_is_digits(cell))
        return DECIMAL_EITHER;
    return (respell(cell, DECIMAL_POINT, &unused) ? DECIMAL_POINT : 0) |
           (respell(cell, DECIMAL_COMMA, &unused) ? DECIMAL_COMMA : 0);
}

bool cell_number(struct span cell, enum decimal mark, struct value *out)
{
    struct plain plain;
    if (span_is_digits(cell))
        return value_parse_number(cell, out);
    return respell(cell, mark, &plain) && value_parse_number((struct span){plain.text, plain.size}, out);
}

bool cell_integer(struct span cell, int64_t *out)
{
    struct value point = value_null(), comma = value_null();
    cell_number(cell, DECIMAL_POINT, &point);
    cell_number(cell, DECIMAL_COMMA, &comma);
    bool takes_comma = point.type != VALUE_INTEGER || value_as_integer(comma) > point.integer;
    struct value chosen = takes_comma && comma.type == VALUE_INTEGER ? comma : point;
    *out = value_as_integer(chosen);
    return chosen.type == VALUE_INTEGER;
}
