#include "schema/upkeep/verify.h"

#include "schema/script.h"

static const char file_sql[] = {
#include "schema/upkeep/verify_file.sql.inc"
};
static const char shared_sql[] = {
#include "schema/upkeep/verify_shared.sql.inc"
};
static const char metrics_sql[] = {
#include "schema/upkeep/verify_metrics.sql.inc"
};
static const char costs_sql[] = {
#include "schema/upkeep/verify_costs.sql.inc"
};

bool verification_add(struct verification *v, struct problem problem, struct error *err)
{
    return !problem.count ||
           ((problem.check = arena_copy(&v->arena, span_of(problem.check))) &&
            (problem.text = arena_copy(&v->arena, span_of(problem.text))) &&
            array_add(&v->problems, problem)) ||
           fail_memory(err);
}

/* Each statement of the text gives rows of run, check, problem and count. */
static bool run_checks(struct verification *v, const char *sql, const struct param *params, struct error *err)
{
    bool ok = true;
    while (ok && *sql) {
        sqlite3_stmt *rows;
        if (sqlite3_prepare_v2(v->db, sql, -1, &rows, &sql) != SQLITE_OK)
            return sql_fail(v->db, err);
        if (!rows)
            continue;
        if ((ok = sql_bind(rows, params, err)))
            script_add(v->script, rows, params);
        while (sql_next(rows, &ok, err))
            ok = verification_add(
                v,
                (struct problem){sqlite3_column_int64(rows, 0), value_as_span(sql_column(rows, 1)).data,
                                 value_as_span(sql_column(rows, 2)).data, sqlite3_column_int64(rows, 3)},
                err);
        sqlite3_finalize(rows);
    }
    return ok;
}

/* One metric of one run at a time, so that memory does not grow with the number of runs. */
static bool verify_costs(struct verification *v, struct error *err)
{
    sqlite3_stmt *metrics = sql_prepare(v->db, metrics_sql, PARAMS({"runs", value_text(v->runs)}), err);
    bool ok = true;
    while (sql_next(metrics, &ok, err)) {
        struct param params[7] = {0};
        for (int i = 0; ok && i < (int)COUNT_OF(params) - 1; i++) {
            params[i] = (struct param){sqlite3_column_name(metrics, i), sql_column(metrics, i)};
            ok = params[i].name || fail_memory(err);
        }
        ok = ok && run_checks(v, costs_sql, params, err);
    }
    sqlite3_finalize(metrics);
    return ok;
}

bool verify_tables(struct verification *v, struct error *err)
{
    if (!run_checks(v, file_sql, NULL, err))
        return false;
    /* SQLite lists a page for which it had no memory as if it were damaged. */
    for (size_t i = 0; i < v->problems.count; i++)
        if (span_ends(span_of(v->problems.items[i].text), "error code=7"))
            return fail_memory(err);
    v->is_unreadable = v->problems.count > 0;
    return v->is_unreadable ||
           (run_checks(v, shared_sql, NULL, err) && verify_recursion(v, err) && verify_costs(v, err));
}

void verification_free(struct verification *v)
{
    free(v->problems.items);
    arena_free(&v->arena);
}
