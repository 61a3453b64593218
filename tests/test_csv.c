#include "tests/support/cli.h"

#define LAST "run_id = (SELECT max(id) FROM runs)"
#define PATHS "SELECT path, self FROM call_tree WHERE self AND " LAST " ORDER BY metric, path"
#define FLAT "SELECT function, self, total FROM flat_profile WHERE " LAST " ORDER BY metric, function"
#define TOTALS                                                                                               \
    "SELECT name, unit, total, is_default FROM run_metrics JOIN metrics ON id = metric_id WHERE " LAST       \
    " ORDER BY name"
#define FIXTURE_PATHS "main|3\nmain;größe|7\nmain;parse|1200\nmain;parse;read|25000\nmain;render<int, 3>|40"

static void a_tree_and_its_stacks_give_the_same_paths(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/csv/tree.csv");
    assert_rows(w, PATHS, FIXTURE_PATHS);
    assert_rows(w, TOTALS, "samples|count|26250|1");
    import_file(w, "fixtures/csv/stacks.csv");
    assert_rows(w, "SELECT path, self FROM call_tree WHERE run_id = 2 AND metric = 'samples' ORDER BY path",
                FIXTURE_PATHS);
    assert_rows(w, TOTALS, "samples|count|26250|0\ntime|milliseconds|13125.75|1");
}

static void a_flat_list_has_only_the_totals_that_it_gives(void **state)
{
    struct world *w = *state;
    import_file(w, "fixtures/csv/flat.csv");
    assert_rows(
        w, "SELECT file, self, total, calls FROM flat_profile WHERE function = 'parse' AND metric = 'self'",
        "parse.c|600.25|13100.25|20");
    assert_rows(w, TOTALS, "calls|count|4024|0\nself|count|13125.75|1");
    import_text(w, "function,Ir\nf,2\ng,3\nf,4\n");
    assert_rows(w, FLAT, "f|6|NULL\ng|3|NULL");
    assert_rows(w, TOTALS, "Ir|count|9|1");
}

static void totals_find_their_self_costs_by_title_and_unit(void **state)
{
    struct world *w = *state;
    static const char *const headers[] = {
        "function,calls,self time (ms),total time (ms)\nf,1,10,2500\n",
        "Function,Calls,Exclusive [ms],Inclusive [s]\nf,1,10,2.5\n",
        "function,time_ms,total_time_ms,total %\nf,10,2500,99\n",
        "function,ncalls,tottime,cumtime\nf,1,10,2500\n",
        "function,flat,flat%,cum,cum%\nf,10,1%,2500,9%\n",
        "function,total,self time\nf,2500,10\n",
        "function,self cpu,self alloc,total alloc,total cpu\nf,10,3,4,2500\n",
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        import_text(w, headers[i]);
        assert_rows(w, "SELECT total = 2500 FROM flat_profile WHERE self = 10 AND " LAST, "1");
    }
    assert_rows(w, "SELECT count(*) FROM run_facts WHERE kind <> 'fact'", "0");
    import_text(w, "function,samples,total bytes read\nf,10,2500\n");
    assert_rows(w, FLAT, "f|10|NULL");
    assert_contains(rows_of(w, "SELECT key FROM run_facts WHERE kind = 'warning'"), "columns of totals");
}

static void calls_count_however_their_numbers_are_written(void **state)
{
    struct world *w = *state;
    import_text(w, "function,calls,self\nf,2.0E+01,5\ng,3.0,6\n");
    assert_rows(w, "SELECT calls FROM flat_profile WHERE metric = 'self' ORDER BY function", "20\n3");
}

static void the_output_of_top_reads_back(void **state)
{
    struct world *w = *state;
    const char *folded = write_file(w, "a.folded", span_of("main;=f;g, \"h\" 1234\nmain;=f 2\n"));
    const char *csv = write_file(w, "top.csv", span_of(succeed(w, "top", folded, "--format", "csv")));
    assert_string_equal(report_rows(w, "function self total", "top", csv),
                        "g, \"h\"|1234|1234\n=f|2|1236\nmain|0|1236");
}

static void a_data_frame_of_cupybe_is_a_tree(void **state)
{
    struct world *w = *state;
    import_text(w, ",Cnode ID,Full Callpath,Function Name,Parent Cnode ID,Level,Thread ID,time\n"
                   "0,1,main/f,f,0.0,1,0,2.5\n1,0,main,main,<NA>,0,0,1\n2,1,main/f,f,0.0,1,1,4\n");
    assert_rows(w, PATHS, "main|1\nmain;f|6.5");
    assert_rows(w, TOTALS, "time|count|7.5|1");
    assert_rows(w, "SELECT count(*) FROM threads", "2");
}

