#include "cli/web/address.h"

#include "cli/render/markup.h"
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

bool address_parse(struct address *address, const char *path, const char *query, struct error *err)
{
    struct span route = span_of(path), rest = span_of(query);
    span_skip(&route, "/");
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

bool address_is(const struct address *address, const char *routes)
{
    return span_is_among(span_of(address->route), routes);
}

const char *address_field(const struct address *address, const char *name)
{
    for (size_t i = address->fields.count; i-- > 0;)
        if (strcmp(address->fields.items[i].name, name) == 0)
            return address->fields.items[i].value;
    return NULL;
}

bool field_is_filter(const char *name)
{
    return filter_exists(name) || span_is_among(span_of(name), "regex normalize");
}

void url_add_field(struct buffer *url, const char *name, struct span value)
{
    if (!value.size)
        return;
    buffer_add_char(url, span_contains(buffer_span(url), "?") ? '&' : '?');
    markup_add_url_part(url, span_of(name));
    buffer_add_char(url, '=');
    markup_add_url_part(url, value);
}

void url_add_number(struct buffer *url, const char *name, int64_t value)
{
    buffer_format(url, "%c%s=%lld", span_contains(buffer_span(url), "?") ? '&' : '?', name, (long long)value);
}

void url_add_fields(struct buffer *url, const struct address *address, const char *dropped)
{
    for (size_t i = 0; i < address->fields.count; i++)
        if (!span_is_among(span_of(address->fields.items[i].name), dropped))
            url_add_field(url, address->fields.items[i].name, span_of(address->fields.items[i].value));
}

void url_add_measure(struct buffer *url, const struct address *address)
{
    for (size_t i = 0; i < address->fields.count; i++) {
        const struct field *field = &address->fields.items[i];
        if (field_is_filter(field->name) || span_is_among(span_of(field->name), "metric unit"))
            url_add_field(url, field->name, span_of(field->value));
    }
}
