/* Go's benchmark text: alone, within the log of `go test`, or within its -json. */
#include "ingest/reader.h"

#include "ingest/input/json.h"
#include "ingest/results.h"
#include "schema/support/interner.h"
#include "schema/support/timestamp.h"

#include <math.h>

static const char hint[] =
    "import the whole output of 'go test -bench', and let no benchmark print while it runs";

/* Nothing is told until the end, since a case's name depends on all the others. Texts are numbers in
 * `texts`. */
struct entry {
    uint32_t name, package;
    enum case_outcome outcome;
    uint32_t unit; /* or the message of an outcome */
    double value;
    int64_t iterations;
};

struct text_note {
    bool is_announced, is_parent;
    enum better better;
    struct result_scale scale;
};

struct log {
    struct builder *out;
    struct interner texts;
    ARRAY(struct text_note) notes;
    ARRAY(struct entry) entries;
    uint32_t package, running; /* `running` has begun, and has no result yet */
    uint32_t said;             /* what it last logged */
    bool wants_message;        /* The last entry is an outcome, whose reason may follow. */
};

static uint32_t intern(struct log *log, struct span text)
{
    uint32_t number = interner_add(&log->texts, text);
    return number && array_extend(&log->notes, (size_t)number + 1) ? number : 0;
}

static bool is_benchmark(struct span word)
{
    return span_skip(&word, "Benchmark") && !(word.size && word.data[0] >= 'a' && word.data[0] <= 'z');
}

/* "1000  12.5 ns/op  3 allocs/op" */
static bool is_figures(struct span text)
{
    struct span word;
    size_t count = 0;
    for (double value; span_next_word(&text, &word); count++)
        if (count
                ? span_real(word, &value) != count % 2 && !(count % 2 && span_is_among(word, "NaN +Inf -Inf"))
                : !span_is_digits(word))
            return false;
    return count >= 3 && count % 2;
}

static bool add_figures(struct log *log, uint32_t name, struct span text, struct error *err)
{
    struct entry entry = {name, log->package};
    struct span number = {0}, unit;
    span_next_word(&text, &number);
    span_integer(number, &entry.iterations);
    while (span_next_word(&text, &number) && span_next_word(&text, &unit)) {
        if (!span_real(number, &entry.value) || !isfinite(entry.value))
            builder_skip(log->out, "values that are no numbers");
        else if (!(entry.unit = intern(log, unit)) || !array_add(&log->entries, entry))
            return fail_memory(err);
    }
    log->running = log->said = 0;
    return true;
}

static bool add_outcome(struct log *log, uint32_t name, enum case_outcome outcome, struct error *err)
{
    struct entry entry = {name, log->package, outcome, log->said};
    log->running = log->said = 0;
    log->wants_message = !entry.unit;
    return (name && array_add(&log->entries, entry)) || fail_memory(err);
}

static bool take_setting(struct log *log, struct span line, struct error *err)
{
    struct span key, value, unit;
    if (span_skip(&line, "Unit ") && span_next_word(&line, &unit)) {
        uint32_t number = intern(log, unit);
        if (number && span_contains(line, "better="))
            log->notes.items[number].better =
                span_contains(line, "better=higher") ? BETTER_HIGHER : BETTER_LOWER;
        return number || fail_memory(err);
    }
    if (!span_split(line, ": ", &key, &value))
        return true;
    if (span_is_among(key, "goos goarch cpu"))
        builder_fact(log->out,
                     span_is(key, "goos")     ? "goos"
                     : span_is(key, "goarch") ? "goarch"
                                              : "cpu",
                     value_span(span_trim(value)));
    return !span_is(key, "pkg") || (log->package = intern(log, span_trim(value))) || fail_memory(err);
}

