/* The examples of the README and the getting-started page, run by a shell as printed, and the
 * manual's links. */
#include "tests/support/harness.h"

#include <glob.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A command's output, with a line feed before it. Its status must be 0, or 1 for a regression. */
static const char *run_shell(struct world *w, const char *command)
{
    const char *script =
        write_file(w, "example.sh", span_of(text_of(w, "exec >output 2>&1; echo\n%s\n", command)));
    const char *program = getenv("PROFDB_PROGRAM");
    if (!program)
        fail_test("PROFDB_PROGRAM must name the program");
    const char *path = text_of(w, "PATH=%.*s:/usr/bin:/bin", (int)(strrchr(program, '/') - program), program);
    pid_t child = fork();
    if (child == 0 && chdir(w->directory) == 0)
        execle("/bin/sh", "sh", script, NULL, (const char *[]){path, "COLUMNS=110", NULL});
    if (child == 0)
        _exit(2);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    const char *output = read_file(w, path_of(w, "output")).data;
    if (!WIFEXITED(status) || WEXITSTATUS(status) > (strstr(command, "profdb check") != NULL))
        fail_test("%s failed: %s", command, output);
    return output;
}

static bool has_open_quote(const char *command)
{
    bool is_open = false;
    for (; *command; command++)
        is_open ^= *command == '"';
    return is_open;
}

/* In a block marked `console`, each line that a command is shown to print must be printed, in that order. */
static size_t run_examples(struct world *w, const char *page)
{
    char *fixtures = realpath("fixtures", NULL);
    assert_int_equal(symlink(fixtures, path_of(w, "fixtures")), 0);
    free(fixtures);
    const char *output = NULL;
    size_t count = 0;
    bool is_inside = false;
    for (struct span rest = read_file(w, page), line; span_next_line(&rest, &line);) {
        if (span_starts(line, "```")) {
            is_inside = span_is(line, "```console");
        } else if (is_inside && span_skip(&line, "$ ")) {
            const char *command = text_of(w, "%.*s", (int)line.size, line.data);
            while (has_open_quote(command) && span_next_line(&rest, &line))
                command = text_of(w, "%s\n%.*s", command, (int)line.size, line.data);
            output = run_shell(w, command);
            count++;
        } else if (is_inside && output && line.size && !span_is(line, "...")) {
            const char *shown = text_of(w, "\n%.*s\n", (int)line.size, line.data);
            assert_contains(output, shown);
            output = strstr(output, shown) + 1;
        }
    }
    return count;
}

static void the_readme_shows_what_its_examples_print(void **state)
{
    assert_in_range(run_examples(*state, "README.md"), 4, 100);
}

static void getting_started_shows_what_its_examples_print(void **state)
{
    assert_in_range(run_examples(*state, "docs/getting-started.md"), 10, 100);
}

static void every_link_leads_to_a_file(void **state)
{
    struct world *w = *state;
    glob_t pages;
    assert_int_equal(glob("{README.md,docs/*.md,docs/*/*.md}", GLOB_BRACE, NULL, &pages), 0);
    for (size_t i = 0; i < pages.gl_pathc; i++) {
        const char *page = pages.gl_pathv[i];
        int directory = (int)(strlen(page) - span_base_name(span_of(page)).size);
        for (const char *link = read_file(w, page).data; (link = strstr(link, "](")); link += 2) {
            const char *target =
                text_of(w, "%.*s%.*s", directory, page, (int)strcspn(link + 2, "#)"), link + 2);
            if (!strstr(target, "://") && *target && access(target, F_OK) != 0)
                fail_test("%s links to %s", page, target);
        }
    }
    globfree(&pages);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_readme_shows_what_its_examples_print),
        TEST(getting_started_shows_what_its_examples_print),
        TEST(every_link_leads_to_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
