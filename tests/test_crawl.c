/* Follows the links and the offered choices of every page, and finds no error page.
 *
 * Choices combine without end, so it visits one address of each shape: a route, its runs, and one choice. A
 * choice that works alike for all runs, such as an order, is tried with one of them. With CRAWL=N it visits N
 * addresses of each shape, with every run. */
#include "tests/support/nights.h"
#include "tests/support/site.h"

#include "schema/support/interner.h"

struct crawl {
    struct site *site;
    struct interner urls, shapes; /* The first are visited in their order. */
    ARRAY(int) tries;             /* by shape */
    int most_tries, failures;
    bool is_thorough;
};

static void offer(struct crawl *c, const char *url)
{
    struct buffer shape = {0};
    struct span route = span_of(url), rest = {0};
    int choices = span_contains(route, ".csv") || span_contains(route, ".json");
    if (span_starts(route, "#") || span_starts(route, "data:"))
        return;
    assert_false(span_starts(route, "/")); /* It would leave a proxy's prefix. */
    bool is_by_run =
        c->is_thorough || !(choices || span_contains(route, "sort=") || span_contains(route, "filter=") ||
                            span_contains(route, "omit=") || span_contains(route, "hide=") ||
                            span_contains(route, "select=") || span_contains(route, "max-nodes=") ||
                            (span_contains(route, "metric=") && !span_starts(route, "top")));
    span_split(route, "?", &route, &rest);
    buffer_add(&shape, route);
    for (struct span name, value; span_next(&rest, '&', &name);) {
        if (!span_split(name, "=", &name, &value) || !value.size)
            continue;
        choices += !span_is_among(name, "run new benchmark function case id max-level limit name") &&
                   !(span_is(name, "base") && span_starts(route, "diff"));
        buffer_format(&shape, " %.*s=%.*s", SPAN_SHOWN(name),
                      span_is_among(name, "by sort filter view status kind id") || span_is(value, "all") ||
                              (is_by_run && span_is_among(name, "run new benchmark"))
                          ? (int)value.size
                          : 0,
                      value.data);
    }
    uint32_t number = interner_add(&c->shapes, buffer_span(&shape));
    size_t known = c->urls.strings.count;
    assert_true(number <= c->tries.count || array_add(&c->tries, 0));
    if (choices <= 1 && c->tries.items[number - 1] < c->most_tries)
        c->tries.items[number - 1] += interner_add(&c->urls, span_of(url)) > known;
    buffer_free(&shape);
}

static bool has_word(const char *tag, const char *word)
{
    return span_contains((struct span){tag, strcspn(tag, ">")}, word);
}

/* What a browser sends once `chosen`, an option or a box, has been clicked. A filter gets the name
 * `function`. */
static void submit(struct crawl *c, const char *form, const char *chosen, const char *function)
{
    struct site *site = c->site;
    const char *url = text_of(site->w, "%s?", attribute_of(site, form, "action")),
               *end = strstr(form, "</form>");
    bool is_filter = false;
    for (const char *tag = form; (tag = strchr(tag + 1, '<')) < end;) {
        const char *name = attribute_of(site, tag, " name"), *value = attribute_of(site, tag, " value");
        if (!name)
            continue;
        if (span_starts(span_of(tag), "<select")) {
            const char *last = strstr(tag, "</select>"), *option = strstr(tag, "<option");
            for (const char *each = option; each && each < last; each = strstr(each + 1, "<option"))
                option = has_word(each, "\" selected") ? each : option;
            option = tag < chosen && chosen < last ? chosen : option;
            is_filter |= option == chosen && strcmp(name, "filter") == 0;
            value =
                option == chosen || strcmp(name, "filter") != 0 ? attribute_of(site, option, " value") : NULL;
        } else if (has_word(tag, "type=\"checkbox\"") && has_word(tag, " checked") == (tag == chosen)) {
            continue;
        }
        if (is_filter && strcmp(name, "name") == 0)
            url = text_of(site->w, "%sname=%s&", url, function);
        else if (value && *value)
            url = text_of(site->w, "%s&", url_with(site, text_of(site->w, "%s%s=", url, name), value));
    }
    offer(c, url);
}

static void offer_all(struct crawl *c, const char *page)
{
    const char *form = strstr(page, "<form class=\"toolbar\""), *end = form ? strstr(form, "</form>") : NULL;
    const char *named = strstr(page, ";function=");
    const char *function =
        named ? text_of(c->site->w, "%.*s", (int)strcspn(named + 10, "&\""), named + 10) : "main";
    for (const char *tag = page; (tag = strchr(tag + 1, '<'));) {
        const char *url = attribute_of(c->site, tag,
                                       tag[1] == 't'   ? "data-more"
                                       : tag[1] == 's' ? "src"
                                                       : "href");
        if (url)
            offer(c, url);
        if (form && form < tag && tag < end && (tag[1] == 'o' || has_word(tag, "type=\"checkbox\"")))
            submit(c, form, tag, function);
    }
}

