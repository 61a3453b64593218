/* Reads a timeline's costs into the rows that the statistics take. */
#include "query/regress/nightly/timeline.h"

#include <math.h>

static const char name_sql[] = {
#include "query/regress/nightly/name.sql.inc"
};
static const char namesakes_sql[] = {
#include "query/regress/nightly/namesakes.sql.inc"
};

#define OF_THE_RUN " WHERE (run_id, metric_id) = (:run, :metric)"

/* With more functions than this to look for, it is quicker to read all of a run's. */
enum { MOST_LOOKUPS = 400 };

static struct query *query_of(const struct timeline *t, const struct member *m)
{
    return m->is_file ? t->spec.files : t->q;
}

struct value timeline_per_iteration(const struct timeline *t, const struct member *m)
{
    return t->is_per_iteration ? value_real(1 / m->iterations) : value_integer(1);
}

static bool open_scope(struct timeline *t, const struct member *m, bool is_noted, struct scope *scope,
                       struct error *err)
{
    struct query *q = query_of(t, m);
    struct buffer *script = q->script;
    struct scope_spec spec = {.metric = t->metric, .unit = t->unit, .filters = t->spec.measure.filters};
    q->script = is_noted ? script : NULL;
    bool ok = runs_of_ids(q, &m->run, 1, &spec.runs, err) && scope_open(scope, q, &spec, err);
    q->script = script;
    return ok;
}

bool timeline_open_scope(struct timeline *t, const struct member *m, bool is_noted, struct error *err)
{
    struct scope scope;
    return open_scope(t, m, is_noted, &scope, err);
}

static bool needs_scope(const struct timeline *t, const struct member *m)
{
    return m->is_file || t->spec.measure.filters.count > 0;
}

/* What the costs in the rows of the member's tables are multiplied by. A scope has converted them already. */
static double factor_of(const struct timeline *t, const struct member *m)
{
    return value_as_real(timeline_per_iteration(t, m)) *
           (needs_scope(t, m) ? 1 : value_as_real(m->factor) * value_as_real(m->unit_factor));
}

static bool bind_run(sqlite3_stmt *statement, const struct member *m, struct error *err)
{
    return statement &&
           sql_bind(statement,
                    PARAMS({"run", value_integer(m->run)}, {"metric", value_integer(m->stored_id)}), err);
}

/* A statement that stands on the function's item, key and file name. The caller resets it. NULL
 * on failure. */
static sqlite3_stmt *look_up(struct timeline *t, const struct member *m, int64_t function, struct error *err)
{
    sqlite3_stmt **lookup = &t->lookups[m->is_file];
    if (!*lookup &&
        !(*lookup = sql_prepare(query_of(t, m)->db,
                                "SELECT item_id(key, iif(:with_files, file_name, NULL)), key, file_name\n"
                                "FROM (SELECT 1) LEFT JOIN functions ON id = ?2",
                                PARAMS({"with_files", value_integer(t->with_files)}), err)))
        return NULL;
    bool ok = true;
    sqlite3_bind_int64(*lookup, 2, function);
    return sql_next(*lookup, &ok, err) ? *lookup : NULL;
}

static uint64_t function_key(bool is_file, int64_t function)
{
    return (uint64_t)function * 2 + is_file;
}

size_t timeline_column_of(const struct timeline *t, int64_t function_id)
{
    return map_get(&t->by_function, function_key(false, function_id));
}

static bool find_column(struct timeline *t, const struct member *m, int64_t function, uint32_t *out,
                        struct error *err)
{
    if ((*out = map_get(&t->by_function, function_key(m->is_file, function))))
        return true;
    sqlite3_stmt *names = look_up(t, m, function, err);
    if (!names)
        return false;
    uint32_t *column = map_slot(&t->by_item, (uint64_t)sqlite3_column_int64(names, 0));
    sqlite3_reset(names);
    if (column && !*column && array_add(&t->columns, (struct column_source){m, function}))
        *column = (uint32_t)t->columns.count - 1;
    *out = column ? *column : 0;
    return (*out && map_put(&t->by_function, function_key(m->is_file, function), *out)) || fail_memory(err);
}

static bool widen(struct night *night, size_t width)
{
    double *costs =
        width > night->width ? realloc(night->run.costs, width * sizeof *costs) : night->run.costs;
    if (!costs)
        return false;
    for (; night->width < width; night->width++)
        costs[night->width] = 0;
    night->run.costs = costs;
    return true;
}

/* `whole` is the member's total, in the timeline's unit. */
static void add_whole(const struct timeline *t, const struct member *m, double whole, double weight,
                      struct observation *run)
{
    double share = value_as_real(timeline_per_iteration(t, m)) * weight;
    run->costs[WHOLE_RUN] += whole * share;
    run->quantum += quantum_of(&t->rules, m->total, m->period) * share * weight;
}

