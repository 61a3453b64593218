/* The options that commands share. */
#include "cli/command.h"

#include <stdio.h>

/* clang-format off */
#define OTHER_REPORT_OPTIONS OUTPUT_OPTION, LIMIT_OPTION, \
    {"width", "N", "fit text into N columns (default: the terminal's width)"}, \
    {"raw", NULL, "in CSV and TSV, do not guard names that a spreadsheet would run as formulas"}, \
    {"show-sql", NULL, "print the SQL behind the report, not its rows"}
/* clang-format on */

static const struct option gate_report_options[] = {
    {"format", GATE_FORMATS,
     "the output format; junit is for Jenkins and GitLab, and github gives annotations"},
    OTHER_REPORT_OPTIONS,
    {0},
};

const struct option *command_option_list(const struct command *command, size_t index)
{
    size_t own = 0;
    while (own < MOST_OPTION_LISTS && command->options[own])
        own++;
    if (index < own)
        return command->options[index];
    index -= own;
    if (command->report && index-- == 0)
        return command->is_gate ? gate_report_options : report_options;
    return index == 0 ? common_options : NULL;
}

const struct option *command_option_named(const struct command *command, struct span name)
{
    const struct option *list;
    for (size_t i = 0; (list = command_option_list(command, i)); i++)
        for (; list->name; list++)
            if (span_is(name, list->name))
                return list;
    return NULL;
}

bool option_has_choices(const struct option *option)
{
    return option->value && strchr(option->value, '|') &&
           !option->value[strspn(option->value, "abcdefghijklmnopqrstuvwxyz-|")];
}

struct option_form option_form(const struct option *option)
{
    struct option_form form;
    const char letter[] = {'-', option->letter, ',', ' ', 0};
    snprintf(form.text, sizeof form.text, "%s--%s%s%s", option->letter ? letter : "", option->name,
             option->value ? " " : "", span_of(option->value).data);
    return form;
}

const struct option common_options[] = {
    {"db", "FILE", "the warehouse (default: $PROFDB, else ./profiles.db)"},
    {"help", NULL, "show this help", 'h'},
    {0},
};

const struct option report_options[] = {FORMAT_OPTION, OTHER_REPORT_OPTIONS, {0}};

const struct option run_options[] = {
    BENCHMARK_OPTION,
    {"from", "FORMAT", "for a profile's own path: its format, if that is not recognised"},
    {"encoding", "NAME", "for a profile's own path: its encoding, if not UTF-8"},
    {"decimal", "point|comma", "for a CSV profile's own path: the decimal mark, where numbers leave a doubt"},
    {"better", "[METRIC=]higher|lower",
     "for a path of results: which way is better, if the unit does not tell"},
    {0},
};

const struct option metric_options[] = {
    {"metric", "NAME", "what to measure by (default: the run's own choice; 'info' lists them)"},
    {"unit", "UNIT", "convert costs to another unit of time, or between words and bytes"},
    {0},
};

const struct option filter_options[] = {
    {"select", "NAME", "keep the stacks that hold this function"},
    {"omit", "NAME", "drop the stacks that hold this function"},
    {"focus", "NAME", "keep the stacks that hold this function, and make it their root"},
    {"hide", "NAME", "remove this function's frames; their cost goes to the caller"},
    {"skip", "N", "remove N frames from the root end"},
    {"max-depth", "N", "keep the N frames nearest the root"},
    {"self-pct", "P", "focus on the functions whose self cost is at least P%"},
    {"total-pct", "P", "cut both ends of each stack to the functions whose total is at least P%"},
    {"merge-pct", "P", "shorten each stack below P% until it joins a larger one"},
    {"collapse-recursion", NULL, "make a function's direct calls to itself one frame"},
    {"thread", "T", "keep the samples of the thread with this name or number"},
    {"label", "KEY=VALUE", "keep the samples with this label"},
    {"between", "FROM:TO", "keep the samples in this span, in seconds from the start"},
    {"interval", "FIRST:LAST", "keep the samples at these positions, counted from 1"},
    {"regex", NULL, "read the names of select, omit, focus and hide as regular expressions"},
    {"normalize", NULL, "give percentages of what the filters leave, not of the whole run"},
    {0},
};