static void visit(struct crawl *c, const char *url)
{
    struct site *site = c->site;
    struct response response =
        get(site, text_of(site->w, "/%s", span_starts(span_of(url), "./") ? url + 2 : url));
    bool is_sent_form = url[strlen(url) - 1] == '&';
    if (response.status == 303)
        response = get(site, location_of(site, response));
    const char *alert = strstr(response.body, "role=\"alert\""),
               *dropped = strstr(response.body, "This is shown without");
    /* A link may carry a choice to a run that lacks it, but what a menu offers must work. */
    if (response.status != 200 || alert || (is_sent_form && dropped)) {
        print_error("%s gave %d: %.250s\n", url, response.status,
                    alert     ? alert
                    : dropped ? dropped
                              : response.body);
        c->failures++;
    } else if (strstr(response.head, "text/html")) {
        assert_lacks(response.body, "<img");
        assert_lacks(response.body, " style=\"");
        offer_all(c, response.body);
    }
}

static void crawl(struct site *site, const char *routes)
{
    const char *tries = getenv("CRAWL");
    struct crawl c = {site, .most_tries = tries ? (int)strtol(tries, NULL, 10) : 1,
                      .is_thorough = tries != NULL};
    offer(&c, "./");
    for (uint32_t i = 1; i <= c.urls.strings.count; i++) {
        struct arena before = site->w->arena;
        site->w->arena = (struct arena){0};
        visit(&c, arena_copy(&site->w->arena, interner_get(&c.urls, i)));
        arena_free(&site->w->arena);
        site->w->arena = before;
    }
    print_message("%zu addresses\n", (size_t)c.urls.strings.count);
    for (struct span rest = span_of(routes), route; span_next_word(&rest, &route);) {
        uint32_t i = 1;
        while (i <= c.urls.strings.count &&
               !span_starts(interner_get(&c.urls, i), text_of(site->w, "%.*s?", SPAN_SHOWN(route))))
            i++;
        if (i > c.urls.strings.count)
            fail_test("no link leads to /%.*s", SPAN_SHOWN(route));
    }
    interner_free(&c.urls);
    interner_free(&c.shapes);
    free(c.tries.items);
    assert_int_equal(c.failures, 0);
}

#define RUN_ROUTES                                                                                           \
    "benchmark runs info top tree stacks cycles function callers callees flame graph diff history "

static void no_link_or_choice_fails_for_any_format(void **state)
{
    static const char *const files[] = {"callgrind/calc.callgrind.gz",
                                        "csv/flat.csv",
                                        "cube/heat-base.cube.gz",
                                        "dhat/pool.dhat.json",
                                        "firefox/vernier-wall.json.gz",
                                        "folded/small.folded",
                                        "gprof/calc.gprof.txt",
                                        "heaptrack/pool.gz",
                                        "jfr/short.jfr.json.gz",
                                        "massif/pool.massif.gz",
                                        "mercury/calc-before-v9.data",
                                        "otlp/asprof-cpu.otlp",
                                        "perf/cpp-few-fields.perf.txt.gz",
                                        "pprof/go-mem.pb.gz",
                                        "pprof/go-empty.pb.gz",
                                        "pstats/report-py311.pstats",
                                        "rprof/all-options.out",
                                        "speedscope/rbspy.speedscope.json",
                                        "stackprof/graph.json",
                                        "trace-events/clang14-route.json.gz",
                                        "v8/node20.cpuprofile"};
    struct site *site = *state;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        succeed(site->w, "import", text_of(site->w, "fixtures/%s", files[i]), "--benchmark", files[i]);
    assert_contains(body_of(site, "/top?run=3&by=rank", 200), "label=rank");
    crawl(site, RUN_ROUTES);
}

/* Its runs lack each other's metrics, functions, threads and stacks. */
static void no_link_or_choice_fails_where_a_benchmarks_runs_differ(void **state)
{
    static const char *const files[] = {"pprof/go-cpu.pb.gz",       "pprof/go-mem.pb.gz",
                                        "cube/omp-params.cubex.gz", "cube/tiny.cubex.gz",
                                        "gprof/calc.gprof.txt",     "pstats/pool-yappi.pstats"};
    struct site *site = *state;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        succeed(site->w, "import", text_of(site->w, "fixtures/%s", files[i]), "--time",
                day_of(site->w, (int)i));
    crawl(site, RUN_ROUTES);
}

static void no_link_or_choice_fails_among_findings_and_results(void **state)
{
    struct site *site = *state;
    struct world *w = site->w;
    for (int day = 1; day <= 6; day++) {
        const char *results = write_file(w, "bench.txt",
                                         span_of(text_of(w, "BenchmarkParse-8 1000 %d ns/op 16 B/op\n",
                                                         (day < 5 ? 100000 : 140000) + day)));
        succeed(w, "import",
                write_night(w, day, 1, day < 5 ? USUAL : "main;a;f 41000\nmain;<img src=x> 9000\n"),
                "--results", results, "--time", day_of(w, day), "--commit", text_of(w, "c%d", day),
                "--benchmark", "<img a&b>");
        if (day > 4)
            succeed(w, "import", results, "--time", day_of(w, day), "--benchmark", "only results");
    }
    site->server.can_write = true;
    crawl(site, RUN_ROUTES "finding findings check changes results");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(no_link_or_choice_fails_for_any_format),
        SITE_TEST(no_link_or_choice_fails_where_a_benchmarks_runs_differ),
        SITE_TEST(no_link_or_choice_fails_among_findings_and_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
