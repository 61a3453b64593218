/* A batch is some runs of one partition, whose figures make one file of each table. Its name is a hash of
 * those runs, so writing it again replaces its files and repeats no row. */
#ifndef QUERY_LAKE_BATCHES_H
#define QUERY_LAKE_BATCHES_H

#include "query/lake/lake.h"

/* Takes the next of planned_runs into the round, stages their figures, and adds their files to round_files.
 * `*is_last` is whether none is left. */
bool batches_stage(struct lake *lake, int64_t round, bool *is_last, struct error *err);

#endif
