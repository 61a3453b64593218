/* The functions that could have an old regression: those that are large now, and were once
 * clearly smaller. */
#ifndef QUERY_REGRESS_NIGHTLY_SUSPECTS_H
#define QUERY_REGRESS_NIGHTLY_SUSPECTS_H

#include "query/regress/nightly/timeline.h"

struct suspects {
    ARRAY(size_t) columns; /* rising; the caller frees them */
};

/* `recent` is a replay of the last nights, and nothing before night `first` counts. If there are any
 * suspects, a few other functions come with them, by which to tell the machine's speed. */
bool find_suspects(struct timeline *t, const struct replay *recent, size_t first, struct suspects *out,
                   struct error *err);

#endif
