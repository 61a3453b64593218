/* A comparison takes two passes over each side: the first finds the paths that are wide on either, and the
 * second what each of them costs. */
#include "query/pictures/flame.h"

#include "query/pictures/inversion.h"
#include "query/table/figures.h"

#include <math.h>

static const char walk_sql[] = {
#include "query/pictures/flame_walk.sql.inc"
};
static const char functions_sql[] = {
#include "query/pictures/flame_functions.sql.inc"
};
static const char start_sql[] = {
#include "query/pictures/flame_start.sql.inc"
};
static const char measure_sql[] = {
#include "query/pictures/flame_measure.sql.inc"
};

/* The columns of flame_functions.sql. */
enum {
    FUNCTION_ID,
    NAME,
    KEY,
    FILE_NAME,
    MODULE,
    FUNCTION_SELF,
    FUNCTION_TOTAL,
    LEAST_TOTAL,
    TOTAL_KIND,
    LEADER
};

struct making {
    struct query *q;
    const struct flame_request *request;
    struct flame *flame;
    struct scope scope;
    struct map functions; /* from a function's id to its number */
    struct inversion inversion;
    double least[PICTURE_SIDES]; /* the narrowest frame */
    bool is_cut;
};

static const char *keep_text(struct flame *flame, sqlite3_stmt *row, int column)
{
    return arena_copy(&flame->arena, value_as_span(sql_column(row, column)));
}

static bool add_function(struct making *m, sqlite3_stmt *row, enum picture_side side)
{
    struct flame *flame = m->flame;
    uint64_t leader = (uint64_t)sqlite3_column_int64(row, LEADER);
    size_t number = map_get(&m->functions, leader) ? map_get(&m->functions, leader) : flame->functions.count;
    if (!array_extend(&flame->functions, number + 1) || !map_put(&m->functions, leader, (uint32_t)number) ||
        !map_put(&m->functions, (uint64_t)sqlite3_column_int64(row, FUNCTION_ID), (uint32_t)number))
        return false;
    struct flame_function *function = &flame->functions.items[number];
    if (!function->name)
        *function = (struct flame_function){keep_text(flame, row, NAME),
                                            keep_text(flame, row, KEY),
                                            keep_text(flame, row, FILE_NAME),
                                            keep_text(flame, row, MODULE),
                                            (int64_t)leader,
                                            sqlite3_column_int64(row, FUNCTION_ID)};
    function->cost.self[side] += sqlite3_column_double(row, FUNCTION_SELF);
    function->cost.total[side] += sqlite3_column_double(row, FUNCTION_TOTAL);
    if (function->least_total[side] == 0 ||
        sqlite3_column_double(row, LEAST_TOTAL) > function->least_total[side])
        function->least_total[side] = sqlite3_column_double(row, LEAST_TOTAL);
    struct span kind = value_as_span(sql_column(row, TOTAL_KIND));
    function->has_estimated_total |= span_is(kind, "estimate");
    function->has_estimated_frames |= !scope_has_true_paths(&m->scope) &&
                                      (m->scope.is_graph || flame->is_inverted || !span_is(kind, "exact"));
    return function->name && function->key && function->file && function->module;
}

static bool add_functions(struct making *m, enum picture_side side, const struct param *params,
                          struct error *err)
{
    sqlite3_stmt *row = query_prepare(m->q, functions_sql, params, err);
    bool ok = true;
    while (sql_next(row, &ok, err))
        ok = add_function(m, row, side) || fail_memory(err);
    sqlite3_finalize(row);
    return ok;
}

/* Without a base, this also gives the frames their costs. */
static bool add_frames(struct making *m, struct error *err)
{
    struct flame *flame = m->flame;
    sqlite3_stmt *row = query_prepare(
        m->q, "SELECT id, parent_id, function_id, self, total FROM flame_nodes ORDER BY rowid", NULL, err);
    struct map frames = {0};
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        uint32_t frame =
            call_tree_child(&flame->tree, map_get(&frames, (uint64_t)sqlite3_column_int64(row, 1)),
                            map_get(&m->functions, (uint64_t)sqlite3_column_int64(row, 2)));
        ok = (frame && map_put(&frames, (uint64_t)sqlite3_column_int64(row, 0), frame) &&
              array_extend(&flame->costs, flame->tree.nodes.count)) ||
             fail_memory(err);
        if (ok && !flame->sides.has_base)
            flame->costs.items[frame] =
                (struct flame_cost){{sqlite3_column_double(row, 3)}, {sqlite3_column_double(row, 4)}};
    }
    m->is_cut |= frames.count >= FLAME_MOST_FRAMES;
    sqlite3_finalize(row);
    map_free(&frames);
    return ok;
}

