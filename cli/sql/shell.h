/* What `profdb sql` does with a text, wherever it comes from: SQL statements, or one dot command. */
#ifndef CLI_SQL_SHELL_H
#define CLI_SQL_SHELL_H

#include "cli/render/render.h"
#include "query/user_sql.h"

struct shell {
    const struct console *console;
    FILE *out;
    struct user_sql user;
    const struct renderer *renderer;
    struct render_options options;
    int64_t limit; /* 0 for the format's own */
    bool has_quit;
};

bool shell_run(struct shell *shell, const char *text, struct error *err);

/* The dot commands, divided by blanks. */
extern const char shell_commands[];

/* Reads and runs what is typed, until the end of input or .quit. It fails only if it cannot start. */
bool shell_prompt(struct shell *shell, struct error *err);

/* The names that start with `typed`, whatever its case, each followed by a line feed. */
void shell_completions(sqlite3 *db, struct span typed, struct buffer *out);

#endif
