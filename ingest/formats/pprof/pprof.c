/* pprof's profile.proto, from Go, Parca, Pyroscope and many others. */
#include "ingest/reader.h"

#include "ingest/formats/pprof/conventions.h"
#include "ingest/formats/pprof/pruning.h"
#include "ingest/formats/pprof/tables.h"
#include "schema/support/interner.h"
#include "schema/support/limits.h"
#include "schema/units.h"

#include <inttypes.h>

#define DROPPED (UINT32_C(1) << 31) /* marks a function that drop_frames matches */

/* A location's frames in `pprof.location_frames`, outermost first. No frames: it has not been used yet. */
struct location {
    size_t first;
    uint32_t count, kept; /* `kept` frames come before the first that drop_frames matches */
};

struct pprof {
    struct builder *out;
    struct error *err;
    struct pprof_tables tables;
    struct pruning pruning;
    struct interner type_names;
    ARRAY(uint32_t) metrics;
    ARRAY(struct location) locations; /* as in the table, from 1 */
    ARRAY(struct frame) location_frames;
    struct map functions; /* by the places of function and mapping in their tables */
    struct buffer text;

    /* The sample or location being read. */
    ARRAY(struct span) lines;
    ARRAY(uint32_t) chain; /* its locations, leaf first */
    ARRAY(int64_t) values;
    ARRAY(struct label) labels;
    ARRAY(struct frame) frames;
};

/* The formats from before profile.proto, which only pprof itself still reads. */
static bool is_legacy(struct span head)
{
    static const char *const starts[] = {"heap profile:", "--- contention", "--- mutex:", "--- threadz",
                                         "goroutine profile:"};
    static const uint64_t long_words[] = {0, 3, 0};
    static const uint32_t short_words[] = {0, 3, 0};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts(head, starts[i]))
            return true;
    return head.size >= 5 * sizeof *long_words && (memcmp(head.data, long_words, sizeof long_words) == 0 ||
                                                   memcmp(head.data, short_words, sizeof short_words) == 0);
}

/* There is no signature. Text can pass for a few fields, but hardly for the messages inside them. */
static int pprof_bid(struct span head)
{
    enum { ENOUGH = 8 };
    size_t signs = 0, strings = 0;
    bool has_type = false;
    if (is_legacy(head))
        return BID_LIKELY;
    for (struct field field; signs < ENOUGH && protobuf_field(&head, &field);) {
        uint64_t numbers[TYPE_FIELDS];
        if (field.number >= PROFILE_FIELDS && signs)
            continue;
        if (!pprof_field_fits(&field))
            break;
        if (field.number == PROFILE_STRING) {
            if (!strings++ && field.bytes.size)
                break;
            signs += strings == 1 || signs > 0;
        } else if (field.type == WIRE_BYTES && field.number != PROFILE_COMMENT) {
            if (!protobuf_numbers(field.bytes, numbers, TYPE_FIELDS))
                break;
            signs += field.bytes.size && (uint8_t)field.bytes.data[0] < ' ';
            has_type |= field.number == PROFILE_SAMPLE_TYPE && numbers[TYPE_NAME];
        }
    }
    return signs >= ENOUGH || (has_type && signs >= 2) ? BID_LIKELY + 10 : has_type ? BID_POSSIBLE : BID_NONE;
}

static bool read_type(struct pprof *p, struct span message, struct span *name, struct span *unit)
{
    uint64_t type[TYPE_FIELDS];
    if (!pprof_numbers(&p->tables, message, type, TYPE_FIELDS, p->err) ||
        !pprof_string(&p->tables, message, type[TYPE_NAME], name, p->err) ||
        !pprof_string(&p->tables, message, type[TYPE_UNIT], unit, p->err))
        return false;
    *unit = unit_spelling(*unit);
    return true;
}

