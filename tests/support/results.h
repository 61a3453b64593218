/* Questions about the results that a test imported last. */
#ifndef TESTS_SUPPORT_RESULTS_H
#define TESTS_SUPPORT_RESULTS_H

#include "tests/support/harness.h"

#define LAST_RUN "run_id = (SELECT max(id) FROM runs)"

/* Twelve digits, so that a conversion of units may round. */
#define FIGURE "printf('%.12g', value)"

#define CASES(columns, condition)                                                                            \
    "SELECT " columns " FROM result_medians WHERE " LAST_RUN " AND " condition " ORDER BY position, metric"
#define MEDIANS(metric) CASES("case_name, " FIGURE ", repetitions", "metric = '" metric "'")
#define METRICS_OF(name) CASES("metric, unit, " FIGURE ", higher_is_better", "case_name = '" name "'")
#define UNMEASURED CASES("case_name, outcome, message", "value IS NULL")
#define REPETITIONS_OF(name, metric)                                                                         \
    "SELECT " FIGURE ", iterations FROM result_values WHERE " LAST_RUN " AND case_name = '" name             \
    "' AND metric = '" metric "' ORDER BY package, repetition"
#define NOTES "SELECT key, value FROM run_facts WHERE " LAST_RUN " AND kind <> 'fact' ORDER BY key"
#define FACTS(keys) "SELECT value FROM run_facts WHERE " LAST_RUN " AND key IN (" keys ") ORDER BY key"
#define LAST(columns) "SELECT " columns " FROM runs ORDER BY id DESC LIMIT 1"
#define DEFAULT_METRIC                                                                                       \
    "SELECT name FROM run_metrics JOIN metrics ON id = metric_id WHERE is_default AND " LAST_RUN

#define import_results(w, name) import_file(w, "fixtures/results/" name)

/* The file gives the same cases with Windows's line endings and mark, in colour, and with each of the times
 * that CI jobs put before a line. */
void assert_reads_from_logs(struct world *w, const char *path);

/* The file with `before` and `after` around each line. */
struct span with_each_line(struct world *w, const char *path, const char *before, const char *after);

#endif