/* What stands after a name, or on a line of its own if the benchmark has printed something in between. */
static bool take_rest(struct log *log, struct span line, struct error *err)
{
    struct span text = span_trim(line), word, before;
    if (log->running && is_figures(text))
        return add_figures(log, log->running, text, err);
    /* What it printed may lack a line feed. */
    for (struct span head = line;
         log->running && span_contains(line, " ns/op") && span_split_last(head, "  ", &head, &word);)
        if (is_figures(span_tail(line, head.size)))
            return add_figures(log, log->running, span_tail(line, head.size), err);
    bool has_failed = span_split(text, "--- FAIL: ", &before, &word);
    if ((has_failed || span_split(text, "--- SKIP: ", &before, &word)) && span_next_word(&word, &before))
        return !is_benchmark(before) ||
               add_outcome(log, intern(log, before), has_failed ? CASE_FAILED : CASE_SKIPPED, err);
    bool is_fatal = span_starts(text, "panic: ") || span_starts(text, "fatal error: ") ||
                    span_starts(text, "*** Test killed") || span_starts(text, "signal: ");
    if ((log->running || log->wants_message) && (is_fatal || span_contains(text, "_test.go:")) &&
        !(log->said = intern(log, text)))
        return fail_memory(err);
    if (log->wants_message) {
        log->entries.items[log->entries.count - 1].unit = log->said;
        log->wants_message = false;
        log->said = 0;
    }
    if (log->running && (is_fatal || span_starts(line, "FAIL\t")))
        return add_outcome(log, log->running, CASE_FAILED, err);
    log->running = span_is(line, "PASS") || span_is(line, "FAIL") ? 0 : log->running;
    return take_setting(log, line, err);
}

static bool take_line(struct log *log, struct span line, struct error *err)
{
    struct span rest = line, name, count = {0};
    if (!span_next_word(&rest, &name) || !is_benchmark(name) || (name.data != line.data && !is_figures(rest)))
        return take_rest(log, line, err);
    struct span after = rest;
    if (span_next_word(&after, &count) && span_is_digits(count) && span_contains(after, "/op") &&
        !is_figures(rest))
        return fail(err, hint, "this is no whole result: each value must be a number, with a unit after it");
    log->wants_message = false;
    if (!(log->running = intern(log, name)))
        return fail_memory(err);
    log->notes.items[log->running].is_announced |= !rest.size;
    return take_rest(log, rest, err);
}

/* ---- Names ---- */

/* "-8" for "BenchmarkSort-8". A name that was announced has no such suffix, whatever it ends in. */
static struct span suffix_of(const struct log *log, uint32_t name)
{
    struct span text = interner_get(&log->texts, name), stem, digits;
    return !log->notes.items[name].is_announced && span_split_last(text, "-", &stem, &digits) &&
                   span_is_digits(digits)
               ? span_tail(text, stem.size)
               : span_of("");
}

static struct span shared_suffix(const struct log *log)
{
    const struct entry *first = NULL;
    for (const struct entry *e = log->entries.items; e < log->entries.items + log->entries.count; e++) {
        first = first || e->outcome ? first : e;
        if (!e->outcome && !span_equal(suffix_of(log, e->name), suffix_of(log, first->name)))
            return span_of("");
    }
    return suffix_of(log, first ? first->name : log->entries.items[0].name);
}

/* A benchmark fails with its sub-benchmarks, and is no case of its own. */
static void mark_parents(struct log *log)
{
    for (const struct entry *e = log->entries.items; e < log->entries.items + log->entries.count; e++)
        for (struct span name = interner_get(&log->texts, e->name), last;
             span_split_last(name, "/", &name, &last);)
            log->notes.items[interner_find(&log->texts, name)].is_parent = true;
}

static bool tell(struct log *log, struct error *err)
{
    if (!log->entries.count)
        return fail(err, "run 'go test -bench .', and import what it prints",
                    "this log of 'go test' has no benchmark");
    struct span suffix = shared_suffix(log);
    mark_parents(log);
    for (const struct entry *e = log->entries.items; e < log->entries.items + log->entries.count; e++) {
        struct span name = interner_get(&log->texts, e->name);
        struct text_note *unit = &log->notes.items[e->unit];
        if (e->outcome && log->notes.items[e->name].is_parent)
            continue;
        name.size -= span_equal(suffix_of(log, e->name), suffix) ? suffix.size : 0;
        name = span_is(name, "Benchmark") ? name : span_tail(name, strlen("Benchmark"));
        uint32_t handle = builder_case(log->out, name, interner_get(&log->texts, e->package));
        if (!e->outcome && !unit->scale.metric)
            unit->scale = builder_result_metric(log->out, span_of(""), interner_get(&log->texts, e->unit),
                                                unit->better);
        if (e->outcome)
            builder_case_outcome(log->out, handle, e->outcome, interner_get(&log->texts, e->unit));
        else
            builder_result(log->out, handle, unit->scale, e->value, e->iterations);
    }
    return true;
}

