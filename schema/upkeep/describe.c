#include "schema/upkeep/describe.h"

#include "schema/support/array.h"
#include "schema/support/text.h"

#define IN_RUNS "IN (SELECT value FROM json_each(:runs))"

/* Runs a statement on :runs, with what the user typed as :first and :second. */
static bool run_typed(sqlite3 *db, const char *sql, const char *runs, struct span first, struct span second,
                      struct error *err)
{
    struct buffer clean[2] = {0};
    text_add_clean(&clean[0], first);
    text_add_clean(&clean[1], second);
    bool ok = (!(clean[0].failed || clean[1].failed) || fail_memory(err)) &&
              sql_run(db, sql,
                      PARAMS({"runs", value_text(runs)}, {"first", value_span(buffer_span(&clean[0]))},
                             {"second", value_span(buffer_span(&clean[1]))}),
                      err);
    buffer_free(&clean[0]);
    buffer_free(&clean[1]);
    return ok;
}

bool describe_set_tag(sqlite3 *db, const char *runs, struct span key, struct span value, struct error *err)
{
    return run_typed(db, "REPLACE INTO run_tags SELECT id, :first, :second FROM runs WHERE id " IN_RUNS, runs,
                     key, value, err);
}

bool describe_remove_tag(sqlite3 *db, const char *runs, struct span key, int64_t *count, struct error *err)
{
    bool ok = run_typed(db, "DELETE FROM run_tags WHERE key = :first AND run_id " IN_RUNS, runs, key,
                        span_of(""), err);
    *count = sqlite3_changes64(db);
    return ok;
}

bool describe_correct(sqlite3 *db, const char *runs, const struct correction *correction, struct error *err)
{
    const struct {
        const char *text, *sql;
    } changes[] = {
        {correction->name, "UPDATE runs SET name = :first WHERE id " IN_RUNS},
        {correction->benchmark, "UPDATE runs SET benchmark = :first WHERE id " IN_RUNS},
        {correction->commit, "UPDATE runs SET commit_id = nullif(:first, '') WHERE id " IN_RUNS},
        {correction->taken_at, "UPDATE runs SET taken_at = :first WHERE id " IN_RUNS},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(changes); i++)
        ok = !changes[i].text ||
             run_typed(db, changes[i].sql, runs, span_of(changes[i].text), span_of(""), err);
    return ok;
}
