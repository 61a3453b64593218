/* What the reports of this folder share: how a metric is judged, and how a finding is put into words. */
#ifndef QUERY_REGRESS_COMMON_H
#define QUERY_REGRESS_COMMON_H

#include "query/regress/regress.h"
#include "query/regress/statistics/compare.h"

/* A comparison has too few samples if it would miss a growth of this much of the run. */
#define BLIND_ABOVE 0.1

/* `kind` is as in run_metrics. */
struct rules rules_of(const char *kind, bool is_memory, double min_change);

/* An observation's quantum, for a run of `total`. `period` is 0 unless the metric is sampled. */
double quantum_of(const struct rules *rules, double total, double period);

/* Sets THE_REST from the other columns. */
void set_the_rest(double *costs, size_t width);

/* Whether any function of the run has a source file. */
bool run_has_files(sqlite3 *db, int64_t run, bool *out, struct error *err);

struct finding {
    const char *function, *via; /* NULL for the whole run, and for no caller */
    struct value base, new;
    double change;
    const char *metric, *unit;
};

/* "parse went from 10 ms to 50 ms (+4.0% of the run), called from main". It lives as long as the table. */
const char *finding_in_words(struct table *table, const struct finding *finding);

/* The name as people see it. It lives as long as the table. */
const char *name_in_words(struct table *table, const char *name);

/* Makes a sentence both the title and the fact `summary`. */
void set_summary(struct table *table, const char *sentence);

#endif
