/* What the pages of runs share: the run picker, the filter bar and the link to a function. */
#include "tests/support/markup.h"
#include "tests/support/nights.h"
#include "tests/support/site.h"

/* Four nights of `web`, which are the runs 1 to 4, and then a run of another benchmark. */
static int nights_setup(void **state)
{
    site_setup(state);
    struct world *w = ((struct site *)*state)->w;
    for (int day = 1; day <= 4; day++)
        import_as(w, "n.folded",
                  text_of(w, "main;a;b 100\nmain;a;c 20\nmain;d;b 3\nmain;only%d %d\n", day, 1000 * day),
                  "--benchmark", "web", "--name", text_of(w, "night %d", day), "--time", day_of(w, day),
                  "--commit", text_of(w, "abcdef%d0", day), "--tag", day % 2 ? "os=linux" : "os=mac");
    import_as(w, "other.folded", "main;z 1\n", "--benchmark", "other", "--time", day_of(w, 9));
    return 0;
}

#define PAGE_TEST(function) cmocka_unit_test_setup_teardown(function, nights_setup, site_teardown)

static const char *follow(struct site *site, const char *url, const char *text)
{
    return body_of(site, link_named(site, body_of(site, url, 200), text), 200);
}

static void a_picker_takes_what_it_suggests(void **state)
{
    struct site *site = *state;
    const char *terms[] = {"3", " 3 ", "latest~1", "night 3", "2020-01-04", "abcdef3", "web@abcdef3", "@3"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        assert_contains(body_of(site, url_with(site, "/flame?run=4&base=", terms[i]), 200), "Against run 3 ");
        assert_contains(body_of(site, url_with(site, "/diff?new=4&base=", terms[i]), 200), "function=only3");
    }
    assert_contains(body_of(site, url_with(site, "/flame?run=4&base=", "1, 2"), 200), "Against 2 runs");
    assert_contains(body_of(site, "/diff?benchmark=web", 200), "name=\"base\" value=\"3\"");
    assert_contains(body_of(site, "/diff?benchmark=other", 200), "No earlier run");
}

static void an_error_keeps_the_form_as_it_was_typed(void **state)
{
    struct site *site = *state;
    const char *page = body_of(site, "/diff?base=nihgt&new=4&focus=a", 400);
    assert_contains(page, "name=\"base\" value=\"nihgt\"");
    assert_contains(page, "name=\"new\" value=\"4\"");
    assert_contains(page, "name=\"focus\" value=\"a\"");
}

static void earlier_and_later_move_both_sides(void **state)
{
    struct site *site = *state;
    assert_string_equal(link_named(site, body_of(site, "/diff?base=2&new=3", 200), "\xe2\x80\xb9 earlier"),
                        "/diff?new=2&base=1");
    assert_string_equal(link_named(site, body_of(site, "/flame?base=2&run=3", 200), "later \xe2\x80\xba"),
                        "/flame?run=4&base=3");
}

static void a_metric_that_the_run_lacks_gives_way_to_its_own(void **state)
{
    struct site *site = *state;
    import_as(site->w, "counts", "events: Ir\nfn=f\n1 7\n", "--benchmark", "web", "--time",
              day_of(site->w, 5));
    const char *page = follow(site, "/top?run=4&metric=samples", "later \xe2\x80\xba");
    assert_contains(page, "without <code>metric=samples</code>");
    assert_contains(page, "7 Ir");
    assert_lacks(page, "&amp;metric=samples");
    body_of(site, "/top.json?run=6&metric=samples", 400);
}

static void a_second_focus_narrows_the_view(void **state)
{
    struct site *site = *state;
    const char *url = location_of(site, get(site, "/stacks?run=1&focus=a&filter=focus&name=+b+"));
    const char *page = body_of(site, url, 200);
    /* The stack main;d;b is not below a. */
    assert_string_equal(pick(site->w, body_of(site, link_named(site, page, "JSON"), 200), "path self"),
                        "b|100");
    assert_int_equal(count_in(page, "class=\"chip\""), 2);
    url = location_of(site, get(site, "/stacks?run=1&select=b&filter=hide&name=a"));
    assert_string_equal(pick(site->w, follow(site, url, "JSON"), "path self"), "main;b|100\nmain;d;b|3");
}

static void a_function_with_no_cost_here_is_no_mistake(void **state)
{
    struct site *site = *state;
    const char *page = follow(site, "/function?run=2&function=only2", "later \xe2\x80\xba");
    assert_contains(page, "<h1>only2 has no cost in run 3");
    assert_contains(page, "class=\"chart\"");
    assert_contains(body_of(site, "/callers?run=1&function=c&omit=a", 200), "c has no cost in run 1");
    assert_contains(body_of(site, "/history?benchmark=other&function=only2", 200),
                    "has no cost in these runs");
    assert_contains(body_of(site, "/function?run=2&function=onyl2", 400), "did you mean");
}

