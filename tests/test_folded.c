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

static void a_file_may_have_parentheses_in_its_name(void **state)
{
    struct world *w = *state;
    import_text(
        w, "f (C:\\P (x86)\\a.py:1);g (a(.py:2) 1\nf (C:\\P (x86)\\a.py:3);h (x) (b(1).py:2);i(j:3) 2\n");
    assert_rows(w, "SELECT function, file, total FROM flat_profile ORDER BY 1",
                "f|C:\\P (x86)\\a.py|3\ng|a(.py|1\nh (x)|b(1).py|2\ni(j:3)|NULL|2");
}

static void a_root_may_start_with_a_hash(void **state)
{
    struct world *w = *state;
    import_text(w, "#<Class:R>#build;f 50\n#5 4\n# run 7\n## part 2\n#!tool\n#\n");
    assert_rows(w, FLAT, "#5|4|4\n#<Class:R>#build|0|50\nf|50|50");
    assert_rows(w, "SELECT count(*) FROM run_facts WHERE kind <> 'fact'", "0");
}

static void a_value_may_have_an_exponent(void **state)
{
    struct world *w = *state;
    import_text(w, "a;b 2.5e+06\na 1E7\n");
    import_text(w, "a;b 5e-01\na;c 1\na;d 1e\n");
    assert_rows(w, "SELECT total, typeof(total) FROM run_metrics ORDER BY run_id",
                "12500000|integer\n1.5|real");
    assert_refused(w, span_of("a;b 1e999\n"), "1e999 does not fit");
}

static void austins_full_mode_has_time_idleness_and_memory(void **state)
{
    struct world *w = *state;
    import_text(w, "# mode: full\n\nP1;f 1050,0,4096\nP1;f 1100,0,-512\nP1;g 980,1,0\n");
    assert_rows(
        w, "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id ORDER BY 1",
        "allocated|bytes|4096|0\ncpu|microseconds|2150|0\nfreed|bytes|512|0\ntime|microseconds|3130|1");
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
        TEST(a_file_may_have_parentheses_in_its_name),
        TEST(a_root_may_start_with_a_hash),
        TEST(a_value_may_have_an_exponent),
        TEST(austins_full_mode_has_time_idleness_and_memory),
        TEST(lines_with_no_value_are_counted_or_refused),
        TEST(a_sum_that_overflows_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
