/* Checks the stored totals of runs against their samples. */
#ifndef SCHEMA_VERIFY_COSTS_H
#define SCHEMA_VERIFY_COSTS_H

#include "schema/verify/tree.h"

bool verify_costs(struct verification *v, const struct stored_tree *tree, struct error *err);

#endif
