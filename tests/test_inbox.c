/* The inbox, a finding's page and the triage form, served and in the nightly report. */
#include "tests/support/markup.h"
#include "tests/support/repository.h"
#include "tests/support/site.h"

#include <time.h>

#define OWN_ORIGIN "Origin: http://localhost\r\n"

/* For day_of. */
static int today(void)
{
    return (int)((time(NULL) - 1577836800) / 86400);
}

/* Exact counts of 10,000 in all, of which f has 1,000; and on the second day `last` it has `cost`. */
static void add_benchmark(struct world *w, const char *name, int last, int cost)
{
    for (int day = last - 1; day <= last; day++)
        import_as(w, "counts",
                  text_of(w, "events: Ir\nfn=f\n1 %d\nfn=g\n1 9000\n", day == last ? cost : 1000),
                  "--benchmark", name, "--time", day_of(w, day));
}

static void assert_in_order(const char *page, const char *const *parts)
{
    for (page = strstr(page, "<main"); *parts; parts++) {
        assert_contains(page, *parts);
        page = strstr(page, *parts);
    }
}

#define IN_ORDER(page, ...) assert_in_order(page, (const char *const[]){__VA_ARGS__, NULL})

static void open_findings_of_all_benchmarks_come_first_and_then_those_that_stopped(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    add_benchmark(w, "a-dead", today() - 30, 1000);
    for (int i = 10; i < 36; i++)
        add_benchmark(w, text_of(w, "b%d", i), today(), i == 11 ? 1500 : i == 35 ? 3000 : 1000);
    const char *pages[] = {body_of(site, "/", 200), succeed(w, "report"),
                           body_of(site, "/?min-change=1", 200)};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        IN_ORDER(pages[i], "<h1>2 new regressions; 1 benchmark has stopped recording</h1>", "+20.0%", ">b35<",
                 "+5.0%", ">b11<", "Stopped recording", ">a-dead<", "27 benchmarks", ">b35<", ">b11<",
                 ">a-dead<", ">stopped<", ">b10<");
        assert_int_equal(count_in(pages[i], ">ok<"), 24);
    }
    assert_int_equal(count_in(pages[1], "<div class=\"flame\">"), 2 + 20);
    IN_ORDER(pages[1], "id=\"finding-", "+20.0%", "id=\"finding-", "+5.0%", "<h2>b35</h2>", "<h2>b11</h2>");
}

static void settings_say_what_has_stopped_and_what_is_retired(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    add_benchmark(w, "monthly", today() - 30, 1000);
    add_benchmark(w, "old", today() - 30, 2000);
    assert_contains(body_of(site, "/", 200), "2 benchmarks have stopped");
    succeed(w, "settings", "--benchmark", "monthly", "max-age=60d");
    succeed(w, "settings", "--benchmark", "old", "retired=yes");
    assert_contains(body_of(site, "/", 200), "<h1>No open finding</h1>");
    assert_contains(body_of(site, "/benchmark?benchmark=old", 200), "+10.0%");
}

static void the_inbox_follows_an_import(void **state)
{
    struct site *site = *state;
    add_benchmark(site->w, "one", today(), 1000);
    assert_contains(body_of(site, "/", 200), "<h1>No open finding</h1>");
    add_benchmark(site->w, "two", today(), 2000);
    assert_contains(body_of(site, "/", 200), "<h1>1 new regression</h1>");
}

static void the_inbox_has_pages(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    for (int day = 0; day < 2; day++) {
        const char *text = "events: Ir\n";
        for (int i = 1; i <= 103; i++)
            text = text_of(w, "%sfl=%d.c\nfn=f%d\n1 %d\n", text, i, i, 100 + day * (1000 - i));
        import_as(w, "counts", text, "--time", day_of(w, day));
    }
    const char *first = body_of(site, "/", 200),
               *second = body_of(site, link_named(site, first, "3 more findings"), 200);
    assert_int_equal(count_in(first, "href=\"finding?"), 100);
    assert_int_equal(count_in(second, "href=\"finding?"), 3);
    IN_ORDER(second, "f101 went", "f102 went", "f103 went");
    assert_contains(body_of(site, "/?page=0", 400), "a number from 1");
    assert_contains(body_of(site, "/?view=opne", 400), "there is no view");
}

