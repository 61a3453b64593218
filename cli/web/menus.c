/* What stands around a served report: the trail, the tabs, and the form that changes what it shows. */
#include "cli/web/visit.h"

#include "cli/render/markup.h"

struct tab {
    const char *title, *route, *by;
};

static const struct tab run_tabs[] = {
    {"Functions", "top"},         {"Call tree", "tree"}, {"Flame graph", "flame"}, {"Stacks", "stacks"},
    {"Modules", "top", "module"}, {"Cycles", "cycles"},  {"Summary", "info"},      {0},
};
static const struct tab benchmark_tabs[] = {
    {"Overview", "benchmark"}, {"Runs", "runs"}, {"Changes", "changes"}, {0}};

/* Adds a link, and frees its URL. `attributes` is markup. */
static void add_anchor(struct buffer *out, struct buffer *url, const char *attributes, const char *text)
{
    buffer_format(out, "<a%s", attributes);
    markup(out, " href=\"%s\">%s</a>", buffer_text(url), text);
    out->failed |= url->failed;
    buffer_free(url);
}

static void add_tab(struct buffer *out, const struct visit *visit, const struct tab *tab, bool is_of_run)
{
    const struct subject *subject = &visit->subject;
    bool shows_modules = address_is(&visit->address, "top") &&
                         span_is(span_of(address_field(&visit->address, "by")), "module");
    struct buffer url = {0};
    buffer_format(&url, "/%s", tab->route);
    url_add_field(&url, "run", span_of(is_of_run ? subject->run : NULL));
    if (!is_of_run || !span_is_digits(span_of(subject->run)))
        url_add_field(&url, "benchmark", span_of(subject->benchmark));
    url_add_field(&url, "by", span_of(tab->by));
    if (!span_is_among(span_of(tab->route), "info runs"))
        url_add_measure(&url, &visit->address);
    add_anchor(out, &url,
               address_is(&visit->address, tab->route) && shows_modules == (tab->by != NULL)
                   ? " aria-current=\"page\""
                   : "",
               tab->title);
}

static void add_tabs(struct buffer *out, const struct visit *visit)
{
    const struct subject *subject = &visit->subject;
    markup(out, "<nav class=\"tabs\">");
    for (const struct tab *tab = subject->run_name ? run_tabs : benchmark_tabs; tab->title; tab++)
        add_tab(out, visit, tab, subject->run_name != NULL);
    if (subject->run_name) {
        struct buffer url = {0};
        buffer_add_text(&url, "/diff");
        if (subject->previous)
            url_add_number(&url, "base", subject->previous);
        url_add_field(&url, "new", span_of(subject->run));
        url_add_measure(&url, &visit->address);
        add_anchor(out, &url, address_is(&visit->address, "diff") ? " aria-current=\"page\"" : "", "Diff");
    }
    markup(out, "</nav>");
}

static void add_neighbour(struct buffer *out, const struct visit *visit, int64_t run, const char *text)
{
    struct buffer url = {0};
    if (!run)
        return;
    buffer_format(&url, "/%s", visit->address.route);
    url_add_number(&url, address_is(&visit->address, "diff") ? "new" : "run", run);
    url_add_fields(&url, &visit->address, "run new root");
    add_anchor(out, &url, " class=\"aside\"", text);
}

void visit_add_masthead(struct buffer *out, const struct visit *visit)
{
    const struct subject *subject = &visit->subject;
    markup(out, "<header class=\"masthead\"><nav class=\"trail\"><a class=\"brand\" href=\"/\">profdb</a>");
    if (subject->benchmark) {
        struct buffer url = {0};
        buffer_add_text(&url, "/benchmark");
        url_add_field(&url, "benchmark", span_of(subject->benchmark));
        markup(out, "<span>/</span>");
        add_anchor(out, &url, "", subject->benchmark);
    }
    if (subject->run_name) {
        markup(out, "<span>/</span><b>%s</b>", subject->run_name);
        add_neighbour(out, visit, subject->previous, "\xe2\x80\xb9 earlier");
        add_neighbour(out, visit, subject->next, "later \xe2\x80\xba");
    }
    markup(out,
           "<a class=\"aside apart\" href=\"/runs\">All runs</a><a class=\"aside\" href=\"/diff\">Compare</a>"
           "<a class=\"aside\" href=\"/sql\">SQL</a></nav>");
    if (subject->benchmark)
        add_tabs(out, visit);
    markup(out, "</header>\n");
}

/* ---- The form ---- */

static const struct option *option_of(const struct visit *visit, const char *name)
{
    return visit->call.command ? command_option_named(visit->call.command, span_of(name)) : NULL;
}

static void add_choice(struct buffer *out, struct span choice, bool is_chosen)
{
    markup(out, "<option value=\"%.*s\"%s>%.*s</option>", (int)choice.size, choice.data,
           is_chosen ? " selected" : "", (int)choice.size, choice.data);
}

