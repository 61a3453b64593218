/* The form that changes what a page shows. It is made from the address and the subject alone, so a page that
 * fails has it too. */
#include "cli/web/toolbar.h"

#include "cli/render/markup.h"

struct control {
    const char *name, *label;
    enum { METRICS, CHOICES, SWITCH, TEXT, DAY } kind;
    const char *choices; /* NULL for the option's own. For a text, an example. */
    const char *unset;   /* what no choice is called; NULL if that is the first */
};

static const struct control controls[] = {
    {"metric", "Metric", METRICS},
    {"by", "By", CHOICES},
    {"sort", "Sort by", CHOICES},
    {"status", "Status", CHOICES, NULL, "any"},
    {"max-nodes", "Functions", CHOICES, "50|20|100|200"},
    {"invert", "Inverted", SWITCH},
    {"hot", "Hot path", SWITCH},
    {"backtrace", "Lines", SWITCH},
    {"case", "Case", TEXT, "a name, or Parse*"},
    {"search", "Search", TEXT, "name, commit, tag, format"},
    {"kind", "Kind", CHOICES, "profiles|results", "any"},
    {"since", "From", DAY},
    {"until", "To", DAY},
};

static bool is_of_results(const struct visit *visit)
{
    return visit->subject.sides[NEW].traits.is_results;
}

/* Only what the page's runs can answer is offered. */
static bool is_offered(const struct visit *visit, const struct control *control)
{
    const struct page_subject *subject = &visit->subject;
    struct span name = span_of(control->name);
    if (!span_is_among(name, span_of(visit->page->controls).data))
        return false;
    if (control->kind == METRICS)
        return table_row_count(&subject->metrics) > 0;
    if (span_is(name, "case"))
        return is_of_results(visit) || !(visit->page->flags & PAGE_OF_PROFILES);
    return !(is_of_results(visit) || (span_is(name, "backtrace") && subject->sides[NEW].traits.is_graph));
}

static bool can_choose(const struct visit *visit, struct span choice)
{
    const struct subject_side *sides = visit->subject.sides;
    bool is_filtered = false;
    for (size_t i = 0; i < visit->address.fields.count; i++)
        is_filtered |= filter_exists(visit->address.fields.items[i].name);
    if (span_is_among(choice, "line thread rank") && is_filtered &&
        (sides[NEW].traits.is_graph || sides[BASE].traits.is_graph))
        return false;
    return span_is(choice, "thread") ? sides[NEW].traits.has_threads
                                     : !span_is(choice, "rank") || sides[NEW].traits.has_ranks;
}

struct choosing {
    struct buffer *out;
    struct span chosen;
    bool is_listed;
};

/* The usual choice has no value, so that it stays out of the address. */
static void add_choice(struct choosing *c, struct span text, bool is_usual)
{
    bool is_chosen = c->chosen.size ? span_equal(c->chosen, text) : is_usual;
    markup(c->out, "<option value=\"%.*s\"%s>%.*s</option>", is_usual ? 0 : (int)text.size, text.data,
           is_chosen && !c->is_listed ? " selected" : "", (int)text.size, text.data);
    c->is_listed |= is_chosen;
}

/* A history and a list of results are of one kind of run. */
static void add_metrics(struct choosing *c, const struct visit *visit)
{
    const struct table *metrics = &visit->subject.metrics;
    bool shows_all = is_of_results(visit) || visit->page->flags & PAGE_MAY_LACK_RUN;
    bool has_usual = !shows_all && table_cell(metrics, table_row(metrics, 0), "is_default").integer;
    if (!has_usual)
        add_choice(c, span_of(shows_all ? "all" : "as usual"), true);
    for (size_t i = 0; i < table_row_count(metrics); i++) {
        const struct value *row = table_row(metrics, i);
        bool of_results = table_cell(metrics, row, "of_results").integer;
        if (!(of_results ? visit_field(visit, "function") != NULL : shows_all || visit_field(visit, "case")))
            add_choice(c, value_as_span(table_cell(metrics, row, "metric")), has_usual && !i);
    }
    if (table_row_count(metrics) > 1 && page_takes(visit->page, "per-call"))
        add_choice(c, span_of("all"), false);
}