static void a_findings_page_has_its_dates_history_suspects_and_flame_graph(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    const char *good = start_repository(w);
    commit_decoys(w);
    const char *guilty =
        commit_edit(w, "app/text.py", "x[:LIMIT]", "sorted(x)[:LIMIT]", "<img src=x> cleanup");
    const char *id = add_regression(w, good, PARSE_COSTS("1000"), PARSE_COSTS("9000"));
    site->server.repo = path_of(w, "repo");
    const char *pages[] = {body_of(site, text_of(w, "/finding?id=%.5s", id), 200),
                           succeed(w, "report", REPO)};
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        IN_ORDER(pages[i], "parse went from", "Last good", text_of(w, "%.8s", good), "First bad",
                 text_of(w, "%.7s", guilty), "class=\"mark bad\"", "Suspects",
                 text_of(w, "parse is %.8s", guilty), "&lt;img src=x&gt; cleanup", "Against run 6 ",
                 "\"search\":\"parse\"", text_of(w, "profdb triage %s", id));
        assert_lacks(pages[i], "<img");
        assert_lacks(pages[i], "method=\"post\"");
    }
    assert_contains(body_of(site, "/finding?id=zzzzzzzz", 400), "there is no finding");
}

/* The profile's 100,000 samples become 140,000, as do the result's nanoseconds. */
static void a_findings_page_has_the_result_that_it_moved(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    for (int day = 1; day <= 8; day++)
        succeed(w, "import", write_night(w, day, 1, day < 8 ? USUAL : "main;a;f 41000\n"), "--time",
                day_of(w, day), "--results",
                write_file(w, "bench.txt",
                           span_of(text_of(w, "BenchmarkParse-8 1000 %d ns/op\n",
                                           (day < 8 ? 100000 : 140000) + day))));
    const char *page =
        body_of(site, text_of(w, "/finding?id=%s", report_rows(w, "id", "findings", "--limit", "1")), 200);
    IN_ORDER(page, "<h1>Parse is 40% slower", "<b>Parse</b>", "140 \xc2\xb5s", "<b>f</b>",
             "points of the change in Parse", "class=\"flame\"");
}

static void a_finding_has_a_page_when_its_runs_are_pruned(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    for (int day = 1; day <= 4; day++)
        add_counts(w, day, day == 1 ? "f=1000 g=9000" : "g=9000");
    const char *url = text_of(w, "/finding?id=%s", report_rows(w, "id", "findings"));
    succeed(w, "prune", "--keep-last", "1");
    const char *page = body_of(site, url, 200);
    IN_ORDER(page, "<h1>f, which cost 1,000", "2020-01-02", "2020-01-03", "there is no flame graph");
    assert_contains(body_of(site, link_named(site, page, "f"), 200), "has no cost in these runs");
}

static const char *start_triage(struct site *site)
{
    add_benchmark(site->w, "one", today(), 2000);
    add_benchmark(site->w, "two", today(), 3000);
    return text_of(site->w, "/finding?id=%s", report_rows(site->w, "id", "findings", "--benchmark", "one"));
}

static const char *decision_of(struct site *site)
{
    return report_rows(site->w, "status note link decided_by", "findings", "--benchmark", "one");
}

