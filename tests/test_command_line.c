#include "tests/support/cli.h"

#include "cli/command.h"

static void options_stand_before_or_after_the_command(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a", span_of("f;g 1\n"));
    assert_string_equal(succeed(w, "--format", "csv", "--limit", "1", "top", path),
                        succeed(w, "top", "--limit=1", path, "--format=csv"));
    assert_string_equal(succeed(w, "top", path, "-n1", "--format=CSV"),
                        succeed(w, "top", path, "--limit=1", "--format=csv"));
}

static void a_mistyped_word_gets_the_nearest_match(void **state)
{
    struct world *w = *state;
    assert_contains(refuse(w, "improt", "x"), "did you mean 'import'?");
    assert_contains(refuse(w, "top", "x", "--limt", "3"), "did you mean --limit?");
    assert_contains(refuse(w, "top", "x", "-output", "3"), "did you mean --output?");
    assert_contains(refuse(w, "top", "x", "--form", "csv"), "no option --form");
    assert_contains(refuse(w, "top", "x", "--sort", "totl"), "did you mean 'total'?");
    assert_contains(refuse(w, "top", "x", "--limit"), "--limit needs a value");
    assert_contains(refuse(w, "cpu.pb.gz"), "profdb top cpu.pb.gz");
    assert_contains(refuse(w, "runs", "--db="), "--db is empty");
    assert_contains(refuse(w, "callers", "x"), "needs FUNCTION");
    assert_contains(refuse(w, "top", "x", "y"), "too many: 'y'");
}

static void every_command_has_help_with_an_example(void **state)
{
    struct world *w = *state;
    for (const struct command *const *command = commands; *command; command++) {
        const char *help = succeed(w, "help", (*command)->name);
        assert_contains(strstr(help, "Examples:"), text_of(w, "profdb %s", (*command)->name));
    }
    assert_string_equal(succeed(w, "top", "--help"), succeed(w, "help", "top"));
    assert_contains(succeed(w, "--version"), sqlite3_libversion());
}

/* The command is found before its options are known, so that must not depend on the command. */
static void an_option_takes_a_value_in_every_command_or_in_none(void **state)
{
    struct world *w = *state;
    assert_true(sql_run(w->db, "CREATE TEMP TABLE options (name, takes_value)", NULL, &w->err));
    for (const struct command *const *command = commands; *command; command++) {
        const struct option *option;
        for (size_t i = 0; (option = command_option_list(*command, i)); i++)
            for (; option->name; option++)
                rows_of(w, text_of(w, "INSERT INTO options VALUES ('%s', %d)", option->name,
                                   option->value != NULL));
    }
    assert_rows(w, "SELECT name FROM options GROUP BY name HAVING count(DISTINCT takes_value) > 1", "");
}

static void the_suffix_of_the_output_chooses_its_format(void **state)
{
    struct world *w = *state;
    succeed(w, "stacks", write_file(w, "a", span_of("f;g 1\n")), "-o", path_of(w, "out.JSON"));
    assert_string_equal(pick(w, read_file(w, path_of(w, "out.JSON")).data, "path"), "f;g");
}

static void the_output_never_replaces_the_input(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a", span_of("f;g 1\n"));
    succeed(w, "import", path);
    assert_contains(refuse(w, "top", path, "-o", path), "would replace");
    assert_contains(refuse(w, "top", "1", "-o", path_of(w, "profiles.db")), "would replace");
}

static void a_message_cannot_steer_the_terminal(void **state)
{
    struct world *w = *state;
    assert_contains(refuse(w, "import", "no\x1b[2Jfile"), "no\\x1b[2Jfile");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(options_stand_before_or_after_the_command),
        TEST(a_mistyped_word_gets_the_nearest_match),
        TEST(every_command_has_help_with_an_example),
        TEST(an_option_takes_a_value_in_every_command_or_in_none),
        TEST(the_suffix_of_the_output_chooses_its_format),
        TEST(the_output_never_replaces_the_input),
        TEST(a_message_cannot_steer_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