/* Two sample types with one name must not be added up, so the later one gets its position. */
static bool make_unique(struct pprof *p, struct span *name, size_t position)
{
    p->text.size = 0;
    buffer_add(&p->text, *name);
    while (!p->text.failed && interner_find(&p->type_names, buffer_span(&p->text)))
        buffer_format(&p->text, "_%zu", position);
    *name = buffer_span(&p->text);
    return (!p->text.failed && interner_add(&p->type_names, *name)) || fail_memory(p->err);
}

static bool add_metrics(struct pprof *p)
{
    const struct pprof_tables *t = &p->tables;
    struct span period_name, period_unit, default_name;
    bool has_default = false;
    if (!read_type(p, t->period_type, &period_name, &period_unit) ||
        !pprof_string(t, t->whole, t->numbers[PROFILE_DEFAULT_TYPE], &default_name, p->err))
        return false;
    for (size_t i = 0; i < t->types.count && !builder_failed(p->out); i++) {
        struct metric_spec spec = {0};
        if (!read_type(p, t->types.items[i], &spec.name, &spec.unit))
            return false;
        spec.is_default = !has_default && (i + 1 == t->types.count ||
                                           (default_name.size && span_equal(spec.name, default_name)));
        has_default |= spec.is_default;
        pprof_describe_sampling(&spec, period_unit, (int64_t)t->numbers[PROFILE_PERIOD]);
        if (!make_unique(p, &spec.name, i + 1))
            return false;
        if (!array_add(&p->metrics, builder_metric(p->out, spec)))
            return fail_memory(p->err);
    }
    return true;
}

static bool add_facts(struct pprof *p)
{
    const struct pprof_tables *t = &p->tables;
    int64_t time = (int64_t)t->numbers[PROFILE_TIME], duration = (int64_t)t->numbers[PROFILE_DURATION];
    if (time > 0)
        builder_taken_at(p->out, time / 1000000000);
    if (duration > 0)
        builder_fact(p->out, "duration_seconds", value_real((double)duration / 1e9));
    p->text.size = 0;
    for (size_t i = 0; i < t->comments.count; i++) {
        struct span list = t->comments.items[i], comment;
        for (uint64_t index; p->text.size < LIMIT_NAME_BYTES && protobuf_varint(&list, &index);) {
            if (!pprof_string(t, list, index, &comment, p->err))
                return false;
            buffer_add_text(&p->text, p->text.size ? "; " : "");
            buffer_add(&p->text, comment);
        }
    }
    if (p->text.size)
        builder_fact(p->out, "comment", value_span(buffer_span(&p->text)));
    return !p->text.failed || fail_memory(p->err);
}

static bool start_pruning(struct pprof *p)
{
    const struct pprof_tables *t = &p->tables;
    struct span drop, keep;
    if (!pprof_string(t, t->whole, t->numbers[PROFILE_DROP_FRAMES], &drop, p->err) ||
        !pprof_string(t, t->whole, t->numbers[PROFILE_KEEP_FRAMES], &keep, p->err))
        return false;
    if (!pruning_start(&p->pruning, drop, keep))
        builder_warn(p->out, "drop_frames expressions that do not compile");
    return true;
}

/* Places count from 1 in their tables. */
static bool make_function(struct pprof *p, uint32_t place, uint32_t mapping_place, uint32_t *out)
{
    const struct pprof_tables *t = &p->tables;
    struct span message = place ? t->functions.messages.items[place - 1] : span_head(t->whole, 0);
    struct span mapped =
        mapping_place ? t->mappings.messages.items[mapping_place - 1] : span_head(t->whole, 0);
    uint64_t function[FUNCTION_FIELDS], mapping[MAPPING_FIELDS];
    protobuf_numbers(message, function, FUNCTION_FIELDS);
    protobuf_numbers(mapped, mapping, MAPPING_FIELDS);
    struct function_spec spec = {.line = (int64_t)function[FUNCTION_LINE],
                                 .distinct = function[FUNCTION_LINE]};
    bool is_dropped;
    if (!pprof_string(t, message, function[FUNCTION_NAME], &spec.name, p->err) ||
        !pprof_string(t, message, function[FUNCTION_FILE], &spec.file, p->err) ||
        !pprof_string(t, mapped, mapping[MAPPING_FILE], &spec.module, p->err))
        return false;
    if (!pruning_drops(&p->pruning, spec.name, &is_dropped, p->err)) {
        error_locate(p->err, where_file(t->file));
        return false;
    }
    if (!spec.name.size && !pprof_string(t, message, function[FUNCTION_SYSTEM_NAME], &spec.name, p->err))
        return false;
    if (!spec.name.size)
        spec.name = pprof_name_after(spec.module, &p->text);
    *out = builder_function(p->out, spec) | (is_dropped ? DROPPED : 0);
    return !p->text.failed || fail_memory(p->err);
}

