/* Hands the comparison's costs to the statistics, and stores their verdicts. */
#include "query/regress/diff/diff.h"

#include "query/regress/statistics/moves.h"

#include <math.h>

static const char links_sql[] = {
#include "query/regress/diff/links.sql.inc"
};

struct cell {
    uint32_t run, column;
    double cost;
};

struct cells {
    ARRAY(struct cell) all;
};

static bool read_cells(struct diff *d, struct cells *cells, struct error *err)
{
    sqlite3_stmt *row =
        sql_prepare(d->q->db, "SELECT run, item, function_id, self FROM diff_costs", NULL, err);
    bool ok = array_extend(&d->items, FIRST_FUNCTION) || fail_memory(err);
    while (sql_next(row, &ok, err)) {
        struct diff_item item = {sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)};
        uint32_t *column = map_slot(&d->columns, (uint64_t)item.id);
        if (column && !*column && array_add(&d->items, item))
            *column = (uint32_t)d->items.count - 1;
        ok = (column && *column &&
              array_add(&cells->all, (struct cell){(uint32_t)sqlite3_column_int(row, 0), *column,
                                                   sqlite3_column_double(row, 3)})) ||
             fail_memory(err);
        if (ok) {
            const struct cell *cell = &cells->all.items[cells->all.count - 1];
            enum side side = d->runs.items[cell->run].side;
            d->items.items[*column].function_id = item.function_id;
            d->items.items[*column].delta +=
                (side == NEW ? cell->cost : -cell->cost) / (double)d->counts[side];
        }
    }
    sqlite3_finalize(row);
    return ok;
}

static bool compare_cells(struct diff *d, const struct cells *cells, struct error *err)
{
    size_t width = d->items.count;
    double *costs = calloc(d->runs.count, width * sizeof *costs);
    struct observation *runs = calloc(d->runs.count, sizeof *runs);
    bool ok = costs && runs;
    for (size_t i = 0; ok && i < cells->all.count; i++)
        costs[cells->all.items[i].run * width + cells->all.items[i].column] += cells->all.items[i].cost;
    for (size_t i = 0; ok && i < d->runs.count; i++) {
        const struct diff_run *run = &d->runs.items[i];
        runs[i] = (struct observation){costs + i * width, quantum_of(&d->rules, run->whole, run->period)};
        runs[i].costs[WHOLE_RUN] = run->whole;
        set_the_rest(runs[i].costs, width);
    }
    struct rules rules = d->rules;
    /* With --normalize the smallest change is a share of what the filters leave. */
    if (ok && d->request->measure.filters.normalize && rules.is_scaled && runs[0].costs[WHOLE_RUN] != 0)
        rules.min_change *= fabs(value_as_real(d->totals[BASE]) / runs[0].costs[WHOLE_RUN]);
    ok = ok && compare_sides(runs, d->counts, width, &rules, &d->comparison);
    free(costs);
    free(runs);
    return ok || fail_memory(err);
}

/* The rows are a caller's item, a callee's, a cost and whether it is the new side's. */
static bool read_links(struct diff *d, sqlite3_stmt *row, struct links *links, struct error *err)
{
    bool ok = true;
    while (sql_next(row, &ok, err)) {
        uint32_t caller = map_get(&d->columns, (uint64_t)sqlite3_column_int64(row, 0)),
                 callee = map_get(&d->columns, (uint64_t)sqlite3_column_int64(row, 1));
        enum side side = sqlite3_column_int(row, 3) ? NEW : BASE;
        double cost = sqlite3_column_type(row, 2) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 2);
        if (caller && callee && !links_add(links, caller, callee, side, cost / (double)d->counts[side]))
            ok = fail_memory(err);
    }
    sqlite3_finalize(row);
    return ok;
}

/* The last scope to be opened is the new side's latest run again, whose files the rows show. */
static bool find_links(struct diff *d, struct links *links, struct error *err)
{
    if (strcmp(d->by, "path") == 0)
        return read_links(
            d,
            sql_prepare(d->q->db,
                        "SELECT parent_item, item, total, is_new FROM diff_costs WHERE parent_id IS NOT NULL",
                        NULL, err),
            links, err);
    struct buffer *script = d->q->script;
    bool ok = true;
    d->q->script = NULL;
    for (size_t i = 0; ok && i < d->runs.count; i++) {
        const struct diff_run *run = &d->runs.items[i];
        const struct param *params =
            PARAMS({"by", value_text(d->by)}, {"with_files", value_integer(d->with_files)},
                   {"per_iteration", run->per_iteration}, {"is_new", value_integer(run->side == NEW)});
        struct scope scope;
        ok = diff_open_run(d, run, &scope, err) &&
             read_links(d, sql_prepare(d->q->db, links_sql, params, err), links, err);
    }
    d->q->script = script;
    return ok;
}

