/* Runs the filters one after another. Each is a .sql file that ends in rebuild_tree. */
#include "query/filters/filter.h"

#include "query/filters/arguments.h"
#include "query/scope/scope.h"
#include "query/suggest.h"
#include "schema/support/regex.h"

static const char start_sql[] = {
#include "query/filters/start.sql.inc"
};
static const char match_name_sql[] = {
#include "query/filters/match_name.sql.inc"
};
static const char match_regex_sql[] = {
#include "query/filters/match_regex.sql.inc"
};
static const char match_modules_sql[] = {
#include "query/filters/match_modules.sql.inc"
};
static const char matched_nodes_sql[] = {
#include "query/filters/matched_nodes.sql.inc"
};
static const char select_sql[] = {
#include "query/filters/select.sql.inc"
};
static const char omit_sql[] = {
#include "query/filters/omit.sql.inc"
};
static const char focus_sql[] = {
#include "query/filters/focus.sql.inc"
};
static const char hide_sql[] = {
#include "query/filters/hide.sql.inc"
};
static const char collapse_recursion_sql[] = {
#include "query/filters/collapse_recursion.sql.inc"
};
static const char remove_frames_sql[] = {
#include "query/filters/remove_frames.sql.inc"
};
static const char skip_sql[] = {
#include "query/filters/skip.sql.inc"
};
static const char max_depth_sql[] = {
#include "query/filters/max_depth.sql.inc"
};
static const char self_pct_sql[] = {
#include "query/filters/self_pct.sql.inc"
};
static const char total_pct_sql[] = {
#include "query/filters/total_pct.sql.inc"
};
static const char merge_pct_sql[] = {
#include "query/filters/merge_pct.sql.inc"
};
static const char keep_samples_sql[] = {
#include "query/filters/keep_samples.sql.inc"
};
static const char thread_sql[] = {
#include "query/filters/thread.sql.inc"
};
static const char label_sql[] = {
#include "query/filters/label.sql.inc"
};
static const char between_sql[] = {
#include "query/filters/between.sql.inc"
};
static const char interval_sql[] = {
#include "query/filters/interval.sql.inc"
};
static const char regrow_sql[] = {
#include "query/filters/regrow.sql.inc"
};
static const char what_is_left_sql[] = {
#include "query/filters/what_is_left.sql.inc"
};

struct filter_kind {
    const char *name;
    enum filter_argument argument;
    const char *scripts[3];
    /* What a run must have, if anything, and how to say that it does not. */
    const char *possible_sql, *lack;
};

static const struct filter_kind kinds[] = {
    {"select", ARGUMENT_FUNCTIONS, {matched_nodes_sql, select_sql}},
    {"omit", ARGUMENT_FUNCTIONS, {matched_nodes_sql, omit_sql}},
    {"focus", ARGUMENT_FUNCTIONS, {matched_nodes_sql, focus_sql}},
    {"hide", ARGUMENT_FUNCTIONS, {hide_sql, remove_frames_sql}},
    {"collapse-recursion", ARGUMENT_NONE, {collapse_recursion_sql, remove_frames_sql}},
    {"skip", ARGUMENT_NUMBER, {skip_sql}},
    {"max-depth", ARGUMENT_NUMBER, {max_depth_sql}},
    {"self-pct", ARGUMENT_PERCENT, {self_pct_sql, matched_nodes_sql, focus_sql}},
    {"total-pct", ARGUMENT_PERCENT, {total_pct_sql}},
    {"merge-pct", ARGUMENT_PERCENT, {merge_pct_sql}},
    {"thread",
     ARGUMENT_THREADS,
     {thread_sql, regrow_sql},
     "SELECT 1 FROM scope_runs CROSS JOIN threads USING (run_id)",
     "has no threads"},
    {"label", ARGUMENT_LABEL, {label_sql, regrow_sql}},
    {"between",
     ARGUMENT_SECONDS,
     {between_sql, regrow_sql},
     "SELECT 1 FROM stored_samples WHERE time IS NOT NULL",
     "does not say when its samples were taken"},
    {"interval",
     ARGUMENT_POSITIONS,
     {interval_sql, regrow_sql},
     "SELECT min(is_ordered) FROM scope_runs JOIN runs ON id = run_id",
     "does not keep its samples in time order"},
};

