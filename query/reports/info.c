/* `info`: what was measured, how much there is, and where to start. */
#include "query/reports/reports.h"

#include "query/table/figures.h"

static const char info_metrics_sql[] = {
#include "query/reports/info_metrics.sql.inc"
};
static const char info_facts_sql[] = {
#include "query/reports/info_facts.sql.inc"
};

static bool list_facts(struct scope *scope, struct table *out, struct error *err)
{
    static const struct column columns[] = {{"name", COLUMN_TEXT, 0, ""},
                                            {"value", COLUMN_ANY, DATA_ONLY},
                                            {"shown", COLUMN_TEXT, PEOPLE_ONLY, ""},
                                            {0}};
    struct table *section = table_add_section(out, "facts", "About it", err);
    if (!section || !scope_use_cycles(scope, err))
        return false;
    table_add_columns(section, columns);
    const char *file = sqlite3_db_filename(scope->q->db, "main");
    sqlite3_stmt *row = sql_prepare(scope->q->db, info_facts_sql,
                                    PARAMS({"runs", value_text(scope->runs.json)},
                                           {"is_graph", value_integer(scope->is_graph)},
                                           {"is_stored", value_integer(file && *file)}),
                                    err);
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        struct value key = sql_column(row, 0), name = sql_column(row, 1), value = sql_column(row, 2);
        struct figure number = figure_count(value);
        if (key.type)
            table_add_fact(out, key.text, value);
        if (name.type)
            table_add_row(
                section,
                (struct value[]){name, value, value_is_number(value) ? value_text(number.text) : value});
    }
    sqlite3_finalize(row);
    return ok;
}

/* As one word of a shell. */
static const char *quoted(struct table *table, const char *word)
{
    struct buffer text = {0};
    if (*word && strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./@,=:") ==
                     strlen(word))
        return word;
    for (; *word; word++)
        *word == '\'' ? buffer_add_text(&text, "'\\''") : buffer_add_char(&text, *word);
    table->failed |= text.failed;
    word = table_text(table, "'%s'", buffer_text(&text));
    buffer_free(&text);
    return word;
}

static bool list_commands(struct scope *scope, const char *run, struct table *out, struct error *err)
{
    static const struct column columns[] = {{"command", COLUMN_TEXT, 0, ""}, {"shows", COLUMN_TEXT, 0, ""},
                                            {"page", COLUMN_TEXT, UNSEEN},   {"field", COLUMN_TEXT, UNSEEN},
                                            {"value", COLUMN_TEXT, UNSEEN},  {0}};
    struct table *section = table_add_section(out, "commands", "Start with", err);
    struct value top;
    if (!section || !sql_row(scope->q->db, "SELECT function FROM scope_flat ORDER BY self DESC", NULL,
                             &scope->q->arena, &top, 1, err))
        return false;
    const struct {
        bool applies;
        const char *command, *rest, *shows;
        const char *field, *value; /* what stands for `rest` in a URL */
    } starts[] = {
        {true, "top", "", "the functions whose own code costs most"},
        {table_row_count(out) > 1, "top", " --metric all", "every metric, side by side", "metric", "all"},
        {value_as_integer(table_fact(out, "threads")) > 1, "top", " --by thread",
         "the balance between threads", "by", "thread"},
        {true, "tree", " --hot", "the heavy path, to where the cost spreads out", "hot", "1"},
        {top.type != VALUE_NULL, "function",
         table_text(section, " %s", quoted(section, value_as_span(top).data)),
         "its callers, callees and lines", "function", top.text},
        {value_as_integer(table_fact(out, "cycles")) > 0, "cycles", "",
         "the functions that call one another"},
        {true, "flame", " -o flame.html", "a flame graph"},
    };
    table_add_columns(section, columns);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const char *command =
            table_text(section, "profdb %s %s%s", starts[i].command, quoted(section, run), starts[i].rest);
        if (starts[i].applies)
            table_add_row(section,
                          (struct value[]){value_text(command), value_text(starts[i].shows),
                                           value_text(starts[i].command), value_text(starts[i].field),
                                           value_text(starts[i].value)});
    }
    return true;
}

bool report_info(struct scope *scope, const char *run, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"metric", COLUMN_TEXT},
        {"total", COLUMN_COST},
        {"unit", COLUMN_TEXT},
        {"kind", COLUMN_TEXT},
        {"period", COLUMN_COST, UNLESS_EMPTY, "one sample"},
        {"is_default", COLUMN_ID, DATA_ONLY},
        {"mark", COLUMN_TEXT, PEOPLE_ONLY, ""},
        {0},
    };
    scope_describe(scope, "Summary", false, out);
    table_add_columns(out, columns);
    return table_fill(out, scope->q, info_metrics_sql, PARAMS({"runs", value_text(scope->runs.json)}),
                      ALL_ROWS, err) &&
           list_facts(scope, out, err) && list_commands(scope, run, out, err);
}
