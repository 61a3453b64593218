#include "tests/support/harness.h"

#define FLAT "SELECT function, self, total FROM flat_profile ORDER BY function"

static void repeated_stacks_add_up(void **state)
{
    struct world *w = *state;
    import_text(w, "a;b 1\na;c 2\na;b 4\na 8\n");
    assert_rows(w, FLAT, "a|8|15\nb|5|5\nc|2|2");
    assert_rows(w, "SELECT path, level, total FROM call_tree ORDER BY path", "a|0|15\na;b|1|5\na;c|1|2");
}

static void total_counts_a_recursive_function_once(void **state)
{
    struct world *w = *state;
    import_text(w, "a;b;a;b 3\na;b 1\n");
    assert_rows(w, FLAT, "a|0|4\nb|4|4");
    assert_rows(w, "SELECT caller, callee, cost FROM call_edges ORDER BY 1", "a|b|4\nb|a|3");
}

static void a_name_that_starts_like_the_one_before_is_its_own(void **state)
{
    struct world *w = *state;
    import_text(w, "a;b 1\na;bc 2\na;b 4\na;;b;c; 8\n");
    assert_rows(w, FLAT, "a|0|15\nb|5|13\nbc|2|2\nc|8|8");
}

static void files_as_people_save_them_read_alike(void **state)
{
    struct world *w = *state;
    import_text(w, "\xef\xbb\xbf# interval: 100\r\n\r\na;b\t 1 \r\na 2");
    assert_rows(w, FLAT, "a|2|3\nb|1|1");
}

static void a_value_with_no_stack_counts_only_in_the_total(void **state)
{
    struct world *w = *state;
    import_text(w, "a;b 1.5\n 18\n");
    assert_rows(w, "SELECT total FROM run_metrics", "19.5");
    assert_rows(w, "SELECT value = 18 FROM sample_values WHERE stack_id IS NULL", "1");
}

static void two_columns_need_two_numbers_on_every_line(void **state)
{
    struct world *w = *state;
    import_text(w, "a;worker 1 5\na;b 2 0\n");
    import_text(w, "a;worker 1 5\na;b 2\n");
    assert_rows(w, "SELECT run_id, metric, function, self FROM flat_profile WHERE self > 0 ORDER BY 1, 2, 3",
                "1|after|worker|5\n1|before|b|2\n1|before|worker|1\n2|samples|b|2\n2|samples|worker 1|5");
}

static void frames_give_their_file_and_line(void **state)
{
    struct world *w = *state;
    import_text(w, "main (app.py:3);fib (app.py:9);read_[k] 1\n");
    assert_rows(w, "SELECT function, file, line FROM stack_frames ORDER BY level",
                "main|app.py|3\nfib|app.py|9\nread|NULL|NULL");
}

static void lines_with_no_value_are_counted_or_refused(void **state)
{
    struct world *w = *state;
    const char *text = "a;b 1\na;c -103.7\na 1\n";
    import_text(w, text);
    assert_rows(w, "SELECT kind, key, value FROM run_facts WHERE kind <> 'fact'",
                "skipped|lines with no value|1");
    assert_int_equal(try_import(w, span_of(text), &(struct read_options){.strict = true}), 0);
    assert_contains(w->err.message, "test.profile:2:");
}

static void a_sum_that_overflows_is_refused(void **state)
{
    assert_refused(*state, span_of("a;b 9223372036854775807\na;c 1\n"), "64 bits");
    assert_refused(*state, span_of("a;b 9223372036854775808\n"), "64 bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(repeated_stacks_add_up),
        TEST(total_counts_a_recursive_function_once),
        TEST(a_name_that_starts_like_the_one_before_is_its_own),
        TEST(files_as_people_save_them_read_alike),
        TEST(a_value_with_no_stack_counts_only_in_the_total),
        TEST(two_columns_need_two_numbers_on_every_line),
        TEST(frames_give_their_file_and_line),
        TEST(lines_with_no_value_are_counted_or_refused),
        TEST(a_sum_that_overflows_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
