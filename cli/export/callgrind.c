/* Callgrind's format: for each function, its self costs by line, and then its calls. */
#include "cli/export/export.h"

#include <ctype.h>

/* Each kind of name is written out once, and by its number afterwards. */
enum name_kind { NAME_MODULE = 1, NAME_FILE = 2, NAME_FUNCTION = 4 };

struct dump {
    struct export_job *job;
    uint8_t *written; /* by text: the kinds as which it has been written */
    uint32_t *homes;  /* by function: its file */
    uint32_t function, file;
    struct event {
        int64_t total;
        double self_carry, edge_carry;
    } * events; /* by metric */
};

/* An item is a sample, or beyond the last of those an edge. A sample with no stack has site 0. */
static uint32_t site_of(const struct snapshot *s, uint32_t item)
{
    uint32_t samples = (uint32_t)s->samples.strings.count;
    return item > samples ? snapshot_edge(s, item - samples)->site
                          : s->tree.nodes.items[snapshot_sample(s, item)->node].function;
}

static int compare_items(const void *left, const void *right, void *snapshot)
{
    static const struct snapshot_site nowhere = {0};
    uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    uint32_t one = site_of(snapshot, first), other = site_of(snapshot, second);
    const struct snapshot_site *a = one ? snapshot_site(snapshot, one) : &nowhere,
                               *b = other ? snapshot_site(snapshot, other) : &nowhere;
    int order = COMPARE(map_pair(a->function, a->file), map_pair(b->function, b->file));
    return order ? order : COMPARE(map_pair(a->line, first), map_pair(b->line, second));
}

static void add_on_one_line(struct buffer *out, struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        buffer_add_char(out, (char)(text.data[i] == '\n' || text.data[i] == '\r' ? ' ' : text.data[i]));
}

static void add_name(struct dump *d, const char *key, enum name_kind kind, uint32_t name)
{
    struct buffer *text = &d->job->text;
    buffer_format(text, "%s=(%u)", key, name + 1);
    if (!(d->written[name] & kind)) {
        buffer_add_char(text, ' ');
        add_on_one_line(text, name ? snapshot_text(d->job->snapshot, name) : span_of("???"));
    }
    d->written[name] |= (uint8_t)kind;
    buffer_add_char(text, '\n');
}

static void move_to(struct dump *d, const struct snapshot_site *site)
{
    const struct snapshot_function *function = snapshot_function(d->job->snapshot, site->function);
    uint32_t home = d->homes[site->function], file = site->file ? site->file : home;
    if (site->function != d->function) {
        buffer_add_char(&d->job->text, '\n');
        add_name(d, "ob", NAME_MODULE, function->module);
        add_name(d, "fl", NAME_FILE, d->file = home);
        add_name(d, "fn", NAME_FUNCTION, function->name);
        d->function = site->function;
    }
    if (file != d->file)
        add_name(d, file == home ? "fe" : "fi", NAME_FILE, d->file = file);
}

static void add_call(struct dump *d, uint32_t edge)
{
    const struct snapshot *s = d->job->snapshot;
    const struct snapshot_function *callee = snapshot_function(s, snapshot_edge(s, edge)->callee);
    int64_t count = 0;
    bool has_cost = false;
    for (size_t i = 0; i < s->metrics.count; i++) {
        int64_t calls = value_as_integer(snapshot_value(&s->metrics.items[i].calls, edge));
        count = calls > count ? calls : count;
        has_cost |= value_is_number(snapshot_value(&s->metrics.items[i].cost, edge));
    }
    /* callgrind_annotate takes the cost of 0 calls for the caller's own. */
    d->job->losses.uncounted += !count;
    d->job->losses.costless += !has_cost;
    add_name(d, "cob", NAME_MODULE, callee->module);
    add_name(d, "cfi", NAME_FILE, d->homes[snapshot_edge(s, edge)->callee]);
    add_name(d, "cfn", NAME_FUNCTION, callee->name);
    buffer_format(&d->job->text, "calls=%lld %u\n", (long long)(count ? count : 1), callee->line);
}

