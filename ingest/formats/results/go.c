/* Go's benchmarks: as text, alone or within the log of `go test`, and as the events of its -json. */
#include "ingest/formats/results/fields.h"
#include "ingest/formats/results/go_log.h"
#include "ingest/input/log.h"

static bool tell(struct go_log *log, struct input *in, struct error *err)
{
    if (go_tell(log, err))
        return true;
    error_locate(err, where_file(input_where(in).file));
    return false;
}

/* ---- As text ---- */

struct text {
    struct go_log log;
    struct go_stream stream;
};

static bool is_header(struct span line)
{
    return span_starts(line, "goarch: ") || span_starts(line, "--- FAIL: Benchmark");
}

static bool is_test_line(struct span line)
{
    return span_starts(line, "=== RUN ") || span_starts(line, "FAIL\t") || span_starts(line, "ok  \t");
}

/* The benchmarks may all have failed, and the tests that come first may fill the head. */
static int text_bid(struct span head)
{
    enum { LONG_LOG = 500000 };
    if (log_has(head, "Benchmark", go_is_result))
        return BID_CERTAIN;
    if (log_has(head, "goarch: ", is_header) || log_has(head, "--- FAIL: Benchmark", is_header))
        return BID_LIKELY;
    if (log_has(head, "=== RUN ", is_test_line))
        return head.size > LONG_LOG ? BID_LIKELY : BID_POSSIBLE + 1;
    return log_has(head, "FAIL\t", is_test_line) || log_has(head, "ok  \t", is_test_line) ? BID_POSSIBLE + 1
                                                                                          : BID_NONE;
}

static bool take_text_line(void *context, struct span line, bool is_ended, struct error *err)
{
    struct text *t = context;
    return go_take_line(&t->log, &t->stream, line, is_ended, err);
}

static bool text_read(struct input *in, struct builder *out, struct error *err)
{
    struct text t = {{out}};
    bool ok = log_read(in, take_text_line, &t, err) && go_end_stream(&t.log, &t.stream, err) &&
              tell(&t.log, in, err);
    go_stream_free(&t.stream);
    go_log_free(&t.log);
    return ok;
}

const struct reader go_bench_reader = {.name = "go-bench", .bid = text_bid, .read = text_read};

/* ---- As -json, whose events have each package's text in pieces ---- */

static const char hint[] = "import the whole output of 'go test -json', as Go wrote it";

enum place { OUTPUT = JSON_TOP + 1, PACKAGE, TIME, PLACES };

static const struct json_rule rules[] = {{JSON_TOP, "Output", JSON_TEXT, OUTPUT},
                                         {JSON_TOP, "Package", JSON_TEXT, PACKAGE},
                                         {JSON_TOP, "Time", JSON_TEXT, TIME}};

struct package {
    struct go_stream stream;
    struct buffer line; /* as much as has come */
};

struct events {
    struct go_log log;
    struct json *json;
    struct field fields[PLACES];
    struct interner package_names;
    ARRAY(struct package) packages; /* by number in package_names */
    bool has_time;
};

static bool is_event(struct span line)
{
    return json_has(line, "Action") &&
           (json_has(line, "Package") || json_has(line, "ImportPath") || json_has(line, "Output"));
}

static int json_bid(struct span head)
{
    return log_has(head, "\"Action\":", is_event) ? BID_CERTAIN : BID_NONE;
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    return field_set(&((struct events *)context)->fields[place], value, err);
}

/* Takes a piece of a package's text. The compiler's has no package. */
static bool take_output(struct events *e, struct span name, struct span text, struct error *err)
{
    uint32_t number = interner_add(&e->package_names, name);
    if (!number || !array_extend(&e->packages, (size_t)number + 1))
        return fail_memory(err);
    struct package *p = &e->packages.items[number];
    if (name.size && !p->stream.is_package_given) {
        p->stream.is_package_given = true;
        if (!(p->stream.package = interner_add(&e->log.texts, name)))
            return fail_memory(err);
    }
    struct span piece;
    while (span_split(text, "\n", &piece, &text)) {
        buffer_add(&p->line, piece);
        if (p->line.failed || !go_take_line(&e->log, &p->stream, buffer_span(&p->line), true, err))
            return p->line.failed && fail_memory(err);
        p->line.size = 0;
    }
    buffer_add(&p->line, text);
    return !p->line.failed || fail_memory(err);
}

static bool end_event(void *context, int place, struct error *err)
{
    struct events *e = context;
    (void)place;
    if (!e->has_time && (e->has_time = field_text(&e->fields[TIME]).size > 0))
        tell_time(e->log.out, field_text(&e->fields[TIME]));
    bool ok = take_output(e, field_text(&e->fields[PACKAGE]), field_text(&e->fields[OUTPUT]), err);
    fields_clear(e->fields, PLACES);
    return ok;
}

/* Standard error may stand between the events, and before Go 1.24 so does the news of a failed build. */
static bool take_event_line(void *context, struct span line, bool is_ended, struct error *err)
{
    struct events *e = context;
    (void)is_ended;
    if (span_starts(line, "{") || span_contains(line, "\"Action\":"))
        return json_tell_line(e->json, line);
    return !span_starts(line, "FAIL\t") ||
           (take_output(e, span_of(""), line, err) && take_output(e, span_of(""), span_of("\n"), err));
}

static bool end_packages(struct events *e, struct input *in, struct error *err)
{
    for (size_t i = 1; i < e->packages.count; i++) {
        struct package *p = &e->packages.items[i];
        if ((p->line.size && !go_take_line(&e->log, &p->stream, buffer_span(&p->line), false, err)) ||
            !go_end_stream(&e->log, &p->stream, err)) {
            error_locate(err, input_where(in));
            return false;
        }
    }
    return true;
}

static bool events_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules),    hint, place_pass, end_event,
                                                take,  .is_sequence = true};
    struct events e = {{out}};
    bool ok = ((e.json = json_open(&grammar, &e, err)) || fail_memory(err)) &&
              log_read(in, take_event_line, &e, err) && end_packages(&e, in, err) && tell(&e.log, in, err);
    for (size_t i = 0; i < e.packages.count; i++) {
        go_stream_free(&e.packages.items[i].stream);
        buffer_free(&e.packages.items[i].line);
    }
    free(e.packages.items);
    interner_free(&e.package_names);
    fields_free(e.fields, PLACES);
    json_close(e.json);
    go_log_free(&e.log);
    return ok;
}

const struct reader go_json_reader = {.name = "go-json", .bid = json_bid, .read = events_read};
