/* The text of `cargo bench`. One log may hold the lines of libtest, which Criterion's bencher format
 * imitates, and Criterion's own. Each gives one figure for a case, which is the harness's estimate. */
#include "ingest/input/log.h"
#include "ingest/reader.h"
#include "ingest/results.h"
#include "schema/support/interner.h"

static const char hint[] = "import the whole output of 'cargo bench 2>&1', with nothing added to its lines";

/* Criterion pads a name to this width, and gives a longer one a line of its own. */
enum { NAME_COLUMNS = 24 };

struct progress_of_case {
    bool is_open;            /* It has begun, and has failed unless a result follows. */
    bool has_result;         /* from `program` */
    uint32_t program, panic; /* in `texts` */
};

struct cargo {
    struct builder *out;
    struct interner texts;
    ARRAY(struct progress_of_case) cases; /* by handle */
    uint32_t program, target;
    uint32_t awaited;  /* the case whose "bench:" is still to come */
    uint32_t subject;  /* the case that a panic would be of */
    uint32_t measured; /* the case that a "thrpt:" would be of */
    bool is_in_block, has_benches, is_panicking;
    struct buffer last_line, ignored; /* `ignored` is the last such line, if no bench has come before it */
};

/* ---- Cases ---- */

static bool find_case(struct cargo *c, struct span name, uint32_t *handle, struct error *err)
{
    *handle = builder_case(c->out, name, interner_get(&c->texts, c->target));
    return array_extend(&c->cases, (size_t)*handle + 1) || fail_memory(err);
}

static bool open_case(struct cargo *c, struct span name, struct error *err)
{
    return find_case(c, name, &c->subject, err) && (c->cases.items[c->subject].is_open = true);
}

static void tell(struct builder *out, uint32_t handle, struct span unit, enum better better, double value)
{
    builder_result(out, handle, builder_result_metric(out, span_of(""), unit, better), value, 0);
}

static void tell_first(struct cargo *c, uint32_t handle, struct span unit, enum better better, double value)
{
    struct progress_of_case *p = &c->cases.items[handle];
    if (p->has_result && (!c->program || p->program != c->program))
        builder_warn(c->out, "names taken as repetitions that may be of different bench targets");
    *p = (struct progress_of_case){.has_result = true, .program = c->program};
    tell(c->out, handle, unit, better, value);
    c->awaited = c->subject = 0;
}

/* "Running benches/parse.rs (target/release/deps/parse-0123456789abcdef)" is of the target "parse". */
static bool take_program(struct cargo *c, struct span text, struct error *err)
{
    struct span before, target, hash;
    if (span_chop(&text, ")"))
        span_split_last(text, " (", &before, &text);
    text = span_base_name(text);
    span_chop(&text, ".exe");
    if (!span_split_last(text, "-", &target, &hash) || hash.size != 16)
        return true;
    c->awaited = c->subject = 0;
    return ((c->program = interner_add(&c->texts, text)) && (c->target = interner_add(&c->texts, target))) ||
           fail_memory(err);
}

/* Since Rust 1.73, the message follows on the next line. */
static bool take_panic(struct cargo *c, struct span line, struct error *err)
{
    c->is_panicking = !c->is_panicking && span_ends(line, ":");
    return (c->cases.items[c->subject].panic = interner_add(&c->texts, line)) || fail_memory(err);
}

/* ---- libtest ---- */

/* "12,345.67" */
static bool next_grouped(struct span *rest, double *out)
{
    char digits[40];
    size_t size = 0;
    struct span word;
    if (!span_next_word(rest, &word) || word.size > sizeof digits)
        return false;
    for (size_t i = 0; i < word.size; i++)
        if (word.data[i] != ',')
            digits[size++] = word.data[i];
    return span_real((struct span){digits, size}, out);
}

static bool is_bench(struct span line)
{
    struct span before, after;
    return span_split_last(line, "bench: ", &before, &after) && span_contains(after, " (+/- ");
}

/* "bench: 1,234.5 ns/iter (+/- 56.7)", perhaps after what the benchmark printed and before "= 89 MB/s". */
static bool take_bench(struct cargo *c, struct span text, struct error *err)
{
    struct span printed, unit, spread, rest;
    double time, rate = 0;
    uint32_t handle = c->awaited;
    if (!span_split_last(text, "bench:", &printed, &text) || !next_grouped(&text, &time) ||
        !span_next_word(&text, &unit) || !span_skip(&text, " (+/- ") ||
        !span_split(text, ")", &spread, &rest) ||
        (rest.size && !(span_skip(&rest, " = ") && next_grouped(&rest, &rate) && span_is(rest, " MB/s"))))
        return fail(err, hint, "this is no whole result, like 'bench: 1,234 ns/iter (+/- 56)'");
    bool is_each = span_chop(&unit, "/iter");
    tell_first(c, handle, unit, is_each ? BETTER_LOWER : BETTER_BY_UNIT, time);
    if (rest.size)
        tell(c->out, handle, span_trim(rest), BETTER_HIGHER, rate);
    return true;
}

