#include "schema/upkeep/remove.h"

static const char remove_sql[] = {
#include "schema/upkeep/remove.sql.inc"
};
static const char unused_sql[] = {
#include "schema/upkeep/remove_unused.sql.inc"
};

bool remove_runs(sqlite3 *db, const char *runs, enum removal what, struct error *err)
{
    return sql_run(db, remove_sql,
                   PARAMS({"originals", value_text(what & REMOVE_ORIGINALS ? runs : NULL)},
                          {"figures", value_text(what & REMOVE_FIGURES ? runs : NULL)},
                          {"tags", value_text(what & REMOVE_TAGS ? runs : NULL)}),
                   err);
}

bool remove_unused(sqlite3 *db, struct error *err)
{
    return sql_run(db, unused_sql, NULL, err);
}

bool shrink_warehouse(sqlite3 *db, struct error *err)
{
    /* VACUUM's copy of the warehouse may be larger than memory. It is written back under the journal. */
    int64_t free_pages;
    return sql_integer(db, "PRAGMA freelist_count", NULL, &free_pages, err) &&
           (!free_pages ||
            sql_run(db, "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY", NULL, err));
}
