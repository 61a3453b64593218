/* An object is a type byte and a payload. Containers are kept on a stack of our own, so depth costs no C
 * stack. */
#include "ingest/formats/pstats/marshal.h"

#include "schema/support/limits.h"

enum { FLAG_REFERENCE = 0x80, CODE_FIRST_OBJECTS = 8 };

#define UNTIL_END SIZE_MAX

struct container {
    uint32_t object;
    size_t first, count; /* Its items so far start at `first` in `loose`; `count` are expected. */
};

struct loader {
    struct marshal *out;
    struct span bytes;
    size_t position, start; /* The latter is where the current object began. */
    const char *file;
    struct error *err;
    ARRAY(struct container) open;
    ARRAY(uint32_t) loose, references, interned;
    size_t code_header; /* the bytes of numbers that begin a code object, once one has been seen */
};

#define fail_load(l, ...)                                                                                    \
    fail_at((l)->err, where_offset((l)->file, (int64_t)(l)->start), MARSHAL_HINT, __VA_ARGS__)

static bool take(struct loader *l, uint64_t size, struct span *bytes)
{
    if (size > l->bytes.size - l->position)
        return fail_load(l, "the file ends inside an object");
    *bytes = (struct span){l->bytes.data + l->position, size};
    l->position += size;
    return true;
}

static bool take_unsigned(struct loader *l, size_t size, uint64_t *number)
{
    struct span bytes;
    if (!take(l, size, &bytes))
        return false;
    for (*number = 0; size-- > 0;)
        *number = *number << 8 | (unsigned char)bytes.data[size];
    return true;
}

static bool take_text(struct loader *l, size_t length_size, struct span *text)
{
    uint64_t length;
    return take_unsigned(l, length_size, &length) && take(l, length, text);
}

/* A signed count of digits in base 2^15, then the digits, lowest first. */
static bool take_long(struct loader *l, struct value *number)
{
    uint64_t field;
    struct span digits;
    if (!take_unsigned(l, 4, &field))
        return false;
    int64_t count = (int32_t)field, sum = 0;
    if (!take(l, 2 * (uint64_t)llabs(count), &digits))
        return false;
    for (size_t i = digits.size; i > 0; i -= 2) {
        if (sum >> 48)
            return fail_load(l, "a number does not fit in 64 bits");
        sum = sum << 15 | (digits.data[i - 1] & 0x7f) << 8 | (unsigned char)digits.data[i - 2];
    }
    *number = value_integer(count < 0 ? -sum : sum);
    return true;
}

static bool take_number(struct loader *l, char type, struct value *number)
{
    uint64_t bits;
    double real;
    struct span text;
    if (type == 'l')
        return take_long(l, number);
    if (type == 'f') {
        if (!take_text(l, 1, &text))
            return false;
        if (!span_real(text, &real))
            return fail_load(l, "'%.*s' is not a number", SPAN_SHOWN(text));
        *number = value_real(real);
        return true;
    }
    if (!take_unsigned(l, type == 'i' ? 4 : 8, &bits))
        return false;
    memcpy(&real, &bits, sizeof real);
    *number = type == 'g' ? value_real(real) : value_integer(type == 'i' ? (int32_t)bits : (int64_t)bits);
    return true;
}

static bool take_string(struct loader *l, char type, uint32_t object)
{
    struct span text;
    if (!take_text(l, type == 'z' || type == 'Z' ? 1 : 4, &text))
        return false;
    l->out->objects.items[object].value = value_span(text);
    return type != 't' || array_add(&l->interned, object) || fail_memory(l->err);
}

static bool open_container(struct loader *l, uint32_t object, enum marshal_kind kind, size_t count)
{
    if (l->open.count == LIMIT_NESTING)
        return fail_load(l, "objects are nested deeper than the limit of %d", LIMIT_NESTING);
    l->out->objects.items[object].kind = kind;
    l->out->objects.items[object].is_open = true;
    return array_add(&l->open, (struct container){object, l->loose.count, count}) || fail_memory(l->err);
}

/* Python's versions put four, five or six numbers before the bytecode, which is of type 's'. */
static bool skip_code_header(struct loader *l)
{
    struct span header;
    for (size_t size = 16; !l->code_header && size <= 24 && size < l->bytes.size - l->position; size += 4)
        if ((l->bytes.data[l->position + size] & 0x7f) == 's')
            l->code_header = size;
    return l->code_header ? take(l, l->code_header, &header) : fail_load(l, "a code object has no bytecode");
}

