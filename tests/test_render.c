/* The renderers, on tables made by hand. */
#include "tests/support/cli.h"

#include "cli/render/render.h"
#include "cli/render/width.h"

#include <locale.h>

#define N value_integer
#define T value_text
#define NONE value_null()
#define COLUMNS(table, ...) table_add_columns(table, (const struct column[]){__VA_ARGS__, {0}})
#define ROW(table, ...) table_add_row(table, (const struct value[]){__VA_ARGS__})

static const char *render(struct world *w, struct table *table, const struct renderer *renderer,
                          struct render_options options)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_true(renderer->write(table, &options, out, &w->err));
    fclose(out);
    const char *copy = text_of(w, "%s", text);
    free(text);
    return copy;
}

static const char *as(struct world *w, struct table *table, const struct renderer *renderer)
{
    return render(w, table, renderer, (struct render_options){0});
}

static const char *at_width(struct world *w, struct table *table, size_t width)
{
    return render(w, table, &text_renderer, (struct render_options){{.width = width}});
}

static void make_top(struct table *t)
{
    *t = (struct table){.unit = "milliseconds", .total = N(2000), .omitted = 1376};
    table_set_title(t, "Functions");
    table_add_header(t, "A header.");
    table_add_note(t, "A note.");
    table_add_fact(t, "unit", T("milliseconds"));
    table_add_flag(t, "exact", true);
    COLUMNS(t, {"self", COLUMN_COST, WITH_SHARE}, {"calls", COLUMN_COUNT}, {"function", COLUMN_FUNCTION},
            {"file", COLUMN_FILE, UNLESS_EMPTY}, {"id", COLUMN_ID, DATA_ONLY},
            {"bar", COLUMN_BAR, PEOPLE_ONLY});
    ROW(t, N(1500), N(1234567), T("_ZN3app5parseEi"), NONE, N(7), value_real(0.25));
    ROW(t, N(20), NONE, NONE, NONE, N(8), value_real(0));
}

static void text_has_units_shares_and_aligned_columns(void **state)
{
    struct table t;
    make_top(&t);
    assert_string_equal(as(*state, &t, &text_renderer),
                        "Functions\nA header.\n\n"
                        "   self      %      calls  function\n"
                        " 1.50 s  75.0%  1,234,567  app::parse(int)  ███\n"
                        "20.0 ms   1.0%             (whole run)\n"
                        "... 1,376 more rows; --limit 0 shows all\n\nA note.\n");
    table_free(&t);
}

static void markdown_is_a_table_with_names_as_code(void **state)
{
    struct table t;
    make_top(&t);
    assert_string_equal(as(*state, &t, &markdown_renderer),
                        "### Functions\n\nA header.\n\n"
                        "| self | % | calls | function |  |\n|---:|---:|---:|---|---|\n"
                        "| 1.50 s | 75.0% | 1,234,567 | `app::parse(int)` | ███ |\n"
                        "| 20.0 ms | 1.0% |  | `(whole run)` |  |\n\n"
                        "... 1,376 more rows; --limit 0 shows all\n\nA note.\n");
    table_free(&t);
}

static void programs_get_exact_numbers_and_names_as_imported(void **state)
{
    struct world *w = *state;
    struct table t;
    make_top(&t);
    struct table *section = table_add_section(&t, "more", "More", &w->err);
    COLUMNS(section, {"x", COLUMN_ANY});
    ROW(section, value_blob(span_of("\x01\xff")));
    assert_string_equal(as(w, &t, &csv_renderer),
                        "self,calls,function,file,id\n1500,1234567,_ZN3app5parseEi,,7\n20,,,,8\n");
    assert_contains(as(w, &t, &tsv_renderer), "\n1500\t1234567\t_ZN3app5parseEi\t\t7\n");
    assert_string_equal(
        json_at(w, as(w, &t, &json_renderer), "$"),
        "{\"unit\":\"milliseconds\",\"exact\":true,\"omitted\":1376,\"rows\":["
        "{\"self\":1500,\"calls\":1234567,\"function\":\"_ZN3app5parseEi\",\"file\":null,\"id\":7},"
        "{\"self\":20,\"calls\":null,\"function\":null,\"file\":null,\"id\":8}],\"more\":[{\"x\":\"01ff\"}]"
        "}");
    assert_contains(as(w, &t, &text_renderer), "A note.\n\nMore\nx\nx'01ff'\n");
    table_free(&t);
}

