#include "query/lake/round.h"

#include "query/lake/batches.h"
#include "query/lake/partition.h"
#include "schema/support/array.h"
#include "schema/warehouse.h"

#include <stdio.h>

static const char round_sql[] = {
#include "query/lake/round.sql.inc"
};
static const char tables_sql[] = {
#include "query/lake/duckdb/tables.sql.inc"
};
static const char stacks_sql[] = {
#include "query/lake/rows/stacks.sql.inc"
};
static const char functions_sql[] = {
#include "query/lake/rows/functions.sql.inc"
};
static const char runs_sql[] = {
#include "query/lake/rows/runs.sql.inc"
};
static const char tags_sql[] = {
#include "query/lake/rows/tags.sql.inc"
};
static const char metrics_sql[] = {
#include "query/lake/rows/metrics.sql.inc"
};
static const char findings_sql[] = {
#include "query/lake/rows/findings.sql.inc"
};

static const char tables[] = "[\"functions\", \"stacks\", \"samples\", \"flat_profile\", \"call_edges\", "
                             "\"result_medians\", \"result_values\", \"runs\", \"findings\"]";

enum { NUMBER, TABLE, PART, NAME };

static bool stage(struct lake *lake, int64_t round, bool *is_last, struct error *err)
{
    static const char *const files[][2] = {{"stacks.csv", stacks_sql},   {"functions.csv", functions_sql},
                                           {"runs.csv", runs_sql},       {"tags.csv", tags_sql},
                                           {"metrics.csv", metrics_sql}, {"findings.csv", findings_sql}};
    if (!sql_run(lake->db, "DELETE FROM round_files", NULL, err) || !batches_stage(lake, round, is_last, err))
        return false;
    const struct param *params =
        PARAMS({"round", value_integer(round)}, {"last", value_integer(*is_last)},
               {"tables", value_text(tables)}, {"empty_partition", value_text(EMPTY_PARTITION)});
    bool ok = sql_run(lake->db, round_sql, params, err);
    for (size_t i = 0; ok && i < COUNT_OF(files); i++)
        ok = lake_stage(lake, files[i][0], files[i][1], params, err);
    return ok;
}

/* Both texts are ours: a table's name, and hexadecimal digits or a word. */
static void add_copy(struct buffer *script, const char *table, const char *wanted, const char *made)
{
    buffer_format(script,
                  "COPY (FROM %s('%s')) TO '%s' (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 9, "
                  "WRITE_BLOOM_FILTER false);\n",
                  table, wanted, made);
}

static const char *text_at(sqlite3_stmt *row, int column)
{
    return sql_column(row, column).text;
}

#define FILES "SELECT number || '.parquet', lake_table, part, name FROM round_files ORDER BY number"

static bool convert(struct lake *lake, struct buffer *printed, struct error *err)
{
    static const struct lake_view shared[] = {{"functions", "id BIGINT"}, {"stacks", "id BIGINT"}};
    struct buffer script = {0};
    bool ok = lake_start_script(lake, shared, &script, err);
    sqlite3_stmt *rows = ok ? sql_prepare(lake->db, FILES, NULL, err) : NULL;
    buffer_add_text(&script, tables_sql);
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        add_copy(&script, shared[i].table, "all", shared[i].table);
    while (sql_next(rows, &ok, err))
        add_copy(&script, text_at(rows, TABLE), text_at(rows, NAME), text_at(rows, NUMBER));
    sqlite3_finalize(rows);
    ok = ok && (!script.failed || fail_memory(err)) &&
         workshop_run(&lake->workshop, buffer_span(&script), printed, err);
    buffer_free(&script);
    return ok;
}

/* The script has printed TABLE|NAME for each of the shared tables that has new rows. */
static bool deliver_shared(struct lake *lake, struct span printed, struct error *err)
{
    bool ok = true;
    for (struct span line; ok && span_next_line(&printed, &line);) {
        char name[17];
        const char *table = span_skip(&line, "functions|") ? "functions"
                            : span_skip(&line, "stacks|")  ? "stacks"
                                                           : NULL;
        if (!table || line.size != sizeof name - 1)
            return fail(err, "check that 'duckdb' on the PATH is DuckDB's own program",
                        "duckdb printed '%.*s'", SPAN_SHOWN(line));
        snprintf(name, sizeof name, "%.*s", (int)line.size, line.data);
        ok = lake_add_file(lake, table, table, NULL, name, err);
    }
    return ok;
}

static bool deliver(struct lake *lake, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(lake->db, FILES, NULL, err);
    bool ok = true;
    while (sql_next(rows, &ok, err))
        ok = lake_add_file(lake, text_at(rows, NUMBER), text_at(rows, TABLE), text_at(rows, PART),
                           text_at(rows, NAME), err);
    sqlite3_finalize(rows);
    return ok;
}

bool round_publish(struct lake *lake, int64_t round, bool *is_last, struct error *err)
{
    struct buffer printed = {0};
    int64_t files;
    bool ok = sql_run(lake->db, "BEGIN", NULL, err) &&
              warehouse_end(lake->db, stage(lake, round, is_last, err), err) &&
              sql_integer(lake->db, "SELECT count(*) FROM round_files", NULL, &files, err) &&
              (!files || (convert(lake, &printed, err) && deliver_shared(lake, buffer_span(&printed), err) &&
                          deliver(lake, err)));
    buffer_free(&printed);
    return ok;
}
