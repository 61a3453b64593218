/* No name can start a line of its own in a heading or a message, or steer a terminal. */
#include "tests/support/cli.h"

#include "schema/support/array.h"

#define ODD(word) word "\n::odd\r\x1b\t"
#define SHOWN(word) word "\\x0a::odd\\x0d\\x1b\\x09"

static void add_runs(struct world *w)
{
    for (int night = 1; night <= 12; night++) {
        const char *path =
            write_file(w, text_of(w, ODD("file") "%d", night),
                       span_of(text_of(w, "main;a %d\nmain;b %d\n", night < 10 ? 5000 : 9000, 4000 + night)));
        struct outcome import =
            profdb(w, "import", path, "--name", ODD("run"), "--benchmark", ODD("bench"), "--value",
                   "met\nodd\x1bric", "--commit", text_of(w, "%d" ODD(""), night), "--tag", "k=" ODD("v"),
                   "--time", text_of(w, "2026-11-%02d", night));
        expect_success(import);
        assert_contains(import.err, SHOWN("bench"));
        assert_ptr_equal(strchr(import.err, '\n'), import.err + strlen(import.err) - 1);
    }
}

static void assert_harmless(const char *text)
{
    assert_lacks(text, "\n::odd");
    assert_lacks(text, " ::odd");
    assert_lacks(text, "\nodd");
    assert_lacks(text, " odd");
    assert_null(strpbrk(text, "\r\x1b\t"));
}

static void every_report_spells_out_control_characters(void **state)
{
    struct world *w = *state;
    static const char *const commands[][3] = {{"runs"},
                                              {"info", "1"},
                                              {"top", "1"},
                                              {"top", "1..3"},
                                              {"tree", "1"},
                                              {"stacks", "1"},
                                              {"cycles", "1"},
                                              {"callers", "1", "a"},
                                              {"diff", "1", "12"},
                                              {"function", "1", "a"},
                                              {"check"},
                                              {"changes"},
                                              {"findings"},
                                              {"history", "a"},
                                              {"settings"},
                                              {"verify"},
                                              {"rm", "1", "--dry-run"}};
    static const char *const formats[] = {"--format=text", "--format=markdown"};
    add_runs(w);
    for (size_t i = 0; i < COUNT_OF(commands) * COUNT_OF(formats); i++) {
        const char *const *words = commands[i / COUNT_OF(formats)];
        struct outcome outcome = profdb(w, words[0], formats[i % COUNT_OF(formats)], words[1], words[2]);
        if (outcome.status > 1)
            fail_test("%s: %s", words[0], outcome.err);
        assert_harmless(outcome.out);
        assert_harmless(outcome.err);
    }
    assert_contains(succeed(w, "top", "1"), SHOWN("run"));
    assert_contains(succeed(w, "top", "1"), "met\\x0aodd\\x1bric");
    assert_string_equal(report_rows(w, "name", "runs", "1"), ODD("run"));
}

static void a_message_has_only_its_own_lines(void **state)
{
    struct world *w = *state;
    add_runs(w);
    const char *listed = "fits 12 runs:\n  1  " SHOWN("run") "  " SHOWN("bench");
    const char *const cases[][2] = {
        {refuse(w, "info", ODD("run")), listed},
        {refuse(w, "check", "--baseline", "ruin\x1b"), "baseline: "},
        {refuse(w, "top", "1", "--metric", "none"), "met\\x0aodd"},
        {refuse(w, "top", ODD("ruin")), "did you mean '" SHOWN("run")},
        {refuse(w, "import", path_of(w, ODD("absent"))), SHOWN("absent")},
        {refuse(w, "sql", "SELECT * FROM run_ids('x' || char(10) || '::odd')"), "x\\x0a::odd"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(cases[i][0], cases[i][1]);
        assert_harmless(cases[i][0]);
    }
}

/* A case and its profile regress together, so the line below each names the other. */
static void the_lines_below_a_finding_spell_out_the_names_in_them(void **state)
{
    struct world *w = *state;
    for (int night = 1; night <= 12; night++) {
        const char *time = text_of(w, "2026-11-%02d", night), *commit = text_of(w, "c%d", night);
        int slow = night < 12 ? 5000 : 9000;
        const char *result = text_of(w, "[{\"name\": \"case\\n::odd\", \"unit\": \"ns\", \"value\": %d}]",
                                     slow + 4000 + night);
        import_as(w, "p.csv",
                  text_of(w, "stack,samples\n\"main;a\n::odd\",%d\nmain;b,%d\n", slow, 4000 + night),
                  "--time", time, "--commit", commit, "--results", write_file(w, "r.json", span_of(result)));
    }
    static const char *const commands[] = {"check", "changes", "findings"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const char *text = profdb(w, commands[i]).out;
        assert_contains(text, "a\\x0a::odd");
        assert_harmless(text);
        assert_harmless(profdb(w, commands[i], "--format=markdown").out);
    }
}

static void a_message_that_is_too_long_is_cut_within_its_room(void **state)
{
    struct world *w = *state;
    char breaks[3000] = {0};
    memset(breaks, '\n', sizeof breaks - 1);
    error_set(&w->err, where_file(breaks), breaks, "%s", breaks);
    error_add_line(&w->err, "%s", breaks);
    error_prefix(&w->err, "%s", "first");
    assert_in_range(strlen(w->err.message), sizeof w->err.message - 4, sizeof w->err.message - 1);
    assert_in_range(strlen(w->err.hint), sizeof w->err.hint - 4, sizeof w->err.hint - 1);
    assert_true(span_starts(span_of(w->err.message), "first\\x0a\\x0a"));
}

static void tsv_quotes_as_csv_does(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "main 1\n", NULL);
    assert_string_equal(succeed(w, "sql", "SELECT 'a\tb' a, 'c\nd' b, 'e\"f' c, 'g,h' d", "--format=tsv"),
                        "a\tb\tc\td\n\"a\tb\"\t\"c\nd\"\t\"e\"\"f\"\tg,h\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_report_spells_out_control_characters),
        TEST(a_message_has_only_its_own_lines),
        TEST(the_lines_below_a_finding_spell_out_the_names_in_them),
        TEST(a_message_that_is_too_long_is_cut_within_its_room),
        TEST(tsv_quotes_as_csv_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
