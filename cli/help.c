#include "cli/help.h"

#include "cli/call.h"
#include "ingest/reader.h"
#include "schema/migrations.h"
#include "schema/support/text.h"

extern const size_t command_slots;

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
    for (; option->name; option++) {
        int used = option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "  ");
        used += fprintf(out, "--%s%s%s", option->name, option->value ? " " : "", span_of(option->value).data);
        write_beside(used, option->help, out);
    }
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
    fputs("\nExamples:\n", out);
    for (rest = span_of(command->examples); span_next_line(&rest, &line);)
        fprintf(out, "  %.*s\n", (int)line.size, line.data);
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
    fputs("profdb keeps profiles in one SQLite file, answers questions about them, and finds regressions.\n\n"
          "Usage: profdb COMMAND [ARGUMENT...] [OPTION...]\n\nCommands:\n",
          out);
    for (size_t i = 0; i < command_slots; i++)
        if (commands[i])
            write_beside(fprintf(out, "  %s %s", commands[i]->name, span_of(commands[i]->arguments).data),
                         commands[i]->summary, out);
    fputs("\nTo start:\n"
          "  profdb top cpu.pb.gz                      look at one profile, with no set-up\n"
          "  profdb import nightly/ --benchmark app    keep a series in ./profiles.db\n"
          "  profdb check                              has the latest run regressed?\n\n"
          "More: profdb help COMMAND, or RUN, filters or formats.\n",
          out);
}

static void write_run_forms(FILE *out)
{
    static const char *const forms[][2] = {
        {"cpu.pb.gz", "a profile's own path, read without a warehouse; - is standard input"},
        {"12, night-12", "a run's id, or its exact name"},
        {"latest, latest~3", "the latest run, and the one 3 before it in its benchmark"},
        {"app@X, @X",
         "within the benchmark app, or within any: X is latest, latest~N, all, an id, a name, a commit "
         "(or its first 4 characters or more), or a date such as 2026-11-01"},
        {"A,B", "both"},
        {"A..B", "all from A to B, both included; the ends may be dates"},
        {"branch=main", "the runs with this tag"},
    };
    fputs("A RUN is one of:\n", out);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        write_beside(fprintf(out, "  %s", forms[i][0]), forms[i][1], out);
    fputs("\n--benchmark B narrows every RUN. Several runs are added up; diff takes them as repetitions.\n",
          out);
}

static void write_filters(FILE *out)
{
    write_wrapped(
        span_of("Filters apply in the order written, each to what the one before has left. Adjacent ones of "
                "the same kind that take a name mean \"either\". Percentages are of the whole run."),
        0, out);
    fputc('\n', out);
    write_options(filter_options, out);
    fputs("\nExample:\n  profdb top latest --focus parse --hide memcpy --normalize\n", out);
}

static void write_formats(FILE *out)
{
    fputs("A profile's format is recognised by its content, also inside gzip or zstd. --from names one of:\n",
          out);
    for (const struct reader *const *reader = readers; *reader; reader++)
        fprintf(out, "  %s\n", (*reader)->name);
}

static bool run_help(struct call *call, struct error *err)
{
    static const struct {
        const char *name;
        void (*write)(FILE *out);
    } topics[] = {{"", write_overview},
                  {"run", write_run_forms},
                  {"filters", write_filters},
                  {"formats", write_formats}};
    FILE *out = call->console->out;
    struct nearest nearest = {.typed = call->arguments.count ? call->arguments.items[0] : ""};
    if (call_flag(call, "version")) {
        fprintf(out, "profdb %s (schema %d, SQLite %s)\n", PROFDB_VERSION, schema_history.version,
                sqlite3_libversion());
        return true;
    }
    if (command_named(nearest.typed)) {
        help_for_command(command_named(nearest.typed), out);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (span_is_caseless(span_of(nearest.typed), topics[i].name)) {
            topics[i].write(out);
            return true;
        }
        nearest_offer(&nearest, span_of(topics[i].name));
    }
    for (size_t i = 0; i < command_slots; i++)
        if (commands[i])
            nearest_offer(&nearest, span_of(commands[i]->name));
    (void)fail(err, "'profdb help' lists the commands", "there is no help on '%s'", nearest.typed);
    nearest_hint(&nearest, err);
    return false;
}

static const struct option help_options[] = {
    {"version", NULL, "show the versions of profdb, its schema and SQLite"},
    {0},
};

const struct command help_command = {
    .name = "help",
    .arguments = "[TOPIC]",
    .summary = "explain a command, or RUN, filters or formats",
    .examples = "profdb help top\nprofdb --version",
    .options = {help_options},
    .run = run_help,
};
