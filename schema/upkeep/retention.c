#include "schema/upkeep/retention.h"

#include "schema/support/array.h"

const char retention_sql[] = {
#include "schema/upkeep/retention.sql.inc"
};

enum { SECONDS_A_DAY = 24 * 60 * 60, MOST_UNITS = 1000000 };

static int64_t days_in(struct span unit)
{
    static const struct {
        const char *letter, *one, *many;
        int64_t days;
    } units[] = {{"d", "day", "days", 1},
                 {"w", "week", "weeks", 7},
                 {"mo", "month", "months", 30},
                 {"y", "year", "years", 365}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is_caseless(unit, units[i].letter) || span_is_caseless(unit, units[i].one) ||
            span_is_caseless(unit, units[i].many))
            return units[i].days;
    return 0;
}

bool retention_cutoff(struct span text, int64_t now, char cutoff[static TIMESTAMP_SIZE], struct error *err)
{
    struct timestamp time;
    size_t digits = 0;
    text = span_trim(text);
    while (digits < text.size && is_digit(text.data[digits]))
        digits++;
    int64_t count, days = days_in(span_trim(span_tail(text, digits)));
    if (days && span_integer(span_head(text, digits), &count) && count <= MOST_UNITS)
        time.seconds = now - count * days * SECONDS_A_DAY;
    /* Digits alone could be days, a year, or seconds since 1970, and a wrong guess would remove runs. */
    else if (digits == text.size || !timestamp_parse(text, DATE_ORDER_UNKNOWN, &time, err))
        return fail(err, "write an age such as 90d, 12w, 6mo or 2y, or a date such as 2026-01-31",
                    "--older-than: '%.*s' is neither an age nor a date", SPAN_SHOWN(text));
    timestamp_format(time.seconds, cutoff);
    return true;
}
