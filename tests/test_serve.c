/* The server and its guards. Each test starts its own, on a free port of the loopback address, and with no
 * limit on time. */
#include "tests/support/markup.h"

#include "cli/render/markup.h"
#include "cli/web/server.h"
#include "schema/support/array.h"

#include <arpa/inet.h>
#include <civetweb.h>
#include <unistd.h>

struct site {
    struct world *w;
    struct console console;
    struct server server;
};

struct response {
    int status;
    const char *head, *body;
};

static int start_site(void **state)
{
    struct site *site = calloc(1, sizeof *site);
    assert_non_null(site);
    world_setup((void **)&site->w);
    import_as(site->w, "a.folded", "main;parse;lex 301\nmain;emit 400\n", "--time", "2026-01-01");
    import_as(site->w, "b.folded", HOSTILE_STACKS "main;parse;lex 500\n", "--time", "2026-01-02");
    site->console = (struct console){stdin, stdout, stderr};
    site->server = (struct server){&site->console, path_of(site->w, "profiles.db")};
    *state = site;
    return server_start(&site->server, &site->w->err) ? 0 : -1;
}

static int stop_site(void **state)
{
    struct site *site = *state;
    server_stop(&site->server);
    int status = world_teardown((void **)&site->w);
    free(site);
    return status;
}

#define SITE_TEST(function) cmocka_unit_test_setup_teardown(function, start_site, stop_site)

static struct response send_request(struct site *site, const char *request)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)site->server.port), {htonl(INADDR_LOOPBACK)}};
    struct buffer text = {0};
    char block[16384];
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(connection, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(write(connection, request, strlen(request)), strlen(request));
    for (ssize_t size; (size = read(connection, block, sizeof block)) > 0;)
        buffer_add_bytes(&text, block, (size_t)size);
    close(connection);
    struct span head, body;
    assert_true(span_split(buffer_span(&text), "\r\n\r\n", &head, &body));
    struct response response = {(int)strtol(head.data + strlen("HTTP/1.1"), NULL, 10),
                                arena_copy(&site->w->arena, head), arena_copy(&site->w->arena, body)};
    buffer_free(&text);
    return response;
}

static struct response get(struct site *site, const char *url)
{
    return send_request(
        site, text_of(site->w, "GET %s HTTP/1.1\r\nHost: localhost:%d\r\n\r\n", url, site->server.port));
}

static const char *body_of(struct site *site, const char *url, int status)
{
    struct response response = get(site, url);
    if (response.status != status)
        fail_test("%s gave %d:\n%s", url, response.status, response.body);
    return response.body;
}

static const char *url_with(struct site *site, const char *start, const char *value)
{
    struct buffer url = {0};
    buffer_add_text(&url, start);
    markup_add_url_part(&url, span_of(value));
    const char *kept = arena_copy(&site->w->arena, buffer_span(&url));
    buffer_free(&url);
    return kept;
}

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

/* Adds the page's links that are not among the URLs yet. */
static void collect_links(struct site *site, const char *page, const char **urls, size_t *count, size_t most)
{
    for (; (page = strstr(page, "=\"/")) && *count < most; page++) {
        char *url = text_of(site->w, "%.*s", (int)strcspn(page + 2, "\""), page + 2);
        for (char *entity = url; (entity = strstr(entity, "&amp;")); entity++)
            memmove(entity + 1, entity + 5, strlen(entity + 5) + 1);
        bool is_known = strncmp(page - strlen("action"), "action", strlen("action")) == 0;
        for (size_t i = 0; i < *count; i++)
            is_known |= strcmp(urls[i], url) == 0;
        if (!is_known)
            urls[(*count)++] = url;
    }
}

static void every_link_leads_to_a_page_on_which_names_are_text(void **state)
{
    struct site *site = *state;
    enum { MOST = 400 };
    const char *urls[MOST] = {"/"};
    size_t count = 1, functions = 0;
    for (size_t i = 0; i < count; i++) {
        struct response response = get(site, urls[i]);
        /* The link to the run before leads to an error where that run lacks the function. */
        if (response.status != 200 && !strstr(response.body, "has no function"))
            fail_test("%s gave %d:\n%s", urls[i], response.status, response.body);
        if (!strstr(response.head, "text/html"))
            continue;
        functions += response.status == 200 && span_starts(span_of(urls[i]), "/function?run=2");
        assert_lacks(response.body, "<img");
        assert_lacks(response.body, " style=");
        collect_links(site, response.body, urls, &count, MOST);
    }
    assert_true(functions >= 7);
}

