/* The pages of a run's costs that are more than their commands' reports. */
#include "cli/web/links.h"

static bool is_cell(const struct link_place *place, const char *column)
{
    return place->kind == LINK_CELL && strcmp(place->column->name, column) == 0;
}

/* ---- The summary ---- */

/* Where the command line suggests commands, the page has links. */
static bool summarise(struct visit *visit, struct table *out, struct error *err)
{
    if (!visit->call.command->report(&visit->call, out, err))
        return false;
    for (struct table *section = out->next; visit->call.is_for_people && section; section = section->next) {
        if (!table_column(section, "command"))
            continue;
        table_column(section, "command")->flags = DATA_ONLY;
        for (size_t i = 0; i < table_row_count(section); i++) {
            struct value *row = table_row(section, i);
            if (span_is(value_as_span(table_cell(section, row, "field")), "function"))
                table_set(section, row, "shows",
                          value_text("the first of them, with its callers, callees and lines"));
        }
    }
    return true;
}

static const char *link_in_summary(struct visit *visit, const struct link_place *place)
{
    if (is_cell(place, "metric"))
        return link_to_side(visit, "top", NEW, 0, FIELDS({"metric", place_cell(place, "metric").text}));
    if (!is_cell(place, "shows"))
        return NULL;
    return link_to_side(visit, place_cell(place, "page").text, NEW, CARRY_METRIC,
                        FIELDS({place_cell(place, "field").text, place_cell(place, "value").text}));
}

/* ---- Functions by cost ---- */

/* The server sorts, so that the order holds for the rows that are left out, and for the next run. */
static const char *link_in_top(struct visit *visit, const struct link_place *place)
{
    if (!place->column)
        return NULL;
    struct span name = span_of(place->column->name);
    bool is_name = span_is(name, visit_field(visit, "by") ? visit_field(visit, "by") : "function") ||
                   span_is(name, "function");
    if (place->kind == LINK_HEADING && (is_name || span_is_among(name, "self total calls")))
        return link_to(visit, "top", CARRY_ALL, FIELDS({"sort", is_name ? "name" : name.data}));
    if (is_cell(place, "thread") && place_cell(place, "thread").type == VALUE_TEXT)
        return link_to(visit, "top", CARRY_ALL,
                       FIELDS({"by", NULL}, {"thread", place_cell(place, "thread").text}));
    if (!is_cell(place, "rank") || !place_cell(place, "rank").type)
        return NULL;
    struct value rank = place_cell(place, "rank");
    return link_to(
        visit, "top", CARRY_ALL,
        FIELDS({"by", NULL},
               {"label", rank.type == VALUE_TEXT ? visit_text(visit, "rank=%s", rank.text)
                                                 : visit_text(visit, "rank=%lld", (long long)rank.integer)}));
}

/* ---- The call tree ---- */

/* An inverted tree that was cut short numbers its nodes in its own way. */
static bool has_lasting_ids(const struct call *call)
{
    return !call_flag(call, "invert") || call_flag(call, "root") ||
           !(call_flag(call, "min-pct") || call_flag(call, "max-level"));
}

static const char *link_children(struct visit *visit, const struct link_place *place)
{
    if (place->kind != LINK_CHILDREN || !has_lasting_ids(&visit->call))
        return NULL;
    return link_to(
        visit, "tree", CARRY_ALL,
        FIELDS({"root", visit_text(visit, "%lld", (long long)value_as_integer(place_cell(place, "id")))},
               {"max-level", "1"}, {"limit", "0"}, {"min-pct", NULL}, {"hot", NULL}));
}

/* ---- A comparison ---- */

static bool show_comparison(struct visit *visit, struct error *err)
{
    const struct subject_side *sides = visit->subject.sides;
    struct table table = {0};
    if (!sides[BASE].term) {
        visit_add_absence(
            visit, "Compare two runs",
            "No earlier run of this benchmark goes with this one. As the base, give an id, a name, a "
            "commit, a date, BENCHMARK@latest, or several runs such as 1..5.");
        return true;
    }
    bool ok = visit_report(visit, &table, err);
    if (ok)
        visit_add_heading(visit, table.title, &table);
    if (ok && !sides[NEW].traits.is_results) {
        const struct field *base =
            FIELDS({"base", sides[BASE].term}, {"benchmark", visit_field(visit, "benchmark")});
        visit_add_links(visit,
                        FIELDS({"As a flame graph", link_to_side(visit, "flame", NEW, CARRY_MEASURE, base)},
                               {"As a call graph", link_to_side(visit, "graph", NEW, CARRY_MEASURE, base)}));
    }
    ok = ok && visit_add_rows(visit, &table, err);
    table_free(&table);
    return ok;
}

const struct page info_page = {
    "info", "info", PAGE_HAS_DATA | PAGE_OF_PROFILES, "", .report = summarise, .link = link_in_summary};
const struct page top_page = {"top", "top", PAGE_OF_A_SCOPE, "metric by", .link = link_in_top};
const struct page tree_page = {"tree", "tree", PAGE_OF_A_SCOPE, "metric invert hot", .link = link_children};
const struct page diff_page = {"diff", "diff", PAGE_OF_A_SCOPE | PAGE_OF_RESULTS, "metric by sort case",
                               .show = show_comparison};
