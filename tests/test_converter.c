/* Raw recordings, with a script standing in for perf. */
#include "tests/support/harness.h"

#include <glob.h>
#include <sys/stat.h>

static void install(struct world *w, const char *program, const char *script)
{
    const char *path = write_file(w, program, span_of(text_of(w, "#!/bin/sh\n%s\n", script)));
    assert_int_equal(chmod(path, 0700), 0);
}

static int setup(void **state)
{
    unsetenv("TMPDIR");
    int status = world_setup(state);
    struct world *w = *state;
    return status || setenv("PATH", w->directory, 1) || setenv("TMPDIR", w->directory, 1);
}

static void assert_no_copy_is_left(struct world *w)
{
    glob_t found;
    assert_int_equal(glob(path_of(w, "profdb-*"), 0, NULL, &found), GLOB_NOMATCH);
}

static void perf_is_given_a_copy_of_the_bytes(void **state)
{
    struct world *w = *state;
    install(w, "perf",
            "for file; do :; done; read -r text <\"$file\"; echo \"app 7 1.5: 9 cycles: 1f $1-$text (a)\"");
    import_text(w, "PERFILE2x\n");
    assert_rows(w, "SELECT function, self FROM flat_profile WHERE metric = 'cycles'", "script-PERFILE2x|9");
    assert_rows(w, "SELECT format FROM runs", "perf-data");
    assert_no_copy_is_left(w);
}

static void a_missing_program_gets_the_command_to_run_elsewhere(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of("PERFILE2"), "'perf', which cannot be started");
    assert_contains(w->err.hint, "perf script --header --ns -i 'test.profile' >");
    assert_no_copy_is_left(w);
}

static void a_program_that_fails_after_some_output_adds_no_run(void **state)
{
    struct world *w = *state;
    install(w, "perf", "echo 'app 7 1.5: 9 cycles: 1f f (a)'; echo 'bad event size' >&2; exit 1");
    assert_refused(w, span_of("PERFILE2"), "'perf' could not read it: bad event size");
    assert_rows(w, "SELECT count(*) FROM runs", "0");
    assert_no_copy_is_left(w);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(perf_is_given_a_copy_of_the_bytes, setup, world_teardown),
        cmocka_unit_test_setup_teardown(a_missing_program_gets_the_command_to_run_elsewhere, setup,
                                        world_teardown),
        cmocka_unit_test_setup_teardown(a_program_that_fails_after_some_output_adds_no_run, setup,
                                        world_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
