/* Which nodes may share a row of chain_costs. schema.sql has the reason. */
#ifndef SCHEMA_CHAINS_H
#define SCHEMA_CHAINS_H

#include <stdbool.h>
#include <stdint.h>

enum { CHAIN_IDS = 16 };

static inline bool chain_may_go_on(int64_t id, int64_t next_id)
{
    return next_id == id + 1 && next_id % CHAIN_IDS;
}

#endif
