#include "schema/support/timestamp.h"

#include "schema/support/array.h"

#include <stdio.h>
#include <strings.h>
#include <time.h>

/* The parts of a text, before it is known which number is the day. */
struct parts {
    struct span numbers[3];
    size_t number_count;
    char separator; /* after the first number */
    int month;      /* from its name, else 0 */
    int hour, minute, second, zone_minutes;
    int32_t nanoseconds;
    bool has_time, lacks_minutes, has_half_day, has_offset;
};

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static struct span take_while(struct span *text, bool (*belongs)(char))
{
    size_t size = 0;
    while (size < text->size && belongs(text->data[size]))
        size++;
    struct span taken = span_head(*text, size);
    *text = span_tail(*text, size);
    return taken;
}

/* -1 unless the text has from one to four digits. */
static int small_number(struct span digits)
{
    int64_t number;
    return digits.size <= 4 && span_integer(digits, &number) ? (int)number : -1;
}

static int two_digits_at(struct span digits, size_t start)
{
    return digits.size >= start + 2 ? small_number(span_head(span_tail(digits, start), 2)) : 0;
}

/* The place, from 1, of the name that starts with the word; 0 if there is none. */
static int find_name(struct span word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count && word.size >= 3; i++)
        if (strncasecmp(word.data, names[i], word.size) == 0)
            return (int)i + 1;
    return 0;
}

/* The two digits that follow the separator; the text keeps anything else. */
static bool take_pair(struct span *rest, const char *separator, int *out)
{
    struct span after = *rest;
    struct span digits = span_skip(&after, separator) ? take_while(&after, is_digit) : span_of("");
    if (digits.size != 2)
        return false;
    *out = small_number(digits);
    *rest = after;
    return true;
}

/* 2:00, 02:00:00.5, 2.00.00, the 020000 that follows a T, or an hour alone. */
static bool read_time(struct span digits, struct span *rest, struct parts *p)
{
    bool has_seconds = digits.size == 6;
    if (p->has_time)
        return false;
    p->has_time = true;
    if (digits.size <= 2) {
        const char *separator = span_starts(*rest, ".") ? "." : ":";
        p->hour = small_number(digits);
        p->lacks_minutes = !take_pair(rest, separator, &p->minute);
        has_seconds = !p->lacks_minutes && take_pair(rest, separator, &p->second);
    } else if (digits.size == 4 || digits.size == 6) {
        p->hour = two_digits_at(digits, 0);
        p->minute = two_digits_at(digits, 2);
        p->second = two_digits_at(digits, 4);
    } else {
        return false;
    }
    if (has_seconds && rest->size > 1 && is_digit(rest->data[1]) &&
        (span_skip(rest, ".") || span_skip(rest, ","))) {
        struct span fraction = take_while(rest, is_digit);
        for (size_t i = 0; i < 9; i++)
            p->nanoseconds = p->nanoseconds * 10 + (i < fraction.size ? fraction.data[i] - '0' : 0);
    }
    return true;
}

/* After an hour alone, as in 2026-11-01_02-15, the number may as well be the minutes. */
static bool read_offset(struct span *rest, int sign, struct parts *p)
{
    struct span digits = take_while(rest, is_digit);
    int hours = digits.size == 4 ? two_digits_at(digits, 0) : digits.size <= 2 ? small_number(digits) : -1;
    int minutes = span_skip(rest, ":") ? small_number(take_while(rest, is_digit)) : two_digits_at(digits, 2);
    if (p->has_offset || (p->lacks_minutes && !p->has_half_day) || hours < 0 || hours > 23 || minutes < 0 ||
        minutes > 59)
        return false;
    p->has_offset = true;
    p->zone_minutes = sign * (hours * 60 + minutes);
    return true;
}

static bool read_number(struct span *rest, struct parts *p)
{
    struct span digits = take_while(rest, is_digit);
    if (span_starts(*rest, ":") || p->number_count + (p->month != 0) == COUNT_OF(p->numbers))
        return read_time(digits, rest, p);
    if (digits.size == 8 && !p->number_count && !p->month) {
        p->numbers[p->number_count++] = span_head(digits, 4);
        p->numbers[p->number_count++] = span_head(span_tail(digits, 4), 2);
        digits = span_tail(digits, 6);
    }
    if (!p->number_count && rest->size)
        p->separator = rest->data[0];
    p->numbers[p->number_count++] = digits;
    return true;
}

/* Names of zones other than UTC are refused: "CST" alone has three meanings. */
static bool read_word(struct span *rest, struct parts *p)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    static const char *const days[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};
    static const char *const fillers[] = {"T", "Z", "UTC", "GMT", "at", "of", "st", "nd", "rd", "th"};
    struct span word = take_while(rest, is_letter);
    int month = find_name(word, months, COUNT_OF(months));
    if (month && !p->month && p->number_count < COUNT_OF(p->numbers)) {
        p->month = month;
        return true;
    }
    bool is_dotted = word.size == 1 && (span_skip(rest, ".m.") || span_skip(rest, ".M."));
    bool is_morning = span_is_caseless(word, is_dotted ? "a" : "am");
    if (is_morning || span_is_caseless(word, is_dotted ? "p" : "pm")) {
        if (!p->has_time || p->has_half_day || p->hour > 12)
            return false;
        p->has_half_day = true;
        p->hour = p->hour % 12 + (is_morning ? 0 : 12);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(fillers); i++)
        if (span_is_caseless(word, fillers[i]))
            return true;
    return find_name(word, days, COUNT_OF(days));
}

