/* A view of bytes that someone else owns, with no final NUL. An empty span may have a null pointer. */
#ifndef SCHEMA_SUPPORT_SPAN_H
#define SCHEMA_SUPPORT_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *data;
    size_t size;
};

/* For "%.*s" in a message: no more than the first 200 bytes. */
#define SPAN_SHOWN(span) (int)((span).size < 200 ? (span).size : 200), ((span).data ? (span).data : "")

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_hex_digit(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static inline bool is_blank(char c)
{
    return (unsigned char)c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n');
}

/* NULL gives the empty span. */
static inline struct span span_of(const char *text)
{
    return (struct span){text ? text : "", text ? strlen(text) : 0};
}

/* The first `size` bytes, and what follows them. `size` must not pass the end. */
static inline struct span span_head(struct span s, size_t size)
{
    return (struct span){s.data, size};
}

static inline struct span span_tail(struct span s, size_t size)
{
    return size ? (struct span){s.data + size, s.size - size} : s;
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span s, const char *text)
{
    return span_equal(s, span_of(text));
}

static inline bool span_starts(struct span s, const char *prefix)
{
    size_t size = strlen(prefix);
    return s.size >= size && span_is(span_head(s, size), prefix);
}

static inline bool span_ends(struct span s, const char *suffix)
{
    size_t size = strlen(suffix);
    return s.size >= size && span_is(span_tail(s, s.size - size), suffix);
}

/* Remove the text from one end if it is there, and say whether it was. */
static inline bool span_skip(struct span *s, const char *prefix)
{
    if (!span_starts(*s, prefix))
        return false;
    *s = span_tail(*s, strlen(prefix));
    return true;
}

static inline bool span_chop(struct span *s, const char *suffix)
{
    if (!span_ends(*s, suffix))
        return false;
    s->size -= strlen(suffix);
    return true;
}

static inline struct span span_trim_left(struct span s)
{
    while (s.size && is_blank(s.data[0]))
        s = span_tail(s, 1);
    return s;
}

static inline struct span span_trim_right(struct span s)
{
    while (s.size && is_blank(s.data[s.size - 1]))
        s.size--;
    return s;
}

static inline struct span span_trim(struct span s)
{
    return span_trim_right(span_trim_left(s));
}

/* Moves the text before the next separator into `field`. False once `rest` is empty. */
static inline bool span_next(struct span *rest, char separator, struct span *field)
{
    if (!rest->size)
        return false;
    const char *end = memchr(rest->data, separator, rest->size);
    *field = span_head(*rest, end ? (size_t)(end - rest->data) : rest->size);
    *rest = span_tail(*rest, field->size + (end != NULL));
    return true;
}

/* The same for a line, without its CR or LF, and for a run of characters that are not blank. */
bool span_next_line(struct span *rest, struct span *line);
bool span_next_word(struct span *rest, struct span *word);

/* Split at the first or the last separator. False, with the outputs untouched, if there is none. */
bool span_split(struct span s, const char *separator, struct span *before, struct span *after);
bool span_split_last(struct span s, const char *separator, struct span *before, struct span *after);

bool span_contains(struct span s, const char *text);
bool span_is_caseless(struct span s, const char *text);
bool span_is_among(struct span s, const char *words); /* which have blanks between them */
bool span_is_digits(struct span s);                   /* false if empty */
int span_compare(struct span a, struct span b);

/* What follows the last slash or backslash. */
struct span span_base_name(struct span path);

/* The whole span as a decimal number with an optional sign. False if it is none, or out of range. */
bool span_integer(struct span s, int64_t *out);
bool span_real(struct span s, double *out);

#endif
