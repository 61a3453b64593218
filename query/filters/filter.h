/* Stack filters, as the user wrote them. docs/filters.md says what each does. */
#ifndef QUERY_FILTERS_FILTER_H
#define QUERY_FILTERS_FILTER_H

#include "schema/support/error.h"

#include <stddef.h>

struct filter {
    const char *name;     /* the option's, without its dashes */
    const char *argument; /* NULL if it takes none */
};

/* All zeros is no filter. */
struct filters {
    const struct filter *steps; /* in the order written */
    size_t count;
    bool regex, normalize;
};

struct scope;

/* Whether there is a filter of that name. */
bool filter_exists(const char *name);

/* Whether any of them looks at single samples, and not only at the call tree. */
bool filters_need_samples(const struct filters *filters);

/* The part of scope_open that runs the filters. */
bool filters_apply(struct scope *scope, const struct filters *filters, struct error *err);

/* Hides the frames of some modules or files (a JSON array of names), except those of the
 * `spared` functions. */
bool filters_look_through(struct scope *scope, const char *modules, const char *spared, struct error *err);

#endif
