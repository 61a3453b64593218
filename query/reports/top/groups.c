#include "query/reports/top/groups.h"

static const char start_sql[] = {
#include "query/reports/top/start.sql.inc"
};
static const char by_function_sql[] = {
#include "query/reports/top/by_function.sql.inc"
};
static const char by_place_sql[] = {
#include "query/reports/top/by_place.sql.inc"
};
static const char place_totals_sql[] = {
#include "query/reports/top/place_totals.sql.inc"
};
static const char by_line_sql[] = {
#include "query/reports/top/by_line.sql.inc"
};
static const char by_thread_sql[] = {
#include "query/reports/top/by_thread.sql.inc"
};

static bool by_function(struct scope *scope, const struct top_request *request, struct error *err)
{
    (void)request;
    return scope_mark_cycles(scope, err) && query_run(scope->q, by_function_sql, NULL, err);
}

static bool by_place(struct scope *scope, const struct top_request *request, struct error *err)
{
    return query_run(scope->q, by_place_sql,
                     PARAMS({"by", value_text(request->by)},
                            {"names_unknown", value_integer(request->is_for_people)}),
                     err) &&
           (scope->is_graph || !scope->has_totals ||
            (scope_use_tree(scope, err) && query_run(scope->q, place_totals_sql, NULL, err)));
}

/* Totals take a walk up every stack, which people get only if they sort by them. */
static bool by_line(struct scope *scope, const struct top_request *request, struct error *err)
{
    bool has_totals = scope->has_totals && !scope->is_graph &&
                      (!request->is_for_people || strcmp(request->sort, "total") == 0);
    return use_frames(scope, NULL, !has_totals, err) &&
           query_run(scope->q, by_line_sql, PARAMS({"has_totals", value_integer(has_totals)}), err);
}

static bool by_thread(struct scope *scope, const struct top_request *request, struct error *err)
{
    const struct param *params =
        PARAMS({"by", value_text(request->by)}, {"picks_samples", value_integer(scope->has_sample_table)});
    int64_t named;
    if (!scope_has_samples(scope))
        return fail(err, "leave the filters out", "%s is a call graph, whose threads cannot be filtered",
                    scope->runs.label);
    return scope_use_tree(scope, err) && query_run(scope->q, by_thread_sql, params, err) &&
           sql_integer(scope->q->db, "SELECT count(name) FROM groups", NULL, &named, err) &&
           (named || scope->emptied_by ||
            fail(err, "'profdb info RUN' says what a run has", "--by %s: %s has no %ss", request->by,
                 scope->runs.label, request->by));
}

struct grouping {
    const char *name, *title;
    bool (*define)(struct scope *scope, const struct top_request *request, struct error *err);
    struct column columns[7];
};

static const struct grouping *grouping_of(const struct top_request *request)
{
    static const struct grouping groupings[] = {
        {"function",
         "Functions",
         by_function,
         {{"function", COLUMN_FUNCTION},
          {"cycle", COLUMN_ID, UNLESS_EMPTY},
          {"file", COLUMN_FILE, UNLESS_EMPTY},
          {"module", COLUMN_FILE, DATA_ONLY},
          {"line", COLUMN_ID, DATA_ONLY},
          {"function_id", COLUMN_ID, UNSEEN}}},
        {"file", "Files", by_place, {{"file", COLUMN_FILE}}},
        {"module", "Modules", by_place, {{"module", COLUMN_FILE}}},
        {"line",
         "Lines",
         by_line,
         {{"file", COLUMN_FILE, UNLESS_EMPTY},
          {"line", COLUMN_ID},
          {"function", COLUMN_FUNCTION},
          {"function_id", COLUMN_ID, UNSEEN}}},
        {"thread", "Threads", by_thread, {{"thread", COLUMN_TEXT}}},
        {"rank", "Ranks", by_thread, {{"rank", COLUMN_ID}}},
    };
    size_t i = COUNT_OF(groupings) - 1;
    while (i > 0 && strcmp(groupings[i].name, request->by) != 0)
        i--;
    return &groupings[i];
}

bool groups_define(struct scope *scope, const struct top_request *request, struct error *err)
{
    return query_run(scope->q, start_sql, PARAMS({"is_folded", value_integer(scope->is_folded)}), err) &&
           grouping_of(request)->define(scope, request, err);
}

bool groups_are_threads(const struct top_request *request)
{
    return grouping_of(request)->define == by_thread;
}

const char *groups_title(const struct top_request *request)
{
    return grouping_of(request)->title;
}

const struct column *groups_columns(const struct top_request *request)
{
    return grouping_of(request)->columns;
}