static bool take_payload(struct loader *l, char type, uint32_t number)
{
    struct marshal_object *object = &l->out->objects.items[number];
    struct value part;
    uint64_t count;
    switch (type) {
    case 'N':
    case 'T':
    case 'F':
    case '.':
    case 'S':
        return true;
    case 'i':
    case 'I':
    case 'l':
    case 'g':
    case 'f':
        object->kind = MARSHAL_NUMBER;
        return take_number(l, type, &object->value);
    case 'x':
    case 'y':
        for (int i = 0; i < 2; i++)
            if (!take_number(l, type == 'x' ? 'f' : 'g', &part))
                return false;
        return true;
    case 's':
    case 'u':
    case 't':
    case 'a':
    case 'A':
    case 'z':
    case 'Z':
        object->kind = MARSHAL_TEXT;
        return take_string(l, type, number);
    case '(':
    case ')':
    case '[':
    case '<':
    case '>':
        return take_unsigned(l, type == ')' ? 1 : 4, &count) &&
               open_container(l, number, MARSHAL_SEQUENCE, count);
    case ':':
        return open_container(l, number, MARSHAL_OTHER, 3);
    case '{':
        return open_container(l, number, MARSHAL_DICT, UNTIL_END);
    case 'c':
        return skip_code_header(l) && open_container(l, number, MARSHAL_CODE, CODE_FIRST_OBJECTS);
    default:
        return fail_load(l, "0x%02x is not a type of object", (unsigned)type);
    }
}

static bool take_reference(struct loader *l, const uint32_t *table, size_t count)
{
    uint64_t index;
    if (!take_unsigned(l, 4, &index))
        return false;
    if (index >= count || l->out->objects.items[table[index]].is_open)
        return fail_load(l, "a reference leads to no finished object");
    return array_add(&l->loose, table[index]) || fail_memory(l->err);
}

static bool end_dict(struct loader *l)
{
    struct container *dict = l->open.count ? &l->open.items[l->open.count - 1] : NULL;
    if (!dict || dict->count != UNTIL_END || (l->loose.count - dict->first) % 2)
        return fail_load(l, "a dictionary's end stands where an object should");
    dict->count = l->loose.count - dict->first;
    return true;
}

static bool take_object(struct loader *l)
{
    uint64_t byte;
    l->start = l->position;
    if (!take_unsigned(l, 1, &byte))
        return false;
    char type = (char)(byte & 0x7f);
    if (type == '0')
        return end_dict(l);
    if (type == 'r')
        return take_reference(l, l->references.items, l->references.count);
    if (type == 'R')
        return take_reference(l, l->interned.items, l->interned.count);
    uint32_t object = (uint32_t)l->out->objects.count;
    if (!array_add(&l->out->objects, (struct marshal_object){.offset = l->start}) ||
        !array_add(&l->loose, object) || (byte & FLAG_REFERENCE && !array_add(&l->references, object)))
        return fail_memory(l->err);
    return take_payload(l, type, object);
}

/* A line number and the last objects follow the first eight. From 3.11 on, the fifth of those is bytes. */
static bool continue_code(struct loader *l, struct container *code)
{
    struct marshal_object *objects = l->out->objects.items;
    const uint32_t *items = l->loose.items + code->first;
    bool is_recent = objects[items[4]].kind == MARSHAL_TEXT;
    struct span first_line;
    objects[code->object].value = objects[items[is_recent ? 6 : 7]].value;
    code->count += is_recent ? 2 : 1;
    return take(l, 4, &first_line);
}

static bool close_containers(struct loader *l)
{
    for (; l->open.count; l->open.count--) {
        struct container *top = &l->open.items[l->open.count - 1];
        struct marshal_object *object = &l->out->objects.items[top->object];
        if (l->loose.count - top->first != top->count)
            return true;
        if (object->kind == MARSHAL_CODE && top->count == CODE_FIRST_OBJECTS)
            return continue_code(l, top);
        object->is_open = false;
        object->first = (uint32_t)l->out->items.count;
        object->count = (uint32_t)top->count;
        for (size_t i = top->first; i < l->loose.count; i++)
            if (!array_add(&l->out->items, l->loose.items[i]))
                return fail_memory(l->err);
        l->loose.count = top->first;
    }
    return true;
}

bool marshal_load(struct marshal *out, struct span bytes, const char *file, struct error *err)
{
    struct loader l = {out, bytes, .file = file, .err = err};
    bool ok;
    *out = (struct marshal){0};
    size_t taken = 0;
    do
        ok = (taken++ < LIMIT_ROWS ||
              fail_load(&l, "the number of objects is above the limit of %d", LIMIT_ROWS)) &&
             take_object(&l) && close_containers(&l);
    while (ok && l.open.count);
    l.start = l.position;
    ok = ok &&
         (l.position == bytes.size || fail_at(err, where_offset(file, (int64_t)l.position),
                                              "dumps cannot be joined with cat; import them with --combine",
                                              "more bytes follow the end of the profile"));
    free(l.open.items);
    free(l.loose.items);
    free(l.references.items);
    free(l.interned.items);
    return ok;
}

void marshal_free(struct marshal *marshal)
{
    free(marshal->objects.items);
    free(marshal->items.items);
}
