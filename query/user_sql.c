#include "query/user_sql.h"

#include "query/series/reports.h"
#include "query/sql_mistakes.h"
#include "query/stand_ins/stand_ins.h"
#include "query/table/figures.h"
#include "schema/support/clock.h"
#include "schema/support/system.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { STEPS_BETWEEN_LOOKS = 200, VALUES_IN_MEMORY_LIMIT = 32 };

/* Rows beyond the limit are counted until there are so many, and they have taken so many of SQLite's steps.
 * Unlike a time, that gives the same answer twice. */
enum { ROWS_ALWAYS_COUNTED = 5000, STEPS_TO_COUNT = 5000000 };
static const double seconds_between_checks = 0.002;

/* ---- What a statement may do ---- */

static bool is_among(const char *name, const char *words)
{
    for (struct span rest = span_of(words), word; name && span_next_word(&rest, &word);)
        if (span_is_caseless(word, name))
            return true;
    return false;
}

static bool pragma_only_reads(const char *name, const char *argument)
{
    return is_among(name,
                    "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list "
                    "foreign_key_check integrity_check quick_check function_list module_list pragma_list "
                    "collation_list database_list compile_options") ||
           (!argument && is_among(name, "application_id user_version schema_version data_version page_count "
                                        "page_size freelist_count journal_mode encoding cache_size"));
}

/* NULL if the action is allowed. */
static const char *refusal_of(enum sql_rights rights, int action, const char *first, const char *second,
                              const char *schema)
{
    if (action == SQLITE_FUNCTION)
        return is_among(second, "load_extension fts3_tokenizer") ? "load code" : NULL;
    if (rights == RIGHTS_WRITE || action == SQLITE_SELECT || action == SQLITE_READ ||
        action == SQLITE_RECURSIVE)
        return NULL;
    /* SQLite asks this when it first meets a table-valued function. A statement of the user's cannot do it,
     * since the connection is defensive. */
    if (action == SQLITE_UPDATE && is_among(first, "sqlite_master"))
        return NULL;
    if (action == SQLITE_ATTACH || action == SQLITE_DETACH)
        return "open or write another file";
    if (rights == RIGHTS_SELECT)
        return "do more than read";
    if (action == SQLITE_PRAGMA)
        return pragma_only_reads(first, second) ? NULL : "change a setting";
    if (action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT)
        return NULL;
    return is_among(action == SQLITE_ALTER_TABLE ? first : schema, "temp") ? NULL : "change the warehouse";
}

static int authorize(void *context, int action, const char *first, const char *second, const char *schema,
                     const char *view)
{
    (void)view;
    struct user_sql *user = context;
    const char *refusal = refusal_of(user->rights, action, first, second, schema);
    user->refusal = refusal ? refusal : user->refusal;
    return refusal ? SQLITE_DENY : SQLITE_OK;
}

/* ---- How much it may take ---- */

/* SQLite counts no memory by connection, so the process's is watched. */
static int watch(void *context)
{
    struct user_sql *user = context;
    double time = clock_seconds();
    user->steps += STEPS_BETWEEN_LOOKS;
    if (time - user->checked >= seconds_between_checks) {
        user->checked = time;
        if ((user->should_stop && user->should_stop()) || (user->is_over && user->is_over(user->context)))
            user->stop = STOP_ASKED;
        else if (user->most_seconds > 0 && time - user->started > user->most_seconds)
            user->stop = STOP_TIME;
        else if (user->most_bytes && system_resident_bytes() - user->first_bytes > user->most_bytes)
            user->stop = STOP_MEMORY;
    }
    return user->stop != STOP_NONE;
}

static void guard(struct user_sql *user)
{
    int64_t longest = user->most_bytes / VALUES_IN_MEMORY_LIMIT;
    user->stop = STOP_NONE;
    user->started = user->checked = clock_seconds();
    user->first_bytes = user->most_bytes ? system_resident_bytes() : 0;
    user->old_length_limit =
        sqlite3_limit(user->db, SQLITE_LIMIT_LENGTH, longest && longest < INT_MAX ? (int)longest : -1);
    sqlite3_set_authorizer(user->db, authorize, user);
    sqlite3_progress_handler(user->db, STEPS_BETWEEN_LOOKS, watch, user);
}

