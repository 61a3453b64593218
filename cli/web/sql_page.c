/* The SQL page, whose queries can only read, and only so much. */
#include "cli/web/visit.h"

#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "query/user_sql.h"

static const char columns_sql[] = {
#include "query/pictures/public_columns.sql.inc"
};

enum { ROWS_SHOWN = 1000, MOST_ROWS = 1000000, MOST_BYTES = 256 << 20 };

#define EXAMPLE                                                                                              \
    "SELECT run_id, function, metric, self, total\nFROM flat_profile\n"                                      \
    "WHERE run_id = (SELECT max(id) FROM runs)\nORDER BY self DESC LIMIT 20"

static bool run_query(struct visit *visit, const char *text, struct table *out, struct error *err)
{
    struct user_sql user = {visit->call.warehouse, RIGHTS_SELECT, .most_seconds = visit->most_seconds,
                            .most_bytes = MOST_BYTES, .most_rows = MOST_ROWS};
    bool ok = user_sql_run(&user, text, visit->call.is_for_people ? ROWS_SHOWN : ALL_ROWS, out, err);
    user_sql_end(&user);
    return ok && table_check(out, err);
}

/* A download has no place for a note, and must not look whole when it is not. */
static bool send_rows(struct visit *visit, const char *text, struct table *table, struct error *err)
{
    if (!text)
        return fail(err, "add query=SELECT... to the URL", "this page needs the parameter 'query'");
    if (!run_query(visit, text, table, err))
        return false;
    for (const struct table *section = table; section; section = section->next)
        if (table_row_count(section) >= MOST_ROWS)
            return fail(err, "run it with 'profdb sql', which sets no limit",
                        "the query reached the limit of %d rows", MOST_ROWS);
    return visit_send_data(visit, table, true, err);
}

static bool add_columns(struct visit *visit, bool is_open, struct error *err)
{
    struct table table = {0};
    markup(&visit->content, "<details%s><summary>Tables and views</summary>\n", is_open ? " open" : "");
    bool ok = table_fill(&table, &visit->call.query, columns_sql, NULL, ALL_ROWS, err) &&
              html_add_rows(&visit->content, &table, NULL, err) && table_check(&table, err);
    markup(&visit->content, "</details>\n");
    table_free(&table);
    return ok;
}

static bool show_rows(struct visit *visit, const char *text, struct table *table, struct error *err)
{
    struct error mistake = {0};
    bool has_rows = text && run_query(visit, text, table, &mistake);
    buffer_add_text(&visit->title, "SQL");
    markup(
        &visit->content,
        "<h1>SQL</h1>\n<p class=\"header\">Queries can only read. Ctrl+Enter runs one.</p>\n"
        "<form class=\"controls\" action=\"/sql\"><textarea name=\"query\" rows=\"7\" spellcheck=\"false\" "
        "aria-label=\"Query\">\n%s</textarea><button class=\"primary\">Run</button>",
        text ? text : EXAMPLE);
    if (has_rows)
        visit_add_downloads(visit);
    markup(&visit->content, "</form>\n");
    if (text && !has_rows)
        visit_add_failure(visit, &mistake);
    return (!has_rows || html_add_sections(&visit->content, table, &visit->linker, err)) &&
           add_columns(visit, !has_rows, err);
}

/* A browser sends each line's end as CR LF. */
static const char *without_returns(struct arena *arena, const char *text)
{
    char *copy = arena_copy(arena, span_of(text)), *end = copy;
    for (; copy && *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            *end++ = *text;
    if (copy)
        *end = '\0';
    return copy;
}

bool page_sql(struct visit *visit, struct error *err)
{
    struct address *address = &visit->address;
    for (size_t i = 0; i < address->fields.count; i++)
        if (strcmp(address->fields.items[i].name, "query") != 0)
            return fail(err, "it takes only 'query'", "this page has no parameter '%s'",
                        address->fields.items[i].name);
    const char *text = address_field(address, "query");
    if (text && !(text = without_returns(&address->arena, text)))
        return fail_memory(err);
    struct table table = {0};
    bool ok =
        visit->call.is_for_people ? show_rows(visit, text, &table, err) : send_rows(visit, text, &table, err);
    table_free(&table);
    return ok;
}