static bool add_frame(struct pprof *p, struct location *location, uint32_t place, uint32_t mapping_place,
                      uint64_t line)
{
    uint32_t *function = map_slot(&p->functions, map_pair(place, mapping_place));
    if (!function)
        return fail_memory(p->err);
    if (!*function && !make_function(p, place, mapping_place, function))
        return false;
    location->kept += location->kept == location->count && !(*function & DROPPED);
    location->count++;
    struct frame frame = {*function & ~DROPPED, line <= UINT32_MAX ? (uint32_t)line : 0};
    return array_add(&p->location_frames, frame) || fail_memory(p->err);
}

static bool make_location(struct pprof *p, uint32_t place)
{
    const struct pprof_tables *t = &p->tables;
    struct span message = t->locations.messages.items[place - 1];
    struct location *made = &p->locations.items[place];
    uint64_t location[LOCATION_FIELDS], line[LINE_FIELDS];
    protobuf_numbers(message, location, LOCATION_FIELDS);
    /* pprof lets a location name a mapping that is not there. */
    uint32_t mapping = pprof_place(&t->mappings, location[LOCATION_MAPPING]);
    made->first = p->location_frames.count;
    p->lines.count = 0;
    for (struct field field; protobuf_field(&message, &field);)
        if (field.number == LOCATION_LINE && field.type == WIRE_BYTES && !array_add(&p->lines, field.bytes))
            return fail_memory(p->err);
    for (size_t i = p->lines.count; i-- > 0;) {
        if (!pprof_numbers(t, p->lines.items[i], line, LINE_FIELDS, p->err))
            return false;
        uint32_t function = pprof_place(&t->functions, line[LINE_FUNCTION]);
        if (!function && line[LINE_FUNCTION])
            return pprof_fail(t, p->lines.items[i], p->err, "function %" PRIu64 " is not defined",
                              line[LINE_FUNCTION]);
        if (!add_frame(p, made, function, mapping, line[LINE_NUMBER]))
            return false;
    }
    return p->lines.count || add_frame(p, made, 0, mapping, 0);
}

static bool read_chain(struct pprof *p, struct span *list)
{
    if (!array_reserve(&p->chain, p->chain.count + list->size))
        return fail_memory(p->err);
    for (uint64_t id; protobuf_varint(list, &id);) {
        uint32_t place = pprof_place(&p->tables.locations, id);
        if (!place)
            return pprof_fail(&p->tables, *list, p->err, "location %" PRIu64 " is not defined", id);
        if (!p->locations.items[place].count && !make_location(p, place))
            return false;
        p->chain.items[p->chain.count++] = place;
    }
    return true;
}

static bool read_values(struct pprof *p, struct span *list)
{
    for (uint64_t value; protobuf_varint(list, &value);)
        if (!array_add(&p->values, (int64_t)value))
            return fail_memory(p->err);
    return true;
}

static bool read_label(struct pprof *p, struct span message)
{
    uint64_t label[LABEL_FIELDS];
    struct span key, text;
    if (!pprof_numbers(&p->tables, message, label, LABEL_FIELDS, p->err) ||
        !pprof_string(&p->tables, message, label[LABEL_KEY], &key, p->err) ||
        !pprof_string(&p->tables, message, label[LABEL_TEXT], &text, p->err))
        return false;
    struct value value = label[LABEL_TEXT] ? value_span(text) : value_integer((int64_t)label[LABEL_NUMBER]);
    return array_add(&p->labels, (struct label){key, value}) || fail_memory(p->err);
}

