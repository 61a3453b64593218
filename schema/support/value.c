#include "schema/support/value.h"

#include <stdio.h>
#include <stdlib.h>

bool value_parse_number(struct span text, struct value *out)
{
    int64_t integer;
    double real;
    if (span_integer(text, &integer)) {
        *out = value_integer(integer);
        return true;
    }
    struct span digits = text;
    span_skip(&digits, "-");
    if (span_is_digits(digits) || !span_real(text, &real))
        return false;
    *out = value_real(real);
    return true;
}

bool value_add(struct value *sum, struct value more)
{
    bool is_real = sum->type == VALUE_REAL || more.type == VALUE_REAL;
    union amount amount = amount_of(*sum, is_real);
    if (!amount_add(&amount, amount_of(more, is_real), is_real))
        return false;
    *sum = amount_value(amount, is_real);
    return true;
}

void value_write_number(struct buffer *out, struct value number)
{
    if (number.type == VALUE_INTEGER)
        buffer_add_integer(out, number.integer);
    if (number.type != VALUE_REAL)
        return;
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number.real);
        if (strtod(text, NULL) == number.real)
            break;
    }
    buffer_add_text(out, text);
}
