#include "ingest/remote/runs.h"

#include "ingest/store/original.h"
#include "schema/warehouse.h"

#include <inttypes.h>

static const char unsent_sql[] = {
#include "ingest/remote/unsent.sql.inc"
};
static const char header_sql[] = {
#include "ingest/remote/header.sql.inc"
};

enum { RUN, PATH, HEADER, BENCHMARK, NAME };

/* Sets `*fault` unless the run has all its originals. They are checked, since a remote keeps a file for
 * ever. */
static bool check_originals(sqlite3 *db, int64_t run, const char **fault, struct error *err)
{
    int64_t count;
    bool is_bad = false, ok = original_count(db, run, &count, err);
    for (int64_t part = 1; ok && !is_bad && part <= count; part++)
        ok = original_check(db, run, part, &is_bad, err);
    *fault = !count ? "it has not kept its original file" : is_bad ? "its original file is damaged" : NULL;
    return ok;
}

static bool load(sqlite3 *db, sqlite3_stmt *row, struct arena *arena, struct value *header,
                 struct buffer *payload, struct error *err)
{
    const struct param *params = PARAMS({"run", sql_column(row, RUN)}, {"header", sql_column(row, HEADER)});
    sqlite3_stmt *pieces = sql_prepare(
        db, "SELECT data FROM main.sources WHERE run_id = :run ORDER BY part, piece", params, err);
    bool ok = true;
    while (sql_next(pieces, &ok, err)) {
        struct span piece = value_as_span(sql_column(pieces, 0));
        buffer_add(payload, piece);
        payload->failed |= !piece.size;
    }
    sqlite3_finalize(pieces);
    return ok && (!payload->failed || fail_memory(err)) &&
           sql_row(db, header_sql, params, arena, header, 1, err);
}

static bool send_run(struct remote *r, sqlite3_stmt *row, int64_t *count, struct error *err)
{
    struct arena arena = {0};
    struct buffer payload = {0};
    struct value header = {0};
    int64_t run = sqlite3_column_int64(row, RUN);
    const char *fault = NULL;
    bool ok = sql_run(r->db, "BEGIN", NULL, err) &&
              warehouse_end(r->db,
                            check_originals(r->db, run, &fault, err) &&
                                (fault || load(r->db, row, &arena, &header, &payload, err)),
                            err);
    if (ok && fault) {
        error_set(
            err, where_file(NULL),
            "a remote holds originals: 'profdb rm' the run and import its file again, without --no-source",
            "run %" PRId64 " (%.*s of %.*s) was not pushed: %s", run,
            SPAN_SHOWN(value_as_span(sql_column(row, NAME))),
            SPAN_SHOWN(value_as_span(sql_column(row, BENCHMARK))), fault);
        remote_skip(r, err);
    } else if (ok) {
        ok = remote_write(r, value_as_span(sql_column(row, PATH)).data,
                          (struct parcel){value_as_span(header), buffer_span(&payload)}, err);
        ++*count;
    }
    buffer_free(&payload);
    arena_free(&arena);
    return ok;
}

bool runs_send(struct remote *r, int64_t *count, struct error *err)
{
    int64_t all = 0;
    bool ok = sql_run(r->db, unsent_sql, PARAMS({"benchmark", r->benchmark}), err) &&
              sql_integer(r->db, "SELECT count(*) FROM unsent_runs", NULL, &all, err);
    sqlite3_stmt *rows = ok ? sql_prepare(r->db, "SELECT * FROM unsent_runs", NULL, err) : NULL;
    for (*count = 0; sql_next(rows, &ok, err);) {
        ok = send_run(r, rows, count, err);
        r->watch.progress(r->watch.context, "runs", (double)*count / (double)all);
    }
    sqlite3_finalize(rows);
    return ok;
}
