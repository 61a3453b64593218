/* Go prints a name, runs the benchmark, and then prints the figures, so whatever the benchmark prints comes
 * in between. Under -v it announces the bare name first, and prints name and figures together. */
#include "ingest/formats/results/go_log.h"

static const char hint[] = "import the whole output of 'go test -bench', as Go wrote it";

/* ---- The shapes of lines ---- */

static bool is_benchmark(struct span word)
{
    return span_skip(&word, "Benchmark") && !(word.size && word.data[0] >= 'a' && word.data[0] <= 'z');
}

static bool is_number(struct span word)
{
    return word.size && ((is_digit(word.data[word.size - 1]) && span_real(word, &(double){0})) ||
                         (word.size <= strlen("+Inf") && span_is_among(word, "NaN +Inf -Inf")));
}

/* "1000  12.5 ns/op  3 allocs/op" */
static bool is_figures(struct span text)
{
    struct span word;
    size_t count = 0;
    for (; span_next_word(&text, &word); count++)
        if (count ? is_number(word) != count % 2 : !span_is_digits(word))
            return false;
    return count >= 3 && count % 2;
}

/* Finds figures as Go lays them out, perhaps after other text: the iterations in 8 columns, and a tab. */
static bool find_figures(struct span line, struct span *figures)
{
    enum { COLUMNS = 8 };
    for (struct span rest = line, field; span_next(&rest, '\t', &field) && rest.size;) {
        size_t start = field.size, blank;
        while (start && is_digit(field.data[start - 1]))
            start--;
        for (blank = start; blank && field.data[blank - 1] == ' ';)
            blank--;
        *figures = span_tail(line, (size_t)(field.data - line.data) + start);
        if (start < field.size && field.size - blank >= COLUMNS)
            return is_figures(*figures);
    }
    return false;
}

/* Other programs write this format with any spacing, and so does a terminal that expands the tabs. A
 * benchmark's own "1000 3 rows" must not pass for it. */
static bool read_figures(struct span text, struct span *figures)
{
    if (find_figures(text, figures))
        return true;
    *figures = text;
    return span_contains(text, "/op") && is_figures(text);
}

static uint32_t suffix_size(struct span name)
{
    struct span stem, digits;
    return span_split_last(name, "-", &stem, &digits) && span_is_digits(digits) ? (uint32_t)digits.size + 1
                                                                                : 0;
}

static bool starts_with_tab(struct span text)
{
    while (span_skip(&text, " "))
        continue;
    return span_starts(text, "\t");
}

/* A name with its padding and its tab, after what a benchmark printed with no line feed. */
static bool find_name(struct span line, struct span *name, struct span *rest)
{
    struct span before, after;
    for (*rest = line; span_split(*rest, "Benchmark", &before, &after);) {
        *rest = span_tail(*rest, before.size);
        if (span_next_word(rest, name) && is_benchmark(*name) && starts_with_tab(*rest) &&
            !span_contains(before, "--- "))
            return true;
    }
    return false;
}

static bool starts_with_name(struct span line, struct span *name, struct span *rest)
{
    *rest = line;
    return span_next_word(rest, name) && is_benchmark(*name);
}

bool go_is_result(struct span line)
{
    struct span name, rest, figures;
    return (starts_with_name(line, &name, &rest) || find_name(line, &name, &rest)) &&
           read_figures(rest, &figures);
}

/* ---- Entries ---- */

static bool intern(struct go_log *log, struct span text, uint32_t *number, struct error *err)
{
    return (*number = interner_add(&log->texts, text)) || fail_memory(err);
}

/* A name that was announced has no suffix, whatever it ends in. */
static bool make_name(struct go_log *log, const struct go_stream *s, struct span text, struct go_name *out,
                      struct error *err)
{
    if (!intern(log, text, &out->text, err))
        return false;
    out->suffix = out->text == s->announced ? 0 : suffix_size(text);
    return true;
}

static bool add_outcome(struct go_log *log, struct go_stream *s, struct go_name name,
                        enum case_outcome outcome, struct error *err)
{
    struct go_entry entry = {name, s->package, s->is_package_given, outcome};
    if (s->said.failed || (s->said.size && !intern(log, buffer_span(&s->said), &entry.text, err)) ||
        !array_add(&log->entries, entry))
        return fail_memory(err);
    s->unexplained = entry.text ? 0 : log->entries.count;
    s->running = (struct go_name){0};
    s->said.size = 0;
    return true;
}

