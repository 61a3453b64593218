/* The server and its guards. */
#include "tests/support/markup.h"
#include "tests/support/site.h"

#include <civetweb.h>
#include <unistd.h>

static int two_runs_setup(void **state)
{
    site_setup(state);
    struct site *site = *state;
    import_as(site->w, "a.folded", "main;parse;lex 301\nmain;emit 400\n", "--time", "2026-01-01");
    import_as(site->w, "b.folded", HOSTILE_STACKS "main;parse;lex 500\n", "--time", "2026-01-02");
    return 0;
}

#define SERVE_TEST(function) cmocka_unit_test_setup_teardown(function, two_runs_setup, site_teardown)

static void json_and_csv_are_the_commands_own(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    assert_string_equal(body_of(site, "/top.json?run=1&sort=total", 200),
                        succeed(w, "top", "1", "--sort", "total", "--format", "json"));
    assert_string_equal(body_of(site, "/diff.csv?base=1&new=2", 200),
                        succeed(w, "diff", "1", "2", "--format", "csv"));
    assert_string_equal(pick(w, body_of(site, "/callers.json?run=1&function=lex", 200), "function cost"),
                        "parse|301");
}

static void filters_apply_in_the_order_of_the_url(void **state)
{
    struct site *site = *state;
    assert_string_equal(pick(site->w, body_of(site, "/stacks.json?run=1&focus=parse&skip=1", 200), "path"),
                        "lex");
    assert_string_equal(pick(site->w, body_of(site, "/stacks.json?run=1&skip=1&focus=parse", 200), "path"),
                        "parse;lex");
}

static void names_are_text_on_every_page(void **state)
{
    struct site *site = *state;
    const char *urls[] = {"/benchmark?benchmark=default",
                          "/top?run=2",
                          "/tree?run=2",
                          "/stacks?run=2",
                          "/nodes?run=2",
                          "/graph?run=2",
                          "/diff?base=1&new=2",
                          "/sql?query=SELECT+*+FROM+flat_profile",
                          url_with(site, "/function?run=2&function=", SCRIPT_NAME),
                          url_with(site, "/function?run=1&function=", SCRIPT_NAME),
                          url_with(site, "/history?function=", SCRIPT_NAME),
                          url_with(site, "/top?run=2&focus=", SCRIPT_NAME),
                          url_with(site, "/runs?search=", SCRIPT_NAME),
                          url_with(site, "/top?run=", SCRIPT_NAME)};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        const char *page = get(site, urls[i]).body;
        assert_contains(page, "&lt;img src=x");
        assert_lacks(page, "<img");
    }
}

static void each_name_in_a_path_is_a_link(void **state)
{
    struct site *site = *state;
    const char *urls[] = {"/stacks?run=1", "/nodes?run=1", "/diff?base=2&new=1&by=path"};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_contains(body_of(site, urls[i], 200),
                        "<a href=\"function?run=1&amp;function=parse\">parse</a>;<wbr>"
                        "<a href=\"function?run=1&amp;function=lex\">lex</a></td>");
    /* Only the base has this path. */
    assert_contains(body_of(site, "/diff?base=1&new=2&by=path", 200),
                    ";<wbr><a href=\"function?run=1&amp;function=emit\">");
    assert_contains(body_of(site, "/stacks?run=1&separator=/", 200), ">main/parse/lex</td>");
    assert_lacks(body_of(site, "/stacks?run=2", 200), "<img");
}

static void a_link_in_a_path_finds_a_mangled_name_and_one_with_a_semicolon(void **state)
{
    struct site *site = *state;
    import_as(site->w, "c", "events: Ir\nfn=_Z1fi\n1 5\ncfn=[u8; 4]\ncalls=1 1\n1 7\nfn=[u8; 4]\n1 7\n",
              NULL);
    const char *page = body_of(site, "/stacks?run=3", 200);
    assert_contains(page, "function=_Z1fi\">f(int)</a>;");
    assert_contains(page, "function=%5Bu8:%204%5D\">");
    assert_contains(body_of(site, "/function?run=3&function=%5Bu8:%204%5D", 200),
                    "Function [u8; 4] in run 3");
}

