/* Where the cells of a served report lead. The same cell leads to the same page wherever it stands. */
#include "cli/web/links.h"

#include "cli/render/markup.h"

struct value place_cell(const struct link_place *place, const char *name)
{
    return place->row && table_column(place->section, name) ? table_cell(place->section, place->row, name)
                                                            : value_null();
}

static const char *text_in(const struct link_place *place, const char *name)
{
    struct value cell = place_cell(place, name);
    return cell.type == VALUE_TEXT && cell.size ? cell.text : NULL;
}

static const char *benchmark_of(const struct visit *visit, const struct link_place *place)
{
    return text_in(place, "benchmark") ? text_in(place, "benchmark") : visit->subject.benchmark;
}

/* A row that names its metric is one of several on the page. */
static struct field metric_of(const struct link_place *place)
{
    return (struct field){text_in(place, "metric") ? "metric" : NULL, text_in(place, "metric")};
}

static const char *name_at(struct visit *visit, const char *name, const char *place)
{
    return place ? visit_text(visit, "%s@%s", name, place) : name;
}

const char *link_function_name(struct visit *visit, int64_t id, const char *runs, bool as_compared,
                               const char *name)
{
    struct error ignored;
    const char *own = NULL;
    /* Once the time is up, a page is better with links by name than not at all. */
    if (id && !function_name(&visit->namer, id, runs, as_compared, &own, &ignored))
        visit->has_failed |= !visit->lease.end;
    return own ? own : name;
}

static const char *link_case(struct visit *visit, const struct link_place *place)
{
    const char *package = text_in(place, table_column(place->section, "package") ? "package" : "file");
    return link_to(visit, "history", CARRY_METRIC | CARRY_RULES,
                   FIELDS({"benchmark", benchmark_of(visit, place)},
                          {"case", name_at(visit, text_in(place, "case"), package)}, metric_of(place)));
}

/* A function is shown in the page's runs, or else over time. Between runs only its file's base name is the
 * same. */
static const char *link_function(struct visit *visit, const struct link_place *place, const char *name,
                                 bool is_rows)
{
    const struct subject_side *sides = visit->subject.sides;
    const char *file =
        is_rows && text_in(place, "file") ? span_base_name(span_of(text_in(place, "file"))).data : NULL;
    int64_t id = is_rows ? value_as_integer(place_cell(place, "function_id")) : 0;
    enum side side = sides[BASE].term && table_column(place->section, "new") && !place_cell(place, "new").type
                         ? BASE
                         : NEW;
    const char *run = table_fact(place->section, "of_run").text;
    if (run)
        return link_to(
            visit, "function", CARRY_MEASURE,
            FIELDS({"run", run},
                   {"function", link_function_name(visit, id, visit_text(visit, "[%s]", run), false, name)},
                   {"metric", table_fact(place->section, "metric").text}));
    if (!sides[NEW].term)
        return link_to(visit, "history", CARRY_JUDGING,
                       FIELDS({"benchmark", benchmark_of(visit, place)},
                              {"function", name_at(visit, name, file)}, metric_of(place)));
    return link_to_side(visit, "function", side, CARRY_MEASURE,
                        FIELDS({"function", id ? link_function_name(visit, id, sides[side].runs.json,
                                                                    sides[BASE].term != NULL, name)
                                               : name_at(visit, name, file)}));
}

/* In a history, a run leads to what that is of. */
static const char *link_run(struct visit *visit, const struct link_place *place, int64_t id)
{
    const char *function = table_fact(place->section, "function").text,
               *case_name = table_fact(place->section, "case").text;
    bool is_results =
        case_name || text_in(place, "outcome") || value_as_integer(place_cell(place, "of_cases"));
    return link_to(visit,
                   is_results ? "results"
                   : function ? "function"
                              : "top",
                   CARRY_MEASURE,
                   FIELDS({"run", link_number(visit, id)}, {"function", function}, {"case", case_name},
                          metric_of(place)));
}

