#include "ingest/formats/results/fields.h"

#include "schema/support/timestamp.h"

bool field_set(struct field *field, struct value value, struct error *err)
{
    field->value = value;
    if (value.type != VALUE_TEXT)
        return true;
    field->text.size = 0;
    buffer_add(&field->text, value_as_span(value));
    field->value = value_text(buffer_text(&field->text));
    field->value.size = field->text.failed ? 0 : value.size;
    return !field->text.failed || fail_memory(err);
}

bool field_add(struct field *field, double number, struct error *err)
{
    return array_add(&field->numbers, number) || fail_memory(err);
}

bool field_require(const struct field *field, const char *key, const char *hint, struct error *err)
{
    return field->value.type != VALUE_NULL || fail(err, hint, "the result that ends here has no \"%s\"", key);
}

void fields_clear(struct field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fields[i].value = value_null();
        fields[i].numbers.count = 0;
    }
}

void fields_free(struct field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        free(fields[i].numbers.items);
        buffer_free(&fields[i].text);
    }
}

bool place_pass(void *context, int place, struct error *err)
{
    (void)context, (void)place, (void)err;
    return true;
}

void tell_time(struct builder *out, struct span text)
{
    struct timestamp time;
    if (timestamp_parse(text, DATE_ORDER_UNKNOWN, &time, &(struct error){0}))
        builder_taken_at(out, time.seconds);
    else
        builder_warn(out, "dates that are not understood");
}

void warn_of_summary(struct builder *out)
{
    builder_warn(out, "cases with only a median or a mean, and no repetitions");
}

uint32_t tally_add(struct tally *tally, struct span text)
{
    uint32_t number = interner_add(&tally->texts, text);
    return number && array_extend(&tally->counts, (size_t)number + 1) ? ++tally->counts.items[number] : 0;
}

uint32_t tally_get(const struct tally *tally, struct span text)
{
    uint32_t number = interner_find(&tally->texts, text);
    return number ? tally->counts.items[number] : 0;
}

void tally_free(struct tally *tally)
{
    interner_free(&tally->texts);
    free(tally->counts.items);
}

bool case_apart(struct builder *out, struct tally *seen, struct buffer *name, struct span package,
                uint32_t *handle, struct error *err)
{
    size_t size = name->size;
    buffer_add_char(name, 0);
    buffer_add(name, package);
    uint32_t count = name->failed ? 0 : tally_add(seen, buffer_span(name));
    name->size = size;
    if (count > 1)
        buffer_format(name, " #%u", count);
    if (!count || name->failed)
        return fail_memory(err);
    *handle = builder_case(out, buffer_span(name), package);
    return true;
}
