/* `profdb --complete SHELL LINE`, which the shells' scripts in cli/packaging/ call. It is internal. */
#ifndef CLI_COMPLETION_COMPLETION_H
#define CLI_COMPLETION_COMPLETION_H

#include "cli/console.h"

/* `line` is the command as typed, up to the cursor. The first line written is "files" if a path could stand
 * there and "words" if not. Each further line is a word that could: for "zsh" as WORD:HELP, and for "bash"
 * only what is left to type, quoted. A warehouse is only read, and one that cannot be read has no names. The
 * scripts limit the time that this may take. */
bool completion_write(const char *shell, const char *line, const struct console *console);

#endif
