/* The virtual table of a stand-in. Each plan is a query of the stored view, which has the columns that are
 * used, and the conditions that the view can search by. Only `path` is never asked of it. */
#include "query/functions/functions.h"
#include "query/stand_ins/node_paths.h"
#include "query/stand_ins/stand_ins.h"

static const char callers_sql[] = {
#include "query/stand_ins/callers.sql.inc"
};
static const char cursor_type[] = "stand_in_cursor";

enum { MOST_COLUMNS = 32, MOST_CONDITIONS = 16, MANY_RUNS = 10000 };

/* What a plan does with its last argument. The query's last parameter is then a node with that path, or the
 * cursor that has the pattern. */
enum path_use { PATH_UNUSED, PATH_EQUALS, PATH_MATCHES };

struct view_column {
    const char *name;
    bool is_integer, is_text; /* as declared; an expression is neither */
};

struct stand_in {
    sqlite3_vtab base;
    const struct stood_for *of;
    struct arena arena;
    struct view_column columns[MOST_COLUMNS];
    int count, path, node; /* The last two are columns, or -1. */
    struct node_cache cache;
    /* A subquery opens its cursor anew for each row, and finds its query here. */
    ARRAY(sqlite3_stmt *) idle;
    /* The user's statement may read nothing else of the warehouse, so this one holds it still meanwhile. */
    sqlite3_stmt *hold;
    int cursors;
};

struct stand_in_cursor {
    sqlite3_vtab_cursor base;
    sqlite3_stmt *row;
    enum path_use use;
    struct path_walk walk;
    bool is_at_end;
};

static struct stand_in *table_of(const struct stand_in_cursor *cursor)
{
    return (struct stand_in *)cursor->base.pVtab;
}

/* ---- The table ---- */

static int disconnect_table(sqlite3_vtab *base)
{
    struct stand_in *table = (struct stand_in *)base;
    for (size_t i = 0; i < table->idle.count; i++)
        sqlite3_finalize(table->idle.items[i]);
    sqlite3_finalize(table->hold);
    node_cache_free(&table->cache);
    arena_free(&table->arena);
    sqlite3_free(base->zErrMsg);
    free(table->idle.items);
    free(table);
    return SQLITE_OK;
}

/* Its columns are those of `all`, a query of the view. An outer join tells rows apart by the key. */
static int declare(struct stand_in *table, sqlite3_stmt *all)
{
    struct buffer sql = {0};
    if ((table->count = sqlite3_column_count(all)) > MOST_COLUMNS)
        return SQLITE_ERROR;
    buffer_add_text(&sql, "CREATE TABLE x(");
    for (int i = 0; i < table->count && !sql.failed; i++) {
        const char *given = sqlite3_column_name(all, i),
                   *name = given ? arena_copy(&table->arena, span_of(given)) : NULL;
        struct span type = span_of(sqlite3_column_decltype(all, i));
        struct view_column column = {name, span_is(type, "INTEGER"), span_is(type, "TEXT")};
        table->columns[i] = column;
        table->path = span_is(span_of(name), "path") ? i : table->path;
        table->node = span_is(span_of(name), "node_id") ? i : table->node;
        buffer_format(&sql, "\"%s\" %s, ", span_of(name).data,
                      column.is_integer || column.is_text ? type.data : "");
        sql.failed |= !name;
    }
    buffer_format(&sql, "PRIMARY KEY (%s)) WITHOUT ROWID", table->of->key);
    const char *text = buffer_text(&sql);
    int status = sql.failed                            ? SQLITE_NOMEM
                 : table->path >= 0 && table->node < 0 ? SQLITE_ERROR
                                                       : sqlite3_declare_vtab(table->cache.db, text);
    buffer_free(&sql);
    return status;
}

