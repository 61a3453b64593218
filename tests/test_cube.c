#include "tests/support/harness.h"

#include "schema/support/array.h"
#include "schema/support/limits.h"

#include <stdio.h>

#define FIXTURES "fixtures/cube/"
#define FLAT "SELECT function, self, total FROM flat_profile WHERE total <> 0 ORDER BY function"
#define VISITS "SELECT self, total FROM flat_profile WHERE metric = 'visits' AND function = "
#define MICROSECONDS                                                                                         \
    "SELECT round(self * 1e6), round(total * 1e6) FROM flat_profile WHERE metric = 'time' AND function = "

/* r(a(c(e)), b(d)), with ids that are not in document order. */
#define PROGRAM                                                                                              \
    "<program><region id='1'><name>r</name></region><region id='2'><name>a</name></region>"                  \
    "<region id='3'><name>b</name></region><region id='4'><name>c</name></region>"                           \
    "<region id='5'><name>d</name></region><region id='6'><name>e</name></region>\n"                         \
    "<cnode id='0' calleeId='1'><cnode id='9' calleeId='2'><cnode id='3' calleeId='4'>"                      \
    "<cnode id='2' calleeId='6'/></cnode></cnode><cnode id='1' calleeId='3'><cnode id='7' calleeId='5'/>"    \
    "</cnode></cnode></program>\n"

/* The first location in the text is the second column. */
#define SYSTEM                                                                                               \
    "<system><locationgroup Id='0'><location Id='1'><name>T</name><rank>0</rank></location><rank>5</rank>"   \
    "</locationgroup><locationgroup Id='1'><rank>8</rank><location Id='0'><name>T</name><rank>0</rank>"      \
    "</location></locationgroup></system>\n"

#define CUBE3_START                                                                                          \
    "<cube version='3.0'><metrics><metric id='0'><uniq_name>n</uniq_name><dtype>INTEGER</dtype></metric>"    \
    "</metrics>\n"

enum { CNODES = 6, LOCATIONS = 2, BLOCK = 512 };

struct report {
    const char *type, *dtype;
    size_t size; /* of a value */
    bool is_big_endian, has_extended_size;
    int64_t values[CNODES][LOCATIONS];
};

static void add_number(struct buffer *out, uint64_t number, size_t size, bool is_big_endian)
{
    for (size_t i = 0; i < size; i++)
        buffer_add_char(out, (char)(number >> 8 * (is_big_endian ? size - 1 - i : i)));
}

/* As CubeW does it: no valid checksum, and a whole block of padding after a member that needs none. */
static void add_member(struct buffer *tar, const char *name, char type, struct span content,
                       size_t stated_size)
{
    char header[BLOCK] = {0};
    snprintf(header, 100, "%s", name);
    snprintf(header + 124, 12, "%011o", (unsigned)stated_size);
    header[156] = type;
    memcpy(header + 257, "ustar", 6);
    buffer_add_bytes(tar, header, BLOCK);
    buffer_add(tar, content);
    do
        buffer_add_char(tar, 0);
    while (tar->size % BLOCK);
}

static struct span kept(struct world *w, struct buffer *buffer)
{
    struct span copy = {arena_copy(&w->arena, buffer_span(buffer)), buffer->size};
    buffer_free(buffer);
    return copy;
}

static struct span cubex(struct world *w, struct report report)
{
    static const char zeros[2 * BLOCK];
    struct buffer tar = {0}, part = {0};
    struct span anchor =
        span_of(text_of(w,
                        "<cube version='4.4'><metrics><metric id='3' type='%s'><uniq_name>n"
                        "</uniq_name><dtype>%s</dtype></metric></metrics>" PROGRAM SYSTEM "</cube>",
                        report.type, report.dtype));
    add_member(&tar, "anchor.xml", '0', anchor, anchor.size);
    add_member(&tar, "extra", '0', (struct span){text_of(w, "%512d", 0), BLOCK}, BLOCK);