/* The limit has passed before the first query, which is too short to look at it. */
static void a_warehouse_too_heavy_to_judge_still_has_a_first_page(void **state)
{
    struct site *site = *state;
    struct buffer wide = {0};
    for (int i = 0; i < 10000; i++)
        buffer_format(&wide, "main;work%d 100\n", i);
    import_as(site->w, "wide.folded", buffer_text(&wide), "--benchmark", "wide", "--name", "one");
    import_as(site->w, "wide.folded", buffer_text(&wide), "--benchmark", "wide", "--name", "two");
    buffer_free(&wide);
    site->server.most_seconds = 1e-9;
    const char *page = body_of(site, "/?min-change=1", 200);
    assert_contains(page, "took longer than --time-limit");
    assert_contains(page, "<a href=\"benchmark?benchmark=wide\">wide</a>");
}

static void a_download_of_sql_loses_no_result_and_no_column(void **state)
{
    struct site *site = *state;
    assert_string_equal(body_of(site, url_with(site, "/sql.csv?query=", "SELECT 1 a; SELECT 2 b"), 200),
                        "a\n1\n\nb\n2\n");
    assert_string_equal(
        pick(site->w, body_of(site, url_with(site, "/sql.json?query=", "SELECT 1 a, 2 a"), 200), "a a_2"),
        "1|2");
}

static void only_this_machines_names_are_answered(void **state)
{
    struct site *site = *state;
    const char *hosts[] = {"profiles.invalid", "localhost.invalid", "127.0.0.1.invalid:80",
                           "localhost:80@other.invalid", ""};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        struct response response =
            send_request(site, text_of(site->w, "GET /runs.json HTTP/1.1\r\nHost: %s\r\n\r\n", hosts[i]));
        assert_int_equal(response.status, 403);
        assert_lacks(response.body, "folded");
    }
    assert_int_equal(send_request(site, "GET /runs.json HTTP/1.0\r\n\r\n").status, 403);
    assert_int_equal(send_request(site, "GET /runs.json HTTP/1.1\r\nHost: 127.0.0.1:9\r\n\r\n").status, 200);
}

static void it_listens_on_the_loopback_address_alone(void **state)
{
    struct site *site = *state;
    site_start(site);
    assert_string_equal(mg_get_option(site->server.context, "listening_ports"), "127.0.0.1:0");
    struct server second = {&site->console, site->server.warehouse, site->server.port};
    assert_false(server_start(&second, &site->w->err));
    assert_contains(site->w->err.message, "cannot listen on 127.0.0.1:");
}

static void responses_have_a_strict_policy_and_no_cors(void **state)
{
    struct site *site = *state;
    const char *methods[] = {"GET", "HEAD", "OPTIONS", "POST", "PUT", "DELETE"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        struct response response =
            send_request(site, text_of(site->w,
                                       "%s /runs.json HTTP/1.1\r\nHost: localhost\r\nOrigin: "
                                       "null\r\nAccess-Control-Request-Method: GET\r\n"
                                       "Content-Length: 0\r\n\r\n",
                                       methods[i]));
        assert_int_equal(response.status, i < 2 ? 200 : 405);
        assert_contains(response.head,
                        "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'");
        assert_lacks(response.head, "Access-Control");
        assert_true((i == 1) == (response.body[0] == '\0'));
    }
}

static void no_file_and_no_changing_command_is_served(void **state)
{
    struct site *site = *state;
    const char *urls[] = {"/Makefile",         "/assets/../Makefile",
                          "/assets/",          "/rm?run=1",
                          "/import",           "/export?run=1",
                          "/flame.json?run=1", text_of(site->w, "%s", path_of(site->w, "a.folded"))};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_contains(body_of(site, urls[i], 404), "there is no page");
}

static void a_run_is_never_a_path(void **state)
{
    struct site *site = *state;
    const char *path = write_file(site->w, "private.folded", span_of("main;secret 5\n"));
    const char *starts[] = {"/top?run=", "/flame?run=", "/flame?run=1&base=", "/diff.json?new=1&base=",
                            "/check?benchmark=default&run="};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        assert_lacks(body_of(site, url_with(site, starts[i], path), 400), "secret");
    body_of(site, "/top?run=-", 400);
}