static bool read_member(struct timeline *t, const struct member *m, struct night *night, struct error *err)
{
    struct scope scope = {.kept = value_real(m->total)};
    sqlite3_stmt *row = NULL;
    bool ok;
    if (needs_scope(t, m)) {
        ok = open_scope(t, m, false, &scope, err) &&
             (row = sql_prepare(scope.q->db, "SELECT function_id, self FROM scope_sums WHERE self <> 0", NULL,
                                err));
    } else {
        if (!t->stored_costs)
            t->stored_costs = sql_prepare(
                t->q->db, "SELECT function_id, self FROM function_costs" OF_THE_RUN " AND self <> 0", NULL,
                err);
        ok = bind_run(row = t->stored_costs, m, err);
    }
    double weight = 1 / (double)night->count, factor = factor_of(t, m) * weight;
    for (uint32_t column; sql_next(row, &ok, err);) {
        ok = find_column(t, m, sqlite3_column_int64(row, 0), &column, err) &&
             (column < night->width || widen(night, t->columns.capacity) || fail_memory(err));
        if (ok)
            night->run.costs[column] += sqlite3_column_double(row, 1) * factor;
    }
    if (row != t->stored_costs)
        sqlite3_finalize(row);
    add_whole(t, m, t->rules.is_scaled ? m->total : value_as_real(scope.kept), weight, &night->run);
    return ok;
}

static bool read_night(struct timeline *t, struct night *night, struct error *err)
{
    if (night->run.costs)
        return true;
    bool ok = widen(night, t->columns.count) || fail_memory(err);
    for (size_t i = night->count; ok && i-- > 0;)
        ok = read_member(t, &t->members.items[night->first + i], night, err);
    if (ok)
        set_the_rest(night->run.costs, night->width);
    return ok;
}

/* The newest come first, so that a column has its latest names. */
bool timeline_read(struct timeline *t, size_t first, size_t count, struct error *err)
{
    for (size_t i = first + count; i-- > first;)
        if (!read_night(t, &t->nights.items[i], err))
            return false;
    for (size_t i = first; i < first + count; i++)
        if (!widen(&t->nights.items[i], t->columns.count))
            return fail_memory(err);
    return true;
}

/* Observations with their costs behind them, in one block. */
static struct observation *new_rows(size_t count, size_t width)
{
    struct observation *rows = calloc(count, sizeof *rows + width * sizeof *rows->costs);
    for (size_t i = 0; rows && i < count; i++)
        rows[i].costs = (double *)(rows + count) + i * width;
    return rows;
}

static bool replay_rows(const struct timeline *t, struct observation *rows, size_t count, size_t width,
                        double max_slowdown, struct replay *out, struct error *err)
{
    struct series series = {
        rows, count, width, t->spec.window, t->rules, max_slowdown, .unlisted = t->columns.count - width};
    return replay_series(&series, out) || fail_memory(err);
}

void timeline_free_replay(struct replay *replay)
{
    free((void *)replay->series.nights);
    replay_free(replay);
}

bool timeline_replay(struct timeline *t, size_t first, size_t count, double max_slowdown, struct replay *out,
                     struct error *err)
{
    if (!timeline_read(t, first, count, err))
        return false;
    struct observation *rows = new_rows(count, t->columns.count);
    if (!rows)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const struct observation *run = &t->nights.items[first + i].run;
        memcpy(rows[i].costs, run->costs, t->columns.count * sizeof *run->costs);
        rows[i].quantum = run->quantum;
        rows[i].is_accepted = run->is_accepted;
    }
    return replay_rows(t, rows, count, t->columns.count, max_slowdown, out, err);
}

/* Some columns, and the stored functions that feed them. */
struct selection {
    const size_t *columns;
    size_t count;
    struct map places; /* from a function's id to its column in the rows */
    struct buffer ids;
    sqlite3_stmt *costs;
};

static bool select_namesakes(struct timeline *t, struct selection *s, size_t index, sqlite3_stmt *row,
                             struct error *err)
{
    const struct column_source *source = &t->columns.items[s->columns[index]];
    sqlite3_stmt *names = look_up(t, source->member, source->function_id, err);
    bool ok = names && sql_bind(row,
                                PARAMS({"key", sql_column(names, 1)}, {"file_name", sql_column(names, 2)},
                                       {"with_files", value_integer(t->with_files)}),
                                err);
    while (sql_next(row, &ok, err)) {
        int64_t id = sqlite3_column_int64(row, 0);
        buffer_format(&s->ids, "%s%lld", s->places.count ? "," : "", (long long)id);
        ok = map_put(&s->places, (uint64_t)id, (uint32_t)(FIRST_FUNCTION + index)) || fail_memory(err);
    }
    sqlite3_reset(names);
    return ok;
}

static bool prepare_selection(struct timeline *t, struct selection *s, struct error *err)
{
    sqlite3_stmt *row = sql_prepare(t->q->db, namesakes_sql, NULL, err);
    bool ok = row != NULL;
    buffer_add_char(&s->ids, '[');
    for (size_t i = 0; ok && i < s->count; i++)
        ok = select_namesakes(t, s, i, row, err);
    sqlite3_finalize(row);
    buffer_add_char(&s->ids, ']');
    return ok && (!s->ids.failed || fail_memory(err)) &&
           sql_run(
               t->q->db,
               "CREATE TEMP TABLE IF NOT EXISTS followed (id INTEGER PRIMARY KEY); DELETE FROM followed;\n"
               "INSERT INTO followed SELECT value FROM json_each(:ids)",
               PARAMS({"ids", value_text(buffer_text(&s->ids))}), err) &&
           (s->costs = sql_prepare(t->q->db,
                                   s->places.count > MOST_LOOKUPS
                                       ? "SELECT function_id, self FROM function_costs" OF_THE_RUN
                                       : "SELECT function_id, self FROM followed CROSS JOIN function_costs "
                                         "ON function_id = id" OF_THE_RUN,
                                   NULL, err));
}

