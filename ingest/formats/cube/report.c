#include "ingest/formats/cube/report.h"

#include "schema/support/interner.h"
#include "schema/support/limits.h"
#include "schema/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* A cnode's costs are labelled with its own parameters, and with its ancestors' up to this many in all. */
enum { INHERITED_PARAMETERS = 32 };

const struct cube_type *cube_type_named(struct span name)
{
    static const struct {
        struct cube_type type;
        const char *names[4];
    } types[] = {
        {{CUBE_DOUBLE, 8, 0, 8}, {"DOUBLE", "FLOAT"}},
        {{CUBE_DOUBLE, 8, 20, 36}, {"TAU_ATOMIC"}}, /* Its sum follows a count, a minimum and a maximum. */
        /* Counters hold small negative numbers that have wrapped, so UINT64 is read as signed. */
        {{CUBE_SIGNED, 8, 0, 8}, {"UINT64", "UNSIGNED INTEGER"}},
        {{CUBE_SIGNED, 8, 0, 8}, {"INT64", "INTEGER", "SIGNED INTEGER"}},
        {{CUBE_SIGNED, 4, 0, 4}, {"INT32", "INT", "SIGNED INT"}},
        {{CUBE_UNSIGNED, 4, 0, 4}, {"UINT32", "UNSIGNED INT"}},
        {{CUBE_SIGNED, 2, 0, 2}, {"INT16", "SHORT INT", "SIGNED SHORT INT"}},
        {{CUBE_UNSIGNED, 2, 0, 2}, {"UINT16", "UNSIGNED SHORT INT"}},
        {{CUBE_SIGNED, 1, 0, 1}, {"INT8"}},
        {{CUBE_UNSIGNED, 1, 0, 1}, {"UINT8", "CHAR"}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (const char *const *spelling = types[i].names; *spelling; spelling++)
            if (span_is_caseless(name, *spelling))
                return &types[i].type;
    return NULL;
}

bool cube_report_start(struct cube_report *r, struct builder *out, bool keeps_cnodes)
{
    *r = (struct cube_report){.out = out, .keeps_cnodes = keeps_cnodes};
    return array_extend(&r->metrics, 1) && array_extend(&r->regions, 1) && array_extend(&r->cnodes, 1);
}

void cube_report_free(struct cube_report *r)
{
    free(r->metrics.items);
    free(r->regions.items);
    free(r->cnodes.items);
    free(r->locations.items);
    free(r->parameters.items);
    free(r->labels.items);
    map_free(&r->cnode_ids);
    arena_free(&r->arena);
}

bool cube_keep(struct cube_report *r, struct span *text)
{
    const char *copy = arena_copy(&r->arena, *text);
    *text = copy ? (struct span){copy, text->size} : span_of("");
    return copy != NULL;
}

bool cube_add_parameter(struct cube_report *r, struct span key, struct span value, bool is_numeric)
{
    struct label label = {span_is(key, "rank") ? span_of("rank parameter") : key};
    if (!cube_keep(r, &label.key) || !cube_keep(r, &value))
        return false;
    if (!is_numeric || !value_parse_number(value, &label.value))
        label.value = value_span(value);
    struct cube_parameters *own = &r->cnodes.items[r->cnodes.count - 1].parameters;
    own->start = own->count++ ? own->start : r->parameters.count;
    return array_add(&r->parameters, label);
}

bool cube_add_cnode(struct cube_report *r, struct cube_cnode cnode, struct where at, struct error *err)
{
    if (r->cnodes.count > LIMIT_ROWS)
        return fail_at(err, at, "filter the measurement", "the number of cnodes is above the limit of %d",
                       LIMIT_ROWS);
    uint32_t *slot = map_slot(&r->cnode_ids, (uint64_t)cnode.id);
    if (slot && *slot)
        return fail_at(err, at, CUBE_DAMAGED, "two cnodes have the id %" PRId64, cnode.id);
    if (!slot || !array_add(&r->cnodes, cnode))
        return fail_memory(err);
    *slot = (uint32_t)r->cnodes.count - 1;
    return true;
}

void cube_note_attribute(struct cube_report *r, struct span key, struct span value)
{
    if (span_is(key, "Creator")) {
        r->is_from_scorep = span_starts(value, "Score-P");
        builder_fact(r->out, "creator", value_span(value));
    } else if (span_is(key, "description")) {
        builder_fact(r->out, "description", value_span(value));
    } else if (span_is(key, "CLUSTERING") && span_is(value, "ON")) {
        builder_fact(r->out, "clustering", value_text("each instance=N is a sum over similar iterations"));
    }
}

/* Makes the cnode's parameters a list of its own and then those of its parent that have other keys. */
static bool inherit_parameters(struct cube_report *r, struct cube_cnode *cnode)
{
    struct cube_parameters own = cnode->parameters, above = r->cnodes.items[cnode->parent].parameters;
    if (!own.count)
        cnode->parameters = above;
    if (!own.count || !above.count || own.count >= INHERITED_PARAMETERS)
        return true;
    if (!array_reserve(&r->parameters, r->parameters.count + INHERITED_PARAMETERS))
        return false;
    struct label *all = r->parameters.items, *merged = all + r->parameters.count;
    size_t count = own.count;
    memcpy(merged, all + own.start, own.count * sizeof *all);
    for (size_t i = 0; i < above.count && i < INHERITED_PARAMETERS && count < INHERITED_PARAMETERS; i++) {
        size_t same = 0;
        while (same < own.count && !span_equal(merged[same].key, all[above.start + i].key))
            same++;
        if (same == own.count)
            merged[count++] = all[above.start + i];
    }
    cnode->parameters = (struct cube_parameters){r->parameters.count, count};
    r->parameters.count += count;
    return true;
}

static bool declare_cnode(struct cube_report *r, struct cube_cnode *cnode)
{
    const struct cube_cnode *parent = &r->cnodes.items[cnode->parent];
    struct cube_region *region = &r->regions.items[cnode->region];
    /* The time of OpenMP tasks is also in the stubs of the main tree. */
    if (cnode->parent && !parent->parent && region->is_artificial && span_is(region->name, "TASKS")) {
        cnode->is_left_out = true;
        builder_fact(r->out, "subtree_left_out", value_text("TASKS"));
    }
    cnode->is_left_out |= parent->is_left_out;
    if (cnode->is_left_out)
        return true;
    if (!region->function)
        region->function =
            builder_function(r->out, (struct function_spec){region->name, region->file, .line = region->line,
                                                            .distinct = (uint64_t)region->line});
    cnode->handle = r->keeps_cnodes ? builder_cnode(r->out, cnode->id, parent->handle, region->function)
                                    : builder_node(r->out, parent->handle, region->function);
    return inherit_parameters(r, cnode);
}

static int compare_locations(const void *left, const void *right)
{
    const struct cube_location *a = left, *b = right;
    return COMPARE(a->id, b->id);
}

static bool declare_locations(struct cube_report *r, struct where at, struct error *err)
{
    array_sort(&r->locations, compare_locations);
    for (size_t i = 0; i < r->locations.count; i++) {
        struct cube_location *location = &r->locations.items[i];
        if (location->id != (int64_t)i)
            return fail_at(err, at, CUBE_DAMAGED, "the ids of the %zu locations do not run from 0 to %zu",
                           r->locations.count, r->locations.count - 1);
        if (builder_options(r->out)->merge_threads)
            continue;
        char number[48];
        snprintf(number, sizeof number, "%" PRId64 ".%" PRId64, location->rank, location->number);
        location->thread = builder_thread(r->out, location->name, span_of(number));
        location->rank_labels =
            builder_labels(r->out, &(struct label){span_of("rank"), value_integer(location->rank)}, 1);
    }
    builder_fact(r->out, "locations", value_integer((int64_t)r->locations.count));
    return true;
}

bool cube_declare(struct cube_report *r, struct where at, struct error *err)
{
    struct cube_cnode *cnodes = r->cnodes.items;
    if (r->cnodes.count == 1)
        return fail_at(err, at, "check that the measurement ran to its end", "the report has no call tree");
    for (uint32_t i = (uint32_t)r->cnodes.count - 1; i > 0; i--) {
        cnodes[i].end = cnodes[i].end ? cnodes[i].end : i + 1;
        if (!cnodes[cnodes[i].parent].end)
            cnodes[cnodes[i].parent].end = cnodes[i].end;
    }
    for (size_t i = 1; i < r->cnodes.count; i++)
        if (!declare_cnode(r, &cnodes[i]))
            return fail_memory(err);
    return declare_locations(r, at, err);
}

void cube_declare_metric(struct cube_report *r, struct cube_metric *metric)
{
    metric->is_time = unit_nanoseconds(unit_spelling(metric->unit).data) != 0;
    enum metric_kind kind = metric->is_time                 ? METRIC_TIMED
                            : span_is(metric->name, "hits") ? METRIC_SAMPLED
                                                            : METRIC_COUNTED;
    metric->handle =
        builder_metric(r->out, (struct metric_spec){metric->name, metric->unit, kind,
                                                    .counts_calls = span_is(metric->name, "visits")});
}

/* Score-P's thread_tuple format calls everything exclusive, but its time is inclusive, and in timer ticks.
 * What is read from a counter is then in doubt too. */
static void distrust_tuples(struct cube_report *r)
{
    bool has_tuples = false;
    for (size_t i = 1; r->is_from_scorep && i < r->metrics.count; i++)
        has_tuples |= span_is(r->metrics.items[i].name, "time") &&
                      r->metrics.items[i].type == cube_type_named(span_of("TAU_ATOMIC"));
    for (size_t i = 1; has_tuples && i < r->metrics.count; i++) {
        struct cube_metric *metric = &r->metrics.items[i];
        if (!metric->is_left_out && !span_is(metric->name, "visits") && !span_is(metric->unit, "bytes")) {
            metric->is_left_out = true;
            builder_skip(r->out, "times and counters in Score-P's thread_tuple format");
        }
    }
}

bool cube_declare_metrics(struct cube_report *r, struct error *err)
{
    struct buffer left_out = {0};
    struct interner names = {0};
    bool ok = true;
    distrust_tuples(r);
    for (size_t i = 1; ok && i < r->metrics.count; i++) {
        struct cube_metric *metric = &r->metrics.items[i];
        metric->is_void |= r->metrics.items[metric->parent].is_void;
        if (metric->is_left_out || metric->is_void || !metric->type) {
            buffer_add_text(&left_out, left_out.size ? ", " : "");
            buffer_add(&left_out, metric->name);
        } else if (interner_find(&names, metric->name)) {
            builder_skip(r->out, "metrics with the name of an earlier one");
        } else {
            ok = interner_add(&names, metric->name) != 0;
            cube_declare_metric(r, metric);
        }
    }
    if (left_out.size)
        builder_fact(r->out, "metrics_left_out", value_span(buffer_span(&left_out)));
    ok = ok && !left_out.failed;
    buffer_free(&left_out);
    interner_free(&names);
    return ok || fail_memory(err);
}

bool cube_parse_number(struct span text, struct value *out)
{
    if (value_parse_number(text, out))
        return true;
    if (span_is_digits(text)) {
        uint64_t wrapped = 0;
        for (size_t i = 0; i < text.size; i++)
            if (__builtin_mul_overflow(wrapped, 10, &wrapped) ||
                __builtin_add_overflow(wrapped, text.data[i] - '0', &wrapped))
                return false;
        *out = value_integer((int64_t)wrapped);
        return true;
    }
    span_skip(&text, "-");
    *out = value_real(NAN);
    return span_is_caseless(text, "nan") || span_is_caseless(text, "inf");
}

/* The labels of a cnode's parameters, with the location's rank if that is kept. */
static bool label_parameters(struct cube_report *r, struct cube_parameters parameters,
                             struct cube_location *location)
{
    if (location->labelled == parameters.start + 1)
        return true;
    if (!array_reserve(&r->labels, parameters.count + 1))
        return false;
    memcpy(r->labels.items, r->parameters.items + parameters.start, parameters.count * sizeof(struct label));
    r->labels.items[parameters.count] = (struct label){span_of("rank"), value_integer(location->rank)};
    location->labels =
        builder_labels(r->out, r->labels.items, parameters.count + (location->rank_labels != 0));
    location->labelled = parameters.start + 1;
    return true;
}

bool cube_add_cost(struct cube_report *r, uint32_t cnode, struct cube_location *location,
                   const struct cube_metric *metric, struct value cost)
{
    const struct cube_cnode *node = &r->cnodes.items[cnode];
    if (value_as_real(cost) == 0 || node->is_left_out || !metric->handle)
        return true;
    if (!isfinite(value_as_real(cost))) {
        builder_skip(r->out, "values that are not finite");
        return true;
    }
    /* Counts are often stored as doubles, and only an integer can be a number of calls. */
    if (cost.type == VALUE_REAL && !metric->is_time && fabs(cost.real) < 0x1p53 &&
        cost.real == floor(cost.real))
        cost = value_integer((int64_t)cost.real);

    struct cube_location everywhere = {0};
    location = location ? location : &everywhere;
    if (node->parameters.count && !label_parameters(r, node->parameters, location))
        return false;
    struct sample sample = {.thread = location->thread,
                            .labels = node->parameters.count ? location->labels : location->rank_labels};
    if (r->keeps_cnodes)
        sample.cnode = node->handle & INT32_MAX;
    else
        sample.stack = builder_node_stack(r->out, node->handle);
    builder_add(r->out, builder_sample(r->out, sample), metric->handle, cost);
    return true;
}