/* No iterations are the sign of b.Skip, or of a panic that is still to be printed. */
static bool add_figures(struct go_log *log, struct go_stream *s, struct span text, struct error *err)
{
    struct go_entry entry = {s->running, s->package, s->is_package_given};
    struct span number = {0}, unit;
    if (!span_next_word(&text, &number) || !span_integer(number, &entry.iterations))
        return fail(err, hint, "%.*s iterations do not fit in 64 bits", SPAN_SHOWN(number));
    if (!entry.iterations) {
        s->unsettled = s->running;
        return add_outcome(log, s, s->running, CASE_SKIPPED, err);
    }
    s->is_dying = false;
    while (span_next_word(&text, &number) && span_next_word(&text, &unit)) {
        if (!span_real(number, &entry.value))
            builder_skip(log->out, "values that are no numbers");
        else if (!intern(log, unit, &entry.text, err) || !array_add(&log->entries, entry))
            return fail_memory(err);
    }
    s->running = (struct go_name){0};
    s->said.size = s->unexplained = 0;
    return true;
}

/* A name has its suffix only if it failed after its first, trial iteration. A benchmark also fails with its
 * sub-benchmarks, and is then no case of its own. */
static bool take_verdict(struct go_log *log, struct go_stream *s, struct span text, enum case_outcome outcome,
                         struct error *err)
{
    struct span child = interner_get(&log->texts, s->failed),
                announced = interner_get(&log->texts, s->announced);
    struct go_name name;
    s->unexplained = 0;
    if (outcome == CASE_FAILED && child.size > text.size && span_equal(span_head(child, text.size), text) &&
        child.data[text.size] == '/')
        return true;
    if (!make_name(log, s, text, &name, err))
        return false;
    if (name.text != s->running.text && !span_equal(span_head(text, text.size - name.suffix), announced))
        name.suffix = 0;
    s->unsettled = (struct go_name){0};
    s->failed = outcome == CASE_FAILED ? name.text : s->failed;
    return add_outcome(log, s, name, outcome, err);
}

/* ---- Packages ---- */

/* A benchmark that fails at once does so before the header. */
static bool name_package(struct go_log *log, struct go_stream *s, struct span name, bool is_header,
                         struct error *err)
{
    if (s->is_package_given)
        return true;
    if (!intern(log, name, &s->package, err))
        return false;
    for (; !s->is_placed && s->first_unplaced < log->entries.count; s->first_unplaced++) {
        struct go_entry *e = &log->entries.items[s->first_unplaced];
        if (!e->is_package_given && (!is_header || e->outcome != CASE_OK))
            e->package = s->package;
    }
    s->is_placed = true;
    return true;
}

static void drop_running(struct go_log *log, struct go_stream *s)
{
    if (s->running.text && s->running.text != s->announced)
        builder_skip(log->out, "benchmarks whose figures are missing");
    s->running = (struct go_name){0};
}

static void end_program(struct go_log *log, struct go_stream *s)
{
    drop_running(log, s);
    s->first_unplaced = s->is_placed ? log->entries.count : s->first_unplaced;
    s->unsettled = (struct go_name){0};
    s->announced = s->failed = 0;
    s->said.size = s->unexplained = 0;
    s->has_header = s->is_placed = s->is_dying = false;
}

/* The program has stopped without its PASS or FAIL. */
static bool take_death(struct go_log *log, struct go_stream *s, struct error *err)
{
    struct go_name name = s->running.text || !s->is_dying ? s->running : s->unsettled;
    return !name.text || add_outcome(log, s, name, CASE_FAILED, err);
}

/* "ok  \tPACKAGE\t1.2s", "FAIL\tPACKAGE\t1.2s" or "FAIL\tPACKAGE [build failed]", after any unended line. */
static bool is_summary(struct span line, struct span *package, bool *has_failed)
{
    struct span before, rest = line, word;
    *has_failed = span_split(line, "FAIL\t", &before, &rest) || span_skip(&rest, "FAIL    ");
    return (*has_failed || span_skip(&rest, "ok  ")) && span_next_word(&rest, package) &&
           span_next_word(&rest, &word) &&
           (span_is_among(word, "(cached) [build [setup") ||
            (span_chop(&word, "s") && span_real(word, &(double){0})));
}

