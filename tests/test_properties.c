/* What must hold for any profiles, tried on random ones. $SEED chooses others. */
#include "tests/support/faults.h"

enum { ROUNDS = 8, RUNS = 4, FUNCTIONS = 7 };

struct made {
    const char *paths[RUNS];
    int64_t totals[RUNS];
    int64_t selves[RUNS][FUNCTIONS], inclusive[RUNS][FUNCTIONS];
};

static int below(unsigned *seed, int limit)
{
    return rand_r(seed) % limit;
}

/* Few functions, so that stacks recur and runs share them. Even runs are folded text; odd ones are Rprof's,
 * with files and lines that move from run to run. */
static void make_profile(struct world *w, unsigned *seed, struct made *m, int run)
{
    struct buffer text = {0};
    if (run % 2)
        buffer_format(&text, "line profiling: sample.interval=1000\n#File 1: %d/a.R\n#File 2: b%d.R\n",
                      below(seed, 2), below(seed, 2));
    for (int stacks = 1 + below(seed, 25); stacks > 0; stacks--) {
        int depth = 2 + below(seed, 6), cost = run % 2 ? 1 : 1 + below(seed, 1000);
        bool is_on_stack[FUNCTIONS] = {0};
        for (int i = 0; i < depth; i++) {
            int function = below(seed, FUNCTIONS);
            if (run % 2)
                buffer_format(&text, "%d#%d \"f%d\" ", 1 + below(seed, 2), 1 + below(seed, 3), function);
            else
                buffer_format(&text, "%sf%d", i ? ";" : "", function);
            m->selves[run][function] += i == (run % 2 ? 0 : depth - 1) ? cost : 0;
            m->inclusive[run][function] += is_on_stack[function] ? 0 : cost;
            is_on_stack[function] = true;
        }
        buffer_add_text(&text, run % 2 ? "\n" : text_of(w, " %d\n", cost));
        m->totals[run] += cost;
    }
    m->paths[run] = write_file(w, text_of(w, "run%d", run), buffer_span(&text));
    buffer_free(&text);
}

/* `order` has a digit for each run. */
static const char *warehouse_of(struct world *w, const struct made *m, const char *name, const char *order)
{
    const char *path = write_file(w, name, span_of(""));
    for (; *order; order++)
        succeed(w, "import", m->paths[*order - '0'], "--db", path, "--time",
                text_of(w, "2026-11-1%c", *order));
    return path;
}

static void for_random_runs(struct world *w, void (*check)(struct world *w, const struct made *m))
{
    const char *chosen = getenv("SEED");
    unsigned seed = chosen ? (unsigned)strtoul(chosen, NULL, 10) : 1;
    for (int round = 0; round < ROUNDS; round++) {
        struct made m = {0};
        for (int run = 0; run < RUNS; run++)
            make_profile(w, &seed, &m, run);
        check(w, &m);
    }
}

static void check_sums(struct world *w, const struct made *m)
{
    const char *db = warehouse_of(w, m, "a.db", "0123");
    for (int run = 0; run < RUNS; run++) {
        const char *expected = "", *of_run = text_of(w, "WHERE run_id = %d AND metric = 'samples'", run + 1);
        for (int f = 0; f < FUNCTIONS; f++)
            if (m->inclusive[run][f])
                expected = text_of(w, "%s%sf%d|%lld", expected, *expected ? "\n" : "", f,
                                   (long long)m->selves[run][f]);
        assert_string_equal(
            rows_in(w, db, text_of(w, "SELECT function, sum(self) FROM flat_profile %s GROUP BY 1", of_run)),
            expected);
        for (int view = 0; view < 2; view++)
            assert_string_equal(
                rows_in(w, db,
                        text_of(w, "SELECT sum(self), max(total) <= sum(self), min(total >= self) FROM %s %s",
                                view ? "call_tree" : "flat_profile", of_run)),
                text_of(w, "%lld|1|1", (long long)m->totals[run]));
        for (int f = 0; f < FUNCTIONS && run % 2 == 0; f++)
            assert_string_equal(
                rows_in(w, db,
                        text_of(w, "SELECT coalesce(sum(total), 0) FROM flat_profile %s AND function = 'f%d'",
                                of_run, f)),
                text_of(w, "%lld", (long long)m->inclusive[run][f]));
    }
    succeed(w, "verify", "--db", db);
}

static void self_costs_add_up_to_the_total_and_no_total_exceeds_it(void **state)
{
    for_random_runs(*state, check_sums);
}

static const char *reports_of(struct world *w, const char *db)
{
    return text_of(
        w, "%s\n%s\n%s\n%s\n%s", report_rows(w, "function file self total", "top", "run1", "--db", db),
        report_rows(w, "path self total", "nodes", "run0,run2", "--db", db, "--collapse-recursion"),
        report_rows(w, "path self", "stacks", "run0,run2", "--db", db, "--limit=5"),
        report_rows(w, "function cost", "callers", "run0,run2", "f1", "--db", db, "--max-depth", "3"),
        succeed(w, "export", "run0", "--to", "folded", "--db", db));
}

static void check_order(struct world *w, const struct made *m)
{
    const char *a = warehouse_of(w, m, "a.db", "0123"), *b = warehouse_of(w, m, "b.db", "3201");
    assert_string_equal(contents_of(w, a), contents_of(w, b));
    assert_string_equal(reports_of(w, a), reports_of(w, b));
}

static void the_order_of_imports_changes_no_report(void **state)
{
    for_random_runs(*state, check_order);
}

static void assert_same_runs(struct world *w, const char *a, const char *b)
{
    const char *sizes = "SELECT (SELECT count(*) FROM functions), (SELECT count(*) FROM nodes), (SELECT "
                        "count(*) FROM metrics)";
    assert_string_equal(contents_of(w, a), contents_of(w, b));
    assert_string_equal(rows_in(w, a, sizes), rows_in(w, b, sizes));
    succeed(w, "verify", "--db", a);
}

static void check_removal(struct world *w, const struct made *m)
{
    const char *a = warehouse_of(w, m, "a.db", "1032");
    succeed(w, "rm", "run1", "run2", "--db", a);
    assert_same_runs(w, a, warehouse_of(w, m, "b.db", "03"));
}

static void importing_and_removing_leaves_the_other_runs_as_they_were(void **state)
{
    for_random_runs(*state, check_removal);
}

static void check_merge(struct world *w, const struct made *m)
{
    const char *a = warehouse_of(w, m, "a.db", "10"), *b = warehouse_of(w, m, "b.db", "302");
    succeed(w, "merge", b, b, "--db", a);
    assert_same_runs(w, a, warehouse_of(w, m, "c.db", "0123"));
}

static void merging_equals_importing(void **state)
{
    for_random_runs(*state, check_merge);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(self_costs_add_up_to_the_total_and_no_total_exceeds_it),
        TEST(the_order_of_imports_changes_no_report),
        TEST(importing_and_removing_leaves_the_other_runs_as_they_were),
        TEST(merging_equals_importing),
    };
    faults_install(); /* for speed: it spares the syncs */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
