#include "schema/verify/verify.h"

#include "schema/script.h"
#include "schema/verify/costs.h"
#include "schema/warehouse.h"

#include <pthread.h>

static const char file_sql[] = {
#include "schema/verify/file.sql.inc"
};
static const char shared_sql[] = {
#include "schema/verify/shared.sql.inc"
};

/* Each statement of the text gives rows of run, check, problem and count. */
static bool run_checks(struct verification *v, const char *sql, struct error *err)
{
    bool ok = true;
    while (ok && *sql) {
        sqlite3_stmt *rows;
        if (sqlite3_prepare_v2(v->db, sql, -1, &rows, &sql) != SQLITE_OK)
            return sql_fail(v->db, err);
        if (!rows)
            continue;
        script_add(v->script, rows, NULL);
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

/* SQLite's own check of the pages takes as long as all the rest, so it has a thread and a connection. */
struct file_check {
    struct verification v;
    struct buffer script;
    sqlite3 *reader; /* of the rest, which is stopped if the file is damaged */
    bool ok;
    struct error error;
};

static void *check_file(void *context)
{
    struct file_check *c = context;
    c->ok = run_checks(&c->v, file_sql, &c->error);
    /* SQLite lists a page for which it had no memory as if it were damaged. */
    for (size_t i = 0; c->ok && i < c->v.problems.count; i++)
        c->ok = !span_ends(span_of(c->v.problems.items[i].text), "error code=7") || fail_memory(&c->error);
    if (c->v.problems.count)
        sqlite3_interrupt(c->reader);
    return NULL;
}

static bool check_rows(struct verification *v, struct error *err)
{
    struct stored_tree tree = {0};
    bool ok =
        stored_tree_load(&tree, v, err) && run_checks(v, shared_sql, err) && verify_costs(v, &tree, err);
    stored_tree_free(&tree);
    return ok;
}

bool verify_tables(struct verification *v, struct error *err)
{
    const char *path = sqlite3_db_filename(v->db, "main");
    if (!span_of(path).size)
        return check_rows(v, err);
    struct file_check c = {{warehouse_open(path, WAREHOUSE_UNTOUCHED, NULL, err)}, .reader = v->db};
    c.v.script = v->script ? &c.script : NULL;
    pthread_t thread;
    bool has_started = c.v.db && (pthread_create(&thread, NULL, check_file, &c) == 0 || fail_memory(err)),
         ok = has_started && check_rows(v, err);
    if (has_started)
        pthread_join(thread, NULL);
    if (has_started && !c.ok) {
        *err = c.error;
        ok = false;
    } else if (c.v.problems.count) {
        ok = v->is_unreadable = true;
        v->problems.count = 0;
        for (size_t i = 0; ok && i < c.v.problems.count; i++)
            ok = verification_add(v, c.v.problems.items[i], err);
    }
    if (v->script)
        buffer_add(v->script, buffer_span(&c.script));
    ok = ok && (!c.script.failed || fail_memory(err));
    buffer_free(&c.script);
    sqlite3_close_v2(c.v.db);
    verification_free(&c.v);
    return ok;
}
