/* One request for a page, from its address to its body. Nothing here touches the network. */
#ifndef CLI_WEB_VISIT_H
#define CLI_WEB_VISIT_H

#include "cli/call.h"
#include "cli/render/render.h"
#include "cli/web/address.h"

enum http_status {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_UNAVAILABLE = 503
};

/* What a page is of, for its menu and links. Its texts live in the call's arena. */
struct subject {
    const char *run;       /* as a URL names it; NULL if the page is of no run */
    const char *run_name;  /* for people; NULL on a benchmark's page, where `run` is only where links lead */
    const char *benchmark; /* may be NULL */
    int64_t id, previous, next; /* of the latest of its runs; 0 for none */
};

/* Set `most_seconds` and the call's console, and leave the rest zero. */
struct visit {
    double most_seconds; /* as in struct server */
    struct address address;
    struct call call; /* of the command behind the page */
    struct subject subject;
    struct linker linker;
    double deadline;
    unsigned document_flags;
    struct buffer title, content; /* of an HTML page */

    enum http_status status;
    const char *type; /* the body's media type */
    struct buffer body;
};

/* Always gives a status, a type and a body, unless memory runs out. The warehouse is closed by then. */
void visit_answer(struct visit *visit, const char *warehouse, const char *path, const char *query);
void visit_free(struct visit *visit);

/* ---- For pages ---- */

/* Makes the visit's call one of the command, with the address's fields as its arguments and options. */
bool visit_parse(struct visit *visit, const char *command, struct error *err);

/* Whether its time is up, so that queries fail. */
bool visit_is_late(const struct visit *visit);

/* Finds the subject, from a RUN or else a benchmark. Both may be NULL. */
bool visit_find_subject(struct visit *visit, const char *run, const char *benchmark, struct error *err);

/* Makes the report the body, as JSON or CSV. With `is_of_query`, each section is a user's result. */
bool visit_send_data(struct visit *visit, struct table *table, bool is_of_query, struct error *err);

bool page_home(struct visit *visit, struct error *err);
bool page_benchmark(struct visit *visit, struct error *err);
bool page_report(struct visit *visit, struct error *err);
bool page_flame(struct visit *visit, struct error *err);
bool page_sql(struct visit *visit, struct error *err);

/* The linker's function; the context is the visit. */
void visit_add_link(struct buffer *url, const struct link_place *place, const void *context);

/* Parts of a page: the menus above it, the form that changes what it shows, and a failure. */
void visit_add_masthead(struct buffer *out, const struct visit *visit);
bool visit_add_controls(struct visit *visit, struct error *err);
void visit_add_downloads(struct visit *visit);
void visit_add_failure(struct visit *visit, const struct error *err);

#endif
