/* The URLs by which pages lead to each other. All are relative, and live as long as the visit. */
#ifndef CLI_WEB_LINKS_H
#define CLI_WEB_LINKS_H

#include "cli/pictures/flame.h"
#include "cli/web/visit.h"

/* ---- urls.c ---- */

/* What a link takes along from the visit's address, as far as its page has those parameters. */
enum carry {
    CARRY_METRIC = 1, /* with the unit */
    CARRY_FILTERS = 2,
    CARRY_RULES = 4,  /* the options that decide what a finding is */
    CARRY_OTHERS = 8, /* all else, but for a node's id and the page's number */
    KEEP_TERMS = 16,  /* Runs stay as they were typed, and do not become ids. */
    CARRY_MEASURE = CARRY_METRIC | CARRY_FILTERS,
    CARRY_JUDGING = CARRY_MEASURE | CARRY_RULES,
    CARRY_ALL = CARRY_JUDGING | CARRY_OTHERS,
};

/* FIELDS({"run", "12"}, {"by", NULL}). A field replaces any that would be carried, and a NULL value only
 * drops it. A filter is added after the others, so that it narrows what they leave. NULL stands for no
 * fields. */
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

/* The route may end in ".json" or ".csv". */
const char *link_to(struct visit *visit, const char *route, unsigned carry, const struct field *fields);

/* The same, to a page of the subject's runs on that side. */
const char *link_to_side(struct visit *visit, const char *route, enum side side, unsigned carry,
                         const struct field *fields);

/* The visit's own page without one of its address's filters. */
const char *link_without(struct visit *visit, const struct field *filter);

/* Whether the field only keeps two filters of one kind from meaning "either". */
bool field_is_separator(const struct field *field);

/* A run's id as a field's value; NULL for 0. */
const char *link_number(struct visit *visit, int64_t number);

/* ---- links.c ---- */

/* The linker's function; the context is the visit. */
const char *link_of_place(const struct link_place *place, void *context);

/* The cell of that name in the place's row; NULL if the table has no such column. */
struct value place_cell(const struct link_place *place, const char *name);

/* The FUNCTION that names only the one with this id in those runs, as function_name does; else `name`. */
const char *link_function_name(struct visit *visit, int64_t id, const char *runs, bool as_compared,
                               const char *name);

/* Where the frames of a flame graph of those runs lead. */
void link_frames(struct visit *visit, const struct flame *flame, const struct picture_spec *spec,
                 struct flame_links *out);

/* The runs as a field's value. */
const char *link_runs(struct visit *visit, const struct run_set *runs);

#endif
