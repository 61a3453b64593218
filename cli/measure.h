/* The options that diff, check, changes and history share. */
#ifndef CLI_MEASURE_H
#define CLI_MEASURE_H

#include "cli/call.h"
#include "query/regress/regress.h"

extern const struct option change_options[];    /* --min-change */
extern const struct option window_options[];    /* --window */
extern const struct option benchmark_options[]; /* --benchmark, for a command that takes no path */

bool call_measure(struct call *call, struct measure *out, struct error *err);
bool call_history_request(struct call *call, struct history_request *out, struct error *err);

#endif
