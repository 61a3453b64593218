/* What stands at the top of every page: where one is, and the other views of it. */
#include "cli/web/links.h"

#include "cli/render/markup.h"

struct tab {
    const char *title, *route;
};

static void add_tab(struct buffer *out, const struct visit *visit, struct tab tab, const char *url)
{
    markup(out,
           visit->page && strcmp(visit->page->route, tab.route) == 0 ? "<a aria-current=\"page\"" : "<a");
    markup(out, " href=\"%s\">%s</a>", url, tab.title);
}

static void add_run_tabs(struct buffer *out, struct visit *visit)
{
    static const struct tab of_profiles[] = {
        {"Functions", "top"}, {"Call tree", "tree"}, {"Flame graph", "flame"}, {"Call graph", "graph"},
        {"Stacks", "stacks"}, {"Cycles", "cycles"},  {"Summary", "info"},      {0}};
    static const struct tab of_results[] = {{"Results", "results"}, {0}};
    const struct subject_side *new = &visit->subject.sides[NEW], *base = &visit->subject.sides[BASE];
    const char *metric = visit_field(visit, "metric");
    unsigned carry =
        metric && (strcmp(metric, "all") == 0 || strchr(metric, ',')) ? CARRY_FILTERS : CARRY_MEASURE;
    const char *benchmark = base->runs.count > 1 && new->runs.count == 1 ? base->traits.benchmark : NULL;
    for (const struct tab *tab = new->traits.is_results ? of_results : of_profiles; tab->title; tab++)
        add_tab(out, visit, *tab,
                link_to_side(
                    visit, tab->route, NEW, carry,
                    FIELDS({"base", base->term},
                           {"benchmark", page_run_field(page_named(tab->route), BASE) ? benchmark : NULL})));
    add_tab(out, visit, (struct tab){"Compare", "diff"},
            link_to_side(visit, "diff", NEW, carry, FIELDS({"base", base->term}, {"benchmark", benchmark})));
    if (new->traits.partner &&new->runs.count == 1)
        markup(out, "<a href=\"%s\">%s</a>",
               link_to(visit, new->traits.is_results ? "top" : "results", 0,
                       FIELDS({"run", link_number(visit, new->traits.partner)})),
               new->traits.is_results ? "Profile" : "Results");
}

static bool has_results(const struct page_subject *subject)
{
    const struct table *all = &subject->benchmarks;
    const struct value *own = subject_benchmark_row(subject);
    for (size_t i = 0; i < table_row_count(all); i++)
        if ((!own || own == table_row(all, i)) && table_cell(all, table_row(all, i), "has_results").integer)
            return true;
    return false;
}

/* Of a benchmark, or of all. */
static void add_series_tabs(struct buffer *out, struct visit *visit)
{
    const char *benchmark = visit->subject.benchmark;
    const struct tab tabs[] = {{benchmark ? "Overview" : "Inbox", benchmark ? "benchmark" : ""},
                               {"Findings", "findings"},
                               {"Check", "check"},
                               {"Changes", "changes"},
                               {"Runs", "runs"},
                               {"Results", has_results(&visit->subject) ? "results" : NULL},
                               {"Compare", table_row_count(&visit->subject.benchmarks) ? "diff" : NULL}};
    for (size_t i = 0; i < COUNT_OF(tabs); i++)
        if (tabs[i].route)
            add_tab(out, visit, tabs[i],
                    link_to(visit, tabs[i].route, CARRY_RULES, FIELDS({"benchmark", benchmark})));
}

/* The same view of another benchmark, if it has one. */
static const char *route_for(const struct visit *visit, const struct table *all, const struct value *row)
{
    const struct page *page = visit->page;
    bool has_view = page->flags & (PAGE_OF_PROFILES | PAGE_OF_RESULTS)
                        ? (page->flags & PAGE_OF_PROFILES && table_cell(all, row, "has_profiles").integer) ||
                              (page->flags & PAGE_OF_RESULTS && table_cell(all, row, "has_results").integer)
                        : *page->route && page_takes(page, "benchmark") && !page_takes(page, "id");
    return has_view && !page_takes(page, "function") ? page->route : "benchmark";
}

static void add_benchmark_menu(struct buffer *out, struct visit *visit)
{
    const struct table *all = &visit->subject.benchmarks;
    const struct value *own = subject_benchmark_row(&visit->subject);
    if (own)
        markup(out, "<span>/</span><a class=\"place\" href=\"%s\">%s</a>",
               link_to(visit, "benchmark", 0, FIELDS({"benchmark", visit->subject.benchmark})),
               visit->subject.benchmark);
    if (table_row_count(all) < (own ? 2 : 1))
        return;
    markup(out, own ? "<details class=\"menu\"><summary aria-label=\"Other benchmarks\"></summary><ul>"
                    : "<span>/</span><details class=\"menu\"><summary>Benchmarks</summary><ul>");
    for (size_t i = 0; i < table_row_count(all); i++) {
        const struct value *row = table_row(all, i);
        const char *name = table_cell(all, row, "benchmark").text;
        markup(out, row == own ? "<li><a aria-current=\"true\"" : "<li><a");
        markup(out, " href=\"%s\">%s</a></li>",
               link_to(visit, route_for(visit, all, row), 0, FIELDS({"benchmark", name})), name);
    }
    markup(out, "</ul></details>");
}

void visit_add_masthead(struct buffer *out, struct visit *visit)
{
    const struct subject_side *new = &visit->subject.sides[NEW];
    markup(out,
           "<header class=\"masthead\"><a class=\"skip\" href=\"#content\">Skip to the content</a>"
           "<nav class=\"trail\" aria-label=\"Place\"><a class=\"brand\" href=\"%s\">profdb</a>",
           link_to(visit, "", 0, NULL));
    add_benchmark_menu(out, visit);
    if (new->term)
        markup(out, "<span>/</span><b class=\"place\">%s</b>",
               new->runs.count == 1 ? new->traits.name : new->runs.label);
    markup(out, "<a class=\"aside apart\" href=\"%s\">All runs</a>", link_to(visit, "runs", 0, NULL));
    if (!visit->server->hides_sql)
        markup(out, "<a class=\"aside\" href=\"%s\">SQL</a>", link_to(visit, "sql", 0, NULL));
    markup(out, "</nav><nav class=\"tabs\" aria-label=\"Views\">");
    (new->term ? add_run_tabs : add_series_tabs)(out, visit);
    markup(out, "</nav></header>\n");
}
