/* A value as SQLite knows it: a cost, a parameter of a statement, or a cell of a report. All zeros
 * is NULL. */
#ifndef SCHEMA_SUPPORT_VALUE_H
#define SCHEMA_SUPPORT_VALUE_H

#include "schema/support/buffer.h"

enum value_type { VALUE_NULL, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT, VALUE_BLOB };

struct value {
    enum value_type type;
    uint32_t size; /* of a text or blob, which the value does not own */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

static inline struct value value_null(void)
{
    return (struct value){0};
}

static inline struct value value_integer(int64_t integer)
{
    return (struct value){.type = VALUE_INTEGER, .integer = integer};
}

static inline struct value value_real(double real)
{
    return (struct value){.type = VALUE_REAL, .real = real};
}

static inline struct value value_span(struct span text)
{
    return (struct value){
        .type = VALUE_TEXT, .size = (uint32_t)text.size, .text = text.data ? text.data : ""};
}

static inline struct value value_blob(struct span bytes)
{
    struct value value = value_span(bytes);
    value.type = VALUE_BLOB;
    return value;
}

/* A null pointer gives NULL. */
static inline struct value value_text(const char *text)
{
    return text ? value_span(span_of(text)) : value_null();
}

/* For ids and lines, where 0 stands for none. */
static inline struct value value_nonzero(int64_t integer)
{
    return integer ? value_integer(integer) : value_null();
}

static inline bool value_is_number(struct value value)
{
    return value.type == VALUE_INTEGER || value.type == VALUE_REAL;
}

/* These give 0 or the empty span for a value of another type. */
static inline double value_as_real(struct value value)
{
    return value.type == VALUE_INTEGER ? (double)value.integer : value.type == VALUE_REAL ? value.real : 0;
}

static inline int64_t value_as_integer(struct value value)
{
    return value.type == VALUE_INTEGER ? value.integer : 0;
}

static inline struct span value_as_span(struct value value)
{
    return value.type >= VALUE_TEXT ? (struct span){value.text, value.size} : span_of("");
}

/* An integer if the text is one, else a real. False if it is neither, or is an integer beyond 64 bits. */
bool value_parse_number(struct span text, struct value *out);

/* Adds a number to a number or NULL; the sum is real if either is. False if it overflows. */
bool value_add(struct value *sum, struct value more);

/* The shortest text that reads back as the same number. Adds nothing for other types. */
void value_write_number(struct buffer *out, struct value number);

/* One of many numbers whose type is kept once for all of them. Zero is the same in both types. */
union amount {
    int64_t integer;
    double real;
};

static inline struct value amount_value(union amount amount, bool is_real)
{
    return is_real ? value_real(amount.real) : value_integer(amount.integer);
}

static inline union amount amount_of(struct value number, bool is_real)
{
    return is_real ? (union amount){.real = value_as_real(number)} : (union amount){value_as_integer(number)};
}

/* False if the sum overflows. */
static inline bool amount_add(union amount *sum, union amount more, bool is_real)
{
    if (!is_real)
        return !__builtin_add_overflow(sum->integer, more.integer, &sum->integer);
    sum->real += more.real;
    return __builtin_isfinite(sum->real);
}

#endif
