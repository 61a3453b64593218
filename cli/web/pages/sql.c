/* The SQL page, whose queries can only read, and only so much. */
#include "cli/web/links.h"

#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/user_sql.h"

enum { ROWS_SHOWN = 1000, MOST_ROWS = 1000000, MOST_BYTES = 256 << 20 };

#define EXAMPLE                                                                                              \
    "SELECT run_id, function, file, metric, self, total\nFROM flat_profile\n"                                \
    "WHERE run_id = (SELECT max(id) FROM runs)\nORDER BY self DESC LIMIT 20"

/* A download has no place for a note, and must not look whole when it is not. */
static bool run_query(struct visit *visit, struct table *out, struct error *err)
{
    const char *text = address_lines(&visit->address, "query");
    bool is_for_people = visit->call.is_for_people;
    struct user_sql user = {visit->call.warehouse,    RIGHTS_SELECT,
                            .most_bytes = MOST_BYTES, .most_rows = MOST_ROWS,
                            .is_over = lease_is_over, .context = &visit->lease};
    if (!text || !*text)
        return text ? fail(err, "add query=SELECT... to the URL", "this page needs the parameter 'query'")
                    : fail_memory(err);
    bool ok = user_sql_run(&user, text, is_for_people ? ROWS_SHOWN : ALL_ROWS, out, err);
    user_sql_end(&user);
    for (const struct table *section = out; ok && !is_for_people && section; section = section->next)
        ok =
            table_row_count(section) < MOST_ROWS || fail(err, "run it with 'profdb sql', which sets no limit",
                                                         "the query reached the limit of %d rows", MOST_ROWS);
    return ok && table_check(out, err);
}

static bool add_columns(struct visit *visit, bool is_open, struct error *err)
{
    struct table table = {0};
    markup(&visit->content, "<details%s><summary>Tables and views</summary>\n", is_open ? " open" : "");
    bool ok = report_public_columns(&visit->call.query, &table, err) &&
              html_add_rows(&visit->content, &table, NULL, err) && table_check(&table, err);
    markup(&visit->content, "</details>\n");
    table_free(&table);
    return ok;
}

static bool show_sql(struct visit *visit, struct error *err)
{
    const char *text = visit_field(visit, "query");
    struct table table = {0};
    struct error mistake = {0};
    bool has_rows = text && visit_report(visit, &table, &mistake);
    visit_add_heading(visit, "SQL", NULL);
    markup(
        &visit->content,
        "<p class=\"header\">Queries can only read. Ctrl+Enter runs one. With a column <code>run_id</code>, "
        "functions are links.</p>\n<form class=\"query\" action=\"%s\"><textarea name=\"query\" rows=\"7\" "
        "spellcheck=\"false\" aria-label=\"Query\">\n%s</textarea><button class=\"primary\">Run</button>",
        link_to(visit, "sql", 0, NULL), text ? text : EXAMPLE);
    if (has_rows)
        markup(&visit->content,
               "<span class=\"downloads\"><a href=\"%s\">CSV</a><a href=\"%s\">JSON</a></span>",
               link_to(visit, "sql.csv", CARRY_ALL, NULL), link_to(visit, "sql.json", CARRY_ALL, NULL));
    markup(&visit->content, "</form>\n");
    lease_explain(&visit->lease, &mistake);
    if (text && !has_rows)
        html_add_failure(&visit->content, &mistake);
    bool ok = (!has_rows || visit_add_rows(visit, &table, err)) &&
              (visit->lease.end || add_columns(visit, !has_rows, err));
    table_free(&table);
    return ok;
}

/* A row tells its function from the namesakes by function_id, or else by its file and line. */
static const char *link_function(struct visit *visit, const struct link_place *place, int64_t run,
                                 struct value name)
{
    struct error ignored;
    int64_t id = 0;
    if (strcmp(place->column->name, "function") == 0 &&
        !(id = value_as_integer(place_cell(place, "function_id"))) &&
        !function_in_run(&visit->call.query, run, name, place_cell(place, "file"), place_cell(place, "line"),
                         &id, &ignored))
        id = 0;
    return link_function_name(visit, id, visit_text(visit, "[%lld]", (long long)run), false, name.text);
}

/* A user's query has no types, so its columns are known by their names. */
static const char *link_by_name(struct visit *visit, const struct link_place *place)
{
    if (place->kind != LINK_CELL)
        return "";
    struct span name = span_of(place->column->name);
    struct value value = place->row[place->column - place->section->columns.items],
                 metric = place_cell(place, "metric");
    int64_t run = value_as_integer(place_cell(place, "run_id"));
    bool is_function = span_is_among(name, "function caller callee") && value.type == VALUE_TEXT;
    if (span_is(name, "benchmark") && value.type == VALUE_TEXT)
        return link_to(visit, "benchmark", 0, FIELDS({"benchmark", value.text}));
    if (run <= 0 || !(is_function || span_is(name, "run_id")))
        return "";
    return link_to(visit, is_function ? "function" : "top", 0,
                   FIELDS({"run", link_number(visit, run)},
                          {"function", is_function ? link_function(visit, place, run, value) : NULL},
                          {"metric", metric.type == VALUE_TEXT ? metric.text : NULL}));
}

const struct page sql_page = {"sql", NULL, PAGE_HAS_DATA, NULL, "query", show_sql, run_query, link_by_name};