/* cProfile keys a function by its line, so each row of the file is one function. */
static void each_namesake_opens_with_its_own_cost(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    succeed(w, "import", "fixtures/pstats/report-py311.pstats");
    const char *urls[] = {"/top?run=6&limit=0", "/function?run=6&function=%3Clistcomp%3E",
                          url_with(site, "/sql?query=",
                                   "SELECT run_id, function, function_id, metric FROM flat_profile WHERE "
                                   "run_id = 6 AND metric = 'calls'")};
    use_warehouse(w);
    const char *lines = rows_of(w, "SELECT line FROM functions WHERE name = '<listcomp>'");
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        const char *opened = "\n";
        for (const char *at = body_of(site, urls[i], 200); (at = strstr(at + 1, "<a href=\"function?"));) {
            const char *link = attribute_of(site, at, "href");
            if (!strstr(link, "listcomp%3E@"))
                continue;
            assert_true(i < 2 || strstr(link, "metric=calls"));
            const char *json = body_of(site, text_of(w, "/function.json%s", strchr(link, '?')), 200);
            assert_string_equal(json_at(w, json, "$.namesakes"), "1");
            opened = text_of(w, "%s%s\n", opened, pick(w, json, "line"));
        }
        assert_contains(lines, "\n");
        for (struct span rest = span_of(lines), line; span_next(&rest, '\n', &line);)
            assert_contains(opened, text_of(w, "\n%.*s\n", SPAN_SHOWN(line)));
    }
}

static void a_frame_leads_to_its_own_function_in_the_same_metric(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    succeed(w, "import", "fixtures/pstats/report-py311.pstats");
    use_warehouse(w);
    const char *page = body_of(site, "/flame?run=6&metric=calls", 200);
    assert_contains(text_of(w, "%.80s", strstr(page, "\"functionLink\"")), "metric=calls");
    const char *ids =
        rows_of(w, "SELECT id FROM functions f WHERE name = '<listcomp>' AND "
                   "(SELECT count(*) FROM functions WHERE (name, file) = (f.name, f.file)) > 1");
    assert_contains(ids, "\n");
    for (struct span rest = span_of(ids), id; span_next(&rest, '\n', &id);)
        assert_contains(page, text_of(w, "@#%.*s\"", SPAN_SHOWN(id)));
}

static void runs_can_be_searched(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    assert_string_equal(pick(w, body_of(site, "/runs.json?search=NIGHT+os%3Dmac", 200), "id"), "2\n4");
    assert_string_equal(pick(w, body_of(site, "/runs.json?search=abcdef3", 200), "id"), "3");
    assert_string_equal(pick(w, body_of(site, "/runs.json?since=2020-01-03&until=2020-01-04", 200), "id"),
                        "2\n3");
    assert_contains(body_of(site, "/runs?kind=results", 200), "No run fits");
    assert_contains(body_of(site, "/runs?since=soon", 400), "name=\"since\" value=\"soon\"");
}

static void more_rows_gives_more_rows(void **state)
{
    struct site *site = *state;
    const char *page = body_of(site, "/top?run=1&limit=2", 200);
    assert_int_equal(count_in(body_of(site, link_named(site, page, "4 more rows"), 200), "<tr>"), 1 + 6);
    for (int day = 1; day <= 4; day++)
        add_counts(site->w, day, text_of(site->w, "f=%d g=9000", 1000 * day));
    assert_int_equal(
        count_in(follow(site, "/changes?benchmark=default&limit=1", "2 more rows"), "href=\"finding?"), 3);
}

static void a_row_of_the_tree_offers_more_only_if_it_has_more_children(void **state)
{
    struct site *site = *state;
    /* Of main's a, d and only1, the first two have children. */
    assert_int_equal(count_in(body_of(site, "/tree?run=1&max-level=1", 200), "data-more"), 2);
    assert_int_equal(count_in(body_of(site, "/tree?run=1", 200), "data-more"), 0);
    assert_int_equal(count_in(body_of(site, "/tree?run=1&invert=1", 200), "data-more"), 0);
}

static void the_summary_has_links_in_the_place_of_commands(void **state)
{
    struct site *site = *state;
    const char *page = body_of(site, "/info?run=1", 200);
    assert_lacks(page, "profdb top");
    assert_string_equal(link_named(site, page, "the heavy path, to where the cost spreads out"),
                        "/tree?run=1&hot=1");
    assert_contains(body_of(site, "/info.json?run=1", 200), "profdb top 1");
}

static void the_caret_of_a_sql_error_keeps_its_column(void **state)
{
    struct site *site = *state;
    struct span before, excerpt, line, caret;
    assert_true(span_split(
        span_of(body_of(site, url_with(site, "/sql?query=", "SELECT 1,\r\n  id, nmae FROM runs"), 200)),
        "<pre tabindex=\"0\">", &before, &excerpt));
    assert_true(span_split(excerpt, "\n", &line, &caret));
    assert_int_equal(strstr(line.data, "nmae") - line.data, strchr(caret.data, '^') - caret.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PAGE_TEST(a_picker_takes_what_it_suggests),
        PAGE_TEST(an_error_keeps_the_form_as_it_was_typed),
        PAGE_TEST(earlier_and_later_move_both_sides),
        PAGE_TEST(a_metric_that_the_run_lacks_gives_way_to_its_own),
        PAGE_TEST(a_second_focus_narrows_the_view),
        PAGE_TEST(a_function_with_no_cost_here_is_no_mistake),
        PAGE_TEST(each_namesake_opens_with_its_own_cost),
        PAGE_TEST(a_frame_leads_to_its_own_function_in_the_same_metric),
        PAGE_TEST(runs_can_be_searched),
        PAGE_TEST(more_rows_gives_more_rows),
        PAGE_TEST(a_row_of_the_tree_offers_more_only_if_it_has_more_children),
        PAGE_TEST(the_summary_has_links_in_the_place_of_commands),
        PAGE_TEST(the_caret_of_a_sql_error_keeps_its_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
