#include "query/lake/batches.h"

#include "schema/support/interner.h"

#include <inttypes.h>
#include <stdio.h>

static const char samples_sql[] = {
#include "query/lake/rows/samples.sql.inc"
};
static const char flat_profile_sql[] = {
#include "query/lake/rows/flat_profile.sql.inc"
};
static const char call_edges_sql[] = {
#include "query/lake/rows/call_edges.sql.inc"
};
static const char result_medians_sql[] = {
#include "query/lake/rows/result_medians.sql.inc"
};
static const char result_values_sql[] = {
#include "query/lake/rows/result_values.sql.inc"
};
static const char claim_runs_sql[] = {
#include "query/lake/claim_runs.sql.inc"
};

static const struct {
    const char *name, *csv, *sql;
} tables[] = {{"samples", "samples.csv", samples_sql},
              {"flat_profile", "flat_profile.csv", flat_profile_sql},
              {"call_edges", "call_edges.csv", call_edges_sql},
              {"result_medians", "result_medians.csv", result_medians_sql},
              {"result_values", "result_values.csv", result_values_sql}};

/* Of CSV. A batch ends once it has that much, and so does a round, after a whole batch. */
enum { ENOUGH_BYTES = 64 << 20, NAME_SIZE = 17 };

#define WAITING                                                                                              \
    "SELECT number, p.id, figures, part IS NOT lead(part) OVER (ORDER BY number)\n"                          \
    "FROM planned_runs p CROSS JOIN main.runs r ON r.id = p.id WHERE round IS NULL AND batch IS NULL ORDER " \
    "BY number"

enum { NUMBER, RUN, FIGURES, ENDS_PARTITION };

struct staging {
    struct lake *lake;
    int64_t round;
    sqlite3_stmt *rows[COUNT_OF(tables)];
    struct buffer csv[COUNT_OF(tables)];
    size_t bytes;
    /* Of the batch that is open: */
    size_t starts[COUNT_OF(tables)], start;
    int64_t first;
    char name[NAME_SIZE];
};

static bool add_run(struct staging *s, sqlite3_stmt *run, struct error *err)
{
    char both[2 * NAME_SIZE];
    snprintf(both, sizeof both, "%s%.*s", s->name, NAME_SIZE - 1, sql_column(run, FIGURES).text);
    snprintf(s->name, sizeof s->name, "%016" PRIx64, hash_bytes(span_of(both)));
    s->first = s->first ? s->first : sqlite3_column_int64(run, NUMBER);
    s->bytes = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!sql_bind(s->rows[i], PARAMS({"run", sql_column(run, RUN)}), err) ||
            !csv_add_rows(&s->csv[i], s->rows[i], err))
            return false;
        s->bytes += s->csv[i].size;
    }
    return true;
}

/* A publisher that was killed may have left some files of a batch, and more runs may have come since. Ending
 * the batch where that one did completes it. */
static bool was_begun(const struct staging *s, bool *is_there, struct error *err)
{
    int64_t found = 0;
    bool ok = true;
    for (size_t i = 0; ok && !found && i < COUNT_OF(tables); i++)
        ok = sql_integer(s->lake->db, "SELECT 1 FROM lake_files WHERE (lake_table, name) = (:table, :name)",
                         PARAMS({"table", value_text(tables[i].name)}, {"name", value_text(s->name)}), &found,
                         err);
    *is_there = found;
    return ok;
}

static bool end_batch(struct staging *s, int64_t last, struct error *err)
{
    bool ok = sql_run(s->lake->db, claim_runs_sql,
                      PARAMS({"name", value_text(s->name)}, {"round", value_integer(s->round)},
                             {"first", value_integer(s->first)}, {"last", value_integer(last)}),
                      err);
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++) {
        ok = s->csv[i].size == s->starts[i] ||
             sql_run(s->lake->db,
                     "INSERT INTO round_files (lake_table, part, name) SELECT :table, part, batch FROM "
                     "planned_runs WHERE number = :last",
                     PARAMS({"table", value_text(tables[i].name)}, {"last", value_integer(last)}), err);
        s->starts[i] = s->csv[i].size;
    }
    s->start = s->bytes;
    s->first = 0;
    s->name[0] = '\0';
    return ok;
}

static bool fill(struct staging *s, bool *is_last, struct error *err)
{
    sqlite3_stmt *runs = sql_prepare(s->lake->db, WAITING, NULL, err);
    bool ok = true, ends;
    while (!(*is_last = !sql_next(runs, &ok, err)) && s->start < ENOUGH_BYTES)
        ok = add_run(s, runs, err) && was_begun(s, &ends, err) &&
             (!(ends || sqlite3_column_int(runs, ENDS_PARTITION) || s->bytes - s->start >= ENOUGH_BYTES) ||
              end_batch(s, sqlite3_column_int64(runs, NUMBER), err));
    sqlite3_finalize(runs);
    return ok;
}

bool batches_stage(struct lake *lake, int64_t round, bool *is_last, struct error *err)
{
    struct staging s = {lake, round};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(tables); i++)
        ok = (s.rows[i] = sql_prepare(lake->db, tables[i].sql, NULL, err));
    ok = ok && fill(&s, is_last, err);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        ok = ok && workshop_put(&lake->workshop, tables[i].csv, buffer_span(&s.csv[i]), err);
        sqlite3_finalize(s.rows[i]);
        buffer_free(&s.csv[i]);
    }
    return ok;
}
