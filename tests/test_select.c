/* The ways to name a run. */
#include "tests/support/cli.h"

/* In time, the runs of `app` are 1, 3, 2; run 4 is of `lib`. Run N costs 2^N. */
static void import_four(struct world *w)
{
    import_as(w, "one", "a;b 2\n", "--benchmark=app", "--time=2026-03-01T02:00", "--commit=abcdef01",
              "--tag=branch=main");
    import_as(w, "two", "a;b 4\n", "--benchmark=app", "--time=2026-03-03T02:00", "--commit=abcd9999");
    import_as(w, "three", "a;b 8\n", "--benchmark=app", "--time=2026-03-02T02:00", "--tag=branch=main",
              "--tag=by=a@b");
    import_as(w, "one", "a;b 16\n", "--benchmark=lib", "--time=2026-03-02T03:00", "--tag=branch=main");
}

static void each_form_lists_its_runs_in_time_order(void **state)
{
    struct world *w = *state;
    const char *const cases[][2] = {
        {"2", "2"},
        {"three", "3"},
        {"latest", "4\n2"},
        {"app@latest", "2"},
        {"app@latest~2", "1"},
        {"app@all", "1\n3\n2"},
        {"@all", "1\n3\n4\n2"},
        {"lib@one", "4"},
        {"@abcde", "1"},
        {"@2026-03-02", "3\n4"},
        {"app@2026-03-02", "3"},
        {"2,three", "3\n2"},
        {"1..2", "1\n3\n2"},
        {"app@latest~1..latest", "3\n2"},
        {"three..latest", "3\n2"},
        {"app@2026-02-01..2026-03-02", "1\n3"},
        {"branch=main", "1\n3\n4"},
        {"by=a@b", "3"},
        {"lib@branch=main", "4"},
    };
    import_four(w);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(report_rows(w, "id", "runs", cases[i][0]), cases[i][1]);
    assert_string_equal(report_rows(w, "id", "runs", "one", "--benchmark", "lib"), "4");
}

static void several_runs_are_added_up(void **state)
{
    struct world *w = *state;
    import_four(w);
    assert_string_equal(report_rows(w, "function self total", "top", "app@all"), "b|14|14\na|0|14");
    assert_string_equal(report_rows(w, "path total", "nodes", "1,4"), "a|18\na;b|18");
}

static void what_fits_several_is_an_error_that_lists_them(void **state)
{
    struct world *w = *state;
    import_four(w);
    assert_contains(refuse(w, "top", "one"), "4  one  lib");
    assert_contains(refuse(w, "top", "@abcd"), "abcd9999");
    const char *const across[] = {"latest", "latest~1", "branch=main", "@2026-03-02", "@all", "1..4"};
    for (size_t i = 0; i < sizeof across / sizeof *across; i++)
        assert_contains(refuse(w, "top", across[i]), "2 benchmarks: app, lib");
}

static void a_mistyped_run_gets_the_nearest(void **state)
{
    struct world *w = *state;
    import_four(w);
    assert_contains(refuse(w, "top", "thre"), "did you mean 'three'?");
    assert_contains(refuse(w, "top", "lastest"), "did you mean 'latest'?");
    assert_contains(refuse(w, "top", "apq@latest"), "did you mean 'app'?");
    assert_contains(refuse(w, "top", "abcdef01"), "did you mean '@abcdef01'?");
    assert_contains(refuse(w, "top", "app@latest~3"), "too few runs");
    assert_contains(refuse(w, "top", "2..1"), "earlier end first");
}

static void a_path_is_read_with_no_warehouse_and_leaves_none(void **state)
{
    struct world *w = *state;
    const char *a = write_file(w, "a", span_of("f;g 1\n")), *b = write_file(w, "b", span_of("f;g 2\n"));
    assert_string_equal(report_rows(w, "function self", "top", text_of(w, "%s,%s", a, b), "--limit=1"),
                        "g|3");
    assert_contains(expect_success(run_profdb(w, "f;h 5\n", (const char *[]){"top", "-", NULL})),
                    "5 samples");
    assert_contains(refuse(w, "runs"), "there is no warehouse");
    assert_contains(refuse(w, "top", "missing.pb.gz"), "missing.pb.gz: there is no such file");
}

static void units_are_converted_when_runs_are_added_up(void **state)
{
    struct world *w = *state;
    import_as(w, "a", "f;g 2\n", "--value=time:seconds");
    import_as(w, "b", "f;g 500\n", "--value=time:ms");
    import_as(w, "c", "f;g 1\n", "--value=time:cycles");
    import_as(w, "d", "f;g 3\n", "--value=space");
    assert_string_equal(report_rows(w, "self", "top", "a,b", "--limit=1"), "2500");
    assert_string_equal(report_rows(w, "self", "top", "b", "--limit=1", "--unit=s"), "0.5");
    assert_contains(refuse(w, "top", "a,c"), "do not convert");
    assert_contains(refuse(w, "top", "a,d"), "has no metric 'space'");
    assert_contains(refuse(w, "top", "a", "--metric=tme"), "did you mean 'time'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_form_lists_its_runs_in_time_order),
        TEST(several_runs_are_added_up),
        TEST(what_fits_several_is_an_error_that_lists_them),
        TEST(a_mistyped_run_gets_the_nearest),
        TEST(a_path_is_read_with_no_warehouse_and_leaves_none),
        TEST(units_are_converted_when_runs_are_added_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