static void add_select(struct buffer *out, const struct visit *visit, const struct control *control)
{
    struct choosing c = {out, span_of(visit_field(visit, control->name))};
    const char *choices =
        control->choices || control->kind == METRICS
            ? control->choices
            : command_option_named(command_named(visit->page->command), span_of(control->name))->value;
    markup(out, "<label>%s <select name=\"%s\" data-sends>", control->label, control->name);
    if (control->kind == METRICS)
        add_metrics(&c, visit);
    if (control->unset)
        add_choice(&c, span_of(control->unset), true);
    for (struct span rest = span_of(choices), choice; span_next(&rest, '|', &choice);)
        if (can_choose(visit, choice))
            add_choice(&c, choice, !control->unset && choice.data == choices);
    if (!c.is_listed)
        add_choice(&c, c.chosen, false);
    markup(out, "</select></label>");
}

static void add_control(struct buffer *out, const struct visit *visit, const struct control *control)
{
    const char *value = visit_field(visit, control->name);
    if (control->kind == SWITCH)
        markup(out, "<label><input type=\"checkbox\" name=\"%s\" value=\"1\" data-sends%s> %s</label>",
               control->name, value && !field_is_off(value) ? " checked" : "",
               page_takes(visit->page, "base") ? "Invert exactly" : control->label);
    else if (control->kind == TEXT || control->kind == DAY)
        markup(out, "<label>%s <input type=\"%s\" name=\"%s\" value=\"%s\" placeholder=\"%s\"></label>",
               control->label, control->kind == DAY ? "date" : "text", control->name, value,
               control->choices);
    else
        add_select(out, visit, control);
}

/* The fields that the form has no control for. A node's id is dropped, since other choices change it. */
static void add_hidden_fields(struct buffer *out, const struct visit *visit, bool has_pickers)
{
    for (size_t i = 0; i < visit->address.fields.count; i++) {
        const struct field *field = &visit->address.fields.items[i];
        bool is_shown = span_is_among(span_of(field->name), has_pickers ? "root page benchmark run new base"
                                                                        : "root page benchmark");
        for (size_t j = 0; j < COUNT_OF(controls); j++)
            is_shown |= strcmp(controls[j].name, field->name) == 0 && is_offered(visit, &controls[j]);
        if (!is_shown && page_takes(visit->page, field->name))
            markup(out, "<input type=\"hidden\" name=\"%s\" value=\"%s\">", field->name, field->value);
    }
    if (visit->subject.benchmark)
        markup(out, "<input type=\"hidden\" name=\"benchmark\" value=\"%s\">", visit->subject.benchmark);
}

void visit_add_toolbar(struct buffer *out, struct visit *visit)
{
    const struct page *page = visit->page;
    bool has_pickers =
        page_run_field(page, NEW) && (visit_field(visit, "run") || !(page->flags & PAGE_MAY_LACK_RUN));
    bool has_filters = page->flags & PAGE_HAS_FILTERS && !is_of_results(visit),
         has_fields = has_pickers || has_filters;
    if (!page->controls) {
        toolbar_add_filter_chips(out, visit);
        return;
    }
    markup(out, "<form class=\"toolbar\" action=\"%s\" autocomplete=\"off\">",
           link_to(visit, page->route, 0, NULL));
    add_hidden_fields(out, visit, has_pickers);
    if (has_pickers)
        toolbar_add_pickers(out, visit);
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        if (is_offered(visit, &controls[i])) {
            add_control(out, visit, &controls[i]);
            has_fields |= controls[i].kind >= TEXT;
        }
    }
    if (has_filters)
        toolbar_add_filter_fields(out);
    markup(out, has_fields ? "<button>Apply</button>" : "<noscript><button>Apply</button></noscript>");
    if (page->flags & PAGE_HAS_DATA && visit->status == HTTP_OK && !visit->has_no_report)
        markup(out, "<span class=\"downloads\"><a href=\"%s\">CSV</a><a href=\"%s\">JSON</a></span>",
               link_to(visit, visit_text(visit, "%s.csv", page->route), CARRY_ALL, NULL),
               link_to(visit, visit_text(visit, "%s.json", page->route), CARRY_ALL, NULL));
    toolbar_add_filter_chips(out, visit);
    markup(out, "</form>\n");
}
