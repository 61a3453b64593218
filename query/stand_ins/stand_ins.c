/* Which stand-ins a statement gets. SQLite promises nothing about the words of a plan; where they are not
 * understood, the statement reads the views. */
#include "query/stand_ins/stand_ins.h"

#include <stdio.h>

enum { CALL_TREE, FLAT_PROFILE, CALL_EDGES };

const struct stood_for stood_for[STAND_INS] = {
    [CALL_TREE] = {"call_tree", "run_id, metric, unit, node_id", "node_id parent_id path"},
    [FLAT_PROFILE] = {"flat_profile", "run_id, metric, unit, function_id", "function_id function key"},
    [CALL_EDGES] = {"call_edges", "run_id, metric, unit, caller_id, callee_id", "caller_id caller"},
};

enum { STEP_ID, STEP_PARENT, STEP_WORDS = 3 };

struct plan {
    unsigned wanted;
    bool has_stand_in;
    int64_t copies[STAND_INS]; /* the step that last began to copy each view */
    bool has_callee, has_calls, scans_runs;
};

/* A view on the outer side of a join is copied first. That is quick if the copy is of chosen runs, and then
 * SQLite can index it by any column. */
static void note_copy(struct plan *plan, sqlite3_stmt *step, struct span words)
{
    struct span name = words;
    bool is_copy = span_skip(&name, "MATERIALIZE ") || span_skip(&name, "CO-ROUTINE ");
    for (unsigned i = 0; i < STAND_INS; i++) {
        if (is_copy && span_is_caseless(name, stood_for[i].view))
            plan->copies[i] = sqlite3_column_int64(step, STEP_ID);
        else if (plan->copies[i] && plan->copies[i] == sqlite3_column_int64(step, STEP_PARENT) &&
                 span_starts(words, "SCAN "))
            plan->wanted |= 1U << i;
    }
}

/* The names are those that views.sql gives its tables. */
static void note_step(struct plan *plan, sqlite3_stmt *step)
{
    struct span words = value_as_span(sql_column(step, STEP_WORDS));
    note_copy(plan, step, words);
    if (span_is(words, "SCAN path_frames"))
        plan->wanted |= 1U << CALL_TREE;
    /* No index leads from a callee to its calls, so each run's would all be read. */
    plan->has_calls |= span_starts(words, "SEARCH c ");
    plan->has_callee |= span_starts(words, "SEARCH callee ") && !plan->has_calls;
    plan->scans_runs |=
        span_starts(words, "SCAN ") && !span_contains(words, "VIRTUAL TABLE") && !plan->has_calls;
    if (plan->has_callee && plan->scans_runs)
        plan->wanted |= 1U << CALL_EDGES;
    plan->has_stand_in |= span_contains(words, "VIRTUAL TABLE") && span_contains(words, " FROM main.");
}

/* A statement with a mistake has an empty plan. */
static bool read_plan(sqlite3_stmt *statement, struct plan *plan, struct error *err)
{
    sqlite3 *db = sqlite3_db_handle(statement);
    sqlite3_stmt *step = NULL;
    struct buffer text = {0};
    *plan = (struct plan){0};
    buffer_add_text(&text, sqlite3_stmt_isexplain(statement) ? "" : "EXPLAIN QUERY PLAN ");
    buffer_add_text(&text, sqlite3_sql(statement));
    const char *sql = buffer_text(&text);
    int status = text.failed ? SQLITE_NOMEM : sqlite3_prepare_v2(db, sql, -1, &step, NULL);
    bool ok = status == SQLITE_ERROR || sql_check_status(db, status, err);
    while (step && sql_next(step, &ok, err))
        note_step(plan, step);
    sqlite3_finalize(step);
    buffer_free(&text);
    return ok;
}

bool stand_ins_wanted(sqlite3_stmt *statement, unsigned *set, struct error *err)
{
    struct plan plan = {0};
    bool ok = sqlite3_stmt_isexplain(statement) == 1 || read_plan(statement, &plan, err);
    *set = ok ? plan.wanted : 0;
    return ok;
}

bool stand_ins_make(sqlite3_stmt *statement, unsigned *set, struct error *err)
{
    sqlite3 *db = sqlite3_db_handle(statement);
    unsigned wanted = *set;
    *set = 0;
    for (unsigned i = 0; i < STAND_INS; i++) {
        char sql[100];
        if (!(wanted & 1U << i))
            continue;
        snprintf(sql, sizeof sql, "CREATE VIRTUAL TABLE temp.%s USING stand_in", stood_for[i].view);
        int status = sqlite3_exec(db, sql, NULL, NULL, NULL);
        /* The user may have a temporary table of that name, or have dropped the view. */
        if (status != SQLITE_ERROR && !sql_check_status(db, status, err))
            return false;
        *set |= status == SQLITE_OK ? 1U << i : 0;
    }
    /* The statement may name main.call_tree, or itself make a table of that name. */
    struct plan plan;
    return read_plan(statement, &plan, err) && (plan.has_stand_in || stand_ins_remove(db, set, err));
}

bool stand_ins_remove(sqlite3 *db, unsigned *set, struct error *err)
{
    for (unsigned i = 0; i < STAND_INS; i++) {
        char sql[100];
        if (!(*set & 1U << i))
            continue;
        snprintf(sql, sizeof sql, "DROP TABLE IF EXISTS temp.%s", stood_for[i].view);
        if (!sql_run(db, sql, NULL, err))
            return false;
        *set &= ~(1U << i);
    }
    return true;
}
