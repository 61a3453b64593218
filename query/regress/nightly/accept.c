/* The one thing about regressions that is stored: which runs start a new level. */
#include "query/regress/regress.h"

bool accept_as_baseline(struct query *q, const struct run_set *runs, bool is_accepted, int64_t *changed,
                        struct error *err)
{
    bool ok =
        query_run(q,
                  "UPDATE runs SET is_accepted = :is_accepted\n"
                  "WHERE id IN (SELECT value FROM json_each(:runs)) AND is_accepted <> :is_accepted",
                  PARAMS({"runs", value_text(runs->json)}, {"is_accepted", value_integer(is_accepted)}), err);
    *changed = ok ? sqlite3_changes64(q->db) : 0;
    return ok;
}
