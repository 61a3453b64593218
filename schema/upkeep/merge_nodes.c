#include "schema/upkeep/merge_nodes.h"

#include "schema/batch.h"
#include "schema/chains.h"
#include "schema/support/id_map.h"

static const char rows_sql[] = {
#include "schema/upkeep/merge_nodes.sql.inc"
};

struct counterpart {
    int64_t id; /* 0 for none */
    bool is_shifted;
};

struct counterparts {
    struct id_map numbers; /* by the id there */
    ARRAY(struct counterpart) ours;
};

struct merging {
    struct counterparts nodes, functions;
    int64_t last_old, last;
    sqlite3_stmt *find;
    struct batch batch;
    struct error *err;
};

static bool add_counterpart(struct merging *m, struct counterparts *all, int64_t theirs, int64_t ours)
{
    return id_map_get(&all->numbers, theirs) ||
           (array_add(&all->ours, (struct counterpart){ours}) &&
            id_map_put(&all->numbers, theirs, (uint32_t)all->ours.count)) ||
           fail_memory(m->err);
}

/* NULL for what is not in use. */
static struct counterpart *find_counterpart(const struct counterparts *all, int64_t theirs)
{
    uint32_t number = id_map_get(&all->numbers, theirs);
    return number ? &all->ours.items[number - 1] : NULL;
}

static struct counterpart counterpart_of(const struct counterparts *all, int64_t theirs)
{
    const struct counterpart *found = find_counterpart(all, theirs);
    return found ? *found : (struct counterpart){0};
}

/* The other warehouse is still being verified, so its rows may hold anything. */
static int64_t first_of_chain(sqlite3_stmt *row)
{
    int64_t last = sqlite3_column_int64(row, 0), above = sqlite3_column_int64(row, 1);
    return above > 0 && above <= last % CHAIN_IDS ? last - above : last;
}

static bool take_range(struct merging *m, sqlite3_stmt *row)
{
    int64_t id = first_of_chain(row), last = sqlite3_column_int64(row, 0);
    bool ok = add_counterpart(m, &m->nodes, id, 0);
    while (ok && id < last)
        ok = add_counterpart(m, &m->nodes, ++id, 0);
    return ok;
}

static bool take_function(struct merging *m, sqlite3_stmt *row)
{
    return add_counterpart(m, &m->functions, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1));
}

/* Nodes match by their path. A parent has come before, and the children of a new one are new. */
static bool take_node(struct merging *m, sqlite3_stmt *row)
{
    enum { ID, PARENT, FUNCTION, LEVEL, OUTER_LEVEL, FIRST_EDGE, CALL_LINE };
    struct counterpart *node = find_counterpart(&m->nodes, sqlite3_column_int64(row, ID));
    if (!node)
        return true;
    struct counterpart parent = counterpart_of(&m->nodes, sqlite3_column_int64(row, PARENT));
    struct value function =
                     value_nonzero(counterpart_of(&m->functions, sqlite3_column_int64(row, FUNCTION)).id),
                 line = sql_column(row, CALL_LINE);
    bool ok = true;
    node->is_shifted = parent.is_shifted;
    if (parent.id <= m->last_old &&
        (ok = sql_bind(m->find,
                       PARAMS({"parent", value_nonzero(parent.id)}, {"function", function}, {"line", line}),
                       m->err)) &&
        sql_next(m->find, &ok, m->err)) {
        node->id = sqlite3_column_int64(m->find, 0);
        node->is_shifted |= sqlite3_column_int(m->find, 1);
    } else if (ok) {
        node->id = ++m->last;
        batch_add(&m->batch, value_nonzero(parent.id), function, sql_column(row, LEVEL),
                  sql_column(row, OUTER_LEVEL), sql_column(row, FIRST_EDGE), line);
    }
    return ok && !m->batch.failed;
}

/* A chain falls into the parts whose ids still follow one another here. */
static bool take_chain(struct merging *m, sqlite3_stmt *row)
{
    enum { LAST, ABOVE, RUN, METRIC, SELF, TOTAL, CALLS };
    struct value self = sql_column(row, SELF), calls = sql_column(row, CALLS);
    int64_t above = 0, id = first_of_chain(row), ours = counterpart_of(&m->nodes, id).id;
    for (bool is_last = false; !is_last;) {
        is_last = id == sqlite3_column_int64(row, LAST);
        int64_t next = is_last ? 0 : counterpart_of(&m->nodes, ++id).id;
        if (chain_may_go_on(ours, next)) {
            above++;
        } else {
            batch_add(&m->batch, sql_column(row, RUN), sql_column(row, METRIC), value_nonzero(ours),
                      value_integer(above), is_last ? self : (struct value){self.type},
                      sql_column(row, TOTAL), is_last ? calls : (struct value){calls.type});
            above = 0;
        }
        ours = next;
    }
    return !m->batch.failed;
}

static bool copy_rows(struct merging *m, sqlite3 *db)
{
    static const struct {
        bool (*take)(struct merging *m, sqlite3_stmt *row);
        const char *table;
    } steps[] = {
        {take_range},
        {take_function},
        {take_node, "main.nodes (parent_id, function_id, level, outer_level, first_edge, call_line)"},
        {take_chain, "main.chain_costs"},
    };
    struct kept_statements inserts = {db};
    const char *sql = rows_sql;
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(steps); i++) {
        sqlite3_stmt *rows;
        ok = sqlite3_prepare_v2(db, sql, -1, &rows, &sql) == SQLITE_OK || sql_fail(db, m->err);
        batch_start(&m->batch, &inserts, steps[i].table, m->err);
        while (sql_next(rows, &ok, m->err))
            ok = steps[i].take(m, rows);
        sqlite3_finalize(rows);
        sqlite3_reset(m->find);
        m->batch.failed |= !ok;
        ok = batch_finish(&m->batch);
    }
    kept_free(&inserts);
    return ok;
}

static void our_node(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    sql_result(
        context,
        value_nonzero(counterpart_of(sqlite3_user_data(context), sqlite3_value_int64(arguments[0])).id));
}

static void is_shifted(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    sqlite3_result_int(
        context, counterpart_of(sqlite3_user_data(context), sqlite3_value_int64(arguments[0])).is_shifted);
}

/* With NULL they are taken away. */
static int set_functions(sqlite3 *db, struct counterparts *nodes)
{
    int first = sqlite3_create_function(db, "our_node", 1, SQLITE_UTF8, nodes, nodes ? our_node : NULL, NULL,
                                        NULL),
        second = sqlite3_create_function(db, "is_shifted", 1, SQLITE_UTF8, nodes, nodes ? is_shifted : NULL,
                                         NULL, NULL);
    return first ? first : second;
}

bool merge_nodes(sqlite3 *db, const char *rest, struct error *err)
{
    struct merging m = {.err = err};
    bool ok = sql_integer(db, "SELECT max(id) FROM main.nodes", NULL, &m.last_old, err) &&
              (m.find = sql_prepare(db,
                                    "SELECT id, call_line IS NOT :line FROM main.nodes"
                                    " WHERE parent_id IS :parent AND function_id = :function",
                                    NULL, err));
    m.last = m.last_old;
    ok = ok && copy_rows(&m, db);
    sqlite3_finalize(m.find);
    ok = ok && sql_check_status(db, set_functions(db, &m.nodes), err) && sql_run(db, rest, NULL, err);
    set_functions(db, NULL);
    id_map_free(&m.nodes.numbers);
    id_map_free(&m.functions.numbers);
    free(m.nodes.ours.items);
    free(m.functions.ours.items);
    return ok;
}
