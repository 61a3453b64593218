#include "schema/support/span.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

bool span_next_line(struct span *rest, struct span *line)
{
    bool has_feed = rest->size && memchr(rest->data, '\n', rest->size);
    if (!span_next(rest, has_feed ? '\n' : '\r', line))
        return false;
    span_chop(line, "\r");
    return true;
}

/* Of eight bytes at once: only one that is too small borrows its top bit. A folded stack is one long word,
 * and most readers' bids look at it. */
static bool are_above_space(const char *bytes)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    uint64_t eight;
    memcpy(&eight, bytes, sizeof eight);
    return !((eight - ones * (' ' + 1)) & ~eight & ones * 0x80);
}

bool span_next_word(struct span *rest, struct span *word)
{
    *rest = span_trim_left(*rest);
    size_t size = 0;
    while (size + sizeof(uint64_t) <= rest->size && are_above_space(rest->data + size))
        size += sizeof(uint64_t);
    while (size < rest->size && !is_blank(rest->data[size]))
        size++;
    *word = span_head(*rest, size);
    *rest = span_tail(*rest, size);
    return size > 0;
}

bool span_split(struct span s, const char *separator, struct span *before, struct span *after)
{
    size_t size = strlen(separator);
    const char *found = s.size ? memmem(s.data, s.size, separator, size) : NULL;
    if (!found)
        return false;
    *before = span_head(s, (size_t)(found - s.data));
    *after = span_tail(s, (size_t)(found - s.data) + size);
    return true;
}

bool span_split_last(struct span s, const char *separator, struct span *before, struct span *after)
{
    size_t size = strlen(separator);
    for (size_t end = s.size; end >= size && end > 0; end--) {
        if (s.data[end - size] == separator[0] && memcmp(s.data + end - size, separator, size) == 0) {
            *before = span_head(s, end - size);
            *after = span_tail(s, end);
            return true;
        }
    }
    return false;
}

bool span_contains(struct span s, const char *text)
{
    return s.size && memmem(s.data, s.size, text, strlen(text));
}

bool span_is_caseless(struct span s, const char *text)
{
    return s.size == strlen(text) && (!s.size || strncasecmp(s.data, text, s.size) == 0);
}

bool span_is_among(struct span s, const char *words)
{
    for (struct span rest = span_of(words), word; span_next_word(&rest, &word);)
        if (span_equal(s, word))
            return true;
    return false;
}

bool span_is_digits(struct span s)
{
    for (size_t i = 0; i < s.size; i++)
        if (!is_digit(s.data[i]))
            return false;
    return s.size > 0;
}

int span_compare(struct span a, struct span b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

struct span span_base_name(struct span path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return span_tail(path, start);
}

bool span_integer(struct span s, int64_t *out)
{
    bool negative = span_skip(&s, "-");
    if (!negative)
        span_skip(&s, "+");
    int64_t value = 0; /* Kept negative, where there is room for INT64_MIN. */
    for (size_t i = 0; i < s.size; i++)
        if (!is_digit(s.data[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_sub_overflow(value, s.data[i] - '0', &value))
            return false;
    if (!s.size || (!negative && value == INT64_MIN))
        return false;
    *out = negative ? value : -value;
    return true;
}

bool span_real(struct span s, double *out)
{
    char text[400];
    if (!s.size || s.size >= sizeof text)
        return false;
    memcpy(text, s.data, s.size);
    text[s.size] = 0;
    if (strspn(text, "0123456789+-.eE") != s.size) /* strtod also reads hex, "inf" and "nan". */
        return false;
    char *end;
    double value = strtod(text, &end);
    if (*end || !isfinite(value))
        return false;
    *out = value;
    return true;
}
