/* The text of `cube_dump -s csv2`: a row for each cnode and location, and a column for each metric. */
#include "ingest/formats/cube/dump.h"

#include "schema/support/limits.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>

#define SAME_REPORT "dump the structure and the values from the same report"

struct column {
    struct cube_metric *metric;
    double *sums; /* by cnode; NULL for a metric that is left out */
};

struct table {
    struct cube_report *report;
    struct error *err;
    struct where at;
    char separator;
    bool has_header, has_threads, failed;
    ARRAY(struct column) columns;
    struct buffer text; /* the fields of the current row, */
    ARRAY(size_t) ends; /* and where each ends */
    struct map rows_seen;
    size_t row_count; /* of cnodes that are not left out */
};

/* The separator after the first heading, or 0 if this is no such table. A spreadsheet may have changed it. */
static char find_separator(struct span head)
{
    const char *heading = "Cnode ID";
    head = span_trim_left(head);
    span_skip(&head, "\"");
    if (head.size < strlen(heading) || !span_is_caseless(span_head(head, strlen(heading)), heading))
        return 0;
    head = span_tail(head, strlen(heading));
    span_skip(&head, "\"");
    if (!head.size || !head.data[0] || !strchr(",;\t", head.data[0]))
        return 0;
    return head.data[0];
}

bool cube_is_dump_values(struct span head)
{
    return find_separator(head) != 0;
}

static struct span field(const struct table *t, size_t i)
{
    size_t start = i ? t->ends.items[i - 1] : 0;
    return span_trim(span_tail(span_head(buffer_span(&t->text), t->ends.items[i]), start));
}

static bool add_column(struct table *t, struct span name)
{
    struct cube_report *r = t->report;
    struct column column = {0};
    for (size_t i = 1; !column.metric && i < r->metrics.count; i++)
        if (span_equal(r->metrics.items[i].name, name))
            column.metric = &r->metrics.items[i];
    if (!column.metric)
        return fail_at(t->err, t->at, SAME_REPORT, "the output of 'cube_dump -w' has no metric '%.*s'",
                       SPAN_SHOWN(name));
    if (column.metric->handle)
        return fail_at(t->err, t->at, "give the values of each metric once", "'%.*s' has values already",
                       SPAN_SHOWN(name));
    if (!column.metric->is_left_out) {
        cube_declare_metric(r, column.metric);
        if (!(column.sums = calloc(r->cnodes.count, sizeof *column.sums)))
            return fail_memory(t->err);
    }
    if (array_add(&t->columns, column))
        return true;
    free(column.sums);
    return fail_memory(t->err);
}

static bool read_header(struct table *t)
{
    t->has_header = true;
    t->has_threads = t->ends.count > 1 && span_is_caseless(field(t, 1), "Thread ID");
    if (t->ends.count > LIMIT_METRICS + 2)
        return fail_at(t->err, t->at, "choose metrics with cube_dump's -m",
                       "the number of metrics is above the limit of %d", LIMIT_METRICS);
    bool ok = true;
    for (size_t i = 1 + t->has_threads; ok && i < t->ends.count; i++)
        ok = add_column(t, field(t, i));
    return ok;
}

static bool read_place(struct table *t, uint32_t *cnode, struct cube_location **location)
{
    struct cube_report *r = t->report;
    int64_t id, thread = 0;
    if (!span_integer(field(t, 0), &id) || !(*cnode = map_get(&r->cnode_ids, (uint64_t)id)))
        return fail_at(t->err, t->at, SAME_REPORT, "the call tree has no cnode '%.*s'",
                       SPAN_SHOWN(field(t, 0)));
    if (t->has_threads && (!span_integer(field(t, 1), &thread) || (uint64_t)thread >= r->locations.count))
        return fail_at(t->err, t->at, SAME_REPORT, "the report has no thread '%.*s'",
                       SPAN_SHOWN(field(t, 1)));
    uint32_t *seen = map_slot(&t->rows_seen, map_pair(*cnode, (uint32_t)thread));
    if (!seen)
        return fail_memory(t->err);
    if (*seen)
        return fail_at(t->err, t->at, CUBE_DUMP_HOW, "this row of cnode %" PRId64 " repeats an earlier one",
                       id);
    *seen = 1;
    t->row_count += !r->cnodes.items[*cnode].is_left_out;
    *location = t->has_threads ? &r->locations.items[thread] : NULL;
    return true;
}

