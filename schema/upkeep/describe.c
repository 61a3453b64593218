#include "schema/upkeep/describe.h"

#include "schema/support/array.h"
#include "schema/support/text.h"
#include "schema/upkeep/run_edits.h"

#define IN_RUNS "IN (SELECT value FROM json_each(:runs))"

/* Adds the edit, and then runs a statement that makes it so, with :runs, :key and :value. A value without
 * data is NULL. */
static bool edit(sqlite3 *db, const char *runs, const char *kind, struct span key, struct span value,
                 const char *sql, struct error *err)
{
    struct buffer clean[2] = {0};
    text_add_clean(&clean[0], key);
    text_add_clean(&clean[1], value);
    struct value stored = value.data ? value_span(buffer_span(&clean[1])) : value_null();
    bool ok = (!(clean[0].failed || clean[1].failed) || fail_memory(err)) &&
              run_edits_add(db, runs, kind, buffer_span(&clean[0]), stored, err) &&
              sql_run(db, sql,
                      PARAMS({"runs", value_text(runs)}, {"key", value_span(buffer_span(&clean[0]))},
                             {"value", stored}),
                      err);
    buffer_free(&clean[0]);
    buffer_free(&clean[1]);
    return ok;
}

bool describe_set_tag(sqlite3 *db, const char *runs, struct span key, struct span value, struct error *err)
{
    return edit(db, runs, "tag", key, value.size ? value : span_of(""),
                "REPLACE INTO run_tags SELECT id, :key, :value FROM runs WHERE id " IN_RUNS, err);
}

bool describe_remove_tag(sqlite3 *db, const char *runs, struct span key, int64_t *count, struct error *err)
{
    bool ok = edit(db, runs, "tag", key, (struct span){0},
                   "DELETE FROM run_tags WHERE key = :key AND run_id " IN_RUNS, err);
    *count = sqlite3_changes64(db);
    return ok;
}

bool describe_correct(sqlite3 *db, const char *runs, const struct correction *correction, struct error *err)
{
    const struct {
        const char *text, *column, *sql;
    } changes[] = {
        {correction->name, "name", "UPDATE runs SET name = :value WHERE id " IN_RUNS},
        {correction->benchmark, "benchmark", "UPDATE runs SET benchmark = :value WHERE id " IN_RUNS},
        {correction->commit, "commit_id", "UPDATE runs SET commit_id = :value WHERE id " IN_RUNS},
        {correction->taken_at, "taken_at", "UPDATE runs SET taken_at = :value WHERE id " IN_RUNS},
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(changes); i++)
        ok = !changes[i].text ||
             edit(db, runs, changes[i].column, span_of(""),
                  *changes[i].text ? span_of(changes[i].text) : (struct span){0}, changes[i].sql, err);
    return ok;
}
