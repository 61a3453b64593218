#include "cli/cli.h"

#include "cli/completion/completion.h"
#include "cli/help.h"
#include "cli/output.h"

static const char *formats_of(const struct call *call)
{
    return call->command->is_gate ? GATE_FORMATS : REPORT_FORMATS;
}

const struct renderer *cli_renderer(struct call *call)
{
    const struct renderer *renderer = renderer_named(output_format(call, formats_of(call)));
    call->is_for_people = renderer->is_for_people && !call_flag(call, "show-sql");
    return renderer;
}

/* CSV and TSV have no room for the lines that say why rows are missing or are an estimate. */
static void warn_of_headers(const struct call *call, const struct table *table)
{
    struct value exact = table_fact(table, "exact");
    bool matters = table_fact(table, "emptied_by").type || (exact.type && !exact.integer);
    for (size_t i = 0; matters && i < table->headers.count; i++)
        console_say(call->console, "profdb: %s", table->headers.items[i]);
}

/* With --show-sql, its script. */
static bool show(struct call *call, struct table *table, struct error *err)
{
    const struct renderer *renderer = cli_renderer(call);
    struct output output = {0};
    int64_t width = 0;
    bool ok = table_check(table, err) && call_integer(call, "width", 1, &width, err) &&
              output_open(&output, call, err);
    if (ok && call->query.script) {
        ok = render_flush(&call->script, output.stream, err);
    } else if (ok) {
        struct render_options options = {screen_of(output.stream), call_flag(call, "raw")};
        options.screen.width = width ? (size_t)width : options.screen.width;
        if (renderer == &csv_renderer || renderer == &tsv_renderer)
            warn_of_headers(call, table);
        ok = renderer->write(table, &options, output.stream, err) && table_check(table, err);
    }
    return output_close(&output, ok, err);
}

static bool run_report(struct call *call, struct error *err)
{
    struct table table = {0};
    cli_renderer(call);
    /* The report may take long, or remove runs, so what it is to be shown with is checked first. */
    bool ok = output_check(call, formats_of(call), err) &&
              call_integer(call, "width", 1, &(int64_t){0}, err) && call->command->report(call, &table, err);
    /* The rows are in hand, so no writer need wait while someone reads them in a pager. */
    ok = ok && (table.pending || call_unlock(call, err)) && show(call, &table, err);
    if (table.has_regression && call->status == EXIT_DONE)
        call->status = EXIT_REGRESSION;
    table_free(&table);
    return ok;
}

static bool run(struct call *call, struct error *err)
{
    if (call_flag(call, "show-sql"))
        call->query.script = &call->script;
    if (call_flag(call, "help") && strcmp(call->command->name, "help") != 0)
        help_for_command(call->command, call->console->out);
    else if (!(call->command->report ? run_report(call, err) : call->command->run(call, err)))
        return false;
    return output_close(&(struct output){call->console->out, "standard output"}, true, err);
}

int cli_main(size_t count, const char *const *words, const struct console *console)
{
    if (count == 3 && strcmp(words[0], "--complete") == 0)
        return completion_write(words[1], words[2], console) ? EXIT_DONE : EXIT_ERROR;
    struct call call = {.console = console};
    struct error err = {0};
    if (!call_parse(&call, count, words, &err) || !run(&call, &err)) {
        console_complain(console, &err);
        call.status = EXIT_ERROR;
    }
    call_free(&call);
    return (int)call.status;
}