static bool open_side(struct making *m, enum picture_side side, struct error *err)
{
    return sides_open(&m->flame->sides, m->q, &m->request->picture, side,
                      m->request->is_inverted ? "Inverted flame graph" : "Flame graph", true, &m->scope, err);
}

static bool discover(struct making *m, enum picture_side side, struct error *err)
{
    struct flame *flame = m->flame;
    struct value stackless;
    if (!open_side(m, side, err) ||
        !sql_row(m->q->db, "SELECT value FROM scope_stackless", NULL, NULL, &stackless, 1, err))
        return false;
    flame->costs.items[0].self[side] = value_as_real(stackless);
    flame->costs.items[0].total[side] = flame->sides.kept[side];
    m->least[side] = fabs(value_as_real(m->scope.kept)) * m->request->least_share;
    const struct param *params =
        PARAMS({"least", value_real(m->least[side])}, {"most", value_integer(FLAME_MOST_FRAMES)},
               {"has_base", value_integer(flame->sides.has_base)}, {"kept", m->scope.kept});
    return add_functions(m, side, params, err) &&
           (flame->is_inverted ? inversion_add_side(&m->inversion, m->q, side, &m->functions, err)
                               : query_run(m->q, walk_sql, params, err) && add_frames(m, err));
}

static bool list_paths(struct making *m, struct error *err)
{
    const struct flame *flame = m->flame;
    sqlite3_stmt *insert =
        sql_prepare(m->q->db, "INSERT INTO flame_paths VALUES (:parent, :leader, :frame)", NULL, err);
    bool ok = insert != NULL;
    for (uint32_t frame = 1; ok && frame < flame->tree.nodes.count; frame++) {
        const struct call_node *node = &flame->tree.nodes.items[frame];
        ok = sql_bind(insert,
                      PARAMS({"parent", value_integer(node->parent)}, {"frame", value_integer(frame)},
                             {"leader", value_integer(flame->functions.items[node->function].leader)}),
                      err);
        sql_next(insert, &ok, err);
    }
    sqlite3_finalize(insert);
    return ok;
}

static bool measure(struct making *m, enum picture_side side, struct error *err)
{
    sqlite3_stmt *row = query_prepare(m->q, measure_sql, NULL, err);
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        struct flame_cost *cost = &m->flame->costs.items[sqlite3_column_int64(row, 0)];
        cost->self[side] = sqlite3_column_double(row, 1);
        cost->total[side] = sqlite3_column_double(row, 2);
    }
    sqlite3_finalize(row);
    return ok;
}

bool flame_make(struct query *q, const struct flame_request *request, struct flame *out, struct error *err)
{
    struct making m = {q, request, out};
    out->is_inverted = request->is_inverted;
    bool ok =
        (call_tree_start(&out->tree) && array_extend(&out->costs, 1) && array_extend(&out->functions, 1)) ||
        fail_memory(err);
    ok = ok && query_run(q, start_sql, NULL, err) && discover(&m, SIDE_NEW, err) &&
         (!out->sides.has_base || discover(&m, SIDE_BASE, err));
    if (ok && out->is_inverted)
        ok = inversion_make_frames(&m.inversion, m.least, out, &m.is_cut, err);
    else if (ok && out->sides.has_base)
        ok = list_paths(&m, err) && measure(&m, SIDE_BASE, err) && open_side(&m, SIDE_NEW, err) &&
             measure(&m, SIDE_NEW, err);
    if (m.is_cut)
        table_add_header(
            &out->sides.about,
            "Only the %s widest frames are drawn; --collapse-recursion or --max-depth makes fewer.",
            figure_count(value_integer(FLAME_MOST_FRAMES)).text);
    map_free(&m.functions);
    inversion_free(&m.inversion);
    return ok && table_check(&out->sides.about, err);
}

void flame_free(struct flame *flame)
{
    table_free(&flame->sides.about);
    call_tree_free(&flame->tree);
    free(flame->costs.items);
    free(flame->functions.items);
    arena_free(&flame->arena);
}
