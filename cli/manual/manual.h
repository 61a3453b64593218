/* The whole reference, from the command table: the manual page, and docs/commands.md. */
#ifndef CLI_MANUAL_MANUAL_H
#define CLI_MANUAL_MANUAL_H

#include "cli/manual/language.h"

void manual_write(const struct language *language, FILE *out);

#endif
