/* The text that gprof prints, in GNU's layout or BSD's: a flat profile, a call graph and an index, any of
 * which may be missing. The whole report is gathered first, since only the index, which comes last, names
 * files. */
#include "ingest/reader.h"

#include "schema/support/array.h"
#include "schema/support/interner.h"
#include "schema/support/map.h"

#include <math.h>

#define DAMAGE_HINT "write the report again: gprof PROGRAM gmon.out > FILE"
#define ONE_REPORT_HINT "keep each report in a file of its own; --combine adds them up"

struct entry {
    struct span name, file;
    double self, children;
    struct value calls; /* NULL for a function that was not compiled with -pg, or that nothing calls */
    bool is_listed;     /* It has a line of its own, rather than being only a caller or callee. */
    bool is_in_cycle;
    bool is_promised; /* Its caller says that it has such a line. */
    struct frame frame;
};

struct arc {
    uint32_t caller, callee; /* in `graph` */
    int64_t calls;
    struct value time; /* NULL inside a cycle */
};

enum section { PROSE, FLAT, GRAPH, INDEX };

struct report {
    struct input *in;
    struct error *err;
    enum section section;
    bool has_table, has_rows;        /* in any section; in this one */
    ARRAY(struct entry) flat, graph; /* from 0; from 1 */
    struct map by_index, pairs;
    ARRAY(struct arc) arcs, callers; /* The latter wait for the entry's own line. */
    uint32_t current;                /* the entry whose own line has been read, until the dashes */
    bool is_cycle_entry, awaits_entry;
    struct value period;
    struct span unit;              /* of the costs, if they are not seconds */
    size_t self_end, children_end; /* the columns at which the heading's words end */
    double self_scale, children_scale;
    bool is_by_line;
    struct arena names;
};

#define fail_report(r, ...) fail_at((r)->err, input_where((r)->in), DAMAGE_HINT, __VA_ARGS__)

/* Whether the line's first words are these. */
static bool starts_with_words(struct span line, const char *words)
{
    struct span wanted = span_of(words), word, found;
    while (span_next_word(&wanted, &word))
        if (!span_next_word(&line, &found) || !span_equal(word, found))
            return false;
    return true;
}

/* Xtensa's counts cycles, and has a layout of its own. */
static bool is_xtensa_graph_heading(struct span line)
{
    return starts_with_words(line, "index % self children");
}

static bool is_graph_heading(struct span line)
{
    return starts_with_words(line, "index % time self") || starts_with_words(line, "index %time self") ||
           is_xtensa_graph_heading(line);
}

/* "time seconds seconds calls", or "% cycles cycles calls". `unit` is the word above the self costs. */
static bool split_flat_heading(struct span line, struct span *unit)
{
    struct span first, cumulative;
    return span_next_word(&line, &first) && (span_is(first, "time") || span_is(first, "%")) &&
           span_next_word(&line, &cumulative) && span_next_word(&line, unit) &&
           span_equal(cumulative, *unit) && starts_with_words(line, "calls");
}

static bool is_flat_heading(struct span line)
{
    return split_flat_heading(line, &(struct span){0});
}

static int gprof_bid(struct span head)
{
    if (span_starts(span_trim_left(head), "Flat profile:"))
        return BID_CERTAIN;
    if (span_starts(head, "gmon\x01") || (head.size > 8 && memcmp(head.data, "gmon\0\0\0\x01", 8) == 0))
        return BID_POSSIBLE;
    /* BSD's layout explains itself before its first table, unless -b is given. */
    enum { MOST_LINES = 200 };
    struct span line;
    char newline = span_contains(head, "\n") ? '\n' : '\r';
    for (int i = 0; i < MOST_LINES && span_next(&head, newline, &line); i++)
        if (is_graph_heading(line) || is_flat_heading(line))
            return BID_LIKELY + 1;
    return BID_NONE;
}

