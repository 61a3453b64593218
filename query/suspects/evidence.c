#include "query/suspects/evidence.h"

#include "query/reports/reports.h"
#include "query/series/words.h"
#include "schema/support/map.h"

#include <math.h>

static const char accused_sql[] = {
#include "query/suspects/accused.sql.inc"
};
static const char start_sql[] = {
#include "query/suspects/start.sql.inc"
};
static const char add_side_sql[] = {
#include "query/suspects/add_side.sql.inc"
};
static const char seeds_sql[] = {
#include "query/suspects/seeds.sql.inc"
};
static const char seed_lines_sql[] = {
#include "query/suspects/seed_lines.sql.inc"
};

bool accused_read(struct query *q, int64_t number, struct accused *out, struct error *err)
{
    enum {
        TEXTS = 9,
        COMMITS = TEXTS,
        NAMES = COMMITS + SIDES,
        LEVELS = NAMES + SIDES,
        RUNS = LEVELS + SIDES,
        LIKE_RUN = RUNS + SIDES,
        RESULT,
        COLUMNS = RESULT + 5
    };
    struct value row[COLUMNS];
    if (!sql_row(q->db, accused_sql, PARAMS({"number", value_integer(number)}), &q->arena, row, COLUMNS, err))
        return false;
    *out = (struct accused){row[0].text,
                            row[1].text,
                            row[2].text,
                            row[3].text,
                            row[4].text,
                            row[5].text,
                            row[6].text,
                            row[7].text,
                            row[8].text,
                            .like_run = row[LIKE_RUN].integer,
                            .result = {row[RESULT].text, row[RESULT + 1].text, row[RESULT + 2].text,
                                       row[RESULT + 3].text, row[RESULT + 4].integer}};
    for (size_t side = 0; side < SIDES; side++) {
        out->commits[side] = row[COMMITS + side].text;
        out->names[side] = row[NAMES + side].text;
        out->levels[side] = value_as_real(row[LEVELS + side]);
        if (row[RUNS + side].type &&
            !runs_of_query(q, "SELECT value FROM json_each(:runs)", PARAMS({"runs", row[RUNS + side]}),
                           &out->runs[side], err))
            return false;
    }
    return true;
}

const char *accused_in_words(struct table *table, const struct accused *a)
{
    struct value subject = value_text(a->subject);
    return subject_in_words(table, &(struct finding_words){value_text(a->scope), value_text(a->function),
                                                           subject, subject, subject});
}

struct gathering {
    struct evidence *out;
    struct weighed_sides sides;
    struct map places; /* by item: 1 + its index */
    struct error *err;
};

static bool keep_text(struct gathering *g, sqlite3_stmt *row, int column, const char **out)
{
    struct value text = sql_column(row, column);
    return !text.type || (*out = arena_copy(&g->out->arena, value_as_span(text))) || fail_memory(g->err);
}

static size_t place_of(const struct gathering *g, sqlite3_stmt *row, int column)
{
    return map_get(&g->places, (uint64_t)sqlite3_column_int64(row, column)) - 1;
}

static bool add_function(struct gathering *g, sqlite3_stmt *row)
{
    enum { ITEM, SIDE, KEY, FILE_PATH, MODULE, LINE, SELF, IS_SEED };
    struct evidence *e = g->out;
    uint32_t *slot = map_slot(&g->places, (uint64_t)sqlite3_column_int64(row, ITEM));
    if (!slot ||
        (!*slot && !array_add(&e->functions, (struct witness){.is_seed = sqlite3_column_int(row, IS_SEED)})))
        return fail_memory(g->err);
    *slot = *slot ? *slot : (uint32_t)e->functions.count;
    struct witness *f = &e->functions.items[*slot - 1];
    int side = sqlite3_column_int(row, SIDE);
    f->lines[side] = sqlite3_column_int64(row, LINE);
    f->self[side] += sqlite3_column_double(row, SELF);
    return keep_text(g, row, KEY, &f->key) && keep_text(g, row, FILE_PATH, &f->files[side]) &&
           keep_text(g, row, MODULE, &f->module);
}