static bool add_metrics(struct visit *visit, struct error *err)
{
    struct query *q = &visit->call.query;
    struct metric_list metrics;
    struct run_set runs = {&visit->subject.id, 1};
    struct span chosen = span_of(address_field(&visit->address, "metric"));
    if (!visit->subject.id && !runs_select(q, "latest", visit->subject.benchmark, SELECT_TO_LIST, &runs, err))
        return false;
    if (!scope_metrics(q, &runs, "all", &metrics, err))
        return false;
    bool is_listed = !chosen.size;
    markup(&visit->content, "<label>Metric <select name=\"metric\">");
    for (size_t i = 0; i < metrics.count; i++) {
        add_choice(&visit->content, span_of(metrics.names[i]), span_is(chosen, metrics.names[i]));
        is_listed |= span_is(chosen, metrics.names[i]);
    }
    if (!is_listed)
        add_choice(&visit->content, chosen, true);
    markup(&visit->content, "</select></label>");
    return true;
}

static void add_choices(struct visit *visit, const char *name, const char *label)
{
    const struct option *option = option_of(visit, name);
    if (!option)
        return;
    markup(&visit->content, "<label>%s <select name=\"%s\">", label, name);
    for (struct span rest = span_of(option->value), choice; span_next(&rest, '|', &choice);)
        add_choice(&visit->content, choice,
                   span_equal(choice, span_of(address_field(&visit->address, name))));
    markup(&visit->content, "</select></label>");
}

static void add_input(struct visit *visit, const char *name, const char *label, const char *example,
                      bool keeps_value)
{
    markup(&visit->content,
           "<label>%s <input name=\"%s\" placeholder=\"%s\" value=\"%s\" size=\"14\"></label>", label, name,
           example, keeps_value ? span_of(address_field(&visit->address, name)).data : "");
}

static void add_switch(struct visit *visit, const char *name, const char *label)
{
    if (option_of(visit, name))
        markup(&visit->content, "<label><input type=\"checkbox\" name=\"%s\" value=\"1\"%s> %s</label>", name,
               call_flag(&visit->call, name) ? " checked" : "", label);
}

/* A filter, with the link that takes it away. */
static void add_chip(struct visit *visit, const struct field *filter)
{
    const struct address *address = &visit->address;
    struct buffer url = {0};
    buffer_format(&url, "/%s", address->route);
    for (const struct field *field = address->fields.items;
         field < address->fields.items + address->fields.count; field++)
        if (field != filter)
            url_add_field(&url, field->name, span_of(field->value));
    markup(&visit->content, "<span class=\"chip\">%s %s ", filter->name, filter->value);
    add_anchor(&visit->content, &url, " aria-label=\"Remove this filter\"", "\xc3\x97");
    markup(&visit->content, "</span>");
}

void visit_add_downloads(struct visit *visit)
{
    static const char *const formats[][2] = {{"csv", "CSV"}, {"json", "JSON"}};
    markup(&visit->content, "<span class=\"downloads\">");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct buffer url = {0};
        buffer_format(&url, "/%s.%s", visit->address.route, formats[i][0]);
        url_add_fields(&url, &visit->address, "limit");
        add_anchor(&visit->content, &url, "", formats[i][1]);
    }
    markup(&visit->content, "</span>");
}

static void add_flame_link(struct visit *visit)
{
    struct buffer url = {0};
    buffer_add_text(&url, "/flame");
    url_add_field(&url, "run", span_of(address_field(&visit->address, "new")));
    url_add_field(&url, "base", span_of(address_field(&visit->address, "base")));
    url_add_field(&url, "benchmark", span_of(address_field(&visit->address, "benchmark")));
    url_add_measure(&url, &visit->address);
    add_anchor(&visit->content, &url, "", "As a flame graph");
}

/* The fields that the form has no control for. A node's id is dropped, since a filter changes it. */
static void add_hidden_fields(struct visit *visit, bool has_metrics)
{
    for (size_t i = 0; i < visit->address.fields.count; i++) {
        const struct field *field = &visit->address.fields.items[i];
        if (!span_is_among(span_of(field->name), "base new by invert hot root") &&
            !(has_metrics && strcmp(field->name, "metric") == 0))
            markup(&visit->content, "<input type=\"hidden\" name=\"%s\" value=\"%s\">", field->name,
                   field->value);
    }
}

bool visit_add_controls(struct visit *visit, struct error *err)
{
    const struct address *address = &visit->address;
    struct buffer *out = &visit->content;
    bool has_metrics = option_of(visit, "metric") && visit->subject.benchmark;
    bool has_focus = option_of(visit, "focus") && visit->subject.run_name;
    markup(out, "<form class=\"controls\" action=\"/%s\">", address->route);
    add_hidden_fields(visit, has_metrics);
    if (address_is(&visit->address, "diff flame"))
        add_input(visit, "base", "Base", "a run's id or name", true);
    if (address_is(&visit->address, "diff"))
        add_input(visit, "new", "New", "such as latest", true);
    if (has_metrics && !add_metrics(visit, err))
        return false;
    add_choices(visit, "by", "By");
    add_switch(visit, "invert", address_is(&visit->address, "flame") ? "Invert exactly" : "Inverted");
    add_switch(visit, "hot", "Hot path");
    if (has_focus)
        add_input(visit, "focus", "Focus", "a function", false);
    if (has_focus || address_is(&visit->address, "diff"))
        markup(out, "<button>Apply</button>");
    for (size_t i = 0; i < address->fields.count; i++)
        if (field_is_filter(address->fields.items[i].name))
            add_chip(visit, &address->fields.items[i]);
    if (address_is(&visit->address, "diff") && visit->call.command)
        add_flame_link(visit);
    if (visit->call.command && visit->call.command->report)
        visit_add_downloads(visit);
    markup(out, "</form>\n");
    return true;
}
