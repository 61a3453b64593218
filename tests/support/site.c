#include "tests/support/site.h"

#include "cli/render/markup.h"

#include <arpa/inet.h>
#include <unistd.h>

int site_setup(void **state)
{
    struct site *site = calloc(1, sizeof *site);
    assert_non_null(site);
    world_setup((void **)&site->w);
    site->console = (struct console){stdin, stdout, stderr};
    site->server = (struct server){&site->console, strdup(path_of(site->w, "profiles.db"))};
    *state = site;
    return 0;
}

int site_teardown(void **state)
{
    struct site *site = *state;
    if (site->server.context)
        server_stop(&site->server);
    int status = world_teardown((void **)&site->w);
    free((char *)site->server.warehouse);
    free(site);
    return status;
}

void site_start(struct site *site)
{
    if (!site->server.context && !server_start(&site->server, &site->w->err))
        fail_test("%s", site->w->err.message);
}

struct response send_request(struct site *site, const char *request)
{
    site_start(site);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)site->server.port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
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

struct response get(struct site *site, const char *url)
{
    return send_request(site, text_of(site->w, "GET %s HTTP/1.1\r\nHost: localhost\r\n\r\n", url));
}

struct response post(struct site *site, const char *url, const char *headers, const char *form)
{
    return send_request(
        site, text_of(site->w, "POST %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %zu\r\n\r\n%s", url,
                      headers, strlen(form), form));
}

const char *body_of(struct site *site, const char *url, int status)
{
    struct response response = get(site, url);
    if (response.status != status)
        fail_test("%s gave %d:\n%s", url, response.status,
                  strstr(response.body, "<h1>") ? strstr(response.body, "<h1>") : response.body);
    return response.body;
}

const char *url_with(struct site *site, const char *start, const char *value)
{
    struct buffer url = {0};
    buffer_add_text(&url, start);
    markup_add_url_part(&url, span_of(value));
    const char *kept = arena_copy(&site->w->arena, buffer_span(&url));
    buffer_free(&url);
    return kept;
}

const char *attribute_of(struct site *site, const char *tag, const char *name)
{
    static const char *const entities[][2] = {{"&amp;", "&"},   {"&lt;", "<"},  {"&gt;", ">"},
                                              {"&quot;", "\""}, {"&#39;", "'"}, {"&#45;", "-"}};
    struct span before, rest;
    if (!span_split((struct span){tag, strcspn(tag, ">")}, text_of(site->w, "%s=\"", name), &before, &rest))
        return NULL;
    span_split(rest, "\"", &rest, &before);
    char *value = arena_copy(&site->w->arena, rest), *end = value;
    while (rest.size) {
        size_t i = 0;
        while (i < COUNT_OF(entities) && !span_skip(&rest, entities[i][0]))
            i++;
        *end++ = *(i < COUNT_OF(entities) ? entities[i][1] : rest.data);
        rest = span_tail(rest, i == COUNT_OF(entities));
    }
    *end = '\0';
    return value;
}

const char *link_named(struct site *site, const char *page, const char *text)
{
    const char *at = strstr(page, text_of(site->w, ">%s</a>", text));
    if (!at)
        fail_test("there is no link '%s' in:\n%s", text, strstr(page, "<main"));
    while (at > page && strncmp(at, "<a ", 3) != 0)
        at--;
    return text_of(site->w, "/%s", attribute_of(site, at, "href"));
}

const char *location_of(struct site *site, struct response response)
{
    struct span before, rest;
    if (response.status != 303 || !span_split(span_of(response.head), "\r\nLocation: ", &before, &rest))
        fail_test("%s\n%s", response.head, response.body);
    return text_of(site->w, "/%.*s", (int)strcspn(rest.data, "\r"), rest.data);
}
