/* For programs that store profiles without the command. */
#ifndef TESTS_SUPPORT_STORE_H
#define TESTS_SUPPORT_STORE_H

#include "ingest/store/store.h"
#include "schema/warehouse.h"

/* store_if_new in a transaction of its own. */
static inline bool store_once(sqlite3 *db, const struct profile *p, const struct run_spec *spec,
                              struct known_rows *known, int64_t *run, bool *is_new, struct error *err)
{
    bool ok = warehouse_end(
        db, warehouse_begin(db, err) && store_if_new(db, p, spec, known, run, is_new, err), err);
    if (!ok && known)
        known_forget(known);
    return ok;
}

#endif
