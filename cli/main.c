#include "cli/cli.h"
#include "schema/support/system.h"

#include <signal.h>

int main(int count, char **words)
{
    /* Past a limit on file size a write then fails, and is reported. A closed pipe ends the
     * program quietly. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_DFL);
    /* Output is UTF-8 and numbers have a point, whatever the user's locale. */
    system_prepare();
    /* Counting its allocations makes SQLite take a lock for each. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    const struct console console = {stdin, stdout, stderr};
    return cli_main((size_t)count - 1, (const char *const *)words + 1, &console);
}