static bool add_call(struct gathering *g, sqlite3_stmt *row)
{
    enum { SIDE = 2, FILE_PATH, LINE, COST, CALLS };
    struct evidence *e = g->out;
    struct witnessed_call call = {{place_of(g, row, 0), place_of(g, row, 1)},
                                  .side = (enum side)sqlite3_column_int(row, SIDE),
                                  .line = sqlite3_column_int64(row, LINE),
                                  .cost = sqlite3_column_double(row, COST),
                                  .calls = sqlite3_column_double(row, CALLS)};
    if (call.ends[0] >= e->functions.count || call.ends[1] >= e->functions.count)
        return true;
    e->functions.items[call.ends[1]].calls[call.side] += call.calls;
    for (size_t end = 0; end < 2; end++) {
        call.next[end] = e->functions.items[call.ends[end]].first[end];
        e->functions.items[call.ends[end]].first[end] = e->calls.count + 1;
    }
    return keep_text(g, row, FILE_PATH, &call.file) && (array_add(&e->calls, call) || fail_memory(g->err));
}

static bool add_line(struct gathering *g, sqlite3_stmt *row)
{
    enum { ITEM, SIDE, FILE_PATH, LINE, COST };
    struct witnessed_line line = {place_of(g, row, ITEM), (enum side)sqlite3_column_int(row, SIDE),
                                  .line = sqlite3_column_int64(row, LINE),
                                  .cost = sqlite3_column_double(row, COST)};
    return keep_text(g, row, FILE_PATH, &line.file) &&
           (array_add(&g->out->lines, line) || fail_memory(g->err));
}

static bool each_row(struct gathering *g, const char *sql, const struct param *params,
                     bool (*add)(struct gathering *g, sqlite3_stmt *row))
{
    sqlite3_stmt *row = sql_prepare(g->sides.q->db, sql, params, g->err);
    bool ok = true;
    while (sql_next(row, &ok, g->err))
        ok = add(g, row);
    sqlite3_finalize(row);
    return ok;
}

/* Cost with no line gets a row without one. */
static bool add_lines(struct gathering *g, enum side side)
{
    struct query *q = g->sides.q;
    struct scope scope;
    struct value seeds;
    const struct param *params = PARAMS({"side", value_integer(side)});
    return sql_row(q->db,
                   "SELECT json_group_array(function_id) FROM blame_costs WHERE side = :side AND item IN "
                   "(SELECT item FROM blame_seeds)",
                   params, &q->arena, &seeds, 1, g->err) &&
           sides_open_mean(&g->sides, side, &scope, g->err) && use_frames(&scope, seeds.text, true, g->err) &&
           each_row(g, seed_lines_sql, params, add_line);
}

static bool gather(struct gathering *g, const struct accused *a)
{
    struct query *q = g->sides.q;
    struct scope scope;
    bool ok = sides_weigh(q, &(struct sides_request){{a->runs[BASE], a->runs[NEW]}, a->metric}, &g->sides,
                          g->err) &&
              sides_compare(&g->sides, COMPARE_NOTHING, ALL_ROWS, g->err) &&
              query_run(q, start_sql, NULL, g->err);
    for (enum side side = BASE; ok && side < SIDES; side++)
        ok = sides_open_mean(&g->sides, side, &scope, g->err) &&
             query_run(q, add_side_sql, PARAMS({"side", value_integer(side)}), g->err);
    /* In a whole run that is slower, the common factor is the very thing that is sought. */
    g->out->scale = span_is_among(span_of(a->scope), "run case") ? 1 : g->sides.scale;
    return ok &&
           query_run(q, seeds_sql,
                     PARAMS({"scope", value_text(a->scope)}, {"subject", value_text(a->subject)},
                            {"file_name", value_text(a->file_name)},
                            {"sign", value_integer(a->levels[NEW] < a->levels[BASE] ? -1 : 1)},
                            {"scale", value_real(g->out->scale)}),
                     g->err) &&
           each_row(g,
                    "SELECT item, side, key, file, module, line, self, item IN (SELECT item FROM "
                    "blame_seeds) FROM blame_costs",
                    NULL, add_function) &&
           each_row(g, "SELECT * FROM blame_calls WHERE caller <> callee", NULL, add_call) &&
           add_lines(g, BASE) && add_lines(g, NEW);
}