static const struct filter_kind *find_kind(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    return NULL;
}

/* Such a filter deletes single samples, and the tree is grown again from the others. */
static bool picks_samples(const struct filter_kind *kind)
{
    return kind->scripts[1] == regrow_sql;
}

bool filter_exists(const char *name)
{
    return find_kind(name) != NULL;
}

bool filters_need_samples(const struct filters *filters)
{
    for (size_t i = 0; i < filters->count; i++)
        if (picks_samples(find_kind(filters->steps[i].name)))
            return true;
    return false;
}

/* Adjacent filters of one kind that take names are one step, which means "either". */
struct step {
    const struct filter_kind *kind;
    const struct filter *filters;
    size_t count;
    bool regex;
};

static bool note_doubt(struct scope *scope, const struct filter *filter, const char *what,
                       const char *names_sql, struct error *err)
{
    struct nearest nearest = {.typed = filter->argument};
    if (names_sql)
        suggest_among(scope->q, &nearest, names_sql, NULL);
    bool is_near = nearest.best[0] && strcmp(nearest.best, filter->argument) != 0;
    bool is_pattern = names_sql && strcmp(what, "function") == 0 && strpbrk(filter->argument, "*^$|");
    scope->doubt =
        arena_format(&scope->q->arena, "--%s '%s' fits no %s%s%s%s", filter->name, filter->argument, what,
                     is_near      ? "; did you mean '"
                     : is_pattern ? "; a pattern needs --regex."
                                  : ".",
                     is_near ? nearest.best : "", is_near ? "'?" : "");
    return scope->doubt || fail_memory(err);
}

static bool match_functions(struct scope *scope, const struct step *step, struct error *err)
{
    for (const struct filter *filter = step->filters; filter < step->filters + step->count; filter++) {
        struct regex *regex = step->regex ? regex_compile(span_of(filter->argument), err) : NULL;
        bool is_valid = regex || !step->regex;
        regex_free(regex);
        if (!is_valid)
            return fail_within(err, "--%s: ", filter->name);
        if (!query_run(scope->q, step->regex ? match_regex_sql : match_name_sql,
                       PARAMS({"name", value_text(filter->argument)}), err))
            return false;
        if (!sqlite3_changes(scope->q->db) && !scope->emptied_by &&
            !note_doubt(scope, filter, "function",
                        step->regex ? NULL : "SELECT key FROM scope_flat ORDER BY total DESC", err))
            return false;
    }
    return true;
}

static bool use_sample_table(struct scope *scope, const struct filter_kind *kind, struct error *err)
{
    int64_t is_possible = 1;
    if (scope->is_graph)
        return fail(err, "a call graph has no single samples; choose another filter",
                    "--%s: %s is a call graph", kind->name, scope->runs.label);
    if (kind->possible_sql && !sql_integer(scope->q->db, kind->possible_sql, NULL, &is_possible, err))
        return false;
    if (!is_possible && !scope->emptied_by)
        return fail(err, "leave this filter out; 'profdb info RUN' says what a run has", "--%s: %s %s",
                    kind->name, scope->runs.label, kind->lack);
    bool is_first = !scope->has_sample_table;
    scope->has_sample_table = true;
    return !is_first || query_run(scope->q, keep_samples_sql, NULL, err);
}

static bool measure(struct scope *scope, const struct step *step, const char *text, struct error *err)
{
    struct value row[2];
    if (!sql_row(scope->q->db, what_is_left_sql, NULL, NULL, row, 2, err))
        return false;
    scope->kept = row[0];
    if (row[1].integer || scope->emptied_by)
        return true;
    scope->emptied_by = text;
    if (step->kind->argument == ARGUMENT_LABEL)
        return note_doubt(scope, step->filters, "sample",
                          "SELECT key || '=' || value FROM label_sets, json_each(labels)", err);
    return step->kind->argument != ARGUMENT_THREADS ||
           note_doubt(scope, step->filters, "sample",
                      "SELECT label FROM scope_runs CROSS JOIN threads USING (run_id)", err);
}