/* Dropping starts below the first location that has nothing to drop, so that no stack is lost whole. */
static bool unfold_chain(struct pprof *p)
{
    bool may_drop = false;
    p->frames.count = 0;
    for (size_t i = p->chain.count; i-- > 0 && p->frames.count <= LIMIT_STACK_DEPTH;) {
        const struct location *location = &p->locations.items[p->chain.items[i]];
        uint32_t count = may_drop ? location->kept : location->count;
        if (!array_reserve(&p->frames, p->frames.count + count))
            return fail_memory(p->err);
        for (uint32_t k = 0; k < count; k++)
            p->frames.items[p->frames.count++] = p->location_frames.items[location->first + k];
        if (count < location->count)
            break;
        may_drop |= location->kept == location->count;
    }
    return true;
}

static bool read_sample(struct pprof *p, struct span message)
{
    struct span rest = message;
    p->chain.count = p->values.count = p->labels.count = 0;
    for (struct field field; protobuf_field(&rest, &field);) {
        if (field.number > SAMPLE_LABEL)
            continue;
        bool is_label = field.number == SAMPLE_LABEL;
        if (field.type != WIRE_BYTES && (is_label || field.type != WIRE_VARINT))
            return pprof_fail(&p->tables, message, p->err, "a field of a sample has the wrong type");
        if (!(is_label                       ? read_label(p, field.bytes)
              : field.number == SAMPLE_VALUE ? read_values(p, &field.bytes)
                                             : read_chain(p, &field.bytes)))
            return false;
        if (!is_label && field.bytes.size)
            return pprof_fail(&p->tables, field.bytes, p->err, "a malformed number");
    }
    if (rest.size)
        return pprof_fail(&p->tables, rest, p->err, "a malformed sample");
    if (p->values.count != p->metrics.count)
        return pprof_fail(&p->tables, message, p->err, "a sample has %zu values for %zu sample types",
                          p->values.count, p->metrics.count);
    if (!unfold_chain(p))
        return false;
    struct sample made = {.stack = builder_stack(p->out, p->frames.items, p->frames.count)};
    made.labels = builder_labels(p->out, p->labels.items, p->labels.count);
    uint32_t sample = builder_sample(p->out, made);
    for (size_t i = 0; i < p->values.count; i++)
        builder_add(p->out, sample, p->metrics.items[i], value_integer(p->values.items[i]));
    return true;
}

static bool read_samples(struct pprof *p)
{
    struct span rest = p->tables.whole;
    if (!array_extend(&p->locations, p->tables.locations.messages.count + 1))
        return fail_memory(p->err);
    for (struct field field; !builder_failed(p->out) && protobuf_field(&rest, &field);)
        if (field.number == PROFILE_SAMPLE && !read_sample(p, field.bytes))
            return false;
    return true;
}

static bool pprof_read(struct input *in, struct builder *out, struct error *err)
{
    struct pprof p = {out, err, {.file = input_where(in).file}};
    if (is_legacy(input_head(in)))
        return fail_at(err, input_where(in), "convert it first: pprof -proto PROGRAM FILE > profile.pb.gz",
                       "this is one of pprof's legacy formats");
    bool ok = input_all(in, &p.tables.whole, err) && pprof_tables_read(&p.tables, err) && add_metrics(&p) &&
              add_facts(&p) && start_pruning(&p) && read_samples(&p);
    pprof_tables_free(&p.tables);
    pruning_free(&p.pruning);
    interner_free(&p.type_names);
    map_free(&p.functions);
    buffer_free(&p.text);
    free(p.metrics.items);
    free(p.locations.items);
    free(p.location_frames.items);
    free(p.lines.items);
    free(p.chain.items);
    free(p.values.items);
    free(p.labels.items);
    free(p.frames.items);
    return ok;
}

const struct reader pprof_reader = {.name = "pprof", .bid = pprof_bid, .read = pprof_read};