static void a_data_frame_without_its_index_is_not_taken_for_cube_dump(void **state)
{
    struct world *w = *state;
    import_text(w, "Cnode ID,Full Callpath,Function Name,Parent Cnode ID,Level,time\n"
                   "0,main,main,,0,1\n1,main/f,f,0.0,1,4\n");
    assert_rows(w, PATHS, "main|1\nmain;f|4");
}

/* Excel for the Mac ends rows with CR, and the lines within a cell with LF. */
static void a_title_is_passed_over_where_rows_end_in_carriage_returns(void **state)
{
    struct world *w = *state;
    import_text(w, "Night,one\rstack,samples,note\rmain;f,4,\"two\nlines\"\r");
    import_text(w, "Night,one\rstack,samples\rmain;g,3\n");
    assert_rows(w, "SELECT total FROM run_metrics ORDER BY run_id", "4\n3");
}

static void rows_may_name_their_metric(void **state)
{
    struct world *w = *state;
    import_text(w, "metric,id,parent_id,function,self,calls\ncpu,5,,a,1,2\ncpu,6,5,b,2,3\nalloc,5,,a,10,"
                   "2\nalloc,6,5,b,20,3\n");
    assert_rows(w, TOTALS, "alloc|count|30|0\ncalls|count|5|0\ncpu|count|3|1");
}

static void files_as_spreadsheets_save_them_read_alike(void **state)
{
    static const char *const files[] = {
        "stack,samples\na;b,1234.5\na,2000000\n",
        "\xef\xbb\xbf Stack , SAMPLES \r\n\r\na;b, 1234.5\r\n,\r\na,2000000",
        "Nightly run; by function\n;\nStack;Samples;\n\"a;b\";1.234,5;\na;2.000.000;\n",
        "sep=,\nstack,samples\na; b,\"1,234.50\"\na,\"20,00,000\"\nstack,samples\n",
        "stack\tsamples\na;b\t1\302\240234,5\na\t2 000 000\n",
        "stack|samples\ra;b|1'234.5\ra|2E+06\r",
        "stack,samples\na;b,1234.5\na,2000000\nc,n/a\nTotal,2001234.5\nExported on Monday\n",
    };
    struct world *w = *state;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        import_text(w, files[i]);
        assert_rows(w, PATHS, "a|2000000\na;b|1234.5");
        assert_rows(w, TOTALS, "samples|count|2001234.5|1");
    }
}

static void an_ambiguous_number_names_its_cell_and_the_option(void **state)
{
    struct world *w = *state;
    struct span text = span_of("function;time\nf;12\ng;1,234\n");
    assert_refused(w, text, ":3: column 'time': '1,234' may have");
    assert_contains(w->err.hint, "--decimal");
    assert_refused(w, span_of("function;time\ng;1.234\n"), "'1.234' may have");
    assert_true(try_import(w, text, &(struct read_options){.decimal = "point"}));
    assert_rows(w, FLAT, "f|12|NULL\ng|1234|NULL");
    assert_true(try_import(w, text, &(struct read_options){.decimal = "comma"}));
    assert_rows(w, FLAT, "f|12|NULL\ng|1.234|NULL");
}

static void other_cells_settle_the_decimal_mark(void **state)
{
    struct world *w = *state;
    import_text(w, "function;calls;time\nf;1.234;0,5\ng;2;1,234\n");
    assert_rows(w, FLAT, "f|1234|NULL\ng|2|NULL\nf|0.5|NULL\ng|1.234|NULL");
    assert_refused(w, span_of("function;time\nf;0,5\ng;1.5\n"),
                   ":3: column 'time': '1.5' is not a number with");
}

static void the_guard_against_formulas_is_undone(void **state)
{
    struct world *w = *state;
    import_text(w, "stack,samples\n'=a;-b,1\n''c,2\n'd,3\n'+,4\n");
    assert_rows(w, PATHS, "'c|2\n'd|3\n+|4\n=a;-b|1");
}

