#include "schema/warehouse.h"

bool warehouse_begin(sqlite3 *db, struct error *err)
{
    return sql_run(db, "BEGIN IMMEDIATE", NULL, err);
}

bool warehouse_end(sqlite3 *db, bool ok, struct error *err)
{
    ok = ok && sql_run(db, "COMMIT", NULL, err);
    if (!sqlite3_get_autocommit(db))
        sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
    return ok;
}