static void end_guard(struct user_sql *user)
{
    if (!user->old_length_limit)
        return;
    sqlite3_set_authorizer(user->db, NULL, NULL);
    sqlite3_progress_handler(user->db, 0, NULL, NULL);
    sqlite3_limit(user->db, SQLITE_LIMIT_LENGTH, user->old_length_limit);
    user->old_length_limit = 0;
}

/* A stand-in that cannot be removed does no harm: it has the view's rows, and the next text tries again. */
void user_sql_end(struct user_sql *user)
{
    end_guard(user);
    (void)stand_ins_remove(user->db, &user->stand_ins, &(struct error){0});
}

/* ---- Running ---- */

static struct sql_place place_of(const struct user_sql *user)
{
    return (struct sql_place){user->file, user->text, user->statement, user->statement_end};
}

static void explain_stop(const struct user_sql *user, struct error *err)
{
    const char *hint = "narrow it to one run and metric, or run it with 'profdb sql', which sets no limit";
    if (user->stop == STOP_ASKED)
        (void)fail(err, NULL, "the query was stopped");
    else if (user->stop == STOP_TIME)
        (void)fail(err, hint, "the query took longer than the limit of %g s", user->most_seconds);
    else
        (void)fail(err, hint, "the query needs more memory than the limit of %s allows",
                   figure_cost(value_integer(user->most_bytes), "bytes").text);
}

void user_sql_explain(struct user_sql *user, struct error *err)
{
    int code = sqlite3_errcode(user->db) & 0xff;
    if (user->stop || (code == SQLITE_TOOBIG && user->most_bytes)) {
        explain_stop(user, err);
    } else if (user->refusal) {
        (void)fail(err,
                   strcmp(user->refusal, "load code") == 0 ? "use the sqlite3 shell for extensions"
                   : user->rights == RIGHTS_SELECT
                       ? "write a SELECT; 'profdb sql' can do more"
                       : "--write allows it; CREATE TEMP TABLE and CREATE TEMP VIEW work without",
                   "this statement would %s, which is not allowed here", user->refusal);
        sql_point_at(place_of(user), user->statement, err);
    } else if (code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_MISMATCH ||
               code == SQLITE_TOOBIG) {
        /* Looking for the nearest name takes queries of our own. */
        end_guard(user);
        sql_explain_mistake(user->db, place_of(user), err);
    }
}

static bool bind(const struct user_sql *user, sqlite3_stmt *statement, struct error *err)
{
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        const struct param *param = user->params;
        while (name && param && param->name && strcmp(param->name, name + 1) != 0)
            param++;
        if (!name || !param || !param->name) {
            sql_explain_parameter(name, user->params, place_of(user), err);
            return false;
        }
    }
    return sql_bind(statement, user->params, err);
}

static bool fetch_rows(struct user_sql *user, int64_t limit, struct table *table, struct error *err)
{
    bool ok = true;
    int64_t count = 0;
    size_t past_the_kept = SIZE_MAX;
    for (const struct value *row; (row = table_next(table, &past_the_kept, &ok, err)); count++) {
        if (user->most_rows && count == user->most_rows) {
            table_add_note(table, "The query was stopped at the limit of %s.",
                           figure_plural(count, "row").text);
            break;
        }
        user->steps = count > limit ? user->steps : 0;
        if (table->omitted >= ROWS_ALWAYS_COUNTED && user->steps > STEPS_TO_COUNT && !user->counts_all) {
            table->omits_more = true;
            break;
        }
        if (count < limit)
            table_add_row(table, row);
        else
            table->omitted++;
        ok = table_check(table, err);
    }
    sqlite3_finalize(table->pending);
    table->pending = NULL;
    if (!count)
        table_add_note(table, "No rows.");
    return ok;
}

