/* Where the cells of a served report lead. */
#include "cli/web/visit.h"

#include "cli/render/markup.h"

struct linking {
    struct buffer *url;
    const struct visit *visit;
    const struct address *address;
    const struct link_place *place;
};

static struct value cell(const struct linking *l, const char *name)
{
    return table_cell(l->place->section, l->place->row, name);
}

static void same_page(const struct linking *l, const char *dropped)
{
    buffer_format(l->url, "/%s", l->address->route);
    url_add_fields(l->url, l->address, dropped);
}

static void start_run_page(const struct linking *l, const char *route, struct span run)
{
    buffer_add_text(l->url, route);
    url_add_field(l->url, "run", run);
    if (!span_is_digits(run))
        url_add_field(l->url, "benchmark", span_of(address_field(l->address, "benchmark")));
}

/* A row that names its metric is one of several on the page. */
static void add_measure(const struct linking *l)
{
    url_add_measure(l->url, l->address);
    if (address_field(l->address, "metric"))
        url_add_field(l->url, "metric", value_as_span(cell(l, "metric")));
}

/* With its file, a function is told from its namesakes. Between runs only the file's base name is
 * the same. */
static void add_function(const struct linking *l, struct span name, bool spans_runs)
{
    const struct column *column = table_column(l->place->section, "file");
    struct span file = value_as_span(cell(l, "file"));
    url_add_field(l->url, "function", name);
    if (file.size && !column->title && strcmp(l->place->column->name, "function") == 0) {
        buffer_add_char(l->url, '@');
        markup_add_url_part(l->url, spans_runs ? span_base_name(file) : file);
    }
    add_measure(l);
}

static void link_function(const struct linking *l, struct span name)
{
    const struct subject *subject = &l->visit->subject;
    struct span benchmark = value_as_span(cell(l, "benchmark"));
    if (address_is(l->address, "diff")) {
        bool is_gone = cell(l, "new").type == VALUE_NULL;
        start_run_page(l, "/function", span_of(is_gone ? address_field(l->address, "base") : subject->run));
        add_function(l, name, true);
    } else if (benchmark.size) {
        buffer_add_text(l->url, "/history");
        url_add_field(l->url, "benchmark", benchmark);
        add_function(l, name, true);
    } else if (subject->run) {
        start_run_page(l, "/function", span_of(subject->run));
        add_function(l, name, false);
    }
}

static void link_run(const struct linking *l, int64_t run)
{
    const char *function = address_field(l->address, "function");
    bool has_function = function && cell(l, "self").type != VALUE_NULL;
    buffer_add_text(l->url, has_function ? "/function" : "/top");
    url_add_number(l->url, "run", run);
    url_add_field(l->url, "function", span_of(has_function ? function : NULL));
    add_measure(l);
}

/* A user's query has no types, so its columns are known by their names. */
static void link_query_cell(const struct linking *l, struct span name, struct value value)
{
    int64_t run = value_as_integer(cell(l, "run_id"));
    bool is_function = span_is_among(name, "function caller callee") && value.type == VALUE_TEXT;
    if (!run || !(is_function || span_is(name, "run_id")))
        return;
    buffer_add_text(l->url, is_function ? "/function" : "/top");
    url_add_number(l->url, "run", run);
    url_add_field(l->url, "function", value_as_span(value));
}

static void link_cell(const struct linking *l)
{
    const struct column *column = l->place->column;
    struct value value = l->place->row[column - l->place->section->columns.items];
    struct span name = span_of(column->name);
    int64_t run = value_as_integer(cell(l, address_is(l->address, "runs") ? "id" : "run"));
    if (value.type == VALUE_NULL)
        return;
    if (span_is(name, "benchmark") && value.type == VALUE_TEXT) {
        buffer_add_text(l->url, "/benchmark");
        url_add_field(l->url, "benchmark", value_as_span(value));
        url_add_measure(l->url, l->address);
    } else if (address_is(l->address, "sql")) {
        link_query_cell(l, name, value);
    } else if (column->type == COLUMN_FUNCTION || span_is(name, "via")) {
        link_function(l, value_as_span(value));
    } else if (column->type == COLUMN_RUN || (span_is(name, "name") && run)) {
        link_run(l, column->type == COLUMN_RUN ? value_as_integer(value) : run);
    } else if (span_is(name, "cycle") && !address_is(l->address, "cycles") && l->visit->subject.run) {
        start_run_page(l, "/cycles", span_of(l->visit->subject.run));
        url_add_measure(l->url, l->address);
    } else if (span_is(name, "metric") && address_is(l->address, "info")) {
        start_run_page(l, "/top", span_of(l->visit->subject.run));
        url_add_field(l->url, "metric", value_as_span(value));
    } else if (span_is(name, "thread") && address_is(l->address, "top")) {
        same_page(l, "by");
        url_add_field(l->url, "thread", value_as_span(value));
    }
}

/* A page that has all its rows sorts them itself. */
static void link_heading(const struct linking *l)
{
    struct span name = span_of(l->place->column->name);
    bool is_name = span_is(name, "function") || span_is(name, span_of(address_field(l->address, "by")).data);
    if (!address_is(l->address, "top") || !l->place->section->omitted ||
        !(is_name || span_is_among(name, "self total calls")))
        return;
    same_page(l, "sort");
    url_add_field(l->url, "sort", is_name ? span_of("name") : name);
}

/* An inverted tree that was cut short numbers its nodes in its own way. */
static bool has_lasting_ids(const struct call *call)
{
    return !call_flag(call, "invert") || call_flag(call, "root") ||
           !(call_flag(call, "min-pct") || call_flag(call, "max-level"));
}

void visit_add_link(struct buffer *url, const struct link_place *place, const void *context)
{
    const struct visit *visit = context;
    const struct linking l = {url, visit, &visit->address, place};
    if (place->kind == LINK_CELL) {
        link_cell(&l);
    } else if (place->kind == LINK_FRAME && !address_field(l.address, "separator")) {
        link_function(&l, place->frame); /* Another separator may stand within a name too. */
    } else if (place->kind == LINK_HEADING) {
        link_heading(&l);
    } else if (place->kind == LINK_CHILDREN && address_is(l.address, "tree") &&
               has_lasting_ids(&visit->call)) {
        same_page(&l, "run root max-level min-pct hot limit");
        url_add_field(url, "run", span_of(visit->subject.run));
        url_add_number(url, "root", value_as_integer(cell(&l, "id")));
        buffer_add_text(url, "&max-level=1&limit=0");
    } else if (place->kind == LINK_MORE_ROWS && *visit->address.route &&
               !address_is(l.address, "sql benchmark")) {
        same_page(&l, "limit");
        url_add_number(url, "limit", 5 * (int64_t)table_row_count(place->section));
    }
}
