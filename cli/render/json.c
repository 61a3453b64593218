/* JSON: one object, with the report's facts, its `rows`, and a key for each further section. */
#include "cli/render/render.h"

#include "schema/support/text.h"

#include <math.h>

static void add_value(struct buffer *out, struct value value)
{
    if (value.type == VALUE_TEXT) {
        text_add_json(out, value_as_span(value));
    } else if (value.type == VALUE_BLOB) {
        buffer_add_char(out, '"');
        for (size_t i = 0; i < value.size; i++)
            buffer_format(out, "%02x", (unsigned char)value.text[i]);
        buffer_add_char(out, '"');
    } else if (value_is_number(value) && isfinite(value_as_real(value))) {
        value_write_number(out, value);
    } else {
        buffer_add_text(out, "null");
    }
}

static void add_key(struct buffer *out, const char *before, const char *key)
{
    buffer_add_text(out, before);
    text_add_json(out, span_of(key));
    buffer_add_text(out, ": ");
}

static bool write_rows(struct table *table, struct buffer *text, FILE *out, struct error *err)
{
    bool ok = true, is_empty = true;
    const struct value *row;
    for (size_t at = 0; ok && !ferror(out) && (row = table_next(table, &at, &ok, err)); is_empty = false) {
        const char *separator = "";
        buffer_add_text(text, is_empty ? "[\n    {" : ",\n    {");
        for (size_t i = 0; i < table->columns.count; i++) {
            if (table->columns.items[i].flags & PEOPLE_ONLY)
                continue;
            add_key(text, separator, table->columns.items[i].name);
            add_value(text, row[i]);
            separator = ", ";
        }
        buffer_add_char(text, '}');
        ok = render_flush(text, out, err);
    }
    buffer_add_text(text, is_empty ? "[]" : "\n  ]");
    return ok;
}

static bool write_json(struct table *table, const struct render_options *options, FILE *out,
                       struct error *err)
{
    (void)options;
    struct buffer text = {0};
    bool ok = true;
    buffer_add_char(&text, '{');
    for (size_t i = 0; i < table->facts.count; i++) {
        const struct table_fact *fact = &table->facts.items[i];
        add_key(&text, "\n  ", fact->key);
        if (fact->is_flag)
            buffer_add_text(&text, fact->value.integer ? "true" : "false");
        else
            add_value(&text, fact->value);
        buffer_add_char(&text, ',');
    }
    if (table->omitted)
        buffer_format(&text, "\n  \"omitted\": %lld,", (long long)table->omitted);
    for (struct table *section = table; ok && section; section = section->next) {
        if (section != table && !section->key)
            continue;
        add_key(&text, section == table ? "\n  " : ",\n  ", section == table ? "rows" : section->key);
        ok = write_rows(section, &text, out, err);
    }
    buffer_add_text(&text, "\n}\n");
    ok = ok && render_flush(&text, out, err);
    buffer_free(&text);
    return ok;
}

const struct renderer json_renderer = {"json", false, write_json};
