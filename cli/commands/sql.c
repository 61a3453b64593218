/* profdb sql: the user's own queries, from an argument, a file, standard input or a prompt. */
#include "cli/cli.h"
#include "cli/output.h"
#include "cli/sql/shell.h"
#include "schema/support/limits.h"

#include <errno.h>
#include <math.h>

/* ---- --param ---- */

/* "007" is a text, since as a number it would lose its zeros. */
static struct value parse_value(struct span text)
{
    struct value number;
    struct span inside = text;
    if (span_skip(&inside, "'") && span_chop(&inside, "'"))
        return value_span(inside);
    bool is_padded = text.size > 1 && text.data[0] == '0' && text.data[1] != '.';
    return !is_padded && value_parse_number(text, &number) && isfinite(value_as_real(number))
               ? number
               : value_span(text);
}

/* The last comes first, so that it wins. */
static bool find_params(struct call *call, const struct param **out, struct error *err)
{
    struct param *params = arena_array(&call->query.arena, call->options.count + 1, sizeof *params);
    if (!(*out = params))
        return fail_memory(err);
    for (size_t i = call->options.count; i-- > 0;) {
        const struct given_option *given = &call->options.items[i];
        struct span name, value;
        if (strcmp(given->option->name, "param") != 0)
            continue;
        if (!span_split(span_of(given->value), "=", &name, &value) || !name.size)
            return fail(err, "write --param run=12, and :run in the query", "--param: '%s' is not NAME=VALUE",
                        given->value);
        span_skip(&name, ":");
        *params = (struct param){arena_copy(&call->query.arena, name), parse_value(value)};
        if (!params++->name)
            return fail_memory(err);
    }
    return true;
}

/* ---- The text and the warehouse ---- */

static bool read_stream(FILE *stream, const char *name, struct buffer *text, struct error *err)
{
    char block[1 << 14];
    for (size_t size; (size = fread(block, 1, sizeof block, stream));) {
        if (memchr(block, 0, size))
            return fail_at(err, where_file(name), "save the SQL as UTF-8; to query a profile, use --profile",
                           "this is not text, or it is UTF-16");
        if ((int64_t)text->size > LIMIT_LINE_BYTES)
            return fail_at(err, where_file(name), "split the script",
                           "the SQL is longer than the limit of %lld MiB",
                           (long long)(LIMIT_LINE_BYTES >> 20));
        buffer_add_bytes(text, block, size);
    }
    return !ferror(stream) ||
           fail_at(err, where_file(name), "name a file of SQL", "cannot read: %s", strerror(errno));
}

static bool read_script(const struct call *call, struct buffer *text, struct error *err)
{
    const char *path = call_option(call, "file"),
               *query = call->arguments.count ? call->arguments.items[0] : NULL;
    if (path && query)
        return fail(err, "leave one of them out", "there is both a query and --file");
    if (query && strcmp(query, "-") != 0) {
        buffer_add_text(text, query);
        return !call_is_path(call, query) ||
               fail_at(err, where_file(query),
                       "use --file for a file of SQL, --profile for a profile, or --db for a warehouse",
                       "this is a file, and not a query");
    }
    if (!path || strcmp(path, "-") == 0)
        return read_stream(call->console->in, "standard input", text, err);
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_at(err, where_file(path), "check the path and its permissions", "cannot open: %s",
                       strerror(errno));
    bool ok = read_stream(file, path, text, err);
    fclose(file);
    return ok;
}

/* No transaction stays open: the statements may have their own, and a prompt must not keep an
 * import waiting. */
static bool open_warehouse(struct call *call, struct error *err)
{
    bool writes = call_flag(call, "write"), ok = true;
    if (!call_flag(call, "profile"))
        return call_open(call, writes ? WAREHOUSE_WRITE : WAREHOUSE_READ, err) && call_unlock(call, err);
    for (struct option_values each = {call, "profile"}; ok && option_next_value(&each);)
        ok = call_read_paths(call, each.value, DETAIL_ALL, &(struct run_set){0}, err);
    return ok && (call->query.db || fail(err, "give it a profile's path", "--profile is empty"));
}

static bool is_prompt(const struct call *call)
{
    return !call->arguments.count && !call_flag(call, "file") && screen_of(call->console->in).is_terminal;
}

