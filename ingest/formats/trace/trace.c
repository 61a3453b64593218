#include "ingest/formats/trace/trace.h"

#include "schema/support/limits.h"

/* One tid can occur in several processes, so a thread is the pair. */
struct trace_thread {
    uint32_t pid, tid, name; /* in `names` */
    uint32_t handle;         /* the builder's, once it is needed */
    struct slices slices;
    ARRAY(size_t) open_sources; /* places in slices.whole */
};

struct trace_profile {
    struct v8_tree tree;
    uint32_t thread;
};

struct trace_chunk {
    uint32_t profile, order;
    int64_t time;
    size_t first_sample, end_sample, first_delta, end_delta;
};

static struct span text_of(const struct trace *t, enum event_text which)
{
    return buffer_span(&t->event.texts[which]);
}

static inline bool is(const struct trace *t, enum event_text which, const char *text)
{
    return span_is(text_of(t, which), text);
}

/* Numbers the pair of the event's pid and `other`. 0 when memory runs out. */
static uint32_t number_pair(struct trace *t, struct interner *pairs, struct span other)
{
    t->key.size = 0;
    buffer_add_bytes(&t->key, &other.size, sizeof other.size);
    buffer_add(&t->key, other);
    buffer_add(&t->key, text_of(t, TEXT_PID));
    return t->key.failed ? 0 : interner_add(pairs, buffer_span(&t->key));
}

/* NULL when memory runs out. */
static struct trace_thread *find_thread(struct trace *t)
{
    uint32_t number = number_pair(t, &t->thread_keys, text_of(t, TEXT_TID));
    if (!number || !array_extend(&t->threads, (size_t)number + 1))
        return NULL;
    struct trace_thread *thread = &t->threads.items[number];
    if (!thread->pid) {
        thread->pid = interner_add(&t->names, text_of(t, TEXT_PID));
        thread->tid = interner_add(&t->names, text_of(t, TEXT_TID));
    }
    return thread->pid && thread->tid && array_extend(&t->process_names, (size_t)thread->pid + 1) ? thread
                                                                                                  : NULL;
}

/* ---- Slices ---- */

/* Sums that repeat the time of other slices, on threads that do not exist: of clang, Bazel and PyTorch. */
static bool is_summary(const struct trace *t)
{
    return (t->event.has_average && span_starts(text_of(t, TEXT_NAME), "Total ")) ||
           is(t, TEXT_CAT, "critical path component") ||
           (is(t, TEXT_CAT, "Trace") && is(t, TEXT_PID, "Spans"));
}

/* viztracer's NAME (FILE:LINE). */
static bool split_place(struct function_spec *spec)
{
    struct span name, place, file, line;
    if (!span_split(spec->name, " (", &name, &place) || !span_chop(&place, ")") ||
        !span_split_last(place, ":", &file, &line) || !span_is_digits(line))
        return false;
    *spec = (struct function_spec){name, file};
    span_integer(line, &spec->line);
    return true;
}

/* For these, clang says in the detail what it was working on. */
static bool is_named_by_detail(const struct trace *t)
{
    static const char *const names[] = {"ParseClass", "InstantiateClass", "InstantiateFunction",
                                        "CodeGen Function", "OptFunction"};
    for (size_t i = 0; text_of(t, TEXT_DETAIL).size && i < COUNT_OF(names); i++)
        if (is(t, TEXT_NAME, names[i]))
            return true;
    return false;
}

static uint32_t find_function(struct trace *t)
{
    struct function_spec spec = {text_of(t, TEXT_NAME).size ? text_of(t, TEXT_NAME) : span_of("(unnamed)")};
    if (is(t, TEXT_CAT, "fee") && split_place(&spec))
        return builder_function(t->out, spec);
    if (is_named_by_detail(t)) {
        t->key.size = 0;
        buffer_add(&t->key, spec.name);
        buffer_add_char(&t->key, ' ');
        buffer_add(&t->key, text_of(t, TEXT_DETAIL));
        spec.name = buffer_span(&t->key);
    } else {
        spec.file =
            text_of(t, is(t, TEXT_NAME, "Source") && text_of(t, TEXT_DETAIL).size ? TEXT_DETAIL : TEXT_PATH);
    }
    return builder_function(t->out, spec);
}