/* Takes the statement over. `results` counts those that have columns. */
static bool run_statement(struct user_sql *user, sqlite3_stmt *statement, int64_t limit, struct table *out,
                          int *results, struct error *err)
{
    bool ok = bind(user, statement, err), has_columns = sqlite3_column_count(statement) > 0;
    if (ok && has_columns && ++*results > 1)
        ok = (out = table_add_section(out, table_text(out, "rows_%d", *results), "", err)) != NULL;
    if (!ok || !has_columns) {
        while (sql_next(statement, &ok, err))
            continue;
        sqlite3_finalize(statement);
        return ok;
    }
    bool stays_pending = user->streams && limit == ALL_ROWS && !user->most_rows &&
                         sqlite3_stmt_readonly(statement) && !*sql_skip_blanks(user->statement_end);
    return table_take(out, statement, err) && (stays_pending || fetch_rows(user, limit, out, err));
}

/* Our own statements have the user's limits, but not the user's rights. */
static bool make_findings(struct user_sql *user, struct error *err)
{
    struct query q = {user->db};
    sqlite3_set_authorizer(user->db, NULL, NULL);
    user->has_findings = findings_make_table(&q, err);
    sqlite3_set_authorizer(user->db, authorize, user);
    arena_free(&q.arena);
    return user->has_findings;
}

/* Findings take time to work out, so their table is made only when a statement misses it. A user's own table
 * of that name then goes first, too. */
static bool prepare(struct user_sql *user, const char **text, sqlite3_stmt **statement, struct error *err)
{
    const char *start = *text;
    if (sqlite3_prepare_v2(user->db, start, -1, statement, text) == SQLITE_OK)
        return true;
    if (!span_is_caseless(span_of(sqlite3_errmsg(user->db)), "no such table: findings"))
        return sql_fail(user->db, err);
    return make_findings(user, err) &&
           (sqlite3_prepare_v2(user->db, start, -1, statement, text) == SQLITE_OK || sql_fail(user->db, err));
}

/* Prepares the statement again if it gets stand-ins. One that may change the warehouse gets none. */
static bool speed_up(struct user_sql *user, sqlite3_stmt **statement, struct error *err)
{
    unsigned set = 0;
    bool ok = (user->rights == RIGHTS_WRITE && !sqlite3_stmt_readonly(*statement)) ||
              stand_ins_wanted(*statement, &set, err);
    if (ok && !set)
        return true;
    sqlite3_set_authorizer(user->db, NULL, NULL);
    ok = ok && stand_ins_make(*statement, &set, err);
    sqlite3_set_authorizer(user->db, authorize, user);
    user->stand_ins = set;
    sqlite3_finalize(*statement);
    return ok && (sqlite3_prepare_v2(user->db, user->statement, -1, statement, NULL) == SQLITE_OK ||
                  sql_fail(user->db, err));
}

static bool remove_stand_ins(struct user_sql *user, struct error *err)
{
    if (!user->stand_ins)
        return true;
    sqlite3_set_authorizer(user->db, NULL, NULL);
    bool ok = stand_ins_remove(user->db, &user->stand_ins, err);
    sqlite3_set_authorizer(user->db, authorize, user);
    return ok;
}

bool user_sql_run(struct user_sql *user, const char *text, int64_t limit, struct table *out,
                  struct error *err)
{
    int results = 0;
    user->text = text;
    if (user->has_findings && !sql_run(user->db, "DROP TABLE IF EXISTS temp.findings", NULL, err))
        return false;
    bool ok = true;
    user->has_findings = false;
    guard(user);
    while (ok && *(text = sql_skip_blanks(text))) {
        sqlite3_stmt *statement;
        user->statement = text;
        user->statement_end = NULL;
        user->refusal = NULL;
        ok = remove_stand_ins(user, err) && prepare(user, &text, &statement, err);
        user->statement_end = ok ? text : NULL;
        ok = ok && (!statement || (speed_up(user, &statement, err) &&
                                   run_statement(user, statement, limit, out, &results, err)));
    }
    if (!ok)
        user_sql_explain(user, err);
    return ok;
}