static bool read_row(struct table *t)
{
    size_t first = 1 + t->has_threads;
    uint32_t cnode;
    struct cube_location *location;
    if (t->ends.count != first + t->columns.count)
        return fail_at(
            t->err, t->at,
            "if the file is whole, a metric's values hold commas: choose others, as in -m time,visits",
            "this row has %zu fields, but the header has %zu", t->ends.count, first + t->columns.count);
    if (!read_place(t, &cnode, &location))
        return false;
    for (size_t i = 0; i < t->columns.count; i++) {
        const struct column *column = &t->columns.items[i];
        struct span text = field(t, first + i);
        struct value cost;
        if (!column->sums)
            continue;
        if (!cube_parse_number(text, &cost))
            return fail_at(t->err, t->at, CUBE_DUMP_HOW, "'%.*s' is not a number", SPAN_SHOWN(text));
        column->sums[cnode] += value_as_real(cost);
        if (!cube_add_cost(t->report, cnode, location, column->metric, cost))
            return fail_memory(t->err);
    }
    return true;
}

static void on_field(void *bytes, size_t size, void *context)
{
    struct table *t = context;
    /* Where semicolons separate the fields, a comma is the decimal mark. */
    char *comma = size && t->has_header && t->separator == ';' ? memchr(bytes, ',', size) : NULL;
    if (comma)
        *comma = '.';
    buffer_add_bytes(&t->text, bytes, size);
    if (!t->failed && (t->text.failed || !array_add(&t->ends, t->text.size)))
        t->failed = !fail_memory(t->err);
}

static void on_row(int ending, void *context)
{
    struct table *t = context;
    (void)ending;
    if (!t->failed && t->text.size)
        t->failed = !(t->has_header ? read_row(t) : read_header(t));
    t->text.size = t->ends.count = 0;
}

/* Nothing in the file says whether -z was excl or incl. Self costs seldom cover their
 * children's throughout. */
static bool looks_inclusive(const struct table *t)
{
    enum { LEAST_EVIDENCE = 3 };
    const double rounding = 1e-5; /* Six digits are printed. */
    const struct cube_cnode *cnodes = t->report->cnodes.items;
    size_t evidence = 0;
    for (size_t c = 0; c < t->columns.count; c++) {
        const double *sums = t->columns.items[c].sums;
        for (uint32_t i = 1; sums && i < t->report->cnodes.count; i++) {
            double below = 0;
            for (uint32_t child = i + 1; child < cnodes[i].end; child = cnodes[child].end)
                below += cnodes[child].is_left_out ? 0 : sums[child];
            if (sums[i] < below - fabs(below) * rounding)
                return false;
            evidence += below > 0 && sums[i] > below;
        }
    }
    return evidence >= LEAST_EVIDENCE;
}

static bool check_table(const struct table *t)
{
    const struct cube_report *r = t->report;
    size_t expected = 0;
    for (size_t i = 1; i < r->cnodes.count; i++)
        expected += r->cnodes.items[i].is_left_out ? 0 : t->has_threads ? r->locations.count : 1;
    if (t->row_count != expected)
        return fail_at(t->err, t->at, CUBE_DUMP_HOW,
                       "the values end after %zu of the %zu rows of the call tree", t->row_count, expected);
    if (looks_inclusive(t))
        builder_warn(r->out,
                     "files of values that look inclusive but were read as self costs (dump with -z excl)");
    return true;
}

static int is_padding(unsigned char c)
{
    return c == ' ';
}

static bool parse(struct table *t, struct csv_parser *parser, struct input *in)
{
    bool is_ended = true;
    csv_set_delim(parser, (unsigned char)t->separator);
    csv_set_space_func(parser, is_padding);
    for (struct span line; !t->failed && input_line(in, &line);) {
        t->at = input_where(in);
        is_ended = input_line_ended(in);
        /* No field spans lines, so each line is a whole document to libcsv. */
        if (csv_parse(parser, line.data, line.size, on_field, on_row, t) != line.size ||
            csv_fini(parser, on_field, on_row, t))
            return csv_error(parser) == CSV_EPARSE
                       ? fail_at(t->err, t->at, CUBE_DUMP_HOW, "a quotation mark is out of place")
                       : fail_memory(t->err);
    }
    if (!is_ended)
        builder_warn(t->report->out, "last lines with no ending, whose last value may be cut off");
    return !t->failed && input_finish(in, t->err);
}

bool cube_read_dump_values(struct cube_report *r, struct input *in, struct error *err)
{
    struct table t = {r, err, input_where(in), find_separator(input_head(in))};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool ok = parse(&t, &parser, in) && check_table(&t);
    csv_free(&parser);
    for (size_t i = 0; i < t.columns.count; i++)
        free(t.columns.items[i].sums);
    free(t.columns.items);
    free(t.ends.items);
    buffer_free(&t.text);
    map_free(&t.rows_seen);
    return ok;
}