    buffer_add_text(&part, "CUBEX.INDEX");
    add_number(&part, 1, 4, report.is_big_endian);
    buffer_add_bytes(&part, "\0\0\3", 3);
    struct span index = kept(w, &part);
    add_member(&tar, "3.index", 0, index, index.size);

    buffer_add_text(&part, "CUBEX.DATA");
    for (size_t row = 0; row < CNODES; row++)
        for (size_t i = 0; i < LOCATIONS; i++)
            add_number(&part, (uint64_t)report.values[row][i], report.size, report.is_big_endian);
    struct span data = kept(w, &part), record = span_of(text_of(w, "12 size=%zu\n", data.size));
    if (report.has_extended_size)
        add_member(&tar, "PaxHeader", 'x', record, record.size);
    add_member(&tar, "3.data", 0, data, report.has_extended_size ? 0 : data.size);
    buffer_add_bytes(&tar, zeros, sizeof zeros);
    return kept(w, &tar);
}

static void import_report(struct world *w, struct report report)
{
    if (!try_import(w, cubex(w, report), NULL))
        fail_test("%s", w->err.message);
}

static void scorep_figures_are_those_of_cubelib(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "tiny.cubex.gz");
    assert_rows(w, MICROSECONDS "'left'", "407|2666");
    assert_rows(w, VISITS "'left'", "2|8");
    assert_rows(w, "SELECT DISTINCT calls, file, line FROM flat_profile WHERE function = 'leaf'",
                "5|/home/demo/cube/tiny.c|3");
    assert_rows(w, "SELECT name, unit, kind FROM run_metrics JOIN metrics ON id = metric_id WHERE is_default",
                "time|seconds|timed");
    assert_rows(w, "SELECT kind, value FROM run_facts WHERE key = 'metrics_left_out'",
                "fact|min_time, max_time");
}

static void exclusive_rows_are_in_document_order(void **state)
{
    struct world *w = *state;
    import_report(w, (struct report){"EXCLUSIVE", "INT64", 8, .values = {{1}, {2}, {4}, {8}, {16}, {32}}});
    assert_rows(w, FLAT, "a|2|14\nb|16|48\nc|4|12\nd|32|32\ne|8|8\nr|1|63");
    assert_rows(w, "SELECT id, parent_id FROM cnodes ORDER BY position", "0|NULL\n9|0\n3|9\n2|3\n1|0\n7|1");
}

static void inclusive_rows_list_children_before_descending(void **state)
{
    struct world *w = *state;
    /* r a b c e d */
    import_report(w, (struct report){"INCLUSIVE", "UINT16", 2, .is_big_endian = true,
                                     .values = {{63}, {14}, {48}, {12}, {8}, {32}}});
    assert_rows(w, FLAT, "a|2|14\nb|16|48\nc|4|12\nd|32|32\ne|8|8\nr|1|63");
}

static void narrow_types_keep_their_sign_and_wrapped_counters_are_negative(void **state)
{
    struct world *w = *state;
    const struct report reports[] = {{"EXCLUSIVE", "INT8", 1},
                                     {"EXCLUSIVE", "UINT8", 1},
                                     {"EXCLUSIVE", "INT32", 4},
                                     {"EXCLUSIVE", "UINT32", 4},
                                     {"EXCLUSIVE", "UINT64", 8, .has_extended_size = true}};
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        struct report report = reports[i];
        report.values[0][0] = -117;
        import_report(w, report);
    }
    assert_rows(w, "SELECT total FROM run_metrics ORDER BY run_id", "-117\n139\n-117\n4294967179\n-117");
}

