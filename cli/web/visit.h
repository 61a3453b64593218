/* One request for a page, from its address to its body. Nothing here touches the network. */
#ifndef CLI_WEB_VISIT_H
#define CLI_WEB_VISIT_H

#include "cli/call.h"
#include "cli/web/address.h"
#include "cli/web/lease.h"
#include "cli/web/page.h"
#include "cli/web/subject.h"

enum http_status {
    HTTP_OK = 200,
    HTTP_SEE_OTHER = 303,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_UNAVAILABLE = 503
};

enum { ROWS_ON_A_PAGE = 100 };

/* Set the first group, and leave the rest zero. */
struct visit {
    struct server *server;
    const char *path;  /* decoded */
    const char *query; /* may be NULL */
    const char *form;  /* the body of a POST, else NULL */

    struct address address, posted;
    const struct page *page; /* NULL if there is none at that address */
    const char *root;        /* what leads from the address to the pages: "", or "../" and so on */
    struct lease lease;
    struct call call; /* of the command behind the page */
    struct page_subject subject;
    struct function_namer namer;
    struct linker linker;
    unsigned document_flags;
    struct buffer title, notices, content; /* of an HTML page */
    bool has_no_report;                    /* The page says why, and there is nothing to download. */
    bool has_failed;                       /* A text or a link could not be made. */

    enum http_status status;
    const char *type;     /* the body's media type */
    const char *location; /* for HTTP_SEE_OTHER */
    struct buffer body;
};

/* Always gives a status, a type and a body, unless memory runs out. The warehouse is closed by then. */
void visit_answer(struct visit *visit);
void visit_free(struct visit *visit);

/* ---- For pages ---- */

/* A text that lives as long as the visit; empty if memory ran out. */
PRINTF_LIKE(2) const char *visit_text(struct visit *visit, const char *format, ...);

static inline const char *visit_field(const struct visit *visit, const char *name)
{
    return address_field(&visit->address, name);
}

/* Makes the visit's call one of the page's command, with the address's fields as its arguments and options.
 */
bool visit_parse(struct visit *visit, struct error *err);

/* The page's report, with all its rows fetched if it is for people. */
bool visit_report(struct visit *visit, struct table *out, struct error *err);

/* The title, and a report's headers. */
void visit_add_heading(struct visit *visit, const char *title, const struct table *report);

/* A report's rows and further sections. */
bool visit_add_rows(struct visit *visit, struct table *report, struct error *err);

/* Puts the last row first. */
void visit_turn_rows(struct table *report);

/* A row of links to other pages. Each has its text for a name; one with no URL is left out. */
void visit_add_links(struct visit *visit, const struct field *links);

/* In the report's place: a title, and why there is nothing to show. */
void visit_add_absence(struct visit *visit, const char *title, const char *reason);

/* Makes the page's report the body, as JSON or CSV (data.c). */
bool visit_send_data(struct visit *visit, struct error *err);

/* What stands above every page: masthead.c and toolbar.c. */
void visit_add_masthead(struct buffer *out, struct visit *visit);
void visit_add_toolbar(struct buffer *out, struct visit *visit);

#endif
