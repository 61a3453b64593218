/* compare_sides(what, limit): hands the two sides of sides.sql to the statistics, and puts what they say into
 * series_verdicts, series_aliases and series_changes. The arguments are those of sides_compare. */
#include "query/series/statistics/compare.h"
#include "query/functions/functions.h"
#include "query/series/paths.h"
#include "query/series/sides.h"
#include "query/series/words.h"

#include <math.h>

/* Files, modules or lines, in the form of functions. */
struct others {
    sqlite3 *db;
    struct error *err;
    struct nights nights;
    struct map numbers;
    ARRAY(int64_t) ids;
    ARRAY(struct call_cost) calls;
    bool has_failed;
};

struct comparing_sides {
    struct loader loader;
    struct others others;
    struct paths paths;
    struct comparison comparison;
    const struct nights *judged;
    bool *is_written; /* by path: whether series_changes has it, or has it as a via */
    sqlite3_stmt *add_change;
};

static bool number_item(struct others *o, int64_t id, uint32_t *out)
{
    uint32_t *slot = map_slot(&o->numbers, (uint64_t)id);
    if (slot && !*slot && array_add(&o->ids, id) && array_extend(&o->nights.items, o->ids.count))
        *slot = (uint32_t)o->ids.count - 1;
    *out = slot ? *slot : 0;
    return *out || fail_memory(o->err);
}

static bool read_links(void *context, size_t run, const struct call_cost **out, size_t *count)
{
    struct others *o = context;
    sqlite3_stmt *row = sql_prepare(o->db, "SELECT caller, callee, cost FROM diff_calls WHERE run = :run",
                                    PARAMS({"run", value_integer((int64_t)run)}), o->err);
    bool ok = true;
    for (o->calls.count = 0; sql_next(row, &ok, o->err);) {
        struct call_cost call = {
            .cost = sqlite3_column_type(row, 2) == SQLITE_NULL ? NAN : sqlite3_column_double(row, 2)};
        ok = number_item(o, sqlite3_column_int64(row, 0), &call.caller) &&
             number_item(o, sqlite3_column_int64(row, 1), &call.callee) &&
             (array_add(&o->calls, call) || fail_memory(o->err));
    }
    sqlite3_finalize(row);
    *out = o->calls.items;
    *count = o->calls.count;
    o->has_failed = !ok;
    return ok;
}

/* The rows of diff_costs come run by run. */
static bool read_others(struct others *o, const struct nights *functions)
{
    struct nights *n = &o->nights;
    *n = (struct nights){functions->rules, .read_calls = read_links, .context = o};
    bool ok = (array_extend(&n->all, functions->all.count) && array_extend(&o->ids, 1) &&
               array_extend(&n->items, 1)) ||
              fail_memory(o->err);
    for (size_t i = 0; ok && i < n->all.count; i++) {
        n->all.items[i] = functions->all.items[i];
        n->all.items[i].first = n->all.items[i].end = 0;
    }
    sqlite3_stmt *row =
        ok ? sql_prepare(o->db, "SELECT run, item, self FROM diff_costs ORDER BY id", NULL, o->err) : NULL;
    while (n->all.count && sql_next(row, &ok, o->err)) {
        struct night *night = &n->all.items[(size_t)sqlite3_column_int64(row, 0) % n->all.count];
        struct cost cost = {.self = sqlite3_column_double(row, 2), .total = sqlite3_column_double(row, 2)};
        night->first = night->end ? night->first : n->costs.count;
        ok = number_item(o, sqlite3_column_int64(row, 1), &cost.item) &&
             (array_add(&n->costs, cost) || fail_memory(o->err));
        night->end = n->costs.count;
    }
    sqlite3_finalize(row);
    return ok;
}

static struct value id_of(const struct comparing_sides *s, uint32_t item)
{
    return !item                            ? value_null()
           : s->judged == &s->loader.nights ? value_integer(loader_leader(&s->loader, item))
           : s->judged == &s->paths.nights  ? value_integer(s->paths.ids.items[item])
                                            : value_integer(s->others.ids.items[item]);
}

static bool write_change(struct comparing_sides *s, const struct change *c)
{
    enum extent extent = c->subject.extent;
    bool has_verdict = c->verdict != VERDICT_UNCHANGED;
    uint32_t item = extent <= EXTENT_SUBTREE ? c->subject.number : extent == EXTENT_RUN ? 0 : c->largest;
    if (s->is_written)
        s->is_written[item] = s->is_written[c->via] = true;
    const struct value row[] = {value_text(extent_name(extent, false)),
                                id_of(s, item),
                                value_text(has_verdict ? kind_name(c->verdict) : NULL),
                                cost_value(c->test.before.cost),
                                cost_value(c->test.after.cost * s->comparison.scale),
                                value_real(c->growth),
                                value_real(c->moved),
                                id_of(s, c->via)};
    return sql_put(s->add_change, row, COUNT_OF(row), s->loader.err);
}

/* By how much each item changed, and whether any run has it. */
static bool measure_items(struct comparing_sides *s, enum comparing what, double *sizes, bool *is_seen)
{
    const struct nights *n = s->judged;
    bool ok = true;
    for (size_t run = 0; ok && run < n->all.count; run++) {
        size_t in_base = s->comparison.counts[BASE];
        double weight = run < in_base ? -1 / (double)in_base : 1 / (double)s->comparison.counts[NEW];
        if (what == COMPARE_PATHS_BY_TOTAL) {
            ok = paths_add_totals(&s->paths, run, weight, sizes);
            continue;
        }
        for (size_t i = n->all.items[run].first; i < n->all.items[run].end; i++) {
            sizes[n->costs.items[i].item] += n->costs.items[i].self * weight;
            is_seen[n->costs.items[i].item] = true;
        }
    }
    for (size_t i = 1; n == &s->paths.nights && i < n->items.count; i++)
        is_seen[i] = true;
    return ok;
}

