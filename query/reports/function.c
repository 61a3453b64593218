/* The reports on one function: its callers, its callees, and all of it together. */
#include "query/reports/reports.h"

#include "query/table/figures.h"

static const char sites_sql[] = {
#include "query/reports/sites.sql.inc"
};
static const char frame_sites_sql[] = {
#include "query/reports/frame_sites.sql.inc"
};
static const char calls_sql[] = {
#include "query/reports/calls.sql.inc"
};
static const char function_sql[] = {
#include "query/reports/function.sql.inc"
};
static const char joint_total_sql[] = {
#include "query/reports/joint_total.sql.inc"
};
static const char lines_sql[] = {
#include "query/reports/lines.sql.inc"
};
static const char lines_only_in_stacks_sql[] = {
#include "query/reports/lines_only_in_stacks.sql.inc"
};

struct subject {
    struct scope *scope;
    struct function_set functions;
    bool has_frames;
};

#define SUBJECT_PARAMS(s, ...)                                                                               \
    PARAMS({"functions", value_text((s)->functions.json)}, {"whole", (s)->scope->total},                     \
           {"is_graph", value_integer((s)->scope->is_graph && !(s)->scope->is_rebuilt)},                     \
           {"has_totals", value_integer((s)->scope->has_totals)}, __VA_ARGS__)

static void describe(const struct subject *s, const char *title, struct table *out)
{
    scope_describe(s->scope, title, false, out);
    table_set_title(out, "%s %s in %s: %s", title, s->functions.name, s->scope->runs.label,
                    scope_amount(s->scope).text);
    table_add_fact(out, "function", value_text(s->functions.name));
    table_add_fact(out, "namesakes", value_integer(s->functions.count));
    if (s->functions.count > 1)
        table_add_header(out, "%s of this name are added up; NAME@FILE picks one.",
                         figure_plural(s->functions.count, "function").text);
}

/* Lines come from the stacks only if the edges have none, and the stacks have. */
static bool find_sites(struct subject *s, bool wants_lines, struct error *err)
{
    struct scope *scope = s->scope;
    int64_t from_frames = 0;
    if (wants_lines && scope_has_samples(scope)) {
        s->has_frames = true;
        if (!use_frames(scope, s->functions.json, false, err) ||
            !sql_integer(scope->q->db, lines_only_in_stacks_sql, NULL, &from_frames, err))
            return false;
    }
    const struct param *params = SUBJECT_PARAMS(s, {"from_frames", value_integer(from_frames)});
    return scope_mark_cycles(scope, err) && query_run(scope->q, sites_sql, params, err) &&
           (!from_frames || query_run(scope->q, frame_sites_sql, params, err));
}

static bool list_calls(const struct subject *s, bool wants_callers, const char *by, int64_t limit,
                       struct table *out, struct error *err)
{
    static const struct column costs[] = {{"cost", COLUMN_COST, UNLESS_EMPTY},
                                          {"share", COLUMN_SHARE, PEOPLE_ONLY | UNLESS_EMPTY, "%"},
                                          {"calls", COLUMN_COUNT, UNLESS_EMPTY},
                                          {0}};
    static const struct column functions[] = {{"function", COLUMN_FUNCTION},
                                              {"file", COLUMN_FILE, UNLESS_EMPTY},
                                              {"module", COLUMN_FILE, DATA_ONLY},
                                              {0}};
    static const struct column sites[] = {{"function", COLUMN_FUNCTION},
                                          {"file", COLUMN_FILE, UNLESS_EMPTY, "called from"},
                                          {"line", COLUMN_ID, UNLESS_EMPTY},
                                          {0}};
    static const struct column modules[] = {{"module", COLUMN_FILE}, {0}};
    table_add_columns(out, costs);
    table_add_columns(out, strcmp(by, "site") == 0 ? sites : strcmp(by, "module") == 0 ? modules : functions);
    table_add_columns(out, (const struct column[]){{"kind", COLUMN_TEXT, UNLESS_EMPTY, ""},
                                                   {"function_id", COLUMN_ID, UNSEEN},
                                                   {0}});
    if (!table_fill(
            out, s->scope->q, calls_sql,
            SUBJECT_PARAMS(s, {"by", value_text(by)}, {"wants_callers", value_integer(wants_callers)}), limit,
            err))
        return false;
    bool recurs = false;
    for (size_t i = 0; i < table_row_count(out); i++)
        recurs |= table_cell(out, table_row(out, i), "kind").type &&
                  table_cell(out, table_row(out, i), "cost").type;
    if (recurs)
        table_add_note(
            out, "A recursive call's cost can count the same work at every turn, so it has no percentage.");
    if (!table_row_count(out))
        table_add_note(out, wants_callers ? "Nothing calls it." : "It calls nothing.");
    return true;
}

