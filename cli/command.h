/* The command table. Parsing, --help, the manual page and the completions all come from it. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "query/table/table.h"

/* A list of options ends with one that has no name. A name takes a value in every command or in none. */
struct option {
    const char *name;
    const char *value; /* NULL if it takes none. "a|b|c" in lower case lists the only choices. */
    const char *help;  /* one line, in lower case, with no full stop */
    char letter;       /* its short form, or 0 */
};

/* Whether the option's value is a list of choices. */
bool option_has_choices(const struct option *option);

/* "-o, --output FILE" */
struct option_form {
    char text[128];
};

struct option_form option_form(const struct option *option);

struct call;

enum { MOST_OPTION_LISTS = 8 };

struct command {
    const char *name;
    const char *arguments; /* "RUN FUNCTION", "[RUN]", "PATH..."; their number is checked against this */
    const char *summary;   /* one line, in lower case, with no full stop */
    const char *details;   /* paragraphs, each on one line; may be NULL */
    const char *examples;  /* whole command lines, one to a line */
    /* Its own list first. Every command has common_options too. */
    const struct option *options[MOST_OPTION_LISTS];
    /* A command has one of these. A report gets report_options, and with them every output format. */
    bool (*report)(struct call *call, struct table *out, struct error *err);
    bool (*run)(struct call *call, struct error *err);
    bool is_gate; /* Its report has the formats of CI systems too. */
};

/* In the order of --help. Ends with NULL. */
extern const struct command *const commands[];

/* NULL if there is none. */
const struct command *command_named(const char *name);

/* The command's lists one by one, the implied ones too; NULL after the last. */
const struct option *command_option_list(const struct command *command, size_t index);

/* The command's option of that name, or NULL. */
const struct option *command_option_named(const struct command *command, struct span name);

enum { ROWS_FOR_PEOPLE = 25 };
#define REPORT_FORMATS "text|csv|tsv|json|markdown|html"
#define GATE_FORMATS REPORT_FORMATS "|junit|github"

/* Rows that stand in several lists. */
/* clang-format off */
#define FORMAT_OPTION \
    {"format", REPORT_FORMATS, "the output format (default: by the suffix of -o, else text)"}
#define OUTPUT_OPTION {"output", "FILE", "write to FILE, not to standard output", 'o'}
#define LIMIT_OPTION \
    {"limit", "N", "show N rows, or all if N is 0 (default: 25 for people, all in CSV, TSV and JSON)", 'n'}
#define BENCHMARK_OPTION {"benchmark", "B", "look for runs in this benchmark only"}
/* clang-format on */

extern const struct option common_options[]; /* --db, --help */
extern const struct option report_options[]; /* --format, --output, --limit, --width, --raw, --show-sql */
extern const struct option run_options[];    /* --benchmark, and how a profile's own path is read */
extern const struct option metric_options[]; /* --metric, --unit */
extern const struct option filter_options[];

/* The lists of a command that reads stacks. */
#define SCOPE_OPTIONS metric_options, run_options, filter_options

#endif
