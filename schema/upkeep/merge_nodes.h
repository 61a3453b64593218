/* The part of a merge that has a row for each node. Most of a large run is such rows, and in SQL each would
 * cost several searches. */
#ifndef SCHEMA_UPKEEP_MERGE_NODES_H
#define SCHEMA_UPKEEP_MERGE_NODES_H

#include "schema/sql.h"

/* Finds or adds the nodes of the runs in run_ids, and copies their chain_costs. It follows merge_shared.sql.
 * Then it runs the script `rest`, in which our_node(ID) is the id here of a node there, and is_shifted(ID)
 * says whether the call line of that node or of one above it differs here. */
bool merge_nodes(sqlite3 *db, const char *rest, struct error *err);

#endif