/* "test NAME ... VERDICT", with the name's padding. Under -q, the marks of other tests may come first. */
static bool split_test(struct span line, struct span *name, struct span *verdict)
{
    while (span_skip(&line, "i") || span_skip(&line, "."))
        continue;
    if (!span_skip(&line, "test ") || !span_split(line, " ...", name, verdict))
        return false;
    return span_skip(verdict, " ") || !verdict->size;
}

static bool tell_ignored(struct cargo *c, struct span name, struct span verdict, struct error *err)
{
    uint32_t handle;
    if (!find_case(c, span_trim(name), &handle, err))
        return false;
    builder_case_outcome(c->out, handle, CASE_SKIPPED,
                         span_skip(&verdict, "ignored, ") ? verdict : span_of(""));
    return true;
}

/* libtest lists every unit test as ignored too. Those come first, and only the benches' names are padded to
 * one width. */
static bool take_test(struct cargo *c, struct span line, struct span name, struct span verdict,
                      struct error *err)
{
    bool is_ignored = span_is(verdict, "ignored") || span_starts(verdict, "ignored, ");
    struct span first_name, first_verdict;
    if (span_is(verdict, "ok"))
        return true;
    if (is_ignored && !c->has_benches && !span_ends(name, " ")) {
        c->ignored.size = 0;
        buffer_add(&c->ignored, line);
        return true;
    }
    if (split_test(buffer_span(&c->ignored), &first_name, &first_verdict) && first_name.size == name.size &&
        !tell_ignored(c, first_name, first_verdict, err))
        return false;
    c->ignored.size = 0;
    c->has_benches = true;
    if (is_ignored)
        return tell_ignored(c, name, verdict, err);
    if (!open_case(c, span_trim(name), err))
        return false;
    c->awaited = c->subject = span_is(verdict, "FAILED") ? 0 : c->subject;
    return !(span_starts(verdict, "bench:") || is_bench(verdict)) || take_bench(c, verdict, err);
}

/* ---- Criterion ---- */

/* A Windows console garbles the micro sign, which is the only one beyond ASCII in Criterion's units. */
static struct span mended_unit(struct span unit)
{
    size_t garbled = 0;
    while (garbled < unit.size && (unit.data[garbled] & 0x80 || unit.data[garbled] == '?'))
        garbled++;
    return garbled && span_is(span_tail(unit, garbled), "s") ? span_of("us") : unit;
}

/* "[1.2 ms 1.3 ms 1.4 ms]": the estimate between its bounds. */
static bool read_interval(struct span text, double *value, struct span *unit)
{
    text = span_trim(text);
    if (!span_skip(&text, "[") || !span_chop(&text, "]"))
        return false;
    for (int i = 0; i < 3; i++) {
        struct span number, word;
        double figure;
        if (!span_next_word(&text, &number) || !span_real(number, &figure) || !span_next_word(&text, &word))
            return false;
        if (i == 1) {
            *value = figure;
            *unit = mended_unit(word);
        }
    }
    return !span_trim(text).size;
}

/* The lines of a change from the last run have the same labels, with percentages. */
static bool split_label(struct span line, const char *label, struct span *name, struct span *interval)
{
    return span_split_last(line, label, name, interval) && (!name->size || span_ends(*name, " ")) &&
           span_starts(span_trim_left(*interval), "[") && !span_contains(*interval, "%");
}

static bool is_time(struct span line)
{
    struct span name, interval, unit;
    return split_label(line, "time:", &name, &interval) && read_interval(interval, &(double){0}, &unit);
}

static bool take_estimate(struct cargo *c, bool is_rate, struct span name, struct span interval,
                          struct error *err)
{
    struct span unit;
    double value;
    if (!read_interval(interval, &value, &unit))
        return fail(err, hint, "this is no whole result, like 'time: [1.2 ms 1.3 ms 1.4 ms]'");
    if (name.size > (is_rate ? 0 : NAME_COLUMNS))
        return fail(err, hint, "other text stands before this result");
    if (is_rate) {
        if (!c->measured)
            return fail(err, hint, "this throughput follows no time");
        tell(c->out, c->measured, unit, BETTER_BY_UNIT, value);
        c->measured = 0;
        return true;
    }
    if (!name.size && c->last_line.size < NAME_COLUMNS)
        return fail(err, hint, "this time has no name, neither before it nor on the line above");
    if (!find_case(c, name.size ? span_trim(name) : buffer_span(&c->last_line), &c->measured, err))
        return false;
    tell_first(c, c->measured, unit, BETTER_LOWER, value);
    c->last_line.size = 0;
    return true;
}

