/* What the served pages that are overviews share. */
#ifndef CLI_WEB_PAGES_OVERVIEWS_H
#define CLI_WEB_PAGES_OVERVIEWS_H

#include "cli/web/links.h"
#include "cli/web/overview/overview.h"

/* One that writes the visit's content, for the series that its address names. */
bool visit_start_overview(struct visit *visit, struct overview *out, struct error *err);

#endif