bool report_calls(struct scope *scope, const struct calls_request *request, struct table *out,
                  struct error *err)
{
    struct subject s = {scope};
    if (!scope_find_function(scope, request->function, &s.functions, err) ||
        (request->through && !filters_look_through(scope, request->through, s.functions.json, err)))
        return false;
    describe(&s, request->wants_callers ? "Callers of" : "Callees of", out);
    return find_sites(&s, strcmp(request->by, "site") == 0, err) &&
           list_calls(&s, request->wants_callers, request->by, request->limit, out, err);
}

static bool list_costs(const struct subject *s, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"function", COLUMN_FUNCTION, DATA_ONLY},
        {"self", COLUMN_COST, WITH_SHARE},
        {"total", COLUMN_COST, WITH_SHARE | UNLESS_EMPTY},
        {"total_min", COLUMN_COST, DATA_ONLY},
        {"total_kind", COLUMN_TEXT, DATA_ONLY},
        {"calls", COLUMN_COUNT, UNLESS_EMPTY},
        {"self_per_call", COLUMN_COST, UNLESS_EMPTY, "self/call"},
        {"total_per_call", COLUMN_COST, UNLESS_EMPTY, "total/call"},
        {"cycle", COLUMN_ID, UNLESS_EMPTY},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"line", COLUMN_ID, UNLESS_EMPTY},
        {"module", COLUMN_FILE, UNLESS_EMPTY},
        {0},
    };
    struct scope *scope = s->scope;
    struct value total = value_null();
    if (s->functions.count > 1 && scope_has_true_paths(scope) && scope->has_totals &&
        !sql_row(scope->q->db, joint_total_sql, SUBJECT_PARAMS(s, {"kept", scope->kept}), NULL, &total, 1,
                 err))
        return false;
    table_add_columns(out, columns);
    return table_fill(out, scope->q, function_sql, SUBJECT_PARAMS(s, {"total", total}), ALL_ROWS, err);
}

static bool list_lines(const struct subject *s, int64_t limit, struct table *out, struct error *err)
{
    static const struct column columns[] = {
        {"self", COLUMN_COST, WITH_SHARE},
        {"total", COLUMN_COST, WITH_SHARE | UNLESS_EMPTY},
        {"file", COLUMN_FILE, UNLESS_EMPTY},
        {"line", COLUMN_ID},
        {"source", COLUMN_TEXT, UNLESS_EMPTY | SET_LATER},
        {0},
    };
    table_add_columns(out, columns);
    if (s->has_frames && !table_fill(out, s->scope->q, lines_sql, SUBJECT_PARAMS(s, {0}), limit, err))
        return false;
    if (!table_row_count(out))
        table_add_note(out, "The profile gives no lines for it.");
    return true;
}

/* The script of --show-sql must give one set of rows, so only the first is noted. */
bool report_function(struct scope *scope, const char *function, int64_t limit, struct table *out,
                     struct error *err)
{
    struct subject s = {scope};
    struct buffer *script = scope->q->script;
    struct table *section;
    if (!scope_find_function(scope, function, &s.functions, err))
        return false;
    describe(&s, "Function", out);
    bool ok = find_sites(&s, true, err) && list_costs(&s, out, err);
    note_cycles(out);
    scope->q->script = NULL;
    ok = ok && (section = table_add_section(out, "callers", "Callers", err)) &&
         list_calls(&s, true, "function", limit, section, err) &&
         (section = table_add_section(out, "callees", "Callees, by call site", err)) &&
         list_calls(&s, false, "site", limit, section, err) &&
         (section = table_add_section(out, "lines", "Hot lines", err)) && list_lines(&s, limit, section, err);
    scope->q->script = script;
    return ok;
}