/* ---- The log ---- */

static bool is_block_start(struct span line)
{
    return span_skip(&line, "running ") && (span_chop(&line, " tests") || span_chop(&line, " test")) &&
           span_is_digits(line);
}

/* What Criterion and cargo say on standard error, which may come between a name and its time. */
static bool take_remark(struct cargo *c, struct span line, struct error *err)
{
    struct span name, rest;
    if (span_skip(&line, "Running "))
        return take_program(c, line, err);
    return !span_skip(&line, "Benchmarking ") || !span_split_last(line, ": Warming up for ", &name, &rest) ||
           open_case(c, name, err);
}

static bool take_other(struct cargo *c, struct span line, struct error *err)
{
    struct span name = line;
    if (is_block_start(line) || span_starts(line, "test result: ")) {
        c->is_in_block = is_block_start(line);
        c->has_benches = false;
        c->ignored.size = c->awaited = c->subject = 0;
    } else if (span_chop(&name, " --- FAILED") /* under -q */ ||
               (span_skip(&name, "---- ") && span_chop(&name, " stdout ----"))) {
        return open_case(c, name, err);
    } else if (c->subject && (c->is_panicking || span_contains(line, " panicked at "))) {
        return take_panic(c, line, err);
    } else if (span_starts(line, "Running ") || span_starts(line, "Benchmarking ")) {
        return take_remark(c, line, err);
    } else if (span_starts(line, "error: bench failed")) {
        builder_warn(c->out, "bench targets that failed, and may lack cases");
    } else if (line.size && !span_starts(line, "Warning: ")) {
        c->last_line.size = 0;
        buffer_add(&c->last_line, line);
    }
    return true;
}

static bool take_line(void *context, struct span line, bool is_ended, struct error *err)
{
    struct cargo *c = context;
    struct span name, rest;
    bool ok;
    line = span_trim(line);
    if (split_test(line, &name, &rest))
        ok = take_test(c, line, name, rest, err);
    else if (is_bench(line))
        ok = c->awaited ? take_bench(c, line, err)
                        : fail(err, hint, "this result has no name, or other text stands before it");
    else if (split_label(line, "time:", &name, &rest) && (span_starts(rest, "   [") || is_time(line)))
        ok = take_estimate(c, false, name, rest, err);
    else if (split_label(line, "thrpt:", &name, &rest))
        ok = take_estimate(c, true, name, rest, err);
    else
        ok = take_other(c, line, err);
    return ok && ((!c->ignored.failed && !c->last_line.failed) || fail_memory(err)) &&
           (is_ended || !(c->awaited || c->subject) ||
            fail(err, "remove the last line to import the rest", "the file ends within a benchmark"));
}

static bool is_warming_up(struct span line)
{
    return span_starts(line, "Benchmarking ");
}

/* A log with no result is ours if its benchmarks have all failed. */
static int cargo_bid(struct span head)
{
    if (log_has(head, "bench: ", is_bench) || log_has(head, "time: ", is_time))
        return BID_CERTAIN;
    return log_has(head, "running ", is_block_start) || log_has(head, ": Warming up for ", is_warming_up)
               ? BID_POSSIBLE + 1
               : BID_NONE;
}

static bool finish(struct cargo *c, struct input *in, struct error *err)
{
    for (uint32_t i = 1; i < c->cases.count; i++)
        if (c->cases.items[i].is_open)
            builder_case_outcome(c->out, i, CASE_FAILED, interner_get(&c->texts, c->cases.items[i].panic));
    if (c->is_in_block)
        builder_warn(c->out, "logs that stop before the harness's last line");
    return c->cases.count ||
           fail_at(err, where_file(input_where(in).file), "run 'cargo bench 2>&1', and import what it prints",
                   "this log of cargo has no benchmark");
}

static bool cargo_read(struct input *in, struct builder *out, struct error *err)
{
    struct cargo c = {out};
    bool ok = log_read(in, take_line, &c, err) && finish(&c, in, err);
    interner_free(&c.texts);
    free(c.cases.items);
    buffer_free(&c.last_line);
    buffer_free(&c.ignored);
    return ok;
}

const struct reader cargo_bench_reader = {.name = "cargo-bench", .bid = cargo_bid, .read = cargo_read};
