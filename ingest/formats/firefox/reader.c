/* The Firefox Profiler's formats, which Vernier, samply, Firefox and perf write: recognises them, and tells
 * the builder of each thread's samples. */
#include "ingest/reader.h"

#include "ingest/formats/firefox/stacks.h"
#include "ingest/input/json.h"
#include "schema/support/map.h"

enum { NEWEST_KNOWN_VERSION = 70 };

struct firefox {
    struct firefox_document document;
    struct firefox_stacks stacks;
    struct builder *out;
    bool is_vernier, has_metric, has_default;
    double first_start, first_time; /* The run starts `first_time` milliseconds after `first_start`. */
    size_t stackless_samples;
};

/* The thread whose samples are being added. */
struct current {
    const struct firefox_thread *thread;
    uint32_t handle;
    struct map labels; /* by category */
};

static bool has_any(struct span head, const char *const *paths)
{
    while (*paths && !json_has(head, *paths))
        paths++;
    return *paths != NULL;
}

/* Any one part of the file can fill the head. */
static int firefox_bid(struct span head)
{
    static const char *const certain[] = {"meta.preprocessedProfileVersion",
                                          "threads.*.stackTable",
                                          "threads.*.frameTable",
                                          "threads.*.samples.schema",
                                          "profile.meta.stackwalk",
                                          "shared.frameTable",
                                          "shared.stringArray",
                                          "shared.stackTable",
                                          NULL};
    static const char *const likely[] = {"meta.stackwalk",
                                         "libs.*.breakpadId",
                                         "profile.libs.*.breakpadId",
                                         "threads.*.samples.stack",
                                         "threads.*.markers",
                                         "counters.*.samples.count",
                                         "processes.*.threads.*.stringTable",
                                         "processes.*.threads.*.markers",
                                         "processes.*.libs.*.breakpadId",
                                         NULL};
    if (has_any(head, certain))
        return BID_CERTAIN;
    if (has_any(head, likely))
        return BID_LIKELY;
    bool may_be_devtools = json_has(head, "label") && json_has(head, "duration") && json_has(head, "markers");
    return may_be_devtools ? BID_POSSIBLE : BID_NONE;
}

static struct span text_of(const struct firefox *f, uint32_t number)
{
    return interner_get(&f->document.texts, number);
}

/* ---- Time ---- */

static void sum_deltas(struct firefox_columns *table)
{
    struct firefox_cells *times = &table->columns[COLUMN_TIME], *deltas = &table->columns[COLUMN_TIME_DELTA];
    if (times->is_present)
        return;
    *times = *deltas;
    *deltas = (struct firefox_cells){0};
    for (size_t row = 1; row < times->count; row++)
        times->items[row] += times->items[row - 1];
}

/* In milliseconds from `first_start`, or NaN. Each process counts from its own start. */
static double time_of(const struct firefox *f, const struct firefox_thread *thread, int which, size_t row)
{
    return (f->document.processes.items[thread->process].start_time - f->first_start) +
           firefox_cell(thread->tables[which], COLUMN_TIME, row);
}

/* Vernier and perf count from the machine's boot, whatever they claim. So the run starts at its
 * first sample. */
static void find_start(struct firefox *f)
{
    f->first_time = INFINITY;
    for (size_t i = 0; i < f->document.threads.count; i++) {
        struct firefox_thread *thread = &f->document.threads.items[i];
        if (i == 0)
            f->first_start = f->document.processes.items[thread->process].start_time;
        for (int which = 0; which < FIREFOX_STACKS; which++) {
            if (!thread->tables[which])
                continue;
            sum_deltas(thread->tables[which]);
            for (size_t row = 0; row < thread->tables[which]->columns[COLUMN_TIME].count; row++)
                f->first_time = fmin(f->first_time, time_of(f, thread, which, row));
        }
    }
}

/* ---- Samples ---- */

