/* Python's pstats dumps, from cProfile, profile, yappi and the sampling profiler. A dump is one dictionary:
 *     (file, line, name): (count, count, self time, total time, {(file, line, name) of a caller: edge})
 * It is a call graph, but each function's total was measured and is exact under any recursion. */
#include "ingest/formats/pstats/marshal.h"
#include "ingest/reader.h"
#include "schema/support/interner.h"

#include <math.h>

/* cProfile loses a few entries, so a total may pass the sum of the self times, but not by this factor. */
#define IMPOSSIBLE_TOTAL 1.25

enum { UNKNOWN_COUNT = -1 }; /* pyinstrument samples stacks, and has that for every number of calls. */

/* A function as the files have it. Unlike the builder's, these stay apart under --rename. */
struct routine {
    uint32_t function;
    bool has_entry;
    double least, most;                   /* its total time in the files before this one */
    double largest_entry, sum_of_entries; /* in this file; the sampler has an entry for each line */
};

/* What the files of a run share. */
struct run {
    struct interner keys;
    ARRAY(struct routine) routines; /* by number in `keys` */
    uint32_t time;
    bool lacks_edge_times, has_samples, is_unreliable;
};

struct dump {
    struct run *run;
    struct builder *out;
    const char *file;
    struct error *err;
    struct marshal marshal;
    uint32_t *routine_of; /* by the object that is a key */
    struct buffer key;
    bool is_sampled;
    uint32_t count_metric;
    size_t edges_left;
    double self_time;
};

/* An entry's figures, or an edge's. */
struct figures {
    int64_t first_count, larger_count;
    double self, total;
};

static bool starts_like_dump(struct span head)
{
    if (head.size < 2 || (head.data[0] & 0x7f) != '{')
        return false;
    int key = head.data[1] & 0x7f;
    if (key == '0')
        return head.size == 2;
    size_t first = key == '(' ? 6 : 3;
    return (key == '(' || key == ')') && head.size > first && (head.data[2] == 3 || head.data[2] == 1) &&
           (head.data[first] & 0x7f) && strchr("sutaAzZ", head.data[first] & 0x7f);
}

static bool is_line_profile(struct span head)
{
    enum { CLASS_NAME_WITHIN = 64 };
    return span_starts(head, "\x80") &&
           span_contains(span_head(head, head.size < CLASS_NAME_WITHIN ? head.size : CLASS_NAME_WITHIN),
                         "line_profiler");
}

static int pstats_bid(struct span head)
{
    return starts_like_dump(head) ? BID_CERTAIN : is_line_profile(head) ? BID_POSSIBLE : BID_NONE;
}

static bool refuse(const struct dump *d, const struct marshal_object *object, const char *expected)
{
    return fail_at(d->err, where_offset(d->file, (int64_t)object->offset), MARSHAL_HINT, "this should be %s",
                   expected);
}

static bool is_tuple(const struct marshal_object *object, size_t count)
{
    return object->kind == MARSHAL_SEQUENCE && object->count == count;
}

static uint32_t find_routine(struct dump *d, struct function_spec spec)
{
    struct run *run = d->run;
    d->key.size = 0;
    buffer_format(&d->key, "%lld %zu ", (long long)spec.distinct, spec.name.size);
    buffer_add(&d->key, spec.name);
    buffer_add(&d->key, spec.file);
    uint32_t number = d->key.failed ? 0 : interner_add(&run->keys, buffer_span(&d->key));
    if (!number || !array_extend(&run->routines, (size_t)number + 1))
        return 0;
    if (!run->routines.items[number].function)
        run->routines.items[number].function = builder_function(d->out, spec);
    return number;
}

/* `python -m profile` names one entry by the script's code object. */
static uint32_t find_code_routine(struct dump *d, struct function_spec spec)
{
    struct buffer name = {0};
    buffer_add_text(&name, "<code object ");
    buffer_add(&name, spec.name);
    buffer_add_char(&name, '>');
    spec.name = buffer_span(&name);
    uint32_t routine = name.failed ? 0 : find_routine(d, spec);
    buffer_free(&name);
    return routine;
}