static void a_column_belongs_to_the_location_with_its_id(void **state)
{
    struct world *w = *state;
    struct span report = cubex(w, (struct report){"EXCLUSIVE", "INT64", 8, .values = {{10, 20}}});
    try_import(w, report, NULL);
    try_import(w, report, &(struct read_options){.merge_threads = true});
    assert_rows(w, "SELECT run_id, thread, labels, value FROM sample_values ORDER BY value",
                "1|T (8.0)|{\"rank\":8}|10\n1|T (5.0)|{\"rank\":5}|20\n2|NULL|{}|30");
}

static void parameters_label_a_cnode_and_all_below_it(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "omp-params.cubex.gz");
    assert_rows(w, VISITS "'phase <a&b> \"x/y\"'", "4|8");
    assert_rows(
        w,
        "SELECT cnode_id, value, labels FROM sample_values WHERE metric = 'visits' AND cnode_id IN (14, "
        "17) ORDER BY 1",
        "14|2|{\"kind\":\"dense\",\"n\":2,\"rank\":0}\n17|1|{\"kind\":\"dense\",\"n\":40,\"rank\":0}");
}

static void remapping_changes_no_figure(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "omp-params.cubex.gz");
    import_file(w, FIXTURES "omp-remapped.cubex.gz");
    assert_rows(w, MICROSECONDS "'sweep'", "16164|70713\n16164|70713");
    assert_rows(w, "SELECT count(*) FROM metrics WHERE name = 'execution'", "0");
}

static void the_time_of_tasks_is_counted_once(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "omp-tasks.cubex.gz");
    assert_rows(w, MICROSECONDS "'tasks'", "745|75225");
    assert_rows(w, "SELECT count(*) FROM functions WHERE name = 'TASKS'", "0");
}

static void tuples_give_their_visits_but_not_their_false_time(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "omp-thread-tuple.cubex.gz");
    assert_rows(w,
                "SELECT self, total, calls FROM flat_profile WHERE metric = 'visits' AND function = 'kernel'",
                "4|12|4");
    assert_rows(w, "SELECT count(*) FROM metrics WHERE name = 'time'", "0");
    assert_rows(w, "SELECT value FROM run_facts WHERE kind = 'skipped'", "1");
}

static void compressed_rows_are_read_whatever_size_the_archive_states(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "chain-zlib-badsize.cubex.gz");
    import_file(w, FIXTURES "heat-diff.cubex");
    assert_rows(w, MICROSECONDS "'descend'", "92|210");
    assert_rows(w, MICROSECONDS "'checkpoint'", "-388|-388");
}

static void cube3_figures_are_those_of_cubelib(void **state)
{
    struct world *w = *state;
    import_file(w, FIXTURES "heat-base.cube.gz");
    assert_rows(w, MICROSECONDS "'vcycle'", "787|904");
    assert_rows(w, VISITS "'is_even'", "3|5");
}

static void a_name_may_hold_a_bare_ampersand_and_any_byte(void **state)
{
    struct world *w = *state;
    import_text(w, CUBE3_START
                "<program><region id='0'><name>f(T&) &lt;&#65;&amp;\xe9</name></region>\r\n"
                "<cnode id='4' calleeId='0'/></program>" SYSTEM
                "<severity><matrix metricId='0'><row cnodeId='4'>3</row></matrix></severity></cube>");
    assert_rows(w, FLAT, "f(T&) <A&\\xe9|3|3");
}

static struct span cube3(struct world *w, const char *row)
{
    return span_of(text_of(
        w, CUBE3_START PROGRAM SYSTEM "<severity><matrix metricId='0'>%s</matrix></severity></cube>", row));
}

static void a_value_that_is_not_finite_is_counted_as_skipped(void **state)
{
    struct world *w = *state;
    try_import(w, cube3(w, "<row cnodeId='0'>-nan 2</row>"), NULL);
    assert_rows(w, FLAT, "r|2|2");
    assert_rows(w, "SELECT key, value FROM run_facts WHERE kind = 'skipped'", "values that are not finite|1");
}