static void a_url_cannot_set_an_option_about_files(void **state)
{
    struct site *site = *state;
    const char *names[] = {"db",    "output", "source-dir", "profile",  "file",
                           "write", "from",   "format",     "show-sql", "help"};
    const char *target = path_of(site->w, "target");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *starts[] = {"/function?run=1&function=lex", "/flame?run=1", "/sql?query=SELECT+1", "/?"};
        for (size_t j = 0; j < COUNT_OF(starts); j++)
            assert_contains(
                body_of(site, url_with(site, text_of(site->w, "%s&%s=", starts[j], names[i]), target), 400),
                "has no parameter");
    }
    body_of(site, url_with(site, "/top?run=--output%3D", target), 400);
    assert_int_not_equal(access(target, F_OK), 0);
}

static void no_source_file_is_shown(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    const char *source = write_file(w, "work.c", span_of("the secret line\n"));
    import_as(w, "c.callgrind", text_of(w, "# callgrind format\nevents: Ir\nfl=%s\nfn=work\n1 10\n", source),
              "--benchmark", "c");
    assert_contains(succeed(w, "function", "3", "work"), "the secret line");
    assert_lacks(body_of(site, "/function?run=3&function=work", 200), "secret");
    assert_lacks(body_of(site, "/function.json?run=3&function=work", 200), "secret");
}

static void the_sql_page_only_reads(void **state)
{
    struct site *site = *state;
    const char *other = path_of(site->w, "other.db");
    const char *queries[] = {"DELETE FROM runs",
                             "PRAGMA user_version = 9",
                             "CREATE TEMP TABLE t (x)",
                             "COMMIT",
                             text_of(site->w, "ATTACH '%s' AS other", other),
                             text_of(site->w, "VACUUM INTO '%s'", other)};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        assert_contains(body_of(site, url_with(site, "/sql.json?query=", queries[i]), 400), "\"hint\"");
        assert_contains(body_of(site, url_with(site, "/sql?query=", queries[i]), 200), "role=\"alert\"");
    }
    assert_int_not_equal(access(other, F_OK), 0);
    assert_string_equal(pick(site->w, body_of(site, "/sql.json?query=SELECT+count(*)+n+FROM+runs", 200), "n"),
                        "2");
}

static void the_sql_page_has_limits(void **state)
{
    struct site *site = *state;
#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
    assert_contains(body_of(site, url_with(site, "/sql.csv?query=", ENDLESS "SELECT i FROM n"), 400),
                    "the limit of");
    assert_contains(body_of(site, url_with(site, "/sql.csv?query=", "SELECT randomblob(900000000)"), 400),
                    "more memory");
    site->server.most_seconds = 0.01;
    assert_contains(body_of(site, url_with(site, "/sql.csv?query=", ENDLESS "SELECT max(i) FROM n"), 503),
                    "limit of 0.01 s");
}

static void a_deeply_nested_query_is_answered(void **state)
{
    struct site *site = *state;
    const char *query = "SELECT 1";
    for (int i = 1; i < 990; i++)
        query = text_of(site->w, "%s+1", query);
    assert_string_equal(
        pick(site->w,
             body_of(site, url_with(site, "/sql.json?query=", text_of(site->w, "%s AS n", query)), 200), "n"),
        "990");
}

static void an_import_goes_in_while_it_serves(void **state)
{
    struct site *site = *state;
    body_of(site, "/", 200);
    import_as(site->w, "c.folded", "main;later 1\n", "--time", "2026-01-03");
    assert_contains(body_of(site, "/top?run=latest", 200), ">later</a>");
}

static void behind_a_proxy_any_prefix_works_and_sql_is_off(void **state)
{
    struct site *site = *state;
    site->server.listens_on = "127.0.0.1";
    site->server.hides_sql = true;
    assert_string_equal(body_of(site, "/team/perf/top?run=1", 200), body_of(site, "/top?run=1", 200));
    assert_contains(body_of(site, "/team/perf/assets/page.css", 200), ".masthead");
    const char *page = body_of(site, "/team/perf/", 200);
    assert_lacks(page, "=\"/");
    assert_lacks(page, "=\"../");
    assert_lacks(page, ">SQL<");
    assert_contains(body_of(site, "/sql.json?query=SELECT+1", 404), "only with --sql");
    assert_int_equal(send_request(site, "GET /runs.json HTTP/1.1\r\nHost: perf.invalid\r\n\r\n").status, 200);
}