/* These take the next word if it is of their kind. A time has a decimal point, or a comma in its place. */
static bool take_time(struct span *line, double *time)
{
    struct span rest = *line, word;
    char text[32];
    if (!span_next_word(&rest, &word) || word.size > sizeof text || !is_digit(word.data[0]))
        return false;
    memcpy(text, word.data, word.size);
    char *comma = memchr(text, ',', word.size);
    if (comma)
        *comma = '.';
    if (!memchr(text, '.', word.size) || !span_real((struct span){text, word.size}, time))
        return false;
    *line = rest;
    return true;
}

/* "N", "N+RECURSIVE" or "N/ALL"; the first two give their sum, and the last gives N. */
static bool take_calls(struct span *line, int64_t *calls)
{
    struct span rest = *line, word, recursive = span_of("0"), all = recursive;
    int64_t first, more;
    if (!span_next_word(&rest, &word))
        return false;
    if (!span_split(word, "+", &word, &recursive))
        span_split(word, "/", &word, &all);
    if (!span_is_digits(word) || !span_is_digits(recursive) || !span_is_digits(all) ||
        !span_integer(word, &first) || !span_integer(recursive, &more) ||
        __builtin_add_overflow(first, more, calls))
        return false;
    *line = rest;
    return true;
}

struct label_parts {
    struct span name;
    int64_t index;
    bool is_printed, is_in_cycle;
};

/* Splits "name <cycle 1> [7]". The index is in parentheses if its entry is not printed. False if it
 * has none. */
static bool split_label(struct span text, struct label_parts *out)
{
    struct span name, digits;
    *out = (struct label_parts){text = span_trim(text)};
    out->is_printed = span_chop(&text, "]");
    if ((!out->is_printed && !span_chop(&text, ")")) ||
        !span_split_last(text, out->is_printed ? " [" : " (", &name, &digits) || !span_is_digits(digits) ||
        !span_integer(digits, &out->index))
        return false;
    text = out->name = span_trim_right(name);
    out->is_in_cycle =
        span_chop(&text, ">") && span_split_last(text, " <cycle ", &name, &digits) && span_is_digits(digits);
    if (out->is_in_cycle)
        out->name = span_trim_right(name);
    return true;
}

static bool keep_text(struct report *r, struct span text, struct span *kept)
{
    *kept = (struct span){arena_copy(&r->names, text), text.size};
    return kept->data || fail_memory(r->err);
}

/* "%  cumulative  self  [calls  self/call  total/call]  name". */
static bool read_flat_row(struct report *r, struct span line)
{
    struct span rest = line;
    struct entry row = {.is_listed = true};
    struct label_parts label;
    double percent, cumulative, per_call;
    int64_t calls;
    if (!take_time(&rest, &percent) || !take_time(&rest, &cumulative) || !take_time(&rest, &row.self))
        return fail_report(r, "'%.*s' is not a row of the flat profile", SPAN_SHOWN(line));
    if (take_calls(&rest, &calls)) {
        row.calls = value_integer(calls);
        for (int i = 0; i < 2; i++)
            if (!take_time(&rest, &per_call))
                return fail_report(r, "'%.*s' lacks its times per call", SPAN_SHOWN(line));
    }
    row.self *= r->self_scale;
    split_label(rest, &label);
    if (!label.name.size)
        return fail_report(r, "'%.*s' lacks a function's name", SPAN_SHOWN(line));
    r->has_rows = true;
    return keep_text(r, label.name, &row.name) && (array_add(&r->flat, row) || fail_memory(r->err));
}

static bool find_entry(struct report *r, struct label_parts label, uint32_t *number)
{
    uint32_t *slot = map_slot(&r->by_index, (uint64_t)label.index);
    struct entry made = {.is_in_cycle = label.is_in_cycle};
    if (!slot || (!*slot && !(keep_text(r, label.name, &made.name) && array_add(&r->graph, made))))
        return fail_memory(r->err);
    *number = *slot = *slot ? *slot : (uint32_t)r->graph.count - 1;
    return span_equal(r->graph.items[*number].name, label.name) ||
           fail_at(r->err, input_where(r->in), ONE_REPORT_HINT, "[%lld] stands for two functions",
                   (long long)label.index);
}