static bool read_selected(struct timeline *t, const struct selection *s, const struct night *night,
                          struct observation *out, struct error *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < night->count; i++) {
        const struct member *m = &t->members.items[night->first + i];
        double weight = 1 / (double)night->count, factor = factor_of(t, m) * weight;
        ok = bind_run(s->costs, m, err);
        while (sql_next(s->costs, &ok, err)) {
            uint32_t place = map_get(&s->places, (uint64_t)sqlite3_column_int64(s->costs, 0));
            out->costs[place] += place ? sqlite3_column_double(s->costs, 1) * factor : 0;
        }
        add_whole(t, m, m->total, weight, out);
    }
    return ok;
}

static void copy_selected(const struct selection *s, const struct night *night, struct observation *out)
{
    out->quantum = night->run.quantum;
    out->costs[WHOLE_RUN] = night->run.costs[WHOLE_RUN];
    for (size_t i = 0; i < s->count; i++)
        out->costs[FIRST_FUNCTION + i] = s->columns[i] < night->width ? night->run.costs[s->columns[i]] : 0;
}

bool timeline_read_excerpt(struct timeline *t, const struct excerpt *e, struct observation **out,
                           struct error *err)
{
    size_t width = FIRST_FUNCTION + e->count;
    bool is_filtered = t->spec.measure.filters.count > 0;
    struct selection s = {e->columns, e->count};
    struct observation *rows = *out = new_rows(e->nights, width);
    bool ok = (rows || fail_memory(err)) && (is_filtered || prepare_selection(t, &s, err));
    for (size_t i = 0; ok && i < e->nights; i++) {
        struct night *night = &t->nights.items[e->first + i * e->stride];
        ok = !is_filtered || read_night(t, night, err);
        if (night->run.costs)
            copy_selected(&s, night, &rows[i]);
        else
            ok = ok && read_selected(t, &s, night, &rows[i], err);
        /* Reading into the pages of earlier nights is quicker than taking fresh memory for each. */
        if (i % 8 == 0 && !night->run.costs)
            sqlite3_db_release_memory(t->q->db);
        rows[i].is_accepted = night->run.is_accepted;
        set_the_rest(rows[i].costs, width);
    }
    sqlite3_finalize(s.costs);
    map_free(&s.places);
    buffer_free(&s.ids);
    return ok;
}

bool timeline_replay_excerpt(struct timeline *t, const struct excerpt *e, double max_slowdown,
                             struct replay *out, struct error *err)
{
    struct observation *rows;
    bool ok = timeline_read_excerpt(t, e, &rows, err);
    out->series.nights = rows;
    return ok && replay_rows(t, rows, e->nights, FIRST_FUNCTION + e->count, max_slowdown, out, err);
}

static bool read_member_links(struct timeline *t, const struct member *m, enum side side, double weight,
                              struct links *links, struct error *err)
{
    bool ok = !needs_scope(t, m) || timeline_open_scope(t, m, false, err);
    sqlite3_stmt *row =
        !ok ? NULL
            : sql_prepare(query_of(t, m)->db,
                          needs_scope(t, m) ? "SELECT caller_id, callee_id, cost FROM scope_edges"
                                            : "SELECT caller_id, callee_id, cost FROM calls" OF_THE_RUN,
                          NULL, err);
    ok = bind_run(row, m, err);
    for (uint32_t caller, callee; sql_next(row, &ok, err);) {
        double cost = sqlite3_column_type(row, 2) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 2);
        ok = find_column(t, m, sqlite3_column_int64(row, 0), &caller, err) &&
             find_column(t, m, sqlite3_column_int64(row, 1), &callee, err) &&
             (links_add(links, caller, callee, side, cost * factor_of(t, m) * weight) || fail_memory(err));
    }
    sqlite3_finalize(row);
    return ok;
}

bool timeline_read_links(struct timeline *t, size_t night, enum side side, struct links *links,
                         struct error *err)
{
    const struct night *n = &t->nights.items[night];
    for (size_t i = 0; i < n->count; i++)
        if (!read_member_links(t, &t->members.items[n->first + i], side, 1 / (double)n->count, links, err))
            return false;
    return true;
}

bool timeline_name(struct timeline *t, size_t column, struct value out[2], struct error *err)
{
    const struct column_source *source = &t->columns.items[column];
    out[0] = out[1] = value_null();
    return column < FIRST_FUNCTION || sql_row(query_of(t, source->member)->db, name_sql,
                                              PARAMS({"run", value_integer(source->member->run)},
                                                     {"function", value_integer(source->function_id)}),
                                              &t->q->arena, out, 2, err);
}
