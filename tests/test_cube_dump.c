#include "tests/support/harness.h"

#define STRUCTURE "fixtures/cube/omp-params.cubex.dump-w.txt"
#define VALUES "fixtures/cube/omp-params.cubex.excl.csv2.txt"
#define FLAT "SELECT function, self, total FROM flat_profile ORDER BY function"
#define WARNINGS "SELECT key FROM run_facts WHERE kind = 'warning'"
#define DETAILS "   mod=), -1, -1, paradigm=user, role=function, url=, descr=, mode=]\r\n"

/* a(b(c(d))), on one thread. */
#define CHAIN_TREE                                                                                           \
    "\r\n =============== METRIC DIMENSION ============= \r\n"                                               \
    "Time  ( id=1, time, sec, DOUBLE, , Total, all of it, INCLUSIVE convertible, cacheable)\r\n"             \
    " -------------------------- CALL TREE --------------------------------\r\n"                             \
    "a  [ ( id=0," DETAILS "  |-b  [ ( id=1," DETAILS "    |-c  [ ( id=2," DETAILS                           \
    "      |-d  [ ( id=3," DETAILS
#define CHAIN_SYSTEM                                                                                         \
    " =============== SYSTEM DIMENSION ============= \r\n"                                                   \
    "  |-Process (id=0, type=process, rank=4 )\r\n    |-Master thread (id=0, type=thread, rank=0)\r\n"

static int64_t try_pair(struct world *w, const char *structure, const char *values)
{
    const char *paths[] = {write_file(w, "values.csv", span_of(values)),
                           write_file(w, "structure.txt", span_of(structure))};
    return try_import_files(w, paths, 2);
}

static void assert_values_refused(struct world *w, const char *values, const char *part)
{
    assert_int_equal(try_pair(w, CHAIN_TREE CHAIN_SYSTEM, values), 0);
    assert_contains(w->err.message, part);
}

static void the_two_dumps_in_either_order_give_the_samples_of_the_report(void **state)
{
    struct world *w = *state;
    const char *paths[] = {STRUCTURE, VALUES, STRUCTURE};
    import_file(w, "fixtures/cube/omp-params.cubex.gz");
    assert_int_equal(try_import_files(w, paths, 2), 2);
    assert_int_equal(try_import_files(w, paths + 1, 2), 3);
    assert_rows(w,
                "SELECT DISTINCT count(*), max(value) - min(value) < 1e-5 * max(value) FROM sample_values "
                "WHERE value > 1e-12 GROUP BY metric, unit, stack_id, cnode_id, thread, labels",
                "3|1");
    assert_rows(w, WARNINGS, "");
}

static void the_structure_alone_gives_the_tree_and_a_warning(void **state)
{
    struct world *w = *state;
    import_file(w, STRUCTURE);
    assert_rows(w,
                "SELECT c.id, c.parent_id, level, name FROM cnodes c JOIN nodes n ON n.id = node_id "
                "JOIN functions f ON f.id = function_id WHERE c.id IN (9, 13, 16) ORDER BY 1",
                "9|8|6|tally\n13|1|2|kernel\n16|13|3|phase <a&b> \"x/y\"");
    assert_contains(rows_of(w, WARNINGS), "no values");
}

static void values_alone_say_what_is_missing(void **state)
{
    struct world *w = *state;
    assert_refused(w, read_file(w, VALUES), "without its call tree");
    assert_contains(w->err.hint, "--combine");
}

static void values_saved_by_a_spreadsheet_read_alike(void **state)
{
    struct world *w = *state;
    try_pair(w, CHAIN_TREE CHAIN_SYSTEM,
             "\xef\xbb\xbf\"Cnode ID\";\" Thread "
             "ID\";time\r\n0;0;0,5\r\n;;\r\n1;0;1\r\n2;0;2\r\n3;0;4E+00\r\n\r\n");
    assert_rows(w, FLAT, "a|0.5|7.5\nb|1|7\nc|2|6\nd|4|4");
    assert_rows(w, "SELECT DISTINCT thread, labels FROM sample_values", "Master thread|{\"rank\":4}");
}

static void values_added_up_over_threads_have_no_thread(void **state)
{
    struct world *w = *state;
    try_pair(w, CHAIN_TREE CHAIN_SYSTEM, "Cnode ID,time\n0,1\n1,0\n2,0\n3,2\n");
    assert_rows(w, "SELECT thread, value FROM sample_values ORDER BY 2", "NULL|1\nNULL|2");
}

static void the_values_of_the_tasks_tree_are_left_out(void **state)
{
    struct world *w = *state;
    try_pair(w,
             CHAIN_TREE " -------------------------- TASKS TREE --------------------------\n"
                        "a  [ ( id=0," DETAILS "  |-TASKS  [ ( id=4," DETAILS CHAIN_SYSTEM,
             "Cnode ID,time\n0,1\n1,0\n2,0\n3,2\n4,8\n");
    assert_rows(w, "SELECT total FROM run_metrics", "3");
}

static void values_that_look_inclusive_get_a_warning(void **state)
{
    struct world *w = *state;
    try_pair(w, CHAIN_TREE CHAIN_SYSTEM, "Cnode ID,time\n0,4\n1,3\n2,2\n3,1\n");
    assert_contains(rows_of(w, WARNINGS), "look inclusive");
}

static void values_that_do_not_fit_the_structure_are_refused(void **state)
{
    struct world *w = *state;
    assert_values_refused(w, "Cnode ID,time\n0,1\n1,1\n",
                          "values.csv:3: the values end after 2 of the 4 rows");
    assert_values_refused(w, "Cnode ID,time\n7,1\n", "values.csv:2: the call tree has no cnode '7'");
    assert_values_refused(w, "Cnode ID,time\n0,1\n0,1\n", "repeats an earlier one");
    assert_values_refused(w, "Cnode ID, Thread ID,time\n0,1,1\n", "no thread '1'");
    assert_values_refused(w, "Cnode ID,visits\n", "no metric 'visits'");
    assert_values_refused(w, "Cnode ID,time,time\n", "has values already");
    assert_values_refused(w, "Cnode ID,time\n0,(1,2)\n", "3 fields");
    assert_values_refused(w, "Cnode ID,time\n0,\"1\n", "quotation mark");
    assert_values_refused(w, "Cnode ID,time\n0,x\n", "'x' is not a number");
}

static void damage_is_explained(void **state)
{
    assert_refused(*state, span_of(CHAIN_TREE), "cut off");
    assert_refused(*state, span_of(CHAIN_TREE "            |-e  [ ( id=4," DETAILS),
                   ":9: this call path is indented");
    sweep_damage(*state, STRUCTURE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_two_dumps_in_either_order_give_the_samples_of_the_report),
        TEST(the_structure_alone_gives_the_tree_and_a_warning),
        TEST(values_alone_say_what_is_missing),
        TEST(values_saved_by_a_spreadsheet_read_alike),
        TEST(values_added_up_over_threads_have_no_thread),
        TEST(the_values_of_the_tasks_tree_are_left_out),
        TEST(values_that_look_inclusive_get_a_warning),
        TEST(values_that_do_not_fit_the_structure_are_refused),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
