#include "query/remote/nights.h"

#include "schema/upkeep/records.h"
#include "schema/warehouse.h"

static const char choose_sql[] = {
#include "query/remote/choose.sql.inc"
};
const char nights_wanted_sql[] = {
#include "query/remote/wanted.sql.inc"
};
static const char gaps_sql[] = {
#include "query/remote/gaps.sql.inc"
};
static const char borrow_sql[] = {
#include "query/remote/borrow.sql.inc"
};
static const char records_sql[] = {
#include "query/remote/records.sql.inc"
};

bool nights_choose(struct remote *r, int64_t last, struct error *err)
{
    return remote_survey(r, err) &&
           sql_run(r->db, choose_sql, PARAMS({"benchmark", r->benchmark}, {"last", value_nonzero(last)}),
                   err);
}

static bool offer_records(sqlite3 *db, struct error *err)
{
    sqlite3_stmt *rows = sql_prepare(db, records_sql, NULL, err);
    bool ok = true;
    while (sql_next(rows, &ok, err))
        ok = record_offer(db, value_as_span(sql_column(rows, 0)), &(bool){0}, err);
    sqlite3_finalize(rows);
    return ok;
}

bool nights_settle(struct remote *r, struct error *err)
{
    sqlite3 *db = r->db;
    return warehouse_begin(db, err) &&
           warehouse_end(db,
                         sql_run(db, gaps_sql, NULL, err) && remote_survey(r, err) &&
                             sql_run(db, borrow_sql, PARAMS({"benchmark", r->benchmark}), err) &&
                             offer_records(db, err) && records_take(db, err),
                         err);
}
