/* run_ids(RUN [, benchmark]): a table with the run_id of each run that a RUN names, oldest first. */
#include "query/functions/functions.h"

#include "query/runs/select.h"

#include <stdlib.h>

enum { RUN_ID, SELECTOR, BENCHMARK, COLUMNS };

struct run_table {
    sqlite3_vtab base;
    sqlite3 *db;
};

struct run_cursor {
    sqlite3_vtab_cursor base;
    struct query query;
    struct run_set runs;
    size_t at;
};

static int connect_table(sqlite3 *db, void *unused, int count, const char *const *arguments,
                         sqlite3_vtab **out, char **message)
{
    (void)unused, (void)count, (void)arguments, (void)message;
    int status =
        sqlite3_declare_vtab(db, "CREATE TABLE x(run_id INTEGER, selector HIDDEN, of_benchmark HIDDEN)");
    struct run_table *table = status == SQLITE_OK ? calloc(1, sizeof *table) : NULL;
    if (!table)
        return status == SQLITE_OK ? SQLITE_NOMEM : status;
    table->db = db;
    *out = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    sqlite3_free(table->zErrMsg);
    free(table);
    return SQLITE_OK;
}

static int fail_table(sqlite3_vtab *table, const char *message, const char *hint)
{
    sqlite3_free(table->zErrMsg);
    table->zErrMsg = sqlite3_mprintf("%s\nhint: %s", message, hint);
    return SQLITE_ERROR;
}

static int choose_plan(sqlite3_vtab *table, sqlite3_index_info *info)
{
    (void)table;
    int given[COLUMNS] = {-1, -1, -1};
    for (int i = 0; i < info->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
        if (constraint->iColumn < SELECTOR || constraint->op != SQLITE_INDEX_CONSTRAINT_EQ)
            continue;
        if (!constraint->usable)
            return SQLITE_CONSTRAINT;
        given[constraint->iColumn] = i;
    }
    /* The planner also asks about each branch of an OR, without the arguments. That is no mistake of the
     * user's, so this plan fails only if there is no other, and it runs. */
    if (given[SELECTOR] < 0) {
        info->estimatedCost = 1e99;
        return SQLITE_OK;
    }
    for (int column = SELECTOR; column < COLUMNS && given[column] >= 0; column++)
        info->aConstraintUsage[given[column]] = (struct sqlite3_index_constraint_usage){column, true};
    /* Few rows that are dear to find: so it is the outer loop of a join. */
    info->estimatedRows = 2;
    info->estimatedCost = 1000;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out)
{
    (void)table;
    struct run_cursor *cursor = calloc(1, sizeof *cursor);
    *out = (sqlite3_vtab_cursor *)cursor;
    return cursor ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    arena_free(&((struct run_cursor *)base)->query.arena);
    free(base);
    return SQLITE_OK;
}

static int start_cursor(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                        sqlite3_value **arguments)
{
    (void)plan, (void)unused;
    struct run_cursor *cursor = (struct run_cursor *)base;
    arena_free(&cursor->query.arena);
    *cursor = (struct run_cursor){*base, {((struct run_table *)base->pVtab)->db}};
    if (!count)
        return fail_table(base->pVtab, "run_ids needs a RUN",
                          "write run_ids('latest'), or run_ids('latest', 'BENCHMARK')");
    const char *selector = (const char *)sqlite3_value_text(arguments[0]),
               *benchmark = count > 1 ? (const char *)sqlite3_value_text(arguments[1]) : NULL;
    struct error err;
    if (!selector)
        return sqlite3_value_type(arguments[0]) == SQLITE_NULL ? SQLITE_OK : SQLITE_NOMEM;
    return runs_select(&cursor->query, selector, benchmark, SELECT_TO_LIST, &cursor->runs, &err)
               ? SQLITE_OK
               : fail_table(base->pVtab, err.message, err.hint);
}

static int step_cursor(sqlite3_vtab_cursor *base)
{
    ((struct run_cursor *)base)->at++;
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    const struct run_cursor *cursor = (struct run_cursor *)base;
    return cursor->at >= cursor->runs.count;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    const struct run_cursor *cursor = (struct run_cursor *)base;
    *rowid = cursor->runs.ids[cursor->at];
    return SQLITE_OK;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct run_cursor *cursor = (struct run_cursor *)base;
    if (column == RUN_ID)
        sqlite3_result_int64(context, cursor->runs.ids[cursor->at]);
    return SQLITE_OK;
}

int add_run_ids(sqlite3 *db)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = choose_plan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_cursor,
        .xNext = step_cursor,
        .xEof = is_at_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };
    return sqlite3_create_module(db, "run_ids", &module, NULL);
}