/* Most arcs are printed twice, in the caller's entry and in the callee's. */
static bool add_arc(struct report *r, struct arc arc)
{
    uint32_t *seen = map_slot(&r->pairs, map_pair(arc.caller, arc.callee));
    if (!seen || (!*seen && !array_add(&r->arcs, arc)))
        return fail_memory(r->err);
    *seen = 1;
    return true;
}

/* "[index]  %  self  children  [calls]  name [index]". A long first index is printed cut short. */
static bool read_own_line(struct report *r, struct span line)
{
    struct span rest = line, word;
    struct label_parts label;
    double percent, self, children;
    int64_t calls;
    span_next_word(&rest, &word);
    bool has_times = take_time(&rest, &percent) && take_time(&rest, &self) && take_time(&rest, &children);
    bool has_calls = take_calls(&rest, &calls);
    if (!has_times || !split_label(rest, &label) || r->current || r->is_cycle_entry)
        return fail_report(r, "'%.*s' is not the one main line of an entry", SPAN_SHOWN(line));
    r->is_cycle_entry = span_starts(label.name, "<cycle ") && span_ends(label.name, " as a whole>");
    if (r->is_cycle_entry)
        return true;
    if (!find_entry(r, label, &r->current))
        return false;
    struct entry *entry = &r->graph.items[r->current];
    if (entry->is_listed)
        return fail_at(r->err, input_where(r->in), ONE_REPORT_HINT, "[%lld] has a second entry",
                       (long long)label.index);
    *entry = (struct entry){entry->name,
                            entry->file,
                            self * r->self_scale,
                            children * r->children_scale,
                            has_calls ? value_integer(calls) : value_null(),
                            true,
                            label.is_in_cycle};
    for (size_t i = 0; i < r->callers.count; i++) {
        r->callers.items[i].callee = r->current;
        if (!add_arc(r, r->callers.items[i]))
            return false;
    }
    return true;
}

/* "[self  children]  calls  name [index]": a caller above the entry's own line, a callee below it. */
static bool read_arc(struct report *r, struct span line)
{
    struct span rest = line;
    struct label_parts label;
    struct arc arc = {0};
    double self, children = 0;
    uint32_t other;
    bool has_time = take_time(&rest, &self);
    if ((has_time && !take_time(&rest, &children)) || !take_calls(&rest, &arc.calls) ||
        !split_label(rest, &label))
        return fail_report(r, "'%.*s' is not a line of the call graph", SPAN_SHOWN(line));
    if (r->is_cycle_entry)
        return true;
    if (!find_entry(r, label, &other))
        return false;
    arc.time = has_time ? value_real(self * r->self_scale + children * r->children_scale) : value_null();
    arc.caller = r->current ? r->current : other;
    arc.callee = other;
    r->graph.items[other].is_promised |= r->current && label.is_printed;
    return r->current ? add_arc(r, arc) : array_add(&r->callers, arc) || fail_memory(r->err);
}

static bool is_inside_entry(const struct report *r)
{
    return r->current || r->is_cycle_entry || r->awaits_entry;
}

/* Between entries, a line of words ends the table: it is the explanation that follows without -b. */
static bool read_graph_line(struct report *r, struct span line)
{
    if (span_starts(line, "-----")) {
        if (r->awaits_entry)
            return fail_report(r, "the entry above has no main line");
        r->current = 0;
        r->is_cycle_entry = false;
        r->callers.count = 0;
        return true;
    }
    bool is_row = line.data[0] == '[' || is_digit(line.data[0]) || span_is(line, "<spontaneous>");
    if (!is_row && !is_inside_entry(r)) {
        r->section = r->has_rows ? PROSE : GRAPH; /* BSD's heading has a further line. */
        return true;
    }
    r->has_rows = true;
    r->awaits_entry = line.data[0] != '[' && !r->current && !r->is_cycle_entry;
    return line.data[0] == '[' ? read_own_line(r, line) : span_is(line, "<spontaneous>") || read_arc(r, line);
}

