/* The questions that tell a function from its namesakes. */
#include "query/browse/browse.h"

#include "schema/names.h"

static const char function_name_sql[] = {
#include "query/browse/function_name.sql.inc"
};
static const char function_in_run_sql[] = {
#include "query/browse/function_in_run.sql.inc"
};
static const char known_sql[] = {
#include "query/browse/known.sql.inc"
};
static const char namesakes_sql[] = {
#include "query/browse/namesakes.sql.inc"
};

bool function_name(struct function_namer *namer, int64_t id, const char *runs, bool as_compared,
                   const char **out, struct error *err)
{
    *out = NULL;
    if (!namer->statement && !(namer->statement = sql_prepare(namer->q->db, function_name_sql, NULL, err)))
        return false;
    bool ok = sql_bind(namer->statement,
                       PARAMS({"id", value_integer(id)}, {"runs", value_text(runs)},
                              {"as_compared", value_integer(as_compared)}),
                       err);
    if (sql_next(namer->statement, &ok, err))
        ok = (*out = arena_copy(&namer->q->arena, value_as_span(sql_column(namer->statement, 0)))) ||
             fail_memory(err);
    sqlite3_reset(namer->statement);
    return ok;
}

void function_namer_free(struct function_namer *namer)
{
    sqlite3_finalize(namer->statement);
    namer->statement = NULL;
}

bool function_in_run(struct query *q, int64_t run, struct value name, struct value file, struct value line,
                     int64_t *out, struct error *err)
{
    struct buffer key = {0};
    name_key(&key, value_as_span(name));
    bool ok = (!key.failed || fail_memory(err)) &&
              sql_integer(q->db, function_in_run_sql,
                          PARAMS({"run", value_integer(run)}, {"key", value_span(buffer_span(&key))},
                                 {"file", file}, {"line", line}),
                          out, err);
    buffer_free(&key);
    return ok;
}

bool name_is_known(struct query *q, const char *text, bool is_case, bool *out, struct error *err)
{
    int64_t is_known = 0;
    bool ok =
        sql_integer(q->db, known_sql, PARAMS({"text", value_text(text)}, {"is_case", value_integer(is_case)}),
                    &is_known, err);
    *out = is_known;
    return ok;
}

bool report_namesakes(struct query *q, const char *functions, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"self", COLUMN_COST, WITH_SHARE},
        {"total", COLUMN_COST, WITH_SHARE | UNLESS_EMPTY},
        {"total_min", COLUMN_COST, DATA_ONLY},
        {"total_kind", COLUMN_TEXT, DATA_ONLY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"function", COLUMN_FUNCTION},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"line", COLUMN_ID, UNLESS_EMPTY},
        {"module", COLUMN_FILE, UNLESS_EMPTY},
        {"function_id", COLUMN_ID, UNSEEN},
        {0},
    };
    table_add_columns(out, columns);
    return table_fill(out, q, namesakes_sql, PARAMS({"functions", value_text(functions)}), ALL_ROWS, err);
}
