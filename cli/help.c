#include "cli/help.h"

#include "cli/call.h"
#include "cli/manual/manual.h"
#include "cli/manual/topics.h"
#include "ingest/reader.h"
#include "schema/migrations.h"
#include "schema/support/text.h"

enum { WIDTH = 100, HELP_COLUMN = 26 };

/* Continues a line that has reached `indent`. */
static void write_wrapped(struct span text, size_t indent, FILE *out)
{
    size_t column = indent;
    for (struct span word; span_next_word(&text, &word); column += word.size) {
        if (column > indent && column + 1 + word.size > WIDTH)
            column = (size_t)fprintf(out, "\n%*s", (int)indent, "") - 1;
        else if (column > indent)
            column += (size_t)fprintf(out, " ");
        fwrite(word.data, 1, word.size, out);
    }
    fputc('\n', out);
}

/* Ends a line of which `used` columns are written. */
static void write_beside(int used, const char *text, FILE *out)
{
    fprintf(out, "%s%*s", used > HELP_COLUMN - 2 ? "\n" : "",
            used > HELP_COLUMN - 2 ? HELP_COLUMN : HELP_COLUMN - used, "");
    write_wrapped(span_of(text), HELP_COLUMN, out);
}

static void write_options(const struct option *option, FILE *out)
{
    for (; option->name; option++)
        write_beside(fprintf(out, "  %s", option_form(option).text), option->help, out);
}

static void write_examples(const char *lines, FILE *out)
{
    fputs("\nExamples:\n", out);
    for (struct span rest = span_of(lines), line; span_next_line(&rest, &line);)
        fprintf(out, "  %.*s\n", (int)line.size, line.data);
}

void help_for_command(const struct command *command, FILE *out)
{
    fprintf(out, "profdb %s: %s\n\nUsage: profdb %s%s%s [OPTION...]\n", command->name, command->summary,
            command->name, command->arguments ? " " : "", span_of(command->arguments).data);
    struct span rest = span_of(command->details), line;
    while (span_next_line(&rest, &line)) {
        if (line.size) {
            fputc('\n', out);
            write_wrapped(line, 0, out);
        }
    }
    write_examples(command->examples, out);
    fputs("\nOptions:\n", out);
    const struct option *list;
    bool has_filters = false;
    for (size_t i = 0; (list = command_option_list(command, i)); i++) {
        has_filters |= list == filter_options;
        if (list != filter_options)
            write_options(list, out);
    }
    if (has_filters)
        fputs("\nIt takes the stack filters too: see 'profdb help filters'.\n", out);
    if (strstr(span_of(command->arguments).data, "RUN"))
        fprintf(out, "%s'profdb help RUN' gives the ways to name a run.\n", has_filters ? "" : "\n");
}

static void write_overview(FILE *out)
{
    fprintf(out, "%s\n\nUsage: profdb COMMAND [ARGUMENT...] [OPTION...]\n\nCommands:\n", profdb_purpose);
    for (size_t i = 0; commands[i]; i++)
        write_beside(fprintf(out, "  %s %s", commands[i]->name, span_of(commands[i]->arguments).data),
                     commands[i]->summary, out);
    fputs("\nTo start:\n", out);
    for (const struct term *step = first_steps; step->name; step++)
        fprintf(out, "  %-42s%s\n", step->name, step->meaning);
    fputs("\nMore: profdb help COMMAND", out);
    for (const struct topic *topic = topics; topic->name; topic++)
        fprintf(out, "%s %s", topic[1].name ? "," : " or", topic->name);
    fputs(".\n", out);
}

static void write_topic(const struct topic *topic, FILE *out)
{
    write_wrapped(span_of(topic->opening), 0, out);
    for (const struct term *term = topic->terms; term && term->name; term++)
        write_beside(fprintf(out, "  %s", term->name), term->meaning, out);
    if (topic->options) {
        fputc('\n', out);
        write_options(topic->options, out);
    }
    for (const struct reader *const *reader = readers; topic->lists_readers && *reader; reader++)
        fprintf(out, "  %s\n", (*reader)->name);
    if (topic->closing) {
        fputc('\n', out);
        write_wrapped(span_of(topic->closing), 0, out);
    }
    if (topic->examples)
        write_examples(topic->examples, out);
}

/* A command comes before a topic, which tells 'function' from 'FUNCTION'. */
static bool explain(const char *typed, FILE *out, struct error *err)
{
    struct nearest nearest = {.typed = typed};
    if (command_named(typed)) {
        help_for_command(command_named(typed), out);
        return true;
    }
    for (const struct topic *topic = topics; topic->name; topic++) {
        if (span_is_caseless(span_of(typed), topic->name)) {
            write_topic(topic, out);
            return true;
        }
        nearest_offer(&nearest, span_of(topic->name));
    }
    for (size_t i = 0; commands[i]; i++)
        nearest_offer(&nearest, span_of(commands[i]->name));
    (void)fail(err, "'profdb help' lists the commands", "there is no help on '%s'", typed);
    nearest_hint(&nearest, err);
    return false;
}

static bool run_help(struct call *call, struct error *err)
{
    FILE *out = call->console->out;
    if (call_flag(call, "version"))
        fprintf(out, "profdb %s (schema %d, SQLite %s)\n", PROFDB_VERSION, schema_history.version,
                sqlite3_libversion());
    else if (call_flag(call, "manual"))
        manual_write(call_option_is(call, "manual", "man") ? &man_language : &markdown_language, out);
    else if (call->arguments.count)
        return explain(call->arguments.items[0], out, err);
    else
        write_overview(out);
    return true;
}

static const struct option help_options[] = {
    {"version", NULL, "show the versions of profdb, its schema and SQLite"},
    {"manual", "man|markdown", "write the whole reference, as a manual page or in Markdown"},
    {0},
};

const struct command help_command = {
    .name = "help",
    .arguments = "[TOPIC]",
    .summary = "explain a command, or a topic such as RUN, filters or formats",
    .examples = "profdb help top\nprofdb --version",
    .options = {help_options},
    .run = run_help,
};
