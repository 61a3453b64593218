#include "schema/upkeep/run_edits.h"

const char add_imports_sql[] = {
#include "schema/upkeep/add_imports.sql.inc"
};
static const char add_sql[] = {
#include "schema/upkeep/add_run_edits.sql.inc"
};
static const char views_sql[] = {
#include "schema/upkeep/edit_views.sql.inc"
};
static const char settle_sql[] = {
#include "schema/upkeep/settle_runs.sql.inc"
};

bool run_edits_add_import(struct kept_statements *kept, int64_t run, struct error *err)
{
    const struct param *params = PARAMS({"run", value_integer(run)});
    int64_t edits;
    sqlite3 *db = kept->db;
    return kept_run(kept, add_imports_sql, params, NULL, err) &&
           kept_run(kept, "SELECT count(*) FROM runs r JOIN run_edits ON run_uid = r.uid WHERE id = :run",
                    params, &edits, err) &&
           (edits == 1 ||
            (edit_views_open(db, err) &&
             sql_run(db, "INSERT INTO edited_runs SELECT uid FROM runs WHERE id = :run", params, err) &&
             run_edits_settle(db, err)));
}

bool run_edits_add(sqlite3 *db, const char *runs, const char *kind, struct span key, struct value value,
                   struct error *err)
{
    return sql_run(db, add_sql,
                   PARAMS({"runs", value_text(runs)}, {"kind", value_text(kind)}, {"key", value_span(key)},
                          {"value", value}),
                   err);
}

bool edit_views_open(sqlite3 *db, struct error *err)
{
    return sql_run(db, views_sql, NULL, err);
}

bool run_edits_settle(sqlite3 *db, struct error *err)
{
    return sql_run(db, settle_sql, NULL, err);
}
