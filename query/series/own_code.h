/* Whether a function is the program's own, as far as its names tell. */
#ifndef QUERY_SERIES_OWN_CODE_H
#define QUERY_SERIES_OWN_CODE_H

#include "query/series/statistics/nights.h"
#include "schema/support/span.h"

/* A library is a language's standard one, the operating system's, or what a package manager has installed. In
 * doubt it is the program's. The file and the module may be empty. */
enum owner owner_of(struct span key, struct span file, struct span module);

#endif
