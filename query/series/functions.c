/* The small SQL functions that choosing and weighing runs needs. */
#include "query/functions/functions.h"
#include "query/series/series.h"
#include "schema/support/timestamp.h"
#include "schema/units.h"

#include <stdio.h>

enum { REPETITIONS_WITHIN_SECONDS = 12 * 60 * 60, ID_BITS = 24 };

/* A night is its first run's time, and then enough of its id to order the runs of one second. */
static int64_t night_number(int64_t seconds, int64_t id)
{
    return (int64_t)((uint64_t)seconds << ID_BITS | ((uint64_t)id & ((1U << ID_BITS) - 1)));
}

/* night_at(seconds): a number just before the nights that begin then. */
static void night_at(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    if (sqlite3_value_type(arguments[0]) != SQLITE_NULL)
        sqlite3_result_int64(context, night_number(sqlite3_value_int64(arguments[0]), 0) - 1);
}

struct grouping {
    int64_t start, night;
    bool has_begun;
};

/* night_of(seconds, id, may_repeat): a window function over one commit's runs in order. */
static void add_run(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct grouping *g = sqlite3_aggregate_context(context, sizeof *g);
    int64_t seconds = sqlite3_value_int64(arguments[0]);
    if (g && !(g->has_begun && sqlite3_value_int(arguments[2]) &&
               seconds <= g->start + REPETITIONS_WITHIN_SECONDS))
        *g = (struct grouping){seconds, night_number(seconds, sqlite3_value_int64(arguments[1])), true};
}

static void give_night(sqlite3_context *context)
{
    const struct grouping *g = sqlite3_aggregate_context(context, 0);
    if (g)
        sqlite3_result_int64(context, g->night);
}

static void refuse_to_remove(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count, (void)arguments;
    sqlite3_result_error(context, "night_of needs a window that starts at the first row", -1);
}

/* unit_factor(from, to, word_bytes) */
static void convert_unit(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct value from = sql_argument(arguments[0]), to = sql_argument(arguments[1]);
    if (from.type == VALUE_TEXT && to.type == VALUE_TEXT)
        sql_result(context, unit_factor(from.text, to.text, sqlite3_value_int64(arguments[2])));
}

/* age_seconds('36h'). A number alone is days. */
static void age_seconds(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct span text = value_as_span(sql_argument(arguments[0]));
    int64_t seconds;
    double days;
    if (age_parse(text, &seconds))
        sqlite3_result_int64(context, seconds);
    else if (span_real(text, &days))
        sqlite3_result_double(context, days * 24 * 60 * 60);
}

/* is_listed(lines, name). A line that ends in * stands for every name that starts like it. */
static void is_listed(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct span rest = value_as_span(sql_argument(arguments[0])),
                name = value_as_span(sql_argument(arguments[1]));
    bool is_found = false;
    for (struct span line; !is_found && name.size && span_next(&rest, '\n', &line);)
        is_found = span_equal(line, name) || (span_chop(&line, "*") && line.size <= name.size &&
                                              span_equal(line, span_head(name, line.size)));
    sqlite3_result_int(context, is_found);
}

/* night_in_words(taken_at, commit) */
static void night_in_words(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct span time = value_as_span(sql_argument(arguments[0])),
                commit = commit_shortened(value_as_span(sql_argument(arguments[1])));
    char text[256];
    snprintf(text, sizeof text, "%.10s%s%.*s%s", time.data, commit.size ? " (" : "", SPAN_SHOWN(commit),
             commit.size ? ")" : "");
    if (time.size)
        sql_result(context, value_text(text));
}

int add_series_functions(sqlite3 *db)
{
    static const struct sql_function functions[] = {
        {"night_at", 1, night_at},   {"unit_factor", 3, convert_unit},      {"age_seconds", 1, age_seconds},
        {"is_listed", 2, is_listed}, {"night_in_words", 2, night_in_words}, {0}};
    int status = add_functions(db, functions, NULL);
    return status ? status
                  : sqlite3_create_window_function(db, "night_of", 3, FUNCTION_FLAGS, NULL, add_run,
                                                   give_night, give_night, refuse_to_remove, NULL);
}