static void with_host_it_answers_to_no_other_name(void **state)
{
    struct site *site = *state;
    static const char *const hosts[] = {"perf.invalid", NULL};
    site->server.listens_on = "127.0.0.1";
    site->server.hosts = hosts;
    assert_int_equal(send_request(site, "GET /runs.json HTTP/1.1\r\nHost: Perf.invalid:8\r\n\r\n").status,
                     200);
    assert_int_equal(send_request(site, "GET /runs.json HTTP/1.1\r\nHost: other.invalid\r\n\r\n").status,
                     403);
}

static void bad_options_are_refused_before_it_listens(void **state)
{
    struct world *w = ((struct site *)*state)->w;
    assert_contains(refuse(w, "serve", "--listen", "somewhere"), "is not an IP address");
    assert_contains(refuse(w, "serve", "--listen", "127.0.0.1:70000"), "is not a port");
    assert_contains(refuse(w, "serve", "--repo", path_of(w, "nowhere")), "nowhere");
}

/* The lock is never given up, so without the limit or the stop this would not end. */
static void a_writers_lock_outlasts_neither_the_time_limit_nor_the_server(void **state)
{
    struct site *site = *state;
    use_warehouse(site->w);
    assert_int_equal(sqlite3_exec(site->w->db, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    site->server.most_seconds = 0.05;
    assert_contains(body_of(site, "/top?run=1", 503), "another program held the warehouse");
    assert_contains(body_of(site, "/runs.json", 503), "another program held the warehouse");
    server_stop(&site->server); /* Its own thread has been waiting for the lock since the start. */
}

static void a_mistake_gets_its_remedy(void **state)
{
    struct site *site = *state;
    assert_contains(body_of(site, "/tre?run=1", 404), "did you mean &#39;tree&#39;?");
    assert_contains(body_of(site, "/top?run=1&metrc=x", 400), "did you mean &#39;metric&#39;?");
    assert_contains(body_of(site, "/top.json", 400), "add run=latest");
    assert_contains(body_of(site, "/top?run=1&limit=many", 400), "write a whole number");
    assert_contains(body_of(site, "/top?run=1%002", 400), "NUL");
    assert_contains(json_at(site->w, body_of(site, "/function.json?run=1&function=parze", 400), "$.hint"),
                    "did you mean 'parse'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVE_TEST(json_and_csv_are_the_commands_own),
        SERVE_TEST(filters_apply_in_the_order_of_the_url),
        SERVE_TEST(names_are_text_on_every_page),
        SERVE_TEST(each_name_in_a_path_is_a_link),
        SERVE_TEST(a_link_in_a_path_finds_a_mangled_name_and_one_with_a_semicolon),
        SERVE_TEST(a_warehouse_too_heavy_to_judge_still_has_a_first_page),
        SERVE_TEST(a_download_of_sql_loses_no_result_and_no_column),
        SERVE_TEST(only_this_machines_names_are_answered),
        SERVE_TEST(it_listens_on_the_loopback_address_alone),
        SERVE_TEST(responses_have_a_strict_policy_and_no_cors),
        SERVE_TEST(no_file_and_no_changing_command_is_served),
        SERVE_TEST(a_run_is_never_a_path),
        SERVE_TEST(a_url_cannot_set_an_option_about_files),
        SERVE_TEST(no_source_file_is_shown),
        SERVE_TEST(the_sql_page_only_reads),
        SERVE_TEST(the_sql_page_has_limits),
        SERVE_TEST(a_deeply_nested_query_is_answered),
        SERVE_TEST(an_import_goes_in_while_it_serves),
        SERVE_TEST(behind_a_proxy_any_prefix_works_and_sql_is_off),
        SERVE_TEST(with_host_it_answers_to_no_other_name),
        SERVE_TEST(bad_options_are_refused_before_it_listens),
        SERVE_TEST(a_writers_lock_outlasts_neither_the_time_limit_nor_the_server),
        SERVE_TEST(a_mistake_gets_its_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