/* A line has up to three of "[index] name", and a static function's name is followed by "(file)". */
static bool read_index_line(struct report *r, struct span line)
{
    for (struct span word; span_next_word(&line, &word);) {
        struct span file, rest = span_trim_left(line);
        int64_t index;
        if (word.size < 3 || !strchr("[(", word.data[0]) ||
            !span_integer((struct span){word.data + 1, word.size - 2}, &index))
            continue;
        uint32_t number = map_get(&r->by_index, (uint64_t)index);
        struct entry *entry = &r->graph.items[number];
        if (!number || rest.size < entry->name.size ||
            !span_equal(span_head(rest, entry->name.size), entry->name))
            continue;
        rest = line = span_tail(rest, entry->name.size);
        if (span_skip(&rest, " (") && span_split(rest, ")", &file, &rest) && !span_is_digits(file) &&
            !keep_text(r, file, &entry->file))
            return false;
    }
    return true;
}

static bool start_section(struct report *r, enum section section)
{
    if (is_inside_entry(r))
        return fail_report(r, "the call graph ends inside an entry");
    if (section == FLAT && r->flat.count)
        return fail_at(r->err, input_where(r->in), ONE_REPORT_HINT, "a second flat profile begins here");
    r->section = section;
    r->has_table |= section == FLAT || section == GRAPH;
    r->has_rows = false;
    return true;
}

static size_t end_of(struct span line, struct span word)
{
    return (size_t)(word.data - line.data) + word.size;
}

static bool read_heading(struct report *r, struct span line)
{
    struct span unit = {0};
    bool is_flat = split_flat_heading(line, &unit);
    r->self_end = is_flat ? end_of(line, unit) : 0;
    r->children_end = 0;
    r->self_scale = r->children_scale = 1;
    for (struct span rest = line, word; !is_flat && span_next_word(&rest, &word);) {
        r->self_end = span_is(word, "self") ? end_of(line, word) : r->self_end;
        r->children_end = span_is(word, "children") ? end_of(line, word) : r->children_end;
    }
    if (!r->unit.size && is_xtensa_graph_heading(line))
        r->unit = span_of("cycles");
    return (!is_flat || span_is(unit, "seconds") || keep_text(r, unit, &r->unit)) &&
           start_section(r, is_flat ? FLAT : GRAPH);
}

/* Under Xtensa's headings, (K), (M) or (G) multiplies the column that it stands in. */
static bool read_scales(struct report *r, struct span line)
{
    enum { SLACK = 4 };
    for (struct span rest = line, word; span_next_word(&rest, &word);) {
        double scale = span_is(word, "(K)")   ? 1e3
                       : span_is(word, "(M)") ? 1e6
                       : span_is(word, "(G)") ? 1e9
                                              : 0;
        if (scale == 0)
            return fail_report(r, "'%.*s' is not a known multiplier", SPAN_SHOWN(word));
        size_t end = end_of(line, word);
        if (end + SLACK >= r->self_end && end <= r->self_end + SLACK)
            r->self_scale = scale;
        else if (end + SLACK >= r->children_end && end <= r->children_end + SLACK)
            r->children_scale = scale;
        else if (r->section == GRAPH)
            return fail_report(r, "'%.*s' stands under no heading", SPAN_SHOWN(word));
    }
    return true;
}