static int connect_table(sqlite3 *db, void *unused, int count, const char *const *arguments,
                         sqlite3_vtab **out, char **message)
{
    (void)unused, (void)count, (void)message;
    const struct stood_for *of = stood_for;
    while (of < stood_for + STAND_INS && strcmp(of->view, arguments[2]) != 0)
        of++;
    if (of == stood_for + STAND_INS || strcmp(arguments[1], "temp") != 0)
        return SQLITE_ERROR;
    struct stand_in *table = malloc(sizeof *table);
    if (!table)
        return SQLITE_NOMEM;
    *table = (struct stand_in){.of = of, .path = -1, .node = -1, .cache = {db}};
    sqlite3_stmt *all = NULL;
    const char *sql = arena_format(&table->arena, "SELECT * FROM main.%s", of->view);
    int status = sql ? sqlite3_prepare_v2(db, sql, -1, &all, NULL) : SQLITE_NOMEM;
    status = status ? status : declare(table, all);
    status =
        status ? status : sqlite3_prepare_v2(db, "SELECT 1 FROM main.sqlite_schema", -1, &table->hold, NULL);
    sqlite3_finalize(all);
    if (status)
        disconnect_table(&table->base);
    else
        *out = &table->base;
    return status;
}

/* It differs from connect_table, so that the module is no table of its own name. */
static int create_table(sqlite3 *db, void *unused, int count, const char *const *arguments,
                        sqlite3_vtab **out, char **message)
{
    return connect_table(db, unused, count, arguments, out, message);
}

/* ---- Plans ---- */

struct planning {
    const struct stand_in *table;
    sqlite3_index_info *info;
    struct buffer sql, conditions;
    int arguments;
    double runs;           /* how many are read */
    double share;          /* of a run's rows that are given */
    bool searches;         /* It goes straight to them. */
    int callee, callee_id; /* the arguments that those columns equal, or 0 */
    bool repeats;          /* Some condition is no constant, so the query may run many times. */
};

static const char *operator_of(unsigned char op, struct view_column column)
{
    if (op == SQLITE_INDEX_CONSTRAINT_EQ && (column.is_integer || column.is_text))
        return "=";
    return !column.is_integer                 ? NULL
           : op == SQLITE_INDEX_CONSTRAINT_IS ? "IS"
           : op == SQLITE_INDEX_CONSTRAINT_LT ? "<"
           : op == SQLITE_INDEX_CONSTRAINT_LE ? "<="
           : op == SQLITE_INDEX_CONSTRAINT_GT ? ">"
           : op == SQLITE_INDEX_CONSTRAINT_GE ? ">="
                                              : NULL;
}

static bool is_usable(sqlite3_index_info *info, int i)
{
    return info->aConstraint[i].usable && info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_LIMIT &&
           info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_OFFSET && info->aConstraint[i].iColumn >= 0 &&
           sqlite3_stricmp(sqlite3_vtab_collation(info, i), "BINARY") == 0;
}

static void add_condition(struct planning *p, int i)
{
    const struct sqlite3_index_constraint *constraint = &p->info->aConstraint[i];
    struct view_column column = p->table->columns[constraint->iColumn];
    const char *op = operator_of(constraint->op, column);
    bool is_run = strcmp(column.name, "run_id") == 0,
         is_searched = span_is_among(span_of(column.name), p->table->of->searched),
         is_equal =
             constraint->op == SQLITE_INDEX_CONSTRAINT_EQ || constraint->op == SQLITE_INDEX_CONSTRAINT_IS;
    if (constraint->op == SQLITE_INDEX_CONSTRAINT_ISNULL && column.is_integer) {
        buffer_format(&p->conditions, " AND \"%s\" IS NULL", column.name);
        p->searches |= is_searched;
    }
    /* Each value of an IN would have the whole run read again. */
    if (!op || (!is_run && !is_searched && sqlite3_vtab_in(p->info, i, -1)))
        return;
    sqlite3_value *constant;
    p->repeats |= sqlite3_vtab_rhs_value(p->info, i, &constant) != SQLITE_OK;
    buffer_format(&p->conditions, " AND \"%s\" %s ?%d", column.name, op, ++p->arguments);
    p->info->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){p->arguments, column.is_integer};
    if (is_run)
        p->runs = is_equal || p->runs < MANY_RUNS ? 1 : p->runs / MANY_RUNS;
    else
        p->share /= 2;
    p->searches |= is_equal && is_searched;
    p->callee = is_equal && strcmp(column.name, "callee") == 0 ? p->arguments : p->callee;
    p->callee_id = is_equal && strcmp(column.name, "callee_id") == 0 ? p->arguments : p->callee_id;
}

