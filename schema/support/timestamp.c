#include "schema/support/timestamp.h"

#include <stdio.h>
#include <time.h>

static bool take_number(struct span *text, size_t digits, int *out)
{
    int64_t number;
    if (text->size < digits || !span_is_digits(span_head(*text, digits)) ||
        !span_integer(span_head(*text, digits), &number))
        return false;
    *out = (int)number;
    *text = span_tail(*text, digits);
    return true;
}

bool timestamp_parse(struct span text, enum date_order order, struct timestamp *out, struct error *err)
{
    (void)order;
    struct span rest = span_trim(text);
    struct tm tm = {0};
    int zone_hours = 0, zone_minutes = 0, sign = 0;
    *out = (struct timestamp){0};
    bool ok = take_number(&rest, 4, &tm.tm_year) && span_skip(&rest, "-") &&
              take_number(&rest, 2, &tm.tm_mon) && span_skip(&rest, "-") &&
              take_number(&rest, 2, &tm.tm_mday);
    if (ok && (out->has_time = span_skip(&rest, "T") || span_skip(&rest, " "))) {
        ok = take_number(&rest, 2, &tm.tm_hour) && span_skip(&rest, ":") &&
             take_number(&rest, 2, &tm.tm_min) &&
             (!span_skip(&rest, ":") || take_number(&rest, 2, &tm.tm_sec));
        if (span_skip(&rest, "."))
            for (int digit, scale = 100000000; take_number(&rest, 1, &digit); scale /= 10)
                out->nanoseconds += digit * scale;
        if (!span_skip(&rest, "Z") && (sign = span_skip(&rest, "+") ? 1 : -span_skip(&rest, "-")))
            ok = ok && take_number(&rest, 2, &zone_hours) &&
                 (span_skip(&rest, ":"), take_number(&rest, 2, &zone_minutes));
    }
    tm.tm_year -= 1900;
    tm.tm_mon -= 1;
    struct tm written = tm;
    out->seconds = timegm(&tm) - (int64_t)sign * (zone_hours * 3600 + zone_minutes * 60);
    if (!ok || rest.size || tm.tm_mon != written.tm_mon || tm.tm_mday != written.tm_mday ||
        tm.tm_min != written.tm_min)
        return fail(err, "write it as 2026-11-01 or 2026-11-01T02:00:00Z", "'%.*s' is not a date or time",
                    SPAN_SHOWN(text));
    return true;
}

const char *timestamp_format(int64_t seconds, char text[static TIMESTAMP_SIZE])
{
    const int64_t first = -62167219200, last = 253402300799;
    time_t time = seconds < first ? first : seconds > last ? last : seconds;
    struct tm tm;
    gmtime_r(&time, &tm);
    snprintf(text, TIMESTAMP_SIZE, "%04u", (unsigned)(tm.tm_year + 1900) % 10000);
    strftime(text + 4, TIMESTAMP_SIZE - 4, "-%m-%dT%H:%M:%SZ", &tm);
    return text;
}
