/* The table of pages. Routes, parameters, the toolbar and what a link may carry all come from it. */
#ifndef CLI_WEB_PAGE_H
#define CLI_WEB_PAGE_H

#include "cli/command.h"
#include "cli/render/render.h"
#include "query/series/statistics/side.h"

struct visit;

enum page_flag {
    PAGE_HAS_DATA = 1,     /* It is also served as JSON and CSV. */
    PAGE_OF_PROFILES = 2,  /* It needs runs, which are profiles; */
    PAGE_OF_RESULTS = 4,   /* or results. With both it takes either. */
    PAGE_MAY_LACK_RUN = 8, /* Without runs it is of a benchmark, or of all. */
    PAGE_HAS_FILTERS = 16, /* The toolbar offers them. */
    PAGE_OF_A_SCOPE = PAGE_HAS_DATA | PAGE_OF_PROFILES | PAGE_HAS_FILTERS,
};

struct page {
    const char *route;
    const char *command; /* whose arguments and options are its parameters; may be NULL */
    unsigned flags;
    const char *controls;   /* the parameters that the toolbar offers, with blanks between them */
    const char *own_fields; /* its further parameters, likewise */
    /* Writes the visit's title and content. NULL shows the report under its title. */
    bool (*show)(struct visit *visit, struct error *err);
    /* NULL for the command's. */
    bool (*report)(struct visit *visit, struct table *out, struct error *err);
    /* Where a place leads, if the page knows better than links.c; else NULL. "" is nowhere. May be NULL. */
    const char *(*link)(struct visit *visit, const struct link_place *place);
    /* Takes a form, and sets the visit's location. May be NULL. */
    bool (*post)(struct visit *visit, struct error *err);
};

/* Ends with NULL. docs/browser.md lists them. A command that has no page cannot be reached. */
extern const struct page *const pages[];

/* Those of the folder pages/. */
extern const struct page inbox_page, finding_page, benchmark_page, runs_page, info_page, top_page, tree_page,
    function_page, callers_page, callees_page, history_page, diff_page, findings_page, flame_page, graph_page,
    sql_page;

/* NULL if there is none. */
const struct page *page_named(const char *route);

/* Whether it has that parameter. No option that names a file is one. */
bool page_takes(const struct page *page, const char *name);

/* The parameters of a page's two runs, by enum side; NULL for one that it lacks. */
const char *page_run_field(const struct page *page, enum side side);

/* For `for (struct span rest = span_of(command->arguments); command_next_argument(&rest, ...);)`. An
 * argument's parameter is its name in lower case: "[RUN]" is `run`. */
enum { ARGUMENT_NAME_SIZE = 32 };
bool command_next_argument(struct span *rest, char name[static ARGUMENT_NAME_SIZE], bool *is_optional);

#endif
