/* From the names that a user types to the metrics and functions of some runs. */
#include "query/scope/scope.h"

#include "query/suggest.h"

static const char find_function_sql[] = {
#include "query/scope/find_function.sql.inc"
};

#define RUN_METRICS " FROM run_metrics JOIN metrics ON id = metric_id WHERE run_id = :run"

struct metric_names {
    struct query *q;
    struct value run;
    ARRAY(const char *) names;
};

static bool add_names(struct metric_names *m, const char *sql, struct span name, struct error *err)
{
    sqlite3_stmt *row = sql_prepare(m->q->db, sql, PARAMS({"run", m->run}, {"name", value_span(name)}), err);
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        const char *copy = arena_copy(&m->q->arena, value_as_span(sql_column(row, 0)));
        ok = (copy && array_add(&m->names, copy)) || fail_memory(err);
    }
    sqlite3_finalize(row);
    return ok;
}

static bool add_named(struct metric_names *m, struct span name, struct error *err)
{
    return add_names(
        m, "SELECT name" RUN_METRICS " AND name = :name COLLATE NOCASE ORDER BY name = :name DESC LIMIT 1",
        name, err);
}

static bool fail_unknown(struct metric_names *m, struct span name, struct error *err)
{
    const struct param *params = PARAMS({"run", m->run});
    const char *typed = arena_copy(&m->q->arena, name);
    struct value known;
    if (!sql_row(m->q->db,
                 "SELECT group_concat(name, ', ') FROM (SELECT name" RUN_METRICS " ORDER BY position)",
                 params, &m->q->arena, &known, 1, err))
        return false;
    (void)fail(err, NULL, "--metric: run %lld has no metric '%.*s'", (long long)m->run.integer,
               SPAN_SHOWN(name));
    error_hint(err, "it has %s", value_as_span(known).data);
    return typed && suggest(m->q, typed, "SELECT name" RUN_METRICS, params, err);
}

static bool add_list(struct metric_names *m, struct span rest, struct error *err)
{
    for (struct span name; span_next(&rest, ',', &name);) {
        size_t before = m->names.count;
        if (!add_named(m, span_trim(name), err) || (m->names.count == before && !fail_unknown(m, name, err)))
            return false;
    }
    return true;
}

bool scope_metrics(struct query *q, const struct run_set *runs, const char *text, struct metric_list *out,
                   struct error *err)
{
    struct metric_names m = {q, value_integer(runs->ids[runs->count - 1])};
    struct span typed = span_of(text);
    bool ok = text ? add_named(&m, typed, err)
                   : add_names(&m, "SELECT name" RUN_METRICS " AND is_default", typed, err);
    if (ok && !m.names.count)
        ok = span_is(typed, "all")
                 ? add_names(&m, "SELECT name" RUN_METRICS " ORDER BY is_default DESC, position", typed, err)
                 : add_list(&m, typed, err);
    ok = ok && (m.names.count || fail_unknown(&m, typed, err)) &&
         ((out->names = arena_array(&q->arena, m.names.count, sizeof *out->names)) || fail_memory(err));
    if (ok)
        memcpy(out->names, m.names.items, m.names.count * sizeof *out->names);
    out->count = m.names.count;
    free(m.names.items);
    return ok;
}

bool scope_find_function(const struct scope *scope, const char *text, struct function_set *out,
                         struct error *err)
{
    struct value row[3];
    if (!sql_row(scope->q->db, find_function_sql, PARAMS({"text", value_text(text)}), &scope->q->arena, row,
                 3, err))
        return false;
    *out = (struct function_set){value_as_span(row[0]).data, value_as_span(row[1]).data, row[2].integer};
    if (out->count)
        return true;
    (void)fail(err, "'profdb top RUN --limit 0' lists the functions", "%s has no function '%s'%s%s",
               scope->runs.label, text, scope->is_filtered ? " after " : "",
               scope->is_filtered ? scope->filter_text : "");
    return suggest(scope->q, text,
                   strchr(text, '@') ? "SELECT key || '@' || file_name FROM scope_flat ORDER BY total DESC"
                                     : "SELECT key FROM scope_flat ORDER BY total DESC",
                   NULL, err);
}
