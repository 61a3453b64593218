/* The pages of one function or case: in a run, and over time. */
#include "cli/web/links.h"

#include "cli/measure.h"
#include "cli/pictures/chart.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/series/words.h"

static bool has_cost(const struct table *history, const char *column)
{
    for (size_t i = 0; i < table_row_count(history); i++)
        if (value_as_real(table_cell(history, table_row(history, i), column)) != 0)
            return true;
    return false;
}

static void add_charts(struct visit *visit, const struct table *history)
{
    const struct field charts[] = {{"self", table_fact(history, "case").type ? "Result" : "Self cost"},
                                   {"share", "Self, as a share of the run"},
                                   {"total", "Total cost"}};
    markup(&visit->content, "<div class=\"cards\">");
    for (size_t i = 0; i < COUNT_OF(charts); i++)
        if (has_cost(history, charts[i].name))
            chart_add_cards(&visit->content, &(struct chart){history, charts[i].name, &visit->linker},
                            charts[i].value);
    markup(&visit->content, "</div>\n");
}

/* Between runs, only a file's base name is the same. */
static const char *name_over_time(struct visit *visit)
{
    const char *text = visit_field(visit, "function");
    struct span name, file;
    return span_split_last(span_of(text), "@", &name, &file) && span_contains(file, "/")
               ? visit_text(visit, "%.*s@%s", (int)name.size, name.data, span_base_name(file).data)
               : text;
}

/* With filters it would take a walk of every run, so there is then only the link. The page is whole without
 * it, so a failure is a note. */
static void add_history(struct visit *visit)
{
    const struct subject_side *runs = &visit->subject.sides[NEW];
    struct series_request request;
    struct table history = {0};
    struct error failure;
    if (!(runs->earlier || runs->later) || !call_series_request(&visit->call, &request, &failure) ||
        request.filters.count)
        return;
    request.benchmark = visit->subject.benchmark;
    if (report_history(&visit->call.query, &request, name_over_time(visit), false, ALL_ROWS, &history,
                       &failure)) {
        markup(&visit->content, "<h2>History</h2>\n");
        add_charts(visit, &history);
    } else if (!table_fact(&history, "has_no_cost").type) {
        markup(&visit->content, "<p class=\"note\">Its history cannot be drawn: %s.</p>\n", failure.message);
    }
    table_free(&history);
}

static const char *link_view(struct visit *visit, const char *route, const char *field)
{
    return strcmp(route, visit->page->route) == 0
               ? NULL
               : link_to_side(visit, route, NEW, CARRY_MEASURE,
                              FIELDS({field, visit_field(visit, "function")}));
}

static void add_views(struct visit *visit)
{
    const char *history =
        link_to(visit, "history", CARRY_MEASURE,
                FIELDS({"benchmark", visit->subject.benchmark}, {"function", name_over_time(visit)}));
    if (visit->has_no_report)
        visit_add_links(visit, FIELDS({"History", history}));
    else
        visit_add_links(visit,
                        FIELDS({"Function", link_view(visit, "function", "function")},
                               {"Callers", link_view(visit, "callers", "function")},
                               {"Callees", link_view(visit, "callees", "function")}, {"History", history},
                               {"Its call tree", link_view(visit, "tree", "focus")},
                               {"Its flame graph", link_view(visit, "flame", "focus")},
                               {"Stacks with it", link_view(visit, "stacks", "select")},
                               {"Omit it", link_view(visit, "top", "omit")},
                               {"Hide it", link_view(visit, "top", "hide")}));
}

static bool add_namesakes(struct visit *visit, const struct table *report, struct error *err)
{
    struct scope scope;
    struct function_set functions;
    struct table table = {.unit = report->unit, .total = report->total};
    markup(&visit->content, "<h2>Each of that name</h2>\n");
    bool ok = call_open_scope(&visit->call, DETAIL_ALL, &scope, err) &&
              scope_find_function(&scope, visit_field(visit, "function"), &functions, err) &&
              report_namesakes(scope.q, functions.json, &table, err) && visit_add_rows(visit, &table, err);
    table_free(&table);
    return ok;
}