static bool converse(struct call *call, struct shell *shell, struct error *err)
{
    if (call_flag(call, "output") || !screen_of(shell->out).is_terminal)
        return fail(err, "give the query as an argument, or with --file",
                    "the prompt writes only to a terminal");
    console_say(call->console, "%s%s. End a statement with ';'. For help, type .help",
                call_flag(call, "profile") ? call_option(call, "profile") : call_warehouse_path(call),
                call_flag(call, "write") ? "" : ", read-only");
    return shell_prompt(shell, err);
}

static bool check_committed(const struct shell *shell, struct error *err)
{
    return sqlite3_txn_state(shell->user.db, "main") != SQLITE_TXN_WRITE ||
           shell->user.rights != RIGHTS_WRITE ||
           fail(err, "end with COMMIT to keep its changes",
                "a transaction was left open, and has been rolled back");
}

static bool run_script(struct call *call, struct shell *shell, struct buffer *script, struct error *err)
{
    struct output output = {0};
    struct span text = span_of(buffer_text(script));
    span_skip(&text, "\xef\xbb\xbf");
    if (script->failed)
        return fail_memory(err);
    if (!span_trim(text).size)
        return fail(err, "give one, as in: profdb sql 'SELECT * FROM runs'", "there is no query");
    bool ok = output_open(&output, call, err);
    if (ok) {
        shell->out = output.stream;
        shell->options.screen = screen_of(output.stream);
    }
    return output_close(&output, ok && shell_run(shell, text.data, err), err);
}

static bool run_sql(struct call *call, struct error *err)
{
    struct buffer script = {0};
    struct shell shell = {
        .console = call->console,
        .out = call->console->out,
        .user = {.rights = call_flag(call, "write") ? RIGHTS_WRITE : RIGHTS_TEMPORARY,
                 .file = call_option(call, "file")},
        .renderer = cli_renderer(call),
        .options = {.is_raw = call_flag(call, "raw")},
    };
    bool ok = output_check(call, REPORT_FORMATS, err) &&
              (!call_flag(call, "limit") || call_limit(call, &shell.limit, err)) &&
              find_params(call, &shell.user.params, err) &&
              (is_prompt(call) || read_script(call, &script, err)) && open_warehouse(call, err);
    shell.user.db = call->query.db;
    ok = ok && (is_prompt(call) ? converse(call, &shell, err) : run_script(call, &shell, &script, err)) &&
         check_committed(&shell, err);
    buffer_free(&script);
    return ok;
}

static const struct option options[] = {
    {"file", "FILE", "read the SQL from FILE"},
    {"param", "NAME=VALUE", "the value of :NAME; a number, unless it is in 'quotes' or has a leading zero"},
    {"profile", "PATH", "query this profile, not the warehouse; several become runs 1, 2..."},
    {"write", NULL, "let statements change the warehouse, and open other files"},
    FORMAT_OPTION,
    OUTPUT_OPTION,
    LIMIT_OPTION,
    {"raw", NULL, "in CSV and TSV, do not guard texts that a spreadsheet would run as formulas"},
    {"from", "FORMAT", "with --profile: its format, if that is not recognised"},
    {"encoding", "NAME", "with --profile: its encoding, if not UTF-8"},
    {"decimal", "point|comma", "with a CSV --profile: the decimal mark, where numbers leave a doubt"},
    {0},
};

const struct command sql_command = {
    .name = "sql",
    .arguments = "[QUERY]",
    .summary = "ask anything, in SQL",
    .details =
        "The statements come from the argument, --file or standard input; on a terminal, from a prompt. They "
        "may make temporary tables and views, but change nothing else without --write. The query '.tables' "
        "lists the tables, and '.schema NAME' explains the columns of one.\n"
        "Beside SQLite's functions there are median(x), percentile(x, p), stdev(x), demangle(name), "
        "node_path(id), x REGEXP y, and the table run_ids(RUN).",
    .examples = "profdb sql \"SELECT function, self FROM flat_profile WHERE run_id IN run_ids('latest') "
                "ORDER BY self DESC\"\n"
                "profdb sql --profile cpu.pb.gz \"SELECT path, self FROM call_tree ORDER BY self DESC\"\n"
                "profdb sql --file trend.sql --param function=parse --format csv",
    .options = {options},
    .run = run_sql,
};