/* clang writes a header's start and end together, whatever lies between them in time. */
static void end_source(struct trace *t, struct trace_thread *thread)
{
    if (!thread->open_sources.count) {
        builder_warn(t->out, SLICE_NO_START);
        return;
    }
    struct slice *open =
        &thread->slices.whole.items[thread->open_sources.items[--thread->open_sources.count]];
    open->end = t->event.time >= open->start ? t->event.time : SLICE_UNENDED;
}

static bool add_slice(struct trace *t, char phase)
{
    const struct event *e = &t->event;
    bool has_end = phase == 'X' && e->duration >= 0;
    if (!e->has_time || (has_end && e->duration > SLICE_LATEST - e->time)) {
        builder_skip(t->out, "slices whose time is missing or out of range");
        return true;
    }
    struct trace_thread *thread = find_thread(t);
    if (!thread)
        return false;
    if (phase == 'e') {
        end_source(t, thread);
        return true;
    }
    struct slice slice = {e->time, has_end ? e->time + e->duration : SLICE_UNENDED,
                          phase == 'E' ? 0 : find_function(t), t->event_count};
    struct slice_list *list = phase == 'B' || phase == 'E' ? &thread->slices.marks : &thread->slices.whole;
    return !t->key.failed && (phase != 'b' || array_add(&thread->open_sources, list->count)) &&
           array_add(list, slice);
}

/* ---- Other events ---- */

static bool add_name(struct trace *t)
{
    struct trace_thread *thread = find_thread(t);
    uint32_t name = interner_add(&t->names, text_of(t, TEXT_ARG_NAME));
    if (!thread || !name)
        return false;
    if (is(t, TEXT_NAME, "thread_name"))
        thread->name = name;
    else if (is(t, TEXT_NAME, "process_name"))
        t->process_names.items[thread->pid] = name;
    return true;
}

/* A chunk's own thread is the profiler's, so it serves only where the event Profile is missing. */
static bool add_chunk(struct trace *t, struct span id)
{
    struct event *e = &t->event;
    struct trace_thread *thread = find_thread(t);
    uint32_t number = thread ? number_pair(t, &t->profile_keys, id) : 0;
    if (!number || !array_extend(&t->profiles, (size_t)number + 1))
        return false;
    struct trace_profile *profile = &t->profiles.items[number];
    profile->tree.out = t->out;
    profile->tree.may_lack_nodes = true;
    if (!profile->thread || is(t, TEXT_NAME, "Profile"))
        profile->thread = (uint32_t)(thread - t->threads.items);
    struct trace_chunk chunk = {number,           t->event_count, e->time,        e->first_sample,
                                t->samples.count, e->first_delta, t->deltas.count};
    e->first_sample = t->samples.count;
    e->first_delta = t->deltas.count;
    return v8_tree_move(&e->nodes, &profile->tree) && array_add(&t->chunks, chunk);
}

static bool sort_event(struct trace *t)
{
    struct span ph = text_of(t, TEXT_PH);
    char phase = (char)(ph.size == 1 ? ph.data[0] : 0);
    if ((phase == 'X' && !is_summary(t)) || phase == 'B' || phase == 'E' ||
        ((phase == 'b' || phase == 'e') && is(t, TEXT_CAT, "Source")))
        return add_slice(t, phase);
    if (phase == 'M')
        return add_name(t);
    if (phase == 'P' && (is(t, TEXT_NAME, "Profile") || is(t, TEXT_NAME, "ProfileChunk")))
        return add_chunk(t, text_of(t, TEXT_ID));
    if (is(t, TEXT_NAME, "CpuProfile")) /* A whole profile, from Chrome 66 or earlier, which has no id. */
        return add_chunk(t, (struct span){(const char *)&t->event_count, sizeof t->event_count});
    t->other_events += ph.size || text_of(t, TEXT_NAME).size;
    return true;
}

bool trace_add_event(struct trace *t, struct error *err)
{
    struct event *e = &t->event;
    if (++t->event_count > LIMIT_ROWS)
        return fail(err, "record a shorter trace", "the number of events is above the limit of %d",
                    LIMIT_ROWS);
    if (!sort_event(t))
        return fail_memory(err);
    for (int i = 0; i < EVENT_TEXTS; i++)
        e->texts[i].size = 0;
    e->has_time = e->has_average = false;
    e->time = 0;
    e->duration = -1;
    t->samples.count = e->first_sample;
    t->deltas.count = e->first_delta;
    return v8_tree_move(&e->nodes, NULL);
}

/* ---- Adding up ---- */

