/* A graph's totals against the truth: random stacks are written as a callgrind file in each of the ways that
 * profilers count an edge, and the true totals are added up from the stacks. */
#include "tests/support/harness.h"

enum { FUNCTIONS = 9, MOST_STACKS = 10, MOST_DEPTH = 8, SEEDS = 150 };

enum counting { SUMMED, ONCE, WITH_LEVELS };

struct stack {
    unsigned frames[MOST_DEPTH], depth;
    long long cost;
};

struct program {
    struct stack stacks[MOST_STACKS];
    unsigned count;
};

static unsigned next_random(uint64_t *state, unsigned limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(*state >> 33) % limit;
}

/* Calls mostly lead to a higher number, so that there are small cycles as well as one large one. */
static struct program make_program(uint64_t seed)
{
    struct program program = {.count = 1 + next_random(&seed, MOST_STACKS)};
    for (unsigned i = 0; i < program.count; i++) {
        struct stack *stack = &program.stacks[i];
        stack->depth = 2 + next_random(&seed, MOST_DEPTH - 1);
        stack->cost = 1 + next_random(&seed, 1000);
        for (unsigned level = 0, function = 0; level < stack->depth; level++) {
            bool goes_back = function && next_random(&seed, 5) == 0;
            function = goes_back ? function - 1 : function + next_random(&seed, 3);
            function = stack->frames[level] = function < FUNCTIONS ? function : FUNCTIONS - 1;
        }
    }
    return program;
}

static bool holds(const struct stack *stack, unsigned depth, unsigned function)
{
    for (unsigned i = 0; i < depth; i++)
        if (stack->frames[i] == function)
            return true;
    return false;
}

static bool repeats_edge(const struct stack *stack, unsigned level)
{
    for (unsigned i = 1; i < level; i++)
        if (stack->frames[i] == stack->frames[level] && stack->frames[i - 1] == stack->frames[level - 1])
            return true;
    return false;
}

static void write_name(struct buffer *text, const char *key, const struct stack *stack, unsigned level,
                       enum counting counting)
{
    unsigned function = stack->frames[level];
    bool is_inner = counting == WITH_LEVELS && holds(stack, level, function);
    buffer_format(text, "%s=f%u%s\n", key, function, is_inner ? "'2" : "");
}

static int64_t import_program(struct world *w, const struct program *program, enum counting counting)
{
    struct buffer text = {0};
    buffer_add_text(&text, counting == ONCE ? "events: ns\n" : "creator: callgrind-3.19\nevents: Ir\n");
    buffer_add_text(&text, counting == WITH_LEVELS ? "fn=idle'2\n" : "");
    for (const struct stack *stack = program->stacks; stack < program->stacks + program->count; stack++) {
        for (unsigned level = 1; level < stack->depth; level++) {
            write_name(&text, "fn", stack, level - 1, counting);
            write_name(&text, "cfn", stack, level, counting);
            buffer_format(&text, "calls=1 0\n0 %lld\n",
                          counting == ONCE && repeats_edge(stack, level) ? 0 : stack->cost);
        }
        write_name(&text, "fn", stack, stack->depth - 1, counting);
        buffer_format(&text, "0 %lld\n", stack->cost);
    }
    const char *copy = text_of(w, "%s", buffer_text(&text));
    buffer_free(&text);
    return import_text(w, copy);
}

/* Gives the number of ranges among the run's totals. */
static long check_run(struct world *w, const struct program *program, long long run)
{
    const char *values = "";
    long long whole = 0;
    for (unsigned i = 0; i < program->count; i++)
        whole += program->stacks[i].cost;
    for (unsigned function = 0; function < FUNCTIONS; function++) {
        long long truth = 0;
        for (const struct stack *stack = program->stacks; stack < program->stacks + program->count; stack++)
            truth += holds(stack, stack->depth, function) ? stack->cost : 0;
        if (truth)
            values = text_of(w, "%s%s('f%u', %lld)", values, *values ? "," : "", function, truth);
    }
    const char *tables = text_of(w,
                                 "WITH truth(function, cost) AS (VALUES %s), got AS MATERIALIZED (SELECT * "
                                 "FROM flat_profile WHERE run_id = %lld)",
                                 values, run);
    assert_rows(w,
                text_of(w,
                        "%s SELECT %lld, function, total_min, cost, total, total_kind FROM truth FULL JOIN "
                        "got USING (function)"
                        " WHERE (total_min <= cost AND cost <= total AND total <= %lld"
                        "        AND total_kind = iif(total_min = total, 'exact', 'range')) IS NOT TRUE",
                        tables, run, whole),
                "");
    return strtol(rows_of(w, text_of(w, "%s SELECT count(*) FROM got WHERE total_kind = 'range'", tables)),
                  NULL, 10);
}

