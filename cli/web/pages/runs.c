/* The list of runs, which can be searched. */
#include "cli/web/links.h"

#include "query/reports/reports.h"

static bool search(struct visit *visit, struct table *out, struct error *err)
{
    struct query *q = &visit->call.query;
    struct run_set among, found;
    const char *run = visit_field(visit, "run");
    struct run_search s = {visit_field(visit, "search"),    visit_field(visit, "since"),
                           visit_field(visit, "until"),     visit_field(visit, "kind"),
                           visit_field(visit, "benchmark"), run ? &among : NULL};
    int64_t limit;
    if (!(s.words || s.since || s.until || s.kind))
        return visit->call.command->report(&visit->call, out, err);
    if (s.kind && !span_is_among(span_of(s.kind), "profiles results"))
        return fail(err, "write profiles or results", "there is no kind of run '%s'", s.kind);
    if (!call_limit(&visit->call, &limit, err) || !runs_check_benchmark(q, s.benchmark, err) ||
        (run && !runs_select(q, run, s.benchmark, SELECT_TO_LIST, &among, err)) ||
        !runs_search(q, &s, &found, err) || !report_runs(q, &found, s.benchmark, limit, out, err))
        return false;
    out->notes.count = 0;
    if (!found.count)
        table_add_note(out, "No run fits.");
    return true;
}

static bool show_runs(struct visit *visit, struct error *err)
{
    struct table table = {0};
    bool ok = visit_report(visit, &table, err);
    if (ok) {
        visit_turn_rows(&table);
        visit_add_heading(
            visit,
            visit_text(visit, "%s, newest first",
                       figure_plural((int64_t)table_row_count(&table) + table.omitted, "run").text),
            &table);
    }
    ok = ok && visit_add_rows(visit, &table, err);
    table_free(&table);
    return ok;
}

static const char *link_run(struct visit *visit, const struct link_place *place)
{
    if (place->kind != LINK_CELL || !span_is_among(span_of(place->column->name), "id name"))
        return NULL;
    return link_to(visit, "top", 0, FIELDS({"run", link_number(visit, place_cell(place, "id").integer)}));
}

const struct page runs_page = {
    "runs",    "runs", PAGE_HAS_DATA, "search kind since until", "search kind since until",
    show_runs, search, link_run};