static uint32_t find_metric(struct firefox *f, const struct firefox_thread *thread, int which)
{
    struct span type = text_of(f, thread->tables[which]->weight_type);
    struct metric_spec spec = {type.size ? type : span_of("samples")};
    if (which != FIREFOX_SAMPLES) {
        /* Vernier counts objects, though it says bytes. */
        spec = (struct metric_spec){span_of(firefox_table_keys[which]),
                                    span_of(f->is_vernier ? "count" : "bytes"), .is_memory = true};
    } else if (span_is(type, "bytes") ||
               (f->is_vernier && span_is(text_of(f, thread->name), "retained memory"))) {
        spec.unit = span_of("bytes");
        spec.kind = f->is_vernier ? METRIC_COUNTED : METRIC_SAMPLED;
    } else if (span_is(type, "tracing-ms")) {
        spec.unit = span_of("milliseconds");
        spec.kind = METRIC_TIMED;
    }
    spec.is_default = which == FIREFOX_SAMPLES && !f->has_default;
    f->has_default |= spec.is_default;
    f->has_metric = true;
    return builder_metric(f->out, spec);
}

static const char *vernier_state(struct span category)
{
    return span_is(category, "Idle") ? "idle" : span_is(category, "Stalled") ? "stalled" : "running";
}

static bool find_labels(struct firefox *f, struct current *current, uint32_t category, uint32_t *handle)
{
    struct label labels[3];
    size_t count = 0;
    if ((*handle = map_get(&current->labels, category)))
        return true;
    struct span process = text_of(f, current->thread->process_name), name = text_of(f, category);
    if (process.size)
        labels[count++] = (struct label){span_of("process"), value_span(process)};
    if (name.size)
        labels[count++] = (struct label){span_of("category"), value_span(name)};
    if (f->is_vernier)
        labels[count++] = (struct label){span_of("state"), value_text(vernier_state(name))};
    *handle = builder_labels(f->out, labels, count);
    return !*handle || map_put(&current->labels, category, *handle);
}

static bool find_weight(const struct firefox_columns *table, int which, size_t row, double *weight,
                        struct error *err)
{
    enum firefox_column column = table->columns[COLUMN_WEIGHT].is_present ? COLUMN_WEIGHT : COLUMN_DURATION;
    *weight = table->columns[column].is_present ? firefox_cell(table, column, row) : 1;
    return !isnan(*weight) || fail(err, firefox_hint, "%s.%s[%zu] is null", firefox_table_keys[which],
                                   firefox_column_keys[column], row);
}

static bool add_sample(struct firefox *f, struct current *current, int which, size_t row, uint32_t metric,
                       struct error *err)
{
    const struct firefox_columns *table = current->thread->tables[which];
    double weight, nanoseconds = (time_of(f, current->thread, which, row) - f->first_time) * 1e6;
    struct sample sample = {.thread = current->handle, .has_time = nanoseconds >= 0 && nanoseconds < 0x1p62};
    size_t stack;
    if (isnan(firefox_cell(table, COLUMN_STACK, row))) {
        f->stackless_samples++;
        return true;
    }
    if (!firefox_link(table, (enum firefox_table)which, COLUMN_STACK, row, f->stacks.counts[FIREFOX_STACKS],
                      &stack, err) ||
        !find_weight(table, which, row, &weight, err))
        return false;
    if (!stack_table_get(&f->stacks.table, (uint32_t)stack + 1, f->out, &sample.stack) ||
        !find_labels(f, current, f->stacks.categories.items[stack + 1], &sample.labels))
        return fail_memory(err);
    sample.time = sample.has_time ? llround(nanoseconds) : 0;
    builder_add(f->out, builder_sample(f->out, sample), metric, json_number(weight));
    return true;
}

static bool add_table(struct firefox *f, struct current *current, int which, struct error *err)
{
    const struct firefox_thread *thread = current->thread;
    size_t count;
    if (!firefox_count_rows(thread->tables[which], (enum firefox_table)which, COLUMN_STACK, &count, err))
        return false;
    if (!count)
        return true;
    if (!current->handle)
        current->handle = builder_thread(f->out, text_of(f, thread->name), text_of(f, thread->tid));
    uint32_t metric = find_metric(f, thread, which);
    bool ok = firefox_stacks_load(&f->stacks, thread, err);
    for (size_t row = 0; ok && row < count; row++)
        ok = add_sample(f, current, which, row, metric, err);
    return ok;
}

