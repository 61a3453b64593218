/* One use of a command: what was typed, and what is open while it runs. */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include "cli/command.h"
#include "cli/console.h"
#include "ingest/store/store.h"
#include "query/scope/scope.h"
#include "schema/warehouse.h"

enum exit_status { EXIT_DONE = 0, EXIT_REGRESSION = 1, EXIT_ERROR = 2 };

struct given_option {
    const struct option *option;
    const char *value; /* NULL if it takes none */
};

/* Set `console`, and leave the rest zero. It must not move once a warehouse is open. */
struct call {
    const struct console *console;
    const struct command *command;
    ARRAY(const char *) arguments;
    ARRAY(struct given_option) options; /* in the order written */
    bool is_for_people;                 /* The report will be text, Markdown or HTML. */
    bool forbids_paths;                 /* A RUN is never a file. */
    enum exit_status status;            /* for a command that succeeds and yet must not exit with 0 */

    sqlite3 *warehouse;
    sqlite3 *scratch;   /* where profiles that are named by their paths are read to */
    struct query query; /* on one of the two; its arena lasts as long as the call */
    struct buffer script;
    struct wait_notice notice;
};

/* ---- What was typed (cli/parse.c, cli/given.c) ---- */

/* The words after the program's name, which must outlive the call. With none, the command is `help`. */
bool call_parse(struct call *call, size_t count, const char *const *words, struct error *err);

/* The last value given; else NULL, or the default. A name that no command has aborts, here and below. */
const char *call_option(const struct call *call, const char *name);
const char *call_option_or(const struct call *call, const char *name, const char *otherwise);
bool call_flag(const struct call *call, const char *name);

/* Whether the option's last value is this one; or any of its values, for one that may be repeated. */
bool call_option_is(const struct call *call, const char *name, const char *value);
bool call_has_value(const struct call *call, const char *name, const char *value);

/* Each value of an option that may be repeated, in the order written:
 * `for (struct option_values each = {call, "tag"}; option_next_value(&each);)`. */
struct option_values {
    const struct call *call;
    const char *name, *value;
    size_t next;
};
bool option_next_value(struct option_values *each);

/* These leave `*out` as it is if the option was not given. A percentage may end in '%', and stays one. */
bool call_integer(const struct call *call, const char *name, int64_t least, int64_t *out, struct error *err);
bool call_real(const struct call *call, const char *name, double least, double *out, struct error *err);

/* --limit, else ROWS_FOR_PEOPLE for people and ALL_ROWS for programs. */
bool call_limit(const struct call *call, int64_t *out, struct error *err);

/* ---- The runs that it names (cli/call.c) ---- */

const char *call_warehouse_path(const struct call *call);

/* Opens the warehouse if it is not open, and makes it the query's. For WAREHOUSE_READ it also begins a
 * transaction, so that a report sees one state of the warehouse. */
bool call_open(struct call *call, enum warehouse_mode mode, struct error *err);

/* Ends any such transaction, so that no writer waits while the output is made or read. */
bool call_unlock(struct call *call, struct error *err);

/* Whether a RUN is a profile's path (or several with commas, or "-"). */
bool call_is_path(const struct call *call, const char *run);

/* The runs that each RUN names, all on the query's connection. If any is a path, that is the scratch
 * warehouse. `detail` is what the command needs of them; the filters can add to it. */
bool call_select(struct call *call, const char *const *runs, size_t count, enum detail detail,
                 struct run_set *out, struct error *err);

/* The two steps by which stored runs and files get there: first copy all the stored runs that are needed,
 * with their ids; then read each path, as a run of --benchmark. Both make the scratch warehouse
 * the query's. */
bool call_copy_runs(struct call *call, const struct run_set *stored, enum detail detail, struct error *err);
bool call_read_paths(struct call *call, const char *paths, enum detail detail, struct run_set *out,
                     struct error *err);

/* The runs with the call's --metric, --unit and filters. */
bool call_scope_spec(struct call *call, const struct run_set *runs, struct scope_spec *out,
                     struct error *err);

/* All of the above for the command's first argument. */
bool call_open_scope(struct call *call, enum detail detail, struct scope *out, struct error *err);

/* Adds --iterations and each --tag to the spec. */
bool call_describe_run(struct call *call, struct run_spec *spec, struct error *err);

/* The options that say how a file is read. */
bool call_read_options(struct call *call, struct read_options *out, struct error *err);

/* Free any table first. */
void call_free(struct call *call);

#endif
