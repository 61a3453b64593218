/* Every command that compares runs must say the same of them. Tried on random histories; $SEED chooses
 * others. */
#include "tests/support/nights.h"

#include <math.h>

enum { ROUNDS = 6, NIGHTS = 14 };

struct history {
    int step;                 /* the first slow night */
    double costs[NIGHTS + 1]; /* of f, as measured and per iteration */
};

static int below(unsigned *seed, int limit)
{
    return rand_r(seed) % limit;
}

/* The machine's speed and the iterations vary by night, and f may change its file at any time. */
static struct history make_history(struct world *w, unsigned *seed)
{
    struct history h = {6 + below(seed, 6)};
    bool has_iterations = below(seed, 2);
    int move = 1 + below(seed, 2 * NIGHTS), slow = 3000 + 100 * below(seed, 40);
    for (int day = 1; day <= NIGHTS; day++) {
        int iterations = has_iterations ? 1 + below(seed, 4) : 1, cost = day < h.step ? 1000 : slow;
        double speed = (8 + below(seed, 5)) / 10.0;
        const char *path =
            write_night(w, below(seed, 1000), speed * iterations,
                        text_of(w, "main;a;f (%s:1) %d\n", day < move ? "old.py" : "new.py", cost));
        succeed(w, "import", path, "--time", day_of(w, day), has_iterations ? "--iterations" : NULL,
                text_of(w, "%d", iterations));
        h.costs[day] = speed * cost;
    }
    return h;
}

static void assert_cost(const char *found, double expected)
{
    assert_float_equal(strtod(found, NULL), expected, 0.01);
}

static double mean(const struct history *h, int first, int last)
{
    double sum = 0;
    for (int day = first; day <= last; day++)
        sum += h->costs[day];
    return sum / (last - first + 1);
}

static void compare_series(struct world *w, const struct history *h)
{
    const char *id = report_rows(w, "id", "findings"), *expected = text_of(w, "%s|f|%d", id, h->step);
    assert_string_equal(report_rows(w, "finding function run", "changes"), expected);
    assert_string_equal(report_rows(w, "id function since", "sql", "SELECT * FROM findings"), expected);
    const char *history = succeed(w, "history", "f", "--format", "json");
    for (int day = 1; day <= NIGHTS; day++) {
        struct outcome check = profdb(w, "check", text_of(w, "%d", day), "--format", "json");
        assert_int_equal(check.status, day == h->step);
        assert_int_equal(strstr(pick(w, check.out, "finding function since"), expected) != NULL,
                         day >= h->step);
        assert_cost(json_at(w, history, text_of(w, "$.rows[%d].self", day - 1)), h->costs[day]);
        assert_string_equal(json_at(w, history, text_of(w, "$.rows[%d].finding", day - 1)),
                            day == h->step ? id : "NULL");
    }
    assert_cost(report_rows(w, "base", "findings"), mean(h, h->step > 10 ? h->step - 10 : 1, h->step - 1));
    assert_contains(succeed(w, "report"), text_of(w, "id=\"finding-%s\"", id));
}

static void compare_sides(struct world *w, const struct history *h)
{
    const char *base = text_of(w, "1..%d", h->step - 1), *new = text_of(w, "%d..%d", h->step, NIGHTS);
    const char *diff = succeed(w, "diff", base, new, "--format", "json");
    assert_string_equal(json_at(w, diff, "$.regressions"), "1");
    assert_string_equal(json_at(w, diff, "$.rows[0].function"), "f");
    assert_cost(json_at(w, diff, "$.rows[0].base"), mean(h, 1, h->step - 1));
    assert_cost(json_at(w, diff, "$.rows[0].new"), mean(h, h->step, NIGHTS));
    assert_contains(report_rows(w, "function verdict", "diff", new, base), "f|improved");
    const char *summary = json_at(w, diff, "$.summary"),
               *from = strstr(summary, "went from ") + strlen("went from ");
    const char *was = text_of(w, "was %.*s", (int)strcspn(from, " "), from);
    assert_contains(succeed(w, "flame", new, "--base", base), was);
    assert_contains(succeed(w, "graph", new, "--base", base), was);
}

static void all_commands_agree_on_a_random_history(void **state)
{
    struct world *w = *state;
    const char *chosen = getenv("SEED");
    unsigned seed = chosen ? (unsigned)strtoul(chosen, NULL, 10) : 1;
    for (int round = 0; round < ROUNDS; round++) {
        write_file(w, "profiles.db", span_of(""));
        struct history h = make_history(w, &seed);
        compare_series(w, &h);
        compare_sides(w, &h);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(all_commands_agree_on_a_random_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