static bool read_line(struct report *r, struct span whole)
{
    double period;
    struct span line = span_trim(whole);
    if (span_skip(&line, "\f") && !start_section(r, PROSE))
        return false;
    if (!(line = span_trim(line)).size)
        return r->section != FLAT || !r->has_rows || start_section(r, PROSE);
    if (is_flat_heading(line) || is_graph_heading(line))
        return read_heading(r, span_starts(span_trim(whole), "\f") ? line : whole);
    if (r->unit.size && !r->has_rows && (r->section == FLAT || r->section == GRAPH) && line.data[0] == '(')
        return read_scales(r, whole);
    if (span_is(line, "Index by function name"))
        return start_section(r, INDEX);
    if (span_skip(&line, "Each sample counts as")) {
        r->period = take_time(&line, &period) && period > 0 ? value_real(period) : value_null();
        return true;
    }
    if (r->section == FLAT)
        return !r->has_rows && !is_digit(line.data[0]) ? start_section(r, PROSE) : read_flat_row(r, line);
    return r->section == GRAPH ? read_graph_line(r, line) : r->section != INDEX || read_index_line(r, line);
}

/* A report that stops between two entries is whole only if every callee has had its own. */
static bool check_end(struct report *r)
{
    if (!r->has_table)
        return fail_report(r, "the report has neither a flat profile nor a call graph");
    if (is_inside_entry(r))
        return fail_report(r, "the file ends inside an entry of the call graph");
    for (size_t i = 1; r->section == GRAPH && i < r->graph.count; i++)
        if (r->graph.items[i].is_promised && !r->graph.items[i].is_listed)
            return fail_report(r, "the file ends before the entry of '%.*s'",
                               SPAN_SHOWN(r->graph.items[i].name));
    return true;
}

/* gprof -l has a row for each stretch of code: NAME (FILE:LINE @ ADDRESS). */
static bool split_line_label(struct span label, struct function_spec *spec, uint32_t *line)
{
    struct span name, place, file, number, address;
    int64_t parsed;
    if (!span_chop(&label, ")") || !span_split_last(label, " @ ", &label, &address) ||
        !span_split_last(label, ":", &place, &number) || !span_integer(number, &parsed) ||
        !(span_split(place, " (/", &name, &file) || span_split_last(place, " (", &name, &file)))
        return false;
    *spec = (struct function_spec){name, span_tail(place, name.size + 2)};
    *line = frame_line(parsed);
    return true;
}

/* An index is a rank by time, so it means nothing in another report. Namesakes are told apart by
 * their order. */
static bool add_functions(struct report *r, struct builder *out)
{
    struct interner names = {0};
    ARRAY(uint64_t) uses = {0};
    struct buffer key = {0};
    bool ok = true;
    for (struct entry *entry = r->graph.items + 1; ok && entry < array_end(&r->graph); entry++) {
        struct function_spec spec = {entry->name, entry->file};
        key.size = 0;
        buffer_add(&key, entry->name);
        buffer_add_char(&key, '\n');
        buffer_add(&key, entry->file);
        uint32_t number = key.failed ? 0 : interner_add(&names, buffer_span(&key));
        if (split_line_label(entry->name, &spec, &entry->frame.line))
            r->is_by_line = true;
        else if ((ok = number && array_extend(&uses, (size_t)number + 1)))
            spec.distinct = uses.items[number]++;
        entry->frame.function = builder_function(out, spec);
    }
    interner_free(&names);
    buffer_free(&key);
    free(uses.items);
    return ok;
}

/* The graph has the better counts. Rows that have no entry in it are added: all of them if there is no graph,
 * and with -l each line that is not a function's first. */