static void bad_xml_is_refused_with_its_line(void **state)
{
    struct world *w = *state;
    assert_refused(w, cube3(w, "<row cnodeId='4'>1</row>"), ":5: cnodeId 4 is not defined");
    assert_refused(w, cube3(w, "<row cnodeId='0'>1 2 3</row>"), "more values than there are threads");
    assert_refused(w, cube3(w, "<row cnodeId='0'>1,5</row>"), "not a number");
    assert_refused(w, span_of(CUBE3_START PROGRAM), "cut off");
    assert_refused(w, span_of(CUBE3_START PROGRAM PROGRAM), "two regions have the id 1");
    assert_refused(w, span_of("<?xml version='1.0'?>\n<cube version='4.4'></cube>"), "has no values");
}

static void nesting_past_the_limit_is_refused(void **state)
{
    struct world *w = *state;
    struct buffer text = {0};
    buffer_add_text(&text, CUBE3_START "<program>");
    for (int i = 0; i < LIMIT_NESTING; i++)
        buffer_format(&text, "<cnode id='%d' calleeId='0'>\n", i);
    assert_refused(w, kept(w, &text), "deeper than the limit");
}

static void a_sum_that_overflows_is_refused(void **state)
{
    struct world *w = *state;
    assert_refused(w, cubex(w, (struct report){"INCLUSIVE", "INT64", 8, .values = {{0}, {INT64_MAX}, {1}}}),
                   "64 bits");
}

static void an_archive_cut_between_members_is_not_taken_for_zeros(void **state)
{
    struct world *w = *state;
    struct span report = cubex(w, (struct report){"EXCLUSIVE", "INT64", 8, .values = {{1}}});
    assert_refused(w, span_head(report, report.size - (size_t)4 * BLOCK), "cut off");
    assert_refused(w, cubex(w, (struct report){"EXCLUSIVE", "INT64", 4}), "fewer rows than its index");
}

static void combined_reports_add_up_by_path(void **state)
{
    struct world *w = *state;
    const char *paths[] = {FIXTURES "omp-params.cubex.gz", FIXTURES "omp-params.cubex.gz"};
    assert_int_equal(try_import_files(w, paths, 2), 1);
    assert_rows(w, VISITS "'sweep'", "4|216");
    assert_rows(w, "SELECT count(*) FROM cnodes", "0");
}

static void damage_is_explained(void **state)
{
    struct world *w = *state;
    sweep_damage(w, FIXTURES "heat-diff.cubex");
    sweep_damage(w,
                 write_file(w, "plain", cubex(w, (struct report){"INCLUSIVE", "INT64", 8, .values = {{1}}})));
    assert_int_equal(sweep_damage(w, FIXTURES "heat-base.cube.gz"), 0);
    sweep_damage(w, write_file(w, "cube3", cube3(w, "<row cnodeId='0'>1 2</row>")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(scorep_figures_are_those_of_cubelib),
        TEST(exclusive_rows_are_in_document_order),
        TEST(inclusive_rows_list_children_before_descending),
        TEST(narrow_types_keep_their_sign_and_wrapped_counters_are_negative),
        TEST(a_column_belongs_to_the_location_with_its_id),
        TEST(parameters_label_a_cnode_and_all_below_it),
        TEST(remapping_changes_no_figure),
        TEST(the_time_of_tasks_is_counted_once),
        TEST(tuples_give_their_visits_but_not_their_false_time),
        TEST(compressed_rows_are_read_whatever_size_the_archive_states),
        TEST(cube3_figures_are_those_of_cubelib),
        TEST(a_name_may_hold_a_bare_ampersand_and_any_byte),
        TEST(a_value_that_is_not_finite_is_counted_as_skipped),
        TEST(bad_xml_is_refused_with_its_line),
        TEST(nesting_past_the_limit_is_refused),
        TEST(a_sum_that_overflows_is_refused),
        TEST(an_archive_cut_between_members_is_not_taken_for_zeros),
        TEST(combined_reports_add_up_by_path),
        TEST(damage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
