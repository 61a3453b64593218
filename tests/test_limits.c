/* The limits that are cheap to reach: input at one is read, and input past it is refused by name. */
#include "schema/support/limits.h"
#include "tests/support/cli.h"

static struct span repeated(struct world *w, const char *before, const char *part, int64_t times,
                            const char *after)
{
    size_t size = strlen(part);
    char *text = arena_array(&w->arena, strlen(before) + size * (size_t)times + strlen(after) + 1, 1),
         *end = stpcpy(text, before);
    for (int64_t i = 0; i < times; i++)
        end = mempcpy(end, part, size);
    return (struct span){text, (size_t)(stpcpy(end, after) - text)};
}

static void a_stack_may_be_as_deep_as_the_limit(void **state)
{
    struct world *w = *state;
    const char *deepest = write_file(w, "deep.folded", repeated(w, "", "f;", LIMIT_STACK_DEPTH - 1, "g 3\n"));
    assert_string_equal(report_rows(w, "function total", "top", deepest), "g|3\nf|3");
    assert_refused(w, repeated(w, "a;b 1\n", "f;", LIMIT_STACK_DEPTH, "g 3\n"),
                   "the limit of 1000000 frames");
}

static void a_name_may_be_as_long_as_the_limit(void **state)
{
    struct world *w = *state;
    assert_int_equal(try_import(w, repeated(w, "a;b 1\nmain;", "n", LIMIT_NAME_BYTES, " 3\n"), NULL), 1);
    assert_rows(w, "SELECT max(length(name)) FROM functions", "1048576");
    assert_refused(w, repeated(w, "a;b 1\nmain;", "n", LIMIT_NAME_BYTES + 1, " 3\n"), "the limit of 1 MiB");
}

static void the_limit_on_names_holds_for_metrics_threads_and_labels(void **state)
{
    struct world *w = *state;
    const char *const around[][2] = {
        {"# callgrind format\nevents: ", "\nfn=main\n1 5\n"},
        {"app 7 1.5: cycles: 1f f (a)\n", " 7 1.6: cycles: 1f f (a)\n"},
    };
    for (size_t i = 0; i < sizeof around / sizeof *around; i++) {
        assert_true(try_import(w, repeated(w, around[i][0], "n", LIMIT_NAME_BYTES, around[i][1]), NULL));
        assert_refused(w, repeated(w, around[i][0], "n", LIMIT_NAME_BYTES + 1, around[i][1]),
                       "the limit of 1 MiB");
    }
    /* A pprof of one sample, whose label's value is string 1, of 2^20 + 1 bytes. */
    struct span pprof =
        repeated(w, "\x0a\x02\x08\x02\x12\x08\x10\x01\x1a\x04\x08\x02\x10\x01\x32?\x32\x81\x80\x40", "n",
                 LIMIT_NAME_BYTES + 1, "\x32\x01k");
    *strchr(pprof.data, '?') = 0;
    assert_int_equal(try_import(w, pprof, &(struct read_options){"pprof"}), 0);
    assert_contains(w->err.message, "the limit of 1 MiB");
}

static void a_line_past_the_limit_is_refused(void **state)
{
    struct world *w = *state;
    assert_refused(w, repeated(w, "a;b 1\n", "a_frame;", LIMIT_LINE_BYTES / 8, "g 3\n"),
                   "the limit of 64 MiB");
}

static void xml_text_past_the_limit_is_refused_however_short_its_lines(void **state)
{
    struct world *w = *state;
    const char *line = repeated(w, "", "a", 1023, "\n").data;
    assert_refused(
        w, repeated(w, "<?xml version=\"1.0\"?><cube version=\"3.0\"><x>", line, LIMIT_LINE_BYTES / 1000, ""),
        "the limit of 64 MiB");
}

static void nesting_past_the_limit_is_refused(void **state)
{
    struct world *w = *state;
    assert_int_equal(try_import(w, repeated(w, "{\"other\":", "[", LIMIT_NESTING, ""),
                                &(struct read_options){"cpuprofile"}),
                     0);
    assert_contains(w->err.message, "the limit of 200000");
    assert_refused(w,
                   repeated(w, "<?xml version=\"1.0\"?><cube version=\"3.0\">", "<x>", LIMIT_NESTING + 1, ""),
                   "the limit of 200000");
}

static struct span with_columns(struct world *w, const char *first, char separator, int count,
                                const char *rest)
{
    struct buffer text = {0};
    buffer_add_text(&text, first);
    for (int i = 0; i < count; i++)
        buffer_format(&text, "%cm%d", separator, i);
    struct span whole = span_of(text_of(w, "%s\n%s", buffer_text(&text), rest));
    buffer_free(&text);
    return whole;
}

static void a_run_may_have_as_many_metrics_as_the_limit(void **state)
{
    struct world *w = *state;
    assert_int_equal(try_import(w, with_columns(w, "events:", ' ', LIMIT_METRICS, "fn=main\n1 5\n"), NULL),
                     1);
    assert_rows(w, "SELECT count(*) FROM run_metrics", "1000");
    assert_refused(w, with_columns(w, "events:", ' ', LIMIT_METRICS + 1, "fn=main\n1 5\n"),
                   "the limit of 1000");
}

static void csv_with_too_many_columns_is_refused(void **state)
{
    struct world *w = *state;
    assert_int_equal(try_import(w, with_columns(w, "function,self", ',', LIMIT_CSV_COLUMNS, "main,5\n"),
                                &(struct read_options){"csv"}),
                     0);
    assert_contains(w->err.message, "the limit of 2000");
}

static void a_sum_that_overflows_is_an_error(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of("a;b 9223372036854775807\na;c 1\n"), "does not fit in 64 bits");
    import_as(w, "1.folded", "a;b 9223372036854775807\n", NULL);
    import_as(w, "2.folded", "a;b 1\n", NULL);
    succeed(w, "verify");
    assert_contains(refuse(w, "top", "1,2"), "does not fit in 64 bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_stack_may_be_as_deep_as_the_limit),
        TEST(a_name_may_be_as_long_as_the_limit),
        TEST(the_limit_on_names_holds_for_metrics_threads_and_labels),
        TEST(a_line_past_the_limit_is_refused),
        TEST(xml_text_past_the_limit_is_refused_however_short_its_lines),
        TEST(nesting_past_the_limit_is_refused),
        TEST(a_run_may_have_as_many_metrics_as_the_limit),
        TEST(csv_with_too_many_columns_is_refused),
        TEST(a_sum_that_overflows_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