static bool add_flat_rows(struct report *r)
{
    struct interner names = {0};
    /* By name: an entry of that name, and a listed one if there is any. */
    uint32_t *entries = calloc(r->graph.count, sizeof *entries);
    bool ok = entries != NULL;
    for (uint32_t i = 1; ok && i < r->graph.count; i++) {
        uint32_t number = interner_add(&names, r->graph.items[i].name);
        if ((ok = number != 0) && !r->graph.items[entries[number]].is_listed)
            entries[number] = i;
    }
    for (size_t i = 0; ok && i < r->flat.count; i++) {
        uint32_t number = interner_find(&names, r->flat.items[i].name);
        struct entry *known = number ? &r->graph.items[entries[number]] : NULL;
        if (!known) {
            ok = array_add(&r->graph, r->flat.items[i]);
        } else if (!known->is_listed) {
            known->self += r->flat.items[i].self;
            known->calls = r->flat.items[i].calls;
        }
    }
    interner_free(&names);
    free(entries);
    return ok;
}

/* Cycles are whole. */
static struct value cost_of(const struct report *r, double cost)
{
    return r->unit.size && cost < 0x1p53 ? value_integer(llround(cost)) : value_real(cost);
}

static bool build(struct report *r, struct builder *out)
{
    bool has_graph = r->graph.count > 1;
    uint32_t cost =
        builder_metric(out, r->unit.size ? (struct metric_spec){r->unit, .kind = METRIC_COUNTED}
                                         : (struct metric_spec){span_of("time"), span_of("seconds"),
                                                                METRIC_SAMPLED, .period = r->period});
    uint32_t calls = builder_metric(out, (struct metric_spec){span_of("calls"), .kind = METRIC_COUNTED,
                                                              .lacks_totals = true, .counts_calls = true});
    if (!add_flat_rows(r) || !add_functions(r, out))
        return fail_memory(r->err);
    /* With -l, gprof shares out only the time of a function's first line. */
    bool has_totals = has_graph && !r->is_by_line;
    builder_graph(out, has_totals ? EDGES_ESTIMATED : EDGES_COSTLESS);
    for (size_t i = 1; i < r->graph.count; i++) {
        const struct entry *entry = &r->graph.items[i];
        uint32_t sample = builder_sample(out, (struct sample){builder_stack(out, &entry->frame, 1)});
        builder_add(out, sample, cost, cost_of(r, entry->self));
        builder_add(out, sample, calls, entry->calls);
        /* gprof adds before it rounds. For a member of a cycle, it leaves out the other members. */
        if (has_totals && entry->children > 0 && !entry->is_in_cycle)
            builder_total(out, entry->frame.function, cost,
                          (struct total){TOTAL_ESTIMATE, cost_of(r, entry->self + entry->children)});
    }
    for (size_t i = 0; i < r->arcs.count; i++) {
        const struct arc *arc = &r->arcs.items[i];
        struct frame site = r->graph.items[arc->caller].frame;
        uint32_t call =
            builder_call(out, site.function, r->graph.items[arc->callee].frame.function, site.line, 0);
        builder_call_count(out, call, arc->calls);
        if (has_totals && arc->time.type != VALUE_NULL)
            builder_call_cost(out, call, cost, cost_of(r, arc->time.real));
    }
    return true;
}

static bool gprof_read(struct input *in, struct builder *out, struct error *err)
{
    struct report r = {in, err};
    if (span_starts(input_head(in), "gmon"))
        return fail_at(err, input_where(in), "import the text of: gprof PROGRAM gmon.out > FILE",
                       "this is gprof's raw data, which holds only addresses");
    bool ok = array_extend(&r.graph, 1) || fail_memory(err);
    for (struct span line; ok && input_line(in, &line);)
        ok = read_line(&r, line);
    if (ok && r.section == FLAT && !input_line_ended(in))
        builder_warn(out, "flat profiles whose last row has no ending, and may be cut off");
    ok = ok && check_end(&r) && build(&r, out);
    free(r.flat.items);
    free(r.graph.items);
    free(r.arcs.items);
    free(r.callers.items);
    map_free(&r.by_index);
    map_free(&r.pairs);
    arena_free(&r.names);
    return ok;
}

const struct reader gprof_reader = {.name = "gprof", .bid = gprof_bid, .read = gprof_read};