static void each_name_in_a_path_is_a_link(void **state)
{
    struct site *site = *state;
    const char *urls[] = {"/stacks?run=1", "/nodes?run=1", "/diff?base=2&new=1&by=path"};
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_contains(body_of(site, urls[i], 200),
                        "<a href=\"/function?run=1&amp;function=parse\">parse</a>;<wbr>"
                        "<a href=\"/function?run=1&amp;function=lex\">lex</a></td>");
    /* Only the base has this path. */
    assert_contains(body_of(site, "/diff?base=1&new=2&by=path", 200),
                    ";<wbr><a href=\"/function?run=1&amp;function=emit\">");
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

static void the_first_page_judges_only_the_benchmarks_that_it_shows(void **state)
{
    struct site *site = *state;
    for (int i = 10; i < 34; i++)
        import_as(site->w, "e.folded", "main;work 1\n", "--benchmark", text_of(site->w, "e%d", i));
    const char *first = body_of(site, "/", 200), *second = body_of(site, "/?page=2&metric=samples", 200);
    assert_contains(first, "judges benchmarks 1 to 24 of 25");
    assert_int_equal(count_in(first, "class=\"card\""), 24);
    assert_lacks(first, ">e33</a>");
    assert_int_equal(count_in(second, "class=\"card\""), 1);
    assert_contains(second, ">e33</a>");
    assert_contains(second, "href=\"/?metric=samples&amp;page=1\"");
    assert_contains(body_of(site, "/?page=3", 400), "from 1 to 2");
    assert_contains(body_of(site, "/?metric=sampels", 400), "no metric");
    assert_contains(body_of(site, "/benchmark?benchmark=e10&metric=sampels", 400), "no metric");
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
    const char *page = body_of(site, "/", 200);
    assert_contains(page, "took longer than --time-limit");
    assert_contains(page, "<a href=\"/benchmark?benchmark=wide\">wide</a>");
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

static void a_mistake_gets_its_remedy(void **state)
{
    struct site *site = *state;
    assert_contains(body_of(site, "/tre?run=1", 404), "did you mean &#39;tree&#39;?");
    assert_contains(body_of(site, "/top?run=1&metrc=x", 400), "did you mean &#39;metric&#39;?");
    assert_contains(body_of(site, "/top", 400), "add run=latest");
    assert_contains(body_of(site, "/top?run=1&limit=many", 400), "write a whole number");
    assert_contains(body_of(site, "/top?run=1%002", 400), "NUL");
    assert_contains(json_at(site->w, body_of(site, "/function.json?run=1&function=parze", 400), "$.hint"),
                    "did you mean 'parse'?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(json_and_csv_are_the_commands_own),
        SITE_TEST(filters_apply_in_the_order_of_the_url),
        SITE_TEST(every_link_leads_to_a_page_on_which_names_are_text),
        SITE_TEST(each_name_in_a_path_is_a_link),
        SITE_TEST(a_link_in_a_path_finds_a_mangled_name_and_one_with_a_semicolon),
        SITE_TEST(the_first_page_judges_only_the_benchmarks_that_it_shows),
        SITE_TEST(a_warehouse_too_heavy_to_judge_still_has_a_first_page),
        SITE_TEST(a_download_of_sql_loses_no_result_and_no_column),
        SITE_TEST(only_this_machines_names_are_answered),
        SITE_TEST(it_listens_on_the_loopback_address_alone),
        SITE_TEST(responses_have_a_strict_policy_and_no_cors),
        SITE_TEST(no_file_and_no_changing_command_is_served),
        SITE_TEST(a_run_is_never_a_path),
        SITE_TEST(a_url_cannot_set_an_option_about_files),
        SITE_TEST(no_source_file_is_shown),
        SITE_TEST(the_sql_page_only_reads),
        SITE_TEST(the_sql_page_has_limits),
        SITE_TEST(a_deeply_nested_query_is_answered),
        SITE_TEST(an_import_goes_in_while_it_serves),
        SITE_TEST(a_mistake_gets_its_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
