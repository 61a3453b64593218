#include "schema/upkeep/merge.h"

#include "schema/courtesy.h"
#include "schema/outline.h"
#include "schema/upkeep/merge_nodes.h"
#include "schema/upkeep/records.h"
#include "schema/upkeep/run_edits.h"

static const char missing_sql[] = {
#include "schema/upkeep/merge_missing.sql.inc"
};
static const char shared_sql[] = {
#include "schema/upkeep/merge_shared.sql.inc"
};
static const char runs_sql[] = {
#include "schema/upkeep/merge_runs.sql.inc"
};
static const char edits_sql[] = {
#include "schema/upkeep/merge_edits.sql.inc"
};
static const char records_sql[] = {
#include "schema/upkeep/merge_records.sql.inc"
};
static const char merge_news_sql[] = {
#include "schema/upkeep/merge_news.sql.inc"
};

bool merge_attach(sqlite3 *db, sqlite3 *other, struct error *err)
{
    /* Only a URI can ask for a read-only attachment. */
    struct buffer uri = {0};
    buffer_add_text(&uri, "file:");
    for (const char *at = sqlite3_db_filename(other, "main"); *at; at++)
        buffer_format(&uri, "%%%02x", (unsigned char)*at);
    buffer_add_text(&uri, "?mode=ro");
    bool ok = (!uri.failed || fail_memory(err)) &&
              sql_run(db, "ATTACH :uri AS other", PARAMS({"uri", value_span(buffer_span(&uri))}), err) &&
              courtesy_add(db, "other", err);
    buffer_free(&uri);
    return ok;
}

bool merge_detach(sqlite3 *db, struct error *err)
{
    return sql_run(db, "DETACH other", NULL, err);
}

static bool find_among(sqlite3 *db, const char *runs, struct arena *arena, struct missing_runs *out,
                       struct error *err)
{
    struct value row[3];
    if (!sql_row(db, missing_sql, PARAMS({"runs", value_text(runs)}), arena, row, 3, err))
        return false;
    *out =
        (struct missing_runs){value_as_span(row[0]).data, value_as_integer(row[1]), value_as_integer(row[2])};
    return true;
}

bool merge_find_missing(sqlite3 *db, struct arena *arena, struct missing_runs *out, struct error *err)
{
    return find_among(db, NULL, arena, out, err) && sql_integer(db, merge_news_sql, NULL, &out->records, err);
}

bool merge_copy(sqlite3 *db, const char *runs, int64_t *added, struct error *err)
{
    struct arena arena = {0};
    struct missing_runs missing = {0};
    bool ok = find_among(db, runs, &arena, &missing, err) &&
              (!missing.count || (sql_run(db, shared_sql, PARAMS({"runs", value_text(missing.json)}), err) &&
                                  merge_nodes(db, runs_sql, err) &&
                                  sql_run(db, outline_runs_sql, PARAMS({"first_run"}, {"last_run"}), err))) &&
              edit_views_open(db, err) &&
              sql_run(db, edits_sql, PARAMS({"runs", value_text(missing.json)}), err) &&
              run_edits_settle(db, err) && sql_run(db, records_sql, NULL, err) && records_take(db, err);
    *added = missing.count;
    arena_free(&arena);
    return ok;
}