static bool add_thread(struct firefox *f, const struct firefox_thread *thread, struct error *err)
{
    struct current current = {thread};
    bool ok = thread->tables[FIREFOX_SAMPLES] || fail(err, firefox_hint, "there are no \"samples\"");
    for (int which = 0; ok && which < FIREFOX_STACKS; which++)
        ok = add_table(f, &current, which, err);
    map_free(&current.labels);
    return ok || fail(err, err->hint, "threads[%zu] ('%.*s')%s: %s", thread->index,
                      SPAN_SHOWN(text_of(f, thread->name)), thread->process ? " of an inner profile" : "",
                      err->message);
}

/* ---- The run ---- */

static void add_count(struct firefox *f, const char *key, size_t count)
{
    if (count)
        builder_fact(f->out, key, value_integer((int64_t)count));
}

static bool add_facts(struct firefox *f)
{
    const struct firefox_document *document = &f->document;
    struct buffer key = {0};
    if (document->product)
        builder_fact(f->out, "product", value_span(text_of(f, document->product)));
    if (document->interval.type && !f->is_vernier) /* Vernier always claims 1. */
        builder_fact(f->out, "interval_ms", document->interval);
    if (value_as_real(document->processed_version) > NEWEST_KNOWN_VERSION)
        builder_warn(f->out, "files of a format version above 70, read by their keys");
    add_count(f, "stack_table_rows", f->stacks.counts_so_far[FIREFOX_STACKS]);
    add_count(f, "frame_table_rows", f->stacks.counts_so_far[FIREFOX_FRAMES]);
    add_count(f, "function_table_rows", f->stacks.counts_so_far[FIREFOX_FUNCTIONS]);
    add_count(f, "samples_with_null_stack", f->stackless_samples);
    for (size_t i = 0; i < document->notes.count; i++) {
        key.size = 0;
        buffer_add_text(&key, "metadata.");
        buffer_add(&key, text_of(f, document->notes.items[i].label));
        if (document->notes.items[i].value)
            builder_fact(f->out, buffer_text(&key), value_span(text_of(f, document->notes.items[i].value)));
    }
    bool ok = !key.failed;
    buffer_free(&key);
    return ok;
}

static void prepare_process(struct firefox *f, struct firefox_process *process)
{
    const double earliest = 1e12, latest = 1e14; /* Other start times are on a clock that has no date. */
    if (process->start_time > earliest && process->start_time < latest)
        builder_taken_at(f->out, (int64_t)(process->start_time / 1000));
    if (!f->document.processed_version.type)
        array_sort(&process->libraries, firefox_compare_libraries);
}

static bool add_document(struct firefox *f, struct error *err)
{
    f->is_vernier = span_is(text_of(f, f->document.product), "Ruby/Vernier");
    builder_keep_order(f->out);
    find_start(f);
    for (size_t i = 0; i < f->document.processes.count; i++)
        prepare_process(f, &f->document.processes.items[i]);
    for (size_t i = 0; i < f->document.threads.count && !builder_failed(f->out); i++)
        if (!add_thread(f, &f->document.threads.items[i], err))
            return false;
    if (!f->has_metric)
        builder_metric(f->out, (struct metric_spec){span_of("samples")});
    return add_facts(f) || fail_memory(err);
}

static bool firefox_read(struct input *in, struct builder *out, struct error *err)
{
    struct firefox f = {.stacks = {&f.document, out}, .out = out};
    bool ok = firefox_parse(in, &f.document, err);
    if (ok && !(ok = add_document(&f, err)))
        error_locate(err, input_where(in));
    firefox_stacks_free(&f.stacks);
    firefox_document_free(&f.document);
    return ok;
}

const struct reader firefox_reader = {.name = "firefox", .bid = firefox_bid, .read = firefox_read};
