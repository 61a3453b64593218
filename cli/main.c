#include "cli/cli.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>

int main(int count, char **words)
{
    /* Past a limit on file size a write then fails, and is reported. A closed pipe ends the
     * program quietly. */
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_DFL);
    /* Output is UTF-8 and numbers have a point, whatever the user's locale. This gives characters their
     * widths. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* Memory that parsing has freed then serves SQLite's cache, which spares a fifth of the page faults. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_ARENA_MAX, 1);
    /* Counting its allocations makes SQLite take a lock for each. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    const struct console console = {stdin, stdout, stderr};
    return cli_main((size_t)count - 1, (const char *const *)words + 1, &console);
}