/* A key's line is where the function is defined; for the sampler, it is the line being executed. */
static bool read_key(struct dump *d, const struct marshal_object *key, uint32_t *routine, struct frame *frame)
{
    static const char expected[] = "a function's file, line and name";
    if (!is_tuple(key, 3))
        return refuse(d, key, expected);
    const struct marshal_object *file = marshal_item(&d->marshal, key, 0),
                                *name = marshal_item(&d->marshal, key, 2);
    int64_t line = value_as_integer(marshal_item(&d->marshal, key, 1)->value);
    if (file->kind != MARSHAL_TEXT || (name->kind != MARSHAL_TEXT && name->kind != MARSHAL_CODE))
        return refuse(d, key, expected);
    uint32_t *known = &d->routine_of[key - d->marshal.objects.items];
    if (!*known) {
        int64_t definition = d->is_sampled ? 0 : line;
        struct function_spec spec = {value_as_span(name->value), value_as_span(file->value),
                                     .line = definition, .distinct = (uint64_t)definition};
        if (!(*known = name->kind == MARSHAL_CODE ? find_code_routine(d, spec) : find_routine(d, spec)))
            return fail_memory(d->err);
    }
    *routine = *known;
    *frame = (struct frame){d->run->routines.items[*known].function, frame_line(line)};
    return true;
}

/* Writers disagree on the order of the two counts. That of all calls is the larger. */
static bool read_figures(const struct dump *d, const struct marshal_object *tuple, struct figures *out)
{
    struct value values[4];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const struct marshal_object *item = marshal_item(&d->marshal, tuple, i);
        values[i] = item->value;
        if (i < 2 && (values[i].type != VALUE_INTEGER || values[i].integer < UNKNOWN_COUNT))
            return refuse(d, item, "a number of calls");
        if (item->kind != MARSHAL_NUMBER || !isfinite(value_as_real(values[i])))
            return refuse(d, item, "a time");
    }
    *out = (struct figures){values[0].integer, values[values[1].integer > values[0].integer].integer,
                            value_as_real(values[2]), value_as_real(values[3])};
    return true;
}

static uint32_t count_metric(struct dump *d)
{
    if (!d->count_metric)
        d->count_metric = builder_metric(
            d->out, d->is_sampled ? (struct metric_spec){span_of("samples"), .kind = METRIC_SAMPLED}
                                  : (struct metric_spec){span_of("calls"), .kind = METRIC_COUNTED,
                                                         .lacks_totals = true, .counts_calls = true});
    return d->count_metric;
}

/* The sampler's edges are numbers of samples, each worth the same time as one of the callee's own. */
static bool read_edge(struct dump *d, uint32_t call, const struct marshal_object *edge, struct figures callee)
{
    struct figures figures;
    if (is_tuple(edge, 4)) {
        if (!read_figures(d, edge, &figures))
            return false;
        if (figures.larger_count != UNKNOWN_COUNT)
            builder_call_count(d->out, call, figures.larger_count);
        builder_call_cost(d->out, call, d->run->time, value_real(figures.total));
    } else if (edge->value.type != VALUE_INTEGER || edge->value.integer < 0) {
        return refuse(d, edge, "a caller's number of calls, or its counts and times");
    } else if (d->is_sampled) {
        double interval = callee.larger_count ? callee.total / (double)callee.larger_count : 0;
        builder_call_cost(d->out, call, count_metric(d), edge->value);
        builder_call_cost(d->out, call, d->run->time, value_real(interval * value_as_real(edge->value)));
    } else {
        d->run->lacks_edge_times = true;
        builder_call_count(d->out, call, edge->value.integer);
    }
    return true;
}

static bool read_callers(struct dump *d, const struct marshal_object *callers, uint32_t callee,
                         struct figures figures)
{
    /* Only a dictionary that many entries refer to can make more edges than the file has items. */
    if (callers->kind != MARSHAL_DICT || callers->count > d->edges_left)
        return refuse(d, callers, "one function's dictionary of callers");
    d->edges_left -= callers->count;
    for (size_t i = 0; i < callers->count; i += 2) {
        struct frame site;
        uint32_t routine;
        if (!read_key(d, marshal_item(&d->marshal, callers, i), &routine, &site))
            return false;
        uint32_t call = builder_call(d->out, site.function, callee, d->is_sampled ? site.line : 0, 0);
        if (!read_edge(d, call, marshal_item(&d->marshal, callers, i + 1), figures))
            return false;
    }
    return true;
}

static bool read_entry(struct dump *d, const struct marshal_object *key, const struct marshal_object *entry)
{
    struct figures figures;
    struct frame frame;
    uint32_t number;
    if (!is_tuple(entry, 5))
        return refuse(d, entry, "a function's counts, times and callers");
    if (!read_key(d, key, &number, &frame) || !read_figures(d, entry, &figures))
        return false;
    uint32_t sample = builder_sample(d->out, (struct sample){builder_stack(d->out, &frame, 1)});
    builder_add(d->out, sample, d->run->time, value_real(figures.self));
    int64_t count = d->is_sampled ? figures.first_count : figures.larger_count;
    if (count != UNKNOWN_COUNT)
        builder_add(d->out, sample, count_metric(d), value_integer(count));
    d->self_time += figures.self;
    struct routine *routine = &d->run->routines.items[number];
    routine->largest_entry = fmax(routine->largest_entry, figures.total);
    routine->sum_of_entries += figures.total;
    routine->has_entry = true;
    return read_callers(d, marshal_item(&d->marshal, entry, 4), frame.function, figures);
}