static void a_missing_name_or_number_is_warned_of(void **state)
{
    struct world *w = *state;
    import_text(w, "function,time\xef\xbc\x88ms\xef\xbc\x89\nf,NaN\n,2\ng,3\n");
    assert_rows(w, "SELECT key, value FROM run_facts ORDER BY key",
                "missing numbers, taken as 0|1\nrows that name no function|1");
    assert_rows(w, TOTALS, "time|milliseconds|5|1");
}

static void a_table_of_something_else_is_told_the_columns(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of("method,time\nf,1\n"), "known format");
    assert_contains(w->err.hint, "'function' or 'stack' column");
}

static void a_function_called_total_is_kept(void **state)
{
    struct world *w = *state;
    import_text(w, "function,samples\nf,1\ntotal,5\n");
    assert_rows(w, FLAT, "f|1|NULL\ntotal|5|NULL");
}

static void folded_text_is_not_taken_for_a_table(void **state)
{
    struct world *w = *state;
    import_text(w, "path;open 12\npath;404;x 3\n");
    assert_rows(w, PATHS, "path;404;x|3\npath;open|12");
}

static void what_would_be_misread_is_refused(void **state)
{
    assert_refused(*state, (struct span){"function,self\nf\0,1\n", 19}, "has a NUL byte");
    struct world *w = *state;
    assert_refused(w, span_of("function,time\nf,1\ng,1,5\n"), ":3: the row has 3 cells");
    assert_refused(w, span_of("function,time\nf,1\ng,#DIV/0!\n"),
                   ":3: column 'time': '#DIV/0!' is not a number");
    assert_refused(w, span_of("function,calls,time\nf,1,12 ms\n"), "'12 ms' is not a number");
    assert_refused(w, span_of("function,time\nf,1\n\"g,2\nh,3\n\"i\",4\n"), ":3: a quote is not closed");
    assert_refused(w, span_of("function,time,Time\nf,1,2\n"), "two columns are called 'Time'");
    assert_refused(w, span_of("function,total,level\nf,1,2\n"), "no column holds costs");
    assert_refused(w, span_of("function,time\nf,9223372036854775808\n"), "64 bits");
}

static void size_is_no_obstacle_below_the_limit_of_columns(void **state)
{
    struct world *w = *state;
    import_text(w, text_of(w, "stack\tsamples\nmain;f%0100000d\t7\n", 0));
    assert_rows(w, TOTALS, "samples|count|7|1");
    char *commas = text_of(w, "%2000s", "");
    memset(commas, ',', 2000);
    assert_refused(w, span_of(text_of(w, "function%stime\n", commas)), "limit of 2000");
}

static void a_broken_tree_is_refused(void **state)
{
    struct world *w = *state;
    assert_refused(w, span_of("id,parent_id,function,n\n1,,a,1\n2,9,b,1\n"),
                   ":3: column 'parent_id': no row has the id '9'");
    assert_refused(w, span_of("id,parent_id,function,n\n1,2,a,1\n2,1,b,1\n"), "its own ancestor");
    assert_refused(w, span_of("id,parent_id,function,n\n1,,a,1\n1,,b,1\n"), "also the id in line 2");
}

static void damage_is_explained(void **state)
{
    sweep_damage(*state, "fixtures/csv/tree.csv");
    sweep_damage(*state, "fixtures/csv/stacks.csv");
    sweep_damage(*state, "fixtures/csv/flat.csv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_tree_and_its_stacks_give_the_same_paths),
        TEST(a_flat_list_has_only_the_totals_that_it_gives),
        TEST(totals_find_their_self_costs_by_title_and_unit),
        TEST(calls_count_however_their_numbers_are_written),
        TEST(the_output_of_top_reads_back),
        TEST(a_data_frame_of_cupybe_is_a_tree),
        TEST(a_data_frame_without_its_index_is_not_taken_for_cube_dump),
        TEST(a_title_is_passed_over_where_rows_end_in_carriage_returns),
        TEST(rows_may_name_their_metric),
        TEST(files_as_spreadsheets_save_them_read_alike),
        TEST(an_ambiguous_number_names_its_cell_and_the_option),
        TEST(other_cells_settle_the_decimal_mark),
        TEST(the_guard_against_formulas_is_undone),
        TEST(a_missing_name_or_number_is_warned_of),
        TEST(a_table_of_something_else_is_told_the_columns),
        TEST(a_function_called_total_is_kept),
        TEST(folded_text_is_not_taken_for_a_table),
        TEST(what_would_be_misread_is_refused),
        TEST(size_is_no_obstacle_below_the_limit_of_columns),
        TEST(a_broken_tree_is_refused),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
