/* One start of duckdb: as many of planned_runs as are worth holding in memory, on their way into the lake. */
#ifndef QUERY_LAKE_ROUND_H
#define QUERY_LAKE_ROUND_H

#include "query/lake/lake.h"

/* Rounds are numbered from 1. The last also writes all that needs no figures. */
bool round_publish(struct lake *lake, int64_t round, bool *is_last, struct error *err);

#endif
