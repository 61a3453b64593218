/* Help, from the command table. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

void help_for_command(const struct command *command, FILE *out);

#endif
