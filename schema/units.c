#include "schema/units.h"

#include "schema/support/array.h"

static const struct {
    const char *name;
    int64_t nanoseconds;
    const char *other_spellings[6];
} units[] = {
    {"seconds", 1000000000, {"s", "sec", "secs", "second"}},
    {"milliseconds", 1000000, {"ms", "msec", "millis", "millisecond"}},
    {"microseconds", 1000, {"us", "\xc2\xb5s", "\xce\xbcs", "usec", "microsecond"}},
    {"nanoseconds", 1, {"ns", "nsec", "nanos", "nanosecond"}},
    {"10ns", 10, {0}}, /* Xdebug 3 */
    {"bytes", 0, {"byte"}},
    {"words", 0, {"word"}},
    {"count", 0, {"", "occ", "#", "counts"}},
};

struct span unit_spelling(struct span unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        bool same = span_is_caseless(unit, units[i].name);
        for (const char *const *other = units[i].other_spellings; !same && *other; other++)
            same = span_is_caseless(unit, *other);
        if (same)
            return span_of(units[i].name);
    }
    return unit;
}

int64_t unit_nanoseconds(const char *unit)
{
    for (size_t i = 0; unit && i < COUNT_OF(units); i++)
        if (strcmp(unit, units[i].name) == 0)
            return units[i].nanoseconds;
    return 0;
}

static struct value ratio(int64_t from, int64_t to)
{
    if (from <= 0 || to <= 0)
        return value_null();
    return from % to == 0 ? value_integer(from / to) : value_real((double)from / (double)to);
}

struct value unit_factor(const char *from, const char *to, int64_t word_bytes)
{
    if (strcmp(from, to) == 0)
        return value_integer(1);
    if (strcmp(from, "words") == 0 && strcmp(to, "bytes") == 0)
        return ratio(word_bytes, 1);
    if (strcmp(from, "bytes") == 0 && strcmp(to, "words") == 0)
        return ratio(1, word_bytes);
    return ratio(unit_nanoseconds(from), unit_nanoseconds(to));
}
