#include "tests/support/cli.h"

#include "ingest/manifest.h"
#include "ingest/read.h"

/* A line for each entry, or the error. */
static const char *entries_of(struct world *w, const char *text, enum date_order order)
{
    struct manifest manifest = {&w->arena};
    write_file(w, "a.folded", span_of("a;b 1\n"));
    bool ok = manifest_read(&manifest, origin_of_path(write_file(w, "list.csv", span_of(text))), NULL, order,
                            &w->err);
    const char *lines = ok ? "" : w->err.message;
    for (size_t i = 0; ok && i < manifest.count; i++) {
        const struct manifest_entry *entry = &manifest.entries[i];
        lines = text_of(w, "%s%s|%s|%s|%s|%s", lines, entry->path + strlen(w->directory),
                        span_of(entry->benchmark).data, span_of(entry->name).data,
                        span_of(entry->taken_at).data, span_of(entry->commit).data);
        for (size_t tag = 0; tag < entry->tag_count; tag++)
            lines = text_of(w, "%s|%s=%s", lines, entry->tags[tag].key.data, entry->tags[tag].value.data);
        lines = text_of(w, "%s\n", lines);
    }
    return lines;
}

static void manifests_as_spreadsheets_save_them_read_alike(void **state)
{
    static const char *const files[] = {
        "path,benchmark,name,time,commit,build_type\na.folded,b,n,2026-04-03T06:00:00Z,00e1,fast\na.folded,,,"
        "2026-04-25,,\n",
        "\xef\xbb\xbfOld runs\r\n\r\n Path ;BENCHMARK;Name;Time;Commit;Build Type\r\na.folded;b;n;03/04/2026 "
        "6:00;00e1;fast\r\n;;;\r\na.folded;;;25/04/2026\r\n",
        "Build-Type\tFile\tDate\tTime\tName\tBenchmark\tCommit\nfast\ta.folded\t4/3/26\t6:00 "
        "AM\tn\tb\t00e1\n\ta.folded\t4/25/26\n",
        "path;benchmark;name;time;commit;build_type\na.folded;b;n;46115,25;00e1;fast\na.folded;;;46137\n",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(
            entries_of(*state, files[i], DATE_ORDER_UNKNOWN),
            "/a.folded|b|n|2026-04-03T06:00:00Z|00e1|build_type=fast\n/a.folded|||2026-04-25T00:00:00Z|\n");
}

static void an_ambiguous_date_names_its_cell_and_the_option(void **state)
{
    struct world *w = *state;
    const char *text = "path,time\na.folded,2026-01-01\na.folded,03/04/2026\n";
    assert_contains(entries_of(w, text, DATE_ORDER_UNKNOWN),
                    "list.csv:3: column 'time': '03/04/2026' may start");
    assert_contains(w->err.hint, "--date-order");
    assert_contains(entries_of(w, text, DATE_ORDER_MDY), "2026-03-04");
}

static void dates_in_both_orders_are_refused(void **state)
{
    struct world *w = *state;
    assert_contains(
        entries_of(w, "path,time\na.folded,25/04/2026\na.folded,04/26/2026\n", DATE_ORDER_UNKNOWN),
        "list.csv:3:");
    assert_contains(w->err.hint, "day first");
}

static void a_bad_row_is_refused_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"path\na.folded\nb.folded\n", "b.folded: No such file"},
        {"path\n.\n", "is a directory"},
        {"path,name\n,x\n", ":2: column 'path': the path is missing"},
        {"name,commit\nx,y\n", "no 'path' column"},
        {"path\n", "no row follows"},
        {"path,commit\na.folded,1.23E+12\n", "took for a number"},
        {"path,name\na.folded,gr\xf6\xdf"
         "e\n",
         "not UTF-8"},
        {"PK\3\4", "workbook"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(entries_of(*state, cases[i][0], DATE_ORDER_UNKNOWN), cases[i][1]);
}

static void cells_take_the_place_of_the_options_of_import(void **state)
{
    struct world *w = *state;
    write_file(w, "a.folded", span_of("gr\xc3\xb6;b 1\n"));
    const char *list = write_file(
        w, "list.csv",
        span_of("path,benchmark,name,time,host\na.folded,b,\xe4,03/04/2026,h1\na.folded,,,2026-05-06,\n"));
    for (int repeat = 0; repeat < 2; repeat++)
        succeed(w, "import", "--manifest", list, "--benchmark", "{stem}", "--tag", "host=any", "--date-order",
                "dmy", "--encoding", "LATIN1");
    use_warehouse(w);
    assert_rows(w,
                "SELECT benchmark, name, taken_at, value FROM runs JOIN run_tags ON run_id = id ORDER BY id",
                "b|\xc3\xa4|2026-04-03T00:00:00Z|h1\na|a.folded|2026-05-06T00:00:00Z|any");
    assert_rows(w, "SELECT name FROM functions ORDER BY name", "b\ngr\xc3\xb6");
}

static void one_bad_row_lets_nothing_in(void **state)
{
    struct world *w = *state;
    import_as(w, "a.folded", "a;b 1\n", "--benchmark", "first");
    assert_contains(
        refuse(w, "import", "--manifest", write_file(w, "list.csv", span_of("path\na.folded\nlost\n"))),
        "list.csv:3:");
    use_warehouse(w);
    assert_rows(w, "SELECT count(*) FROM runs", "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(manifests_as_spreadsheets_save_them_read_alike),
        TEST(an_ambiguous_date_names_its_cell_and_the_option),
        TEST(dates_in_both_orders_are_refused),
        TEST(cells_take_the_place_of_the_options_of_import),
        TEST(one_bad_row_lets_nothing_in),
        TEST(a_bad_row_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
