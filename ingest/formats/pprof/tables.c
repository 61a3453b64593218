#include "ingest/formats/pprof/tables.h"

#include <inttypes.h>

bool pprof_field_fits(const struct field *field)
{
    bool has_length = field->number <= PROFILE_STRING || field->number == PROFILE_PERIOD_TYPE;
    return field->number < PROFILE_FIELDS &&
           (field->type == (has_length ? WIRE_BYTES : WIRE_VARINT) ||
            (field->number == PROFILE_COMMENT && field->type == WIRE_BYTES));
}

bool pprof_numbers(const struct pprof_tables *tables, struct span message, uint64_t *out, size_t count,
                   struct error *err)
{
    return protobuf_numbers(message, out, count) || pprof_fail(tables, message, err, "a malformed message");
}

bool pprof_string(const struct pprof_tables *tables, struct span place, uint64_t index, struct span *out,
                  struct error *err)
{
    if (index >= tables->strings.count)
        return pprof_fail(tables, place, err, "string %" PRIu64 " is used, but there are only %zu", index,
                          tables->strings.count);
    *out = tables->strings.items[index];
    return true;
}

static bool add_row(struct pprof_tables *tables, struct pprof_table *table, const char *kind,
                    struct span message, struct error *err)
{
    enum { ID = 1 };
    uint64_t row[ID + 1];
    if (!pprof_numbers(tables, message, row, COUNT_OF(row), err))
        return false;
    /* Some .NET profilers count their functions from 0. */
    if (!row[ID] && table != &tables->functions)
        return pprof_fail(tables, message, err, "a %s has no id", kind);
    if (pprof_place(table, row[ID]))
        return pprof_fail(tables, message, err, "%s %" PRIu64 " is defined twice", kind, row[ID]);
    if (!array_add(&table->messages, message))
        return fail_memory(err);
    bool is_in_order = !table->ids.count && row[ID] == table->messages.count;
    table->in_order += is_in_order;
    return is_in_order || map_put(&table->ids, row[ID], (uint32_t)table->messages.count) || fail_memory(err);
}

static bool add_field(struct pprof_tables *tables, const struct field *field, struct error *err)
{
    switch (field->number) {
    case PROFILE_SAMPLE_TYPE:
        return array_add(&tables->types, field->bytes) || fail_memory(err);
    case PROFILE_STRING:
        return array_add(&tables->strings, field->bytes) || fail_memory(err);
    case PROFILE_COMMENT:
        return array_add(&tables->comments, field->bytes) || fail_memory(err);
    case PROFILE_MAPPING:
        return add_row(tables, &tables->mappings, "mapping", field->bytes, err);
    case PROFILE_LOCATION:
        return add_row(tables, &tables->locations, "location", field->bytes, err);
    case PROFILE_FUNCTION:
        return add_row(tables, &tables->functions, "function", field->bytes, err);
    case PROFILE_PERIOD_TYPE:
        tables->period_type = field->bytes;
        return true;
    default:
        if (field->number == PROFILE_TIME && tables->numbers[PROFILE_TIME])
            return fail_at(err, where_offset(tables->file, field->bytes.data - tables->whole.data),
                           "keep them in separate files, and import those with --combine",
                           "a second profile follows the first");
        tables->numbers[field->number] = field->varint;
        return true;
    }
}

bool pprof_tables_read(struct pprof_tables *tables, struct error *err)
{
    struct span rest = tables->whole;
    tables->period_type = span_head(rest, 0);
    for (struct field field; protobuf_field(&rest, &field);) {
        if (field.number >= PROFILE_FIELDS)
            continue;
        if (!pprof_field_fits(&field))
            return pprof_fail(tables, field.bytes, err, "field %" PRIu64 " has the wrong type", field.number);
        if (!add_field(tables, &field, err))
            return false;
    }
    if (rest.size)
        return pprof_fail(tables, rest, err, "a field is incomplete or malformed");
    if (!tables->strings.count || !tables->types.count)
        return pprof_fail(tables, rest, err, "the profile ends without its %s",
                          tables->types.count ? "strings" : "sample types");
    return !tables->strings.items[0].size ||
           pprof_fail(tables, tables->strings.items[0], err, "the first string is not empty");
}

static void free_table(struct pprof_table *table)
{
    free(table->messages.items);
    map_free(&table->ids);
}

void pprof_tables_free(struct pprof_tables *tables)
{
    free(tables->types.items);
    free(tables->strings.items);
    free(tables->comments.items);
    free_table(&tables->mappings);
    free_table(&tables->locations);
    free_table(&tables->functions);
}