/* In many runs, it pays to find a callee's callers first. */
static void add_source(struct planning *p)
{
    buffer_add_text(&p->sql, " FROM ");
    if (p->searches || p->runs < MANY_RUNS || !(p->callee || p->callee_id)) {
        buffer_format(&p->sql, "main.%s", p->table->of->view);
        return;
    }
    buffer_format(
        &p->sql,
        "(WITH wanted AS MATERIALIZED (SELECT id FROM main.functions WHERE %s = ?%d) SELECT * FROM (\n%s))\n"
        "CROSS JOIN main.call_edges USING (run_id, caller_id, callee_id)",
        p->callee_id ? "id" : "name", p->callee_id ? p->callee_id : p->callee, callers_sql);
    p->runs = MANY_RUNS;
}

/* SQLite tests the condition on `path` again. */
static enum path_use add_path_condition(struct planning *p)
{
    enum path_use use = PATH_UNUSED;
    int chosen = 0;
    for (int i = 0; i < p->info->nConstraint && use != PATH_EQUALS; i++) {
        unsigned char op = p->info->aConstraint[i].op;
        bool is_pattern = op == SQLITE_INDEX_CONSTRAINT_LIKE || op == SQLITE_INDEX_CONSTRAINT_GLOB;
        if (is_usable(p->info, i) && p->info->aConstraint[i].iColumn == p->table->path &&
            (op == SQLITE_INDEX_CONSTRAINT_EQ || (is_pattern && !use))) {
            use = is_pattern ? PATH_MATCHES : PATH_EQUALS;
            chosen = i;
        }
    }
    if (use)
        p->info->aConstraintUsage[chosen].argvIndex = ++p->arguments;
    if (use)
        buffer_format(&p->conditions,
                      use == PATH_EQUALS ? " AND node_id = ?%d" : " AND path_may_match(?%d, node_id)",
                      p->arguments);
    p->searches |= use == PATH_EQUALS;
    p->share /= use == PATH_MATCHES ? 4 : 1;
    return use;
}

static bool is_used(const struct planning *p, int column)
{
    return column >= 0 && p->info->colUsed >> column & 1;
}

/* The view sorts rows that have no paths yet. SQLite would hold every path in memory, unless it has a LIMIT.
 */
static void add_order(struct planning *p)
{
    sqlite3_index_info *info = p->info;
    bool sorts = info->nOrderBy && info->idxNum == PATH_UNUSED && !p->repeats && is_used(p, p->table->path);
    for (int i = 0; i < info->nConstraint; i++)
        sorts &= info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_LIMIT;
    for (int i = 0; i < info->nOrderBy; i++)
        sorts &= info->aOrderBy[i].iColumn >= 0 && info->aOrderBy[i].iColumn != p->table->path;
    for (int i = 0; sorts && i < info->nOrderBy; i++)
        buffer_format(&p->sql, "%s\"%s\"%s", i ? ", " : " ORDER BY ",
                      p->table->columns[info->aOrderBy[i].iColumn].name,
                      info->aOrderBy[i].desc ? " DESC" : "");
    info->orderByConsumed = sorts;
}

/* SQLite may read the key's columns without saying so. */
static void add_columns(struct planning *p)
{
    for (int i = 0; i < p->table->count; i++) {
        const char *name = p->table->columns[i].name;
        bool is_needed = is_used(p, i);
        for (struct span rest = span_of(p->table->of->key), part; span_next(&rest, ',', &part);)
            is_needed |= span_is(span_trim(part), name);
        buffer_add_text(&p->sql, i ? ", " : "SELECT ");
        if (is_needed && i != p->table->path)
            buffer_format(&p->sql, "\"%s\"", name);
        else
            buffer_add_text(&p->sql, "NULL");
    }
}