static bool run_step(struct scope *scope, const struct step *step, const char *text, struct error *err)
{
    const struct filter_kind *kind = step->kind;
    struct filter_values values;
    if (!filter_parse(kind->argument, step->filters, step->count, scope->whole, &scope->q->arena, &values,
                      err))
        return false;
    if (values.does_nothing)
        return true;
    const struct param *params = PARAMS(
        {"is_rebuilt", value_integer(scope_is_in_memory(scope))},
        {"is_stored", value_integer(!scope_is_in_memory(scope) && scope->runs.count == 1)},
        {"number", values.first}, {"least", values.first}, {"names", values.first}, {"key", values.first},
        {"value", values.second}, {"first", values.first}, {"last", values.second});
    scope->is_filtered = true;
    bool ok = scope_use_tree(scope, err) && query_run(scope->q, "DELETE FROM matches", NULL, err) &&
              (kind->argument != ARGUMENT_FUNCTIONS || match_functions(scope, step, err)) &&
              (!picks_samples(kind) || use_sample_table(scope, kind, err));
    for (size_t i = 0; ok && i < COUNT_OF(kind->scripts) && kind->scripts[i]; i++)
        ok = query_run(scope->q, kind->scripts[i], params, err);
    return ok && scope_use_rebuilt_tree(scope, err) && measure(scope, step, text, err);
}

static const char *describe(struct arena *arena, const struct filter *filters, size_t count)
{
    struct buffer text = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&text, "%s--%s%s%s", i ? " " : "", filters[i].name, filters[i].argument ? " " : "",
                      filters[i].argument ? filters[i].argument : "");
    const char *copy = text.failed ? NULL : arena_copy(arena, buffer_span(&text));
    buffer_free(&text);
    return copy;
}

bool filters_apply(struct scope *scope, const struct filters *filters, struct error *err)
{
    if (!filters->count)
        return true;
    struct arena *arena = &scope->q->arena;
    bool ok = ((scope->filter_text = describe(arena, filters->steps, filters->count)) || fail_memory(err)) &&
              query_run(scope->q, start_sql, NULL, err);
    for (size_t at = 0; ok && at < filters->count;) {
        struct step step = {find_kind(filters->steps[at].name), &filters->steps[at], 1, filters->regex};
        bool takes_names =
            step.kind->argument == ARGUMENT_FUNCTIONS || step.kind->argument == ARGUMENT_THREADS;
        for (at++; takes_names && at < filters->count && find_kind(filters->steps[at].name) == step.kind;
             at++)
            step.count++;
        const char *text = describe(arena, step.filters, step.count);
        ok = (text || fail_memory(err)) && run_step(scope, &step, text, err);
    }
    scope->is_normalized = filters->normalize;
    scope->total = filters->normalize ? scope->kept : scope->whole;
    return ok;
}

bool filters_look_through(struct scope *scope, const char *modules, const char *spared, struct error *err)
{
    const struct param *params = PARAMS({"modules", value_text(modules)}, {"spared", value_text(spared)},
                                        {"is_rebuilt", value_integer(scope_is_in_memory(scope))});
    if (!scope_use_tree(scope, err) || !query_run(scope->q, start_sql, NULL, err) ||
        !query_run(scope->q, match_modules_sql, params, err))
        return false;
    if (!sqlite3_changes(scope->q->db))
        return fail(err, "'profdb top RUN --by module' lists them", "--through: no other function is in %s",
                    modules);
    return query_run(scope->q, hide_sql, params, err) &&
           query_run(scope->q, remove_frames_sql, params, err) && scope_use_rebuilt_tree(scope, err);
}
