#include "query/series/decisions.h"

#include "query/suggest.h"
#include "schema/upkeep/edits.h"

#include <ctype.h>

static const char find_sql[] = {
#include "query/series/find.sql.inc"
};
static const char keep_sql[] = {
#include "query/series/keep.sql.inc"
};
static const char forget_sql[] = {
#include "query/series/forget.sql.inc"
};
static const char decided_sql[] = {
#include "query/series/decided.sql.inc"
};
static const char only_benchmark_sql[] = {
#include "query/series/only_benchmark.sql.inc"
};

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

bool finding_find(struct query *q, const char *text, int64_t *number, struct error *err)
{
    struct value found[3] = {0};
    char *id = arena_copy(&q->arena, span_trim(span_of(text)));
    for (char *c = id; c && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    if (!(id || fail_memory(err)) ||
        (*id && !sql_row(q->db, find_sql, PARAMS({"text", value_text(id)}), &q->arena, found, 3, err)))
        return false;
    *number = value_as_integer(found[1]);
    if (found[0].integer > 1)
        return fail(err, "write more of its id", "'%s' fits %lld findings: %s", text,
                    (long long)found[0].integer, found[2].text);
    if (found[0].integer)
        return true;
    (void)fail(err,
               "'profdb findings' lists them. One that later nights refute is withdrawn, and one that "
               "'check' found with options needs the same ones here",
               "there is no finding '%s'", text);
    return suggest(q, id, "SELECT id FROM series_findings WHERE id NOT NULL", NULL, err);
}

static const char *kept_unless_given(const char *given, struct value kept)
{
    return !given ? kept.text : *given ? given : NULL;
}

bool finding_decide(struct query *q, int64_t number, const struct decision *d, struct error *err)
{
    enum { BENCHMARK, ID, NOTE, LINK, LAST_UID, LAST_AT, COLUMNS };
    const struct param *params = PARAMS({"number", value_integer(number)}, {"removed", value_null()});
    struct value row[COLUMNS];
    return query_run(q, keep_sql, params, err) &&
           sql_row(q->db, decided_sql, params, &q->arena, row, COLUMNS, err) &&
           edit_add(q->db,
                    &(struct edit){"triage", row[BENCHMARK].text, row[ID].text, d->status,
                                   kept_unless_given(d->note, row[NOTE]),
                                   kept_unless_given(d->link, row[LINK]), row[LAST_UID].text,
                                   row[LAST_AT].text, d->author},
                    err);
}

bool findings_keep(struct query *q, const struct run_set *removed, struct error *err)
{
    struct value only;
    const struct param *params = PARAMS({"number", value_null()}, {"removed", value_text(removed->json)});
    return !removed->count ||
           (sql_row(q->db, only_benchmark_sql, params, &q->arena, &only, 1, err) &&
            series_open(q, &(struct series_request){only.text, .only_baseline = true}, err) &&
            query_run(q, keep_sql, params, err));
}

bool findings_forget(struct query *q, const struct run_set *removed, struct error *err)
{
    return query_run(q, forget_sql, PARAMS({"removed", value_text(removed->json)}), err);
}
