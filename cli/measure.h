/* The options of the commands that compare runs, and the requests that they make. */
#ifndef CLI_MEASURE_H
#define CLI_MEASURE_H

#include "cli/call.h"
#include "query/results/results.h"
#include "query/series/reports.h"

extern const struct option change_options[]; /* --min-change */
extern const struct option
    series_options[]; /* the other settings that decide what a finding is, and --metric */
extern const struct option gate_options[];      /* the settings that decide only whether `check` fails */
extern const struct option benchmark_options[]; /* --benchmark, for a command that takes no path */
extern const struct option case_options[];      /* --case */
extern const struct option author_options[];    /* --author */

/* The lists of a command that judges series, but for that with --benchmark. */
#define SERIES_OPTIONS change_options, series_options, filter_options

/* All but the runs. */
bool call_sides_request(struct call *call, struct sides_request *out, struct error *err);
bool call_series_request(struct call *call, struct series_request *out, struct error *err);

bool call_results_request(struct call *call, struct results_request *out, struct error *err);

/* Opens the warehouse to read, and judges the series that the options name. */
bool call_open_series(struct call *call, struct error *err);

/* --author, else whoever the CI job or the system says it is. May be NULL. */
const char *call_author(const struct call *call);

#endif