/* Adding up every item in SQL only to show a few of them would be most of the command's work. */
static bool write_shortlist(struct comparing_sides *s, enum comparing what, struct value limit,
                            int64_t *items)
{
    const struct nights *n = s->judged;
    double *sizes = calloc(2 * n->items.count, sizeof *sizes), *sorted = sizes + n->items.count;
    bool *is_seen = calloc(n->items.count, sizeof *is_seen),
         ok = ((sizes && is_seen) || fail_memory(s->loader.err)) && measure_items(s, what, sizes, is_seen);
    size_t count = 0;
    for (size_t i = 0; ok && i < n->items.count; i++) {
        *items += is_seen[i];
        if (sizes[i] != 0)
            sorted[count++] = fabs(sizes[i]);
    }
    double least = ok && limit.type && (uint64_t)limit.integer < count
                       ? quantile(sorted, count, 1 - (double)limit.integer / (double)(count - 1)) * (1 - 1e-9)
                       : 0;
    /* A total may be large beside its change, and SQL rounds it in another order. */
    least -= what == COMPARE_PATHS_BY_TOTAL ? 1e-12 * fabs(n->all.items[0].whole) : 0;
    for (uint32_t i = 1; ok && limit.type && i < n->items.count; i++)
        ok = !is_seen[i] || fabs(sizes[i]) < least || write_change(s, &(struct change){{EXTENT_ITEM, i}});
    free(sizes);
    free(is_seen);
    return ok;
}

static bool read_items(struct comparing_sides *s, enum comparing what)
{
    s->judged = &s->loader.nights;
    if (what == COMPARE_NOTHING || what == COMPARE_FUNCTIONS)
        return true;
    s->judged = what == COMPARE_ITEMS ? &s->others.nights : &s->paths.nights;
    if (what == COMPARE_ITEMS)
        return read_others(&s->others, &s->loader.nights);
    return paths_read(&s->paths, &s->loader) &&
           ((s->is_written = calloc(s->paths.ids.count, sizeof *s->is_written)) ||
            fail_memory(s->loader.err));
}

static bool write_paths(struct comparing_sides *s, struct value limit)
{
    for (size_t i = 0; !limit.type && i < s->paths.ids.count; i++)
        s->is_written[i] = true;
    return paths_write(&s->paths, s->is_written);
}

static bool compare(struct comparing_sides *s, enum comparing what, struct value limit)
{
    struct loader *l = &s->loader;
    struct comparison *c = &s->comparison;
    int64_t items = 0;
    for (size_t i = 0; i < l->runs.count; i++)
        c->counts[l->runs.items[i].night ? NEW : BASE]++;
    if (!c->counts[BASE] || !c->counts[NEW])
        return fail(l->err, "run the command again", "the runs have just been removed");
    bool ok = loader_check(l, compare_speeds(&l->nights, c)) && read_items(s, what);
    if (ok && what != COMPARE_NOTHING) {
        ok = write_shortlist(s, what, limit, &items) &&
             (compare_items(s->judged, what == COMPARE_FUNCTIONS, c) ||
              (!s->others.has_failed && loader_check(l, false)));
        for (size_t i = 0; ok && i < c->changes.count; i++)
            ok = c->changes.items[i].verdict == VERDICT_UNCHANGED || write_change(s, &c->changes.items[i]);
        ok = ok && (!s->is_written || write_paths(s, limit));
    }
    double quanta[SIDES] = {0};
    for (size_t i = 0; ok && i < l->runs.count; i++) {
        enum side side = i < c->counts[BASE] ? BASE : NEW;
        quanta[side] += c->quanta[i] * c->scale / pow((double)c->counts[side], 2);
    }
    return ok && loader_write_aliases(l) &&
           sql_run(l->identity.db,
                   "REPLACE INTO series_verdicts (series, scale, quantum, detectable, items)\n"
                   "VALUES (1, :scale, :quantum, :detectable, :items)",
                   PARAMS({"scale", value_real(c->scale)},
                          {"quantum", value_real(fmax(quanta[BASE], quanta[NEW]))},
                          {"detectable", value_real(c->detectable)}, {"items", value_integer(items)}),
                   l->err);
}

static void compare_sides(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct error err;
    sqlite3 *db = sqlite3_context_db_handle(context);
    struct comparing_sides s = {{{db}, &err}, {db, &err}};
    bool ok = (s.add_change = sql_prepare(
                   db,
                   "INSERT INTO series_changes (scope, function_id, kind, base, new, change, moved, via_id)\n"
                   "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                   NULL, &err)) != NULL;
    sqlite3_stmt *list = ok ? series_list(db, value_null(), &err) : NULL;
    ok = loader_next(&s.loader, list, true, &ok)
             ? compare(&s, (enum comparing)sqlite3_value_int(arguments[0]), sql_argument(arguments[1]))
             : ok && fail(&err, "run the command again", "the runs have just been removed");
    sqlite3_finalize(list);
    sqlite3_finalize(s.add_change);
    comparison_free(&s.comparison);
    free(s.others.nights.all.items);
    free(s.others.nights.costs.items);
    free(s.others.nights.items.items);
    free(s.others.ids.items);
    free(s.others.calls.items);
    map_free(&s.others.numbers);
    free(s.is_written);
    paths_free(&s.paths);
    loader_free(&s.loader);
    if (ok)
        sqlite3_result_int(context, 1);
    else
        sql_result_error(context, &err);
}

int add_compare_sides(sqlite3 *db)
{
    return add_functions(db, (const struct sql_function[]){{"compare_sides", 2, compare_sides}, {0}}, NULL);
}
