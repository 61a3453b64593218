#include "cli/sql/shell.h"

#include "cli/command.h"
#include "query/suggest.h"

static const char tables_sql[] = {
#include "cli/sql/tables.sql.inc"
};
static const char definitions_sql[] = {
#include "cli/sql/definitions.sql.inc"
};

const char shell_commands[] = ".tables .schema .format .limit .help .quit .exit";

static const char help[] = "A statement ends with ';', and may take several lines.\n"
                           "Tab completes a name, the arrows recall history, Ctrl-C stops a query.\n\n"
                           "  .tables         list the tables and views\n"
                           "  .schema [NAME]  show the columns of one, and what they mean\n"
                           "  .format FORMAT  text, csv, tsv, json, markdown or html\n"
                           "  .limit N        show N rows, or all if N is 0\n"
                           "  .quit           leave, as Ctrl-D does\n\n"
                           "Beside SQLite's functions there are median(x), percentile(x, p), stdev(x),\n"
                           "demangle(name), node_path(id), x REGEXP y, and run_ids(RUN). Try:\n\n"
                           "  SELECT function, self FROM flat_profile\n"
                           "  WHERE run_id IN run_ids('latest') ORDER BY self DESC;\n";

/* ---- Statements ---- */

static bool show(struct shell *shell, struct table *table, struct error *err)
{
    return render_results(shell->renderer, table, &shell->options, shell->out, err);
}

static bool run_statements(struct shell *shell, const char *text, struct error *err)
{
    struct table table = {0};
    int64_t limit = shell->limit ? shell->limit : shell->renderer->is_for_people ? ROWS_FOR_PEOPLE : ALL_ROWS;
    shell->user.streams = !shell->renderer->is_for_people;
    shell->user.counts_all = shell->renderer == &json_renderer;
    bool ok = user_sql_run(&shell->user, text, limit, &table, err);
    if (ok && !(ok = show(shell, &table, err)))
        user_sql_explain(&shell->user, err);
    table_free(&table);
    user_sql_end(&shell->user);
    return ok;
}

/* ---- Dot commands ---- */

static bool list_tables(struct shell *shell, struct error *err)
{
    struct table table = {0};
    bool ok = table_take(&table, sql_prepare(shell->user.db, tables_sql, NULL, err), err) &&
              show(shell, &table, err);
    table_free(&table);
    return ok;
}

static bool show_schema(struct shell *shell, const char *name, struct error *err)
{
    struct buffer text = {0};
    bool ok = true;
    sqlite3_stmt *row = sql_prepare(shell->user.db, definitions_sql, PARAMS({"name", value_text(name)}), err);
    while (sql_next(row, &ok, err)) {
        buffer_add_text(&text, text.size ? "\n" : "");
        console_add_text(&text, value_as_span(sql_column(row, 0)), true);
        buffer_add_text(&text, ";\n");
    }
    sqlite3_finalize(row);
    if (ok && !text.size && !text.failed) {
        (void)fail(err, ".tables lists them", "there is no table or view '%s'", name);
        ok = suggest(&(struct query){shell->user.db}, name, tables_sql, NULL, err);
    }
    ok = ok && render_flush(&text, shell->out, err);
    buffer_free(&text);
    return ok;
}

static bool set_format(struct shell *shell, const char *name, struct error *err)
{
    const struct renderer *renderer = renderer_named(span_of(name));
    if (!renderer)
        return fail(err, "write text, csv, tsv, json, markdown or html after .format", "'%s' is not a format",
                    name);
    shell->renderer = renderer;
    return true;
}

static bool set_limit(struct shell *shell, const char *text, struct error *err)
{
    int64_t limit;
    if (!span_integer(span_of(text), &limit) || limit < 0)
        return fail(err, "write a whole number after .limit; 0 shows all rows",
                    "'%s' is not a number of rows", text);
    shell->limit = limit ? limit : ALL_ROWS;
    return true;
}

static bool fail_command(struct span command, struct error *err)
{
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", SPAN_SHOWN(command));
    struct nearest nearest = {.typed = typed};
    for (struct span rest = span_of(shell_commands), known; span_next_word(&rest, &known);)
        nearest_offer(&nearest, known);
    (void)fail(err, ".help lists them", "'%s' is not a dot command", typed);
    nearest_hint(&nearest, err);
    return false;
}

static bool run_command(struct shell *shell, struct span line, struct error *err)
{
    struct span command = {0};
    char argument[256];
    span_chop(&line, ";");
    span_next_word(&line, &command);
    if (span_contains(line, "\n"))
        return fail(err, "run it by itself; in a script, options such as --format do the same",
                    "%.*s is followed by more lines", SPAN_SHOWN(command));
    snprintf(argument, sizeof argument, "%.*s", SPAN_SHOWN(span_trim(line)));
    if (span_is(command, ".tables"))
        return list_tables(shell, err);
    if (span_is(command, ".schema"))
        return show_schema(shell, argument, err);
    if (span_is(command, ".format"))
        return set_format(shell, argument, err);
    if (span_is(command, ".limit"))
        return set_limit(shell, argument, err);
    if (span_is(command, ".help")) {
        fputs(help, shell->out);
        return true;
    }
    shell->has_quit = span_is(command, ".quit") || span_is(command, ".exit");
    return shell->has_quit || fail_command(command, err);
}

bool shell_run(struct shell *shell, const char *text, struct error *err)
{
    struct span line = span_trim(span_of(text));
    return span_starts(line, ".") ? run_command(shell, line, err) : run_statements(shell, text, err);
}
