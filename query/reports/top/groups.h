/* What `top` ranks, and how its rows name a group. */
#ifndef QUERY_REPORTS_TOP_GROUPS_H
#define QUERY_REPORTS_TOP_GROUPS_H

#include "query/reports/reports.h"

/* Defines the view scope_groups(id, name, file, module, line, self, total, total_min, total_kind, calls,
 * cycle, function_id). */
bool groups_define(struct scope *scope, const struct top_request *request, struct error *err);

/* Whether the groups are threads or ranks, which have a cost but no total apart from it. */
bool groups_are_threads(const struct top_request *request);

/* The report's title, and the columns that name a group. */
const char *groups_title(const struct top_request *request);
const struct column *groups_columns(const struct top_request *request);

#endif