static bool read_parts(struct span rest, struct parts *p)
{
    for (bool ok = true; rest.size;) {
        char c = rest.data[0];
        if (is_digit(c))
            ok = read_number(&rest, p);
        else if (is_letter(c))
            ok = read_word(&rest, p);
        else if (p->has_time && (span_skip(&rest, "+") || span_skip(&rest, "-")))
            ok = read_offset(&rest, c == '+' ? 1 : -1, p);
        else if (is_blank(c) || (c && strchr("-/.,_", c)))
            rest = span_tail(rest, 1);
        else
            ok = span_skip(&rest, "\xc2\xa0") || span_skip(&rest, "\xe2\x80\xaf"); /* no-break spaces */
        if (!ok)
            return false;
    }
    return p->number_count + (p->month != 0) == COUNT_OF(p->numbers);
}

/* As in POSIX, two digits stand for 1969 to 2068. */
static int year_of(struct span digits)
{
    int year = small_number(digits);
    return digits.size == 4 ? year : digits.size != 2 ? -1 : year + (year < 69 ? 2000 : 1900);
}

static bool make_time(const struct parts *p, struct span year, int month, int day, struct timestamp *out)
{
    struct tm tm = {.tm_year = year_of(year) - 1900, .tm_mon = month - 1, .tm_mday = day};
    if (year_of(year) < 0 || p->hour > 23 || p->minute > 59 || p->second > 60)
        return false;
    int64_t midnight = timegm(&tm), minutes = p->hour * 60 + p->minute - p->zone_minutes;
    *out = (struct timestamp){midnight + minutes * 60 + p->second, p->nanoseconds, p->has_time};
    return tm.tm_mon == month - 1 && tm.tm_mday == day;
}

/* How many dates the parts can stand for: 0, 1 or 2. */
static int count_readings(const struct parts *p, enum date_order order, struct timestamp *out)
{
    const struct span *n = p->numbers;
    int first = small_number(n[0]), second = small_number(n[1]);
    bool starts_with_year = n[0].size == 4;
    if (p->month)
        return make_time(p, n[!starts_with_year], p->month, starts_with_year ? second : first, out);
    if (starts_with_year)
        return make_time(p, n[0], second, small_number(n[2]), out);
    if (order == DATE_ORDER_MDY)
        return make_time(p, n[2], first, second, out);
    if (order == DATE_ORDER_DMY || p->separator == '.') /* Where dots are written, the day comes first. */
        return make_time(p, n[2], second, first, out);
    struct timestamp other;
    bool fits_mdy = first != second && make_time(p, n[2], first, second, &other);
    bool fits_dmy = make_time(p, n[2], second, first, out);
    if (fits_mdy && !fits_dmy)
        *out = other;
    return fits_mdy + fits_dmy;
}

bool timestamp_parse(struct span text, enum date_order order, struct timestamp *out, struct error *err)
{
    enum { EPOCH_DIGITS = 10 };
    struct parts parts = {0};
    struct span digits = text = span_trim(text);
    *out = (struct timestamp){.has_time = true};
    if ((span_skip(&digits, "@") || digits.size == EPOCH_DIGITS) && digits.size <= EPOCH_DIGITS &&
        span_is_digits(digits))
        return span_integer(digits, &out->seconds);
    int readings = read_parts(text, &parts) ? count_readings(&parts, order, out) : 0;
    /* 26-11-01 may also start with its year. */
    if (readings && !parts.month && parts.separator == '-' && parts.numbers[0].size == 2 &&
        parts.numbers[2].size == 2)
        return fail(err, "write the year in full, as in 2026-11-01", "'%.*s' may start or end with the year",
                    SPAN_SHOWN(text));
    if (readings > 1)
        return fail(err, "write it year first, as in 2026-11-01, or import with --date-order dmy or mdy",
                    "'%.*s' may start with the day or with the month", SPAN_SHOWN(text));
    return readings || fail(err, "write it as 2026-11-01 or 2026-11-01T02:00:00Z",
                            "'%.*s' is not a date or time", SPAN_SHOWN(text));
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

bool age_parse(struct span text, int64_t *seconds)
{
    enum { DAY = 24 * 60 * 60 };
    static const struct {
        const char *letters, *word;
        double seconds;
    } units[] = {{"s", "second", 1},      {"m", "minute", 60},    {"h", "hour", 3600},
                 {"d", "day", DAY},       {"w", "week", 7 * DAY}, {"mo", "month", 30 * DAY},
                 {"y", "year", 365 * DAY}};
    size_t digits = 0;
    text = span_trim(text);
    while (digits < text.size && (is_digit(text.data[digits]) || text.data[digits] == '.'))
        digits++;
    struct span unit = span_trim(span_tail(text, digits));
    double count;
    if (unit.size > 2 && !span_chop(&unit, "s"))
        span_chop(&unit, "S");
    for (size_t i = 0; span_real(span_head(text, digits), &count) && i < sizeof units / sizeof *units; i++) {
        /* To some people 6M is months, and to prune as minutes would remove everything. */
        if (!span_is(unit, "M") &&
            (span_is_caseless(unit, units[i].letters) || span_is_caseless(unit, units[i].word))) {
            *seconds = count * units[i].seconds < 1e15 ? (int64_t)(count * units[i].seconds)
                                                       : INT64_C(1000000000000000);
            return true;
        }
    }
    return false;
}