static void each_type_of_column_has_its_form(void **state)
{
    struct table t = {.unit = "count"};
    COLUMNS(&t, {"a", COLUMN_RUN, 0, ""}, {"b", COLUMN_DELTA, 0, ""}, {"c", COLUMN_SHARE, 0, ""},
            {"d", COLUMN_CHANGE, 0, ""}, {"e", COLUMN_RATIO, 0, ""}, {"f", COLUMN_TIME, 0, ""},
            {"g", COLUMN_PATH, 0, ""}, {"h", COLUMN_ANY, 0, ""}, {"i", COLUMN_ANY, 0, ""},
            {"unit", COLUMN_TEXT, DATA_ONLY});
    ROW(&t, N(1234), N(2048), value_real(0.125), value_real(-0.05), value_real(1.25),
        T("2026-11-01T02:00:00Z"), T("main;_Z1fv/_Z1gv"), value_real(0.1 + 0.2), NONE, T("bytes"));
    assert_string_equal(
        as(*state, &t, &text_renderer),
        "1234  +2.00 KiB  12.5%  -5.0%  1.25×  2026-11-01 02:00:00  main;f()/g()  0.3  NULL\n");
    table_free(&t);
}

static void ranges_and_estimates_are_marked_and_no_share_passes_100(void **state)
{
    struct table t = {.unit = "seconds", .total = N(10)};
    COLUMNS(&t, {"total", COLUMN_COST, WITH_SHARE}, {"total_min", COLUMN_COST, DATA_ONLY},
            {"total_kind", COLUMN_TEXT, DATA_ONLY});
    ROW(&t, N(5), N(2), T("range"));
    ROW(&t, N(4), N(4), T("estimate"));
    ROW(&t, value_real(10.02), NONE, T("exact"));
    assert_string_equal(
        as(*state, &t, &text_renderer),
        "      total           %\n2.00–5.00 s  20.0–50.0%\n    ~4.00 s      ~40.0%\n     10.0 s      "
        "100.0%\n\n"
        "A–B: the profile only shows that the cost lies in this range. ~ marks an estimate.\n");
    table_free(&t);
}

static void guide_lines_show_who_calls_whom(void **state)
{
    static const int levels[] = {3, 4, 5, 5, 6, 4, 5, 3};
    struct table t = {0};
    COLUMNS(&t, {"function", COLUMN_FUNCTION, INDENTED, ""}, {"level", COLUMN_ID, DATA_ONLY});
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        ROW(&t, T(text_of(*state, "%c", (int)('a' + i))), N(levels[i]));
    assert_string_equal(as(*state, &t, &text_renderer), "a\n├ b\n│ ├ c\n│ └ d\n│   └ e\n└ f\n  └ g\nh\n");
    table_free(&t);
}

static size_t widest_line(const char *text)
{
    size_t widest = 0;
    for (struct span rest = span_of(text), line; span_next_line(&rest, &line);) {
        assert_false(span_ends(line, " "));
        widest = width_of(line) > widest ? width_of(line) : widest;
    }
    return widest;
}

static void a_very_deep_tree_stays_narrow(void **state)
{
    struct table t = {0};
    COLUMNS(&t, {"function", COLUMN_FUNCTION, INDENTED}, {"level", COLUMN_ID, DATA_ONLY});
    for (int level = 0; level <= 4001; level++)
        ROW(&t, T("recurse"), N(level));
    assert_contains(as(*state, &t, &text_renderer), "\n[4000] └ recurse\n");
    assert_true(widest_line(as(*state, &t, &text_renderer)) < 100);
    assert_true(widest_line(at_width(*state, &t, 50)) <= 50);
    assert_lacks(at_width(*state, &t, 50), "…");
    table_free(&t);
}

static void long_names_lose_their_middle_and_files_their_front(void **state)
{
    struct world *w = *state;
    struct table t = {0};
    COLUMNS(&t, {"function", COLUMN_FUNCTION}, {"file", COLUMN_FILE}, {"n", COLUMN_COUNT});
    ROW(&t, T(text_of(w, "start%0300dend", 0)), T("/a/long/way/down/to/the/file.c"), N(1));
    ROW(&t, T("解析解析解析解析解析解析解析解析解析解析解析"), T("é.c"), N(2));
    table_add_note(&t, "This note has more words in it than one line of the screen can hold.");
    assert_string_equal(at_width(w, &t, 38),
                        "function               file          n\n"
                        "start00000…0000000end  …/the/file.c  1\n"
                        "解析解析解…析解析解析  é.c           2\n\n"
                        "This note has more words in it than\none line of the screen can hold.\n");
    for (size_t width = 29; width < 120; width++)
        assert_true(widest_line(at_width(w, &t, width)) <= width);
    assert_int_equal(widest_line(as(w, &t, &text_renderer)), 100 + 2 + 30 + 2 + 1);
    t.columns.items[0].type = COLUMN_ANY;
    assert_lacks(as(w, &t, &text_renderer), "…");
    table_free(&t);
}

