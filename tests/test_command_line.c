#include "tests/support/cli.h"

#include "cli/cli.h"

#include <pty.h>
#include <sys/stat.h>
#include <unistd.h>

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
    assert_contains(refuse(w, "compare", "a", "b"), "did you mean 'profdb diff'?");
    assert_contains(refuse(w, "top", "x", "--json"), "did you mean --format json?");
    assert_contains(refuse(w, "export", "x", "--format", "folded"), "did you mean --to?");
    assert_contains(refuse(w, "changes", "app"), "name a benchmark with --benchmark");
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
    const char *other = write_file(w, "b", span_of("f;g 2\n")),
               *query = write_file(w, "q", span_of("SELECT 1"));
    assert_contains(refuse(w, "top", text_of(w, "%s,%s", other, path), "-o", path), "would replace");
    assert_contains(refuse(w, "flame", other, "--base", path, "-o", path), "would replace");
    assert_contains(refuse(w, "sql", "SELECT 1", "--profile", path, "-o", path), "would replace");
    assert_contains(refuse(w, "sql", "--file", query, "-o", query), "would replace");
}

static void a_message_cannot_steer_the_terminal(void **state)
{
    struct world *w = *state;
    assert_contains(refuse(w, "import", "no\x1b[2Jfile"), "no\\x1b[2Jfile");
}

static void an_option_is_never_taken_for_a_missing_value(void **state)
{
    struct world *w = *state;
    const char *path = write_file(w, "a", span_of("f;g 1\n"));
    assert_contains(refuse(w, "import", path, "--commit", "--tag", "k=v"), "--commit needs a value");
    succeed(w, "import", path, "--commit=--tag", "--name", "--fast");
    assert_string_equal(report_rows(w, "id commit name", "runs"), "1|--tag|--fast");
}

static void output_that_cannot_be_made_is_refused_before_a_run_is_removed(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "f;g 1\n", NULL);
    assert_contains(refuse(w, "rm", "1", "-o", path_of(w, "absent/gone.csv")), "cannot write");
    assert_contains(refuse(w, "rm", "1", "-o", w->directory), "cannot write");
    assert_contains(refuse(w, "rm", "1", "-o", ""), "--output is empty");
    assert_contains(refuse(w, "rm", "1", "-o", path_of(w, "gone.svg")), "rm does not write svg");
    refuse(w, "rm", "1", "--width", "wide");
    assert_string_equal(report_rows(w, "id", "runs"), "1");
    assert_contains(refuse(w, "report", "-o", path_of(w, "report.md")), "does not write markdown");
}

static void a_replaced_file_keeps_its_mode(void **state)
{
    struct world *w = *state;
    const char *old = write_file(w, "old", span_of("x"));
    struct stat status;
    mode_t mask = umask(022);
    assert_int_equal(chmod(old, 0664), 0);
    succeed(w, "top", write_file(w, "a", span_of("f;g 1\n")), "-o", old);
    umask(mask);
    assert_int_equal(stat(old, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0664);
}

static void a_log_that_is_standard_output_is_added_to_under_any_name(void **state)
{
    struct world *w = *state;
    const char *log = write_file(w, "log", span_of("earlier\n"));
    const struct console console = {stdin, fopen(log, "a"), stderr};
    const char *words[] = {"export", write_file(w, "a", span_of("f;g 1\n")), "--to=folded", "-o",
                           text_of(w, "/dev/fd/%d", fileno(console.out))};
    assert_int_equal(cli_main(COUNT_OF(words), words, &console), 0);
    fclose(console.out);
    assert_string_equal(read_file(w, log).data, "earlier\nf;g 1\n");
}

/* The output must be short, since nothing reads it until the command has ended. */
static const char *on_terminal(struct world *w, const char *command, const char *run, const char *option)
{
    int screen, line;
    char shown[1024] = "";
    assert_int_equal(openpty(&screen, &line, NULL, NULL, NULL), 0);
    const struct console console = {stdin, fdopen(line, "w"), stderr};
    assert_int_equal(cli_main(3, (const char *[]){command, run, option}, &console), 0);
    fputs("THE END", console.out);
    fflush(console.out);
    while (!strstr(shown, "THE END"))
        assert_true(read(screen, shown + strlen(shown), sizeof shown - strlen(shown) - 1) > 0);
    fclose(console.out);
    close(screen);
    return text_of(w, "%s", shown);
}

static void data_cannot_steer_a_terminal_and_is_exact_elsewhere(void **state)
{
    static const char *const uses[][2] = {{"top", "--format=csv"},
                                          {"top", "--format=tsv"},
                                          {"export", "--to=folded"},
                                          {"export", "--to=csv"},
                                          {"export", "--to=callgrind"}};
    struct world *w = *state;
    const char *path = write_file(w, "a", span_of("main;f\x1b[2Jg 1\n"));
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        assert_contains(on_terminal(w, uses[i][0], path, uses[i][1]), "f\\x1b[2Jg");
        assert_contains(succeed(w, uses[i][0], path, uses[i][1]), "f\x1b[2Jg");
    }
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
        TEST(an_option_is_never_taken_for_a_missing_value),
        TEST(output_that_cannot_be_made_is_refused_before_a_run_is_removed),
        TEST(a_replaced_file_keeps_its_mode),
        TEST(a_log_that_is_standard_output_is_added_to_under_any_name),
        TEST(data_cannot_steer_a_terminal_and_is_exact_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
