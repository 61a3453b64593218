/* The program, as a function. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "cli/call.h"
#include "cli/render/render.h"

/* `words` are those after the program's name. Gives the exit status. */
int cli_main(size_t count, const char *const *words, const struct console *console);

/* The renderer that --format or -o asks for. This also sets the call's is_for_people. */
const struct renderer *cli_renderer(struct call *call);

#endif
