#include "cli/command.h"

extern const struct command import_command, runs_command, info_command, top_command, tree_command,
    nodes_command, stacks_command, callers_command, callees_command, function_command, cycles_command,
    sql_command, diff_command, check_command, changes_command, history_command, findings_command,
    results_command, suspects_command, bisect_command, triage_command, settings_command, accept_command,
    flame_command, graph_command, report_command, serve_command, export_command, tag_command, rm_command,
    prune_command, merge_command, push_command, pull_command, publish_command, reimport_command,
    verify_command, help_command;

const struct command *const commands[] = {
    &import_command,   &runs_command,    &info_command,
    &top_command,      &tree_command,    &nodes_command,
    &stacks_command,   &callers_command, &callees_command,
    &function_command, &cycles_command,  &sql_command,
    &results_command,  &diff_command,    &check_command,
    &changes_command,  &history_command, &findings_command,
    &suspects_command, &bisect_command,  &triage_command,
    &settings_command, &accept_command,  &flame_command,
    &graph_command,    &report_command,  &serve_command,
    &export_command,   &tag_command,     &rm_command,
    &prune_command,    &merge_command,   &push_command,
    &pull_command,     &publish_command, &reimport_command,
    &verify_command,   &help_command,    NULL,
};

const struct command *command_named(const char *name)
{
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}
