#include "cli/web/address.h"

#include "query/filters/filter.h"

#include <civetweb.h>

static bool decode(struct address *address, struct span text, const char **out, struct error *err)
{
    char *decoded = arena_array(&address->arena, text.size + 2, 1);
    if (!(*out = decoded))
        return fail_memory(err);
    int size = mg_url_decode(text.data, (int)text.size, decoded, (int)text.size + 2, 1);
    return (size_t)size == strlen(decoded) || fail(err, "leave out %00", "a parameter holds a NUL byte");
}

bool address_parse(struct address *address, const char *last_part, const char *query, struct error *err)
{
    struct span route = span_of(last_part), rest = span_of(query);
    address->format = span_chop(&route, ".json") ? "json" : span_chop(&route, ".csv") ? "csv" : "html";
    if (!(address->route = arena_copy(&address->arena, route)))
        return fail_memory(err);
    for (struct span name; span_next(&rest, '&', &name);) {
        struct span value = span_of("1");
        struct field field;
        span_split(name, "=", &name, &value);
        if (name.size && value.size &&
            !(decode(address, name, &field.name, err) && decode(address, value, &field.value, err) &&
              (array_add(&address->fields, field) || fail_memory(err))))
            return false;
    }
    return true;
}

void address_free(struct address *address)
{
    free(address->fields.items);
    arena_free(&address->arena);
}

const char *address_field(const struct address *address, const char *name)
{
    for (size_t i = address->fields.count; i-- > 0;)
        if (strcmp(address->fields.items[i].name, name) == 0)
            return address->fields.items[i].value;
    return NULL;
}

const char *address_lines(struct address *address, const char *name)
{
    struct span text = span_of(address_field(address, name));
    char *copy = arena_array(&address->arena, text.size + 1, 1), *end = copy;
    for (size_t i = 0; copy && i <= text.size; i++)
        if (text.data[i] != '\r' || text.data[i + 1] != '\n')
            *end++ = text.data[i];
    return copy;
}

void address_drop(struct address *address, const char *names)
{
    size_t kept = 0;
    for (size_t i = 0; i < address->fields.count; i++)
        if (!span_is_among(span_of(address->fields.items[i].name), names))
            address->fields.items[kept++] = address->fields.items[i];
    address->fields.count = kept;
}

bool field_is_filter(const char *name)
{
    return filter_exists(name) || span_is_among(span_of(name), "regex normalize");
}
