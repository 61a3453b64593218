/* JSON as a stream. A reader lists the places in the document that it cares for, as rules, and is told what
 * stands there. All else is passed over. Memory does not grow with the text. */
#ifndef INGEST_INPUT_JSON_H
#define INGEST_INPUT_JSON_H

#include "ingest/input/input.h"
#include "schema/support/value.h"

enum json_type {
    JSON_OBJECT = 1,
    JSON_ARRAY = 2,
    JSON_TEXT = 4,
    JSON_INTEGER = 8, /* however it is written: 1000, 1000.0, 1e3 */
    JSON_REAL = 16,
    JSON_BOOLEAN = 32, /* told as the text "true" or "false" */
    JSON_NULL = 64,
    JSON_NUMBER = JSON_INTEGER | JSON_REAL,
    JSON_ANY = 127,
};

/* Places are the reader's own numbers, and rules may lead in circles. The outermost value is JSON_TOP: it
 * may be an object if a rule there has a key, and an array if one has none. */
enum { JSON_TOP = 0, JSON_MOST_PLACES = 128, JSON_MOST_RULES = 192 };

/* What the object at the place `within` has under `key`, or each item of the array there if `key` is NULL,
 * is at `place`. It is an error if it has none of the `types`, or if the key comes twice. A key whose value
 * is null counts as absent. A number that is too large is a text, if that is among the types. A place has no
 * more than 32 rules within it. */
struct json_rule {
    int within;
    const char *key;
    unsigned types;
    int place;
};

/* The `key` of a rule for an object whose keys are data. It must be the only rule with a key in its place. */
#define JSON_EVERY_KEY "*"

/* A function that fails leaves it to json_read to put the file and the offset in the error. */
struct json_grammar {
    const struct json_rule *rules;
    size_t rule_count;
    const char *hint; /* for a document that breaks the rules */
    /* Told of each object and array, and of each other value. A text is valid during the call, and may hold
     * any bytes. */
    bool (*begin)(void *context, int place, struct error *err);
    bool (*end)(void *context, int place, struct error *err);
    bool (*take)(void *context, int place, struct value value, struct error *err);
    /* May be NULL. Whether to pass over the object or array that is about to begin. */
    bool (*ignores)(const void *context, int place);
    /* May be NULL. Whether a document may stop early, with `depth` objects and arrays open. Their ends are
     * not told. */
    bool (*may_stop)(void *context, size_t depth);
    /* Needed with JSON_EVERY_KEY. Told each such key, with the place of the value that follows. */
    bool (*take_key)(void *context, int place, struct span key, struct error *err);
    bool is_sequence;     /* More outermost values may follow the first, as in JSON lines. */
    bool keys_may_repeat; /* for a format that carries its users' own data */
    bool has_non_finite;  /* NaN and Infinity may stand unquoted, and count as numbers that are too large. */
};

bool json_read(struct input *in, const struct json_grammar *grammar, void *context, struct error *err);

/* For a reader of another encoding of objects and arrays, which tells their parts in order, and puts the
 * place in any error. json_open gives NULL when memory runs out. */
struct json;
struct json *json_open(const struct json_grammar *grammar, void *context, struct error *err);
bool json_tell_begin(struct json *j, enum json_type type);
bool json_tell_key(struct json *j, struct span key);
bool json_tell_value(struct json *j, struct value value);
bool json_tell_end(struct json *j);
void json_close(struct json *j);

/* For JSON lines that stand among other lines. The grammar is a sequence, and each line holds whole values.
 */
bool json_tell_line(struct json *j, struct span line);

/* Reads the input, to see whether it is JSON: objects or arrays, one or more. */
bool json_check(struct input *in, struct error *err);

/* For bids: whether the start of a document has a value at a path like "nodes.*.id" or "*.ph", where * is any
 * item. In a sequence, any of the outermost values may have it. */
bool json_has(struct span head, const char *path);

/* A number as json_read tells it: an integer if it is whole and a double holds it exactly. */
static inline struct value json_number(double number)
{
    bool is_whole = number >= -0x1p53 && number <= 0x1p53 && (double)(int64_t)number == number;
    return is_whole ? value_integer((int64_t)number) : value_real(number);
}

#endif
