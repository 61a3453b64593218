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

bool shrink_warehouse(sqlite3 *db, bool at_any_cost, int64_t *bytes_left, struct error *err)
{
    enum { SMALL_FILE = 32 << 20, WORTHWHILE_PART = 10 };
    struct value bytes[2];
    if (!sql_row(db,
                 "SELECT freelist_count * page_size, page_count * page_size"
                 " FROM pragma_freelist_count, pragma_page_count, pragma_page_size",
                 NULL, NULL, bytes, 2, err))
        return false;
    int64_t unused = bytes[0].integer, all = bytes[1].integer;
    bool shrinks = unused && (at_any_cost || all <= SMALL_FILE || unused >= all / WORTHWHILE_PART);
    *bytes_left = shrinks ? 0 : unused;
    /* VACUUM's copy of the warehouse may be larger than memory. It is written back under the journal. */
    return !shrinks || sql_run(db, "PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY", NULL, err);
}