static size_t count_verdicts(const struct comparison *comparison, enum verdict verdict)
{
    size_t count = 0;
    for (size_t i = FIRST_FUNCTION; i < comparison->width; i++)
        count += comparison->columns[i].verdict == verdict;
    return count;
}

static bool store_verdict(struct diff *d, size_t column, struct error *err)
{
    const struct contrast *c = &d->comparison.columns[column];
    return query_run(d->q, "INSERT INTO diff_verdicts VALUES (:item, :verdict, :via)",
                     PARAMS({"item", value_integer(d->items.items[column].id)},
                            {"verdict", value_text(verdict_name(c->verdict))},
                            {"via", value_nonzero(d->items.items[c->via].function_id)}),
                     err);
}

/* The whole run gets a row only for a change that no function accounts for. */
static bool store_whole_run(struct diff *d, struct error *err)
{
    struct contrast *whole = &d->comparison.columns[WHOLE_RUN];
    if (count_verdicts(&d->comparison, whole->verdict) > 0)
        whole->verdict = VERDICT_UNCHANGED;
    if (whole->verdict == VERDICT_UNCHANGED)
        return true;
    return query_run(d->q,
                     "INSERT INTO diff_costs (is_new, item, self)\n"
                     "VALUES (0, 0, :base * :base_runs), (1, 0, :new * :new_runs)",
                     PARAMS({"base", d->kept[BASE]}, {"base_runs", value_integer((int64_t)d->counts[BASE])},
                            {"new", d->kept[NEW]}, {"new_runs", value_integer((int64_t)d->counts[NEW])}),
                     err) &&
           store_verdict(d, WHOLE_RUN, err);
}

/* Adding up every item in SQL only to show a few of them would be most of the command's work. */
static bool store_shortlist(struct diff *d, struct error *err)
{
    size_t count = d->items.count - FIRST_FUNCTION;
    int64_t limit = d->request->limit;
    if (d->request->sorts_by_total || count < 2 || limit >= (int64_t)count / 4)
        return true;
    double *sizes = calloc(count, sizeof *sizes);
    if (!sizes)
        return fail_memory(err);
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(d->items.items[FIRST_FUNCTION + i].delta);
    double least = quantile(sizes, count, 1 - (double)limit / (double)(count - 1)) * (1 - 1e-9);
    free(sizes);
    struct buffer items = {0};
    for (size_t i = FIRST_FUNCTION; i < d->items.count; i++)
        if (fabs(d->items.items[i].delta) >= least)
            buffer_format(&items, "%c%lld", items.size ? ',' : '[', (long long)d->items.items[i].id);
    buffer_add_char(&items, ']');
    d->has_shortlist = true;
    bool ok =
        (!items.failed || fail_memory(err)) &&
        query_run(d->q, "INSERT OR IGNORE INTO diff_verdicts (item) SELECT value FROM json_each(:items)",
                  PARAMS({"items", value_text(buffer_text(&items))}), err);
    buffer_free(&items);
    return ok;
}

bool diff_judge(struct diff *d, struct error *err)
{
    struct cells cells = {0};
    struct links links = {0};
    bool ok = read_cells(d, &cells, err) && compare_cells(d, &cells, err);
    if (ok && count_verdicts(&d->comparison, VERDICT_UNCHANGED) < d->items.count - FIRST_FUNCTION)
        ok = find_links(d, &links, err) && (explain_changes(&d->comparison, &links) || fail_memory(err));
    for (size_t i = FIRST_FUNCTION; ok && i < d->items.count; i++)
        ok = d->comparison.columns[i].verdict == VERDICT_UNCHANGED || store_verdict(d, i, err);
    free(cells.all.items);
    links_free(&links);
    return ok && store_whole_run(d, err) && store_shortlist(d, err);
}
