/* A warehouse is small, and what makes it so loses nothing. */
#include "tests/support/warehouse.h"

static const char *night(struct world *w, int number)
{
    return text_of(w, "fixtures/nightly/night-%02d.pb.gz", number);
}

static void a_nightly_series_takes_at_most_four_times_its_gzipped_profiles(void **state)
{
    struct world *w = *state;
    size_t gzipped = 0;
    for (int i = 1; i <= 24; i++) {
        gzipped += read_file(w, night(w, i)).size;
        succeed(w, "import", night(w, i));
    }
    assert_in_range(read_file(w, path_of(w, "profiles.db")).size, gzipped, 4 * gzipped);
}

/* Each frame of each sample of a run, without ids. */
static const char *frames_of(struct world *w, const char *name, int run)
{
    return rows_in(w, path_of(w, name),
                   text_of(w,
                           "SELECT position, level, function, file, line FROM stack_frames"
                           " CROSS JOIN sample_values USING (run_id, stack_id)"
                           " WHERE run_id = %d AND metric = 'samples' ORDER BY 1, 2",
                           run));
}

static void lines_do_not_depend_on_the_runs_that_came_before(void **state)
{
    struct world *w = *state;
    const char *alone = path_of(w, "alone.db"), *merged = path_of(w, "merged.db");
    succeed(w, "import", night(w, 20), "--db", alone);
    succeed(w, "import", night(w, 1), night(w, 20));
    succeed(w, "import", night(w, 1), "--db", merged);
    succeed(w, "merge", alone, "--db", merged);
    assert_string_equal(frames_of(w, "profiles.db", 2), frames_of(w, "alone.db", 1));
    assert_string_equal(frames_of(w, "merged.db", 2), frames_of(w, "alone.db", 1));
    const char *count = "SELECT count(*) FROM stacks";
    assert_string_equal(rows_in(w, merged, count), rows_in(w, path_of(w, "profiles.db"), count));
}

static void each_function_keeps_its_module_when_only_some_move(void **state)
{
    struct world *w = *state;
    const char *modules = "SELECT function, module FROM flat_profile WHERE run_id = 2 ORDER BY 1";
    const char *expected = "a|/new/app\nb|/new/app\nc|/old/app\nd|/old/app";
    const char *alone = path_of(w, "alone.db"), *merged = path_of(w, "merged.db");
    const char *before =
        write_file(w, "1", span_of("events: Ir\nob=/old/app\nfn=a\n1 1\nfn=b\n1 1\nfn=c\n1 1\n"));
    const char *after = write_file(
        w, "2",
        span_of("events: Ir\nob=/new/app\nfn=a\n1 1\nfn=b\n1 1\nob=/old/app\nfn=c\n1 1\nfn=d\n1 1\n"));
    succeed(w, "import", before, after);
    assert_string_equal(rows_in(w, path_of(w, "profiles.db"), modules), expected);
    assert_string_equal(report_rows(w, "function module", "top", "2"), expected);
    succeed(w, "import", after, "--db", alone);
    succeed(w, "import", before, "--db", merged);
    succeed(w, "merge", alone, "--db", merged);
    assert_string_equal(rows_in(w, merged, modules), expected);
    succeed(w, "merge", path_of(w, "profiles.db"), "--db", alone);
    assert_string_equal(rows_in(w, alone, "SELECT DISTINCT module FROM flat_profile WHERE run_id = 2"),
                        "/old/app");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_nightly_series_takes_at_most_four_times_its_gzipped_profiles),
        TEST(lines_do_not_depend_on_the_runs_that_came_before),
        TEST(each_function_keeps_its_module_when_only_some_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
