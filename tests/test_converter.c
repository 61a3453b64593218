/* Raw recordings, with a script standing in for perf. */
#include "tests/support/cli.h"

#include "ingest/input/decoder.h"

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

static void the_text_is_the_original_and_needs_no_perf_later(void **state)
{
    struct world *w = *state;
    static const char text[] = "# captured on : Thu Jan  1 00:00:00 1970\napp 7 1.5: 9 cycles: 1f f (a)\n";
    const char *file = write_file(w, "perf.data", span_of("PERFILE2"));
    install(w, "perf", text_of(w, "printf '%s'", text));
    succeed(w, "import", file, "--from", "perf-data");
    assert_contains(profdb(w, "import", file, "--no-source").err, "already run 1");
    install(w, "perf", "exit 1");
    assert_string_equal(succeed(w, "export", "1", "--to", "source"), text);
    succeed(w, "reimport", "1");
    succeed(w, "verify");
    assert_string_equal(report_rows(w, "name total taken_at", "runs"), "perf.data|9|2026-12-01T00:00:00Z");
}

/* The first release kept the recording itself, and reimport goes by the checksum. */
static void a_recording_from_a_warehouse_stays_the_original(void **state)
{
    struct world *w = *state;
    char checksum[CHECKSUM_SIZE];
    install(w, "perf", "echo 'app 7 1.5: 9 cycles: 1f f (a)'");
    import_text(w, "PERFILE2");
    source_checksum(span_of("PERFILE2"), checksum);
    int64_t count;
    assert_true(sql_integer(w->db, "SELECT count(*) FROM runs WHERE checksum = :sum",
                            PARAMS({"sum", value_blob((struct span){checksum, CHECKSUM_SIZE})}), &count,
                            &w->err));
    assert_int_equal(count, 1);
}

static void a_fault_in_the_text_stops_a_program_that_would_go_on(void **state)
{
    struct world *w = *state;
    install(w, "perf",
            "printf 'app 7 1.5: 9 cycles: 1f f (a)\\nno sample\\n'; while printf '%999s\\n' x; do :; done");
    assert_false(try_import(w, span_of("PERFILE2"), &(struct read_options){.strict = true}));
    assert_contains(w->err.message, "(as perf prints it):2: --strict");
    assert_no_copy_is_left(w);
}

static void a_missing_program_gets_the_command_to_run_elsewhere(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of("PERFILE2"), "'perf' cannot be started");
    assert_contains(w->err.hint, "linux-perf");
    assert_contains(w->err.hint, "perf script --header --ns -i 'test.profile' >");
    assert_no_copy_is_left(w);
}

static void a_program_that_fails_after_some_output_adds_no_run(void **state)
{
    struct world *w = *state;
    install(w, "perf", "echo 'app 7 1.5: 9 cycles: 1f f (a)'; echo 'bad event size' >&2; exit 1");
    assert_refused(w, span_of("PERFILE2"), "perf ended with status 1: bad event size");
    assert_rows(w, "SELECT count(*) FROM runs", "0");
    assert_no_copy_is_left(w);
}

/* This perf ends only once the run before is in the warehouse's file. */
static void the_runs_before_a_slow_recording_do_not_wait_for_it(void **state)
{
    struct world *w = *state;
    install(w, "perf",
            text_of(w,
                    "PATH=/usr/bin:/bin; for try in $(seq 600); do sleep 0.1; grep -qs earlier_work '%s' &&"
                    " exec echo 'app 7 1.5: 9 cycles: 1f f (a)'; done; exit 1",
                    path_of(w, "profiles.db")));
    succeed(w, "import", write_file(w, "first", span_of("main;earlier_work 1\n")),
            write_file(w, "perf.data", span_of("PERFILE2")));
    assert_string_equal(report_rows(w, "name", "runs", "2"), "perf.data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(perf_is_given_a_copy_of_the_bytes, setup, world_teardown),
        cmocka_unit_test_setup_teardown(the_text_is_the_original_and_needs_no_perf_later, setup,
                                        world_teardown),
        cmocka_unit_test_setup_teardown(a_recording_from_a_warehouse_stays_the_original, setup,
                                        world_teardown),
        cmocka_unit_test_setup_teardown(a_fault_in_the_text_stops_a_program_that_would_go_on, setup,
                                        world_teardown),
        cmocka_unit_test_setup_teardown(a_missing_program_gets_the_command_to_run_elsewhere, setup,
                                        world_teardown),
        cmocka_unit_test_setup_teardown(a_program_that_fails_after_some_output_adds_no_run, setup,
                                        world_teardown),
        cmocka_unit_test_setup_teardown(the_runs_before_a_slow_recording_do_not_wait_for_it, setup,
                                        world_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