/* A log that stops within a benchmark is of a run that was killed. */
static bool finish(struct log *log, bool ok, struct input *in, struct error *err)
{
    if (ok && !(ok = (!log->running || add_outcome(log, log->running, CASE_FAILED, err)) && tell(log, err)))
        error_locate(err, where_file(input_where(in).file));
    interner_free(&log->texts);
    free(log->notes.items);
    free(log->entries.items);
    return ok;
}

/* ---- As text ---- */

/* The tests that come first may fill the head, and the benchmarks may all have failed. */
static int text_bid(struct span head)
{
    bool is_log = span_starts(head, "=== RUN ");
    for (struct span rest = span_contains(head, "Benchmark") ? head : span_of(""), line, name;
         span_next_line(&rest, &line);) {
        is_log |= span_starts(line, "goos: ") || span_starts(line, "--- FAIL: Benchmark");
        if (span_next_word(&line, &name) && is_benchmark(name) && is_figures(line))
            return BID_CERTAIN;
    }
    return is_log ? BID_LIKELY : BID_NONE;
}

/* For a last line with no ending. A unit that no other line has may be the start of one. */
static bool is_cut(const struct log *log, struct span line)
{
    struct span name, before, unit = {0};
    span_split_last(span_trim(line), " ", &before, &unit);
    return span_next_word(&line, &name) && is_benchmark(name) &&
           !(is_figures(line) && (span_ends(unit, "/op") || interner_find(&log->texts, unit)));
}

static bool text_read(struct input *in, struct builder *out, struct error *err)
{
    struct log log = {out};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);) {
        ok = (input_line_ended(in) || !is_cut(&log, line) ||
              fail(err, hint, "the file ends within a result")) &&
             take_line(&log, line, err);
        if (!ok)
            error_locate(err, input_where(in));
    }
    return finish(&log, ok, in, err);
}

const struct reader go_bench_reader = {.name = "go-bench", .bid = text_bid, .read = text_read};

/* ---- As -json, whose events have the text in pieces ---- */

enum place { OUTPUT = JSON_TOP + 1, TIME };

static const struct json_rule rules[] = {{JSON_TOP, "Output", JSON_TEXT, OUTPUT},
                                         {JSON_TOP, "Time", JSON_TEXT, TIME}};

struct events {
    struct log log;
    struct buffer text;
    bool has_time;
};

static int json_bid(struct span head)
{
    return span_starts(span_trim_left(head), "{") && json_has(head, "Action") && json_has(head, "Package")
               ? BID_CERTAIN
               : BID_NONE;
}

static bool pass(void *context, int place, struct error *err)
{
    (void)context, (void)place, (void)err;
    return true;
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct events *e = context;
    struct timestamp time;
    if (place == TIME && !e->has_time &&
        (e->has_time = timestamp_parse(value_as_span(value), DATE_ORDER_UNKNOWN, &time, &(struct error){0})))
        builder_taken_at(e->log.out, time.seconds);
    if (place != OUTPUT)
        return true;
    buffer_add(&e->text, value_as_span(value));
    bool ok = !e->text.failed || fail_memory(err);
    if (!span_ends(value_as_span(value), "\n"))
        return ok;
    for (struct span rest = buffer_span(&e->text), line; ok && span_next_line(&rest, &line);)
        ok = take_line(&e->log, line, err);
    e->text.size = 0;
    return ok;
}

static bool json_events_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {
        rules,
        COUNT_OF(rules),
        "import the whole output of 'go test -json', without its standard error",
        pass,
        pass,
        take,
        .is_sequence = true};
    struct events e = {{out}};
    bool ok = json_read(in, &grammar, &e, err) && (take_line(&e.log, buffer_span(&e.text), err));
    buffer_free(&e.text);
    return finish(&e.log, ok, in, err);
}

const struct reader go_json_reader = {.name = "go-json", .bid = json_bid, .read = json_events_read};