/* The planner's statistics give `runs` a billion rows, and reading all runs must cost more than reading that.
 */
static int choose_plan(sqlite3_vtab *base, sqlite3_index_info *info)
{
    struct planning p = {(const struct stand_in *)base, info, .runs = 1e11, .share = 1};
    for (int i = 0; i < info->nConstraint && i < MOST_CONDITIONS; i++)
        if (is_usable(info, i) && info->aConstraint[i].iColumn != p.table->path)
            add_condition(&p, i);
    info->idxNum = (int)add_path_condition(&p);
    add_columns(&p);
    add_source(&p);
    buffer_format(&p.sql, " WHERE 1%s", buffer_text(&p.conditions));
    add_order(&p);
    double rows = p.runs * (p.searches ? 2 : 20000);
    info->estimatedRows = (sqlite3_int64)(rows * p.share) + 1;
    info->estimatedCost = rows * (1 + p.share) + 10;
    info->idxStr = sqlite3_mprintf("%s", buffer_text(&p.sql));
    info->needToFreeIdxStr = true;
    bool ok = info->idxStr && !p.sql.failed && !p.conditions.failed;
    buffer_free(&p.conditions);
    buffer_free(&p.sql);
    return ok ? SQLITE_OK : SQLITE_NOMEM;
}

/* ---- Cursors ---- */

static int pass_on(struct stand_in *table, int status)
{
    if (status && status == sqlite3_errcode(table->cache.db)) {
        sqlite3_free(table->base.zErrMsg);
        table->base.zErrMsg = sqlite3_mprintf("%s", sqlite3_errmsg(table->cache.db));
    }
    return status;
}

/* There is room among the idle queries for that of each cursor. */
static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out)
{
    struct stand_in *table = (struct stand_in *)base;
    size_t room = table->idle.count + (size_t)table->cursors + 1;
    struct stand_in_cursor *cursor = array_reserve(&table->idle, room) ? calloc(1, sizeof *cursor) : NULL;
    int status = !cursor ? SQLITE_NOMEM : table->cursors ? SQLITE_ROW : sqlite3_step(table->hold);
    if (status != SQLITE_ROW) {
        free(cursor);
        return pass_on(table, status);
    }
    table->cursors++;
    *out = (sqlite3_vtab_cursor *)cursor;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct stand_in_cursor *cursor = (struct stand_in_cursor *)base;
    struct stand_in *table = table_of(cursor);
    sqlite3_reset(cursor->row);
    if (cursor->row)
        table->idle.items[table->idle.count++] = cursor->row;
    if (!--table->cursors)
        sqlite3_reset(table->hold);
    path_walk_free(&cursor->walk);
    free(cursor);
    return SQLITE_OK;
}

static int take_query(struct stand_in_cursor *cursor, const char *sql)
{
    struct stand_in *table = table_of(cursor);
    if (cursor->row && strcmp(sqlite3_sql(cursor->row), sql) == 0)
        return sqlite3_reset(cursor->row);
    sqlite3_finalize(cursor->row);
    for (size_t i = 0; i < table->idle.count; i++) {
        if (strcmp(sqlite3_sql(table->idle.items[i]), sql) == 0) {
            cursor->row = table->idle.items[i];
            table->idle.items[i] = table->idle.items[--table->idle.count];
            return SQLITE_OK;
        }
    }
    return sqlite3_prepare_v2(table->cache.db, sql, -1, &cursor->row, NULL);
}

/* path_may_match(cursor, node): false only if the node's path cannot match the cursor's pattern. */
static void path_may_match(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct stand_in_cursor *cursor = sqlite3_value_pointer(arguments[0], cursor_type);
    int status =
        cursor ? path_walk_to(&cursor->walk, &table_of(cursor)->cache, sqlite3_value_int64(arguments[1]))
               : SQLITE_OK;
    if (status)
        sqlite3_result_error_code(context, status);
    else if (cursor)
        sqlite3_result_int(context, path_walk_may_match(&cursor->walk));
}

