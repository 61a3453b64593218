/* Folded stacks and CSV: a line for each stack, with its names joined by ';', in the order of the names. */
#include "cli/export/export.h"
#include "cli/render/render.h"

typedef void add_line_function(struct export_job *job, struct span stack, uint32_t sample);

struct walk {
    struct export_job *job;
    uint32_t *order;   /* the nodes by parent, then name */
    uint32_t *next;    /* by node: the place in `order` of its next child to visit, plus 1 */
    uint32_t *samples; /* by node */
    struct buffer stack;
};

static struct span name_of(const struct snapshot *s, uint32_t node)
{
    return snapshot_text(
        s, snapshot_function(s, snapshot_site(s, s->tree.nodes.items[node].function)->function)->name);
}

static int compare_nodes(const void *left, const void *right, void *snapshot)
{
    const struct snapshot *s = snapshot;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = COMPARE(s->tree.nodes.items[a].parent, s->tree.nodes.items[b].parent);
    return order ? order : span_compare(name_of(s, a), name_of(s, b));
}

static bool visit_nodes(struct walk *walk, add_line_function *add_line)
{
    struct export_job *job = walk->job;
    const struct snapshot *s = job->snapshot;
    const struct call_node *nodes = s->tree.nodes.items;
    if (walk->samples[0])
        add_line(job, span_of(""), walk->samples[0]);
    for (uint32_t node = 0; !ferror(job->out);) {
        uint32_t child = walk->next[node] ? walk->order[walk->next[node]++ - 1] : 0;
        if (child && nodes[child].parent == node) {
            buffer_add_text(&walk->stack, node ? ";" : "");
            buffer_add(&walk->stack, name_of(s, node = child));
            job->text.failed |= walk->stack.failed;
            if (walk->samples[node])
                add_line(job, buffer_span(&walk->stack), walk->samples[node]);
            if (!export_flush(job))
                return false;
        } else if (node) {
            walk->stack.size -= name_of(s, node).size + (nodes[node].parent != 0);
            node = nodes[node].parent;
        } else {
            break;
        }
    }
    return export_flush(job);
}

static bool write_stacks(struct export_job *job, add_line_function *add_line)
{
    const struct snapshot *s = job->snapshot;
    size_t count = s->tree.nodes.count;
    struct walk walk = {job, export_sorted(job, count - 1, compare_nodes), calloc(count, sizeof *walk.next),
                        calloc(count, sizeof *walk.samples)};
    bool ok = (walk.order && walk.next && walk.samples) || fail_memory(job->err);
    for (uint32_t place = (uint32_t)count - 1; ok && place; place--)
        walk.next[s->tree.nodes.items[walk.order[place - 1]].parent] = place;
    for (uint32_t sample = 1; ok && sample <= s->samples.strings.count; sample++)
        walk.samples[snapshot_sample(s, sample)->node] = sample;
    ok = ok && visit_nodes(&walk, add_line);
    free(walk.order);
    free(walk.next);
    free(walk.samples);
    buffer_free(&walk.stack);
    return ok;
}

/* The format has no exponents. */
static void add_decimal(struct buffer *out, struct value value)
{
    size_t start = out->size;
    value_write_number(out, value);
    struct span digits, exponent;
    int64_t power;
    if (!span_split(span_tail(buffer_span(out), start), "e", &digits, &exponent) ||
        !span_integer(exponent, &power))
        return;
    int64_t decimals = (digits.size > 2 ? (int64_t)digits.size - 2 : 0) - power;
    out->size = start;
    buffer_format(out, "%.*f", decimals > 0 ? (int)decimals : 0, value.real);
}

static void add_folded_line(struct export_job *job, struct span stack, uint32_t sample)
{
    struct value value = snapshot_value(&job->snapshot->metrics.items[0].self, sample);
    if (!export_is_positive(job, value))
        return;
    /* Readers pass over an empty frame, and would take a line that starts with '#' for a comment. */
    buffer_add_text(&job->text, span_starts(stack, "#") ? ";" : "");
    buffer_add(&job->text, stack);
    buffer_add_char(&job->text, ' ');
    add_decimal(&job->text, value);
    buffer_add_char(&job->text, '\n');
}

static void add_csv_line(struct export_job *job, struct span stack, uint32_t sample)
{
    render_add_field(&job->text, stack, ',', job->is_raw);
    for (size_t i = 0; i < job->snapshot->metrics.count; i++) {
        struct value value = snapshot_value(&job->snapshot->metrics.items[i].self, sample);
        buffer_add_char(&job->text, ',');
        value_write_number(&job->text, value.type ? value : value_integer(0));
    }
    buffer_add_char(&job->text, '\n');
}

static bool write_folded(struct export_job *job)
{
    return write_stacks(job, add_folded_line);
}

static bool write_csv(struct export_job *job)
{
    buffer_add_text(&job->text, "stack");
    for (size_t i = 0; i < job->snapshot->metrics.count; i++) {
        buffer_add_char(&job->text, ',');
        render_add_field(&job->text, span_of(job->snapshot->metrics.items[i].name), ',', job->is_raw);
    }
    buffer_add_char(&job->text, '\n');
    return write_stacks(job, add_csv_line);
}

const struct exporter folded_exporter = {.name = "folded", .holds_one_metric = true, .write = write_folded};
const struct exporter csv_exporter = {.name = "csv", .write = write_csv};