static void a_list_of_commands_is_wrapped_and_not_cut(void **state)
{
    struct table t = {0};
    COLUMNS(&t, {"command", COLUMN_TEXT, 0, ""}, {"gives", COLUMN_TEXT, 0, ""});
    ROW(&t, T("profdb top latest --metric all"), T("every metric, side by side"));
    assert_string_equal(at_width(*state, &t, 56), "profdb top latest --metric all  every metric, side by\n"
                                                  "                                side\n");
    assert_string_equal(at_width(*state, &t, 46),
                        "profdb top latest --metric all\n    every metric, side by side\n");
    table_free(&t);
}

static void a_table_with_no_rows_or_columns_shows_only_its_lines(void **state)
{
    struct table t = {0};
    table_set_title(&t, "Removed 2 runs.");
    assert_string_equal(as(*state, &t, &text_renderer), "Removed 2 runs.\n");
    COLUMNS(&t, {"function", COLUMN_FUNCTION});
    table_add_note(&t, "None is left.");
    assert_string_equal(as(*state, &t, &text_renderer), "Removed 2 runs.\nNone is left.\n");
    assert_lacks(as(*state, &t, &markdown_renderer), "|");
    assert_string_equal(as(*state, &t, &csv_renderer), "function\n");
    table_free(&t);
}

static void colour_comes_only_from_the_screen(void **state)
{
    struct table t = {0};
    table_set_title(&t, "a\x1b[2Jb");
    COLUMNS(&t, {"verdict", COLUMN_VERDICT}, {"function", COLUMN_FUNCTION});
    ROW(&t, T("regressed"), T("x\x1b[31m\n\xffy"));
    assert_lacks(as(*state, &t, &text_renderer), "\x1b");
    assert_lacks(as(*state, &t, &markdown_renderer), "\x1b");
    assert_contains(render(*state, &t, &text_renderer, (struct render_options){{.has_colour = true}}),
                    "\x1b[31mregressed\x1b[0m  x\\x1b[31m\\x0a\\xffy\n");
    table_free(&t);
}

static void names_stay_text_in_markdown(void **state)
{
    struct table t = {0};
    table_set_title(&t, "<b>*x*</b> by @someone in #12");
    table_add_note(&t, "- [link](x) a_b _c_");
    table_add_note(&t, "1. one");
    table_add_note(&t, "  profdb top 'a*'");
    COLUMNS(&t, {"function", COLUMN_FUNCTION}, {"name", COLUMN_TEXT});
    ROW(&t, T("operator|<`T`>"), T("a|b"));
    ROW(&t, T("a\\|b"), T("http://x"));
    assert_string_equal(
        as(*state, &t, &markdown_renderer),
        "### &lt;b&gt;\\*x\\*&lt;/b&gt; by `@someone` in `#12`\n\n| function | name |\n|---|---|\n"
        "| `` operator\\|<`T`> `` | a\\|b |\n| a\\\\\\|b | `http://x` |\n\n"
        "\\- \\[link\\](x) a_b \\_c\\_\n\n1\\. one\n\n`profdb top 'a*'`\n");
    table_free(&t);
}

static void names_stay_text_in_csv_and_json(void **state)
{
    struct world *w = *state;
    struct table t = {0};
    COLUMNS(&t, {"name", COLUMN_TEXT}, {"delta", COLUMN_DELTA});
    ROW(&t, T("=1+1"), N(-5));
    ROW(&t, T("a,\"b\"\nc"), N(INT64_MAX));
    assert_string_equal(as(w, &t, &csv_renderer),
                        "name,delta\n'=1+1,-5\n\"a,\"\"b\"\"\nc\",9223372036854775807\n");
    assert_contains(render(w, &t, &csv_renderer, (struct render_options){.is_raw = true}), "\n=1+1,");
    assert_string_equal(pick(w, as(w, &t, &json_renderer), "name delta"),
                        "=1+1|-5\na,\"b\"\nc|9223372036854775807");
    table_free(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(text_has_units_shares_and_aligned_columns),
        TEST(markdown_is_a_table_with_names_as_code),
        TEST(programs_get_exact_numbers_and_names_as_imported),
        TEST(each_type_of_column_has_its_form),
        TEST(ranges_and_estimates_are_marked_and_no_share_passes_100),
        TEST(guide_lines_show_who_calls_whom),
        TEST(a_very_deep_tree_stays_narrow),
        TEST(long_names_lose_their_middle_and_files_their_front),
        TEST(a_list_of_commands_is_wrapped_and_not_cut),
        TEST(a_table_with_no_rows_or_columns_shows_only_its_lines),
        TEST(colour_comes_only_from_the_screen),
        TEST(names_stay_text_in_markdown),
        TEST(names_stay_text_in_csv_and_json),
    };
    setlocale(LC_CTYPE, "C.UTF-8");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
