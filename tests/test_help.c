/* The reference and the completions, which come from the command table. */
#include "tests/support/cli.h"

#include <unistd.h>

static const char *complete_in(struct world *w, const char *shell, const char *line)
{
    return succeed(w, "--complete", shell, text_of(w, "profdb --db %s %s", path_of(w, "profiles.db"), line));
}

#define assert_completes(w, line, expected) assert_string_equal(complete_in(w, "bash", line), expected)

static void the_page_of_commands_is_up_to_date(void **state)
{
    struct world *w = *state;
    if (!span_is(read_file(w, "docs/commands.md"), succeed(w, "help", "--manual", "markdown")))
        fail_test("docs/commands.md is out of date: run 'make docs'");
}

static void the_manual_page_keeps_what_is_typed_fit_to_paste(void **state)
{
    struct world *w = *state;
    const char *page = succeed(w, "help", "--manual", "man");
    assert_contains(page, "\n.SS top\n");
    assert_contains(page, ".TP\n\\fB\\-o, \\-\\-output FILE\\fR\n");
    assert_contains(page, "latest\\(ti3");
    assert_lacks(page, "\n'");
}

static void a_command_and_a_topic_of_one_name_differ_by_case(void **state)
{
    struct world *w = *state;
    assert_contains(succeed(w, "help", "function"), "Usage: profdb function");
    assert_contains(succeed(w, "help", "FUNCTION"), "A FUNCTION is one of");
    assert_contains(succeed(w, "help", "run"), "A RUN is one of");
    assert_contains(refuse(w, "help", "filtres"), "did you mean 'filters'?");
}

static void commands_options_and_choices_complete_without_a_warehouse(void **state)
{
    struct world *w = *state;
    assert_completes(w, "imp", "words\nort\n");
    assert_completes(w, "top --so", "words\nrt\n");
    assert_completes(w, "top --sort ", "words\nself\ntotal\ncalls\nname\n");
    assert_completes(w, "top --format=j", "words\nson\n");
    assert_completes(w, "import --from callg", "words\nrind\n");
    assert_completes(w, "help fil", "words\nters\n");
    assert_completes(w, "top -o ", "files\n");
    assert_completes(w, "import a b ", "files\n");
    assert_completes(w, "top ", "files\n");
    assert_completes(w, "top latest ", "words\n");
    assert_string_equal(complete_in(w, "zsh", "top --format=j"), "words\n--format=json\n");
    assert_int_equal(access(path_of(w, "profiles.db"), F_OK), -1);
}

static void the_names_in_the_warehouse_complete(void **state)
{
    struct world *w = *state;
    import_as(w, "monday", "main;parse 1\n", "--benchmark", "app", "--value", "cycles", "--tag",
              "branch=main");
    import_as(w, "tuesday", "main;print 1\n", "--benchmark", "lib", "--value", "cycles");
    assert_completes(w, "top ", "files\napp@latest\nbranch=main\nlatest\nlib@latest\nmonday\ntuesday\n");
    assert_completes(w, "top --benchmark lib ", "files\nlatest\nlib@latest\ntuesday\n");
    assert_completes(w, "top app@", "files\nall\nlatest\nmonday\n");
    assert_completes(w, "top monday..t", "files\nuesday\n");
    assert_completes(w, "runs --benchmark ", "words\napp\nlib\n");
    assert_completes(w, "top --metric ", "words\ncycles\n");
    assert_completes(w, "callers latest p", "words\narse\nrint\n");
    assert_completes(w, "top latest --focus ma", "words\nin\n");
}

static void a_completed_name_stays_text(void **state)
{
    struct world *w = *state;
    import_as(w, "one", "main 1\n", "--name", "a $(b):'c'!");
    import_as(w, "two", "main 2\n", "--name", "a\033[2J\nb");
    assert_completes(w, "top a", "files\n\\ \\$\\(b\\):\\'c\\'\\!\n");
    assert_completes(w, "top a\\ \\", "files\n$\\(b\\):\\'c\\'\\!\n");
    assert_completes(w, "top 'a ", "files\n$(b):'\\''c'\\''!\n");
    assert_completes(w, "top \"a ", "files\n\\$(b):'c'\"\\!\"\"\n");
    assert_string_equal(complete_in(w, "zsh", "top a"), "files\na $(b)\\:'c'!\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_page_of_commands_is_up_to_date),
        TEST(the_manual_page_keeps_what_is_typed_fit_to_paste),
        TEST(a_command_and_a_topic_of_one_name_differ_by_case),
        TEST(commands_options_and_choices_complete_without_a_warehouse),
        TEST(the_names_in_the_warehouse_complete),
        TEST(a_completed_name_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