/* After the report has failed: a function that other runs or metrics have is no mistake. */
static bool add_no_cost(struct visit *visit)
{
    const char *name = visit_field(visit, "function");
    struct scope scope;
    struct function_set functions = {0};
    struct table words = {0};
    struct error ignored;
    bool is_known;
    if (!name_is_known(&visit->call.query, name, false, &is_known, &ignored) || !is_known ||
        !call_open_scope(&visit->call, DETAIL_ALL, &scope, &ignored) ||
        scope_find_function(&scope, name, &functions, &ignored) || !functions.json)
        return false;
    visit_add_absence(
        visit, visit_text(visit, "%s has no cost in %s", name_in_words(&words, name), scope.runs.label),
        visit_text(visit, "None of its %s was spent there%s%s. Another run or metric may have some.",
                   scope.metric, scope.is_filtered ? " after " : "",
                   scope.is_filtered ? scope.filter_text : ""));
    visit->has_failed |= words.failed;
    table_free(&words);
    return true;
}

static bool show_function(struct visit *visit, struct error *err)
{
    struct table table = {0};
    bool has_report = visit_report(visit, &table, err), ok = has_report || add_no_cost(visit);
    if (has_report)
        visit_add_heading(visit, table.title, &table);
    if (ok)
        add_views(visit);
    ok = ok && (!has_report ||
                (visit_add_rows(visit, &table, err) &&
                 (table_fact(&table, "namesakes").integer < 2 || add_namesakes(visit, &table, err))));
    table_free(&table);
    if (ok && strcmp(visit->page->route, "function") == 0)
        add_history(visit);
    return ok;
}

/* The charts have every run, so that no step is too old for them. The rows are the latest. */
static bool add_whole_history(struct visit *visit, struct table *history, int64_t limit, struct error *err)
{
    size_t count = table_row_count(history), older = (uint64_t)limit < count ? count - (size_t)limit : 0;
    history->headers.count -= history->chart_lines;
    visit_add_heading(visit, history->title, history);
    add_charts(visit, history);
    visit_turn_rows(history);
    history->cells.count -= older * history->columns.count;
    history->omitted = (int64_t)older;
    return visit_add_rows(visit, history, err);
}

static bool show_history(struct visit *visit, struct error *err)
{
    const char *function = visit_field(visit, "function"),
               *name = function ? function : visit_field(visit, "case");
    struct series_request request;
    struct table history = {0};
    struct error ignored;
    int64_t limit;
    bool is_known;
    if (!name || (function && visit_field(visit, "case")))
        return fail(err, "add function=NAME or case=NAME to the URL",
                    "a history is of one function or one case");
    bool ok = call_limit(&visit->call, &limit, err) && call_series_request(&visit->call, &request, err) &&
              report_history(&visit->call.query, &request, name, !function, ALL_ROWS, &history, err) &&
              add_whole_history(visit, &history, limit, err);
    if (!ok && table_fact(&history, "has_no_cost").type &&
        (ok = name_is_known(&visit->call.query, name, !function, &is_known, &ignored) && is_known))
        visit_add_absence(visit,
                          visit_text(visit, "%s has no cost in these runs", name_in_words(&history, name)),
                          "Another metric or benchmark may have some.");
    table_free(&history);
    return ok;
}

const struct page function_page = {"function", "function", PAGE_OF_A_SCOPE, "metric", .show = show_function};
const struct page callers_page = {"callers", "callers", PAGE_OF_A_SCOPE, "metric by", .show = show_function};
const struct page callees_page = {"callees", "callees", PAGE_OF_A_SCOPE, "metric by", .show = show_function};
const struct page history_page = {"history", "history", PAGE_HAS_DATA, "metric", .show = show_history};
