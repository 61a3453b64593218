/* OTLP in JSON. Each message is put into protobuf's encoding, so that one reader serves both. */
#include "ingest/formats/otlp/profiles.h"

#include "ingest/input/json.h"
#include "schema/support/limits.h"

#include <math.h>

static const char hint[] = "the file is damaged, or is not what OpenTelemetry's exporters write";

/* A message's size is filled in at its end, so it gets room for 35 bits, as the encoding allows. */
enum { SIZE_BYTES = 5, MOST_DEPTH = 8 };

/* A place of the grammar. The list around a repeated field's items has no type. */
struct place {
    enum otlp_type type;
    unsigned number;
    const char *key;
};

struct transcoder {
    struct otlp *file;
    struct place places[JSON_MOST_PLACES];
    struct json_rule rules[JSON_MOST_RULES];
    int place_count, older_place;
    size_t rule_count;
    struct buffer wire;
    size_t starts[MOST_DEPTH], depth; /* of the messages that are open within the outermost */
};

static int add_rule(struct transcoder *t, int within, const char *key, unsigned types, struct place place)
{
    t->places[t->place_count] = place;
    t->rules[t->rule_count++] = (struct json_rule){within, key, types, t->place_count};
    return t->place_count++;
}

static void add_field(struct transcoder *t, int within, const struct otlp_field *field, unsigned number)
{
    unsigned types = field->type >= OTLP_DATA   ? JSON_OBJECT
                     : field->type == OTLP_TEXT ? JSON_TEXT
                     : field->type == OTLP_BOOL ? JSON_BOOLEAN
                     : field->type == OTLP_REAL ? JSON_NUMBER | JSON_TEXT
                                                : JSON_INTEGER | JSON_TEXT;
    bool was_list = t->places[within].type == OTLP_PROFILE && number == PROFILE_TYPE; /* before 1.8 */
    struct place place = {field->type, number, field->key};
    int made = field->is_repeated
                   ? add_rule(t, within, field->key, JSON_ARRAY, (struct place){0})
                   : add_rule(t, within, field->key, types | (was_list ? JSON_ARRAY : 0), place);
    if (field->older_key)
        t->rules[t->rule_count++] = (struct json_rule){within, field->older_key, JSON_ARRAY, made};
    if (field->is_repeated)
        add_rule(t, made, NULL, types, place);
    if (was_list)
        t->older_place = add_rule(t, made, NULL, JSON_OBJECT, (struct place){0});
}

/* No message contains itself, so this ends. */
static void make_rules(struct transcoder *t)
{
    t->places[t->place_count++] = (struct place){OTLP_DATA};
    for (int place = JSON_TOP; place < t->place_count; place++)
        for (unsigned number = 1; number < OTLP_FIELDS; number++)
            if (otlp_layout[t->places[place].type][number].key)
                add_field(t, place, &otlp_layout[t->places[place].type][number], number);
}

static bool begin(void *context, int place, struct error *err)
{
    struct transcoder *t = context;
    if (place == t->older_place)
        return fail(err, OTLP_OLDER_HINT, "this is " OTLP_OLDER);
    if (t->places[place].number) {
        protobuf_add_key(&t->wire, t->places[place].number, WIRE_BYTES);
        buffer_add_bytes(&t->wire, (char[SIZE_BYTES]){0}, SIZE_BYTES);
        t->starts[t->depth++] = t->wire.size;
    }
    return !t->wire.failed || fail_memory(err);
}

static bool end(void *context, int place, struct error *err)
{
    struct transcoder *t = context;
    if (t->places[place].number) {
        size_t start = t->starts[--t->depth];
        uint64_t size = t->wire.size - start;
        for (size_t i = 0; i < SIZE_BYTES; i++)
            t->wire.data[start - SIZE_BYTES + i] =
                (char)((size >> 7 * i & 0x7f) | (i + 1 < SIZE_BYTES ? 0x80 : 0));
    }
    if (place != JSON_TOP)
        return true;
    struct span message = buffer_span(&t->wire);
    t->wire.size = 0;
    return otlp_add_message(t->file, message, where_file(NULL), err);
}

/* A string may hold any number, and these three. */
static bool parse_real(struct value value, uint64_t *bits)
{
    struct span text = value_as_span(value);
    double real = span_is(text, "NaN")         ? NAN
                  : span_is(text, "Infinity")  ? INFINITY
                  : span_is(text, "-Infinity") ? -INFINITY
                                               : value_as_real(value);
    bool ok = value.type != VALUE_TEXT || !isfinite(real) || span_real(text, &real);
    memcpy(bits, &real, sizeof real);
    return ok;
}

static bool take(void *context, int at, struct value value, struct error *err)
{
    struct transcoder *t = context;
    const struct place *place = &t->places[at];
    struct span text = value_as_span(value);
    int64_t integer = place->type == OTLP_BOOL ? span_is(text, "true") : value_as_integer(value);
    uint64_t bits = 0;
    bool ok = true;
    if (place->type == OTLP_REAL)
        ok = parse_real(value, &bits);
    else if (value.type == VALUE_TEXT && (place->type == OTLP_INTEGER || place->type == OTLP_TIME))
        ok = span_integer(text, &integer);
    if (!ok)
        return fail(err, hint, "\"%s\" should be a number of 64 bits, but is \"%.*s\"", place->key,
                    SPAN_SHOWN(text));
    if (place->type == OTLP_TEXT) {
        protobuf_add_bytes(&t->wire, place->number, text);
    } else if (place->type == OTLP_REAL || place->type == OTLP_TIME) {
        protobuf_add_fixed64(&t->wire, place->number, place->type == OTLP_REAL ? bits : (uint64_t)integer);
    } else {
        protobuf_add_key(&t->wire, place->number, WIRE_VARINT);
        protobuf_add_varint(&t->wire, (uint64_t)integer);
    }
    if (t->wire.size > LIMIT_LOADED_BYTES)
        return fail(err, "have the exporter write smaller messages", "a message is above the limit of %d MiB",
                    (int)(LIMIT_LOADED_BYTES >> 20));
    return !t->wire.failed || fail_memory(err);
}

static bool may_stop(void *context, size_t depth)
{
    (void)depth;
    return otlp_may_stop(((struct transcoder *)context)->file);
}

bool otlp_add_json(struct otlp *o, struct input *in, struct error *err)
{
    struct transcoder t = {o};
    make_rules(&t);
    const struct json_grammar grammar = {
        t.rules, t.rule_count, hint, begin, end, take, .may_stop = may_stop, .is_sequence = true};
    bool ok = json_read(in, &grammar, &t, err);
    buffer_free(&t.wire);
    return ok;
}
