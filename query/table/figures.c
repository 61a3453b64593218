#include "query/table/figures.h"

#include "schema/support/array.h"
#include "schema/units.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(1) static struct figure figure(const char *format, ...)
{
    struct figure made;
    va_list args;
    va_start(args, format);
    vsnprintf(made.text, sizeof made.text, format, args);
    va_end(args);
    return made;
}

static struct figure grouped(struct figure plain)
{
    struct figure made = {0};
    size_t start = plain.text[0] == '-', end = start + strspn(plain.text + start, "0123456789"), size = 0;
    for (size_t i = 0; plain.text[i]; i++) {
        if (i > start && i < end && (end - i) % 3 == 0)
            made.text[size++] = ',';
        made.text[size++] = plain.text[i];
    }
    return made;
}

static struct figure three_digits(double number)
{
    double size = fabs(number);
    if (size >= 1e18 || (size < 0.001 && size > 0))
        return figure("%.3g", number);
    return grouped(figure("%.*f",
                          size == 0 || size >= 99.95 ? 0
                          : size >= 9.995            ? 1
                          : size >= 0.1              ? 2
                                                     : 4,
                          number));
}

struct figure figure_count(struct value count)
{
    if (count.type == VALUE_INTEGER)
        return grouped(figure("%lld", (long long)count.integer));
    if (count.type != VALUE_REAL)
        return (struct figure){0};
    return count.real == floor(count.real) && fabs(count.real) < 1e18
               ? grouped(figure("%.0f", count.real + 0.0))
               : three_digits(count.real);
}

static struct figure scaled(double number, double step, const char *const *names, size_t count)
{
    size_t i = 0;
    for (; i + 1 < count && fabs(number) >= 999.5; i++)
        number /= step;
    return figure("%s %s", (i ? three_digits(number) : figure_count(value_real(number))).text, names[i]);
}

struct figure figure_cost(struct value cost, const char *unit)
{
    static const char *const times[] = {"ns", "\xc2\xb5s", "ms", "s"};
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double number = value_as_real(cost), nanoseconds = (double)unit_nanoseconds(unit);
    if (number != 0 && nanoseconds > 0)
        return scaled(number * nanoseconds, 1000, times, COUNT_OF(times));
    if (number != 0 && unit && strcmp(unit, "bytes") == 0)
        return scaled(number, 1024, sizes, COUNT_OF(sizes));
    return figure_count(cost);
}

struct figure figure_delta(struct value delta, const char *unit)
{
    return figure("%s%s", value_as_real(delta) > 0 ? "+" : "", figure_cost(delta, unit).text);
}

struct figure figure_amount(struct value cost, const char *unit, const char *metric)
{
    bool is_count = !unit || strcmp(unit, "count") == 0;
    if (!is_count && value_as_real(cost) != 0 && (unit_nanoseconds(unit) || strcmp(unit, "bytes") == 0))
        return figure_cost(cost, unit);
    return figure("%s %.60s", figure_count(cost).text, is_count ? metric : unit);
}

struct figure figure_share(double share)
{
    double percent = 100 * share + 0.0;
    if (percent != 0 && fabs(percent) < 0.05)
        return figure("%s", percent > 0 ? "<0.1%" : ">-0.1%");
    return fabs(percent) >= 1e15 ? figure("%.3g%%", percent)
                                 : grouped(figure("%.*f%%", fabs(percent) < 999.95, percent));
}

struct figure figure_change(double change)
{
    return fabs(change) < 0.0005 ? figure("0.0%%")
                                 : figure("%s%s", change > 0 ? "+" : "", figure_share(change).text);
}

double share_of(struct value part, struct value total)
{
    return value_as_real(total) != 0 ? value_as_real(part) / value_as_real(total) : 0;
}

struct figure figure_plural(int64_t count, const char *noun)
{
    return figure("%s %s%s", figure_count(value_integer(count)).text, noun, count == 1 ? "" : "s");
}

struct span commit_shortened(struct span commit)
{
    enum { SHOWN = 8, LEAST_HASH = 12 };
    size_t digits = 0;
    while (digits < commit.size && is_hex_digit(commit.data[digits]))
        digits++;
    return digits == commit.size && digits >= LEAST_HASH ? span_head(commit, SHOWN) : commit;
}

struct span figure_day(struct value time)
{
    struct span day = value_as_span(time), rest;
    span_split(day, "T", &day, &rest);
    return day;
}
