#include "query/lake/lake.h"

static const char staged_sql[] = {
#include "query/lake/duckdb/staged.sql.inc"
};

static const struct objects_kind kind = {"lake", 1};

static bool list_files(struct lake *lake, struct error *err)
{
    struct buffer paths = {0};
    sqlite3_stmt *insert = NULL;
    bool ok =
        objects_list(&lake->objects, "", &paths, err) &&
        sql_run(
            lake->db,
            "CREATE TEMP TABLE lake_files (lake_table, name, PRIMARY KEY (lake_table, name)) WITHOUT ROWID",
            NULL, err) &&
        (insert = sql_prepare(lake->db, "INSERT OR IGNORE INTO lake_files VALUES (?, ?)", NULL, err));
    for (struct span rest = buffer_span(&paths), path, table, below; ok && span_next(&rest, '\0', &path);)
        ok = !span_chop(&path, ".parquet") || !span_split(path, "/", &table, &below) ||
             sql_put(insert, (struct value[]){value_span(table), value_span(span_base_name(below))}, 2, err);
    sqlite3_finalize(insert);
    buffer_free(&paths);
    return ok;
}

bool lake_open(struct lake *out, sqlite3 *db, const char *directory, struct error *err)
{
    *out = (struct lake){db};
    if (objects_need_rclone(directory))
        return fail_at(err, where_file(directory),
                       "publish to a directory and 'rclone copy' that; for a directory with a colon in its "
                       "name, write ./ before it",
                       "a lake is written to a directory, not through rclone");
    return objects_open(&out->objects, directory, &kind, true, err) && list_files(out, err) &&
           workshop_open(&out->workshop, directory, err);
}

bool lake_start_script(struct lake *lake, const struct lake_view views[static 2], struct buffer *script,
                       struct error *err)
{
    buffer_add_text(script, staged_sql);
    for (const struct lake_view *view = views; view < views + 2; view++) {
        int64_t has_files;
        if (!sql_integer(lake->db, "SELECT 1 FROM lake_files WHERE lake_table = :table",
                         PARAMS({"table", value_text(view->table)}), &has_files, err))
            return false;
        if (has_files)
            buffer_format(script,
                          "CREATE VIEW lake_%s AS FROM read_parquet('lake/%s/**/*.parquet', "
                          "hive_partitioning = false, filename = true);\n",
                          view->table, view->table);
        else
            buffer_format(script, "CREATE TABLE lake_%s (%s);\n", view->table, view->columns);
    }
    return true;
}

bool lake_stage(struct lake *lake, const char *name, const char *sql, const struct param *params,
                struct error *err)
{
    struct buffer csv = {0};
    sqlite3_stmt *rows = sql_prepare(lake->db, sql, params, err);
    bool ok = csv_add_rows(&csv, rows, err) && workshop_put(&lake->workshop, name, buffer_span(&csv), err);
    sqlite3_finalize(rows);
    buffer_free(&csv);
    return ok;
}

bool lake_add_file(struct lake *lake, const char *made, const char *table, const char *part, const char *name,
                   struct error *err)
{
    struct buffer path = {0}, bytes = {0};
    buffer_format(&path, "%s/%s%s%s.parquet", table, part ? part : "", part ? "/" : "", name);
    bool ok = (!path.failed || fail_memory(err)) && workshop_get(&lake->workshop, made, &bytes, err) &&
              objects_write(&lake->objects, buffer_text(&path), buffer_span(&bytes), err) &&
              sql_run(lake->db, "INSERT OR IGNORE INTO lake_files VALUES (:table, :name)",
                      PARAMS({"table", value_text(table)}, {"name", value_text(name)}), err);
    buffer_free(&path);
    buffer_free(&bytes);
    return ok;
}

void lake_close(struct lake *lake)
{
    workshop_close(&lake->workshop);
    objects_close(&lake->objects);
}
