/* The folder of a lake's table that a run's rows go to: benchmark=B/month=M, as engines read partitions. */
#ifndef QUERY_LAKE_PARTITION_H
#define QUERY_LAKE_PARTITION_H

#include "schema/sql.h"

/* That of a table's file while it has no rows. */
#define EMPTY_PARTITION "benchmark=-/month=0000-00"

/* Gives the connection partition_of(benchmark, taken_at). */
bool partition_add_function(sqlite3 *db, struct error *err);

#endif
