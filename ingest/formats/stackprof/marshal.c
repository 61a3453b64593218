/* An object is a type byte and a payload. Containers are kept on a stack of our own, so depth costs no C
 * stack. */
#include "ingest/formats/stackprof/marshal.h"

#include "schema/support/array.h"
#include "schema/support/limits.h"

/* A number of objects that are still to come. */
struct run {
    uint64_t left;
    enum { WRAPPED, HIDDEN, LIST, HASH } kind;        /* The first stands for the object that wraps it. */
    enum { NOTHING, VARIABLES, BYTES, DEFAULT } then; /* what follows them, and is hidden */
};

struct loader {
    struct span rest;
    const char *hint;
    struct json *json;
    struct error *err;
    ARRAY(struct run) runs;
    size_t hidden; /* how many of them are */
    bool is_key;   /* of the next object that is not hidden */
    ARRAY(struct span) symbols;
    ARRAY(const char *) objects; /* where each starts that a link can name */
    struct buffer key;
};

static bool take(struct loader *l, struct span *rest, uint64_t size, struct span *bytes)
{
    if (size > rest->size)
        return fail(l->err, l->hint, "the file ends inside an object");
    *bytes = span_head(*rest, (size_t)size);
    *rest = span_tail(*rest, (size_t)size);
    return true;
}

/* A small number is one byte, shifted by 5. Otherwise that byte has the sign and the number of bytes. */
static bool take_integer(struct loader *l, struct span *rest, int64_t *out)
{
    enum { MOST_BYTES = 4, SHIFT = 5 };
    struct span bytes;
    if (!take(l, rest, 1, &bytes))
        return false;
    int first = (uint8_t)bytes.data[0] < 0x80 ? (uint8_t)bytes.data[0] : (uint8_t)bytes.data[0] - 0x100;
    if (abs(first) > MOST_BYTES) {
        *out = first > 0 ? first - SHIFT : first + SHIFT;
        return true;
    }
    if (!take(l, rest, (uint64_t)abs(first), &bytes))
        return false;
    *out = first < 0 ? -1 : 0;
    for (size_t i = bytes.size; i-- > 0;)
        *out = *out * 0x100 + (uint8_t)bytes.data[i];
    return true;
}

/* A number of things that take a byte at the least. */
static bool take_count(struct loader *l, struct span *rest, uint64_t *out)
{
    int64_t count;
    if (!take_integer(l, rest, &count))
        return false;
    *out = (uint64_t)count;
    return *out <= rest->size || fail(l->err, l->hint, "the file ends inside an object");
}

static bool take_text(struct loader *l, struct span *rest, struct span *text)
{
    uint64_t size;
    return take_count(l, rest, &size) && take(l, rest, size, text);
}

/* A sign, and a count of 16-bit words, lowest first. One that does not fit in 64 bits is null. */
static bool take_big_integer(struct loader *l, struct span *rest, struct value *out)
{
    struct span sign, bytes;
    uint64_t words, sum = 0;
    if (!take(l, rest, 1, &sign) || !take_count(l, rest, &words) || !take(l, rest, 2 * words, &bytes))
        return false;
    for (size_t i = bytes.size; i-- > 0; sum = sum << 8 | (uint8_t)bytes.data[i])
        if (sum >> 55)
            return true;
    *out = value_integer(sign.data[0] == '-' ? -(int64_t)sum : (int64_t)sum);
    return true;
}

/* The payload of a string, a float or a big integer. Other types stay null. */
static bool take_plain(struct loader *l, struct span *rest, char type, struct value *out)
{
    struct span text;
    double real;
    *out = value_null();
    if (type == 'l')
        return take_big_integer(l, rest, out);
    if (type != '"' && type != 'f')
        return true;
    if (!take_text(l, rest, &text))
        return false;
    *out = type == '"' ? value_span(text) : span_real(text, &real) ? value_real(real) : value_null();
    return true;
}

static bool tell(struct loader *l, struct value value)
{
    if (l->hidden)
        return true;
    if (!l->is_key)
        return json_tell_value(l->json, value);
    l->is_key = false;
    l->key.size = 0;
    value_write_number(&l->key, value);
    return (!l->key.failed || fail_memory(l->err)) &&
           json_tell_key(l->json, value.type == VALUE_TEXT ? value_as_span(value) : buffer_span(&l->key));
}

static bool push(struct loader *l, struct run run)
{
    if (l->runs.count > LIMIT_NESTING)
        return fail(l->err, "record it with plainer metadata",
                    "objects are nested deeper than the limit of %d", LIMIT_NESTING);
    l->hidden += run.kind == HIDDEN;
    return array_add(&l->runs, run) || fail_memory(l->err);
}

/* A hash with a default has that after its pairs. */
static bool open_container(struct loader *l, char type)
{
    uint64_t count;
    bool is_hidden = l->hidden || l->is_key;
    if (!take_count(l, &l->rest, &count))
        return false;
    count *= type == '[' ? 1 : 2;
    if (is_hidden)
        return tell(l, value_null()) && push(l, (struct run){count + (type == '}'), HIDDEN});
    return json_tell_begin(l->json, type == '[' ? JSON_ARRAY : JSON_OBJECT) &&
           push(l, (struct run){count, type == '[' ? LIST : HASH, type == '}' ? DEFAULT : NOTHING});
}