static bool add_costs(struct dump *d, uint32_t number, bool is_edge)
{
    struct export_job *job = d->job;
    for (size_t i = 0; i < job->snapshot->metrics.count; i++) {
        const struct snapshot_metric *metric = &job->snapshot->metrics.items[i];
        struct event *event = &d->events[i];
        struct value value = snapshot_value(is_edge ? &metric->cost : &metric->self, number);
        int64_t cost = 0;
        if (export_is_positive(job, value) &&
            !export_whole_value(job, metric, value, is_edge ? &event->edge_carry : &event->self_carry, &cost))
            return false;
        if (!is_edge && __builtin_add_overflow(event->total, cost, &event->total))
            return fail(job->err, "add up fewer runs", "a sum does not fit in 64 bits");
        buffer_add_char(&job->text, ' ');
        buffer_add_integer(&job->text, cost);
    }
    buffer_add_char(&job->text, '\n');
    return true;
}

static bool write_item(struct dump *d, uint32_t item)
{
    const struct snapshot *s = d->job->snapshot;
    uint32_t samples = (uint32_t)s->samples.strings.count, site = site_of(s, item);
    if (!site) {
        d->job->losses.stackless++;
        return true;
    }
    move_to(d, snapshot_site(s, site));
    if (item > samples)
        add_call(d, item - samples);
    buffer_add_integer(&d->job->text, snapshot_site(s, site)->line);
    return add_costs(d, item > samples ? item - samples : item, item > samples) && export_flush(d->job);
}

/* Blanks divide the names of events, and ':' and '=' end one. */
static void add_event_name(struct buffer *out, const char *name)
{
    for (; *name; name++)
        buffer_add_char(out,
                        (char)(isspace((unsigned char)*name) || *name == ':' || *name == '=' ? '_' : *name));
}

static void add_header(struct export_job *job)
{
    const struct snapshot *s = job->snapshot;
    struct buffer *text = &job->text;
    buffer_add_text(text, "# callgrind format\nversion: 1\ncreator: profdb " PROFDB_VERSION "\ncmd: ");
    add_on_one_line(text, span_of(s->scope.runs.label));
    buffer_add_text(text, "\npositions: line\n");
    for (size_t i = 0; i < s->metrics.count; i++) {
        buffer_add_text(text, "event: ");
        add_event_name(text, s->metrics.items[i].name);
        buffer_add_text(text, " : ");
        add_on_one_line(text, span_of(s->metrics.items[i].name));
        buffer_add_text(text, " (");
        add_on_one_line(text, span_of(export_whole_unit(&s->metrics.items[i])));
        buffer_add_text(text, ")\n");
    }
    buffer_add_text(text, "events:");
    for (size_t i = 0; i < s->metrics.count; i++) {
        buffer_add_char(text, ' ');
        add_event_name(text, s->metrics.items[i].name);
    }
    buffer_add_char(text, '\n');
}

/* R's profiles give files to lines and none to functions, which callgrind_annotate would show as two. */
static uint32_t *find_homes(const struct snapshot *s)
{
    uint32_t *homes = calloc(s->functions.strings.count + 1, sizeof *homes);
    for (uint32_t i = 1; homes && i <= s->functions.strings.count; i++)
        homes[i] = snapshot_function(s, i)->file;
    for (uint32_t i = 1; homes && i <= s->sites.strings.count; i++)
        if (!homes[snapshot_site(s, i)->function])
            homes[snapshot_site(s, i)->function] = snapshot_site(s, i)->file;
    return homes;
}

static bool write_callgrind(struct export_job *job)
{
    const struct snapshot *s = job->snapshot;
    size_t count = s->samples.strings.count + s->edges.strings.count;
    struct dump d = {job, calloc(s->texts.strings.count + 1, 1), find_homes(s),
                     .events = calloc(s->metrics.count, sizeof *d.events)};
    uint32_t *order = export_sorted(job, count, compare_items);
    bool ok = (order && d.written && d.homes && d.events) || fail_memory(job->err);
    add_header(job);
    for (size_t i = 0; ok && !ferror(job->out) && i < count; i++)
        ok = write_item(&d, order[i]);
    buffer_add_text(&job->text, "\ntotals:");
    for (size_t i = 0; ok && i < s->metrics.count; i++)
        buffer_format(&job->text, " %lld", (long long)d.events[i].total);
    buffer_add_char(&job->text, '\n');
    free(order);
    free(d.written);
    free(d.homes);
    free(d.events);
    return ok && export_flush(job);
}

const struct exporter callgrind_exporter = {
    .name = "callgrind",
    .parts = KEEP_PLACES | KEEP_EDGES,
    .write = write_callgrind,
};
