/* Writing a URL, and choosing what it takes along. */
#include "cli/web/links.h"

#include "cli/render/markup.h"

struct writing {
    struct visit *visit;
    const struct page *page; /* the one that it leads to */
    bool is_data;
    struct buffer url;
    const struct field *last_filter;
    size_t last_step; /* Filters of one kind that are adjacent are one step, which means "either". */
};

static void add_field(struct writing *w, const char *name, const char *value)
{
    if (!span_of(value).size || !page_takes(w->page, name))
        return;
    buffer_format(&w->url, "%c%s=", span_contains(buffer_span(&w->url), "?") ? '&' : '?', name);
    markup_add_url_part(&w->url, span_of(value));
}

bool field_is_separator(const struct field *field)
{
    return strcmp(field->name, "skip") == 0 && strcmp(field->value, "0") == 0;
}

/* To drop either of two functions is to drop both, so only these need to be kept apart. */
static void add_filter(struct writing *w, const struct field *filter, size_t step)
{
    if (w->last_filter && step != w->last_step && strcmp(w->last_filter->name, filter->name) == 0 &&
        span_is_among(span_of(filter->name), "focus select thread"))
        add_field(w, "skip", "0");
    add_field(w, filter->name, filter->value);
    w->last_filter = filter;
    w->last_step = step;
}

static unsigned kind_of(const char *name)
{
    return field_is_filter(name)                         ? CARRY_FILTERS
           : span_is_among(span_of(name), "metric unit") ? CARRY_METRIC
           : span_is_among(span_of(name),
                           "min-change window baseline split-by max-slowdown ignore max-age must-see")
               ? CARRY_RULES
               : CARRY_OTHERS;
}

static bool is_given(const struct field *fields, const char *name)
{
    for (; fields && fields->name; fields++)
        if (strcmp(fields->name, name) == 0)
            return true;
    return false;
}

/* The runs come first, also where the address left them to the page. A download is the command's own report,
 * so it gets them as the command line has them. */
static void add_runs(struct writing *w, unsigned carry, const struct field *fields)
{
    for (enum side side = 0; side < SIDES && carry & CARRY_OTHERS; side++) {
        const struct subject_side *runs = &w->visit->subject.sides[side];
        const char *own = page_run_field(w->visit->page, side), *name = page_run_field(w->page, side);
        if (own && name && !is_given(fields, name))
            add_field(w, name,
                      !runs->term || (carry & KEEP_TERMS && visit_field(w->visit, own))
                          ? visit_field(w->visit, own)
                      : w->is_data ? runs->exact
                                   : runs->term);
    }
}

static bool is_run_field(const struct page *page, const char *name)
{
    return span_is(span_of(page_run_field(page, NEW)), name) ||
           span_is(span_of(page_run_field(page, BASE)), name);
}

/* An id needs no benchmark, and would be looked for in it first. */
static bool needs_benchmark(const struct writing *w, unsigned carry)
{
    const struct subject_side *sides = w->visit->subject.sides;
    return !sides[NEW].term || carry & KEEP_TERMS ||
           (!w->is_data && (sides[NEW].runs.count > 1 || sides[BASE].runs.count > 1));
}

static void add_carried(struct writing *w, unsigned carry, const struct field *fields,
                        const struct field *dropped)
{
    const struct address *address = &w->visit->address;
    const char *last_name = "";
    size_t step = 0;
    for (size_t i = 0; i < address->fields.count; i++) {
        const struct field *field = &address->fields.items[i];
        bool is_step = filter_exists(field->name);
        step += is_step && strcmp(field->name, last_name) != 0;
        last_name = is_step ? field->name : last_name;
        if (!(carry & kind_of(field->name)) || field == dropped || field_is_separator(field) ||
            span_is_among(span_of(field->name), w->is_data ? "limit page" : "root page") ||
            is_run_field(w->visit->page, field->name) ||
            (strcmp(field->name, "benchmark") == 0 && !needs_benchmark(w, carry)))
            continue;
        if (is_step)
            add_filter(w, field, step);
        else if (!is_given(fields, field->name))
            add_field(w, field->name, field->value);
    }
}

static struct writing start(struct visit *visit, const char *route)
{
    struct span name = span_of(route), suffix;
    bool is_data = span_split(name, ".", &name, &suffix);
    struct writing w = {visit, page_named(visit_text(visit, "%.*s", SPAN_SHOWN(name))), is_data};
    buffer_format(&w.url, "%s%s", visit->root, *route || *visit->root ? route : "./");
    return w;
}

static const char *finish(struct writing *w, unsigned carry, const struct field *fields,
                          const struct field *dropped)
{
    add_runs(w, carry, fields);
    for (const struct field *field = fields; field && field->name; field++)
        if (!filter_exists(field->name))
            add_field(w, field->name, field->value);
    add_carried(w, carry, fields, dropped);
    for (const struct field *field = fields; field && field->name; field++)
        if (filter_exists(field->name) && span_of(field->value).size)
            add_filter(w, field, SIZE_MAX);
    const char *url = visit_text(w->visit, "%s", buffer_text(&w->url));
    w->visit->has_failed |= w->url.failed;
    buffer_free(&w->url);
    return url;
}

const char *link_to(struct visit *visit, const char *route, unsigned carry, const struct field *fields)
{
    struct writing w = start(visit, route);
    return finish(&w, carry, fields, NULL);
}

const char *link_to_side(struct visit *visit, const char *route, enum side side, unsigned carry,
                         const struct field *fields)
{
    const struct subject_side *runs = &visit->subject.sides[side];
    struct writing w = start(visit, route);
    add_field(&w, page_run_field(w.page, NEW), runs->term);
    add_field(&w, "benchmark", runs->runs.count > 1 ? runs->traits.benchmark : NULL);
    return finish(&w, carry, fields, NULL);
}

const char *link_without(struct visit *visit, const struct field *filter)
{
    struct writing w = start(visit, visit->page->route);
    return finish(&w, CARRY_ALL, NULL, filter);
}

const char *link_number(struct visit *visit, int64_t number)
{
    return number ? visit_text(visit, "%lld", (long long)number) : NULL;
}

const char *link_runs(struct visit *visit, const struct run_set *runs)
{
    for (enum side side = 0; side < SIDES; side++)
        if (runs->count && span_is(span_of(visit->subject.sides[side].runs.json), runs->json))
            return visit->subject.sides[side].term;
    return runs->count ? visit_text(visit, "%.*s", (int)strlen(runs->json) - 2, runs->json + 1) : NULL;
}