static bool follow_link(struct loader *l, char type)
{
    int64_t index;
    struct value value;
    if (!take_integer(l, &l->rest, &index))
        return false;
    if ((uint64_t)index >= (type == ';' ? l->symbols.count : l->objects.count))
        return fail(l->err, l->hint, "a link leads to no object");
    if (type == ';')
        return tell(l, value_span(l->symbols.items[index]));
    const char *start = l->objects.items[index];
    struct span payload = {start + 1, (size_t)(l->rest.data - start - 1)};
    return take_plain(l, &payload, *start, &value) && tell(l, value);
}

/* The types that a link can name. */
static bool take_linkable(struct loader *l, char type)
{
    struct span skipped;
    struct value value;
    switch (type) {
    case '"':
    case 'f':
    case 'l':
        return take_plain(l, &l->rest, type, &value) && tell(l, value);
    case '[':
    case '{':
    case '}':
        return open_container(l, type);
    case 'o': /* an object or a struct: its class, and its variables */
    case 'S':
        return tell(l, value_null()) && push(l, (struct run){1, HIDDEN, VARIABLES});
    case 'u': /* a class, and the bytes or the object that its own code has dumped */
        return tell(l, value_null()) && push(l, (struct run){1, HIDDEN, BYTES});
    case 'U':
    case 'd':
        return tell(l, value_null()) && push(l, (struct run){2, HIDDEN});
    case 'c': /* the name of a class or module; a regular expression, and its options */
    case 'm':
    case 'M':
    case '/':
        return take_text(l, &l->rest, &skipped) && take(l, &l->rest, type == '/', &skipped) &&
               tell(l, value_null());
    default:
        return fail(l->err, l->hint, "0x%02x is not a type of object", (uint8_t)type);
    }
}

static bool take_object(struct loader *l)
{
    struct span type, text;
    int64_t integer;
    if (!take(l, &l->rest, 1, &type))
        return false;
    switch (type.data[0]) {
    case '0':
        return tell(l, value_null());
    case 'T':
    case 'F':
        return tell(l, value_text(type.data[0] == 'T' ? "true" : "false"));
    case 'i':
        return take_integer(l, &l->rest, &integer) && tell(l, value_integer(integer));
    case ':':
        return take_text(l, &l->rest, &text) && (array_add(&l->symbols, text) || fail_memory(l->err)) &&
               tell(l, value_span(text));
    case ';':
    case '@':
        return follow_link(l, type.data[0]);
    case 'I': /* an object and its variables, such as a string's encoding */
        return push(l, (struct run){1, WRAPPED, VARIABLES});
    case 'e': /* a module that extends the object, or its subclass; and the object */
    case 'C':
        return push(l, (struct run){1, WRAPPED}) && push(l, (struct run){1, HIDDEN});
    default:
        return (array_add(&l->objects, type.data) || fail_memory(l->err)) && take_linkable(l, type.data[0]);
    }
}

static bool end_run(struct loader *l)
{
    struct run run = l->runs.items[--l->runs.count];
    struct span skipped;
    uint64_t count;
    l->hidden -= run.kind == HIDDEN;
    if ((run.kind == LIST || run.kind == HASH) && !json_tell_end(l->json))
        return false;
    if (run.then == VARIABLES)
        return take_count(l, &l->rest, &count) && push(l, (struct run){2 * count, HIDDEN});
    if (run.then == DEFAULT)
        return push(l, (struct run){1, HIDDEN});
    return run.then != BYTES || take_text(l, &l->rest, &skipped);
}

static bool load(struct loader *l)
{
    bool ok = span_skip(&l->rest, RUBY_MARSHAL_START)
                  ? push(l, (struct run){1, WRAPPED})
                  : fail(l->err, l->hint, "this is not Ruby's Marshal format");
    while (ok && l->runs.count) {
        struct run *run = &l->runs.items[l->runs.count - 1];
        if (!run->left) {
            ok = end_run(l);
            continue;
        }
        if (run->kind == HASH)
            l->is_key = run->left % 2 == 0;
        run->left--;
        ok = take_object(l);
    }
    return ok && (!span_trim(l->rest).size ||
                  fail(l->err, "dumps cannot be joined with cat; import them with --combine",
                       "more bytes follow the end of the profile"));
}

bool ruby_marshal_read(struct input *in, const struct json_grammar *grammar, void *context, struct error *err)
{
    struct span whole;
    if (!input_all(in, &whole, err))
        return false;
    struct loader l = {whole, grammar->hint, json_open(grammar, context, err), err};
    bool ok = l.json ? load(&l) : fail_memory(err);
    if (!ok)
        error_locate(err, where_offset(input_where(in).file, (int64_t)(whole.size - l.rest.size)));
    json_close(l.json);
    free(l.runs.items);
    free(l.symbols.items);
    free(l.objects.items);
    buffer_free(&l.key);
    return ok;
}