static void the_form_records_a_decision_and_the_inbox_follows(void **state)
{
    struct site *site = *state;
    const char *url = start_triage(site);
    site->server.can_write = true;
    assert_contains(body_of(site, "/", 200), "<h1>2 new regressions</h1>");
    const char *next =
        location_of(site, post(site, url, OWN_ORIGIN,
                               "as=accepted&note=%3Cimg%3E%0D%0Aok&link=javascript:alert(1)&author=Ada"));
    assert_string_equal(decision_of(site), "accepted|<img>\nok|javascript:alert(1)|Ada");
    const char *page = body_of(site, next, 200);
    assert_contains(page, "by Ada. <q>&lt;img&gt;");
    assert_lacks(page, "href=\"javascript");
    IN_ORDER(body_of(site, "/", 200), "<h1>1 new regression</h1>", "accepted <small>1<", "+20.0%", ">two<",
             ">one<");
    assert_contains(body_of(site, "/?view=accepted", 200), "+10.0%");
    location_of(site, post(site, url, "Sec-Fetch-Site: same-origin\r\n",
                           "as=open&note=&link=https://example.com/1&author=Bo"));
    assert_string_equal(decision_of(site), "open|NULL|https://example.com/1|Bo");
    assert_contains(body_of(site, url, 200), "href=\"https://example.com/1\"");
}

static void without_write_nothing_can_be_posted(void **state)
{
    struct site *site = *state;
    assert_int_equal(post(site, start_triage(site), OWN_ORIGIN, "as=accepted").status, 405);
    assert_string_equal(decision_of(site), "open|NULL|NULL|NULL");
}

static void only_the_form_is_taken_and_only_from_its_own_origin(void **state)
{
    struct site *site = *state;
    const char *url = start_triage(site);
    const char *strangers[] = {"",
                               "Origin: null\r\n",
                               "Origin: http://other.invalid\r\n",
                               "Origin: http://localhost:9\r\n",
                               OWN_ORIGIN "Sec-Fetch-Site: cross-site\r\n",
                               "Sec-Fetch-Site: same-site\r\n"};
    site->server.can_write = true;
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        assert_int_equal(post(site, url, strangers[i], "as=accepted").status, 403);
    body_of(site, text_of(site->w, "%s&as=accepted", url), 400);
    assert_int_equal(post(site, "/sql", OWN_ORIGIN, "query=DELETE+FROM+runs").status, 405);
    body_of(site, "/sql.json?query=DELETE+FROM+runs", 400);
    struct response refused = post(site, url, OWN_ORIGIN, "as=fixed&note=typed+with+care");
    assert_int_equal(refused.status, 400);
    IN_ORDER(refused.body, "the form has no decision", "typed with care</textarea>");
    assert_string_equal(decision_of(site), "open|NULL|NULL|NULL");
}

static void a_chart_has_a_step_of_any_age_and_each_dot_leads_to_its_run(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    for (int day = 1; day <= 130; day++)
        add_counts(w, day, day < 5 ? "f=1000 g=9000" : "f=2000 g=9000");
    const char *urls[] = {"/history?function=f",
                          text_of(w, "/finding?id=%s", report_rows(w, "id", "findings")),
                          "/function?run=130&function=f"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        const char *page = body_of(site, urls[i], 200);
        IN_ORDER(page, "class=\"mark bad\"", ">run 5</text>", "function?run=5&");
        /* Run 44 is a third of the way, and its strip ends half way to each neighbour: 1/258 of the width. */
        assert_contains(text_of(w, "%.200s", strstr(page, "function?run=44&")),
                        "<rect x=\"32.95%\" width=\"0.78%\"");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(open_findings_of_all_benchmarks_come_first_and_then_those_that_stopped),
        SITE_TEST(settings_say_what_has_stopped_and_what_is_retired),
        SITE_TEST(the_inbox_follows_an_import),
        SITE_TEST(the_inbox_has_pages),
        SITE_TEST(a_findings_page_has_its_dates_history_suspects_and_flame_graph),
        SITE_TEST(a_findings_page_has_the_result_that_it_moved),
        SITE_TEST(a_finding_has_a_page_when_its_runs_are_pruned),
        SITE_TEST(the_form_records_a_decision_and_the_inbox_follows),
        SITE_TEST(without_write_nothing_can_be_posted),
        SITE_TEST(only_the_form_is_taken_and_only_from_its_own_origin),
        SITE_TEST(a_chart_has_a_step_of_any_age_and_each_dot_leads_to_its_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