static bool take_summary(struct go_log *log, struct go_stream *s, struct span package, bool has_failed,
                         struct error *err)
{
    if (has_failed)
        builder_warn(log->out, "packages that failed, and may lack cases");
    if ((has_failed && !take_death(log, s, err)) || !name_package(log, s, package, false, err))
        return false;
    end_program(log, s);
    return true;
}

/* "Unit rows better=higher", from the description of the format. Go itself prints none. */
static bool take_unit(struct go_log *log, struct span line, struct error *err)
{
    struct span unit, word;
    uint32_t number;
    span_next_word(&line, &unit);
    while (span_next_word(&line, &word)) {
        if (!span_is_among(word, "better=higher better=lower"))
            continue;
        if (!intern(log, unit, &number, err) || !array_extend(&log->betters, (size_t)number + 1))
            return fail_memory(err);
        log->betters.items[number] = span_ends(word, "higher") ? BETTER_HIGHER : BETTER_LOWER;
    }
    return true;
}

static bool take_setting(struct go_log *log, struct go_stream *s, struct span line, struct error *err)
{
    static const char *const facts[] = {"goos", "goarch", "cpu"};
    struct span key, value;
    if (span_skip(&line, "Unit "))
        return take_unit(log, line, err);
    if (!span_split(line, ": ", &key, &value) || s->running.text)
        return true;
    s->has_header |= span_is(key, "goarch");
    log->has_plain_line |= s->has_header;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (span_is(key, facts[i]))
            builder_fact(log->out, facts[i], value_span(span_trim(value)));
    return !span_is(key, "pkg") || name_package(log, s, span_trim(value), true, err);
}

/* ---- Lines ---- */

static bool is_last_words(struct span text)
{
    return span_starts(text, "panic: ") || span_starts(text, "fatal error: ") ||
           span_starts(text, "signal: ") || span_starts(text, "*** Test killed") ||
           span_starts(text, "exit status ");
}

/* What b.Fatal says comes before its verdict under -v, and else after it. */
static bool take_message(struct go_log *log, struct go_stream *s, struct span line, struct error *err)
{
    struct span text = span_trim(line);
    bool is_indented = line.size && is_blank(line.data[0]),
         is_logged = is_indented && span_contains(text, ".go:");
    if (!is_indented && !span_starts(text, "--- BENCH: "))
        s->unexplained = 0;
    if (is_logged && s->unexplained)
        return intern(log, text, &log->entries.items[s->unexplained - 1].text, err);
    if (!s->is_dying && ((s->is_dying = is_last_words(text)) || (is_logged && s->announced))) {
        s->said.size = 0;
        buffer_add(&s->said, text);
    }
    return true;
}

/* What stands after a name, or on a line with none. */
static bool take_rest(struct go_log *log, struct go_stream *s, struct span line, struct error *err)
{
    struct span before, text, name;
    bool has_failed;
    if (read_figures(line, &text)) {
        if (s->running.text)
            return add_figures(log, s, text, err);
        builder_skip(log->out, "figures with no benchmark's name");
    }
    has_failed = span_split(line, "--- FAIL: ", &before, &text);
    if ((has_failed || span_split(line, "--- SKIP: ", &before, &text)) &&
        starts_with_name(text, &name, &text))
        return take_verdict(log, s, name, has_failed ? CASE_FAILED : CASE_SKIPPED, err);
    if (is_summary(line, &name, &has_failed))
        return take_summary(log, s, name, has_failed, err);
    if (span_is(span_trim_right(line), "PASS") || span_is(span_trim_right(line), "FAIL"))
        end_program(log, s);
    return take_message(log, s, line, err) && take_setting(log, s, line, err);
}

static bool announce(struct go_log *log, struct go_stream *s, struct span name, struct error *err)
{
    if (s->running.text != s->announced && s->running.text) /* It has printed its own name. */
        return true;
    if (!intern(log, name, &s->announced, err))
        return false;
    s->running = s->unsettled = (struct go_name){s->announced};
    s->said.size = s->unexplained = 0;
    s->is_dying = false;
    return true;
}

static bool begin(struct go_log *log, struct go_stream *s, struct span name, struct error *err)
{
    drop_running(log, s);
    if (!make_name(log, s, name, &s->running, err))
        return false;
    if (!span_equal(span_head(name, name.size - s->running.suffix),
                    interner_get(&log->texts, s->announced))) {
        s->said.size = s->announced = 0;
        s->unsettled = (struct go_name){0};
    }
    s->unexplained = 0;
    s->is_dying = false;
    return true;
}