static bool take_as_it_is(const struct accused *a, struct evidence *e)
{
    bool ok = array_add(&e->functions, (struct witness){a->function,
                                                        {a->file, a->file},
                                                        .self = {a->levels[BASE], a->levels[NEW]},
                                                        .is_seed = true});
    for (enum side side = BASE; ok && side < SIDES; side++)
        ok = array_add(&e->lines,
                       (struct witnessed_line){e->functions.count - 1, side, a->file, 0, a->levels[side]});
    if (!ok || !a->via)
        return ok;
    size_t callee = e->functions.count - 1;
    e->functions.items[callee].first[1] = e->calls.count + 1;
    return array_add(&e->calls, (struct witnessed_call){{callee + 1, callee},
                                                        .side = NEW,
                                                        .cost = a->levels[NEW] - a->levels[BASE]}) &&
           array_add(&e->functions, (struct witness){a->via});
}

/* With no profile, a case is taken to measure the function that it is named after. */
static bool take_by_name(const struct accused *a, struct evidence *e)
{
    struct span name = span_head(span_of(a->result.name), strcspn(a->result.name, "/[ <"));
    const char *own = arena_format(&e->arena, "Benchmark%.*s", SPAN_SHOWN(name)),
               *whole = arena_copy(&e->arena, name);
    bool ok = own && whole && take_as_it_is(&(struct accused){.function = own, .levels = {0, 1}}, e) &&
              take_as_it_is(&(struct accused){.function = whole, .levels = {0, 1}}, e);
    return ok && (!(span_skip(&name, "BM_") || span_skip(&name, "test_") || span_skip(&name, "bench_")) ||
                  take_as_it_is(
                      &(struct accused){.function = whole + strlen(whole) - name.size, .levels = {0, 1}}, e));
}

/* Two nights may not show what many have proven, so a function's costs are brought to the finding's own
 * levels. */
static void weigh(const struct accused *a, struct evidence *e)
{
    double sums[SIDES] = {0};
    for (const struct witnessed_line *line = e->lines.items; line < array_end(&e->lines); line++)
        sums[line->side] += line->cost;
    bool is_function = span_is(span_of(a->scope), "function");
    double levels[SIDES] = {is_function ? a->levels[BASE] : sums[BASE],
                            is_function ? a->levels[NEW] : sums[NEW] / e->scale};
    for (enum side side = BASE; side < SIDES; side++)
        e->weights[side] =
            sums[side] != 0 && levels[NEW] != levels[BASE]
                ? (side == NEW ? 1 : -1) * levels[side] / sums[side] / (levels[NEW] - levels[BASE])
                : 0;
}

bool evidence_gather(struct query *q, const struct accused *a, struct evidence *out, struct error *err)
{
    struct query unnoted = {q->db};
    struct gathering g = {out, {&unnoted}, .err = err};
    *out = (struct evidence){.scale = 1};
    bool ok =
        (!a->runs[BASE].count || !a->runs[NEW].count || gather(&g, a)) &&
        (out->lines.count ||
         (a->function ? take_as_it_is(a, out) : !a->result.name || take_by_name(a, out)) || fail_memory(err));
    if (ok)
        weigh(a, out);
    map_free(&g.places);
    arena_free(&unnoted.arena);
    return ok;
}

void evidence_free(struct evidence *e)
{
    free(e->functions.items);
    free(e->calls.items);
    free(e->lines.items);
    arena_free(&e->arena);
}
