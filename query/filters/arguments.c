#include "query/filters/arguments.h"

#include "schema/support/text.h"

#include <math.h>

__extension__ typedef __int128 wide;

bool percent_parse(const char *option, const char *text, struct value whole, struct value *least,
                   struct error *err)
{
    enum { PARTS = 1000000000 }; /* of one percent */
    struct span number = span_trim(span_of(text));
    double percent;
    span_chop(&number, "%");
    if (!span_real(number, &percent) || !(percent >= 0 && percent <= 100))
        return fail(err, "write a number from 0 to 100, such as 2.5", "--%s: '%s' is not a percentage",
                    option, text);
    wide product = (wide)llround(percent * PARTS) * value_as_integer(whole), divisor = (wide)PARTS * 100;
    *least = whole.type == VALUE_INTEGER
                 ? value_integer((int64_t)(product / divisor + (product % divisor > 0)))
                 : value_real(percent / 100 * value_as_real(whole));
    return true;
}

bool positions_parse(const char *option, const char *text, int64_t *first, int64_t *last, struct error *err)
{
    struct span from, to;
    *first = 1;
    *last = INT64_MAX - 1;
    if (!span_split(span_of(text), ":", &from, &to) || (from.size && !span_integer(from, first)) ||
        (to.size && !span_integer(to, last)) || *first < 1 || *first > *last || *last == INT64_MAX)
        return fail(err, "write FIRST:LAST, counted from 1, such as 10:20", "--%s: '%s' is not a range",
                    option, text);
    return true;
}

static bool parse_seconds(const struct filter *filter, struct filter_values *out, struct error *err)
{
    static const double longest = 9e9;
    struct span from, to;
    double first = 0, last = longest;
    if (!span_split(span_of(filter->argument), ":", &from, &to) || (from.size && !span_real(from, &first)) ||
        (to.size && !span_real(to, &last)) || !(first >= 0 && first < last && last <= longest))
        return fail(err, "write FROM:TO in seconds from the start, such as 1.5:3 or 2:",
                    "--%s: '%s' is not a span of time", filter->name, filter->argument);
    out->first = value_integer(llround(first * 1e9));
    out->second = value_integer(llround(last * 1e9));
    return true;
}

static bool list_names(const struct filter *filters, size_t count, struct arena *arena, struct value *out,
                       struct error *err)
{
    struct buffer json = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_add_char(&json, i ? ',' : '[');
        text_add_json(&json, span_of(filters[i].argument));
    }
    buffer_add_char(&json, ']');
    *out = value_text(json.failed ? NULL : arena_copy(arena, buffer_span(&json)));
    buffer_free(&json);
    return out->type || fail_memory(err);
}

bool filter_parse(enum filter_argument argument, const struct filter *filters, size_t count,
                  struct value whole, struct arena *arena, struct filter_values *out, struct error *err)
{
    const char *name = filters->name, *text = filters->argument;
    struct span key, value;
    *out = (struct filter_values){value_integer(0), value_integer(0)};
    switch (argument) {
    case ARGUMENT_THREADS:
        return list_names(filters, count, arena, &out->first, err);
    case ARGUMENT_NUMBER:
        if (!span_integer(span_of(text), &out->first.integer) || out->first.integer < 0)
            return fail(err, "write a whole number, such as 3", "--%s: '%s' is not a number of frames", name,
                        text);
        out->does_nothing = out->first.integer == 0;
        return true;
    case ARGUMENT_PERCENT:
        if (!percent_parse(name, text, whole, &out->first, err))
            return false;
        out->does_nothing = value_as_real(out->first) == 0;
        return true;
    case ARGUMENT_LABEL:
        if (!span_split(span_of(text), "=", &key, &value))
            return fail(err, "write KEY=VALUE, such as rank=3", "--%s: '%s' has no '='", name, text);
        *out = (struct filter_values){value_span(key), value_span(value)};
        return true;
    case ARGUMENT_SECONDS:
        return parse_seconds(filters, out, err);
    case ARGUMENT_POSITIONS:
        return positions_parse(name, text, &out->first.integer, &out->second.integer, err);
    default:
        return true;
    }
}