static const char *link_cell(struct visit *visit, const struct link_place *place)
{
    const struct column *column = place->column;
    struct span name = span_of(column->name);
    struct value value = place->row[column - place->section->columns.items];
    bool is_of_case = span_is(name, "case") || (column->type == COLUMN_FUNCTION && !value.type);
    if (is_of_case && text_in(place, "case"))
        return link_case(visit, place);
    if (!value.type)
        return NULL;
    if (span_is(name, "benchmark"))
        return link_to(visit, "benchmark",
                       CARRY_RULES | (page_takes(visit->page, "window") ? CARRY_MEASURE : 0),
                       FIELDS({"benchmark", value.text}));
    if (span_is(name, "finding"))
        return link_to(visit, "finding", CARRY_JUDGING,
                       FIELDS({"id", value.text}, {"benchmark", benchmark_of(visit, place)}));
    if (column->type == COLUMN_FUNCTION || span_is(name, "function"))
        return link_function(visit, place, value.text, true);
    if (span_is(name, "via") && table_column(place->section, "function"))
        return link_function(visit, place, value.text, false);
    if (column->type == COLUMN_RUN || span_is_among(name, "run since until good_run"))
        return link_run(visit, place, value_as_integer(value));
    if (span_is(name, "name") && place_cell(place, "run").type)
        return link_run(visit, place, value_as_integer(place_cell(place, "run")));
    if (span_is(name, "cycle") && !table_column(place->section, "members") && visit->subject.sides[NEW].term)
        return link_to_side(visit, "cycles", NEW, CARRY_MEASURE, NULL);
    return NULL;
}

/* A report may hold back some rows until it has no limit. */
static const char *link_more_rows(struct visit *visit, const struct table *section)
{
    int64_t rows = (int64_t)table_row_count(section), limit = ROWS_ON_A_PAGE;
    span_integer(span_of(visit_field(visit, "limit")), &limit);
    bool wants_all = limit > INT32_MAX || rows < limit || rows + section->omitted <= 5 * limit;
    if (table_fact(section, "of_run").type)
        return link_to(visit, table_column(section, "case") ? "results" : "top", CARRY_MEASURE,
                       FIELDS({"run", table_fact(section, "of_run").text},
                              {"metric", table_fact(section, "metric").text}));
    if (!page_takes(visit->page, "limit"))
        return NULL;
    return link_to(visit, visit->page->route, CARRY_ALL,
                   FIELDS({"root", visit_field(visit, "root")},
                          {"limit", wants_all ? "0" : link_number(visit, 5 * limit)}));
}

const char *link_of_place(const struct link_place *place, void *context)
{
    struct visit *visit = context;
    const char *own = visit->page->link ? visit->page->link(visit, place) : NULL;
    if (own)
        return own;
    if (place->kind == LINK_CELL)
        return link_cell(visit, place);
    if (place->kind == LINK_FRAME &&
        !visit_field(visit, "separator")) /* Another may stand within a name too. */
        return link_function(visit, place,
                             visit_text(visit, "%.*s", (int)place->frame.size, place->frame.data), false);
    return place->kind == LINK_MORE_ROWS ? link_more_rows(visit, place->section) : NULL;
}

/* The script adds the function's name. A pattern could not tell it from others. */
void link_frames(struct visit *visit, const struct flame *flame, const struct picture_spec *spec,
                 struct flame_links *out)
{
    const char **names = arena_array(&visit->address.arena, flame->functions.count, sizeof *names);
    const char *run = link_runs(visit, &spec->shown.runs), *base = link_runs(visit, &spec->base);
    const char *benchmark = span_is_digits(span_of(run)) && (!base || span_is_digits(span_of(base)))
                                ? NULL
                                : visit->subject.benchmark;
    visit->has_failed |= !names;
    for (size_t i = 1; names && i < flame->functions.count; i++) {
        const struct flame_function *function = &flame->functions.items[i];
        names[i] =
            link_function_name(visit, function->id, spec->shown.runs.json, base != NULL, function->key);
    }
    const char *focus = link_to(visit, "flame", CARRY_MEASURE,
                                FIELDS({"run", run}, {"base", base}, {"benchmark", benchmark},
                                       {"metric", spec->shown.metric}, {"focus", "_"}));
    out->names = names;
    out->function =
        visit_text(visit, "%s&function=",
                   link_to(visit, "function", CARRY_MEASURE,
                           FIELDS({"run", run}, {"benchmark", benchmark}, {"metric", spec->shown.metric})));
    out->focus = spec->shown.filters.regex || !*focus
                     ? NULL
                     : visit_text(visit, "%.*s", (int)strlen(focus) - 1, focus);
}

void visit_add_links(struct visit *visit, const struct field *links)
{
    markup(&visit->content, "<div class=\"links\">");
    for (; links->name; links++)
        if (links->value)
            markup(&visit->content, "<a href=\"%s\">%s</a>", links->value, links->name);
    markup(&visit->content, "</div>\n");
}
