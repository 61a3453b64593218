#include "schema/upkeep/retention.h"

const char retention_sql[] = {
#include "schema/upkeep/retention.sql.inc"
};

bool retention_cutoff(struct span text, int64_t now, char cutoff[static TIMESTAMP_SIZE], struct error *err)
{
    struct timestamp time;
    int64_t age;
    text = span_trim(text);
    /* 6m was more likely meant as months. Digits alone could be days, a year, or seconds since 1970. A wrong
     * guess would remove runs. */
    if (age_parse(text, &age) && !span_ends(text, "m"))
        time.seconds = now - age;
    else if (span_is_digits(text) || !timestamp_parse(text, DATE_ORDER_UNKNOWN, &time, err))
        return fail(err, "write an age such as " AGE_EXAMPLES ", or a date such as 2026-01-31",
                    "--older-than: '%.*s' is neither an age nor a date", SPAN_SHOWN(text));
    timestamp_format(time.seconds, cutoff);
    return true;
}