static bool is_sampler_mark(const struct dump *d, const struct marshal_object *key)
{
    return is_tuple(key, 1) &&
           span_is(value_as_span(marshal_item(&d->marshal, key, 0)->value), "__sampled__");
}

/* One stack can hold several lines of a function, so the total of a sampled one lies between that of its
 * dearest line and the sum of all. */
static void add_totals(struct dump *d)
{
    bool is_impossible = false;
    for (size_t i = 1; i < d->run->routines.count; i++) {
        struct routine *routine = &d->run->routines.items[i];
        is_impossible |= routine->largest_entry > d->self_time * IMPOSSIBLE_TOTAL;
        routine->most += d->is_sampled ? routine->sum_of_entries : routine->largest_entry;
        routine->least += routine->largest_entry;
        routine->largest_entry = routine->sum_of_entries = 0;
    }
    if (is_impossible)
        builder_warn(d->out,
                     "profiles with totals far above the run's time (threads mixed on one stack?), whose "
                     "totals and callers are unreliable");
    d->run->is_unreliable |= is_impossible;
    d->run->has_samples |= d->is_sampled;
}

static bool read_dump(struct dump *d)
{
    const struct marshal_object *entries = &d->marshal.objects.items[0];
    if (!(d->routine_of = calloc(d->marshal.objects.count, sizeof *d->routine_of)))
        return fail_memory(d->err);
    d->edges_left = d->marshal.items.count;
    for (size_t i = 0; i < entries->count; i += 2)
        d->is_sampled |= is_sampler_mark(d, marshal_item(&d->marshal, entries, i));
    d->run->time =
        builder_metric(d->out, (struct metric_spec){span_of("time"), span_of("seconds"),
                                                    d->is_sampled ? METRIC_SAMPLED : METRIC_TIMED});
    if (!entries->count)
        count_metric(d);
    for (size_t i = 0; i < entries->count && !builder_failed(d->out); i += 2) {
        const struct marshal_object *key = marshal_item(&d->marshal, entries, i);
        if (!is_sampler_mark(d, key) && !read_entry(d, key, marshal_item(&d->marshal, entries, i + 1)))
            return false;
    }
    add_totals(d);
    return true;
}

static void free_run(void *data)
{
    struct run *run = data;
    interner_free(&run->keys);
    free(run->routines.items);
    free(run);
}

static bool pstats_read(struct input *in, struct builder *out, struct error *err)
{
    struct reader_state *state = builder_reader_state(out);
    struct span bytes;
    if (!state->data && !(state->data = calloc(1, sizeof(struct run))))
        return fail_memory(err);
    state->release = free_run;
    struct dump d = {state->data, out, input_where(in).file, err};
    if (!input_all(in, &bytes, err))
        return false;
    if (!starts_like_dump(bytes))
        return fail_at(err, where_offset(d.file, 0), "write one with python -m cProfile -o FILE",
                       "this is not a pstats dump%s", is_line_profile(bytes) ? ", but line_profiler's" : "");
    bool ok = marshal_load(&d.marshal, bytes, d.file, err) && read_dump(&d);
    marshal_free(&d.marshal);
    buffer_free(&d.key);
    free(d.routine_of);
    return ok;
}

static bool pstats_finish(struct builder *out, struct error *err)
{
    const struct run *run = builder_reader_state(out)->data;
    (void)err;
    builder_graph(out, run->lacks_edge_times                                    ? EDGES_COSTLESS
                       : run->is_unreliable                                     ? EDGES_ESTIMATED
                       : run->has_samples || builder_options(out)->rename_count ? EDGES_SUMMED
                                                                                : EDGES_ONCE);
    for (size_t i = 1; i < run->routines.count; i++) {
        const struct routine *routine = &run->routines.items[i];
        enum total_kind kind = run->is_unreliable               ? TOTAL_ESTIMATE
                               : routine->least < routine->most ? TOTAL_RANGE
                                                                : TOTAL_EXACT;
        if (routine->has_entry)
            builder_total(out, routine->function, run->time,
                          (struct total){kind, value_real(routine->most), value_real(routine->least)});
    }
    return true;
}

const struct reader pstats_reader = {
    .name = "pstats", .bid = pstats_bid, .read = pstats_read, .finish = pstats_finish};
