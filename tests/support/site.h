/* A server of the test's warehouse, on a free port of the loopback address and with no limit on time. */
#ifndef TESTS_SUPPORT_SITE_H
#define TESTS_SUPPORT_SITE_H

#include "tests/support/cli.h"

#include "cli/web/server.h"
#include "schema/support/array.h"

struct site {
    struct world *w;
    struct console console;
    struct server server;
};

/* Its texts live in the world's arena. */
struct response {
    int status;
    const char *head, *body;
};

/* The warehouse must exist by the first request. */
int site_setup(void **state);
int site_teardown(void **state);
#define SITE_TEST(function) cmocka_unit_test_setup_teardown(function, site_setup, site_teardown)

/* The first request starts the server, so a test can set its options before that. */
void site_start(struct site *site);
struct response send_request(struct site *site, const char *request);
struct response get(struct site *site, const char *url);

/* `headers` each end with CR LF. */
struct response post(struct site *site, const char *url, const char *headers, const char *form);

/* It must come with that status. */
const char *body_of(struct site *site, const char *url, int status);

/* `start`, and then the value encoded. */
const char *url_with(struct site *site, const char *start, const char *value);

/* The value of the tag's attribute, with its entities read; NULL if it has none. `tag` starts at the '<'. */
const char *attribute_of(struct site *site, const char *tag, const char *name);

/* Where the page's first link with that text leads, with a '/' before it. */
const char *link_named(struct site *site, const char *page, const char *text);

/* Where a response of the status 303 leads, likewise. */
const char *location_of(struct site *site, struct response response);

#endif
