#include "query/lake/publish.h"

#include "query/lake/partition.h"
#include "query/lake/round.h"
#include "query/series/series.h"
#include "schema/upkeep/run_edits.h"
#include "schema/warehouse.h"

static const char own_sql[] = {
#include "query/lake/own.sql.inc"
};
static const char known_sql[] = {
#include "query/lake/duckdb/known.sql.inc"
};
static const char plan_sql[] = {
#include "query/lake/plan.sql.inc"
};
static const char counts_sql[] = {
#include "query/lake/counts.sql.inc"
};

/* The columns of lake_rows. */
enum { KNOWN_COLUMNS = 10 };

static bool survey(struct query *q, const char *benchmark, struct error *err)
{
    return partition_add_function(q->db, err) && edit_views_open(q->db, err) &&
           sql_run(q->db, "BEGIN", NULL, err) &&
           warehouse_end(q->db,
                         series_open(q, &(struct series_request){benchmark}, err) &&
                             sql_run(q->db, own_sql, PARAMS({"benchmark", value_text(benchmark)}), err),
                         err);
}

static bool take_known(sqlite3 *db, struct span printed, struct error *err)
{
    sqlite3_stmt *insert =
        sql_prepare(db, "REPLACE INTO lake_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", NULL, err);
    bool ok = insert != NULL;
    for (struct span line; ok && span_next_line(&printed, &line);) {
        struct value row[KNOWN_COLUMNS];
        struct span rest = line, cell = {0};
        size_t count = 0;
        while (count < KNOWN_COLUMNS && span_next(&rest, '|', &cell))
            row[count++] = value_span(cell);
        ok = ((count == KNOWN_COLUMNS && !rest.size && span_starts(cell, "benchmark=")) ||
              fail(err,
                   "remove what other programs have put under runs/ and findings/, or publish to a new "
                   "directory",
                   "the lake has a row that profdb did not write: %.*s", SPAN_SHOWN(line))) &&
             sql_put(insert, row, KNOWN_COLUMNS, err);
    }
    sqlite3_finalize(insert);
    return ok;
}

static bool read_known(struct lake *lake, struct error *err)
{
    static const struct lake_view views[] = {
        {"runs",
         "uid TEXT, digest TEXT, edited_at TEXT, published_at TEXT, figures TEXT, batch TEXT, filename TEXT"},
        {"findings", "own_id TEXT, digest TEXT, as_of TEXT, published_at TEXT, run_uid TEXT, good_uid TEXT, "
                     "filename TEXT"}};
    struct buffer script = {0}, printed = {0};
    bool ok = lake_start_script(lake, views, &script, err);
    buffer_add_text(&script, known_sql);
    ok = ok && (!script.failed || fail_memory(err)) &&
         lake_stage(lake, "keys.csv",
                    "SELECT uid FROM own_runs UNION ALL SELECT uid FROM own_removals UNION ALL SELECT id "
                    "FROM own_findings",
                    NULL, err) &&
         workshop_run(&lake->workshop, buffer_span(&script), &printed, err) &&
         take_known(lake->db, buffer_span(&printed), err);
    buffer_free(&script);
    buffer_free(&printed);
    return ok;
}

static bool write_rounds(struct lake *lake, const struct publish_request *request, struct error *err)
{
    bool ok = true, is_last = false;
    for (int64_t round = 1; ok && !is_last; round++) {
        struct value done;
        ok = round_publish(lake, round, &is_last, err) &&
             sql_row(lake->db, "SELECT avg(round NOT NULL) FROM planned_runs", NULL, NULL, &done, 1, err);
        if (ok)
            request->progress(request->context, value_as_real(done));
    }
    return ok;
}

static bool count(sqlite3 *db, struct published *out, struct error *err)
{
    struct value counts[4];
    if (!sql_row(db, counts_sql, NULL, NULL, counts, COUNT_OF(counts), err))
        return false;
    *out = (struct published){counts[0].integer, counts[1].integer, counts[2].integer,
                              value_as_integer(counts[3])};
    return true;
}

bool publish(struct query *q, const struct publish_request *request, struct published *out, struct error *err)
{
    struct lake lake;
    if (!survey(q, request->benchmark, err))
        return false;
    bool ok = lake_open(&lake, q->db, request->directory, err) && read_known(&lake, err) &&
              sql_run(q->db, plan_sql, NULL, err) && write_rounds(&lake, request, err) &&
              count(q->db, out, err);
    lake_close(&lake);
    return ok;
}