/* Turns the query to the next of the nodes that have the path. */
static int take_node(struct stand_in_cursor *cursor)
{
    cursor->is_at_end = !cursor->walk.found.count;
    sqlite3_reset(cursor->row);
    return cursor->is_at_end ? SQLITE_OK
                             : sqlite3_bind_int64(cursor->row, sqlite3_bind_parameter_count(cursor->row),
                                                  cursor->walk.found.items[--cursor->walk.found.count]);
}

static int step_cursor(sqlite3_vtab_cursor *base)
{
    struct stand_in_cursor *cursor = (struct stand_in_cursor *)base;
    int status = SQLITE_OK;
    while (!status && !cursor->is_at_end) {
        if ((status = sqlite3_step(cursor->row)) == SQLITE_ROW)
            return SQLITE_OK;
        status = status == SQLITE_DONE ? take_node(cursor) : status;
    }
    return pass_on(table_of(cursor), status);
}

static int use_path(struct stand_in_cursor *cursor, sqlite3_value *argument)
{
    if (sqlite3_value_type(argument) == SQLITE_NULL) {
        cursor->is_at_end = true;
        return SQLITE_OK;
    }
    sqlite3_value *copy = sqlite3_value_type(argument) == SQLITE_TEXT ? NULL : sqlite3_value_dup(argument);
    struct span text = {(const char *)sqlite3_value_text(copy ? copy : argument)};
    text.size = (size_t)sqlite3_value_bytes(copy ? copy : argument);
    int status = !text.data ? SQLITE_NOMEM
                 : cursor->use == PATH_MATCHES
                     ? path_walk_expect(&cursor->walk, text)
                     : path_walk_find(&cursor->walk, &table_of(cursor)->cache, text);
    sqlite3_value_free(copy);
    if (status || cursor->use == PATH_EQUALS)
        return status ? status : take_node(cursor);
    return sqlite3_bind_pointer(cursor->row, sqlite3_bind_parameter_count(cursor->row), cursor, cursor_type,
                                NULL);
}

static int start_cursor(sqlite3_vtab_cursor *base, int use, const char *sql, int count,
                        sqlite3_value **arguments)
{
    struct stand_in_cursor *cursor = (struct stand_in_cursor *)base;
    cursor->use = (enum path_use)use;
    cursor->is_at_end = false;
    cursor->walk.found.count = 0;
    int status = take_query(cursor, sql);
    for (int i = 0; !status && i < count - (use != PATH_UNUSED); i++)
        status = sqlite3_bind_value(cursor->row, i + 1, arguments[i]);
    status = status || !use ? status : use_path(cursor, arguments[count - 1]);
    return status ? pass_on(table_of(cursor), status) : step_cursor(base);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((struct stand_in_cursor *)base)->is_at_end;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    struct stand_in_cursor *cursor = (struct stand_in_cursor *)base;
    struct stand_in *table = table_of(cursor);
    if (column != table->path) {
        sqlite3_result_value(context, sqlite3_column_value(cursor->row, column));
        return SQLITE_OK;
    }
    int status = path_walk_to(&cursor->walk, &table->cache, sqlite3_column_int64(cursor->row, table->node));
    if (!status)
        sql_result(context, value_span(buffer_span(&cursor->walk.text)));
    return pass_on(table_of(cursor), status);
}

int add_stand_in_module(sqlite3 *db)
{
    static const sqlite3_module module = {
        .xCreate = create_table,
        .xConnect = connect_table,
        .xBestIndex = choose_plan,
        .xDisconnect = disconnect_table,
        .xDestroy = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_cursor,
        .xNext = step_cursor,
        .xEof = is_at_end,
        .xColumn = read_column,
    };
    int status = sqlite3_create_module(db, "stand_in", &module, NULL);
    return status ? status
                  : add_functions(
                        db, (const struct sql_function[]){{"path_may_match", 2, path_may_match}, {0}}, NULL);
}
