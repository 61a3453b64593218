/* What a benchmark's runs cost as a whole. */
#ifndef QUERY_PICTURES_TREND_H
#define QUERY_PICTURES_TREND_H

#include "query/table/table.h"

/* Columns: run name commit taken_at metric unit iterations total, for the last `limit` runs, oldest first.
 * `metric` may be NULL. It reads no other runs. */
bool report_trend(struct query *q, const char *benchmark, const char *metric, int64_t limit,
                  struct table *out, struct error *err);

#endif