static long check_programs(struct world *w, enum counting counting)
{
    long ranges = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct program program = make_program(seed);
        ranges += check_run(w, &program, import_program(w, &program, counting));
    }
    return ranges;
}

static void every_total_is_the_truth_or_a_range_that_holds_it(void **state)
{
    long summed = check_programs(*state, SUMMED), once = check_programs(*state, ONCE);
    assert_true(summed > SEEDS);
    assert_true(once > 0 && once < summed); /* The dearest edge closes some ranges. */
}

static void valgrinds_levels_make_every_total_exact(void **state)
{
    assert_int_equal(check_programs(*state, WITH_LEVELS), 0);
}

#define TOTALS "SELECT function, total_min, total, total_kind FROM flat_profile ORDER BY function"

/* The stacks are main;a 1, main;a;b 2 and main;a;b;a 4, so b's true total is 6. */
#define CYCLE                                                                                                \
    "fn=main\ncfn=a\ncalls=1 0\n0 7\nfn=a\n0 5\ncfn=b\ncalls=1 0\n0 6\nfn=b\n0 2\ncfn=a\ncalls=1 0\n0 4\n"

static void the_only_way_into_a_cycle_has_an_exact_total(void **state)
{
    struct world *w = *state;
    import_text(w, "events: Ir\n" CYCLE);
    assert_rows(w, TOTALS, "a|7|7|exact\nb|2|6|range\nmain|7|7|exact");
}

static void a_total_from_levels_yields_to_the_edges_that_rule_it_out(void **state)
{
    struct world *w = *state;
    /* Another function has levels, but a has none: its self cost and calls come to 11. */
    import_text(w, "creator: callgrind-3.19\nevents: Ir\nfn=other'2\n" CYCLE);
    assert_rows(w, "SELECT total, total_kind FROM flat_profile WHERE function = 'a'", "7|exact");
}

static void edges_above_the_run_give_an_estimate_within_it(void **state)
{
    struct world *w = *state;
    import_text(w, "events: Ir\nfn=main\n0 1\ncfn=a\ncalls=1 0\n0 11\nfn=a\n0 9\n");
    assert_rows(w, TOTALS, "a|9|9|exact\nmain|10|10|estimate");
}

static void negative_costs_leave_a_cycle_with_estimates(void **state)
{
    struct world *w = *state;
    import_text(w, "events: Memory\n" CYCLE "fn=free\n0 -6\n");
    assert_rows(w, TOTALS, "a|5|5|estimate\nb|2|2|estimate\nfree|-6|-6|exact\nmain|7|7|exact");
}

static void functions_that_a_rename_joins_count_a_stack_once(void **state)
{
    struct world *w = *state;
    const char *renames[] = {"^[ab]$=ab"};
    assert_true(try_import(w, span_of("creator: callgrind-3.19\nevents: Ir\nfn=other'2\n" CYCLE),
                           &(struct read_options){.renames = renames, .rename_count = 1}));
    assert_rows(w, TOTALS, "ab|7|7|exact\nmain|7|7|exact");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_total_is_the_truth_or_a_range_that_holds_it),
        TEST(valgrinds_levels_make_every_total_exact),
        TEST(the_only_way_into_a_cycle_has_an_exact_total),
        TEST(a_total_from_levels_yields_to_the_edges_that_rule_it_out),
        TEST(edges_above_the_run_give_an_estimate_within_it),
        TEST(negative_costs_leave_a_cycle_with_estimates),
        TEST(functions_that_a_rename_joins_count_a_stack_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