static uint32_t thread_handle(struct trace *t, struct trace_thread *thread)
{
    struct span name = interner_get(&t->names, thread->name);
    if (!thread->handle)
        thread->handle = builder_thread(
            t->out, name.size ? name : interner_get(&t->names, t->process_names.items[thread->pid]),
            interner_get(&t->names, thread->tid));
    return thread->handle;
}

static bool has_slice(const struct slices *slices)
{
    for (size_t i = 0; i < slices->marks.count; i++)
        if (slices->marks.items[i].function)
            return true;
    return slices->whole.count;
}

static bool add_slices(struct trace *t, bool *has_costs, struct error *err)
{
    struct slice_sums sums = {t->out};
    for (size_t i = 1; i < t->threads.count; i++) {
        struct trace_thread *thread = &t->threads.items[i];
        bool counts = has_slice(&thread->slices);
        if (counts && !sums.time_metric) {
            sums.time_metric =
                builder_metric(t->out, (struct metric_spec){span_of("time"), span_of("ns"), METRIC_TIMED});
            sums.calls_metric = builder_metric(
                t->out, (struct metric_spec){span_of("calls"), .kind = METRIC_COUNTED, .counts_calls = true});
        }
        *has_costs |= counts;
        if (!slices_add_up(&thread->slices, counts ? thread_handle(t, thread) : 0, &sums, err))
            return false;
    }
    return true;
}

static int compare_chunks(const void *left, const void *right)
{
    const struct trace_chunk *a = left, *b = right;
    return a->profile != b->profile ? COMPARE(a->profile, b->profile)
           : a->time != b->time     ? COMPARE(a->time, b->time)
                                    : COMPARE(a->order, b->order);
}

/* The chunks are all those of one profile. */
static bool add_profile(struct trace *t, const struct trace_chunk *first, const struct trace_chunk *end,
                        bool *has_costs, struct error *err)
{
    struct trace_profile *profile = &t->profiles.items[first->profile];
    ARRAY(int64_t) nodes = {0};
    struct v8_times times = {0};
    bool ok = v8_tree_link(&profile->tree, err);
    for (const struct trace_chunk *chunk = first; chunk < end; chunk++) {
        for (size_t i = chunk->first_sample; ok && i < chunk->end_sample; i++)
            ok = array_add(&nodes, t->samples.items[i]) || fail_memory(err);
        for (size_t i = chunk->first_delta; ok && i < chunk->end_delta; i++)
            ok = v8_add_delta(&times, t->deltas.items[i], err);
    }
    if (ok && nodes.count) {
        struct v8_samples samples = {nodes.items, nodes.count, &times,
                                     thread_handle(t, &t->threads.items[profile->thread])};
        samples.hits_metric = builder_metric(t->out, (struct metric_spec){span_of("samples")});
        samples.time_metric = builder_metric(
            t->out, (struct metric_spec){span_of("sampled_time"), span_of("us"), .is_default = true});
        ok = v8_add_samples(&profile->tree, &samples, err);
        *has_costs = true;
    }
    free(nodes.items);
    free(times.items);
    return ok;
}

bool trace_finish(struct trace *t, bool *has_costs, struct error *err)
{
    *has_costs = false;
    bool ok = add_slices(t, has_costs, err);
    array_sort(&t->chunks, compare_chunks);
    for (size_t first = 0, end = 0; ok && first < t->chunks.count; first = end) {
        while (end < t->chunks.count && t->chunks.items[end].profile == t->chunks.items[first].profile)
            end++;
        ok = add_profile(t, t->chunks.items + first, t->chunks.items + end, has_costs, err);
    }
    if (t->other_events)
        builder_fact(t->out, "other_events", value_integer(t->other_events));
    return ok;
}

void trace_free(struct trace *t)
{
    for (int i = 0; i < EVENT_TEXTS; i++)
        buffer_free(&t->event.texts[i]);
    for (size_t i = 0; i < t->threads.count; i++) {
        slices_free(&t->threads.items[i].slices);
        free(t->threads.items[i].open_sources.items);
    }
    for (size_t i = 0; i < t->profiles.count; i++)
        v8_tree_free(&t->profiles.items[i].tree);
    v8_tree_free(&t->event.nodes);
    buffer_free(&t->key);
    interner_free(&t->names);
    interner_free(&t->thread_keys);
    interner_free(&t->profile_keys);
    free(t->threads.items);
    free(t->process_names.items);
    free(t->profiles.items);
    free(t->chunks.items);
    free(t->samples.items);
    free(t->deltas.items);
}