static bool take_result(struct go_log *log, struct go_stream *s, struct span name, struct span rest,
                        struct error *err)
{
    struct span figures = rest, after = rest, count;
    if (!begin(log, s, name, err))
        return false;
    if (read_figures(rest, &figures) || (!starts_with_tab(rest) && is_figures(rest)))
        return add_figures(log, s, figures, err);
    if (span_next_word(&after, &count) && is_digit(count.data[0]) && span_contains(after, "/op"))
        return fail(err, hint, "this is no whole result: each value must be a number, with a unit after it");
    return take_rest(log, s, rest, err);
}

/* Go ends every line. In a last one that is not ended, a unit that no other has may be the start of one. */
static bool is_cut(const struct go_log *log, const struct go_stream *s, struct span line)
{
    struct span name, rest = line, before, unit = {0};
    if (!starts_with_name(line, &name, &rest) && !s->running.text)
        return false;
    span_split_last(span_trim(line), " ", &before, &unit);
    return !is_figures(is_benchmark(name) ? rest : line) ||
           !(span_ends(unit, "/op") || interner_find(&log->texts, unit));
}

bool go_take_line(struct go_log *log, struct go_stream *s, struct span line, bool is_ended, struct error *err)
{
    struct span name, rest;
    if (!is_ended && is_cut(log, s, line))
        return fail(err, "import the whole output, or remove the last line to import the rest",
                    "the file ends within a result");
    if (starts_with_name(line, &name, &rest)) {
        bool is_at_margin = name.data == line.data;
        if (is_at_margin && !rest.size)
            return announce(log, s, name, err);
        if ((is_at_margin && (starts_with_tab(rest) || (suffix_size(name) && span_starts(rest, "  ")))) ||
            is_figures(rest) || (suffix_size(name) && span_contains(rest, " ns/op"))) {
            log->has_plain_line = true;
            return take_result(log, s, name, rest, err);
        }
    }
    if (!find_name(line, &name, &rest))
        return take_rest(log, s, line, err);
    if (!log->has_plain_line && !s->is_package_given)
        return fail(err, "remove what stands before each line of Go's, as 'cut' can",
                    "other text stands before '%.*s'", SPAN_SHOWN(name));
    return take_result(log, s, name, rest, err);
}

bool go_end_stream(struct go_log *log, struct go_stream *s, struct error *err)
{
    if (s->has_header || s->running.text)
        builder_warn(log->out, "logs that stop before the harness's last line");
    return take_death(log, s, err);
}

/* ---- Cases ---- */

static struct span suffix_of(const struct go_log *log, struct go_name name)
{
    struct span text = interner_get(&log->texts, name.text);
    return span_tail(text, text.size - name.suffix);
}

/* A name with no figures may lack the suffix that all others have. */
static struct span shared_suffix(const struct go_log *log)
{
    struct span shared = {0};
    for (const struct go_entry *e = log->entries.items; e < array_end(&log->entries); e++) {
        if (e->outcome != CASE_OK && !e->name.suffix)
            continue;
        if (shared.data && !span_equal(shared, suffix_of(log, e->name)))
            return span_of("");
        shared = suffix_of(log, e->name);
    }
    return shared;
}

bool go_tell(struct go_log *log, struct error *err)
{
    if (!log->entries.count)
        return fail(err, "see that it builds and that its tests pass, and run 'go test -bench .'",
                    "this log of 'go test' has no benchmark");
    bool is_shared = shared_suffix(log).size > 0;
    for (const struct go_entry *e = log->entries.items; e < array_end(&log->entries); e++) {
        struct span name = interner_get(&log->texts, e->name.text), text = interner_get(&log->texts, e->text);
        name.size -= is_shared ? e->name.suffix : 0;
        name = span_is(name, "Benchmark") ? name : span_tail(name, strlen("Benchmark"));
        uint32_t handle = builder_case(log->out, name, interner_get(&log->texts, e->package));
        enum better better = e->text < log->betters.count ? log->betters.items[e->text] : BETTER_BY_UNIT;
        if (e->outcome != CASE_OK)
            builder_case_outcome(log->out, handle, e->outcome, text);
        else
            builder_result(log->out, handle, builder_result_metric(log->out, span_of(""), text, better),
                           e->value, e->iterations);
    }
    return true;
}

void go_stream_free(struct go_stream *stream)
{
    buffer_free(&stream->said);
}

void go_log_free(struct go_log *log)
{
    interner_free(&log->texts);
    free(log->betters.items);
    free(log->entries.items);
}
